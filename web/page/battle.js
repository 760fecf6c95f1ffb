// Two agents, move by move or a thousand games at a time.

import { ask, listBrains, onReconnect } from "./api.js";
import { drawingOf, scrollToChoice, whatItDoes } from "./board.js";
import {
  box,
  button,
  choice,
  el,
  enable,
  faint,
  field,
  fill,
  form,
  redraw,
  reveal,
  warningList,
} from "./dom.js";
import { count, describeGoal } from "./format.js";
import { moveList } from "./move-list.js";
import { select } from "./moves.js";
import { agentPicker, gameFor, gamePicker } from "./pickers.js";
import { guarded } from "./problems.js";
import { repeatMove } from "./repeat.js";
import { scoreTable, verdict } from "./scores.js";
import { SIDES, seriesCard } from "./series.js";
import { recall, remember } from "./storage.js";
import { abridged, addWords, after, askOpening, askTurn, freshSeed } from "./turns.js";
import { withoutThousands } from "./typed.js";

/**
 * @typedef {import("./api.js").Turn} Turn
 * @typedef {{agents: string[], starter: number, seed: number, turns: Turn[], shown: number,
 *   warnings?: string[]}} Bout
 * @typedef {{game?: import("./api.js").GameForm, agents: string[], starter?: string, seed?: string}} Setup
 */

const GAMES = 1000;

