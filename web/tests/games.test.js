// Wythoff's game, Moore's Nim, Chomp and Notakto are drawn and played as the games that they are.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { startArena, startBrowser } from "./arena.js";
import { BOARD, LAPTOP, PHONE, visitOn } from "./visit.js";

let arena, browser;

before(async () => ([arena, browser] = await Promise.all([startArena(), startBrowser()])));
after(() => Promise.all([browser.close(), arena.close()]));

const visit = (view, device, use) => visitOn(browser, arena, view, device, use);
const boardOf = (page) => page.locator(".board").first();
const stick = (page, pile, place) => boardOf(page).locator(".pile").nth(pile).locator(".stick").nth(place);
const taken = (page) => boardOf(page).locator(".taken").count();
const repeated = async (page) =>
  JSON.parse(arena.shell(`${await page.locator(".command code").last().textContent()} --json`));

async function startGame({ page, field, press, see }, rules, piles, agents = ["Opponent"]) {
  await boardOf(page).waitFor();
  for (const agent of agents) await field(agent).selectOption("optimal");
  await field("Rules").fill(rules);
  await field(BOARD).fill(piles);
  await press("New game");
  await see(`${rules} on`);
}
async function type(page, ...keys) {
  for (const key of keys) await boardOf(page).press(key);
}

for (const [name, device] of Object.entries({ laptop: LAPTOP, phone: PHONE })) {
  const touch = (target) => (device.hasTouch ? target.tap() : target.click());
  const fits = async (page) =>
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), device.viewport.width);

  test(`on a ${name}, a wrong bite of Chomp ends in the poison, and the right one is shown`, () =>
    visit("play", device, async (tools) => {
      const { page, see, picture } = tools;
      await startGame(tools, "chomp", "2x2");
      await see("whoever eats the poisoned corner loses");
      const squares = boardOf(page).locator(".square");
      await touch(squares.nth(1));
      await see("Chosen: bite at row 0, column 1.");
      assert.equal(await taken(page), 2);
      await touch(squares.nth(1));
      await see("optimal bites at row 1, column 0. Your move.");
      await touch(boardOf(page).locator(".poisoned"));
      await touch(boardOf(page).locator(".poisoned"));
      await see("you chose to bite at row 0, column 1. To win: bite at row 1, column 1.");
      await picture(`chomp-lost-${name}`);
      await startGame(tools, "chomp", "8x10");
      await see("a bar of 8×10");
      await touch(squares.nth(46));
      assert.equal(await taken(page), 16);
      await fits(page);
      await picture(`chomp-${name}`);
    }));

  test(`on a ${name}, Notakto marks the pressed cell and shows dead boards`, () =>
    visit("play", device, async (tools) => {
      const { page, see, picture } = tools;
      await startGame(tools, "notakto", "xx-/---/--- empty x--/-x-/--x");
      const cell = (board, place) =>
        boardOf(page)
          .locator(".cell")
          .nth(9 * board + place);
      await touch(cell(2, 1));
      await see("Only a free cell of a live board can be marked.");
      await touch(cell(0, 2));
      await see("Chosen: mark board 0 at row 0, column 2.");
      await touch(cell(0, 2));
      await see("optimal marks board 1");
      await see("board 0, dead");
      assert.equal(await boardOf(page).locator(".in-line").count(), 6);
      assert.deepEqual((await repeated(page)).game.piles, [0o770, 0o777, 0o356]);
      await page.getByRole("switch", { name: "Show who can win, and why" }).check();
      // On one empty board the centre wins, and it was the agent's turn.
      await see("The agent wins from here with perfect play.");
      await touch(cell(1, 0));
      await fits(page);
      await picture(`notakto-${name}`);
    }));

  test(`on a ${name}, a move of Wythoff's game takes equally many from both piles`, () =>
    visit("play", device, async (tools) => {
      const { page, press, see, picture } = tools;
      await startGame(tools, "wythoff", "6 8");
      await touch(stick(page, 0, 4));
      await see("Chosen: take 2 from pile 0.");
      await press("Clear");
      assert.equal(await taken(page), 0);
      await touch(stick(page, 0, 4));
      await touch(stick(page, 1, 5));
      await see("Chosen: take 3 from pile 0 and 3 from pile 1.");
      assert.equal(await taken(page), 6);
      await fits(page);
      await picture(`wythoff-${name}`);
      await touch(stick(page, 1, 5));
      await see("optimal takes");
      assert.deepEqual((await repeated(page)).game.piles, [3, 5]);
    }));
}

test("Moore's Nim tells equal piles apart, and keeps to its number of piles", () =>
  visit("play", LAPTOP, async (tools) => {
    const { page, field, see } = tools;
    await startGame(tools, "moore:2", "5 3 3");
    await stick(page, 0, 4).click();
    await stick(page, 2, 1).click();
    assert.equal(await field("Move").inputValue(), "take 1 from pile 0 and 2 from pile 2");
    await stick(page, 1, 0).click();
    await see("Chosen: take 3 from pile 1.");
    await type(page, "ArrowRight", "ArrowDown", "ArrowLeft");
    await see("Chosen: take 2 from pile 1 and 1 from pile 2.");
    await type(page, "Enter");
    await see("optimal takes");
    assert.deepEqual((await repeated(page)).game.piles, [5, 1, 2]);
  }));

