import assert from "node:assert/strict";
import { existsSync, mkdirSync } from "node:fs";
import { after, test } from "node:test";
import axe from "axe-core";
import { chromium, type Locator, type Page } from "playwright-core";
import { ROOT, startCompany } from "./company.ts";

export const FULL = Boolean(process.env.WEIR_FULL);

const onPath = (name: string) =>
  process.env.PATH?.split(":")
    .map((folder) => `${folder}/${name}`)
    .find(existsSync);

const executablePath =
  process.env.WEIR_CHROMIUM ?? onPath("chromium") ?? onPath("chromium-browser");
const browser = await chromium.launch({
  executablePath,
  args: ["--disable-gpu", "--disable-quic"],
});
export const company = await startCompany().catch(async (error) => {
  await browser.close();
  throw error;
});
after(() => Promise.all([browser.close(), company.stop()]));

// One for all the tests, so that the scripts are compiled once.
const context = await browser.newContext({
  baseURL: `${company.url}/ui/`,
  viewport: { width: 1440, height: 900 },
  reducedMotion: "reduce",
});
context.setDefaultTimeout(30_000);

/** A test in a tab of its own. It fails if a script throws, or the page breaks its own policy. */
export function flow(name: string, steps: (page: Page) => Promise<void>) {
  test(name, async () => {
    const page = await context.newPage();
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      // A refusal by the API is an answer, which the page shows.
      const isRefusal = message.text().startsWith("Failed to load resource");
      if (message.type() === "error" && !isRefusal) faults.push(message.text());
    });
    page.on("request", (request) => {
      if (new URL(request.url()).hostname !== "127.0.0.1") faults.push(`It loads ${request.url()}`);
    });
    try {
      await steps(page);
      assert.deepEqual(faults, []);
    } catch (error) {
      await photograph(page, `failed ${name}`);
      throw error;
    } finally {
      await page.close();
    }
  });
}

async function photograph(page: Page, name: string) {
  const folder = `${ROOT}/build/web/screenshots`;
  mkdirSync(folder, { recursive: true });
  await page.screenshot({ path: `${folder}/${name.replace(/\W+/g, "-")}.png` });
}

export const settled = (page: Page) =>
  page.waitForFunction(() => !document.querySelector("[aria-busy=true]"));

/** Holds the view to axe. With --full it does so in both themes, and keeps screenshots. */
export async function audit(page: Page, name: string) {
  await settled(page);
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  for (const colorScheme of FULL ? (["dark", "light"] as const) : (["light"] as const)) {
    await page.emulateMedia({ colorScheme });
    if (FULL) await photograph(page, `${name} ${colorScheme}`);
    const { violations } = await page.evaluate(() =>
      (window as unknown as { axe: typeof axe }).axe.run({ resultTypes: ["violations"] }),
    );
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html}: ${node.failureSummary}`),
      );
    assert.deepEqual(serious, [], `${name}, ${colorScheme}`);
  }
}

/** Waits until there is such an element, with all of these texts in it. */
export function shows(place: Locator, ...texts: (string | RegExp)[]) {
  return texts
    .reduce((narrowed, hasText) => narrowed.filter({ hasText }), place)
    .first()
    .waitFor();
}

export const button = (page: Page | Locator, name: string | RegExp) =>
  page.getByRole("button", { name });
export const link = (page: Page | Locator, name: string) =>
  page.getByRole("link", { name, exact: true });
export const card = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
export const rows = (page: Page, table: string) =>
  page.getByRole("table", { name: table, exact: true }).locator("tbody tr");

export async function pick(page: Page, picker: string, subject: string) {
  await page.getByRole("combobox", { name: picker }).fill(subject);
  await page.keyboard.press("Enter");
}
