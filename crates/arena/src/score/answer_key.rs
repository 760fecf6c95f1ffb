//! Scores a table or a network on its own board, using only the positions' ids. This gives the same accuracy as
//! `evaluate`, and is quick enough to run many times during training.

use std::cmp::Reverse;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::scorer::{Missed, require_winning_positions};
use agents::top_moves::TopMoves;
use agents::values::{OwnScorer, ValueFunction};
use games::error::Result;
use games::parallel::Stop;
use games::{Game, Id, Index, MoveBuffer};
use solver::Oracle;

/// Positions are scored in blocks of consecutive ids, which share most of what they read.
const BLOCK: usize = 128;
/// The most blocks that a thread scores between two checks of a threshold.
const WAVE: usize = 16;

/// It is for one learner, whose version tells whether a block needs scoring again.
pub(crate) struct AnswerKey {
    /// For each position id, whether the player to move loses.
    lost: Vec<bool>,
    /// How many non-terminal positions are wins for the player to move.
    pub winning: u64,
    /// What each block missed when it was last scored, and the version of the values then.
    last_missed: Mutex<Vec<(Missed, Option<u64>)>>,
}

impl AnswerKey {
    pub fn new(game: &Game, oracle: &Oracle) -> Result<Self> {
        let index = game.index()?;
        let ids = index.ids().into_par_iter().with_min_len(8 * BLOCK);
        let lost: Vec<bool> = ids.map(|id| !oracle.mover_wins(&index.position(id))).collect();
        let winning = index.ids().filter(|&id| !lost[id as usize] && !index.is_over(id)).count() as u64;
        require_winning_positions(game, winning)?;
        Ok(Self {
            last_missed: Mutex::new(vec![(Missed::default(), None); lost.len().div_ceil(BLOCK)]),
            lost,
            winning,
        })
    }

    pub fn accuracy(&self, learned: &dyn ValueFunction, stop: &Stop) -> Result<f64> {
        if self.is_told_apart(learned) {
            return Ok(1.0);
        }
        let blocks = Vec::from_iter(0..self.lost.len().div_ceil(BLOCK));
        Ok(self.missed(learned, &blocks, stop)?.accuracy(self.winning))
    }

    /// Whether a table values the move to any lost position above the move to any won one. It then cannot err.
    fn is_told_apart(&self, learned: &dyn ValueFunction) -> bool {
        learned.afterstate_values().is_some_and(|values| {
            values.iter().zip(&self.lost).all(|(&value, &is_lost)| (value > 0.0) == is_lost)
        })
    }

    /// The accuracy in the winning positions among `ids`, if there are any.
    pub fn accuracy_among(
        &self,
        learned: &dyn ValueFunction,
        ids: &[Id],
        stop: &Stop,
    ) -> Result<Option<f64>> {
        let winning = ids.iter().filter(|&&id| self.is_winning(learned.index(), id)).count() as u64;
        let blocks = ids.par_chunks(BLOCK).map_init(
            || Scorer::new(learned),
            |scorer, block| self.missed_among(scorer, block.iter().copied(), stop),
        );
        let missed = blocks.try_reduce(Missed::default, |a, b| Ok(a.plus(b)))?;
        Ok((winning > 0).then(|| missed.accuracy(winning)))
    }

    #[inline]
    fn is_winning(&self, index: &Index, id: Id) -> bool {
        !self.lost[id as usize] && !index.is_over(id)
    }

    /// Whether the accuracy is at least `threshold`. It starts where the most was missed before, goes on where it has
    /// not looked for longest, and stops as soon as the errors put the threshold out of reach.
    pub fn reaches(&self, learned: &dyn ValueFunction, threshold: f64, stop: &Stop) -> Result<bool> {
        let mut blocks = Vec::from_iter(0..self.lost.len().div_ceil(BLOCK));
        {
            let last_missed = self.last_missed.lock().unwrap_or_else(PoisonError::into_inner);
            blocks.sort_unstable_by_key(|&block| {
                (Reverse(last_missed[block].0), last_missed[block].1, Reverse(block))
            });
        }
        let (mut missed, mut rest, mut wave) = (Missed::default(), blocks.as_slice(), 1);
        while !rest.is_empty() && missed.accuracy(self.winning) >= threshold {
            let (next, later) = rest.split_at(wave.min(rest.len()));
            missed = missed.plus(self.missed(learned, next, stop)?);
            (rest, wave) = (later, (2 * wave).min(WAVE * rayon::current_num_threads()));
        }
        Ok(missed.accuracy(self.winning) >= threshold)
    }

    fn missed(&self, learned: &dyn ValueFunction, blocks: &[usize], stop: &Stop) -> Result<Missed> {
        let in_block = |scorer: &mut Scorer, &block: &usize| {
            stop.check()?;
            let ids = (block * BLOCK) as Id..self.lost.len().min((block + 1) * BLOCK) as Id;
            self.missed_among(scorer, ids, stop)
        };
        let version = Some(learned.version());
        let lock = || self.last_missed.lock().unwrap_or_else(PoisonError::into_inner);
        let stale = {
            let last_missed = lock();
            Vec::from_iter(blocks.iter().copied().filter(|&block| last_missed[block].1 != version))
        };
        let missed: Vec<Missed> =
            stale.par_iter().map_init(|| Scorer::new(learned), in_block).collect::<Result<_>>()?;
        let mut last_missed = lock();
        stale.into_iter().zip(missed).for_each(|(block, missed)| last_missed[block] = (missed, version));
        Ok(blocks.iter().map(|&block| last_missed[block].0).fold(Missed::default(), Missed::plus))
    }

    fn missed_among(
        &self,
        scorer: &mut Scorer,
        ids: impl Iterator<Item = Id>,
        stop: &Stop,
    ) -> Result<Missed> {
        let (Scorer { index, find_top_moves, buffer, top }, mut missed) = (scorer, Missed::default());
        let lost = self.lost.as_slice();
        for id in ids.filter(|&id| self.is_winning(index, id)) {
            stop.check()?;
            let (children, mut losing) = (index.children(id, buffer), 0);
            find_top_moves(id, children, top);
            top.for_each(|number| losing += usize::from(!lost[children[number] as usize]));
            if losing > 0 {
                missed.add_position(losing, top.tied());
            }
        }
        Ok(missed)
    }
}

/// One thread's view of the learned values, with its scratch space.
struct Scorer<'a> {
    index: &'a Index,
    find_top_moves: OwnScorer<'a>,
    buffer: MoveBuffer,
    top: TopMoves,
}

impl<'a> Scorer<'a> {
    fn new(learned: &'a dyn ValueFunction) -> Self {
        let (buffer, top) = Default::default();
        Self { index: learned.index(), find_top_moves: learned.own_scorer(), buffer, top }
    }
}
