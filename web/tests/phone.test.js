// On a small screen, what matters is in view and nothing covers it.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { startArena, startBrowser } from "./arena.js";
import { BOARD, PHONE, visitOn } from "./visit.js";

const SCREENS = [
  { width: 390, height: 720 },
  { width: 375, height: 667 },
];
const GAMES = ["nim", "kayles", "wythoff", "moore:2", "chomp", "notakto", "cram", "sprouts", "nim+kayles"];
let arena, browser;
const visit = (view, viewport, use) => visitOn(browser, arena, view, { ...PHONE, viewport }, use);

/** Whether its top and bottom edges are on the screen, and are what a finger there would touch. */
const isUncovered = (locator) =>
  locator.first().evaluate((node) => {
    const { left, right, top, bottom } = node.getBoundingClientRect();
    return [top + 2, bottom - 2].every((y) =>
      node.contains(document.elementFromPoint((left + right) / 2, y)),
    );
  });
const snap = (page, name) =>
  process.env.SCREENSHOTS && page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });

before(async () => {
  [arena, browser] = await Promise.all([startArena(), startBrowser()]);
  arena.run("train", "--play", "normal", "--set", "training.episodes=50");
});
after(() => Promise.all([browser.close(), arena.close()]));

for (const viewport of SCREENS)
  test(`at ${viewport.width} by ${viewport.height}, a new game shows its board and warning, and the end its winner`, () =>
    visit("play", viewport, async ({ page, field, press, see }) => {
      const start = async () => {
        await press("New game");
        await page.locator("[aria-busy]").waitFor({ state: "detached" });
      };
      for (const rules of GAMES) {
        const canUseTheBrain = GAMES.indexOf(rules) < 5;
        await field("Opponent").selectOption(canUseTheBrain ? "q:runs/default/brain.zip" : "random");
        await field("Rules").fill(rules);
        if (rules.includes("+")) await field(BOARD).fill("nim(1,2)+kayles(3)");
        await field("Convention").selectOption("misere");
        await start();
        await snap(page, `new-${viewport.width}-${rules}`);
        assert.ok(await isUncovered(page.locator(".board")), rules);
        if (canUseTheBrain) assert.ok(await isUncovered(page.locator(".warnings")), rules);
      }
      const shortest = ["1", "1", "0, 1", "1", "1", "xx-/xx-/---", "1x2", "1", "nim(1)"];
      await field("Opponent").selectOption("random");
      for (const [number, rules] of GAMES.entries()) {
        await field("Rules").fill(rules);
        await field(BOARD).fill(shortest[number]);
        await start();
        const heading = page.getByRole("heading", { name: /wins?$/ });
        while (!(await heading.isVisible())) {
          await field("Move").selectOption({ index: 1 });
          await press("Make the move");
          await see(/^(Your move|You win|The agent wins)$/);
          await page.waitForFunction(
            () => !/Playing|agent's move/.test(document.querySelector(".board-first .stack").textContent),
          );
        }
        assert.ok(await isUncovered(heading), rules);
      }
    }));

test("a wide bar of Chomp stays where it was scrolled to, so a second tap plays the same bite", () =>
  visit("play", SCREENS[1], async ({ page, field, press, see }) => {
    await field("Opponent").selectOption("random");
    await field("Rules").fill("chomp");
    await field(BOARD).fill("3x20");
    await press("New game");
    const corner = page.locator(".square").nth(59);
    await corner.scrollIntoViewIfNeeded();
    const { x, y } = await corner.boundingBox();
    for (let tap = 0; tap < 2; tap++) await page.touchscreen.tap(x + 8, y + 8);
    await see(/You bite at row 2, column 19/);
  }));

for (const viewport of SCREENS)
  test(`at ${viewport.width} by ${viewport.height}, nothing jumps at the agent's reply, and a hint and a battle are in view`, () =>
    visit("play", viewport, async ({ page, field, press, see, go }) => {
      /** A locator's tap would scroll its target back into view. */
      async function tap(locator) {
        const { x, y, width, height } = await locator.boundingBox();
        await page.touchscreen.tap(x + width / 2, y + height / 2);
      }
      await field("Opponent").selectOption("optimal");
      await field("Rules").fill("nim");
      await press("New game");
      await page.locator("[aria-busy]").waitFor({ state: "detached" });
      const top = async () => (await page.locator(".board").first().boundingBox()).y;
      const before = await top();
      for (let again = 0; again < 2; again++) await tap(page.locator(".stick").last());
      await see(/optimal takes .* Your move/);
      assert.ok(Math.abs((await top()) - before) < 2 && (await isUncovered(page.locator(".pile"))));

      await field("Rules").fill("chomp");
      await field("Bar").fill("3x20");
      await press("New game");
      await see("a bar of 3×20");
      await tap(page.getByRole("button", { name: "Hint" }));
      assert.ok(await isUncovered(page.locator(".taken")));

      await go("Battle");
      await field("Rules").fill("kayles");
      for (const side of "AB") await field(`Agent ${side}`).selectOption("q:runs/default/brain.zip");
      await press("New game");
      await see("kayles on");
      assert.ok((await page.locator(".warnings").count()) > 0 && (await isUncovered(page.locator(".board"))));
      await press("Run 1,000 games");
      await see("won by A");
      await page.locator("[aria-busy]").waitFor({ state: "detached" });
      await snap(page, `series-${viewport.width}`);
      assert.ok(await isUncovered(page.getByRole("heading", { name: /^1,000 games/ })));
    }));

test("the suite's report shows every number", () => {
  arena.run("suite", "random", "--quick", "--out", "suites/all");
  return visit("studies", SCREENS[1], async ({ page, field }) => {
    await field("Study or tournament").selectOption("suites/all");
    const last = page.frameLocator("iframe").locator(".heat tbody td").nth(8);
    await last.scrollIntoViewIfNeeded();
    assert.match(await last.textContent(), /^\d+$/);
    assert.ok(
      await last.evaluate((cell) => cell.getBoundingClientRect().right <= innerWidth && scrollX === 0),
    );
    await snap(page, "suite-phone");
  });
});

test("a report is dark in dark mode, with figures to read and a first result in view", () => {
  arena.run("study", "--grid", "minimax.depth=2,4", "--seeds", "2", "--set", "training.episodes=100");
  return visit("studies", SCREENS[1], async ({ page, field }) => {
    await field("Study or tournament").selectOption({ label: "studies/default (study)" });
    const report = page.frameLocator("iframe");
    assert.equal(
      await report.locator("body").evaluate((body) => getComputedStyle(body).backgroundColor),
      "rgb(23, 21, 19)",
    );
    const heights = await report
      .locator(".narrow svg")
      .last()
      .locator("text")
      .evaluateAll((all) => all.map((text) => text.getBoundingClientRect().height));
    assert.ok(heights.length > 0 && Math.min(...heights) > 9, String(Math.min(...heights)));
    const plots = report.locator(".narrow svg");
    assert.ok(
      await plots.evaluateAll((all) => all.every((plot) => plot.getBoundingClientRect().right <= innerWidth)),
    );
    const result = report.locator("tbody td").nth(2);
    assert.ok(await result.evaluate((cell) => cell.getBoundingClientRect().right <= innerWidth));
    await result.scrollIntoViewIfNeeded();
    await snap(page, "report-phone");
  });
});
