//! What the browser may ask for. These are tighter than the command line's limits, so that one request
//! cannot take the machine from the others.

use agents::config::Config;
use agents::mcts::MctsSettings;
use agents::minimax::MinimaxSettings;
use games::Game;
use games::agent::Agent;
use games::error::{Result, bad_input, require};
use games::rules::description::Description;
use games::text::{self, count};
use solver::may_need_listing;

pub(super) const JOBS: usize = 4;
/// Brains and reports that are read at once, so that a large one does not hold up the others.
pub(super) const READINGS: usize = 3;
pub(super) const REQUEST_BYTES: usize = 64 << 10;
pub(super) const UPLOAD_BYTES: usize = 64 << 20;
pub(super) const SUMMARY_BYTES: u64 = 16 << 20;
pub(super) const GAME_FILE_BYTES: u64 = 16 << 20;
const OVERLAID_RUNS: usize = 24;
const REPORTED_JOBS: usize = 10_000;
const REPORTED_GAMES: u64 = 1_000_000;
const PILES: usize = 100;
const STICKS: u64 = 200;
/// For a network that lists no positions, whose own board costs nothing unless it is played.
const STICKS_OF_UNLISTED_BOARD: u64 = 1_000;
const MEMORY_BYTES: f64 = (256 << 20) as f64;
/// For opening such a network. Its estimate is mostly a replay buffer filled with the largest positions.
const MEMORY_BYTES_UNLISTED: f64 = (384 << 20) as f64;
const SOLVED_POSITIONS: f64 = 3e6;
/// In any game but a heap game. Every turn solves its board afresh, and this takes in Chomp on 10×11.
const SOLVED_POSITIONS_EACH_TURN: f64 = 4e5;
/// A turn lists every move, and in some games they multiply with the piles.
const MOVES: u64 = 5_000;
/// Past this many moves in a position, minimax looks one move ahead unless there is a move graph.
const MOVES_FOR_DEPTH: u64 = 1_000;
const SIMULATIONS: u64 = 20_000;
/// On a board too large for a move graph.
const DEPTH_ON_LARGE_BOARDS: u64 = 3;
const GAMES: u64 = 10_000;
const NODES_TIMES_GAMES: u64 = 20_000_000;
const SIMULATIONS_TIMES_GAMES: u64 = 2_000_000;
const EPISODES: u64 = 100_000_000;
const ELSEWHERE: &str = "the command line takes more";

pub(super) fn game(game: &Game) -> Result<()> {
    let Description { most_in_browser: [size, piles], units: [size_unit, pile_unit], .. } =
        *game.rules().description();
    require!(game.piles().len() as u64 <= piles, "the browser takes up to {piles} {pile_unit}; {ELSEWHERE}");
    require!(
        game.rules().size(&game.start()) <= size.into(),
        "the browser takes boards of up to {size} {size_unit}; {ELSEWHERE}"
    );
    require!(
        breadth(game) <= MOVES,
        "{game} has {} first moves, and the browser takes up to {}; {ELSEWHERE}",
        text::big_count(breadth(game) as f64),
        count(MOVES)
    );
    solvable(game)
}

/// The most moves of a position, in a game where they far outnumber the sticks, and 0 in any other.
fn breadth(game: &Game) -> u64 {
    if game.rules().is_heap_game() || game.most_moves() <= STICKS * 3 / 2 { 0 } else { game.most_moves() }
}

fn solvable(game: &Game) -> Result<()> {
    let most = if game.rules().is_heap_game() { SOLVED_POSITIONS } else { SOLVED_POSITIONS_EACH_TURN };
    require!(
        !may_need_listing(game) || game.size().is_within(most),
        "{game} is too large: it has to be solved position by position, which the browser does for up to {} positions; {ELSEWHERE}",
        text::big_count(most)
    );
    Ok(())
}

/// For a game in progress, whose piles may have been split. No move adds to the sticks plus the empty
/// piles, so a game that starts within this limit stays within it.
pub(super) fn position(now: &Game) -> Result<()> {
    let empty_piles = now.piles().iter().filter(|&&pile| pile == 0).count() as u128;
    let sticks = now.start().sticks();
    let is_within = sticks <= STICKS.into() && sticks + empty_piles <= u128::from(STICKS) + PILES as u128;
    if now.rules().is_heap_game() && now.rules().can_split() && is_within { solvable(now) } else { game(now) }
}

/// Refuses a typed count past the browser's limit, before it can be refused for passing the command line's larger one.
pub(super) fn typed(key: &str, value: &str) -> Result<()> {
    let most = match key {
        "mcts.simulations" | "simulations" => SIMULATIONS,
        "net.width" => 256,
        "net.simulations" => 200,
        _ => return Ok(()),
    };
    let is_past = value.trim().parse::<f64>().is_ok_and(|typed| typed > most as f64);
    require!(
        !is_past,
        "{key}: the browser takes up to {} {}; {ELSEWHERE}",
        count(most),
        if key == "net.width" { "wide" } else { "simulations" }
    );
    Ok(())
}

