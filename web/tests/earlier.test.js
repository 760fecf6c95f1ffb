// The page opens what was made before it was: runs, studies and tournaments.

import assert from "node:assert/strict";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { startArena, startBrowser } from "./arena.js";
import { LAPTOP, PHONE, visitOn } from "./visit.js";

const DEVICES = Object.entries({ laptop: LAPTOP, phone: PHONE });
let arena, browser;

const inside = (name) => join(arena.folder, name);
const copy = (fixture, name) => cpSync(`../tests/fixtures/${fixture}`, inside(name), { recursive: true });
const sets = (...settings) => settings.flatMap((setting) => ["--set", setting]);
const get = (route) => fetch(`${arena.url}${route}`);
const post = (route, body) =>
  fetch(`${arena.url}api/${route}`, { method: "POST", body: JSON.stringify(body) });
const column = (page, name, number) =>
  page.getByRole("region", { name, exact: true }).locator(`td:nth-child(${number})`).allTextContents();
const fitsTheWindow = async (page, device) =>
  assert.equal(await page.locator("html").evaluate((root) => root.scrollWidth), device.viewport.width);

before(async () => {
  [arena, browser] = await Promise.all([startArena(), startBrowser()]);
  const quick = sets("training.episodes=300", "measure.every=30", "measure.games=10");
  arena.run("train", "--out", "runs/a", ...quick);
  arena.run("train", "--out", "runs/b's", "--seed", "2", ...quick, ...sets("q.learning_rate=0.9"));
  copy("run-v1-stopped-net", "runs/old");
  for (const kind of ["imported", "mlp-hint", "net", "pair", "state-action", "transfer"])
    copy(`brain-v1-${kind}.zip`, `uploads/${kind}.zip`);
  copy("brain-v1.zip", "uploads/first.zip");
});
after(() => Promise.all([browser.close(), arena.close()]));

for (const [name, device] of DEVICES)
  test(`on a ${name}, runs from the command line are reopened and overlaid`, () =>
    visitOn(browser, arena, "runs", device, async ({ page, field, press, see, picture }) => {
      await see("Table growth");
      await see("Episode 300 of 300");
      await picture(`run-${name}`);
      await field("runs/b's").check();
      await see("2 runs overlaid");
      const line = await page.locator(".command code").textContent();
      const { differences, runs } = JSON.parse(arena.shell(`${line} --json`));
      assert.deepEqual(await column(page, "Settings that differ", 1), ["q.learning_rate", "seed"]);
      assert.deepEqual(
        (await column(page, "Settings that differ", 3)).map(Number),
        Object.values(differences).map((values) => values[1]),
      );
      for (const [number, shown] of (await column(page, "Final figures", 3)).entries())
        assert.ok(Math.abs(parseFloat(shown) - 100 * runs[number].learned_accuracy) < 0.06);
      await page.reload();
      await see("2 runs overlaid");
      await picture(`overlay-${name}`);
      await press("Tick all");
      await see("10 runs overlaid");
      await see("old is unfinished");
      await see("not all of one game");
      const styles = await page
        .locator(".legend")
        .first()
        .locator("line")
        .evaluateAll((lines) => lines.map((line) => line.getAttribute("class")));
      assert.ok(styles.length > 8 && new Set(styles).size === styles.length);
      await fitsTheWindow(page, device);
      await picture(`overlay-all-${name}`);
      await press("Clear");
      await field("Names that contain").fill(" OLD");
      await press("Tick all");
      await see("Consistency with its own search");
    }));

for (const [name, device] of DEVICES)
  test(`on a ${name}, an unfinished study from the release gets its report and hands out its files`, () => {
    const study = `studies/${name} #1 é`;
    copy("study-v1", study);
    const record = inside(`${study}/runs/${readdirSync(inside(`${study}/runs`))[0]}`);
    renameSync(record, `${record}.aside`);
    return visitOn(browser, arena, "studies", device, async ({ page, field, press, see, picture }) => {
      await field("Study or tournament").selectOption(study);
      await see("An unfinished study: 3 of 4 runs");
      assert.ok(!existsSync(inside(`${study}/report.html`)));
      await press("Write the report");
      await page.frameLocator("iframe").locator("svg:visible").first().waitFor();
      renameSync(`${record}.aside`, record);
      await page.reload();
      await see("out of date: it covers 3 of 4 runs");
      await press("Write the report again");
      await page.getByText("out of date").waitFor({ state: "detached" });
      await page.frameLocator("iframe").locator("svg:visible").first().waitFor();
      const [download] = await Promise.all([
        page.waitForEvent("download"),
        page.getByRole("link", { name: "summary.csv" }).click(),
      ]);
      assert.deepEqual(readFileSync(await download.path()), readFileSync(inside(`${study}/summary.csv`)));
      await fitsTheWindow(page, device);
      await picture(`study-${name}`);
    });
  });

for (const [name, device] of DEVICES)
  test(`on a ${name}, a tournament from the release shows the standings that report gives`, () => {
    const tournament = `tournaments/${name}`;
    copy("tournament-v1-brains", tournament);
    return visitOn(browser, arena, "studies", device, async ({ page, field, press, see, picture }) => {
      await field("Study or tournament").selectOption(tournament);
      await see("A finished tournament");
      await press("Write the report");
      await page.locator(".stored-plot").evaluate((image) => image.decode());
      const { standings, cross_table } = JSON.parse(arena.run("report", tournament, "--json"));
      assert.deepEqual(
        (await column(page, "Standings", 2)).map(Number),
        standings.map(({ elo }) => Math.round(elo) + 0),
      );
      assert.deepEqual(
        await column(page, "Cross table", 2),
        cross_table.map(([wins]) => String(wins ?? "-")),
      );
      await fitsTheWindow(page, device);
      await picture(`tournament-${name}`);
    });
  });

