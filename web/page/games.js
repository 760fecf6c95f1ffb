// The server's table of games.

/**
 * @typedef {{names: string[], detail: string | null, board: string, rule: string, notation: string,
 *   units: [string, string], drawing: string}} Description
 */

/** @type {Description[]} */
export const GAMES = [];

/**
 * Nothing for a name that is unknown, or only half typed.
 * @type {(rules: string) => Description | undefined}
 */
export function namedGame(rules) {
  /** @type {(typed: string) => Description | undefined} */
  function find(typed) {
    const name = typed.split(/[:=]/)[0].trim().toLowerCase().replaceAll(/['’]/g, "").replaceAll(/[ _]/g, "-");
    const named = GAMES.filter(({ names }) => names.includes(/^[04]?[.·]\d/.test(name) ? "octal" : name));
    return named.find(({ detail }) => Boolean(detail) === /[:=]/.test(typed)) ?? named[0];
  }
  return find(rules.split("+").slice(1).some(find) ? "sum" : rules);
}

/** @type {(game: {rules: string}) => Description} */
export const descriptionOf = ({ rules }) => namedGame(rules) ?? GAMES[0];

/**
 * A position's text for a sentence or a table, in which a list of numbers has brackets.
 * @type {(game: {rules: string}, position: string) => string}
 */
export const shown = (game, position) =>
  /^[\d,]*$/.test(position) && !["regions", "text"].includes(descriptionOf(game).drawing)
    ? `[${position}]`
    : position;

/**
 * What the server's counts of sticks and of piles are in this game.
 * @type {(game: {rules: string}) => Record<string, string>}
 */
export function unitsOf(game) {
  const [sticks, piles] = descriptionOf(game).units;
  return { sticks, piles };
}
