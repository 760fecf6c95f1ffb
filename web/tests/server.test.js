// What the server refuses, tried on a server that the test starts.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { startArena } from "./arena.js";

const GAME = { piles: [1, 3, 5, 7], play: "misere", rules: "nim" };
let arena;

before(async () => {
  arena = await startArena();
  for (const out of ["runs/inside", "../outside"])
    arena.run("train", "--out", out, "--set", "training.episodes=10");
});
after(() => arena.close());

function send(route, body, headers = {}) {
  return new Promise((resolve, reject) => {
    const call = request(
      `${arena.url}${route}`,
      { method: body ? "POST" : "GET", headers, agent: false },
      async (response) => {
        resolve({ status: response.statusCode, text: Buffer.concat(await response.toArray()).toString() });
      },
    );
    call.on("error", reject).end(body && (Buffer.isBuffer(body) ? body : JSON.stringify(body)));
  });
}

async function refused(answer, status, words) {
  const { status: found, text } = await answer;
  assert.deepEqual([found, text.includes(words)], [status, true], text);
}

test("it listens on loopback, and refuses foreign Host and Origin headers", async () => {
  assert.match(arena.url, /^http:\/\/127\.0\.0\.1:/);
  assert.equal((await send("", null, { Host: "localhost:1" })).status, 200);
  for (const Host of ["elsewhere.example", "localhost.elsewhere.example", "elsewhere.example@localhost"]) {
    await refused(send("api/brains", null, { Host }), 403, "Host");
  }
  for (const headers of [
    { Origin: "http://elsewhere.example" },
    { Origin: "null" },
    { Origin: "http://127.0.0.1:1" },
    { "Sec-Fetch-Site": "cross-site" },
  ]) {
    await refused(send("api/training/stop", {}, headers), 403, "other web sites");
  }
});

test("it reads and writes nothing outside its folder, and hands out only brains", async () => {
  symlinkSync(join(arena.root, "outside"), join(arena.folder, "link"));
  writeFileSync(join(arena.folder, "notes.txt"), "private");
  for (const name of [
    "../outside/brain.zip",
    join(arena.root, "outside/brain.zip"),
    "link/brain.zip",
    "link",
  ]) {
    for (const route of ["download", "brain"])
      await refused(send(`api/${route}?name=${encodeURIComponent(name)}`), 400, "not in the arena's folder");
    for (const agent of [name, `q:${name}`, `rule:${name}`])
      await refused(send("api/turn", { game: GAME, agent }), 400, "not in the arena's folder");
    await refused(send("api/training/resume", { run: name }), 400, "not in the arena's folder");
    await refused(
      send("api/training", { name: "foe", settings: { "training.opponent": `q:${name}` } }),
      400,
      "not in the arena's folder",
    );
    const heir = { name: "heir", settings: { "training.from": name } };
    await refused(send("api/training", heir), 400, "not in the arena's folder");
  }
  await refused(send("api/download?name=notes.txt"), 400, "ZIP");
  await refused(send("notes.txt"), 404, "nothing");
  await refused(send("api/training", { name: "../escape", settings: {} }), 400, "cannot be a name");
  await refused(send("api/upload?name=..%2Fescape.zip", Buffer.from("x")), 400, "cannot be a name");
  assert.deepEqual(
    JSON.parse((await send("api/brains")).text).brains.map(({ name }) => name),
    ["runs/inside/brain.zip"],
  );
});

test("an upload replaces nothing, and a bad one leaves nothing", async () => {
  const brain = readFileSync(join(arena.folder, "runs/inside/brain.zip"));
  await refused(send("api/upload?name=b.zip", brain.subarray(9)), 400, "b.zip");
  await refused(send("api/upload?name=b.zip", Buffer.alloc(64 * 2 ** 20 + 1)), 413, "limit of 64");
  for (let copy = 0; copy < 2; copy += 1) await send("api/upload?name=b.zip", brain);
  assert.deepEqual(readdirSync(join(arena.folder, "uploads")).sort(), ["b-2.zip", "b.zip"]);
});

const answer = async (route, body) => JSON.parse((await send(route, body)).text);

test("no upload makes a run of its folder, nor does one that an earlier release kept", async () => {
  const brain = readFileSync(join(arena.folder, "runs/inside/brain.zip"));
  assert.equal((await answer("api/upload?name=brain.zip", brain)).name, "uploads/brain-1.zip");
  assert.equal(
    (await answer("api/upload?name=Brain.ZIP", brain)).name.toLowerCase().slice(0, 14),
    "uploads/brain-",
  );
  writeFileSync(join(arena.folder, "uploads/brain.zip"), brain);
  const { brains } = await answer("api/brains");
  assert.equal(brains.find(({ name }) => name === "uploads/brain.zip").run, null);
  for (const run of ["uploads", "uploads/"])
    await refused(send("api/training/resume", { run, episodes: 20 }), 400, "training.from");
  assert.ok(brain.equals(readFileSync(join(arena.folder, "uploads/brain.zip"))));
});

