// The page under the hand: boards, slow answers, a server that goes away, and small screens.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { startArena, startBrowser } from "./arena.js";
import { BOARD, LAPTOP, PHONE, visitOn } from "./visit.js";

let arena, browser;

before(async () => {
  [arena, browser] = await Promise.all([startArena(), startBrowser()]);
  for (let run = 0; run < 9; run += 1)
    arena.run("train", "--out", `runs/${run}`, "--set", "training.episodes=50");
});
after(() => Promise.all([browser.close(), arena.close()]));

const visit = (...rest) => visitOn(browser, arena, ...rest);

async function startGame({ field, press, see }, rules, piles, agents = ["Opponent"]) {
  for (const agent of agents) await field(agent).selectOption("optimal");
  await field(BOARD).fill(piles);
  await field("Rules").fill(rules);
  await field("Convention").selectOption("normal");
  await press("New game");
  await see(`${rules} on [${piles}]`);
}

/** Holds back the requests to a route until the function that it returns is called. */
async function hold(page, route) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(`**/api/${route}`, (request) => released.then(() => request.continue()));
  return release;
}

const isOnScreen = (locator) =>
  locator.evaluate((node) => {
    const { left, right, top, bottom } = node.getBoundingClientRect();
    const corners = [
      [left + 4, top + 4],
      [right - 4, bottom - 4],
    ];
    return corners.every(([x, y]) => node.contains(document.elementFromPoint(x, y)));
  });

test("while a move is on its way there is no hint, and Undo takes it back", () =>
  visit("play", LAPTOP, async (tools) => {
    const { page, field, press, see, piles } = tools;
    await startGame(tools, "nim", "2,3");
    const release = await hold(page, "turn");
    await field("Move").selectOption("take 1 from pile 0");
    await press("Make the move");
    await see("Playing: take 1");
    await page.getByRole("button", { name: "Hint" }).click({ force: true });
    assert.equal(await page.getByText("Every move loses").count(), 0);
    await press("Undo");
    const answered = page.waitForResponse("**/api/turn");
    release();
    await answered;
    await press("Hint");
    await see("Hint: take 1 from pile 1.");
    assert.deepEqual([await piles(), await field("Move").locator("option").count()], ["2,3", 6]);
  }));

test("a board with no first move has no winner", async () => {
  for (const [view, button] of [
    ["play", "New game"],
    ["battle", "New game"],
    ["battle", "Run 1,000 games"],
  ])
    await visit(view, LAPTOP, async ({ page, field, press, see }) => {
      await field(BOARD).fill("1 2");
      await field("Rules").fill("grundy");
      await press(button);
      await see("no first move");
      assert.equal(await page.getByText("grundy on").count(), 0);
    });
});

test("statistics outlast leaving the view, even while they are played, and a new game", () =>
  visit("battle", LAPTOP, async (tools) => {
    const { page, press, see, go } = tools;
    await startGame(tools, "nim", "2,3", ["Agent A", "Agent B"]);
    const release = await hold(page, "battle");
    await press("Run 1,000 games");
    await go("Play");
    await see("Your move");
    await go("Battle");
    await see("Playing…");
    release();
    await see("won by A");
    await startGame(tools, "nim", "4,5", []);
    await page.reload();
    await see("optimal against optimal: nim on [2,3]");
  }));

test("choosing a split moves no stick, and playing one moves no control", async () => {
  await visit("play", LAPTOP, async (tools) => {
    await startGame(tools, "grundy", "9");
    const sticks = tools.page.locator(".stick");
    const places = () =>
      sticks.evaluateAll((all) => all.map((stick) => stick.getBoundingClientRect().toJSON()));
    const before = await places();
    await sticks.nth(2).click();
    await tools.see("Chosen: split pile 0 into 2 and 7.");
    await tools.page.evaluate(() => Promise.all(document.getAnimations().map(({ finished }) => finished)));
    assert.deepEqual(await places(), before);
    await tools.picture("play-split");
  });
  await visit("battle", LAPTOP, async (tools) => {
    await startGame(tools, "grundy", "20", ["Agent A", "Agent B"]);
    const step = tools.page.getByRole("button", { name: "Step", exact: true });
    const before = await step.boundingBox();
    for (const next of [2, 3, 4]) {
      await step.click();
      await tools.see(`Move ${next}`);
      assert.deepEqual(await step.boundingBox(), before);
    }
  });
});

