// What decided a finished game.

import { drawingOf } from "./board.js";
import { box, el } from "./dom.js";
import { select } from "./moves.js";
import { isWinning } from "./turns.js";

/** @typedef {{turn: import("./api.js").Turn, move: import("./api.js").Move, from?: number, mine: boolean}} Played */

/**
 * The loser's last move that gave up a won position, with the move that would have won.
 * @type {(played: Played[], iLost: boolean) => HTMLElement[]}
 */
export function postMortem(played, iLost) {
  const who = iLost ? "You" : "The agent";
  const errors = played.filter(
    ({ turn, move, mine }) => mine === iLost && turn.outcome === "win" && !isWinning(turn, move),
  );
  const error = errors.at(-1);
  const better = error?.turn.moves.find((move) => move.optimal);
  if (!error || !better) {
    return [
      el("h2", {}, "No move lost this game"),
      el(
        "p",
        {},
        `${who} never had a winning move. Against perfect play, whoever moves ${played[0].mine === iLost ? "first" : "second"} loses on this board.`,
      ),
    ];
  }
  const { game } = error.turn;
  return [
    el("h2", {}, "The move that lost the game"),
    el(
      "p",
      {},
      `On move ${played.indexOf(error) + 1}, ${who.toLowerCase()} chose to ${error.move.words}. To win: ${better.words}.`,
    ),
    box(
      "board",
      ...drawingOf(game).draw(game, {
        start: played[0].turn.game.piles,
        selected: { move: error.move, from: error.from ?? select(error.move).from },
      }),
    ),
  ];
}
