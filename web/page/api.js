// The server's routes, and the shapes of their answers.

/**
 * @typedef {{piles: number[] | string, play: string, rules: string}} GameForm
 * @typedef {{piles: number[], play: string, rules: string, position: string, picture?: string}} Game
 * @typedef {{pile: number, take: number, result: number[], position: string, words: string, picks?: number[]}} Move
 * @typedef {Move & {score: number, components: Record<string, number>, optimal: boolean}} ScoredMove
 * @typedef {{game: Game, move: Move | null, moves: ScoredMove[], outcome: "win" | "loss", explanation: string,
 *   warning: string | null, warnings?: string[], agent?: string, seed?: number, unabridged?: number}} Turn
 * @typedef {{name: string, game: Game, episodes: number, goal: number, ends_by_itself: boolean, learned_accuracy: number | null,
 *   learned_sample: number | null, run: string | null, learner: Learner}} Listed
 * @typedef {keyof typeof import("./learners.js").LEARNERS} Learner
 */

import { recall, remember } from "./storage.js";

const OPENED_BRAINS = 48;
const RETRY_MS = 1000;
const KEPT_MOVES = 200;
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

/**
 * Adds brains that the lists leave out, such as a study's, to those of every view.
 * @type {(names: string[]) => void}
 */
export const addToLists = (names) =>
  remember("opened", [...new Set([...names, ...recall("opened", [])])].slice(0, OPENED_BRAINS));

/** @type {(signal?: AbortSignal) => Promise<{brains: Listed[], skipped: {name: string, reason: string}[]}>} */
export function askBrains(signal) {
  const query = String(new URLSearchParams(recall("opened", []).map((name) => ["also", name])));
  return ask(query ? `brains?${query}` : "brains", undefined, signal);
}

export const listBrains = async () => (await askBrains()).brains;

/**
 * Gives a move the pile that it is drawn in. Outside heap games, that is its part, or the largest pile that it changes.
 * @type {(piles: number[], move: any) => void}
 */
function locate(piles, move) {
  move.result ??= [];
  const changed = [...piles.keys()].filter((pile) => piles[pile] !== move.result[pile]);
  move.pile ??= move.part ?? changed.sort((a, b) => piles[b] - piles[a])[0] ?? 0;
  move.take ??= (piles[move.pile] ?? 0) - (move.result[move.pile] ?? 0);
}

/**
 * An agent's view of a position, with the truth about each move.
 * @type {(game: GameForm, agent: string, seed: number) => Promise<Turn>}
 */
export async function askTurn(game, agent, seed) {
  const turn = await ask("turn", { game, agent, seed });
  turn.game.piles ??= [];
  for (const move of [...turn.moves, turn.move ?? []].flat()) locate(turn.game.piles, move);
  return { ...turn, agent, seed };
}

/**
 * The first turn of a game, which must have a move.
 * @type {typeof askTurn}
 */
export async function askOpening(game, agent, seed) {
  const turn = await askTurn(game, agent, seed);
  if (!turn.move)
    throw new Error("These rules allow no first move on this board, so there is no game. Use larger piles.");
  return turn;
}

/** @type {(game: Game, move: Move) => Game} */
export const after = (game, move) => ({ ...game, piles: move.result, position: move.position });

/**
 * The two parts of a split may lie either way round.
 * @type {(a: Move, b: Move | null | undefined) => boolean}
 */
export function sameMove(a, b) {
  if (a.pile !== b?.pile || a.take !== b.take || String(a.picks) !== String(b.picks)) return false;
  if (a.result.length === 0) return a.words === b.words;
  const turned = b.result.toSpliced(b.pile, 2, ...b.result.slice(b.pile, b.pile + 2).reverse());
  return [b.result, turned].some((result) => String(result) === String(a.result));
}

/**
 * A turn can have too many moves to store for a whole game. This keeps the one that was `played`, a winning
 * one and those with the best scores, and their number before in `unabridged`.
 * @type {(turn: Turn, played?: Move | null) => Turn}
 */
export function abridged(turn, played = turn.move) {
  if (turn.moves.length <= KEPT_MOVES) return turn;
  const winning = turn.moves.find((move) => move.optimal);
  const rank = (/** @type {ScoredMove} */ move) =>
    move === winning || sameMove(move, played) ? 2 : move.score;
  const moves = turn.moves.toSorted((a, b) => rank(b) - rank(a)).slice(0, KEPT_MOVES);
  return { ...turn, moves, unabridged: turn.moves.length };
}

/**
 * Gives a turn that an earlier release stored, and the move that was played in it, their texts and words.
 * @type {(turn: Turn, played?: Move) => Promise<void>}
 */
export async function addWords(turn, played) {
  if (turn.game.position !== undefined) return;
  const { game, moves } = await askTurn(turn.game, "random", 0);
  turn.game = game;
  for (const move of [...turn.moves, turn.move ?? [], played ?? []].flat()) {
    const { words, position } = moves.find((worded) => sameMove(worded, move)) ?? {};
    Object.assign(move, { words, position });
  }
}

/** @type {(turn: Turn, move: Move) => boolean} */
export const isWinning = (turn, move) =>
  turn.moves.some((scored) => scored.optimal && sameMove(scored, move));

export const freshSeed = () => Math.floor(Math.random() * 1e9);