test("a watched game of Grundy's on 150 sticks is played and stored to its end", () =>
  visit("battle", LAPTOP, async (tools) => {
    const { page, see } = tools;
    await startGame(tools, "grundy", "150", ["Agent A", "Agent B"]);
    await page.getByLabel("Speed").evaluate((speed) => (speed.selectedOptions[0].value = "0"));
    await tools.press("Play");
    await see("Game over");
    await page.reload();
    await see("Game over");
  }));

test("in Kayles the pressed stick is taken, and the parts stay where they were", () =>
  visit("play", LAPTOP, async (tools) => {
    const { page, press, see, piles } = tools;
    await startGame(tools, "kayles", "7");
    const sticks = page.locator(".stick");
    for (const stick of [0, 1, 2, 3, 4, 5, 6]) {
      await sticks.nth(stick).click();
      const taken = await sticks.evaluateAll((all) =>
        all.flatMap((node, at) => (node.matches(".taken") ? [at] : [])),
      );
      assert.deepEqual(taken, [stick]);
    }
    await page.clock.install();
    await page.clock.pauseAt(Date.now() + 60_000);
    for (const [stick, left] of [
      [1, "1,5"],
      [5, "5,1"],
    ]) {
      await sticks.nth(stick).click();
      await press("Make the move");
      await see("The agent's move");
      assert.equal(await piles(), left);
      await press("Undo");
    }
  }));

test("Train shows Stop without waiting for the list of brains", () =>
  visit("play", LAPTOP, async ({ page, see, go, press }) => {
    await see("Your move");
    await page.request.post(`${arena.url}api/training`, {
      data: { name: "long", settings: { "training.episodes": 5e7 } },
    });
    const release = await hold(page, "brains");
    await go("Train");
    await press("Stop");
    await see("stopped");
    release();
  }));

test("every view carries on once the server is back", () =>
  visit("play", LAPTOP, async (tools) => {
    const { page, field, press, see, go } = tools;
    async function outage(during, recovered) {
      await arena.interrupt();
      await during();
      await see("not answering");
      await arena.restart();
      await page.getByText("not answering").locator("visible=true").waitFor({ state: "detached" });
      await see(recovered);
    }
    await startGame(tools, "nim", "2,3");
    await field("Move").selectOption("take 1 from pile 0");
    await outage(() => press("Make the move"), "Your move");
    await outage(() => go("Battle"), "scored each move");
    await outage(() => go("Brains"), "alone gets wrong");
    await outage(() => page.getByRole("button", { name: "runs/3" }).click(), "alone gets wrong");
    await outage(() => go("Train"), "Nothing is training");
  }));

test("on a phone, what a press brings up is on the screen", async () => {
  await visit("brains", PHONE, async ({ page, see }) => {
    await page.getByRole("button", { name: "runs/1" }).tap();
    await see("alone gets wrong");
    assert.ok(await isOnScreen(page.getByRole("heading", { name: "runs/1" })));
  });
  await visit("play", PHONE, async (tools) => {
    const { page, field, press, see, picture } = tools;
    await startGame(tools, "nim", "0,0,0,0,0,0,2");
    await field("Move").selectOption("take 1 from pile 6");
    await press("Make the move");
    await see("The move that lost the game");
    assert.ok(await isOnScreen(page.getByText("To win: take 2")));
    await field(BOARD).fill("x");
    await press("New game");
    await see("write piles like");
    assert.ok(await isOnScreen(page.getByRole("button", { name: "New game" })));
    assert.ok(await isOnScreen(page.getByText("write piles like")));
    await picture("play-phone-error");
    await page.keyboard.press("Escape");
    assert.ok(await page.locator("#problem").isHidden());
  });
  await visit("battle", { ...PHONE, viewport: { width: 320, height: 640 } }, async ({ page, see }) => {
    await see("scored each move");
    const truth = page.getByRole("columnheader", { name: "truth" });
    await page.getByText("scored each move").evaluate((heading) => heading.scrollIntoView());
    assert.ok(await isOnScreen(truth));
  });
});
