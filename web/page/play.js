// A person against an agent, by mouse, touch or keyboard.

import { ask, listBrains, onReconnect } from "./api.js";
import { drawingOf, isHeaps, scrollToChoice } from "./board.js";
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
import { describeMove, moveList } from "./move-list.js";
import { select } from "./moves.js";
import { DEFAULT_GAME, agentPicker, gameFor, gamePicker } from "./pickers.js";
import { postMortem } from "./post-mortem.js";
import { guarded } from "./problems.js";
import { repeatMove } from "./repeat.js";
import { recall, remember } from "./storage.js";
import { abridged, addWords, after, askOpening, askTurn, freshSeed, sameMove } from "./turns.js";

/**
 * @typedef {import("./api.js").Turn} Turn
 * @typedef {import("./moves.js").Selection} Selection
 * @typedef {{agent: string, meFirst: boolean, seed: number, played: import("./post-mortem.js").Played[],
 *   turn: Turn, warnings?: string[]}} Sitting
 * @typedef {{game: import("./api.js").GameForm, agent: string, first: string}} Setup
 */

const REPLY_MS = 600;
/** A position can have more moves than a list, or a row of buttons, is of use for. */
const LISTED_MOVES = 1000;
const MOVE_BUTTONS = 48;
/** @type {Record<string, import("./moves.js").Step | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {(sitting: Sitting) => boolean} */
const isMyTurn = ({ meFirst, played }) => meFirst === (played.length % 2 === 0);

/** @type {(sitting: Sitting) => Turn} */
const openingOf = (sitting) => (sitting.played[0] ?? sitting).turn;

