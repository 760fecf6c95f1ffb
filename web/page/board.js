// Piles drawn as sticks, with a move marked on them.

import { box, el } from "./dom.js";

/**
 * @typedef {import("./api.js").Move} Move
 * @typedef {{move: Move, from: number}} Marked A move, and how many sticks stay to the left of it.
 */

/** @type {(piles: number[], move: Move) => boolean} */
const splits = (piles, move) => move.result.length > piles.length;

/**
 * The ways to draw a move: a split can have either part on the left.
 * @type {(piles: number[], move: Move) => Marked[]}
 */
export function markings(piles, move) {
  const parts = move.result.slice(move.pile, move.pile + (splits(piles, move) ? 2 : 1));
  return [...new Set(parts)].map((from) => ({ move, from }));
}

/**
 * `ending` goes on each verb: "take 2 from pile 0", or "takes 2 from pile 0".
 * @type {(piles: number[], move: Move, ending?: string) => string}
 */
export function describeMove(piles, move, ending = "") {
  const taking = `take${ending} ${move.take} from pile ${move.pile}`;
  if (!splits(piles, move)) return taking;
  const parts = `${move.result[move.pile]} and ${move.result[move.pile + 1]}`;
  return move.take
    ? `${taking} and split${ending} it into ${parts}`
    : `split${ending} pile ${move.pile} into ${parts}`;
}

/** @type {(piles: number[], marked?: Marked | null, onPress?: (pile: number, stick: number) => void) => HTMLElement[]} */
export function drawPiles(piles, marked, onPress) {
  return piles.map((size, pile) => {
    const here = marked?.move.pile === pile ? marked : null;
    const sticks = Array.from({ length: size }, (_, stick) => {
      const node = el("span", { className: "stick", onclick: () => onPress?.(pile, stick) });
      if (here) {
        node.classList.toggle("taken", stick >= here.from && stick < here.from + here.move.take);
        node.classList.toggle("parted", stick === here.from && here.move.take === 0);
      }
      return node;
    });
    const label = el("span", { className: "faint" }, `pile ${pile} `, el("strong", {}, String(size)));
    return box(piles.some((size) => size > 12) ? "pile crowded" : "pile", label, box("sticks", ...sticks));
  });
}
