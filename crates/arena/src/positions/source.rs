//! Chooses the positions that an agent is scored on.

use foldhash::HashSet;
use rayon::prelude::*;

use super::candidates::fingerprint;
use super::stratified::{self, after_random_play, after_random_splits};
use crate::score::accuracy::Sampling;
use games::error::Result;
use games::parallel::Stop;
use games::rng::{Purpose, Rng};
use games::{Game, Id, Position, PositionCount};
use solver::Oracle;

/// A draw is abandoned after this many positions in a row that are losing or terminal.
const TRIES: usize = 200;
/// A board too large to count may have fewer winning positions than were requested, so its sample ends after this
/// many draws for each requested position.
const MAX_DRAWS_PER_POSITION: usize = 4;
/// How many draws are made in parallel between checks for duplicates.
const WAVE: usize = 1 << 16;

/// Gives a winning, non-terminal position for each number, or none for some numbers.
pub struct PositionSource<'a> {
    pub oracle: Oracle,
    pub count: usize,
    /// None if the source is not a sample.
    pub sampling: Option<Sampling>,
    game: &'a Game,
    seed: u64,
    draw: Draw<'a>,
    /// For each number, whether an earlier one has the same position. Empty if duplicates are allowed.
    repeats: Vec<bool>,
    /// Whether lost and terminal positions are given too.
    any_outcome: bool,
    /// A board whose positions are left out.
    excluded: Option<Game>,
}

type Draw<'a> = Box<dyn Fn(usize, &mut Rng) -> Position + Sync + 'a>;

impl<'a> PositionSource<'a> {
    /// Independent draws, unless there is no `sampling`. `draw` must give positions that the oracle covers.
    pub fn new(
        game: &'a Game,
        oracle: &Oracle,
        count: usize,
        sampling: Option<(Sampling, u64)>,
        draw: impl Fn(usize, &mut Rng) -> Position + Sync + 'a,
    ) -> Self {
        let ((sampling, seed), oracle, draw) = (sampling.unzip(), oracle.clone(), Box::new(draw));
        Self {
            oracle,
            count,
            sampling,
            game,
            seed: seed.unwrap_or(0),
            draw,
            repeats: Vec::new(),
            any_outcome: false,
            excluded: None,
        }
    }

    pub fn all(game: &'a Game, oracle: &Oracle) -> Result<Self> {
        let index = game.needed_index()?;
        Ok(Self::new(game, oracle, index.len(), None, |number, _| index.position(number as Id)))
    }

    pub fn listed(game: &'a Game, oracle: &Oracle, positions: Vec<Position>) -> Self {
        Self::new(game, oracle, positions.len(), None, move |number, _| positions[number].clone())
    }

    pub fn stratified(game: &'a Game, oracle: &Oracle, count: u64, seed: u64, stop: &Stop) -> Result<Self> {
        let (positions, is_whole) = stratified::positions(game, oracle, count, seed, stop)?;
        Ok(Self {
            sampling: (!is_whole).then_some(Sampling::Stratified),
            ..Self::listed(game, oracle, positions)
        })
    }

    /// `count` different positions, or all of them if the board has no more.
    pub fn sample(game: &'a Game, oracle: &Oracle, count: usize, seed: u64, stop: &Stop) -> Result<Self> {
        Self::draws(game, oracle, count, seed).without_repeats(stop)
    }

    /// The same source with the lost and the terminal positions left in.
    pub fn with_any_outcome(self) -> Self {
        Self { any_outcome: true, ..self }
    }

    /// The same source without the positions that `board` reaches.
    pub fn excluding(self, board: Option<&Game>) -> Self {
        Self { excluded: board.cloned(), ..self }
    }

    pub fn without_repeats(self, stop: &Stop) -> Result<Self> {
        let (game, count, mut source) = (self.game, self.count, self);
        if let Ok(index) = game.index()
            && index.ids().filter(|&id| source.is_wanted(&index.position(id))).nth(count).is_none()
        {
            return Ok(Self {
                any_outcome: source.any_outcome,
                excluded: source.excluded,
                ..Self::all(game, &source.oracle)?
            });
        }
        let is_uniform = source.sampling == Some(Sampling::Positions) && source.excluded.is_none();
        let most_draws = if is_uniform { usize::MAX } else { MAX_DRAWS_PER_POSITION * count };
        let (mut seen, mut repeats) = (HashSet::default(), Vec::new());
        while seen.len() < count && repeats.len() < most_draws {
            stop.check()?;
            let numbers = repeats.len()..repeats.len() + (count - seen.len()).min(WAVE);
            let drawn: Vec<_> = numbers
                .into_par_iter()
                .map(|number| source.position(number).as_ref().map(fingerprint))
                .collect();
            repeats.extend(drawn.into_iter().map(|drawn| drawn.is_some_and(|drawn| !seen.insert(drawn))));
        }
        (source.count, source.repeats) = (repeats.len(), repeats);
        Ok(source)
    }

    /// `count` independent draws, which may repeat.
    pub fn draws(game: &'a Game, oracle: &Oracle, count: usize, seed: u64) -> Self {
        let counted = game.rules().reaches_all_below().then(|| PositionCount::take(&game.start())).flatten();
        let (sampling, draw): (_, Draw) = if let Some(counted) = counted {
            (Sampling::Positions, Box::new(move |_, rng| counted.sample(rng)))
        } else if let Ok(index) = game.index() {
            (Sampling::Positions, Box::new(|_, rng| index.position(rng.below(index.len()) as Id)))
        } else if game.rules().piles_are_sizes() {
            (Sampling::PileSizes, Box::new(|_, rng| scattered(game, rng)))
        } else {
            (Sampling::RandomPlay, Box::new(|_, rng| after_random_play(game, rng)))
        };
        Self::new(game, oracle, count, Some((sampling, seed)), draw)
    }

    pub fn position(&self, number: usize) -> Option<Position> {
        if self.repeats.get(number) == Some(&true) {
            return None;
        }
        let mut rng = Rng::stream(self.seed, Purpose::Sampling, number as u64);
        let draws =
            (0..if self.sampling.is_some() { TRIES } else { 1 }).map(|_| (self.draw)(number, &mut rng));
        draws.map(|position| self.game.rules().adopt(position)).find(|position| self.is_wanted(position))
    }

    fn is_wanted(&self, position: &Position) -> bool {
        self.excluded.as_ref().is_none_or(|board| !board.reach()(position))
            && (self.any_outcome || !self.game.is_over(position) && self.oracle.mover_wins(position))
    }
}

fn scattered(game: &Game, rng: &mut Rng) -> Position {
    let position = Position::new(&Vec::from_iter(game.piles().iter().map(|&pile| rng.up_to(pile))));
    after_random_splits(game, position, rng)
}