/** @param {AbortSignal} signal */
export async function playView(signal) {
  const [brains, { agents: named }] = await Promise.all([listBrains(), ask("settings")]);
  let sitting = recall("play", /** @type {Sitting | null} */ (null));
  if (sitting && !openingOf(sitting).move) sitting = null;
  for (const { turn, move } of sitting ? [...sitting.played, { turn: sitting.turn, move: undefined }] : [])
    await addWords(turn, move);
  /** @type {Selection | null} */
  let selected = null;
  /**
   * The game as it stood when the move that is on its way to the server was made.
   * @type {Sitting | null}
   */
  let pending = null;
  /**
   * The last two different spots that were pressed, the later first.
   * @type {import("./moves.js").Spot[]}
   */
  let pressed = [];
  /** The pile that the arrow keys take from, where a move may take from several. */
  let cursor = 0;
  /** Counts the new games asked for, so that a slow answer cannot replace a later one. */
  let latest = 0;
  const saved = recall("play setup", /** @type {Setup | null} */ (null));
  const game = gamePicker(saved?.game ?? (sitting ? openingOf(sitting).game : gameFor(brains)));
  const opponent = agentPicker(
    "Opponent",
    saved?.agent ?? sitting?.agent ?? brains[0]?.name ?? "mcts",
    { agents: named, brains },
    game,
  );
  const first = choice(
    [
      ["me", "you"],
      ["agent", "the agent"],
    ],
    saved?.first ?? (sitting?.meFirst === false ? "agent" : "me"),
  );
  const board = el("div", { className: "board", tabIndex: 0, role: "group" });
  const [help, sumLabel] = [faint(""), document.createTextNode("")];
  const [heading, goal, said] = [el("h2"), el("p", { className: "faint goal" }), el("p", { role: "status" })];
  const [warnings, repeat] = [box("slot"), box("slot")];
  const [moves, columns, review] = [el("select"), el("pre", { tabIndex: 0 }), box("stack review")];
  const history = moveList();
  const showSum = el("input", { type: "checkbox", role: "switch", checked: recall("nim-sum", false) });

  const legal = () => (sitting && isMyTurn(sitting) && pending !== sitting ? sitting.turn.moves : []);
  const position = () => sitting?.turn.game ?? { ...DEFAULT_GAME, piles: [], position: "" };
  const options = () => ({ game: position(), legal: legal(), current: selected?.move, pressed: pressed[1] });
  const isLong = () => drawingOf(position()).takesAcross && legal().length > LISTED_MOVES;
  const listed = () => (isLong() ? legal().filter((move) => sameMove(move, selected?.move)) : legal());
  /** @param {import("./api.js").Move | null | undefined} move */
  function choose(move) {
    // A choice that was made in another way must not pair with the next press.
    pressed = [];
    show(move ? select(move) : null);
    return scrollToChoice(board);
  }

  async function newGame() {
    const next = { agent: opponent.read(), meFirst: first.value === "me", seed: freshSeed(), played: [] };
    const asked = (latest += 1);
    const turn = await askOpening(game.read(), next.agent, next.seed);
    if (asked === latest) change({ ...next, turn, warnings: turn.warnings });
  }
  /** @param {Selection} selection */
  async function advance({ move, from }) {
    const before = sitting;
    if (!before || pending === before) return;
    const played = [
      ...before.played,
      { turn: abridged(before.turn, move), move, from, mine: isMyTurn(before) },
    ];
    pending = before;
    takeOver.hidden = true;
    show(selected);
    try {
      const turn = await askTurn(after(before.turn.game, move), before.agent, before.seed + played.length);
      // An undo or a new game may have come first.
      if (sitting !== before) return;
      change({ ...before, played, turn });
      if (!turn.move) reveal(table);
    } catch (error) {
      if (sitting !== before) return;
      pending = null;
      takeOver.hidden = false;
      show(selected);
      throw error;
    }
  }
  /**
   * Saves and shows the game, and lets the agent move once its move has been seen.
   * @param {Sitting} now
   */
  function change(now) {
    if (signal.aborted) return;
    sitting = now;
    cursor = now.turn.game.piles.findIndex((pile) => pile > 0);
    takeOver.hidden = true;
    remember("play", now);
    const reply = isMyTurn(now) ? null : now.turn.move;
    choose(reply);
    if (reply)
      setTimeout(
        guarded(() => sitting === now && !signal.aborted && advance(select(reply))),
        REPLY_MS,
      );
  }
  const confirm = async () => selected && legal().length > 0 && advance(selected);

  /**
   * A press chooses a move at that stick, square or cell. Another cycles through such moves, or plays the only one.
   * @type {(pile: number, stick: number) => void}
   */
  function press(pile, stick) {
    if (!sitting || legal().length === 0) return;
    const isRepeat = String(pressed[0]) === String([pile, stick]);
    if (!isRepeat) pressed = [[pile, stick], ...pressed.slice(0, 1)];
    const here = drawingOf(position()).offeredAt(options(), [pile, stick]);
    const current = isRepeat
      ? here.findIndex(({ move, from }) => sameMove(move, selected?.move) && from === selected?.from)
      : -1;
    cursor = pile;
    if (here.length === 1 && current === 0) guarded(confirm)();
    else show(here[(current + 1) % here.length] ?? null);
    if (here.length === 0) said.textContent = drawingOf(position()).words.noMove;
  }
  /** @param {import("./moves.js").Step} step */
  function arrow(step) {
    const { move, pile } = drawingOf(position()).step(options(), step, cursor);
    cursor = pile ?? cursor;
    choose(move);
    if (pile !== undefined) said.append(` The arrow keys are at pile ${cursor}.`);
  }
  board.onkeydown = (event) => {
    const step = ARROWS[event.key];
    if (event.key === "Enter" || event.key === " ") guarded(confirm)();
    else if (!step) return;
    else if (legal().length > 0) arrow(step);
    event.preventDefault();
  };
  addEventListener("keydown", (event) => event.key === "Escape" && legal().length > 0 && choose(null), {
    signal,
  });
  moves.onchange = () => choose(listed()[moves.selectedIndex - 1]);
  showSum.onchange = () => (remember("nim-sum", showSum.checked), show(selected));
  // Shown when the opponent could not be reached, perhaps because its brain is gone.
  const takeOver = button("Go on, with the opponent now chosen", async () => {
    const [before, agent] = [sitting, opponent.read()];
    if (!before) return;
    const { warnings } = await askTurn(openingOf(before).game, agent, before.seed);
    const turn = await askTurn(before.turn.game, agent, before.seed + before.played.length);
    if (sitting === before) change({ ...before, agent, turn, warnings });
  });
  takeOver.hidden = true;
  const play = button("Make the move", confirm, "main");
  const hint = button("Hint", () => {
    const winning = legal().find((move) => move.optimal);
    choose(winning)?.scrollIntoView({ block: "nearest", inline: "nearest" });
    said.textContent = winning
      ? `Hint: ${winning.words}.`
      : "Every move loses against perfect play, so hope for a mistake.";
  });
  const isSending = () => sitting !== null && pending === sitting && isMyTurn(sitting);
  const undo = button("Undo", async () => {
    if (!sitting) return;
    if (isSending()) return change({ ...sitting });
    const last = sitting.played.findLastIndex(({ mine }) => mine);
    const [{ played, agent, seed }, kept] = [sitting, sitting.played[last]];
    const turn = kept.turn.unabridged ? await askTurn(kept.turn.game, agent, seed + last) : kept.turn;
    // The agent may have moved meanwhile, or a new game begun.
    if (sitting.played[last] === kept) change({ ...sitting, played: played.slice(0, last), turn });
  });
  const clear = button("Clear", () => choose(null));
  const [clearRow, choices] = [box("row", clear), box("row move-buttons")];
  /** @param {import("./api.js").Move} move */
  function moveButton(move) {
    const isChosen = move === selected?.move;
    const node = button(move.words, () =>
      isChosen ? confirm() : (choose(move), board.focus({ preventScroll: true })),
    );
    return Object.assign(node, { ariaPressed: String(isChosen) });
  }

  /** @param {Selection | null} selection */
  function show(selection) {
    selected = selection;
    table.hidden = !sitting;
    if (!sitting) return;
    const { turn, played, agent } = sitting;
    const [mine, over] = [isMyTurn(sitting), turn.moves.length === 0];
    const iLost = (turn.outcome === "loss") === mine;
    const [result, mover] = [iLost ? "The agent wins" : "You win", mine ? "Your move" : "The agent's move"];
    heading.textContent = over ? result : mover;
    goal.textContent = describeGoal(openingOf(sitting).game);
    fill(warnings, [warningList(sitting.warnings ?? [turn.warning ?? []].flat())]);
    const entries = played.map(({ turn: { game }, move, from, mine }, place) => ({
      who: mine ? null : agent,
      game,
      move,
      from,
      next: (played[place + 1] ?? sitting).turn.game,
    }));
    history.show(entries);
    // The person's own move stays in the line beside the reply.
    const lastMove = entries
      .slice(mine ? -2 : -1)
      .map((entry) => `${describeMove(entry)}. `)
      .join("");
    said.textContent =
      mine && selected
        ? `${isSending() ? "Playing" : "Chosen"}: ${selected.move.words}.`
        : `${lastMove}${heading.textContent}.`;
    board.classList.toggle("live", legal().length > 0);
    const [drawing, hasNimSum] = [drawingOf(turn.game), isHeaps(turn.game)];
    [board.ariaLabel, help.textContent] = [
      `${drawing.words.board}. Arrow keys choose a move, and Enter plays it.`,
      drawing.words.help,
    ];
    const start = openingOf(sitting).game.piles;
    redraw(
      board,
      drawing.draw(turn.game, {
        start,
        selected,
        onPress: press,
        pressed: pressed[0],
        played: played.map(({ move }) => move),
      }),
    );
    fill(choices, (drawing.buttons?.(options()) ?? []).slice(0, MOVE_BUTTONS).map(moveButton));
    clearRow.hidden = !drawing.takesAcross;
    if (!clearRow.hidden && mine) board.children[cursor]?.classList.add("current");
    const prompt = isLong() ? `choose one of ${count(legal().length)} moves on the board` : "choose a move";
    fill(
      moves,
      [prompt, ...listed().map((move) => move.words)].map((words) => el("option", {}, words)),
    );
    moves.selectedIndex = 1 + listed().findIndex((move) => sameMove(move, selected?.move));
    enable(play, legal().length > 0 && selected);
    enable(clear, legal().length > 0 && selected);
    enable(hint, legal().length > 0);
    enable(undo, isSending() || played.some((move) => move.mine));
    sumLabel.data = hasNimSum ? "Show the nim-sum, which tells who can win" : "Show who can win, and why";
    const outlook = hasNimSum || over ? "" : `${result} from here with perfect play.\n\n`;
    Object.assign(columns, {
      hidden: !showSum.checked,
      textContent: outlook + turn.explanation,
      className: hasNimSum ? "" : "prose",
    });
    const agentsLast = played.findLast((move) => !move.mine);
    fill(repeat, [agentsLast && repeatMove("To repeat the agent's last move", agentsLast.turn)]);
    review.hidden = !over;
    if (over) fill(review, postMortem(played, iLost));
  }

  const start = button(
    "New game",
    () => newGame().then(() => (board.focus({ preventScroll: true }), reveal(table))),
    "main",
  );
  const setup = form(
    "card",
    start,
    el("h2", {}, "Game"),
    ...opponent.nodes,
    ...game.nodes,
    field("Moves first", first),
    start,
  );
  for (const edit of ["input", "change"])
    setup.addEventListener(edit, () =>
      remember("play setup", { game: game.read(), agent: opponent.read(), first: first.value }),
    );
  // Nothing above the board changes height during a game, so no stick or button moves from under the pointer.
  const table = box(
    "card",
    heading,
    goal,
    box("row ends controls", Object.assign(field("Move", moves), { className: "long" }), play, hint, undo),
    board,
    choices,
    clearRow,
    said,
    warnings,
    takeOver,
    review,
    help,
    el("label", { className: "switch" }, showSum, sumLabel),
    columns,
    repeat,
  );
  const goOn = guarded(() => (sitting ? change({ ...sitting }) : newGame()));
  show(null);
  onReconnect(goOn, signal);
  goOn();
  return box("view board-first", setup, box("stack", table, history.card));
}
