// The server's routes, and the shapes of their answers.

/**
 * @typedef {{piles: number[] | string, play: string, rules: string}} GameForm
 * @typedef {{piles: number[], play: string, rules: string, position: string, picture?: string,
 *   sketch?: import("./sprouts-sheet.js").Sketch}} Game
 * @typedef {{pile: number, take: number, result: number[], position: string, words: string, picks?: number[],
 *   spots?: number[]}} Move
 * @typedef {Move & {score: number, components: Record<string, number>, optimal: boolean}} ScoredMove
 * @typedef {{game: Game, move: Move | null, moves: ScoredMove[], outcome: "win" | "loss", explanation: string,
 *   warning: string | null, warnings?: string[], agent?: string, seed?: number, unabridged?: number}} Turn
 * @typedef {{name: string, game: Game, episodes: number, goal: number, ends_by_itself: boolean, learned_accuracy: number | null,
 *   learned_sample: number | null, run: string | null, learner: Learner}} Listed
 * @typedef {keyof typeof import("./learners.js").LEARNERS} Learner
 */

import { recall } from "./storage.js";

const OPENED_BRAINS = 48;
const RETRY_MS = 1000;
const connection = new EventTarget();
let isLost = false;

export class Unreachable extends Error {}

/** What the server refused, with the key of the setting at fault if there is one. */
export class Refused extends Error {
  /** @param {{error: string, setting?: string | null}} answer */
  constructor({ error, setting }) {
    super(error);
    this.setting = setting;
  }
}

/** Asks until the server answers again, and then tells the views. */
async function awaitServer() {
  if (isLost) return;
  isLost = true;
  do await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  while (!(await fetch("api/training").catch(() => null))?.ok);
  isLost = false;
  connection.dispatchEvent(new Event("back"));
}

/** @type {(work: () => unknown, signal?: AbortSignal) => void} */
export const onReconnect = (work, signal) => connection.addEventListener("back", work, { signal });

/**
 * GETs a route, or POSTs `body` to it. A refusal is thrown with the server's message.
 * @param {string} route
 * @param {object | Blob} [body]
 * @param {AbortSignal} [signal] Gives the request up.
 * @returns {Promise<any>}
 */
export async function ask(route, body, signal) {
  const request = body && { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const lost = () => {
    signal?.throwIfAborted();
    awaitServer();
    throw new Unreachable(
      "The arena is not answering. Start `nim-arena serve` again. Games here are kept, and a run goes on from its last checkpoint.",
    );
  };
  const response = await fetch(`api/${route}`, { ...request, signal }).catch(lost);
  const answer = await response.json().catch(lost);
  if (!response.ok) throw new Refused(answer);
  return answer;
}

/** @type {(route: string, name: string) => string} */
export const named = (route, name) => `${route}?name=${encodeURIComponent(name)}`;

/** The brains that some view has chosen. The server lists a study's only when it is asked for them. */
function chosenBrains() {
  const agents = [
    ...recall("battle setup", { agents: [] }).agents,
    recall("play setup", { agent: "" }).agent,
  ];
  return [
    ...recall("runs", []),
    recall("brain", ""),
    ...agents.map((agent) => agent.replace(/^(q|net):/, "")),
  ];
}

/** @type {(signal?: AbortSignal, also?: string[]) => Promise<{brains: Listed[], skipped: {name: string, reason: string}[]}>} */
export function askBrains(signal, also = chosenBrains()) {
  const query = String(
    new URLSearchParams(
      also
        .filter((name) => name.endsWith(".zip"))
        .slice(0, OPENED_BRAINS)
        .map((name) => ["also", name]),
    ),
  );
  return ask(query ? `brains?${query}` : "brains", undefined, signal);
}

export const listBrains = async () => (await askBrains()).brains;
