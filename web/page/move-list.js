// The moves of a game so far, of which any one can be opened to see the board before and after it.

import { drawingOf, whatItDoes } from "./board.js";
import { box, button, el, faint, fill } from "./dom.js";
import { select } from "./moves.js";
import { after } from "./turns.js";

/**
 * @typedef {{who: string | null, game: import("./api.js").Game, move: import("./api.js").Move, from?: number,
 *   next?: import("./api.js").Game}} Entry `who` is null for the person.
 */

/** @type {(entry: Pick<Entry, "who" | "game" | "move">) => string} */
export const describeMove = ({ who, game, move }) =>
  who ? `${who} ${whatItDoes(game, move)}` : `You ${move.words}`;

export function moveList() {
  const [list, boards] = [el("ol", { className: "moves" }), box("wide-pair")];
  const card = box(
    "card",
    el("h2", {}, "Moves"),
    faint("Press a move to see the board before and after it."),
    list,
    boards,
  );
  /** @type {Entry[]} */
  let entries = [];
  let opened = -1;

  /** @param {number} place */
  function open(place) {
    opened = place;
    list.querySelectorAll("button").forEach((node, number) => (node.ariaPressed = String(number === place)));
    if (!entries[place]) return fill(boards, []);
    const { game, move, from = select(move).from, next = after(game, move) } = entries[place];
    /** @type {(title: string, shown: Entry["game"], count: number, selected?: import("./moves.js").Selection) => HTMLElement} */
    function figure(title, shown, count, selected) {
      const view = {
        start: entries[0].game.piles,
        played: entries.slice(0, count).map((entry) => entry.move),
        selected,
      };
      return el(
        "figure",
        {},
        el("h3", {}, `${title} move ${place + 1}`),
        box("board", ...drawingOf(shown).draw(shown, view)),
      );
    }
    fill(boards, [figure("Before", game, place, { move, from }), figure("After", next, place + 1)]);
  }
  /** @param {Entry[]} latest */
  function show(latest) {
    card.hidden = latest.length === 0;
    if (latest.length === entries.length && latest.every(({ move }, place) => move === entries[place].move))
      return;
    const stays = latest[opened]?.move === entries[opened]?.move;
    entries = latest;
    /** @type {(place: number) => void} */
    const press = (place) => (
      open(place === opened ? -1 : place),
      boards.scrollIntoView({ block: "nearest" })
    );
    fill(
      list,
      entries.map((entry, place) =>
        el(
          "li",
          {},
          button(describeMove(entry), () => press(place)),
        ),
      ),
    );
    open(stays ? opened : -1);
  }
  card.hidden = true;
  return { card, show };
}
