// A person against an agent, by mouse, touch or keyboard.

import { after, askTurn, freshSeed, isWinning, listBrains, sameMove } from "./api.js";
import { describeMove, drawPiles, markings } from "./board.js";
import {
  box,
  button,
  choice,
  describeGoal,
  el,
  enable,
  faint,
  field,
  fill,
  guarded,
  recall,
  remember,
} from "./dom.js";
import { DEFAULT_GAME, agentPicker, gamePicker } from "./pickers.js";

/**
 * @typedef {import("./api.js").Turn} Turn
 * @typedef {import("./board.js").Marked} Marked
 * @typedef {{turn: Turn, move: import("./api.js").Move, mine: boolean}} Played
 * @typedef {{agent: string, meFirst: boolean, seed: number, played: Played[], turn: Turn}} Sitting
 */

const REPLY_MS = 600;

/** @type {(sitting: Sitting) => boolean} */
const isMyTurn = ({ meFirst, played }) => meFirst === (played.length % 2 === 0);

/**
 * The loser's last move that gave up a won position, drawn with the move that would have won.
 * @type {(played: Played[], iLost: boolean) => HTMLElement[]}
 */
function postMortem(played, iLost) {
  const who = iLost ? "You" : "The agent";
  const slips = played.filter(
    ({ turn, move, mine }) => mine === iLost && turn.outcome === "win" && !isWinning(turn, move),
  );
  const slip = slips.at(-1);
  const better = slip?.turn.moves.find((move) => move.optimal);
  if (!slip || !better) {
    return [
      el("h2", {}, "No move lost this game"),
      el("p", {}, `${who} never had a winning move. Against best play, that seat loses this board.`),
    ];
  }
  const { piles } = slip.turn.game;
  return [
    el("h2", {}, "The move that lost the game"),
    el(
      "p",
      {},
      `On move ${played.indexOf(slip) + 1}, ${who.toLowerCase()} chose to ${describeMove(piles, slip.move)}. To win: ${describeMove(piles, better)}.`,
    ),
    box("board", ...drawPiles(piles, markings(piles, slip.move)[0])),
  ];
}

