// The turns of a game: asking the server for one, and keeping it.

import { ask } from "./api.js";
import { drawingOf } from "./board.js";

/**
 * @typedef {import("./api.js").Game} Game
 * @typedef {import("./api.js").GameForm} GameForm
 * @typedef {import("./api.js").Move} Move
 * @typedef {import("./api.js").ScoredMove} ScoredMove
 * @typedef {import("./api.js").Turn} Turn
 */

const KEPT_MOVES = 200;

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
  const moves = [...turn.moves, turn.move ?? []].flat();
  turn.game.piles ??= [];
  if ("sketch" in game) turn.game.sketch = game.sketch;
  for (const move of moves) locate(turn.game.piles, move);
  drawingOf(turn.game).rename?.(turn.game, moves);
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
export const after = (game, move) => ({
  ...game,
  piles: move.result,
  position: move.position,
  ...drawingOf(game).after?.(game, move),
});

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