test("a run called target is listed, and whatever is left out has a reason", async () => {
  arena.run("train", "--out", "runs/target", "--set", "training.episodes=10");
  for (const folder of ["target/debug", "a/b/c/d"])
    mkdirSync(join(arena.folder, folder), { recursive: true });
  writeFileSync(join(arena.folder, "torn.ZIP"), "PK");
  const { brains, skipped } = await answer("api/brains");
  assert.ok(brains.some(({ run }) => run === "runs/target"));
  const reasons = Object.fromEntries(skipped.map(({ name, reason }) => [name, reason]));
  assert.match(reasons["torn.ZIP"], /not a whole ZIP/);
  assert.match(reasons.target, /build folder/);
  assert.match(reasons["a/b/c/d"], /3 deep/);
});

test("a config is given only if train would take it, whatever the browser's own limits", async () => {
  const config = (settings) => send("api/config", { settings });
  await refused(config({ "ensemble.q": 0, "ensemble.mcts": 0, "ensemble.minimax": 0 }), 400, "ensemble");
  await refused(config({ "training.from": "runs/absent" }), 400, "training.from");
  await refused(config({ "training.opponent": "optimol" }), 400, "training.opponent");
  await refused(config({ "training.from": "runs/inside", "training.learner": "net" }), 400, "is a table");
  assert.equal((await config({ "mcts.simulations": 50000 })).status, 200);
  assert.match((await config({ "training.from": "../outside" })).text, /was not checked/);
});

test("a start that is refused leaves its name free", async () => {
  const brain = readFileSync(join(arena.folder, "runs/inside/brain.zip"));
  // Its manifest is whole, so it is refused only once the run has its folder.
  const table = brain.indexOf("table.bin") + "table.bin".length;
  writeFileSync(join(arena.folder, "damaged.zip"), brain.fill(255, table + 4, table + 24));
  const start = { name: "retried", settings: { "training.from": "damaged.zip" } };
  await refused(send("api/training", start), 400, "damaged");
  assert.equal((await send("api/training", { ...start, settings: { "training.episodes": 5 } })).status, 200);
  await send("api/training/stop", {});
});

test("a game that splits piles can be played past 100 of them", async () => {
  let game = { piles: [150], play: "normal", rules: "grundy" };
  for (let move; (move = (await answer("api/turn", { game, agent: "random" })).move) !== null;) {
    // Splitting off single sticks makes the most piles.
    const rest = Math.max(...game.piles);
    game = { ...game, piles: [rest - 1, ...Array(150 - rest + 1).fill(1)] };
    assert.ok(move, `refused at ${game.piles.length - 1} piles`);
  }
  assert.equal(game.piles.length, 149);
});

test("reads of brains wait their turn, and take no place from other requests", async () => {
  const reads = Array.from({ length: 12 }, () => send("api/brain?name=runs/inside"));
  const others = [send("api/brains"), send("api/turn", { game: GAME, agent: "random" })];
  for (const { status } of await Promise.all([...reads, ...others])) assert.equal(status, 200);
});

test("boards, budgets and requests have limits", async () => {
  await refused(send("api/turn", { game: { ...GAME, piles: [5000] }, agent: "random" }), 400, "200 sticks");
  await refused(
    send("api/turn", { game: GAME, agent: "mcts:simulations=1000000" }),
    400,
    "20,000 simulations",
  );
  await refused(
    send("api/turn", { game: { ...GAME, piles: "1,3,...,19" }, agent: "minimax:depth=10" }),
    400,
    "depth 3",
  );
  await refused(
    send("api/turn", { game: { ...GAME, piles: "1,x" }, agent: "random" }),
    400,
    "write piles like",
  );
  await refused(
    send("api/battle", { game: GAME, agents: ["random", "random"], games: 1e9 }),
    400,
    "10,000 games",
  );
  await refused(
    send("api/training", { name: "big", settings: { "game.piles": "1,3,...,25" } }),
    400,
    "256.00 MiB",
  );
  await refused(send("api/training", { name: "inside", settings: {} }), 400, "another name");
  const slow = { game: GAME, agents: ["mcts:simulations=2000", "random"], games: 200 };
  const statuses = (await Promise.all(Array.from({ length: 12 }, () => send("api/battle", slow)))).map(
    ({ status }) => status,
  );
  assert.deepEqual([...new Set(statuses)].sort(), [200, 429]);
});

test("a busy port is an error that says what to do", () => {
  assert.throws(
    () => arena.run("serve", "--port", new URL(arena.url).port),
    (error) => error.status === 2 && error.stderr.includes("--port"),
  );
});

test("one training runs at a time, and Ctrl-C saves it", async () => {
  const settings = { "training.episodes": 5e7 };
  assert.equal((await send("api/training", { name: "long", settings })).status, 200);
  await refused(send("api/training", { name: "second", settings }), 409, "already running");
  assert.equal(await arena.interrupt(), 130);
  assert.equal(JSON.parse(arena.run("inspect", "runs/long", "--json")).config.training.episodes, 5e7);
});
