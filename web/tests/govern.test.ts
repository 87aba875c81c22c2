import assert from "node:assert/strict";
import { audit, button, card, company, flow, link, rows, shows } from "./support/browser.ts";

const MARKUP = `<img src=x onerror="document.title='run'"><b>bold</b>`;
const record = (...fields: object[]) =>
  JSON.stringify({ type: "record", name: "Review", doc: MARKUP, fields }, null, 2);

flow(
  "a schema is checked as it is typed, committed, and its markup shown as text",
  async (page) => {
    const id = { name: "id", type: "long", doc: MARKUP };
    const [editor, checks] = [page.getByLabel("Schema text"), card(page, "Checks")];
    const write = async (text: string) => {
      await editor.press("Control+a");
      await editor.press("Delete");
      await page.keyboard.insertText(text);
    };
    await page.goto("add");
    await page.getByLabel("Subject").fill("reviews-value");
    await write('{\n"type": }');
    await shows(checks, "line 2");
    await write(record({ ...id, default: 0 }).replace(": 0", ": 9223372036854775807"));
    await shows(checks, "would be refused", "owner_required");
    assert.ok(await button(page, "Commit").isDisabled());
    await audit(page, "add");
    await page.getByLabel("Owner").fill(MARKUP);
    await page.getByLabel("Tags").fill("domain:sales");
    await button(page, "Commit").click();
    await link(page, "Open reviews-value@1").click();
    assert.match(company.run("git", "log", "-1", "--format=%s"), /reviews-value/);

    await shows(rows(page, "Fields"), MARKUP, "9223372036854775807");
    await shows(card(page, "About"), MARKUP);
    assert.equal(await page.locator("main img, main b").count(), 0);
    await link(page, "New version").click();
    await write(record(id, { name: "stars", type: "int" }));
    await shows(checks, "incompatible", "stars");
    await link(page, "Schemas").click();
    await page.getByRole("searchbox").fill("reviews-value");
    await shows(page.getByRole("listitem"), MARKUP);
    assert.equal(await page.locator("main img, main b").count(), 0);
  },
);

flow("the command that the page gives signs an approval", async (page) => {
  await page.goto("approvals");
  const proposal = card(page, "payments-value@3");
  await shows(proposal, "Waits for approval", "signed by team-lead", '"iban"');
  await proposal.getByText("Sign for privacy").click();
  await audit(page, "approvals");
  const command = await proposal.locator(".command").innerText();
  const signAs = async (approver: string) => {
    const signature = company.run(
      "sh",
      "-c",
      command.replace("~/.ssh/id_ed25519", `../keys/${approver} -q`),
    );
    await proposal.getByLabel("Signature").fill(signature);
    await button(proposal, "Approve").click();
  };
  await signAs("team-lead");
  await shows(proposal.getByRole("alert"), "team-lead");
  await signAs("privacy-officer");
  await shows(proposal, "Ready to merge");
});

flow("findings, drift and writes say what is wrong, and a region is redeployed", async (page) => {
  await page.goto("findings");
  await shows(rows(page, "Findings"), "Exempted", "The topic is being retired");
  await audit(page, "findings");
  await button(page, /^Owner required/).click();
  await link(page, "returns-value").click();
  await shows(rows(page, "Fields"), "reason");

  await link(page, "Drift").click();
  await shows(
    rows(page, "Drift of shop.public.products"),
    "price",
    "decimal(12,2)",
    "decimal(14,4)",
  );
  await shows(rows(page, "Drift of main.bronze.orders"), "gift_wrap");
  await audit(page, "drift");

  await link(page, "Governed writes").click();
  await shows(card(page, "Failures per rule"), "orders.email");
  await audit(page, "writes");
  await page.getByLabel("Outcome").selectOption("rejected");
  await shows(card(page, "Writes"), "1 to 1 of 1", "main.silver.orders");

  await link(page, "Regions").click();
  const region = card(page, "us-east");
  await shows(region, "stock-levels-value@3", "Missing");
  await audit(page, "regions");
  await button(region, "Redeploy").click();
  await button(region, /^Register/).click();
  await shows(region, "Deployed", "0 missing");
  assert.match(company.run("weir", "plan", "--region", "us-east"), /us-east: in sync/);
});

flow("the wizard connects to Unity Catalog and imports the chosen tables", async (page) => {
  await page.goto("import");
  await link(page, "Add a connection").click();
  await page.getByLabel("Name *").fill("marketing");
  await page.getByLabel("URL *").fill(company.unity);
  const variable = page.getByLabel("Token variable");
  await variable.fill("dapi-a-secret-itself");
  assert.equal(await variable.evaluate((input: HTMLInputElement) => input.checkValidity()), false);
  await variable.fill("WEIR_SOURCE_UNSET");
  await button(page, "Test the connection").click();
  await shows(page.getByRole("alert"), "WEIR_SOURCE_UNSET");
  await variable.fill("WEIR_SOURCE_UNITY");
  await button(page, "Test the connection").click();
  await shows(page.getByRole("status"), "Connected", "marketing");
  await audit(page, "import connection");
  await button(page, "Save and continue").click();

  await button(page, /^Open marketing$/).click();
  await button(page, "Open marketing.campaigns").click();
  await page.getByRole("checkbox", { name: "marketing.campaigns.sends" }).check();
  await page.getByRole("checkbox", { name: "marketing.ads" }).check();
  await audit(page, "import tables");
  await button(page, "Preview 2 chosen").click();
  await shows(rows(page, "Subjects"), "marketing.ads.spend", "Added");
  assert.doesNotMatch(company.run("weir", "list"), /marketing/);
  await button(page, /^Import$/).click();
  await link(page, "marketing.campaigns.sends").waitFor();
  await shows(page.getByRole("status"), company.run("git", "rev-parse", "HEAD").trim());
  await audit(page, "import done");
  assert.deepEqual(company.run("weir", "list").match(/marketing\S+/g), [
    "marketing.ads.spend",
    "marketing.campaigns.sends",
  ]);
});
