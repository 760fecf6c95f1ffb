// Cram, Sprouts and a user's own game are drawn and played from their texts.

import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { startArena, startBrowser } from "./arena.js";
import { BOARD, LAPTOP, PHONE, visitOn } from "./visit.js";

const PINS = `{"game": "pins", "start": ["three"]}
{"state": "three", "options": [["two"], ["one", "one"]], "picture": "<b>|</b> | |", "moves": ["hit an end", "hit the <i>middle</i>"]}
{"state": "two", "options": [["one"], []]}
{"state": "one", "options": [[]]}`;

let arena, browser;

before(async () => ([arena, browser] = await Promise.all([startArena(), startBrowser()])));
after(() => Promise.all([browser.close(), arena.close()]));

const visit = (view, device, use) => visitOn(browser, arena, view, device, use);
const boardOf = (page) => page.locator(".board").first();

async function startGame({ page, field, press, see }, rules, position) {
  await boardOf(page).waitFor();
  await field("Opponent").selectOption("optimal");
  await field("Convention").selectOption("normal");
  await field("Rules").fill(rules);
  if (position) await field(BOARD).fill(position);
  await press("New game");
  await see(`${rules} on`);
}

for (const [name, device] of Object.entries({ laptop: LAPTOP, phone: PHONE })) {
  const touch = (target) => (device.hasTouch ? target.tap() : target.click());
  const fits = async (page) =>
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), device.viewport.width);

  test(`on a ${name}, two cells of Cram make a domino`, () =>
    visit("play", device, async (tools) => {
      const { page, see, picture } = tools;
      const cells = boardOf(page).locator(".cell");
      await startGame(tools, "cram");
      await see("cram on 4x5");
      for (const cell of [6, 11]) await touch(cells.nth(cell));
      await see("Chosen: cover column 1, rows 1 and 2.");
      await touch(cells.nth(11));
      await see(/optimal covers .* Your move\./);
      assert.equal(await boardOf(page).locator(".covered").count(), 4);
      await fits(page);
      await picture(`cram-${name}`);
      await startGame(tools, "cram", "1x4");
      await see("cram on 1x4");
      for (const cell of [1, 2, 2]) await touch(cells.nth(cell));
      await see("You win");
    }));
}

test("in Cram, Escape drops a domino for good, and the arrows move it up and down", () =>
  visit("play", LAPTOP, async (tools) => {
    const { page, see } = tools;
    const cells = boardOf(page).locator(".cell");
    await startGame(tools, "cram");
    for (const cell of [6, 11]) await cells.nth(cell).click();
    await page.keyboard.press("Escape");
    for (const cell of [11, 11]) await cells.nth(cell).click();
    await see(/^Chosen: cover/);
    await page.keyboard.press("Escape");
    for (const [key, words] of [
      ["ArrowDown", "row 0, columns 0 and 1"],
      ["ArrowDown", "row 1, columns 0 and 1"],
      ["ArrowUp", "row 0, columns 0 and 1"],
    ]) {
      await boardOf(page).press(key);
      await see(`Chosen: cover ${words}.`);
    }
    assert.equal(await boardOf(page).locator(".covered").count(), 0);
  }));

test("a position of Sprouts that did not begin with bare spots is played as text", () =>
  visit("play", LAPTOP, async (tools) => {
    await startGame(tools, "sprouts", "0.1a1a.AB|AB");
    for (let press = 0; press < 2; press++) await tools.press("join spots 1 and 3, enclosing boundary 0");
    await tools.see(/optimal joins .* Your move\./);
  }));

test("a brain's own game is shown and played in its author's words, with no other file", () => {
  writeFileSync(join(arena.folder, "pins.jsonl"), PINS);
  arena.run(
    "train",
    "--rules",
    "file:pins.jsonl",
    "--play",
    "normal",
    "--set",
    "training.episodes=0",
    "--out",
    "pins",
  );
  rmSync(join(arena.folder, "pins.jsonl"));
  return arena
    .interrupt()
    .then(arena.restart)
    .then(() =>
      visit("play", LAPTOP, async ({ page, go, press, see, picture }) => {
        await see("<b>|</b> | |");
        await press("hit the <i>middle</i>");
        await picture("game-file");
        await press("hit the <i>middle</i>");
        await see(/plays “move from one to nothing in part \d”/);
        await arena.interrupt().then(arena.restart);
        await press("Undo");
        for (let again = 0; again < 2; again++) await press("hit the <i>middle</i>");
        await see(/plays “move from one to nothing in part \d”/);
        const line = await page.locator(".command code").last().textContent();
        assert.equal(JSON.parse(arena.shell(`${line} --json`)).game.position, "one+one");
        await go("Brains");
        await see("Positions that the table alone gets wrong");
        await page.getByRole("cell", { name: "one+one", exact: true }).first().waitFor();
        await picture("game-file-brain");
      }),
    );
});

test("a game file outside the folder is not read", async () => {
  writeFileSync(join(arena.root, "outside.jsonl"), PINS);
  const game = { piles: "", play: "normal", rules: "file:../outside.jsonl" };
  const answer = await fetch(`${arena.url}api/turn`, {
    method: "POST",
    body: JSON.stringify({ game, agent: "random" }),
  });
  assert.match((await answer.json()).error, /no such file in the arena's folder/);
});
