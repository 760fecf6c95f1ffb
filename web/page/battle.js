// Two agents, move by move or a thousand games at a time.

import { after, ask, askTurn, freshSeed, isWinning, listBrains, sameMove } from "./api.js";
import { describeMove, drawPiles, markings } from "./board.js";
import {
  box,
  button,
  choice,
  count,
  describeGame,
  describeGoal,
  el,
  enable,
  faint,
  field,
  figures,
  fill,
  guarded,
  percent,
  recall,
  remember,
  scrolling,
  table,
} from "./dom.js";
import { DEFAULT_GAME, agentPicker, gamePicker } from "./pickers.js";

/**
 * @typedef {import("./api.js").Turn} Turn
 * @typedef {{agents: string[], starter: number, seed: number, turns: Turn[], shown: number}} Bout
 * @typedef {{agents: string[], seed: number, result: any}} Series
 */

const GAMES = 1000;
const SIDES = ["A", "B"];
const PARTS = [
  ["q", "Q"],
  ["net", "network"],
  ["mcts", "MCTS"],
  ["minimax", "minimax"],
];

/** @type {(score: number) => string} */
const signed = (score) => `${score < 0 ? "−" : "+"}${Math.abs(score).toFixed(2)}`;

/** @param {Turn} turn */
function scoreTable(turn) {
  const parts = PARTS.filter(([part]) => part in turn.moves[0].components);
  const rank = (/** @type {import("./api.js").ScoredMove} */ move) =>
    sameMove(move, turn.move) ? 2 : move.score;
  const rows = [...turn.moves]
    .sort((a, b) => rank(b) - rank(a))
    .map((move) => [
      `${sameMove(move, turn.move) ? "▶ " : ""}${describeMove(turn.game.piles, move)}`,
      ...parts.map(([part]) => signed(move.components[part])),
      signed(move.score),
      move.optimal ? el("span", { className: "good" }, "✓\u00a0wins") : "loses",
    ]);
  const scores = table(
    ["move", ...parts.map((part) => part[1]), parts.length > 1 ? "vote" : "score", "truth"],
    rows,
  );
  scores.tBodies[0].rows[0].className = "chosen";
  return scrolling("The scores of each move", scores);
}

/** @type {(turn: Turn, move: import("./api.js").Move) => HTMLElement} */
function verdict(turn, move) {
  if (turn.outcome === "loss")
    return el("span", { className: "faint" }, "Every move loses here against best play.");
  return isWinning(turn, move)
    ? el("span", { className: "good" }, "✓ Optimal.")
    : el("span", { className: "bad" }, "✗ A mistake: it had a winning move.");
}

/** @type {(series: Series) => HTMLElement[]} */
function statistics({ result, agents, seed }) {
  const row = (/** @type {string} */ agent, /** @type {number} */ side) => [
    `${SIDES[side]}: ${agent}`,
    count(result.wins[side]),
    `${result.wins_when_starting[side]} of ${result.games_started[side]}`,
    `${result.wins[side] - result.wins_when_starting[side]} of ${result.games_started[1 - side]}`,
  ];
  return [
    el("h2", {}, `${count(result.games)} games, seats swapped`),
    faint(`${agents.join(" against ")}: ${describeGame(result.game)}, seed ${seed}.`),
    figures([
      ["won by A", percent(result.win_rate)],
      ["95% interval", result.interval.map(percent).join(" to ")],
      ["moves a game", result.moves_per_game.toFixed(1)],
    ]),
    scrolling("Wins by seat", table(["agent", "wins", "moving first", "moving second"], agents.map(row))),
  ];
}

