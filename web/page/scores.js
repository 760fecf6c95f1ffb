// How an agent scored each move, beside the truth.

import { el, scrolling, table } from "./dom.js";
import { isWinning, sameMove } from "./turns.js";

/** @typedef {import("./api.js").Turn} Turn */

const PARTS = [
  ["q", "Q"],
  ["net", "network"],
  ["mcts", "MCTS"],
  ["minimax", "minimax"],
];

/** @type {(score: number) => string} */
const signed = (score) => `${score < 0 ? "−" : "+"}${Math.abs(score).toFixed(2)}`;

/** @param {Turn} turn */
export function scoreTable(turn) {
  const parts = PARTS.filter(([part]) => part in turn.moves[0].components);
  const rank = (/** @type {import("./api.js").ScoredMove} */ move) =>
    sameMove(move, turn.move) ? 2 : move.score;
  const rows = [...turn.moves]
    .sort((a, b) => rank(b) - rank(a))
    .map((move) => [
      `${sameMove(move, turn.move) ? "▶ " : ""}${move.words}`,
      move.optimal ? el("span", { className: "good" }, "✓\u00a0wins") : "loses",
      ...parts.map(([part]) => signed(move.components[part])),
      signed(move.score),
    ]);
  const scores = table(
    ["move", "truth", ...parts.map((part) => part[1]), parts.length > 1 ? "vote" : "score"],
    rows,
  );
  scores.tBodies[0].rows[0].className = "chosen";
  return scrolling("The scores of each move", scores);
}

/** @type {(turn: Turn, move: import("./api.js").Move) => HTMLElement} */
export function verdict(turn, move) {
  if (turn.outcome === "loss")
    return el("span", { className: "faint" }, "Every move loses here against perfect play.");
  return isWinning(turn, move)
    ? el("span", { className: "good" }, "✓ Optimal.")
    : el("span", { className: "bad" }, "✗ A mistake: it had a winning move.");
}
