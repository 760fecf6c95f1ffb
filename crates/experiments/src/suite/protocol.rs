//! The tasks of the suite, and their positions. Nothing here may change under the same [`ID`]: a test pins the positions.

use foldhash::HashSet;

use super::results::TaskResults;
use agents::config::Config;
use arena::positions::source::PositionSource;
use arena::score::accuracy::{EvalOptions, OnIllegal};
use games::agent::Agent;
use games::agent::random::Random;
use games::error::Result;
use games::rng::{Purpose, Rng};
use games::{Game, Play, Position};
use games::{files, text};
use solver::Oracle;

pub(crate) const ID: &str = "nim-arena-suite-2";
/// What a learner from rewards may play on a task's training board.
pub(crate) const EPISODES: u64 = 10_000;
/// It picks the positions.
const SEED: u64 = 2027;
/// Rows are compared on this many blocks of positions.
const BLOCKS: u64 = 20;

#[derive(Clone, Copy)]
pub struct Size {
    pub name: &'static str,
    /// How many each task has. The quick ones are the first of the full ones.
    positions: usize,
    games: usize,
    /// A learner's, unless another number is chosen.
    pub seeds: u64,
}

pub(crate) const FULL: Size = Size { name: "full", positions: 500, games: 100, seeds: 10 };
pub(crate) const QUICK: Size = Size { name: "quick", positions: 200, games: 3, seeds: 3 };

#[derive(Debug)]
pub struct TaskSpec {
    pub name: &'static str,
    question: &'static str,
    rules: &'static str,
    /// The training board and the test board, and then those of the development split.
    boards: [[&'static str; 2]; 2],
}

pub const TASKS: [TaskSpec; 8] = [
    TaskSpec {
        name: "more-piles",
        question: "Does it play more piles than it has seen?",
        rules: "nim",
        boards: [["5x15", "21x15"], ["4x14", "17x14"]],
    },
    TaskSpec {
        name: "larger-piles",
        question: "Does it play larger piles than it has seen?",
        rules: "nim",
        boards: [["5x15", "5x255"], ["4x15", "4x200"]],
    },
    TaskSpec {
        name: "more-and-larger",
        question: "Does it play more piles that are also larger?",
        rules: "nim",
        boards: [["5x15", "12x127"], ["4x15", "9x100"]],
    },
    TaskSpec {
        name: "kayles",
        question: "Does it add up rows whose values are irregular?",
        rules: "kayles",
        boards: [["2x16", "18x16"], ["2x14", "15x14"]],
    },
    TaskSpec {
        name: "moore",
        question: "Does it learn a law that counts modulo 3?",
        rules: "moore:2",
        boards: [["5x7", "41x7"], ["6x6", "32x6"]],
    },
    TaskSpec {
        name: "wythoff",
        question: "Does it extend a law of the golden ratio?",
        rules: "wythoff",
        boards: [["60,60", "5000,5000"], ["45,45", "2000,2000"]],
    },
    TaskSpec {
        name: "cram",
        question: "Does it add up shapes that are larger than any that it has seen?",
        rules: "cram",
        boards: [["4x4", "5x5+5x5+5x5+5x5+5x5+5x5"], ["3x5", "4x6+4x6+4x6+4x6+4x6"]],
    },
    TaskSpec {
        name: "sprouts",
        question: "Does it add up lands that are larger than any that it has seen?",
        rules: "sprouts",
        boards: [["0*3+0*2", "0*5+0*5+0*5+0*5+0*5+0*5"], ["0*3", "0*4+0*4+0*4+0*4+0*5"]],
    },
];

pub struct Task {
    pub spec: &'static TaskSpec,
    pub train: Game,
    pub test: Game,
    pub oracle: Oracle,
    /// Smallest first.
    pub positions: Vec<Position>,
    /// The positions that whole games are played from.
    pub starts: Vec<Position>,
}

impl TaskSpec {
    pub fn find(typed: &str) -> Result<&'static str> {
        text::choose(typed, &TASKS.each_ref().map(|task| (task.name, task.name)))
    }

    fn game(&self, board: &str) -> Result<Game> {
        Game::from_position(board, Play::Normal, self.rules.parse()?)
    }
}

/// What is left of a sum once its equal piles have cancelled in pairs.
pub(super) fn unpaired(position: &Position) -> Vec<u64> {
    let runs = position.piles().chunk_by(|one, other| one == other);
    runs.filter(|run| run.len() % 2 == 1).map(|run| run[0]).collect()
}

impl Task {
    pub fn new(spec: &'static TaskSpec, size: Size, is_development: bool) -> Result<Self> {
        let [train, test] = spec.boards[usize::from(is_development)].map(|board| spec.game(board));
        let (train, test) = (train?, test?);
        let (oracle, positions, starts) = (Oracle::new(&test)?, Vec::new(), Vec::new());
        let task = Self { spec, train, test, oracle, positions, starts };
        let tuned_on = (!is_development).then(|| spec.game(spec.boards[1][1])).transpose()?;
        let (mut positions, mut results) = (Vec::new(), HashSet::default());
        for number in 0.. {
            let drawn = task.draw(&mut Rng::stream(SEED, Purpose::Sampling, number))?;
            let lost = Vec::from_iter(task.oracle.winning_moves(&drawn).iter().map(|&won| drawn.after(won)));
            // No two positions share an answer, so each rests on lost positions of its own.
            let is_fit = |left: &Position| task.is_far(left, tuned_on.as_ref()) && !results.contains(left);
            if !lost.is_empty() && lost.iter().all(is_fit) {
                results.extend(lost);
                positions.push(drawn);
            }
            if positions.len() == size.positions {
                break;
            }
        }
        let starts = positions[..size.games].to_vec();
        positions.sort_by_cached_key(|position| (task.test.rules().size(position), position.clone()));
        Ok(Self { positions, starts, ..task })
    }

