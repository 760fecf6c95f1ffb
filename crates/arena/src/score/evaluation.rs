//! Chooses how much of a board to score an agent on, and scores it there.

use foldhash::HashSet;

use super::accuracy::{Coverage, EvalOptions, Evaluation, Sampling, SmallPositions, Split};
use super::examiner::Examiner;
use crate::positions::source::PositionSource;
use games::Game;
use games::agent::Agent;
use games::error::{Result, bad_input, require};
use games::parallel::Stop;
use games::text;
use solver::Oracle;

/// Boards up to these sizes are scored in full unless a sample is asked for.
pub const EXACT_FOR_SEARCHES: f64 = 150_000.0;
const EXACT_FOR_INSTANT_AGENTS: f64 = 30_000_000.0;
pub const DEFAULT_SAMPLE: usize = 2_000;
pub const MAX_SAMPLE: u64 = 100_000_000;
const MAX_MISTAKES: usize = 1_000_000;

/// Scores `agent` against perfect play in `game`, on the current rayon pool.
pub fn evaluate(agent: &dyn Agent, game: &Game, options: &EvalOptions) -> Result<Evaluation> {
    evaluate_until(agent, game, options, &Stop::default())
}

pub fn evaluate_until(
    agent: &dyn Agent,
    game: &Game,
    options: &EvalOptions,
    stop: &Stop,
) -> Result<Evaluation> {
    evaluate_with_progress(agent, game, options, stop, |_, _| ())
}

/// As [`evaluate`], but calls `progress` now and then, from any thread, with the positions done and the total.
pub fn evaluate_with_progress(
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
    game.check_parts()?;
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
        PositionSource::draws(game, &oracle, count, options.seed).excluding(exclude).without_repeats(stop)
    };
    let source = match options.coverage {
        _ if let Some(positions) = &options.positions => {
            let positions = Vec::from_iter(positions.iter().map(|at| game.rules().adopt(at.clone())));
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
    let mut examiner = Examiner::new(agent, game, options, stop)?;
    let mut evaluation = match by_split(&mut examiner, &source, options, &progress)? {
        Some(evaluation) => evaluation,
        None => examiner.score(&source, options, &progress)?,
    };
    if options.small_positions
        && source.sampling.is_some_and(|sampling| sampling != Sampling::Stratified)
        && game.check_playable().is_ok()
    {
        let further = evaluation.options_for_more(options);
        evaluation.small_positions =
            examiner.score_small_positions(&oracle, evaluation.positions, &further)?;
    }
    Ok(Evaluation { reused: examiner.finish()?, ..evaluation })
}

/// The evaluation of the first split that has a winning position, with the figures of the others. None if none has.
fn by_split(
    examiner: &mut Examiner,
    all: &PositionSource,
    options: &EvalOptions,
    progress: &(impl Fn(usize, usize) + Sync),
) -> Result<Option<Evaluation>> {
    let (mut leading, mut splits) = (None::<Evaluation>, Vec::new());
    for (name, positions) in &options.splits {
        let source = PositionSource::listed(examiner.game, &all.oracle, positions.clone())
            .excluding(options.exclude.as_ref());
        if (0..source.count).all(|number| source.position(number).is_none()) {
            continue;
        }
        let further = leading.as_ref().map(|first| first.options_for_more(options));
        examiner.label(further.as_ref().map(|_| &**name));
        let scored = examiner.score(&source, further.as_ref().unwrap_or(options), progress)?;
        let Evaluation { accuracy, positions, wrong_positions, .. } = scored;
        splits.push(Split { split: name.clone(), accuracy, positions, wrong_positions });
        leading.get_or_insert(scored);
    }
    Ok(leading.map(|evaluation| Evaluation { splits: Some(splits), ..evaluation }))
}

/// Scores the positions with the fewest sticks and piles, as a sample is followed by.
pub fn score_small_positions(
    agent: &dyn Agent,
    game: &Game,
    options: &EvalOptions,
    stop: &Stop,
) -> Result<Option<SmallPositions>> {
    Examiner::new(agent, game, options, stop)?.score_small_positions(&Oracle::new(game)?, u64::MAX, options)
}
