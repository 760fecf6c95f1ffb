// A client of the routes that the manual shows, which uses each one's every field.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

const PROGRAM = resolve(process.env.NIM_ARENA ?? "../target/debug/nim-arena");
const FIXTURES = resolve("../tests/fixtures");
const GAME = { piles: [1, 3], play: "normal", rules: "nim" };
const folder = mkdtempSync(join(tmpdir(), "nim-arena-"));
let server, url;

before(async () => {
  cpSync(join(FIXTURES, "run-v1-stopped"), join(folder, "runs/old"), { recursive: true });
  for (const name of [
    "study-v1-reported",
    "tournament-v1-moore",
    "run-v1-finished",
    "brain-v1-perfect.zip",
  ]) {
    cpSync(join(FIXTURES, name), join(folder, name), { recursive: true });
  }
  const flags = ["--port", "0", "--host", "127.0.0.1", "--dir", folder, "--json"];
  server = spawn(PROGRAM, ["serve", ...flags], { stdio: ["ignore", "pipe", "inherit"] });
  ({ url } = JSON.parse((await once(server.stdout, "data"))[0]));
});

after(async () => {
  server.kill("SIGINT");
  await once(server, "exit");
  rmSync(folder, { recursive: true });
});

function send(route, body) {
  const address = new URL(`/api/${route}`, url);
  if (body === undefined) return fetch(address);
  if (body instanceof Buffer) return fetch(address, { method: "POST", body });
  const headers = { "content-type": "application/json" };
  return fetch(address, { method: "POST", headers, body: JSON.stringify(body) });
}

async function call(route, body) {
  const response = await send(route, body);
  const answer = await response.json();
  assert.equal(response.status, 200, `${route}: ${answer.error}`);
  return answer;
}

function hasFields(object, names) {
  const missing = names.split(/\s+/).filter((name) => !(name in object));
  assert.deepEqual(missing, []);
}

async function trainingOnceEnded() {
  for (;;) {
    const { training } = await call("training");
    if (training.phase !== "running") return training;
    await sleep(20);
  }
}

test("the page, the settings and the presets are served", async () => {
  assert.match((await fetch(url)).headers.get("content-type"), /text\/html/);
  const { keys, presets } = await call("settings");
  assert.deepEqual(keys.find(({ key }) => key === "game.play").words, ["misere", "normal"]);
  const byName = Object.fromEntries(presets.map((preset) => [preset.name, preset]));
  hasFields(byName, "default fast research plain normal taught seven-piles ten-piles net-small net");
  hasFields(byName.normal, "name about settings");
  assert.equal(byName.normal.settings["game.play"], "normal");
  const { toml } = await call("config", { settings: { "q.discount": "0.5", "game.piles": [2, 4] } });
  assert.match(toml, /discount = 0\.5\n/);
});

test("a run is started, extended and stopped, and a released one is resumed", async () => {
  assert.equal((await call("training")).training, null);
  const settings = { "game.piles": "2,4", "training.episodes": 20 };
  const { training } = await call("training", { name: "new", settings });
  hasFields(training, "run phase error game learner episodes goal table_entries table_capacity history toml");
  const { run, phase, episodes, goal, history } = await trainingOnceEnded();
  assert.deepEqual([run, phase, episodes, goal], ["runs/new", "finished", 20, 20]);
  hasFields(
    history[0],
    `episodes learned_accuracy acting_accuracy acting_positions acting_exact win_rate_random win_rate_optimal
     moves_per_game epsilon table_entries moves mcts_nodes held_out_accuracy consistency curriculum weight_q
     weight_mcts weight_minimax`,
  );
  assert.equal((await call("training/resume", { run, episodes: 50_000_000 })).training.goal, 50_000_000);
  assert.equal((await send("training", { name: "second", settings })).status, 409);
  assert.equal((await call("training/stop", {})).training.phase, "stopped");
  await call("training/resume", { run: "runs/old" });
  assert.equal((await trainingOnceEnded()).episodes, 3000);
});

test("an agent takes a turn and fights a battle", async () => {
  const turn = await call("turn", { game: GAME, agent: "minimax", seed: 2 });
  hasFields(turn, "game move moves outcome explanation warning");
  assert.deepEqual([turn.move.pile, turn.move.take, turn.move.result], [1, 2, [1, 1]]);
  assert.deepEqual([turn.outcome, turn.warning], ["win", null]);
  hasFields(turn.moves[0], "pile take result score components optimal");
  assert.equal(typeof (await call("turn", { game: GAME, agent: "runs/old/brain.zip" })).warning, "string");
  const battle = await call("battle", { game: GAME, agents: ["optimal", "optimal"], games: 4, seed: 2 });
  hasFields(battle, "game games wins games_started wins_when_starting win_rate interval moves_per_game");
  assert.deepEqual([battle.games, ...battle.wins, ...battle.wins_when_starting], [4, 2, 2, 2, 2]);
});

