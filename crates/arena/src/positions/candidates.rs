//! Winning positions that a uniform sample would miss. Each can be reached from the board.

use std::collections::VecDeque;
use std::iter::successors;

use foldhash::HashSet;

use games::agent::Agent;
use games::agent::random::Random;
use games::error::Result;
use games::rng::{Purpose, Rng, scramble};
use games::{Game, MAX_LISTED_MOVES, Position, Reach, small_positions};
use solver::Oracle;

/// A position counts against a budget once more for each this many moves and piles.
const MOVES_PER_UNIT: u64 = 500;
/// A strategy gives up after this many draws for each unit of its budget, since draws may be lost or repeat.
const DRAWS_PER_UNIT: u64 = 16;
/// An endgame starts this many moves before the end of a random game.
const ENDGAME_MOVES: usize = 12;
const POSITIONS_PER_ENDGAME: usize = 256;
/// The random games that are played for their endgames hold this many piles in all, for each unit of the budget.
const PLAYED_PILES_PER_UNIT: u64 = 200;

/// A way to choose positions.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Strategy {
    FewestSticks,
    FewestPiles,
    Endgames,
    EqualPiles,
    FewSizes,
    RandomScale,
    RandomPlay,
}

impl Strategy {
    /// Those that give small positions. In Nim, the fewest sticks are the endgames.
    pub fn small(game: &Game) -> &'static [Self] {
        match game.rules() {
            rules if rules.reaches_all_below() => &[Self::FewestSticks, Self::FewestPiles],
            rules if !rules.piles_are_sizes() => &[Self::Endgames],
            _ => &[Self::FewestSticks, Self::FewestPiles, Self::Endgames],
        }
    }

    pub fn all(game: &Game) -> impl Iterator<Item = Self> {
        let others = [Self::EqualPiles, Self::FewSizes, Self::RandomScale, Self::RandomPlay];
        // Where piles are not sizes, only play shows what a board reaches.
        Self::small(game).iter().copied().chain(others.into_iter().skip(if !game.rules().piles_are_sizes() {
            3
        } else {
            0
        }))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::FewestSticks => "fewest sticks",
            Self::FewestPiles => "fewest piles",
            Self::Endgames => "endgames",
            Self::EqualPiles => "equal piles",
            Self::FewSizes => "two or three sizes",
            Self::RandomScale => "random scale",
            Self::RandomPlay => "random play",
        }
    }
}

/// Stands for a position in a set of those seen, and seeds what is random about it.
pub fn fingerprint(position: &Position) -> u64 {
    position.piles().iter().fold(0, |hash, &pile| scramble(hash ^ pile))
}

/// How much of a budget it takes to ask an agent about `position`.
pub(crate) fn cost(game: &Game, position: &Position) -> u64 {
    let moves = game.rules().move_count(position).min(MAX_LISTED_MOVES.into()) as u64;
    1 + (moves + position.piles().len() as u64) / MOVES_PER_UNIT
}

/// The positions of one board that each strategy gives.
pub(crate) struct Candidates<'a> {
    game: &'a Game,
    oracle: &'a Oracle,
    board: Position,
    pub reach: Reach<'a>,
    seed: u64,
}

impl<'a> Candidates<'a> {
    pub fn new(game: &'a Game, oracle: &'a Oracle, seed: u64) -> Result<Self> {
        game.check_playable()?;
        Ok(Self { game, oracle, board: game.start(), reach: Reach::new(game), seed })
    }

