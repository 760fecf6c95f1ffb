// Opens a view as a person would. Set SCREENSHOTS to a folder to keep the pictures that the tests take.

import assert from "node:assert/strict";
import { join } from "node:path";

/** The field for the board, which each game names for itself. */
export const BOARD = /^(Piles|Bar|Grid|Boards|Spots|Position)$/;
export const LAPTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = {
  viewport: { width: 375, height: 740 },
  hasTouch: true,
  isMobile: true,
  colorScheme: "dark",
};

/** Opens a view, and fails the test on any script error or any request that leaves the arena. */
export async function visitOn(browser, arena, view, device, use) {
  const context = await browser.newContext(device);
  const [page, faults] = [await context.newPage(), []];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().startsWith(arena.url) || faults.push(request.url()));
  await page.goto(`${arena.url}#${view}`);
  await use({
    page,
    field: (name) => page.getByLabel(name, { exact: true }),
    press: (name) => page.getByRole("button", { name, exact: true }).click(),
    see: (words) => page.getByText(words).filter({ visible: true }).first().waitFor(),
    go: (name) => page.getByRole("link", { name, exact: true }).click(),
    piles: async () => (await page.locator(".board").first().locator("strong").allTextContents()).join(),
    async picture(name) {
      if (!process.env.SCREENSHOTS) return;
      // Controls that stick to the top of the screen would be drawn in the middle of the page.
      await page.evaluate(() => scrollTo(0, 0));
      await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true });
    },
  });
  assert.deepEqual(faults, []);
  await context.close();
}
