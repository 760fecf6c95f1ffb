//! The tasks of the suite, and their positions. Nothing here may change under the same [`ID`]: a test pins the hash.

use foldhash::HashSet;

use agents::config::Config;
use agents::learners::held_out::HeldOut;
use arena::positions::candidates::fingerprint;
use arena::positions::source::PositionSource;
use arena::positions::stratified::after_random_play;
use arena::score::accuracy::{EvalOptions, OnIllegal, Sampling};
use arena::score::examiner::Examiner;
use games::agent::random::Random;
use games::error::Result;
use games::parallel::Stop;
use games::{Game, Play, Position};
use games::{files, text};
use solver::Oracle;

pub(crate) const ID: &str = "nim-arena-suite-1";
/// What a learner from rewards may play on a task's training board.
pub(crate) const EPISODES: u64 = 10_000;
/// It picks the positions, and the ones that are held out.
const SEED: u64 = 2027;
const HELD_OUT: f64 = 0.2;

#[derive(Clone, Copy)]
pub struct Size {
    pub name: &'static str,
    /// The most that a task has of each. The quick ones are the first of the full ones.
    positions: usize,
    games: usize,
    pub seeds: &'static [u64],
}

pub(crate) const FULL: Size = Size { name: "full", positions: 500, games: 100, seeds: &[1, 2, 3] };
pub(crate) const QUICK: Size = Size { name: "quick", positions: 40, games: 3, seeds: &[1] };

/// Where a task's positions come from. Those that its training may show are then left out.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    /// The held-out ones of the training board.
    HeldOut,
    /// All of the test board's, in a random order.
    Listed,
    Uniform,
    RandomPlay,
    /// Those in which every move that wins normal play loses misère play.
    Exceptions,
}