    /// The winning positions of `strategy` that are not in `seen`, as far as `budget` goes.
    pub fn of<'s>(
        &'s self,
        strategy: Strategy,
        budget: u64,
        seen: &'s mut HashSet<u64>,
    ) -> impl Iterator<Item = Position> + 's {
        let (board, mut rng) = (&self.board, Rng::stream(self.seed, Purpose::Hunting, strategy as u64));
        let drawn: Box<dyn Iterator<Item = Position> + 's> = match strategy {
            Strategy::FewestSticks => Box::new(small_positions::by_sticks(board)),
            Strategy::FewestPiles => Box::new(small_positions::by_piles(board)),
            Strategy::EqualPiles => Box::new(small_positions::equal_piles(board)),
            Strategy::FewSizes => Box::new(std::iter::repeat_with(move || few_sizes(board, &mut rng))),
            Strategy::RandomScale => Box::new(std::iter::repeat_with(move || random_scale(board, &mut rng))),
            Strategy::Endgames => Box::new(self.endgames(budget, rng)),
            Strategy::RandomPlay => Box::new(self.random_games(rng).flatten()),
        };
        let is_played = matches!(strategy, Strategy::Endgames | Strategy::RandomPlay);
        self.among(drawn.map(move |position| (position, is_played)), budget, seen)
    }

    /// The same for any positions, each with whether it is already known to be reachable.
    pub fn among<'s>(
        &'s self,
        drawn: impl Iterator<Item = (Position, bool)> + 's,
        budget: u64,
        seen: &'s mut HashSet<u64>,
    ) -> impl Iterator<Item = Position> + 's {
        let drawn = within(drawn, budget * DRAWS_PER_UNIT, |(at, _)| 1 + at.piles().len() as u64 / 32);
        let winning = drawn
            .filter(|(at, is_reached)| *is_reached || self.reach.surely_includes(at))
            .map(|(position, _)| self.game.rules().adopt(position))
            .filter(|at| !self.game.is_over(at) && self.oracle.mover_wins(at));
        within(winning.filter(|at| seen.insert(fingerprint(at))), budget, |at| cost(self.game, at))
    }

    fn random_games(&self, mut seeds: Rng) -> impl Iterator<Item = impl Iterator<Item = Position>> {
        std::iter::repeat_with(move || {
            let mut rng = Rng::new(seeds.up_to(u64::MAX));
            successors(Some(self.board.clone()), move |at| {
                Some(at.after(Random.choose(self.game, at, &mut rng).ok()?))
            })
        })
    }

    /// The last positions of random games, and what follows from them.
    fn endgames(&self, budget: u64, rng: Rng) -> impl Iterator<Item = Position> {
        let slowness = 1 + self.game.rules().texts().map_or(0, |texts| texts.move_cost(&self.board));
        let tails = self.random_games(rng).map(move |positions| {
            let (mut tail, mut work) = (VecDeque::new(), 0);
            for position in positions {
                work += slowness * (1 + position.piles().len() as u64);
                tail.push_front(position);
                tail.truncate(ENDGAME_MOVES);
            }
            (tail, work)
        });
        let mut visited = HashSet::default();
        within(tails, budget * PLAYED_PILES_PER_UNIT, |(_, work)| *work).flat_map(move |(mut open, _)| {
            let mut found = Vec::new();
            while let Some(position) = open.pop_front().filter(|_| found.len() < POSITIONS_PER_ENDGAME) {
                if visited.insert(fingerprint(&position)) {
                    let moves = self.game.rules().moves(&position).take(POSITIONS_PER_ENDGAME);
                    moves.for_each(|action| open.push_front(position.after(action)));
                    found.push(position);
                }
            }
            found
        })
    }
}

/// The first of `items`, until their costs add up to `budget`. No later one is drawn.
fn within<T>(
    mut items: impl Iterator<Item = T>,
    budget: u64,
    cost: impl Fn(&T) -> u64,
) -> impl Iterator<Item = T> {
    let mut spent = 0;
    std::iter::from_fn(move || (spent < budget).then(|| items.next())?.inspect(|item| spent += cost(item)))
        .fuse()
}

/// A pile size up to `largest`, whose number of binary digits is uniform.
fn scale(largest: u64, rng: &mut Rng) -> u64 {
    largest.min((2 << rng.up_to(largest.ilog2().into())) - 1)
}

fn few_sizes(board: &Position, rng: &mut Rng) -> Position {
    let (bounds, mut piles) = (board.piles(), Vec::new());
    let mut ends = Vec::from_iter((0..2 + rng.below(2)).map(|_| 1 + rng.below(bounds.len())));
    ends.sort_unstable();
    for end in ends {
        piles.resize(end, 1 + rng.up_to(bounds[end - 1] - 1));
    }
    Position::new(&piles)
}

fn random_scale(board: &Position, rng: &mut Rng) -> Position {
    let bounds = &board.piles()[..=rng.below(board.piles().len())];
    let largest = scale(bounds[0], rng);
    Position::new(&Vec::from_iter(bounds.iter().map(|&bound| 1 + rng.up_to(bound.min(largest) - 1))))
}