/** @param {AbortSignal} signal */
export async function playView(signal) {
  const brains = await listBrains();
  let sitting = recall("play", /** @type {Sitting | null} */ (null));
  /** @type {Marked | null} */
  let marked = null;
  let waiting = false;
  let pressed = "";
  const opening = () => (sitting?.played[0] ?? sitting)?.turn.game;
  const game = gamePicker(opening() ?? brains[0]?.game ?? DEFAULT_GAME);
  const opponent = agentPicker("Opponent", sitting?.agent ?? brains[0]?.name ?? "mcts", brains, game.set);
  const first = choice(
    [
      ["me", "you"],
      ["agent", "the agent"],
    ],
    sitting?.meFirst === false ? "agent" : "me",
  );
  const board = el("div", {
    className: "board",
    tabIndex: 0,
    role: "group",
    "aria-label": "The piles. Arrow keys choose a move, and Enter plays it.",
  });
  const [heading, goal, said, warning] = [
    el("h2"),
    faint(""),
    el("p", { role: "status" }),
    el("p", { className: "note" }),
  ];
  const [moves, columns, review] = [el("select"), el("pre", { tabIndex: 0 }), box("card")];
  const showSum = el("input", { type: "checkbox", role: "switch", checked: recall("nim-sum", false) });

  const legal = () => (sitting && isMyTurn(sitting) && !waiting ? sitting.turn.moves : []);
  const piles = () => sitting?.turn.game.piles ?? [];
  /** @param {import("./api.js").Move | undefined} move */
  const mark = (move) => show(move ? markings(piles(), move)[0] : null);

  async function newGame() {
    const next = { agent: opponent.read(), meFirst: first.value === "me", seed: freshSeed(), played: [] };
    sitting = { ...next, turn: await askTurn(game.read(), next.agent, next.seed) };
    changed();
  }
  /** @param {import("./api.js").Move} move */
  async function advance(move) {
    const before = sitting;
    if (!before) return;
    waiting = true;
    const played = [...before.played, { turn: before.turn, move, mine: isMyTurn(before) }];
    takeOver.hidden = true;
    const turn = await askTurn(after(before.turn.game, move), before.agent, before.seed + played.length)
      .catch((error) => {
        takeOver.hidden = false;
        throw error;
      })
      .finally(() => (waiting = false));
    // An undo or a new game may have come first.
    if (sitting !== before) return;
    sitting = { ...before, played, turn };
    changed();
  }
  /** Saves and shows the game, and lets the agent move once its move has been seen. */
  function changed() {
    const now = sitting;
    pressed = "";
    takeOver.hidden = true;
    remember("play", now);
    const reply = now && !isMyTurn(now) && now.turn.move;
    mark(reply || undefined);
    if (reply)
      setTimeout(
        guarded(() => sitting === now && !signal.aborted && advance(reply)),
        REPLY_MS,
      );
  }
  const confirm = async () => marked && legal().length > 0 && advance(marked.move);

  /**
   * A press marks the move that starts at that stick. Another cycles through such moves, or plays the only one.
   * @type {(pile: number, stick: number) => void}
   */
  function press(pile, stick) {
    const options = legal()
      .filter((move) => move.pile === pile)
      .flatMap((move) => markings(piles(), move));
    const nearest = Math.min(...options.map(({ from }) => Math.abs(from - stick)));
    const here = options.filter(({ from }) => Math.abs(from - stick) === nearest);
    const current = here.findIndex(({ move, from }) => sameMove(move, marked?.move) && from === marked?.from);
    const isRepeat = pressed === `${pile} ${stick}`;
    pressed = `${pile} ${stick}`;
    if (here.length === 1 && current === 0 && isRepeat) guarded(confirm)();
    else if (here.length > 0) show(here[(current + 1) % here.length]);
  }
  board.onkeydown = (event) => {
    const [all, pile] = [legal(), marked?.move.pile];
    // In the order of where each is drawn, from the right.
    const inPile = all
      .filter((move) => move.pile === pile)
      .sort((a, b) => b.result[b.pile] - a.result[a.pile]);
    const place = inPile.findIndex((move) => sameMove(move, marked?.move));
    const above = all.findLast((move) => move.pile < (pile ?? Infinity))?.pile;
    /** @type {Record<string, import("./api.js").Move | undefined>} */
    const targets = {
      ArrowDown: all.find((move) => move.pile > (pile ?? -1)),
      ArrowUp: all.find((move) => move.pile === above),
      ArrowLeft: inPile[place + 1],
      ArrowRight: inPile[place - 1],
    };
    if (event.key === "Enter" || event.key === " ") guarded(confirm)();
    else if (!Object.hasOwn(targets, event.key)) return;
    else if (all.length > 0) mark(targets[event.key] ?? marked?.move ?? all[0]);
    event.preventDefault();
  };
  moves.onchange = () => mark(legal()[moves.selectedIndex - 1]);
  showSum.onchange = () => (remember("nim-sum", showSum.checked), show(marked));
  // Shown when the opponent could not be reached, perhaps because its brain is gone.
  const takeOver = button("Go on, with the opponent now chosen", async () => {
    if (!sitting) return;
    const agent = opponent.read();
    sitting = { ...sitting, agent, turn: await askTurn(sitting.turn.game, agent, sitting.seed) };
    changed();
  });
  takeOver.hidden = true;
  const play = button("Make the move", confirm, "main");
  const hint = button("Hint", () => {
    const winning = legal().find((move) => move.optimal);
    mark(winning);
    said.textContent = winning
      ? `Hint: ${describeMove(piles(), winning)}.`
      : "Every move loses against best play, so hope for a mistake.";
  });
  const undo = button("Undo", () => {
    if (!sitting) return;
    const last = sitting.played.findLastIndex(({ mine }) => mine);
    sitting = { ...sitting, played: sitting.played.slice(0, last), turn: sitting.played[last].turn };
    changed();
  });

  /** @param {Marked | null} marking */
  function show(marking) {
    marked = marking;
    if (!sitting) return;
    const { turn, played, agent } = sitting;
    const [mine, over, last] = [isMyTurn(sitting), turn.moves.length === 0, played.at(-1)];
    const iLost = (turn.outcome === "loss") === mine;
    heading.textContent = over
      ? iLost
        ? "The agent wins"
        : "You win"
      : mine
        ? "Your move"
        : "The agent's move";
    goal.textContent = describeGoal(opening() ?? turn.game);
    warning.textContent = turn.warning ?? "";
    const lastMove = last
      ? `${last.mine ? "You" : agent} ${describeMove(last.turn.game.piles, last.move, last.mine ? "" : "s")}. `
      : "";
    said.textContent =
      mine && marked
        ? `Chosen: ${describeMove(piles(), marked.move)}.`
        : `${lastMove}${heading.textContent}.`;
    board.classList.toggle("live", mine && !over);
    fill(board, drawPiles(piles(), marked, press));
    fill(
      moves,
      ["choose a move", ...legal().map((move) => describeMove(piles(), move))].map((words) =>
        el("option", {}, words),
      ),
    );
    moves.selectedIndex = 1 + legal().findIndex((move) => sameMove(move, marked?.move));
    enable(play, mine && marked);
    enable(hint, mine && !over);
    enable(
      undo,
      played.some((move) => move.mine),
    );
    Object.assign(columns, { hidden: !showSum.checked, textContent: turn.explanation });
    review.hidden = !over || played.length === 0;
    if (over) fill(review, postMortem(played, iLost));
  }
  await guarded(sitting ? changed : newGame)();

  const start = button("New game", () => newGame().then(() => board.focus()), "main");
  const setup = box(
    "card",
    el("h2", {}, "Game"),
    ...opponent.nodes,
    ...game.nodes,
    field("Moves first", first),
    start,
  );
  const table = box(
    "card",
    box("row apart", heading, goal),
    warning,
    board,
    said,
    box("row ends", Object.assign(field("Move", moves), { className: "long" }), play, hint, undo, takeOver),
    faint(
      "Press a stick to choose a move from there, and again to play it or to see the next such move. Or use the arrow keys and Enter.",
    ),
    el("label", { className: "switch" }, showSum, "Show the nim-sum"),
    columns,
  );
  return box("view board-first", setup, box("stack", table, review));
}
