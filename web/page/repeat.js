// The commands that repeat on the command line what the page has shown.

import { readBoard, typedBoard } from "./board.js";
import { box, el, faint } from "./dom.js";

/** @type {(word: string) => string} */
const quoted = (word) => (/^[\w./:=,-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** @type {(words: string, command: string | string[], names: string[], flags?: string[]) => HTMLElement} */
export function repeatCommand(words, command, names, flags = []) {
  const operands = names.map((name) => (name.startsWith("-") ? `./${name}` : name));
  const line = ["nim-arena", command, operands, flags].flat().map(quoted).join(" ");
  return box("command", faint(`${words}, run this in the served folder:`), el("code", {}, line));
}

/** @type {(words: string, command: string[], agents: string[], game: import("./api.js").Game, seed: number) => HTMLElement} */
function commandBox(words, command, agents, game, seed) {
  const flags = [
    "--piles",
    readBoard(game.rules, typedBoard(game)).replace(/^[\d, ]+$/, (numbers) => numbers.replaceAll(" ", "")),
    "--play",
    game.play,
    "--rules",
    game.rules,
    "--seed",
    `${seed}`,
  ];
  return repeatCommand(words, command, agents, flags);
}

/**
 * A game that an earlier release stored has no seeds to show.
 * @type {(words: string, turn: import("./api.js").Turn) => HTMLElement | null}
 */
export const repeatMove = (words, { agent, game, seed }) =>
  agent === undefined || seed === undefined ? null : commandBox(words, ["analyze"], [agent], game, seed);

/** @type {(agents: string[], game: import("./api.js").Game, games: number, seed: number) => HTMLElement} */
export const repeatBattle = (agents, game, games, seed) =>
  commandBox("To repeat these games", ["battle", "--games", `${games}`], agents, game, seed);

/** @type {(command: string[], agent: string, game: import("./api.js").Game, seed: number) => HTMLElement} */
export const repeatScoring = (command, agent, game, seed) =>
  commandBox("To repeat this", command, [agent], game, seed);