test("a brain is uploaded, listed, described and downloaded", async () => {
  const bytes = readFileSync(join(FIXTURES, "brain-v1-state-action.zip"));
  const { name } = await call("upload?name=mine.zip", bytes);
  assert.equal(name, "uploads/mine.zip");
  const { brains } = await call("brains");
  const listed = brains.find((brain) => brain.name === name);
  hasFields(listed, "name game learner episodes goal learned_accuracy run");
  assert.deepEqual([listed.episodes, listed.game.rules, listed.run], [53, "kayles", null]);
  assert.equal(brains.find((brain) => brain.name === "runs/old/brain.zip").run, "runs/old");
  const described = await call(`brain?name=${name}`);
  hasFields(described, "name game marks map explanation");
  hasFields(described.marks, "accuracy positions exact sampling interval wrong_positions mistakes");
  hasFields(described.explanation, "found rule formula fit caveats candidates classes addition marks");
  hasFields(described.map, "total positions");
  hasFields(described.map.positions[0], "piles value mover_wins");
  assert.equal(described.marks.accuracy, listed.learned_accuracy);
  assert.deepEqual(Buffer.from(await (await send(`download?name=${name}`)).arrayBuffer()), bytes);
});

test("a refusal has a 4xx status and an error", async () => {
  for (const response of [await send("brain?name=absent.zip"), await send("turn", { agent: "random" })]) {
    assert.ok(response.status >= 400 && response.status < 500);
    assert.equal(typeof (await response.json()).error, "string");
  }
});

// What follows came with the second release, 842889b.

test("an agent is scored and verified, and other games are played", async () => {
  const request = { game: GAME, agent: "minimax:depth=1", seed: 2 };
  const scored = await call("eval", { ...request, by: "piles" });
  hasFields(scored, "accuracy positions exact mistakes strata small_positions sample warnings");
  assert.deepEqual([scored.positions, scored.strata.length], [5, 2]);
  const checked = await call("verify", { ...request, agent: "random" });
  hasFields(
    checked,
    "counterexample mistake checked exhaustive start_is_won win_chance exploit tried warnings",
  );
  assert.equal(checked.verdict, "refuted");
  const turn = await call("turn", { game: { ...GAME, piles: [3, 3], rules: "wythoff" }, agent: "optimal" });
  assert.deepEqual([turn.move.result, turn.warnings], [[0, 0], []]);
  hasFields(
    await call("battle", { game: GAME, agents: ["random", "optimal"], games: 2 }),
    "blunders warnings",
  );
});

test("brains give their monoids and are compared", async () => {
  const described = await call("brain?name=brain-v1-perfect.zip");
  hasFields(described, "wording episodes piles_within_limits");
  assert.equal(described.monoid.monoid.order, 6);
  const { brains, skipped } = await call("brains");
  assert.deepEqual([typeof brains[0].measured_at, skipped], ["number", []]);
  const compared = await call("compare", { runs: ["run-v1-finished", "brain-v1-perfect.zip"] });
  hasFields(compared, "runs differences no_effect warnings remarks");
  hasFields(compared.runs[0], "name game learner episodes history toml");
  assert.deepEqual(compared.differences["training.episodes"], [150, 300]);
});

test("released experiments are listed, reported on and served", async () => {
  const { experiments } = await call("experiments");
  const kinds = Object.fromEntries(experiments.map(({ name, kind }) => [name, kind]));
  assert.deepEqual(kinds, { "study-v1-reported": "study", "tournament-v1-moore": "tournament" });
  const study = await call("experiment?name=study-v1-reported");
  assert.deepEqual([study.progress.done, study.reported.planned, study.problem], [2, 2, null]);
  assert.ok(study.files.includes("runs.csv"));
  assert.equal((await call("experiment?name=tournament-v1-moore")).reported, null);
  const { summary, files } = await call("report", { name: "tournament-v1-moore" });
  assert.ok(summary.standings.length === 3 && files.includes("standings.csv"));
  assert.match(
    await (await fetch(new URL("/files/tournament-v1-moore/standings.csv", url))).text(),
    /optimal/,
  );
});
