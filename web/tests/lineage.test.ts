import assert from "node:assert/strict";
import {
  audit,
  button,
  card,
  company,
  flow,
  link,
  rows,
  settled,
  shows,
} from "./support/browser.ts";

flow("the graph zooms, expands, follows a field and shows its impact", async (page) => {
  await page.goto("lineage");
  await link(page, "orders").click();
  const [topic, table] = [button(page, /^orders Topic/), button(page, /^main.bronze.orders /)];
  await table.waitFor();
  await settled(page);
  const [from, to] = [await topic.boundingBox(), await table.boundingBox()];
  assert.ok(from && to && from.x + from.width < to.x, "data flows from left to right");

  const gold = button(page, /^main.gold.daily_revenue /);
  assert.equal(await gold.count(), 0);
  await button(page, "downstream of main.silver.orders").click();
  await gold.waitFor();
  await table.click();
  await page.getByLabel("Highlight impact").check();
  await shows(rows(page, "Impact"), "board-report", "finance");
  await shows(page.locator(".graph-card.hit"), "main.silver.orders");
  await shows(page.locator(".graph-card.spared"), "receipts");
  await audit(page, "lineage");
  const width = (await topic.boundingBox())?.width ?? 0;
  await button(page, /zoom in/i).click();
  await page.waitForFunction(
    (before) =>
      (document.querySelector(".graph-card")?.getBoundingClientRect().width ?? 0) > before,
    width,
  );

  await page.getByLabel("Follow a field").selectOption("email");
  await button(page, /^main.gold.mailing_list .*email/).waitFor();
  await page.getByText("tokenized").waitFor();
  await shows(rows(page, "Impact"), "receipts");
  assert.equal(await rows(page, "Impact").filter({ hasText: "fulfilment" }).count(), 0);
  await audit(page, "lineage of a field");
});

flow("the dashboards give the figures of weir stats", async (page) => {
  const { totals } = JSON.parse(company.run("weir", "stats", "--format", "json"));
  await page.goto("dashboards");
  await shows(page.locator(".stat"), `Schemas${totals.subjects}${totals.versions} versions`);
  await card(page, "Changes").locator(".recharts-bar-rectangle path").first().waitFor();
  await audit(page, "dashboard summary");
  const tabs = page.getByRole("navigation", { name: "Dashboards" });
  await link(tabs, "Platform health").click();
  await shows(rows(page, "Platforms"), "PostgreSQL", "Succeeded");
  await audit(page, "dashboard platforms");
  await link(tabs, "Schema lifecycle").click();
  await shows(rows(page, "Dead schemas"), "cart-events-value");
  await audit(page, "dashboard lifecycle");
  await link(tabs, "Lineage").click();
  await shows(rows(page, "Exposures"), "main.gold.mailing_list", "In the clear");
  await audit(page, "dashboard lineage");
});