test("thousands of moves are played, stored and undone", () =>
  visit("play", LAPTOP, async (tools) => {
    const { page, field, press, see, piles } = tools;
    await startGame(tools, "moore:3", "1,3,...,11");
    const prompt = await field("Move").inputValue();
    assert.match(prompt, /choose one of \d,\d{3} moves on the board/);
    await type(page, "ArrowLeft", "Enter");
    await see("optimal takes");
    await page.reload();
    await press("Undo");
    await page.getByRole("option", { name: prompt }).waitFor({ state: "attached" });
    assert.equal(await piles(), "1,3,5,7,9,11");
  }));

test("the arrow keys play each game, and Chomp's rows may be in any order", () =>
  visit("play", LAPTOP, async (tools) => {
    const { page, field, press, see } = tools;
    await startGame(tools, "chomp", "2 4 3");
    await type(page, "ArrowUp", "ArrowUp", "ArrowRight", "ArrowUp");
    await see("Chosen: bite at row 0, column 2.");
    assert.equal(await taken(page), 3);
    assert.equal(await boardOf(page).locator(".square:not(.poisoned)").count(), 8);
    await field("Convention").selectOption("normal");
    await press("New game");
    await see("whoever eats the last square wins");
    assert.equal(await page.locator(".poisoned").count(), 0);
    await startGame(tools, "notakto", "2xempty");
    await type(page, "ArrowRight", "ArrowDown", "ArrowRight", "ArrowRight", "ArrowRight");
    await see("Chosen: mark board 1 at row 1, column 0.");
    await startGame(tools, "wythoff", "4 4");
    await type(page, "ArrowLeft", "ArrowLeft", "ArrowDown", "ArrowLeft", "ArrowLeft", "ArrowLeft", "Enter");
    await see("You take 4 from pile 0 and 4 from pile 1. You win.");
  }));

test("other rules bring a board that suits them, and each is watched with its scores", () =>
  visit("battle", PHONE, async ({ page, field, press, see, picture }) => {
    await see("Move 1");
    await field("Agent A").selectOption("optimal");
    await field("Agent B").selectOption("random");
    await field(BOARD).fill("3 4 5");
    for (const [rules, piles, moves] of [
      ["wythoff", "9, 14", 32],
      ["notakto", "2xempty", 18],
      ["moore:2", "1, 3, 5, 7", 102],
      ["chomp", "4x5", 20],
      ["nim", "3 4 5", 12],
    ]) {
      await field("Rules").fill(rules);
      assert.equal(await field(BOARD).inputValue(), piles);
      await press("New game");
      await see(`${rules} on`);
      const scores = page.getByRole("region", { name: "The scores of each move" });
      assert.equal(await scores.locator("tbody tr").count(), moves);
      assert.equal(await scores.getByText("▶").count(), 1);
      await press("Step");
      await see("Move 2");
      await picture(`battle-${rules}`);
    }
  }));

test("Notakto is trained, and its brain is described in boards", () =>
  visit("train", LAPTOP, async ({ page, field, press, see, go, picture }) => {
    await field("rules").fill("notakto");
    await field("episodes").fill("30");
    await press("Start training");
    await see("notakto on 2 empty boards");
    await see("finished");
    await go("Brains");
    await see("The monoid in its values");
    await see("Train it for longer");
    await see("Accuracy by most moves left");
    assert.equal(await field("Board").inputValue(), "2xempty");
    await press("Verify");
    await see(/At [x./+empty]+ it may move/);
    assert.equal((await repeated(page)).verdict, "refuted");
    await picture("notakto-brain");
    await go("Play");
    await see("notakto on 2 empty boards");
    assert.equal(await page.getByRole("button", { name: "Use that game" }).count(), 0);
  }));

const post = async (route, body) =>
  (await fetch(`${arena.url}api/${route}`, { method: "POST", body: JSON.stringify(body) })).json();

test("the server keeps the form's board under new rules", async () => {
  const { toml } = await post("config", { settings: { "game.piles": "1,3,5,7", "game.rules": "chomp" } });
  assert.match(toml, /piles = \[1, 3, 5, 7\]/);
});

test("the server refuses boards and searches that would take long", async () => {
  for (const [rules, piles, agent, refusal] of [
    ["notakto", "5xempty", "random", /up to 4 live boards/],
    ["chomp", "11x11", "random", /up to 400,000 positions/],
    ["moore:4", "1,3,...,13", "random", /first moves, and the browser takes up to 5,000/],
    ["moore:3", "1,3,...,11", "mcts:simulations=20000", /use at most [\d,]+ simulations/],
  ])
    assert.match((await post("turn", { game: { rules, piles, play: "misere" }, agent })).error, refusal);
});
