// The four views, used as a person would.

import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { startArena, startBrowser } from "./arena.js";
import { BOARD, LAPTOP, PHONE, visitOn } from "./visit.js";

let arena, browser;

before(async () => {
  [arena, browser] = await Promise.all([startArena(), startBrowser()]);
  arena.run("train", "--out", "runs/full");
  arena.run("train", "--out", "runs/half", "--config", "plain", "--set", "training.episodes=300");
});
after(() => Promise.all([browser.close(), arena.close()]));

const visit = (...rest) => visitOn(browser, arena, ...rest);

test("a run trains, and its copied settings repeat it on the command line", () =>
  visit("train", LAPTOP, async ({ page, field, press, see, picture }) => {
    await field("Preset").selectOption("fast");
    await page.getByText("Q-learning", { exact: true }).click();
    await page.getByTitle("q.learning_rate").fill("7");
    await press("Start training");
    await see("“Learning rate” is `7`, but must be");
    await page.getByTitle("q.learning_rate").fill("0.25");
    await press("Start training");
    await see("finished");
    assert.equal(await page.locator("svg.plot").count(), 4);
    await picture("train");
    await press("Copy as TOML");
    await see("as my.toml");
    writeFileSync(join(arena.root, "my.toml"), await field("The settings as TOML").textContent());
    arena.run("train", "--config", "../my.toml", "--out", "../again");
    assert.ok(
      readFileSync(join(arena.folder, "runs/fast-1/brain.zip")).equals(
        readFileSync(join(arena.root, "again/brain.zip")),
      ),
    );
  }));

test("a network trains, shows its rule and battles without search", () =>
  visit("train", LAPTOP, async ({ page, field, press, see, picture }) => {
    await field("Preset").selectOption("net-small");
    await field("Piles").fill("3, 4, 5, 6");
    await field("episodes").fill("12000");
    await press("Start training");
    await see("finished");
    await see("learned: the network alone");
    await see("Consistency with its own search");
    await picture("train-network");
    await page.getByRole("link", { name: "Brains" }).click();
    await page.getByRole("button", { name: "runs/net-small-1" }).click();
    await see("A network, for");
    await see("its move wins in 100%");
    await picture("brains-network");
    await page.getByRole("link", { name: "Battle" }).click();
    await field("Agent A").selectOption("net:runs/net-small-1/brain.zip");
    await field(BOARD).fill("3, 4, 5, 6");
    await field("Convention").selectOption("normal");
    await field("Moves first").selectOption("A");
    await press("New game");
    await see("✓ Optimal.");
    assert.deepEqual(await page.locator("thead th").allTextContents(), ["move", "truth", "network", "score"]);
  }));

test("a training survives a reload, lets the page work, stops and resumes", () =>
  visit("train", LAPTOP, async ({ page, field, press, see }) => {
    await field("episodes").fill("50000000");
    await field("Name").fill("long");
    await press("Start training");
    await see("running");
    await page.reload();
    await see("running");
    await page.getByRole("link", { name: "Play" }).click();
    await see("Your move");
    await page.getByRole("link", { name: "Train" }).click();
    await press("Stop");
    await see("stopped");
    const goal = JSON.parse(arena.run("inspect", "runs/long", "--json")).episodes + 20;
    await field("Train up to episode").fill(String(goal));
    await press("Resume");
    await see("finished");
    assert.equal(JSON.parse(arena.run("inspect", "runs/long", "--json")).episodes, goal);
  }));

test("a battle steps both ways, survives a reload, plays out and gives the command line's statistics", () =>
  visit("battle", LAPTOP, async ({ page, field, press, see, piles, picture }) => {
    await field("Agent A").selectOption("runs/full/brain.zip");
    await field("Agent B").selectOption("random");
    await field(BOARD).fill("1 3 5 7");
    await field("Convention").selectOption("misere");
    await field("Moves first").selectOption("B");
    await field("Seed").fill("3");
    await press("New game");
    await see("B (random) takes");
    await press("Step");
    await see("✓ Optimal.");
    assert.deepEqual(await page.locator("thead th").allTextContents(), [
      "move",
      "truth",
      "Q",
      "MCTS",
      "minimax",
      "vote",
    ]);
    await picture("battle");
    const second = await piles();
    await press("Run 1,000 games");
    const { wins } = JSON.parse(
      arena.run("battle", "runs/full/brain.zip", "random", "--seed", "3", "--json"),
    );
    assert.equal(
      await page.getByRole("row", { name: "A: runs/full" }).locator("td").nth(1).textContent(),
      wins[0].toLocaleString("en"),
    );
    await page.reload();
    await see("Move 2");
    assert.equal(await piles(), second);
    await press("Step back");
    assert.equal(await piles(), "1,3,5,7");
    await field("Speed").selectOption("fast");
    await press("Play");
    await see("A (runs/full/brain.zip) wins.");
  }));

