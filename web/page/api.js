// The server's routes, and the shapes of their answers.

/**
 * @typedef {{piles: number[] | string, play: string, rules: string}} GameForm
 * @typedef {{piles: number[], play: string, rules: string}} Game
 * @typedef {{pile: number, take: number, result: number[]}} Move
 * @typedef {Move & {score: number, components: Record<string, number>, optimal: boolean}} ScoredMove
 * @typedef {{game: Game, move: Move | null, moves: ScoredMove[], outcome: "win" | "loss", explanation: string,
 *   warning: string | null}} Turn
 * @typedef {{name: string, game: Game, episodes: number, goal: number, learned_accuracy: number | null,
 *   run: string | null, learner: Learner}} Listed
 * @typedef {"table" | "net" | "net-with-hint" | "table-with-hint"} Learner
 */

/**
 * GETs a route, or POSTs `body` to it. A refusal is thrown with the server's message.
 * @param {string} route
 * @param {object | Blob} [body]
 * @returns {Promise<any>}
 */
export async function ask(route, body) {
  const request = body && { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const response = await fetch(`api/${route}`, request).catch(() => {
    throw new Error("The arena is not answering. Start `nim-arena serve` again; nothing here is lost.");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** @type {(route: string, name: string) => string} */
export const named = (route, name) => `${route}?name=${encodeURIComponent(name)}`;

/** @type {() => Promise<Listed[]>} */
export const listBrains = async () => (await ask("brains")).brains;

/**
 * An agent's view of a position, with the truth about each move.
 * @type {(game: GameForm, agent: string, seed: number) => Promise<Turn>}
 */
export const askTurn = (game, agent, seed) => ask("turn", { game, agent, seed });

/** @type {(game: Game, move: Move) => Game} */
export const after = (game, move) => ({ ...game, piles: move.result });

/** @type {(a: Move, b: Move | null | undefined) => boolean} */
export const sameMove = (a, b) => a.pile === b?.pile && String(a.result) === String(b.result);

/** @type {(turn: Turn, move: Move) => boolean} */
export const isWinning = (turn, move) =>
  turn.moves.some((scored) => scored.optimal && sameMove(scored, move));

export const LEARNERS = {
  table: "table",
  net: "network",
  "table-with-hint": "table from a network with the binary hint",
  "net-with-hint": "network with the binary hint",
};

export const freshSeed = () => Math.floor(Math.random() * 1e9);
