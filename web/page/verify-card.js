// Looks for where a brain fails, on its own board or on another.

import { ask } from "./api.js";
import { readBoard, typedBoard } from "./board.js";
import { breakdown } from "./breakdown.js";
import { box, button, choice, el, faint, field, fill, form, scrolling, table, warningList } from "./dom.js";
import { count, describeGame, percent } from "./format.js";
import { LEARNERS, alone } from "./learners.js";
import { shown, unitsOf } from "./games.js";
import { repeatScoring } from "./repeat.js";

/** @typedef {import("./dom.js").Child} Child */

const SEED = 1;

/** @type {(found: any) => Child[]} */
function verdict({ verdict, mistake, trials, exhaustive, checked, reason, game }) {
  const word = (/** @type {string} */ className, /** @type {string} */ words) =>
    el("strong", { className }, words);
  if (verdict === "refuted")
    return [
      word("bad", "Refuted. "),
      `At ${shown(game, mistake.position)} it may move to ${shown(game, mistake.losing_move.position)}, which loses. `,
      `Moving to ${shown(game, mistake.winning_move.position)} wins. `,
      `That is the smallest counterexample ${exhaustive ? "on this board" : "that was found"}.`,
      trials &&
        ` The agent is random: there it plays a losing move with ${count(trials.errors)} of the seeds 1 to ${count(trials.seeds)}${trials.seed ? `, of which the first is ${trials.seed}` : ""}.`,
    ];
  if (verdict === "unrefuted")
    return [
      word("", "Unrefuted. "),
      `It made no error in ${count(checked)} winning positions. That is no proof, because ${reason}.`,
    ];
  return [
    word("good", "Proved. "),
    exhaustive
      ? `It plays a winning move in all ${count(checked)} winning positions.`
      : "It throws no won position away in any game from the start. Other positions were not all checked.",
  ];
}

/** @type {(exploit: {position: string, moves: import("./api.js").Move[], blunder: number}, game: import("./api.js").Game) => HTMLElement} */
function exploitingGame({ position: start, moves, blunder }, game) {
  const rows = moves.map(({ position }, number) => [
    `${number + 1}. ${number % 2 === blunder % 2 ? "agent" : "opponent"}`,
    shown(game, position),
    number === blunder && el("span", { className: "bad" }, "✗ throws the win away"),
  ]);
  return el(
    "details",
    { open: moves.length <= 12 },
    el("summary", {}, `A game that it loses from ${shown(game, start)}`),
    scrolling("The game that it loses", table(["move", "leaves", "remark"], rows)),
  );
}

/** @type {(found: any) => Child[]} */
function verification(found) {
  const tried = found.tried.map((/** @type {any} */ { strategy, positions, wrong_positions }) => [
    strategy,
    count(positions),
    count(wrong_positions),
  ]);
  return [
    el("p", {}, ...verdict(found)),
    found.win_chance !== null &&
      el(
        "p",
        {},
        `Moving ${found.start_is_won ? "first" : "second"}, which is the winning side, it wins `,
        `${percent(found.win_chance)} of games against the opponent that exploits it best.`,
      ),
    scrolling("What was tried", table(["tried", "winning positions", "wrong"], tried)),
    found.exploit && exploitingGame(found.exploit, found.game),
  ];
}

/**
 * It opens with `own`, the learner's accuracy by sticks on the board that it was trained on, if the browser
 * takes that board. `board` is as much of it as the browser takes.
 * @type {(brain: import("./api.js").Listed, own: import("./breakdown.js").Evaluation | null,
 *   board: import("./api.js").Game) => HTMLElement}
 */
export function verifyCard({ name, game, learner }, own, board) {
  const piles = el("input", { autocomplete: "off", value: typedBoard(board) });
  const agent = choice([
    [alone({ name, learner }), `the ${LEARNERS[learner].noun} alone`],
    [name, "the whole agent"],
  ]);
  const units = unitsOf(game);
  const by = choice(Object.entries(units));
  const result = box(
    "stack",
    ...(own
      ? breakdown(own, units.sticks)
      : [
          faint(
            "Its own board is past the browser's limits, so this one is smaller. The command line takes more.",
          ),
        ]),
  );
  let latest = 0;

  /** @type {(route: string, show: (answer: any, by: string) => Child[]) => Promise<void>} */
  async function run(route, show) {
    const request = {
      game: { ...game, piles: readBoard(game.rules, piles.value) },
      agent: agent.value,
      seed: SEED,
      by: by.value,
    };
    const asked = (latest += 1);
    fill(result, [faint("Checking…")]);
    const answer = await ask(route, request).finally(() => asked === latest && fill(result, []));
    if (asked !== latest) return;
    const flags =
      route === "verify"
        ? ["--budget", `${answer.budget}`]
        : ["--sample", `${answer.sample}`, "--by", request.by];
    fill(result, [
      faint(`${request.agent}: ${describeGame(answer.game)}.`),
      warningList(answer.warnings),
      ...show(answer, units[request.by]),
      repeatScoring([route, ...flags], request.agent, answer.game, SEED),
    ]);
  }
  const verify = button("Verify", () => run("verify", verification), "main");
  return form(
    "card",
    verify,
    el("h2", {}, "Where it fails"),
    faint("Verify looks for a won position that it throws away, on its own board or on any other."),
    box("row ends", field("Board", piles), field("Played by", agent), verify),
    box(
      "row ends",
      field("Count by", by),
      button("Break accuracy down", () => run("eval", breakdown)),
    ),
    result,
  );
}
