// Piles of sticks, where a move is made in one of them.

import { box, el } from "./dom.js";
import { select, total } from "./moves.js";
import { sameMove } from "./turns.js";

/**
 * @typedef {import("./api.js").Game} Game
 * @typedef {import("./api.js").Move} Move
 * @typedef {import("./moves.js").Selection} Selection
 * @typedef {import("./moves.js").Drawing} Drawing
 */

/**
 * The same move made from the other end of its pile.
 * @type {(piles: number[], move: Move) => Selection}
 */
function mirrored(piles, move) {
  if (move.result.length === piles.length) return { move, from: 0 };
  const [left, right] = move.result.slice(move.pile);
  const words = move.words.replace(/\d+ and \d+$/, `${right} and ${left}`);
  return select({ ...move, words, result: move.result.toSpliced(move.pile, 2, right, left) });
}

/**
 * `taken` says which sticks of a pile are chosen.
 * @type {(game: Game, taken: (pile: number) => {from: number, take: number} | null | undefined,
 *   onPress?: import("./moves.js").OnPress) => HTMLElement[]}
 */
export function drawPiles(game, taken, onPress) {
  const { piles } = game;
  return piles.map((size, pile) => {
    const here = taken(pile);
    const sticks = Array.from({ length: size }, (_, stick) => {
      // Only the inner picture tilts, so that what is under the pointer stays there.
      const node = el("span", { className: "stick", onclick: () => onPress?.(pile, stick) }, el("span"));
      if (here) {
        node.classList.toggle("taken", stick >= here.from && stick < here.from + here.take);
        node.classList.toggle("parted", stick === here.from && here.take === 0);
      }
      return node;
    });
    const label = el("span", { className: "faint" }, `pile ${pile} `, el("strong", {}, String(size)));
    return box(piles.some((size) => size > 12) ? "pile crowded" : "pile", label, box("sticks", ...sticks));
  });
}

/**
 * Smallest first. Any move that takes sticks takes the one that was pressed.
 * @type {Drawing["offeredAt"]}
 */
function offeredAt({ game: { piles, rules }, legal }, [pile, stick]) {
  const ways = (/** @type {Move} */ move) => {
    const [usual, other] = [select(move), mirrored(piles, move)];
    // In Nim each stick starts exactly one move towards the right end, so a second press can play it.
    return rules === "nim" || other.from === usual.from ? [usual] : [usual, other];
  };
  const distance = (/** @type {Selection} */ { from }) => Math.abs(from - stick);
  const options = legal
    .filter((move) => move.pile === pile)
    .flatMap(ways)
    .filter(({ move, from }) => move.take === 0 || (from <= stick && stick < from + move.take));
  const nearest = Math.min(...options.map(distance));
  return options.filter((option) => distance(option) === nearest);
}

/** @type {Drawing["step"]} */
function step({ legal, current }, [right, down]) {
  const pile = current?.pile;
  // In the order of where each is drawn, from the right.
  const inPile = legal
    .filter((move) => move.pile === pile)
    .sort((a, b) => b.result[b.pile] - a.result[a.pile]);
  const place = inPile.findIndex((move) => sameMove(move, current));
  const above = legal.findLast((move) => move.pile < (pile ?? Infinity))?.pile;
  const inOtherPile = legal.find((move) => (down > 0 ? move.pile > (pile ?? -1) : move.pile === above));
  return { move: (down ? inOtherPile : inPile[place - right]) ?? current ?? legal[0] };
}

/** @type {Drawing} */
export const HEAPS = {
  words: {
    field: "Piles",
    board: "The piles",
    help: "Press a stick to choose a move from there, and again to play it or to see the next such move. Or use the arrow keys and Enter.",
    noMove: "No move takes that stick. Try one at the end of a pile, or pick from the list.",
  },
  draw: (game, { selected, onPress }) =>
    drawPiles(
      game,
      (pile) => (selected?.move.pile === pile ? { from: selected.from, take: selected.move.take } : null),
      onPress,
    ),
  offeredAt,
  step,
  suits: (piles) => total(piles) <= 30,
  typed: ({ piles }) => piles.join(", "),
};
