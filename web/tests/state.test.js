// The Train form explains itself, and what a view shows is neither lost nor stale.

import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { join, resolve } from "node:path";
import { after, before, test } from "node:test";

import { startArena, startBrowser } from "./arena.js";
import { LAPTOP, PHONE, visitOn } from "./visit.js";

let arena, browser;
before(async () => ([arena, browser] = await Promise.all([startArena(), startBrowser()])));
after(() => Promise.all([browser.close(), arena.close()]));

const visit = (...rest) => visitOn(browser, arena, ...rest);
const setting = (page, key) => page.locator(`[data-key="${key}"]`);
const isOnScreen = (locator) =>
  locator.evaluate((node) => {
    const { left, top, bottom } = node.getBoundingClientRect();
    return [top + 4, bottom - 4].every((y) => node.contains(document.elementFromPoint(left + 12, y)));
  });

for (const [name, device] of Object.entries({ laptop: LAPTOP, phone: PHONE }))
  test(`on a ${name}, each setting has its meaning, and an error stands by its field with Start in view`, () =>
    visit("train", device, async ({ page, field, press, see, picture }) => {
      const sections = () => page.locator("details:visible > summary").allTextContents();
      const start = page.getByRole("button", { name: "Start training" });
      await start.waitFor();
      assert.ok(await isOnScreen(start));
      const helps = await page.locator(".setting > p").allTextContents();
      assert.ok(helps.length > 60 && helps.every((help) => help.length > 10), String(helps));
      assert.ok((await sections()).includes("Q-learning") && !(await sections()).includes("Network"));
      await field("Preset").selectOption("net");
      assert.deepEqual(await sections(), ["Network", "Voting between the parts", "Self-play", "Measuring"]);
      await page.getByText("Network", { exact: true }).click();
      await see("Multiplies a backed-up value");
      await setting(page, "net.sharpen").fill("0");
      await page.getByText("Network", { exact: true }).click();
      await press("Start training");
      const problem = page.locator("#problem");
      await see("“Sharpen”");
      assert.doesNotMatch(await problem.textContent(), /net\.|--/);
      for (const node of [problem, setting(page, "net.sharpen"), start]) assert.ok(await isOnScreen(node));
      await picture(`form-${name}`);
    }));

test("edits to each preset outlast the view, and a run that the command line extended is shown as it is", () =>
  visit("train", LAPTOP, async ({ page, field, press, see, go }) => {
    await field("Preset").selectOption("net");
    await setting(page, "seed").fill("7");
    await field("Preset").selectOption("default");
    await setting(page, "training.episodes").fill("200");
    await field("Name").fill("short");
    await go("Runs");
    await go("Train");
    await press("Start training");
    await see("Episode 200 of 200.");
    await see("finished");
    arena.run("train", "--resume", "--out", "runs/short", "--set", "training.episodes=300");
    await see("Episode 300 of 300.");
    await field("Preset").selectOption("net");
    assert.equal(await setting(page, "seed").inputValue(), "7");
  }));

test("a stopped run keeps its warnings, and a refresh keeps what was typed and opened", async () => {
  const post = (route, body) =>
    fetch(`${arena.url}api/${route}`, { method: "POST", body: JSON.stringify(body) });
  await post("training", { name: "stopped", settings: { "training.episodes": "9e7", "net.width": "8" } });
  await post("training/stop", {});
  await visit("runs", LAPTOP, async ({ page, field, press, see }) => {
    await press("Clear");
    await field("runs/stopped").check();
    await see(/net.width.* no effect/);
    await page.getByText("Its config").click();
    await field("Train up to episode").fill("123");
    await page.getByRole("heading", { name: "runs/stopped" }).click();
    const redrawn = page.waitForResponse(/api\/compare/);
    arena.run("train", "--out", "runs/another");
    await (await redrawn).finished();
    await field("runs/another").waitFor();
    assert.equal(await field("Train up to episode").inputValue(), "123");
    assert.ok(await field("The settings as TOML").isVisible());
  });
});

test("a study's brain is listed by its seed while it is chosen, and one that has moved opens no other", () => {
  arena.run("study", "--grid", "minimax.depth=2", "--seeds", "1", "--keep-brains", "--out", "studies/a");
  return visit("studies", LAPTOP, async ({ page, press, see, go }) => {
    await press("Charts");
    await page.getByRole("heading", { name: /^studies\/a: .*, seed 1$/ }).waitFor();
    await press("Clear");
    await go("Studies");
    await go("Runs");
    await see("Runs in this folder");
    assert.equal(await page.getByText("studies/a").count(), 0);
    await go("Studies");
    await see("Its runs");
    renameSync(join(arena.folder, "studies/a"), join(arena.folder, "studies/b"));
    await press("Charts");
    await see("That run is gone");
  });
});

test("an imported brain is said to know the same positions wherever they are counted", () =>
  visit("brains", LAPTOP, async ({ page, field, see, picture }) => {
    await field("Upload a brain").setInputFiles(resolve("../tests/fixtures/streamlit-app.zip"));
    await see("an entry for each move");
    await see("Learned values beside the truth");
    await see("of the 29 unfinished positions");
    const counts = [...(await page.locator("main").textContent()).matchAll(/(\d+) of the 29 unfinished/g)];
    assert.deepEqual(
      counts.map(([, count]) => count),
      ["3", "3"],
    );
    await picture("imported");
  }));

test("a brain of Wythoff's game leads with its proved automaton, which is drawn", () => {
  arena.run("train", "--rules", "wythoff", "--play", "normal", "--piles", "30,30", "--out", "runs/wythoff");
  return visit("brains", LAPTOP, async ({ page, see, picture }) => {
    await page.getByRole("button", { name: /^runs\/wythoff/ }).click();
    await see("is right for two piles of any size");
    await page.waitForFunction(() => document.querySelector("img.diagram")?.naturalWidth > 0);
    await picture("automaton");
  });
});
