// Many games at once, and their statistics, which are kept until the next such battle.

import { Unreachable, ask } from "./api.js";
import { box, el, faint, figures, fill, scrolling, table, warningList } from "./dom.js";
import { count, describeGame, percent } from "./format.js";
import { shown } from "./games.js";
import { guarded } from "./problems.js";
import { repeatBattle } from "./repeat.js";
import { recall, remember } from "./storage.js";
import { askOpening } from "./turns.js";

/**
 * @typedef {{game: import("./api.js").GameForm, agents: string[], games: number, seed: number}} Request
 * @typedef {Request & {result: any}} Series
 */

export const SIDES = ["A", "B"];

/**
 * The battle that is being played, which goes on while another view is shown.
 * @type {Promise<void> | null}
 */
let underWay = null;

/** @type {(game: import("./api.js").Game, sides: any[][]) => HTMLElement[]} */
function blunderMoves(game, sides) {
  const rows = sides.flatMap((moves, side) =>
    moves.map(({ position, losing_move, winning_move, games }) => [
      SIDES[side],
      shown(game, position),
      shown(game, losing_move.position),
      shown(game, winning_move.position),
      count(games),
    ]),
  );
  if (rows.length === 0) return [];
  return [
    el("h3", {}, "The moves that most often threw a won game away"),
    scrolling("Blunders", table(["agent", "position", "moved to", "should move to", "games"], rows)),
  ];
}

/** @type {(series: Series) => import("./dom.js").Child[]} */
function statistics({ result, agents, seed }) {
  const row = (/** @type {string} */ agent, /** @type {number} */ side) => [
    `${SIDES[side]}: ${agent}`,
    count(result.wins[side]),
    `${result.wins_when_starting[side]} of ${result.games_started[side]}`,
    `${result.wins[side] - result.wins_when_starting[side]} of ${result.games_started[1 - side]}`,
    result.blunders ? count(result.blunders[side]) : "unknown",
  ];
  return [
    el("h2", {}, `${count(result.games)} games, taking turns to move first`),
    faint(`${agents.join(" against ")}: ${describeGame(result.game)}, seed ${seed}.`),
    warningList(result.warnings),
    figures([
      ["won by A", percent(result.win_rate)],
      ["95% confidence interval", result.interval.map(percent).join(" to ")],
      ["moves a game", result.moves_per_game.toFixed(1)],
    ]),
    scrolling(
      "Wins of each agent",
      table(["agent", "wins", "moving first", "moving second", "won games thrown away"], agents.map(row)),
    ),
    ...blunderMoves(result.game, result.blunder_moves ?? []),
    repeatBattle(agents, result.game, result.games, seed),
  ];
}

/** @type {(request: Request) => Promise<void>} */
async function play(request) {
  remember("series under way", request);
  try {
    await askOpening(request.game, "random", request.seed);
    remember("series", { ...request, result: await ask("battle", request) });
  } catch (error) {
    // A reload cuts the request off too, and then it is to be played again.
    if (!(error instanceof Unreachable)) remember("series under way", false);
    throw error;
  }
  remember("series under way", false);
}

export function seriesCard() {
  const card = box("card");
  function show() {
    const series = recall("series", /** @type {Series | null} */ (null));
    card.hidden = !series && !underWay;
    fill(card, underWay ? [faint("Playing…")] : series ? statistics(series) : []);
  }
  /** @param {Request} request */
  async function run(request) {
    const mine = play(request).finally(() => underWay === mine && (underWay = null));
    underWay = mine;
    show();
    await mine.finally(show);
  }
  show();
  const cutOff = recall("series under way", /** @type {Request | false} */ (false));
  if (underWay) guarded(() => underWay?.finally(show))();
  else if (cutOff) guarded(() => run(cutOff))();
  return { card, run };
}
