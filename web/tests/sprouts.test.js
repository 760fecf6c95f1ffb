// Sprouts is drawn as on paper, and what is drawn is the game that the server plays.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { turn } from "../page/mesh.js";
import { meaningOf, pictureOf, withCurve } from "../page/sprouts-sheet.js";
import { startArena, startBrowser } from "./arena.js";
import { LAPTOP, PHONE, visitOn } from "./visit.js";

let arena, browser;
before(async () => ([arena, browser] = await Promise.all([startArena(), startBrowser()])));
after(() => Promise.all([browser.close(), arena.close()]));

async function turnAt(position, seed) {
  const game = { piles: [], position, play: "normal", rules: "sprouts" };
  const body = JSON.stringify({ game, agent: "random", seed });
  return (await fetch(`${arena.url}api/turn`, { method: "POST", body })).json();
}

/** A ray to the right crosses the outline an odd number of times. */
const holds = (outline, [x, y]) =>
  outline.filter(([ax, ay], place) => {
    const [bx, by] = outline.at(place - 1);
    return ay > y !== by > y && x < ax + ((y - ay) * (bx - ax)) / (by - ay);
  }).length %
    2 ===
  1;

test("in random games no lines cross, a loop holds what it names, and the picture is worth what the server's move leaves", async () => {
  let enclosures = 0;
  for (let seed = 0; seed < 8; seed++) {
    const sketch = { spots: 2 + (seed % 4), curves: [] };
    for (let now = await turnAt(`0*${sketch.spots}`, seed); now.move;) {
      const [picture, { picks, position }] = [pictureOf(sketch), now.move];
      const [{ sheet, enclosed }, { sides, inner }] = [withCurve(picture, picks), meaningOf(picture, picks)];
      sides.forEach((boundaries, side) => {
        for (const { spot } of boundaries
          .filter(({ isOuter }) => !isOuter)
          .flatMap(({ corners }) => corners)) {
          assert.equal(
            holds(enclosed, sheet.points[sheet.spots[spot]]),
            side === inner,
            JSON.stringify([sketch, picks]),
          );
          enclosures += side === inner;
        }
      });
      sketch.curves = [...sketch.curves, picks];
      const { sheet: drawn, text } = pictureOf(sketch);
      const edges = drawn.lines.flatMap((line) =>
        line.slice(1).map((to, at) => [line[at], to].map((end) => drawn.points[end])),
      );
      for (const [a, b] of edges)
        assert.ok(
          !edges.some(([c, d]) => turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0),
        );
      now = await turnAt(text, 100 * seed + sketch.curves.length);
      const nimber = (typed) =>
        JSON.parse(
          arena.run("solve", "--rules", "sprouts", "--play", "normal", "--position", typed, "--json"),
        ).nim_value;
      assert.equal(nimber(text), nimber(position), `${text} and ${position}`);
    }
  }
  assert.ok(enclosures > 5);
});

for (const [name, device] of Object.entries({ laptop: LAPTOP, phone: PHONE }))
  test(`on a ${name}, spots keep their numbers, and any move can be seen again`, () =>
    visitOn(browser, arena, "play", device, async ({ page, field, press, see, picture }) => {
      const board = page.locator(".board").first();
      const spot = (number) => board.locator(`[data-spot="${number}"]`);
      await field("Opponent").selectOption("optimal");
      await field("Rules").fill("sprouts");
      assert.equal(await field("Spots").inputValue(), "4");
      await field("Spots").fill("3");
      await press("New game");
      await see("sprouts on 3 spots");
      await spot(2).click();
      await press("join spot 2 to itself, enclosing 0");
      assert.equal(await board.locator(".enclosed").count(), 1);
      await picture(`sprouts-chosen-${name}`);
      await press("Make the move");
      await see(/You join spot 2 to itself, enclosing 0\. optimal joins .* Your move\./);
      assert.deepEqual(await board.locator(".spot > text:not(.lives)").allTextContents(), [..."01234"]);
      assert.equal(await board.locator(".spot.newest").getAttribute("data-spot"), "4");
      const line = await page.locator(".command code").last().textContent();
      assert.equal(JSON.parse(arena.shell(`${line} --json`)).game.rules, "sprouts");
      await page.reload();
      while (
        (await page
          .getByRole("heading", { name: "Your move" })
          .or(page.getByRole("heading", { name: /wins?$/ }))
          .textContent()) === "Your move"
      ) {
        const count = await page.locator(".moves li").count();
        await field("Move").selectOption({ index: 1 });
        await press("Make the move");
        await page.locator(".moves li").nth(count).waitFor();
      }
      assert.equal(await board.locator(".spot").count(), 3 + (await page.locator(".moves li").count()));
      assert.ok((await board.locator(".dead").count()) > 0);
      await press("You join spot 2 to itself, enclosing 0");
      const spotsIn = (title) =>
        page.locator("figure", { hasText: title }).locator(".spot:not(.coming)").count();
      assert.deepEqual([await spotsIn("Before move 1"), await spotsIn("After move 1")], [3, 4]);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), device.viewport.width);
      await picture(`sprouts-${name}`);
    }));