test("a stored page or picture runs no script, and its links to the other files work", () => {
  copy("study-v1", "edited");
  mkdirSync(inside("edited/plots"));
  const script = `<script>document.documentElement.setAttribute("data-ran", "yes")</script>`;
  writeFileSync(
    inside("edited/report.html"),
    `${script}<a href="plots/a.pdf">PDF</a> <a href="#end">End</a><p id="end">`,
  );
  writeFileSync(inside("edited/plots/a.svg"), `<svg xmlns="http://www.w3.org/2000/svg">${script}</svg>`);
  writeFileSync(inside("edited/plots/a.pdf"), "a plot");
  return visitOn(browser, arena, "studies", LAPTOP, async ({ page, field }) => {
    await field("Study or tournament").selectOption("edited");
    async function check(document) {
      await document.getByText("End").click();
      const [download] = await Promise.all([
        page.waitForEvent("download"),
        document.getByText("PDF").click(),
      ]);
      assert.equal(readFileSync(await download.path(), "utf8"), "a plot");
      assert.equal(await document.locator(":root").getAttribute("data-ran"), null);
    }
    await check(page.frameLocator("iframe"));
    await page.goto(`${arena.url}files/edited/report.html`);
    await check(page);
    await page.goto(`${arena.url}files/edited/plots/a.svg`);
    assert.equal(await page.locator(":root").getAttribute("data-ran"), null);
  });
});

test("only a report's own files are handed out, and nothing outside the folder is read or written", async () => {
  copy("study-v1", "guarded");
  cpSync(inside("runs/a"), join(arena.root, "outside"), { recursive: true });
  cpSync(inside("guarded"), join(arena.root, "study"), { recursive: true });
  symlinkSync(join(arena.root, "outside"), inside("guarded/plots"));
  symlinkSync(join(arena.root, "outside/metrics.csv"), inside("guarded/runs.csv"));
  symlinkSync(join(arena.root, "study"), inside("linked"));
  writeFileSync(inside("guarded/notes.json"), "{}");
  assert.equal((await get("files/guarded/plan.toml")).status, 200);
  const others = [
    "guarded/notes.json",
    "guarded/runs.csv",
    "guarded/plots/accuracy.svg",
    "runs/a/metrics.csv",
    "linked/plan.toml",
    "..%2Fstudy/plan.toml",
    "guarded/..%2Fruns/a/metrics.csv",
  ];
  for (const file of others) assert.equal((await get(`files/${file}`)).status, 404, file);
  for (const name of ["guarded", "linked", "../study", "runs/a"])
    assert.equal((await post("report", { name })).status, 400, name);
  for (const runs of [["runs/a", "../outside"], ["guarded/plots"], [], Array(25).fill("runs/a")])
    assert.equal((await post("compare", { runs })).status, 400, String(runs));
  writeFileSync(inside("guarded/plan.toml"), readFileSync(inside("guarded/plan.toml")).subarray(0, 150));
  rmSync(inside("guarded/plots"));
  assert.match((await (await get("api/experiment?name=guarded")).json()).problem, /plan\.toml/);
});

test("a plan that was edited to name another file is not followed", async () => {
  copy("study-v1", "edited");
  const plan = readFileSync(inside("edited/plan.toml"), "utf8");
  writeFileSync(join(arena.root, "secret.toml"), "classified = 1");
  const secret = JSON.stringify(join(arena.root, "secret.toml"));
  for (const edited of [
    `${plan.split("\n")[0]}\nformat_version = 1\nbase = ${secret}\n`,
    `${plan}\n[variants.edited]\ntraining.from = ${secret}\n`,
  ]) {
    writeFileSync(inside("edited/plan.toml"), edited);
    assert.match((await (await post("report", { name: "edited" })).json()).error, /name another file/);
  }
});

test("a study's brains and a run's snapshots are one note each, and not in the list", async () => {
  copy("study-v1", "kept");
  for (const name of ["kept/brains/1.zip", "kept/brains/2.zip", "runs/a/snapshots/1.zip"])
    copy("brain-v1.zip", name);
  const { brains, skipped } = await (await get("api/brains")).json();
  const among = (entries) => entries.map(({ name }) => name).filter((name) => /kept|snapshots/.test(name));
  assert.deepEqual([among(brains), among(skipped)], [[], ["kept/brains", "runs/a/snapshots"]]);
});

for (const [name, piles, shown] of [
  ["unlisted", "1,3,...,21", "Positions that the network alone gets wrong"],
  ["large", "1,3,...,31", "Its own board is past the browser's limits"],
])
  test(`a network on ${piles}, which is too large to list, shows its charts and is verified`, () => {
    const brief = sets("training.episodes=0", "net.simulations=2", "measure.sample=2", "measure.games=2");
    const config = join(process.cwd(), "../configs/net-large.toml");
    arena.run("train", "--config", config, "--out", name, "--piles", piles, ...brief);
    return visitOn(browser, arena, "brains", LAPTOP, async ({ page, field, press, see, picture }) => {
      await page.getByRole("button", { name: `${name}/brain.zip` }).click();
      await see(shown);
      await see("How it was trained");
      await field("Board").fill("3,4,5");
      await press("Verify");
      await see("Refuted.");
      await picture(`brain-${name}`);
      await press("Charts");
      assert.ok(await field(name).isChecked());
    });
  });

test("every preset is within the browser's limits", async () => {
  const { presets } = await (await get("api/settings")).json();
  assert.ok(presets.some(({ name }) => name === "net-misere"));
  // The name is checked after the limits, and refusing it spares the training.
  for (const { name, settings } of presets)
    assert.match(
      (await (await post("training", { name: "", settings })).json()).error,
      /cannot be a name/,
      name,
    );
});
