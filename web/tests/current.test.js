// What the page shows is current and whole, and leads on to the brains.

import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { startArena, startBrowser } from "./arena.js";
import { BOARD, LAPTOP, visitOn } from "./visit.js";

let arena, browser;
const visit = (view, use) => visitOn(browser, arena, view, LAPTOP, use);
const sets = (...settings) => settings.flatMap((setting) => ["--set", setting]);
const QUICK = sets("training.episodes=100", "measure.games=2", "mcts.simulations=10");
const train = (name, ...more) => arena.run("train", "--out", `runs/${name}`, ...QUICK, ...more);
const sweep = (values, ...more) =>
  arena.run("study", "--grid", `minimax.depth=${values}`, "--seeds", "3", ...QUICK, ...more);
const downloaded = async (page, link) => {
  const [download] = await Promise.all([page.waitForEvent("download"), link.click()]);
  return readFileSync(await download.path());
};

before(async () => ([arena, browser] = await Promise.all([startArena(), startBrowser()])));
after(() => Promise.all([browser.close(), arena.close()]));

test("a study's cell leads to its runs, and each to its charts, its brain, a battle and its file", () => {
  sweep("2,4", "--keep-brains");
  return visit("studies", async ({ page, field, press, see, go, picture }) => {
    await field("Cell").selectOption("minimax.depth=4");
    const run = page.getByRole("group", { name: "Seed 2" });
    const name = /studies\/default(: |\/brains\/)minimax-depth-4(, seed |-seed-)2/;
    await picture("study-runs");
    assert.equal(String((await downloaded(page, run.getByRole("link"))).subarray(0, 2)), "PK");
    for (const [action, words] of [
      ["Charts", "Table growth"],
      ["Inspect", "gets wrong"],
      ["Battle", "scored each move"],
    ]) {
      await run.getByRole("button", { name: action }).click();
      await see(words);
      await see(name);
      await go("Studies");
    }
    await press("Overlay 3 runs");
    await see("3 runs overlaid");
  });
});

test("another sweep of the same size makes the report out of date, and a suite opens too", () => {
  sweep("2,4", "--out", "studies/twice");
  for (const shard of ["0/2", "1/2"]) sweep("3,5", "--out", "studies/twice", "--shard", shard);
  arena.run("suite", "random", "--quick", "--task", "wythoff");
  return visit("studies", async ({ page, field, press, see, picture }) => {
    await field("Study or tournament").selectOption("studies/twice");
    await see("out of date: it covers other work");
    await press("Write the report again");
    await page.getByText("out of date").waitFor({ state: "detached" });
    await field("Study or tournament").selectOption("suites/default");
    await page.frameLocator("iframe").getByRole("cell", { name: "wythoff", exact: true }).first().waitFor();
    await picture("suite");
  });
});

test("Runs follows the folder, keeps warnings and long seeds, and extends any run", () => {
  train(
    "a",
    "--seed",
    "9007199254740993",
    ...sets("net.width=8", "training.starts=random", "ensemble.share_proofs=false"),
  );
  train("b");
  return visit("runs", async ({ page, field, press, see }) => {
    await see("net.width has no effect");
    arena.run("train", "--out", "runs/a", "--resume", ...sets("training.episodes=120"));
    await see("Episode 120 of 120");
    await field("runs/b").check();
    await see("9007199254740993");
    await see("a: net.width has no effect");
    await page.getByLabel("Log axis for episodes").check();
    await see("episodes, on a log axis");
    assert.ok(
      await page
        .locator(".scroll")
        .evaluateAll((all) => all.every((box) => getComputedStyle(box).maxHeight === "none")),
    );
    await field("runs/b").uncheck();
    await field("Train up to episode").fill("150");
    await press("Resume");
    await see("Episode 150 of 150");
    await field("Train up to episode").fill("10,000,000");
    await field("Train up to episode").press("Enter");
    await see("of 10,000,000");
    assert.ok(await field("Train up to episode").evaluate((input) => input === document.activeElement));
    await see(/Episode \d+,\d{3} of 10,000,000/);
    await arena.interrupt("SIGKILL");
    await see("goes on from its last checkpoint");
    await arena.restart();
    await see(/runs\/a had reached episode [\d,]+ when the arena stopped/);
  });
});