    /// Each pile gets a size of its own. In a game of texts, each component gets four random moves on average.
    fn draw(&self, rng: &mut Rng) -> Result<Position> {
        let (game, start) = (&self.test, self.test.start());
        if game.rules().piles_are_sizes() {
            return Ok(Position::new(&Vec::from_iter(start.piles().iter().map(|&pile| rng.up_to(pile)))));
        }
        (0..4 * start.piles().len()).try_fold(start, |at, _| Ok(at.after(Random.choose(game, &at, rng)?)))
    }

    /// Whether a lost position lies well beyond training, even with its pairs cancelled, and beyond any tuning.
    fn is_far(&self, lost: &Position, tuned_on: Option<&Game>) -> bool {
        let (rules, trained) = (self.test.rules(), self.train.start());
        let is_below = |board: &Game| {
            let (piles, board) = (lost.piles(), board.start());
            rules.piles_are_sizes()
                && piles.len() <= board.piles().len()
                && piles.iter().zip(board.piles()).all(|(pile, bound)| pile <= bound)
        };
        let rest = match rules.heaps() {
            Some(_) => Position::new(&unpaired(lost)),
            None => lost.clone(),
        };
        rules.size(lost) > 3 * rules.size(&trained) / 2
            && (rest.piles().len() > trained.piles().len() + 2
                || rules.size(&rest) > 2 * rules.size(&trained))
            && !tuned_on.is_some_and(is_below)
    }

    /// `base` with the board and the budget that every learner gets.
    pub fn training(&self, base: &Config, seed: u64) -> Config {
        let mut config = Config { seed, game: self.train.clone(), ..base.clone() };
        let (training, measure) = (&mut config.training, &mut config.measure);
        (training.episodes, training.held_out) = (Some(EPISODES), 0.0);
        (measure.every, measure.sample, measure.games, measure.thresholds) =
            (Some(EPISODES), 1, Some(1), Vec::new());
        config
    }

    pub fn source(&self) -> PositionSource<'_> {
        PositionSource::listed(&self.test, &self.oracle, self.positions.clone())
    }

    /// An illegal answer counts as wrong, and the first mistake is the smallest. Where the order of the piles matters,
    /// each position is asked in one random order.
    pub fn options(&self) -> EvalOptions {
        EvalOptions {
            mistakes: 1,
            on_illegal: OnIllegal::Wrong,
            probes: self.positions.len().div_ceil(4),
            most_orders: 0,
            blocks: BLOCKS,
            ..EvalOptions::default()
        }
    }

    /// Its part of the results, with no score yet.
    pub fn column(&self) -> TaskResults {
        let (rules, all) = (self.test.rules(), || self.positions.iter());
        let wins = |at: &Position| self.oracle.winning_moves(at);
        let chance = all().map(|at| wins(at).len() as f64 / rules.move_count(at) as f64).sum::<f64>();
        let texts = all().chain(&self.starts).map(|position| rules.text(&rules.written(position)));
        TaskResults {
            name: self.spec.name.to_owned(),
            question: self.spec.question.to_owned(),
            trained_on: self.train.to_string(),
            tested_on: self.test.shown_board(),
            positions: self.positions.len() as u64,
            lost_positions: Some(all().map(|at| wins(at).len() as u64).sum()),
            checksum: Some(files::checksum(&text::join(texts, " "))),
            games: self.starts.len() as u64,
            chance: chance / self.positions.len() as f64,
            ..TaskResults::default()
        }
    }
}

/// Of all that decides the positions and the budget.
pub(crate) fn hash(size: Size, is_development: bool) -> String {
    let of_task = |task: &TaskSpec| format!("{} {} {:?}", task.name, task.rules, task.boards);
    let (Size { positions, games, .. }, tasks) = (size, text::join(TASKS.iter().map(of_task), "\n"));
    files::checksum(&format!("{ID} {EPISODES} {SEED} {positions} {games} {is_development} {tasks}"))
}
