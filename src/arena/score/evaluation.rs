//! Chooses how much of a board to score an agent on, and scores it there.

use foldhash::HashSet;

use super::accuracy::{Coverage, EvalOptions, Evaluation, Sampling, SmallPositions};
use super::questioning;
use super::scorer::{Choice, score_positions};
use crate::agents::Agent;
use crate::arena::positions::candidates::{Candidates, Strategy};
use crate::arena::positions::source::PositionSource;
use crate::error::{Result, bad_input, require};
use crate::game::Game;
use crate::parallel::{Stop, Workers};
use crate::text;
use crate::theory::Oracle;

/// Boards up to these sizes are scored in full unless a sample is asked for.
pub(crate) const EXACT_FOR_SEARCHES: f64 = 150_000.0;
const EXACT_FOR_INSTANT_AGENTS: f64 = 30_000_000.0;
pub(crate) const DEFAULT_SAMPLE: usize = 2_000;
const SMALL_FOR_INSTANT_AGENTS: u64 = 20_000;
pub(crate) const MAX_SAMPLE: u64 = 100_000_000;
const MAX_MISTAKES: usize = 1_000_000;

/// Scores `agent` against perfect play in `game`, on the current rayon pool.
pub fn evaluate(agent: &dyn Agent, game: &Game, options: &EvalOptions) -> Result<Evaluation> {
    evaluate_until(agent, game, options, &Stop::default())
}

pub(crate) fn evaluate_until(
    agent: &dyn Agent,
    game: &Game,
    options: &EvalOptions,
    stop: &Stop,
) -> Result<Evaluation> {
    evaluate_with_progress(agent, game, options, stop, |_, _| ())
}

/// As [`evaluate`], but calls `progress` now and then, from any thread, with the positions done and the total.
pub(crate) fn evaluate_with_progress(
    agent: &dyn Agent,
    game: &Game,
    options: &EvalOptions,
    stop: &Stop,
    progress: impl Fn(usize, usize) + Sync,
) -> Result<Evaluation> {
    require!(
        options.mistakes <= MAX_MISTAKES,
        "at most {} mistakes can be listed",
        text::count(MAX_MISTAKES as u64)
    );
    let exact_up_to = if agent.is_instant_on(game) { EXACT_FOR_INSTANT_AGENTS } else { EXACT_FOR_SEARCHES };
    // Solving the board may list it, which then tells its size.
    let oracle = Oracle::new(game)?;
    let exclude = options.exclude.as_ref();
    if let Some(board) = exclude {
        require!(
            board.rules() == game.rules(),
            "the board to exclude is of {}, and not of {}",
            board.rules(),
            game.rules()
        );
        let is_known = board.rules().reaches_all_below() || board.needed_index().is_ok();
        require!(is_known, "{board} is too large to tell what it reaches; exclude a smaller board");
        require!(
            !board.reach()(&game.start()),
            "{} reaches every position of {game}; exclude a smaller board",
            board.shown_board()
        );
    }
    let sample = |count| {
        PositionSource::sample_with_replacement(game, &oracle, count, options.seed)
            .excluding(exclude)
            .without_repeats(stop)
    };
    let source = match options.coverage {
        _ if let Some(positions) = &options.positions => {
            let (reaches, mut seen) = (game.reach(), HashSet::default());
            if let Some(stranger) = positions.iter().find(|at| !reaches(at) || !oracle.covers(at)) {
                return Err(bad_input!(
                    "{game} does not reach {}; give a board that does",
                    game.rules().shown_position(stranger)
                ));
            }
            PositionSource::listed(
                game,
                &oracle,
                positions.iter().filter(|&at| seen.insert(at)).cloned().collect(),
            )
        }
        Coverage::Auto if !game.size().is_within(exact_up_to) => sample(DEFAULT_SAMPLE)?,
        Coverage::Auto | Coverage::Exact => PositionSource::all(game, &oracle)?,
        Coverage::Sample(count @ 1..=MAX_SAMPLE) => sample(count as usize)?,
        Coverage::Stratified(count) => PositionSource::stratified(game, &oracle, count, options.seed, stop)?,
        Coverage::Sample(_) => {
            return Err(bad_input!("a sample must have 1 to {} positions", text::count(MAX_SAMPLE)));
        }
    };
    let source = source.excluding(exclude);
    let mut evaluation = score(agent, game, &source, options, stop, progress)?;
    let may_have_missed = !evaluation.exact && evaluation.sampling != Some(Sampling::Stratified);
    if options.small_positions && may_have_missed && options.log.is_none() && game.check_playable().is_ok() {
        evaluation.small_positions =
            score_small_positions(agent, game, &source.oracle, evaluation.positions, options, stop)?;
    }
    Ok(evaluation)
}

/// Scores the positions with the fewest sticks and piles. An agent that is not instant gets at most `most` of them.
pub(crate) fn score_small_positions(
    agent: &dyn Agent,
    game: &Game,
    oracle: &Oracle,
    most: u64,
    options: &EvalOptions,
    stop: &Stop,
) -> Result<Option<SmallPositions>> {
    let budget =
        if agent.is_instant_on(game) { SMALL_FOR_INSTANT_AGENTS } else { most.min(DEFAULT_SAMPLE as u64) };
    let (candidates, strategies) = (Candidates::new(game, oracle, options.seed)?, Strategy::small(game));
    let (mut positions, mut seen) = (Vec::new(), HashSet::default());
    for &strategy in strategies {
        positions.extend(candidates.of(strategy, budget / strategies.len() as u64, &mut seen));
    }
    positions.retain(|position| options.exclude.as_ref().is_none_or(|board| !board.reach()(position)));
    if positions.is_empty() {
        return Ok(None);
    }
    positions.sort_by_key(|position| (game.rules().size(position), position.piles().len()));
    let source = PositionSource::listed(game, oracle, positions);
    let Evaluation { accuracy, positions, wrong_positions, mistakes, strata, .. } =
        score(agent, game, &source, &EvalOptions { check_order: false, ..options.clone() }, stop, |_, _| ())?;
    Ok(Some(SmallPositions { accuracy, positions, wrong_positions, mistakes, strata }))
}

pub(crate) fn score(
    agent: &dyn Agent,
    game: &Game,
    source: &PositionSource,
    options: &EvalOptions,
    stop: &Stop,
    progress: impl Fn(usize, usize) + Sync,
) -> Result<Evaluation> {
    if questioning::is_needed(agent, options) {
        return questioning::score(agent, game, source, options, stop, progress);
    }
    let workers = Workers::new(dyn_clone::clone_box(agent));
    score_positions(game, source, options, &workers, progress, |agent, position, rng| {
        stop.check()?;
        Choice::of(&mut **agent, game, position, rng)
    })
}