test("a reload keeps what was typed and plays the thousand games, and presets keep their edits", () =>
  visit("train", async ({ page, field, press, see, go }) => {
    await field("Name").fill("あ".repeat(40));
    await field("episodes").pressSequentially("7");
    await page.reload();
    assert.match(await field("episodes").inputValue(), /7/);
    await field("episodes").fill("77");
    await field("Preset").focus();
    for (const key of ["ArrowDown", "ArrowUp"]) await page.keyboard.press(key);
    await page.reload();
    assert.deepEqual(
      [await field("Name").inputValue(), await field("episodes").inputValue()],
      ["あ".repeat(40), "77"],
    );
    await press("Start training");
    await see("Episode 77 of 77");
    await press("Reset to the preset");
    assert.equal(await field("episodes").inputValue(), "auto");
    await go("Play");
    await field(BOARD).fill("2, 9");
    await page.reload();
    assert.equal(await field(BOARD).inputValue(), "2, 9");
    await go("Battle");
    await field("Agent A").selectOption("random");
    await field("Agent B").selectOption("optimal");
    const asked = new Promise((resolve) => page.route("**/api/battle", resolve, { times: 1 }));
    await press("Run 1,000 games");
    await asked;
    await page.reload();
    await see("random against optimal");
  }));

test("a brain that is too wide to open is handed out, and one that is gone is named", () => {
  train("wide", ...sets("training.learner=net", "net.width=300", "training.episodes=0"), "--piles", "2,2");
  train("gone");
  return visit("brains", async ({ page, field, press, see, go }) => {
    const link = page.getByRole("link", { name: "Download" });
    await page.getByRole("button", { name: "runs/wide" }).click();
    await see("up to 256 wide");
    assert.deepEqual(await downloaded(page, link), readFileSync(join(arena.folder, "runs/wide/brain.zip")));
    await go("Play");
    await field("Opponent").selectOption("runs/gone/brain.zip");
    await go("Brains");
    await page.getByRole("button", { name: "runs/gone" }).click();
    await see("gets wrong");
    rmSync(join(arena.folder, "runs/gone"), { recursive: true });
    await link.click();
    await see("is not in the arena's folder");
    await go("Play");
    assert.equal(await field("Opponent").inputValue(), "runs/gone/brain.zip");
    await press("New game");
    await see("is not in the arena's folder");
  });
});

test("a message is about the page, and marks its field or names its agent", () =>
  visit("train", async ({ page, field, press, see, go }) => {
    const problem = page.locator("#problem");
    await page.getByText("Tree search (MCTS)").click();
    const simulations = page.getByTitle("mcts.simulations");
    await simulations.fill("99,999,999");
    await page.getByText("Tree search (MCTS)").click();
    await press("Start training");
    await see("the browser takes up to 20,000 simulations");
    assert.ok((await simulations.isVisible()) && (await simulations.getAttribute("aria-invalid")));
    await field("Convention").selectOption("normal");
    await go("Battle");
    await field("Agent A").selectOption("runs/b/brain.zip");
    await field("Agent B's simulations").fill("0");
    await press("New game");
    await see("Agent B: ");
    await field("Agent B's simulations").fill("10");
    await field("Convention").selectOption("normal");
    await press("New game");
    await see("train a brain for this game");
    await field("Rules").fill("notakto");
    await field(BOARD).fill("2xempt");
    await press("New game");
    await see("a Notakto board is");
    assert.doesNotMatch(await problem.textContent(), /Agent|1,3,5,7/);
    await go("Brains");
    writeFileSync(join(arena.root, "bad.zip"), "no zip");
    await field("Upload a brain").setInputFiles(join(arena.root, "bad.zip"));
    await see("this is not a whole ZIP file; give");
  }));
