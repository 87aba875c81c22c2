import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import {
  audit,
  button,
  card,
  company,
  FULL,
  flow,
  link,
  pick,
  rows,
  shows,
} from "./support/browser.ts";
import { ROOT, serve } from "./support/company.ts";

flow("a search by keyboard leads to a schema, and its URL brings the search back", async (page) => {
  await page.goto("schemas");
  const results = page.getByRole("listitem");
  await shows(results, "main.bronze.orders");
  await audit(page, "schemas");
  await page.keyboard.press("/");
  await page.keyboard.type("field:card_num");
  await shows(page.getByRole("status"), /^3 subjects/);
  await button(page, /^Kafka/).click();
  await shows(page.getByRole("status"), /^1 subject/);
  await page.reload();
  await shows(results, "payments-value", "card_number");
  for (const key of ["/", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await shows(page.getByRole("heading", { level: 1 }), "payments-value");

  await page.keyboard.press("Control+k");
  await pick(page, "Jump to a schema", "main.silver.orders");
  await shows(rows(page, "Fields"), "email", "siv");
  await link(page, "Contract").click();
  await shows(rows(page, "Rules"), "currency", "pattern", "quarantine");
  await audit(page, "schema contract");
});

flow("a schema's page has its fields, versions, forms and regions", async (page) => {
  await page.goto("schemas/default/orders-value");
  await shows(rows(page, "Fields"), "Where the receipt goes");
  assert.equal(await page.getByTitle(/^Personal data/).innerText(), "PII: email");
  await audit(page, "schema fields");
  await button(page, "Fields of lines").first().click();
  assert.equal(await rows(page, "Fields").filter({ hasText: "quantity" }).count(), 0);

  await link(page, "Regions").last().click();
  await shows(rows(page, "Regions"), "us-east", "In sync");
  await link(page, "Convert").click();
  await page.getByLabel("Dialect").selectOption("mysql");
  await shows(card(page, "Converted form"), "CREATE TABLE `Order`");
  await shows(rows(page, "Losses"), "lines");
  await audit(page, "schema convert");
  await page.getByRole("link", { name: /^Versions/ }).click();
  await link(page, "v1").click();
  await link(page, "Source").click();
  await shows(card(page, "Source form"), "v1/schema.avsc", "com.fernway");
});

flow("a comparison gives a verdict, a witness, advice and a migration", async (page) => {
  await page.goto("compare");
  await pick(page, "Old schema", "orders-value");
  await page.getByLabel("Old version").selectOption("1");
  await pick(page, "New schema", "orders-value");
  await shows(card(page, "Verdict"), "Passes mode BACKWARD");
  await shows(card(page, "Migration"), 'ADD COLUMN "gift_wrap"');

  await page.goto("compare?old=orders-value&new=payments-value");
  await shows(card(page, "Verdict"), "Fails mode BACKWARD");
  await shows(rows(page, "Differences"), "card_number", "Breaking");
  await shows(card(page, "Witness"), '"customer_id"');
  await shows(card(page, "Recommendations"), "card_number");
  await button(page, "PySpark").click();
  await shows(card(page, "Migration"), "def migrate");
  await audit(page, "compare");
});

flow("what is missing, empty or out of reach says so", async (page) => {
  await page.goto("schemas/default/order-value");
  await shows(page.getByRole("alert"), "did you mean", "orders-value");
  await page.route("**/api/v1/findings", (route) => route.abort(), { times: 1 });
  await link(page, "Policy findings").click();
  await shows(page.getByRole("alert"), "The server cannot be reached");
  await button(page, "Try again").click();
  await shows(rows(page, "Findings"), "owner_required");

  company.run("weir", "init", "../empty");
  await using empty = await serve("--store", `${company.folder}/empty`);
  await page.goto(`${empty.url}/ui`);
  await page.getByText("The store has no schemas yet").waitFor();
  for (const [view, text] of Object.entries({
    Dashboards: "Nothing in this period",
    Lineage: "No topics yet",
    Import: "No connection yet",
    Approvals: "Nothing waits",
    Drift: "No source to watch",
    Regions: "No regions",
    "Governed writes": "No governed writes",
  })) {
    await link(page.getByRole("navigation", { name: "Main" }), view).click();
    await shows(page.getByRole("main"), text);
  }
});

flow("a long list draws and fetches only what is in view", async (page) => {
  const size = FULL ? 20_000 : 1000;
  const store = `${company.folder}/large`;
  const build = `from bench.large_store import *; build(Path("${store}"), ${size}, 1, bare=True)`;
  execFileSync("python", ["-c", build], { cwd: ROOT });
  await using large = await serve("--store", store);
  const offsets = new Set<string | null>();
  page.on("request", (request) => {
    if (request.url().includes("/search?"))
      offsets.add(new URL(request.url()).searchParams.get("offset"));
  });
  await page.goto(`${large.url}/ui/schemas`);
  await page.getByText(`${size.toLocaleString("en")} subjects`).waitFor({ timeout: 600_000 });
  await page.locator(".schema-rows").evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await shows(page.getByRole("listitem"), `topic-${`${size - 1}`.padStart(5, "0")}-value`);
  assert.ok((await page.getByRole("listitem").count()) < 40);
  assert.deepEqual([...offsets], ["0", `${size - 100}`]);
});
