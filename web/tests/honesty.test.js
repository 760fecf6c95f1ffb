// The page says what the command line says, and no more than is known.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";

import { startArena, startBrowser } from "./arena.js";
import { BOARD, LAPTOP, visitOn } from "./visit.js";

const ODD_NAME = "runs/it's normal";
let arena, browser;

before(async () => {
  [arena, browser] = await Promise.all([startArena(), startBrowser()]);
  arena.run("train", "--out", "runs/full");
  arena.run(
    "train",
    "--out",
    ODD_NAME,
    "--play",
    "normal",
    "--piles",
    "2,3",
    "--set",
    "training.episodes=99",
  );
  arena.run("train", "--out", "runs/single", "--rules", "subtract:1,2", "--play", "normal", "--piles", "30");
});
after(() => Promise.all([browser.close(), arena.close()]));

const visit = (view, use) => visitOn(browser, arena, view, LAPTOP, use);

test("a picked brain leaves the typed game, and both agents are warned of in one game and in many", () =>
  visit("battle", async ({ page, field, press, see, picture }) => {
    await field(BOARD).fill("3 4");
    await field("Rules").fill("kayles");
    await field("Agent A").selectOption("q:runs/full/brain.zip");
    await field("Agent B").selectOption(`q:${ODD_NAME}/brain.zip`);
    assert.deepEqual([await field(BOARD).inputValue(), await field("Rules").inputValue()], ["3 4", "kayles"]);
    await field("Seed").press("Enter");
    await see("kayles on [3,4]");
    await press("Run 1,000 games");
    await see("won by A");
    for (const name of ["runs/full", ODD_NAME])
      assert.equal(await page.getByText(`${name}/brain.zip: it was trained for`).count(), 2);
    await picture("battle-warnings");
    await page.getByRole("button", { name: "Use that game" }).last().click();
    assert.equal(await field(BOARD).inputValue(), "2, 3");
  }));

test("a table from other piles is warned of for the whole game, and one on its own board is not", () =>
  visit("play", async ({ page, field, press, see }) => {
    await field("Opponent").selectOption("q:runs/full/brain.zip");
    await field("Moves first").selectOption("agent");
    await press("New game");
    await see("To repeat the agent's last move");
    assert.equal(await page.getByText("Warning:").count(), 0);
    await field(BOARD).fill("9 9");
    await press("New game");
    await see("nim on [9,9]");
    await see("To repeat the agent's last move");
    await see("has values for only");
  }));

test("the commands that are shown repeat each watched move, and the statistics", () =>
  visit("battle", async ({ page, field, press, see, piles }) => {
    await field("Agent A").selectOption(`${ODD_NAME}/brain.zip`);
    await field("Agent B").selectOption("random");
    await field(BOARD).fill("9 10 11 12");
    await field("Seed").fill("10,000");
    await press("New game");
    await see("Seed 10000.");
    for (const next of [2, 3, 4]) {
      const { move } = JSON.parse(arena.shell(`${await page.locator("code").textContent()} --json`));
      await press("Step");
      await see(`Move ${next}`);
      assert.equal(await piles(), String(move.result));
    }
    await field("Agent A").selectOption("random");
    await press("Run 1,000 games");
    await see("won by A");
    const { wins } = JSON.parse(arena.shell(`${await page.locator("code").last().textContent()} --json`));
    assert.equal(await field("Wins of each agent").locator("td").nth(1).textContent(), String(wins[0]));
  }));

test("a run shows its warnings, reads typed numbers, and its copied config follows an extension", () =>
  visit("train", async ({ page, field, press, see, picture }) => {
    await field("episodes").fill("10,000");
    await page.getByText("Measuring", { exact: true }).click();
    await field("thresholds").fill("0.9, 1");
    await field("learner").selectOption("net");
    await page.getByText("Network", { exact: true }).click();
    await field("width").fill("17");
    await field("learner").selectOption("table");
    await field("Name").fill("extended");
    await field("Name").press("Enter");
    await see("finished");
    await see(/Warning: .*net\.width/);
    await press("Copy as TOML");
    await see(/episodes = 10000\b[^]*thresholds = \[0.9, 1.0\]/);
    await field("Train up to episode").fill("12,500");
    await field("Train up to episode").press("Enter");
    await see("Episode 12,500 of 12,500");
    for (const copy of ["Copy as TOML", "Copy its TOML"]) {
      await press(copy);
      await page.locator("pre:visible", { hasText: "episodes = 12500" }).waitFor();
      await picture("train-extended");
      await page.keyboard.press("Escape");
      assert.equal(await page.locator("pre:visible").count(), 0);
    }
  }));

test("a run that is stopped between measurements shows what its saved brain scores", () =>
  visit("train", async ({ page, field, press, see, go }) => {
    await field("episodes").fill("90,000,000");
    await page.getByText("Measuring", { exact: true }).click();
    await field("every").fill("90,000,000");
    await field("thresholds").fill("[]");
    await field("Name").fill("halted");
    await press("Start training");
    await see(/Episode [\d,]{5,} of 90/);
    await press("Stop");
    await see("acting: the whole agent, at episode 0");
    const { accuracy } = JSON.parse(arena.run("eval", "q:runs/halted", "--json"));
    const shown = accuracy === 1 ? "100%" : `${(accuracy * 100).toFixed(1)}%`;
    assert.ok(accuracy > 0.6);
    await page.locator(".figures div", { hasText: `${shown}learned: the table alone, as saved` }).waitFor();
    await go("Brains");
    await page.getByRole("button", { name: "runs/halted" }).click();
    await page.getByRole("heading", { name: "runs/halted" }).waitFor();
    await page.locator(".figures div", { hasText: `${shown}accuracy of the table alone` }).waitFor();
  }));

test("the rule card has every sentence that explain prints", () =>
  visit("brains", async ({ page, see, picture }) => {
    await page.getByRole("button", { name: "runs/single" }).click();
    await see("knows single piles only");
    await see("Positions that the table alone gets wrong");
    const card = await page.locator(".card", { hasText: "The rule that fits" }).textContent();
    const lines = arena.run("explain", "runs/single").split("\n");
    const sentences = lines.slice(lines.findIndex((line) => line.startsWith("The table has")));
    assert.ok(sentences.length > 10);
    for (const line of sentences.filter((line) => !line.includes("|")))
      assert.ok(card.includes(line.trim().replace(/:$/, "")), line);
    await picture("brains-rule");
  }));

test("an uploaded Streamlit ZIP becomes the brains that import makes", () =>
  visit("brains", async ({ page, field, see }) => {
    const source = new URL("../../tests/fixtures/streamlit-app.zip", import.meta.url).pathname;
    await field("Upload a brain").setInputFiles(source);
    await page.getByRole("heading", { name: "uploads/streamlit-app-agent1.zip" }).waitFor();
    for (const agent of ["1", "2"]) {
      const made = `../imported${agent}.zip`;
      const { placed } = JSON.parse(arena.run("import", source, "--agent", agent, "--out", made, "--json"));
      await see(
        `agent${agent}.zip. Its table has an entry for each move that it tried, of which ${placed.toLocaleString("en")} were placed`,
      );
      const read = (name) => readFileSync(`${arena.folder}/${name}`);
      assert.ok(read(made).equals(read(`uploads/streamlit-app-agent${agent}.zip`)));
    }
  }));