pub struct TaskSpec {
    pub name: &'static str,
    pub question: &'static str,
    rules: &'static str,
    play: Play,
    /// The training board, and the test board.
    boards: [&'static str; 2],
    source: Source,
}

pub const TASKS: [TaskSpec; 10] = {
    use {Play::*, Source::*};
    const fn task(
        name: &'static str,
        question: &'static str,
        (rules, play): (&'static str, Play),
        boards: [&'static str; 2],
        source: Source,
    ) -> TaskSpec {
        TaskSpec { name, question, rules, play, boards, source }
    }
    const NIM: (&str, Play) = ("nim", Normal);
    const FIVE: &str = "7,7,7,7,7";
    const TWELVE: &str = "7,7,7,7,7,7,7,7,7,7,7,7";
    [
        task(
            "held-out",
            "Does it play positions of its own board that it was never shown?",
            NIM,
            ["1,3,5,7,9,11"; 2],
            HeldOut,
        ),
        task("more-piles", "Does it play more piles than it has seen?", NIM, [FIVE, TWELVE], Uniform),
        task(
            "larger-piles",
            "Does it play larger piles than it has seen?",
            NIM,
            [FIVE, "31,31,31,31,31"],
            Uniform,
        ),
        task(
            "more-and-larger",
            "Does it play more piles that are also larger?",
            NIM,
            [FIVE, "31,31,31,31,31,31,31,31,31,31,31,31"],
            Uniform,
        ),
        task(
            "misere",
            "Does it know where misère play needs another move than normal play?",
            ("nim", Misere),
            [FIVE, TWELVE],
            Exceptions,
        ),
        task(
            "kayles",
            "Does it add up rows whose values are irregular?",
            ("kayles", Normal),
            ["12,12", "12,12,12,12"],
            RandomPlay,
        ),
        task(
            "moore",
            "Does it learn a law that counts modulo 3?",
            ("moore:2", Normal),
            [FIVE, "7,7,7,7,7,7,7,7"],
            Uniform,
        ),
        task(
            "wythoff",
            "Does it extend a law of the golden ratio?",
            ("wythoff", Normal),
            ["20,20", "40,40"],
            Listed,
        ),
        task(
            "chomp",
            "Does it play a larger bar of a game with no known law?",
            ("chomp", Misere),
            ["5x6", "7x8"],
            Listed,
        ),
        task(
            "sprouts",
            "Does it play more spots than it has seen?",
            ("sprouts", Normal),
            ["0*3", "0*5"],
            RandomPlay,
        ),
    ]
};

pub struct Task {
    pub spec: &'static TaskSpec,
    pub train: Game,
    pub test: Game,
    pub oracle: Oracle,
    /// Smallest first.
    pub positions: Vec<Position>,
    /// Whether those are all that the task could ask.
    pub is_exact: bool,
    /// The positions that whole games are played from.
    pub starts: Vec<Position>,
}

impl TaskSpec {
    pub fn find(typed: &str) -> Result<&'static str> {
        text::choose(typed, &TASKS.each_ref().map(|task| (task.name, task.name)))
    }
}

impl Task {
    pub fn new(spec: &'static TaskSpec, size: Size) -> Result<Self> {
        let [train, test] =
            spec.boards.map(|board| Game::from_position(board, spec.play, spec.rules.parse()?));
        let (train, test) = (train?, test?);
        let (oracle, positions, starts) = (Oracle::new(&test)?, Vec::new(), Vec::new());
        let mut task = Self { spec, train, test, oracle, positions, is_exact: false, starts };
        let mut positions = task.candidates(size.positions + 1)?;
        task.is_exact = positions.len() <= size.positions;
        positions.truncate(size.positions);
        task.starts = positions.iter().take(size.games).cloned().collect();
        positions.sort_by_cached_key(|position| (task.test.rules().size(position), position.clone()));
        Ok(Self { positions, ..task })
    }

    /// The first `count` of the won positions that training may not show.
    fn candidates(&self, count: usize) -> Result<Vec<Position>> {
        let (game, oracle, held_out) = (&self.test, &self.oracle, self.held_out());
        let shuffled = |mut positions: Vec<Position>| {
            positions.sort_by_cached_key(fingerprint);
            Box::new(positions.into_iter()) as Box<dyn Iterator<Item = Position>>
        };
        let source = match self.spec.source {
            Source::Uniform => PositionSource::draws(game, oracle, 0, SEED),
            _ => PositionSource::new(game, oracle, 0, Some((Sampling::RandomPlay, SEED)), |_, rng| {
                after_random_play(game, rng)
            }),
        };
        let drawn = match self.spec.source {
            Source::HeldOut | Source::Listed => {
                shuffled(game.index()?.ids().map(|id| game.built_index().position(id)).collect())
            }
            Source::Exceptions => {
                let (piles, largest) = (game.piles().len(), game.piles()[0]);
                let beside_ones = |ones| {
                    (2..=largest).map(move |size| Position::new(&[vec![1; ones], vec![size]].concat()))
                };
                shuffled((0..piles).flat_map(beside_ones).collect())
            }
            Source::Uniform | Source::RandomPlay => {
                Box::new((0..).filter_map(|number| source.position(number)))
            }
        };
        let (is_shown, mut seen) = (self.train.reach(), HashSet::default());
        // Where a winning move leads onto the training board, a table of that board would find it.
        let is_new = |at: &Position| match held_out {
            Some(held_out) => held_out.contains(at),
            None => !is_shown(at) && !oracle.winning_moves(at).iter().any(|&won| is_shown(&at.after(won))),
        };
        Ok(drawn
            .filter(|at| !game.is_over(at) && oracle.mover_wins(at) && is_new(at) && seen.insert(at.clone()))
            .take(count)
            .collect())
    }

    /// `base` with the board, the budget and the held-out positions that every learner gets.
    pub fn training(&self, base: &Config, seed: u64) -> Config {
        let mut config = Config { seed, game: self.train.clone(), ..base.clone() };
        let (training, measure) = (&mut config.training, &mut config.measure);
        (training.episodes, training.held_out_seed) = (Some(EPISODES), Some(SEED));
        training.held_out = if self.spec.source == Source::HeldOut { HELD_OUT } else { 0.0 };
        (measure.every, measure.sample, measure.games, measure.thresholds) =
            (Some(EPISODES), 1, Some(1), Vec::new());
        config
    }

    pub fn held_out(&self) -> Option<HeldOut> {
        HeldOut::new(&self.training(&Config::default(), 0))
    }

    pub fn source(&self) -> PositionSource<'_> {
        PositionSource::listed(&self.test, &self.oracle, self.positions.clone())
    }

    /// An illegal answer counts as wrong, and the first mistake is the smallest. Where the order of the piles matters,
    /// each position is asked in one random order.
    pub fn options(&self) -> EvalOptions {
        let probes = self.positions.len().div_ceil(4);
        EvalOptions {
            mistakes: 1,
            on_illegal: OnIllegal::Wrong,
            probes,
            most_orders: 0,
            ..EvalOptions::default()
        }
    }

    pub fn chance(&self) -> Result<f64> {
        let (options, stop) = (self.options(), Stop::default());
        let mut examiner = Examiner::new(&Random, &self.test, &options, &stop)?;
        Ok(examiner.score(&self.source(), &options, &|_, _| ())?.accuracy)
    }
}

/// Of every task's boards and positions, and of the budget.
pub(crate) fn hash(tasks: &[Task], size: Size) -> String {
    let of_task = |task: &Task| {
        let rules = task.test.rules();
        let texts =
            task.positions.iter().chain(&task.starts).map(|position| rules.text(&rules.written(position)));
        format!(
            "{} {} {} {}",
            task.spec.name,
            task.train.settings(),
            task.test.settings(),
            text::join(texts, " ")
        )
    };
    files::checksum(&format!(
        "{ID} {EPISODES} {:?} {}",
        size.seeds,
        text::join(tasks.iter().map(of_task), "\n")
    ))
}