test("a person plays by mouse and keyboard, with hint, undo and the nim-sum, and is shown the losing move", () =>
  visit("play", LAPTOP, async ({ page, field, press, see, piles, picture }) => {
    await field("Opponent").selectOption("optimal");
    await field(BOARD).fill("2 3");
    await field("Convention").selectOption("normal");
    await press("New game");
    await see("nim on [2,3]");
    await page.getByRole("switch").check();
    await see("pile 1   3  1 1");
    await press("Hint");
    await see("Hint: take 1 from pile 1.");
    const stick = page.locator(".pile").first().locator(".stick").nth(1);
    await stick.click();
    await stick.click();
    await see("optimal takes 2 from pile 1.");
    const otherTab = await page.context().newPage();
    await otherTab.goto(`${arena.url}#play`);
    await otherTab.getByRole("button", { name: "New game" }).click();
    await otherTab.locator(".stick").nth(4).waitFor();
    await page.reload();
    await see("Your move");
    assert.equal(await piles(), "1,1");
    await press("Undo");
    assert.equal(await piles(), "2,3");
    await page.locator(".board").first().focus();
    for (const key of ["ArrowDown", "ArrowLeft", "Enter"]) await page.keyboard.press(key);
    await see("On move 1, you chose to take 2 from pile 0. To win: take 1 from pile 1.");
    await picture("play");
  }));

const NEEDS_TOUCH = { skip: Boolean(process.env.FIREFOX) && "Playwright cannot tap in Firefox" };

test("a split can be played by touch, and the agent can move first", NEEDS_TOUCH, () =>
  visit("play", PHONE, async ({ page, field, press, see, piles, picture }) => {
    await field("Opponent").selectOption("optimal");
    await field(BOARD).fill("5");
    await field("Rules").fill("kayles");
    await field("Convention").selectOption("normal");
    await press("New game");
    await see("kayles on [5]");
    await page.locator(".stick").nth(2).tap();
    await see("Chosen: take 1 from pile 0 and split it into 2 and 2.");
    await picture("play-phone");
    await press("Make the move");
    await see("optimal takes");
    await field("Moves first").selectOption("agent");
    await press("New game");
    await see("optimal takes 1 from pile 0 and splits it into 2 and 2.");
    assert.equal(await piles(), "2,2");
  }),
);

test("brains are listed, explained, downloaded and uploaded, and their names stay text", () =>
  visit("brains", LAPTOP, async ({ page, field, see, picture }) => {
    await page.getByRole("button", { name: "runs/half/brain.zip" }).click();
    await see("The best rule, which fits imperfectly");
    const { wrong_positions } = JSON.parse(arena.run("eval", "q:runs/half", "--json"));
    assert.equal(await field("Wrong positions").locator("tbody tr").count(), wrong_positions);
    assert.equal(await field("The truth").locator("circle").count(), 20);
    await picture("brains");
    await page.getByRole("button", { name: "runs/full/brain.zip" }).click();
    await see("binary columns of the pile sizes are all even");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("link", { name: "Download" }).click(),
    ]);
    const buffer = readFileSync(await download.path());
    assert.ok(buffer.equals(readFileSync(join(arena.folder, "runs/full/brain.zip"))));
    await field("Upload a brain").setInputFiles({
      name: "cut.zip",
      mimeType: "application/zip",
      buffer: buffer.subarray(0, 500),
    });
    await see("cut.zip: this is not a whole ZIP file");
    await field("Upload a brain").setInputFiles({
      name: "<img src=x>.zip",
      mimeType: "application/zip",
      buffer,
    });
    await page.getByRole("heading", { name: "uploads/<img src=x>.zip" }).waitFor();
    assert.equal(await page.locator("main img").count(), 0);
  }));

test("only a second press of the same stick moves, and another opponent can replace one that is gone", () =>
  visit("play", LAPTOP, async ({ page, field, press, see, piles }) => {
    arena.run(
      "train",
      "--out",
      "runs/gone",
      "--rules",
      "subtract:1,4",
      "--piles",
      "8",
      "--set",
      "training.episodes=9",
    );
    await page.reload();
    await field("Opponent").selectOption("runs/gone/brain.zip");
    await press("Use that game");
    await press("New game");
    await see("subtract:1,4 on [8], misère play: whoever");
    for (const stick of [0, 1]) await page.locator(".stick").nth(stick).click();
    rmSync(join(arena.folder, "runs/gone"), { recursive: true });
    await press("Make the move");
    await see("is not in the arena's folder");
    assert.equal(await piles(), "8");
    await field("Opponent").selectOption("random");
    await press("Go on, with the opponent now chosen");
    await page.getByRole("button", { name: "Go on" }).waitFor({ state: "hidden" });
    for (const stick of [7, 7]) await page.locator(".stick").nth(stick).click();
    await see("random takes");
  }));

test("no view is wider than a phone", async () => {
  for (const [view, loaded] of [
    ["train", "Table growth"],
    ["battle", "scored each move"],
    ["play", "Your move"],
    ["brains", "alone gets wrong"],
  ]) {
    await visit(view, PHONE, async ({ page, see, picture }) => {
      await see(loaded);
      assert.equal(
        await page.evaluate(() => document.documentElement.scrollWidth),
        PHONE.viewport.width,
        view,
      );
      const isCut = (tables) => tables.some((table) => table.scrollWidth > table.clientWidth);
      assert.equal(await page.locator(".scroll:not(:has(.sums))").evaluateAll(isCut), false, view);
      await picture(`${view}-dark`);
    });
  }
});