pub(super) fn searches(
    board: &Game,
    mcts: Option<MctsSettings>,
    minimax: Option<MinimaxSettings>,
    games: u64,
) -> Result<()> {
    let simulations = mcts.map_or(0, |mcts| mcts.simulations);
    require!(
        simulations <= SIMULATIONS,
        "the browser takes up to {} simulations; {ELSEWHERE}",
        count(SIMULATIONS)
    );
    require!(games <= GAMES, "the browser takes up to {} games; {ELSEWHERE}", count(GAMES));
    require!(
        games * simulations <= SIMULATIONS_TIMES_GAMES,
        "for {} games, use at most {} simulations; {ELSEWHERE}",
        count(games),
        count(SIMULATIONS_TIMES_GAMES / games)
    );
    // The limits above suit positions that have about a move for each stick.
    let cost = breadth(board).div_ceil(STICKS).max(1);
    let affordable = SIMULATIONS.min(SIMULATIONS_TIMES_GAMES / games.max(1)) / cost;
    require!(
        simulations <= affordable,
        "with as many moves as {board} has, use at most {} simulations; {ELSEWHERE}",
        count(affordable)
    );
    let depth = if breadth(board) > MOVES_FOR_DEPTH { 1 } else { DEPTH_ON_LARGE_BOARDS };
    require!(
        minimax
            .and_then(|minimax| minimax.exact_depth())
            .is_none_or(|own| own <= depth || board.size().fits_graph()),
        "on a board this large the browser takes minimax to depth {depth}; leave the depth out, or use fewer sticks; {ELSEWHERE}"
    );
    let (nodes, affordable) = (
        minimax.and_then(|minimax| minimax.nodes).unwrap_or(0),
        (NODES_TIMES_GAMES / games.max(20)).max(MinimaxSettings::default().budget()),
    );
    require!(
        nodes <= affordable,
        "for {} games, use at most {} nodes; {ELSEWHERE}",
        count(games),
        count(affordable)
    );
    Ok(())
}

/// How many positions an agent is scored on.
pub(super) fn sample(agent: &dyn Agent) -> u64 {
    if agent.is_instant() { 50_000 } else { 2_000 }
}

pub(super) fn verify_budget(agent: &dyn Agent) -> u64 {
    if agent.is_instant() { 20_000 } else { 500 }
}

pub(super) fn overlay(runs: usize) -> Result<()> {
    require!(runs <= OVERLAID_RUNS, "the browser overlays up to {OVERLAID_RUNS} runs; {ELSEWHERE}");
    Ok(())
}

/// For a study or a tournament whose results are to be read.
pub(super) fn report(jobs: usize, games: u64) -> Result<()> {
    require!(
        jobs <= REPORTED_JOBS && games <= REPORTED_GAMES,
        "the browser reads the results of up to {} runs or pairings, and {} games; use `nim-arena report`",
        count(REPORTED_JOBS as u64),
        count(REPORTED_GAMES)
    );
    Ok(())
}

/// The first piles of `board`, as many as the browser takes.
pub(super) fn piles_within(board: &Game) -> Vec<u64> {
    if board.rules().heaps().is_none() {
        let first = |piles| Game::new(&board.piles()[..piles], board.play(), board.rules().clone()).ok();
        let mut boards = (1..=board.piles().len().min(PILES)).rev().filter_map(first);
        if let Some(fitting) = boards.find(|smaller| game(smaller).is_ok()) {
            return fitting.piles().to_vec();
        }
        if board.rules().is_textual() {
            return board.rules().default_board().unwrap_or_default();
        }
    }
    let mut room = STICKS;
    let fitting = board.piles().iter().take(PILES).map_while(|&pile| {
        let kept = (pile <= room || room == STICKS).then(|| pile.min(room))?;
        room -= kept;
        Some(kept)
    });
    fitting.collect()
}

/// For a brain that is to be opened.
pub(super) fn brain(config: &Config) -> Result<()> {
    let board = config.game();
    let is_unlisted = board.piles().len() <= PILES
        && board.start().sticks() <= STICKS_OF_UNLISTED_BOARD.into()
        && !config.is_measured_exactly();
    if !is_unlisted {
        game(board)?;
    }
    config.second_learner()?.as_ref().map_or(Ok(()), brain)?;
    if let Some(limit) = config.learner().past_browser_limit() {
        return Err(bad_input!("the browser takes {limit}; {ELSEWHERE}"));
    }
    memory(config, if is_unlisted { MEMORY_BYTES_UNLISTED } else { MEMORY_BYTES })
}

fn memory(config: &Config, limit: f64) -> Result<()> {
    require!(
        config.bytes_needed()? <= limit,
        "this brain needs {}, and the browser takes up to {}; {ELSEWHERE}",
        text::bytes(config.bytes_needed()?),
        text::bytes(limit)
    );
    Ok(())
}

/// Whether a preset is worth offering, by checks that list no board.
pub(super) fn is_offered(config: &Config) -> bool {
    let (rules, start) = (config.game().rules(), config.game().start());
    rules.size(&start) <= rules.description().most_in_browser[0].into()
        && config.learner().past_browser_limit().is_none()
}

pub(super) fn training(config: &Config) -> Result<()> {
    game(config.game())?;
    brain(config)?;
    memory(config, MEMORY_BYTES)?;
    let (mcts, minimax) = config.searches();
    searches(config.game(), mcts, minimax, config.measured_games())?;
    require!(
        config.training.episodes.is_none_or(|episodes| episodes <= EPISODES),
        "the browser takes up to {} episodes; {ELSEWHERE}",
        count(EPISODES)
    );
    config.second_learner()?.as_ref().map_or(Ok(()), training)?;
    config.check()
}