/** @param {AbortSignal} signal */
export async function battleView(signal) {
  const [brains, { agents: named }] = await Promise.all([listBrains(), ask("settings")]);
  let bout = recall("battle", /** @type {Bout | null} */ (null));
  if (!bout?.turns[0].move) bout = null;
  for (const turn of bout?.turns ?? []) await addWords(turn);
  let timer = 0;
  /** Counts the new games asked for, so that a slow answer cannot replace a later one. */
  let latest = 0;
  const saved = recall("battle setup", /** @type {Setup | null} */ (null));
  const game = gamePicker(saved?.game ?? bout?.turns[0].game ?? gameFor(brains, saved?.agents[0]));
  const names = saved?.agents ?? bout?.agents ?? [brains[0]?.name ?? "minimax", "mcts"];
  const agents = SIDES.map((side, number) =>
    agentPicker(`Agent ${side}`, names[number], { agents: named, brains }, game),
  );
  const readAgents = () => agents.map((agent) => agent.read());
  const starter = choice(
    [
      ["0", "A"],
      ["1", "B"],
    ],
    saved?.starter ?? String(bout?.starter),
  );
  const seed = el("input", { inputMode: "numeric", placeholder: "any", value: saved?.seed ?? "" });
  const speed = choice(
    [
      ["2000", "slow"],
      ["900", "normal"],
      ["200", "fast"],
    ],
    recall("speed", "900"),
  );
  speed.onchange = () => remember("speed", speed.value);
  const [board, scores, series, history] = [box("board"), box("card"), seriesCard(), moveList()];
  const [heading, goal, said, warnings] = [el("h2"), faint(""), el("p", { role: "status" }), box("slot")];

  function readSeed() {
    const typed = withoutThousands(seed.value);
    if (!/^\d{0,15}$/.test(typed))
      throw new Error("The seed must be a whole number of up to 15 digits, or empty for any.");
    return typed ? Number(typed) : freshSeed();
  }
  async function newGame() {
    pause();
    const asked = (latest += 1);
    const next = {
      agents: readAgents(),
      starter: Number(starter.value),
      seed: readSeed(),
      shown: 0,
    };
    // Asking both now reports a problem with either before the game starts.
    const board = game.read();
    /** @type {(agent: string, side: number) => Promise<Turn>} */
    const opening = (agent, side) =>
      askOpening(board, agent, next.seed).catch(async (error) => {
        // If any agent would be refused, the fault is the game's.
        await askOpening(board, "random", 0);
        throw new Error(`Agent ${SIDES[side]}: ${error.message}`);
      });
    const openings = await Promise.all(next.agents.map(opening));
    if (signal.aborted || asked !== latest) return;
    bout = {
      ...next,
      turns: [abridged(openings[next.starter])],
      warnings: openings.flatMap((turn) => turn.warnings ?? []),
    };
    show();
  }
  async function forward() {
    const [playing, shown] = [bout, bout?.shown ?? 0];
    const turn = playing?.turns[shown];
    if (!playing || !turn?.move) return pause();
    const mover = playing.agents[(playing.starter + shown + 1) % 2];
    playing.turns[shown + 1] ??= abridged(
      await askTurn(after(turn.game, turn.move), mover, playing.seed + shown + 1),
    );
    if (playing.shown === shown) playing.shown += 1;
    show();
    if (!playing.turns[playing.shown].move && !signal.aborted) reveal(arena);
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
  const toggle = button("Play", () => (timer ? pause() : playOn()), "main toggle");
  const back = button(
    "Step back",
    paused(() => bout && ((bout.shown -= 1), show())),
  );
  const step = button("Step", paused(forward));
  const many = button(`Run ${count(GAMES)} games`, async () => {
    await series.run({ game: game.read(), agents: readAgents(), games: GAMES, seed: readSeed() });
    reveal(series.card);
  });

  function show() {
    arena.hidden = scores.hidden = !bout;
    if (!bout || signal.aborted) return;
    remember("battle", bout);
    const [turn, mover] = [bout.turns[bout.shown], (bout.starter + bout.shown) % 2];
    const name = (/** @type {number} */ side) => `${SIDES[side]} (${bout?.agents[side]})`;
    const { move, game: now } = turn;
    const winner = turn.outcome === "win" ? mover : 1 - mover;
    heading.textContent = move ? `Move ${bout.shown + 1}` : `Game over, and ${SIDES[winner]} has won`;
    goal.textContent = `${describeGoal(bout.turns[0].game)} Seed ${bout.seed}.`;
    fill(warnings, [
      warningList(bout.warnings ?? bout.turns.slice(0, 2).flatMap((turn) => turn.warning ?? [])),
    ]);
    redraw(
      board,
      drawingOf(now).draw(now, {
        start: bout.turns[0].game.piles,
        selected: move && select(move),
        played: bout.turns.slice(0, bout.shown).flatMap(({ move }) => move ?? []),
      }),
    );
    scrollToChoice(board);
    const { turns, starter, shown } = bout;
    history.show(
      turns
        .slice(0, shown)
        .flatMap(({ game, move }, place) =>
          move ? { who: name((starter + place) % 2), game, move, next: turns[place + 1].game } : [],
        ),
    );
    fill(
      said,
      move
        ? [`${name(mover)} ${whatItDoes(now, move)}. `, verdict(turn, move)]
        : [el("strong", {}, `${name(winner)} wins.`)],
    );
    scores.hidden = !move;
    if (move)
      fill(scores, [
        el("h2", {}, `How ${SIDES[mover]} scored each move`),
        scoreTable(turn),
        turn.unabridged !== undefined &&
          faint(
            `These are ${turn.moves.length} of the ${count(turn.unabridged)} moves: the best scored, and one that wins if any does.`,
          ),
        faint(
          "A score runs from −1 (the agent expects to lose) to +1 (to win). The truth is the result with perfect play.",
        ),
        repeatMove("To repeat this move", turn),
      ]);
    enable(back, bout.shown > 0);
    enable(step, move);
    enable(toggle, move);
  }
  signal.addEventListener("abort", pause);

  const start = button("New game", () => newGame().then(() => reveal(arena)), "main");
  const setup = form(
    "card",
    start,
    el("h2", {}, "Match"),
    ...agents.flatMap((agent) => agent.nodes),
    ...game.nodes,
    box("pair", field("Moves first", starter), field("Seed", seed)),
    box("row", start, many),
  );
  for (const edit of ["input", "change"])
    setup.addEventListener(edit, () =>
      remember("battle setup", {
        game: game.read(),
        agents: readAgents(),
        starter: starter.value,
        seed: seed.value,
      }),
    );
  // The controls are above the board, whose height changes with every split.
  const controls = box("row ends controls", toggle, back, step, field("Speed", speed));
  const arena = box("card", heading, goal, controls, board, said, warnings);
  const begin = guarded(() => bout || newGame());
  show();
  onReconnect(begin, signal);
  begin();
  return box("view board-first", setup, box("stack", arena, scores, history.card, series.card));
}
