import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { audit, button, card, company, flow, link, shows } from "./support/browser.ts";
import { serve } from "./support/company.ts";
import { startIssuer } from "./support/issuer.ts";

const SETTINGS = `${company.folder}/guarded.yaml`;

const guard = (server: object) =>
  writeFileSync(SETTINGS, JSON.stringify({ formatVersion: 1, server }));
const serveGuarded = () => serve("--store", company.store, "--config", SETTINGS);
const viewer = (name: string) => ({
  name,
  role: "viewer",
  sha256: createHash("sha256").update(name).digest("hex"),
});

flow(
  "a viewer signs in with a token, cannot write, and is out once it is revoked",
  async (page) => {
    guard({ tokens: [viewer("reports")] });
    await using server = await serveGuarded();
    await page.goto(`${server.url}/ui/add?from=returns-value`);
    await page.getByLabel("Token").fill("a-guess");
    await button(page, "Sign in").click();
    await shows(page.getByRole("alert"), "the token is not known");
    await audit(page, "sign in");
    await page.getByLabel("Token").fill("reports");
    await page.keyboard.press("Enter");
    await page.getByLabel("Owner").fill("logistics");
    await shows(card(page, "Checks"), "needs the role editor", "Ready to commit");
    assert.ok(await button(page, "Commit").isDisabled());

    await button(page, "Theme: dark").click();
    await page.reload();
    await shows(page.getByRole("banner"), "reports", "viewer");
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).colorScheme), "dark");

    await button(page, "Theme: system").click();

    guard({ tokens: [viewer("another")] });
    const headers = { Authorization: "Bearer reports" };
    while ((await page.request.get(`${server.url}/api/v1/me`, { headers })).ok());
    await link(page, "Approvals").click();
    await shows(page.getByRole("heading"), "Sign in");
  },
);

flow("signing in with OIDC leads back to the view that was asked for", async (page) => {
  using issuer = await startIssuer();
  guard({ oidc: { issuer: issuer.url, audience: "weir", roles: { approver: ["stewards"] } } });
  await using server = await serveGuarded();
  await page.goto(`${server.url}/ui/schemas?q=returns`);
  await button(page, /^Continue with/).click();
  await link(page, "Allow").click();
  await shows(page.getByRole("banner"), "A steward", "approver");
  assert.equal(page.url(), `${server.url}/ui/schemas?q=returns`);
  await button(page, "Sign out").click();
  await shows(page.getByRole("heading"), "Sign in");
});
