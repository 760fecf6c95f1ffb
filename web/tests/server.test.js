// What the server refuses, tried on a server that the test starts.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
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

test("boards, budgets and requests have limits", async () => {
  await refused(send("api/turn", { game: { ...GAME, piles: [5000] }, agent: "random" }), 400, "200 sticks");
  await refused(
    send("api/turn", { game: GAME, agent: "mcts:simulations=1000000" }),
    400,
    "20,000 simulations",
  );
  await refused(
    send("api/turn", { game: { ...GAME, piles: "1,3,...,19" }, agent: "minimax" }),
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
