// Piles of sticks, where a move may take from several.

import { HEAPS, drawPiles } from "./board-heaps.js";
import { select, total } from "./moves.js";

/** @typedef {import("./moves.js").Drawing} Drawing */

const KEYS = "Or use ↑ and ↓ for the pile, ← and → for the sticks, and Enter.";

/**
 * In linked piles, a move takes equally many from each that it takes from.
 * @type {(isLinked: boolean, help: string, suits: Drawing["suits"]) => Drawing}
 */
function across(isLinked, help, suits) {
  /**
   * The move that leaves `left` in `pile`, and keeps to the current one in the other piles if the rules allow.
   * @type {(choice: import("./moves.js").Choice, pile: number, left: number) => import("./api.js").Move | undefined}
   */
  function leaving({ game: { piles }, legal, current }, pile, left) {
    const kept = current?.result ?? piles;
    const alike = piles.map((size, other) => (kept[other] < size ? size - (piles[pile] - left) : size));
    const wishes = [isLinked ? alike : kept, piles].map((others) => others.with(pile, left));
    return wishes.flatMap((wish) => legal.find(({ result }) => String(result) === String(wish)) ?? [])[0];
  }

  /**
   * Up and down go from pile to pile. Left takes one more stick from `pile`, and right one fewer.
   * @type {Drawing["step"]}
   */
  function step(choice, [right, down], pile) {
    const {
      game: { piles },
      current,
    } = choice;
    if (down) {
      const others = [...piles.keys()].filter((other) => piles[other] > 0 && (other - pile) * down > 0);
      return { pile: others.at(down > 0 ? 0 : -1) ?? pile, move: current };
    }
    const now = (current?.result ?? piles)[pile];
    // The second of two linked piles joins in with as many as the first gives.
    const joins = isLinked && current && now === piles[pile] && current.take <= now;
    const left = now + right * (joins ? current.take : 1);
    return { pile, move: left < 0 || left > piles[pile] ? current : leaving(choice, pile, left) };
  }

  return {
    ...HEAPS,
    words: { ...HEAPS.words, help: `${help} ${KEYS}` },
    draw(game, { selected, onPress }) {
      const left = selected?.move.result;
      return drawPiles(
        game,
        (pile) => left && { from: left[pile], take: game.piles[pile] - left[pile] },
        onPress,
      );
    },
    offeredAt: (choice, spot) => [leaving(choice, ...spot) ?? []].flat().map(select),
    step,
    suits,
    takesAcross: true,
  };
}

export const LINKED_HEAPS = across(
  true,
  "Press a stick to take from there on, and then one in the other pile to take that many from both. Press the last stick again to play.",
  (piles) => piles.length === 2 && total(piles) <= 200,
);

export const SEVERAL_HEAPS = across(
  false,
  "Press a stick in each pile that you take from, and the last one again to play. One pile too many starts the choice afresh.",
  (piles) => piles.reduce((ways, pile) => ways * (pile + 1), 1) <= 5000 && total(piles) <= 200,
);