/** @param {AbortSignal} signal */
export async function battleView(signal) {
  const brains = await listBrains();
  let bout = recall("battle", /** @type {Bout | null} */ (null));
  let timer = 0;
  const game = gamePicker(bout?.turns[0].game ?? brains[0]?.game ?? DEFAULT_GAME);
  const names = bout?.agents ?? [brains[0]?.name ?? "minimax", "mcts"];
  const agents = SIDES.map((side, number) => agentPicker(`Agent ${side}`, names[number], brains, game.set));
  const starter = choice(
    [
      ["0", "A"],
      ["1", "B"],
    ],
    String(bout?.starter),
  );
  const seed = el("input", { inputMode: "numeric", placeholder: "any" });
  const speed = choice(
    [
      ["2000", "slow"],
      ["900", "normal"],
      ["200", "fast"],
    ],
    recall("speed", "900"),
  );
  speed.onchange = () => remember("speed", speed.value);
  const [board, scores, results] = [box("board"), box("card"), box("card")];
  const [heading, goal, said, warning] = [
    el("h2"),
    faint(""),
    el("p", { role: "status" }),
    el("p", { className: "note" }),
  ];
  /** @param {Series | null} series */
  function showSeries(series) {
    remember("series", series);
    results.hidden = !series;
    if (series) fill(results, statistics(series));
  }
  showSeries(recall("series", null));

  function readSeed() {
    if (!/^\s*\d{0,15}\s*$/.test(seed.value))
      throw new Error("The seed must be a whole number, or empty for any.");
    return seed.value.trim() ? Number(seed.value) : freshSeed();
  }
  async function newGame() {
    pause();
    const next = {
      agents: agents.map((agent) => agent.read()),
      starter: Number(starter.value),
      seed: readSeed(),
      shown: 0,
    };
    // Asking both now reports a problem with either before the game starts.
    const openings = await Promise.all(next.agents.map((agent) => askTurn(game.read(), agent, next.seed)));
    bout = { ...next, turns: [openings[next.starter]] };
    showSeries(null);
    show();
  }
  async function forward() {
    const [playing, shown] = [bout, bout?.shown ?? 0];
    const turn = playing?.turns[shown];
    if (!playing || !turn?.move) return pause();
    const mover = playing.agents[(playing.starter + shown + 1) % 2];
    playing.turns[shown + 1] ??= await askTurn(after(turn.game, turn.move), mover, playing.seed + shown + 1);
    if (playing.shown === shown) playing.shown += 1;
    show();
  }
  function pause() {
    clearTimeout(timer);
    timer = 0;
    toggle.textContent = "Play";
  }
  function playOn() {
    toggle.textContent = "Pause";
    const mine = setTimeout(
      guarded(async () => {
        await forward().catch((error) => {
          pause();
          throw error;
        });
        if (timer === mine) (bout?.turns[bout.shown].move ? playOn : pause)();
      }),
      Number(speed.value),
    );
    timer = mine;
  }
  /** @type {(step: () => unknown) => () => unknown} */
  const paused = (step) => () => (pause(), step());
  const toggle = button("Play", () => (timer ? pause() : playOn()), "main");
  const back = button(
    "Step back",
    paused(() => bout && ((bout.shown -= 1), show())),
  );
  const step = button("Step", paused(forward));
  const many = button(`Run ${count(GAMES)} games`, async () => {
    const request = {
      game: game.read(),
      agents: agents.map((agent) => agent.read()),
      games: GAMES,
      seed: readSeed(),
    };
    fill(results, [faint("Playing…")]);
    results.hidden = false;
    const result = await ask("battle", request).finally(() => (results.hidden = true));
    showSeries({ ...request, result });
    results.scrollIntoView({ block: "nearest" });
  });

  function show() {
    if (!bout) return;
    remember("battle", bout);
    const [turn, mover] = [bout.turns[bout.shown], (bout.starter + bout.shown) % 2];
    const name = (/** @type {number} */ side) => `${SIDES[side]} (${bout?.agents[side]})`;
    const { move, game: now } = turn;
    heading.textContent = move ? `Move ${bout.shown + 1}` : "Game over";
    goal.textContent = describeGoal(bout.turns[0].game);
    warning.textContent = bout.turns.find((turn) => turn.warning)?.warning ?? "";
    fill(board, drawPiles(now.piles, move && markings(now.piles, move)[0]));
    const winner = turn.outcome === "win" ? mover : 1 - mover;
    fill(
      said,
      move
        ? [`${name(mover)} ${describeMove(now.piles, move, "s")}. `, verdict(turn, move)]
        : [el("strong", {}, `${name(winner)} wins.`)],
    );
    scores.hidden = !move;
    if (move) fill(scores, [el("h2", {}, `How ${SIDES[mover]} scored each move`), scoreTable(turn)]);
    enable(back, bout.shown > 0);
    enable(step, move);
    enable(toggle, move);
  }
  signal.addEventListener("abort", pause);
  await guarded(bout ? show : newGame)();

  const setup = box(
    "card",
    el("h2", {}, "Match"),
    ...agents.flatMap((agent) => agent.nodes),
    ...game.nodes,
    box("pair", field("Moves first", starter), field("Seed", seed)),
    box(
      "row",
      button("New game", () => newGame().then(() => heading.scrollIntoView({ block: "nearest" })), "main"),
      many,
    ),
  );
  const arena = box(
    "card",
    box("row apart", heading, goal),
    warning,
    board,
    said,
    box("row ends", toggle, back, step, field("Speed", speed)),
  );
  return box("view board-first", setup, box("stack", results, arena, scores));
}
