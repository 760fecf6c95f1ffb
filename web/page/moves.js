// Moves in words, and what a kind of drawing has to give.

/**
 * @typedef {import("./api.js").Game} Game
 * @typedef {import("./api.js").Move} Move
 * @typedef {{move: Move, from: number}} Selection A move, and how many sticks stay to the left of it.
 * @typedef {[pile: number, place: number]} Spot
 * @typedef {(pile: number, place: number) => void} OnPress
 * @typedef {[right: number, down: number]} Step
 * @typedef {{game: Game, legal: Move[], current?: Move, pressed?: Spot}} Choice What a person has to choose from.
 *   `pressed` is the last other spot that was pressed.
 *
 * @typedef {object} Drawing
 * @property {{field: string, notation?: string, board: string, help: string, noMove: string}} words `field` is where
 *   its board is typed.
 * @property {(game: Game, view: {start: number[], selected?: Selection | null, onPress?: OnPress, pressed?: Spot,
 *   played?: Move[]}) => Element[]} draw `start` is the board that the game began on, and `played` its moves.
 * @property {(choice: Choice, spot: Spot) => Selection[]} offeredAt The moves that a press offers.
 * @property {(choice: Choice, step: Step, pile: number) => {move?: Move, pile?: number}} step Where an arrow key leads.
 * @property {(choice: Choice) => Move[]} [buttons] The moves that get a button each.
 * @property {(piles: number[], typed: string) => boolean} [suits] Whether a typed board is sure to be playable.
 * @property {(game: Game) => boolean} [canDraw] If not, the position is shown as text.
 * @property {(game: Game, moves: Move[]) => void} [rename] Words the server's moves as the drawing names things.
 * @property {(game: Game, move: Move) => Partial<Game>} [after] What it keeps of a move, and the position's text.
 * @property {(typed: string) => string} [read] A typed board as the server reads it.
 * @property {(game: Game) => string | undefined} [typed] A board as a person would type it.
 * @property {(game: Game) => string | undefined} [name] The same in words.
 * @property {(isMisere: boolean) => string} [lastMove] What the last move does.
 * @property {string} [aside] What to know when reading its positions.
 * @property {boolean} [takesAcross] Whether a move is chosen pile by pile.
 */

/**
 * A move where it is usually drawn: at its split, or at the right end of its pile.
 * @type {(move: Move) => Selection}
 */
export const select = (move) => ({ move, from: move.result[move.pile] });

/**
 * What someone else does: "takes 2 from pile 0". An author's own words need not start with a verb.
 * @type {(move: Move, isAuthors: boolean) => string}
 */
export const thirdPerson = ({ words }, isAuthors) =>
  isAuthors ? `plays “${words}”` : words.replace(/^\w+|(?<= and )split/g, "$&s");

/**
 * The arrow keys go through the moves in order.
 * @type {Drawing["step"]}
 */
export function stepInList({ legal, current }, [right, down]) {
  const place = legal.findIndex((move) => move === current);
  return { move: place < 0 ? legal[0] : (legal[place + right + down] ?? current) };
}

/**
 * Left and right go through moves in the reading order of their places, and up and down to the nearest one.
 * @type {(spots: {move: Move, x: number, y: number}[], current: Move | undefined, step: Step, first?: number) => Move}
 */
export function stepOnGrid(spots, current, [right, down], first = 0) {
  spots.sort((a, b) => a.y - b.y || a.x - b.x);
  const at = spots.findIndex(({ move }) => move.words === current?.words);
  if (at < 0) return (spots.at(first) ?? spots[0]).move;
  const here = spots[at];
  const distance = (/** @type {typeof here} */ { x, y }) => 3 * Math.abs(x - here.x) + Math.abs(y - here.y);
  const beyond = spots.filter(({ y }) => (y - here.y) * down > 0).sort((a, b) => distance(a) - distance(b));
  return ((down ? beyond[0] : spots[at + right]) ?? here).move;
}

/**
 * The moves whose two ends are these places of one part.
 * @type {(legal: Move[], one: Spot, other?: Spot) => Move[]}
 */
export const joining = (legal, [pile, place], other) =>
  legal.filter(
    ({ pile: own, picks: [from, to] = [] }) =>
      own === pile &&
      other?.[0] === pile &&
      String([from, to]) === String(from === place ? [place, other[1]] : [other[1], place]),
  );

/** @type {(piles: number[]) => number} */
export const total = (piles) => piles.reduce((sum, pile) => sum + pile, 0);
