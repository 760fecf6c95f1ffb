//! Scores a table or a network on its own board, using only the positions' ids. This gives the same accuracy as
//! `evaluate`, and is quick enough to run many times during training.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::prelude::*;

use super::scorer::{Missed, require_winning_positions};
use crate::agents::maximum;
use crate::agents::top_moves::TopMoves;
use crate::agents::values::{OwnScorer, ValueFunction};
use crate::error::Result;
use crate::game::{Game, Id, Index, MoveBuffer};
use crate::parallel::Stop;
use crate::simd;
use crate::theory::Oracle;

/// Positions are scored in blocks of consecutive ids, which share most of what they read.
const BLOCK: usize = 128;
/// The most blocks that a thread scores between two checks of a threshold.
const WAVE: usize = 16;

/// The winning moves of a larger board are not kept, since they take about 12 bytes a position.
const MAX_WITH_WINNERS: usize = 1 << 23;

/// The winning moves of a block's winning positions.
#[derive(Clone, Default)]
struct Winners {
    /// Each position's place in the block, and how many moves and winning moves it has.
    positions: Vec<[u16; 3]>,
    /// What those leave.
    left: Vec<Id>,
}

/// What a table's values say without a look at any position's other moves.
struct Bounds<'a> {
    values: &'a [f32],
    /// The best value that a losing move has anywhere.
    best_losing: f32,
    /// A bit for each position that has just that value. These fit in a cache where the values do not.
    ties: Vec<u64>,
    are_all_equal: bool,
}

pub(crate) struct AnswerKey {
    /// For each position id, whether the player to move loses.
    lost: Vec<bool>,
    /// How many non-terminal positions are wins for the player to move.
    pub winning: u64,
    /// What each block missed when it was last scored. It only orders the work.
    last_missed: Mutex<Vec<Missed>>,
    /// By block, once a table with a value for each position has been scored there.
    winners: Vec<OnceLock<Winners>>,
}

impl AnswerKey {
    pub fn new(game: &Game, oracle: &Oracle) -> Result<Self> {
        let index = game.index()?;
        let ids = index.ids().into_par_iter().with_min_len(8 * BLOCK);
        let lost: Vec<bool> = ids.map(|id| !oracle.mover_wins(&index.position(id))).collect();
        let winning = index.ids().filter(|&id| !lost[id as usize] && !index.is_over(id)).count() as u64;
        require_winning_positions(game, winning)?;
        Ok(Self {
            last_missed: Mutex::new(vec![Missed::default(); lost.len().div_ceil(BLOCK)]),
            winners: vec![
                OnceLock::new();
                if lost.len() <= MAX_WITH_WINNERS { lost.len().div_ceil(BLOCK) } else { 0 }
            ],
            lost,
            winning,
        })
    }

    pub fn accuracy(&self, learned: &dyn ValueFunction, stop: &Stop) -> Result<f64> {
        let blocks = Vec::from_iter(0..self.lost.len().div_ceil(BLOCK));
        Ok(self.missed(learned, self.bounds(learned).as_ref(), &blocks, stop)?.accuracy(self.winning))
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

    /// Whether the accuracy is at least `threshold`. It starts where the most was missed before, and stops as soon as the
    /// errors put the threshold out of reach.
    pub fn reaches(&self, learned: &dyn ValueFunction, threshold: f64, stop: &Stop) -> Result<bool> {
        let mut blocks = Vec::from_iter(0..self.lost.len().div_ceil(BLOCK));
        {
            let last_missed = self.last_missed.lock().unwrap_or_else(PoisonError::into_inner);
            blocks.sort_unstable_by_key(|&block| Reverse((last_missed[block], block)));
        }
        let bounds = self.bounds(learned);
        let (mut missed, mut rest, mut wave) = (Missed::default(), blocks.as_slice(), 1);
        while !rest.is_empty() && missed.accuracy(self.winning) >= threshold {
            let (next, later) = rest.split_at(wave.min(rest.len()));
            missed = missed.plus(self.missed(learned, bounds.as_ref(), next, stop)?);
            (rest, wave) = (later, (2 * wave).min(WAVE * rayon::current_num_threads()));
        }
        Ok(missed.accuracy(self.winning) >= threshold)
    }

    fn bounds<'a>(&self, learned: &'a dyn ValueFunction) -> Option<Bounds<'a>> {
        let values = learned
            .afterstate_values()
            .filter(|_| !self.winners.is_empty() && learned.index().graph().is_none())?;
        let (mut best_losing, mut differ) = ([f32::NEG_INFINITY; 16], false);
        for (values_here, lost) in values.chunks(16).zip(self.lost.chunks(16)) {
            for ((best, &value), &is_lost) in best_losing.iter_mut().zip(values_here).zip(lost) {
                let value_if_losing = if is_lost { f32::NEG_INFINITY } else { value };
                *best = if value_if_losing > *best { value_if_losing } else { *best };
                differ |= value != values[0];
            }
        }
        let best_losing = maximum(&best_losing);
        let word = |values: &[f32]| {
            values
                .iter()
                .enumerate()
                .fold(0, |word, (bit, &value)| word | u64::from(value == best_losing) << bit)
        };
        let ties = simd::widest(
            #[inline(always)]
            || values.chunks(64).map(word).collect(),
        );
        Some(Bounds { values, best_losing, ties, are_all_equal: !differ })
    }

    /// None if a position has too many moves.
    fn winners(
        &self,
        Scorer { index, buffer, .. }: &mut Scorer,
        block: usize,
        ids: Range<Id>,
    ) -> Option<&Winners> {
        if let Some(known) = self.winners[block].get() {
            return Some(known);
        }
        let mut found = Winners::default();
        for id in ids.filter(|&id| self.is_winning(index, id)) {
            let (children, first) = (index.children(id, buffer), found.left.len());
            found.left.extend(children.iter().filter(|&&child| self.lost[child as usize]));
            found.positions.push([
                id as u16 % BLOCK as u16,
                children.len().try_into().ok()?,
                (found.left.len() - first) as u16,
            ]);
        }
        Some(self.winners[block].get_or_init(|| found.clone()))
    }

    /// A position needs no look at its other moves if a winning one is valued above every losing move of the board.
    fn missed_within(
        &self,
        scorer: &mut Scorer,
        bounds: &Bounds,
        block: usize,
        ids: Range<Id>,
    ) -> Option<Missed> {
        let (Winners { positions, left }, mut missed) =
            (self.winners(scorer, block, ids.clone())?, Missed::default());
        let mut values = left.iter().map(|&id| bounds.values[id as usize]);
        for &[place, moves, wins] in positions {
            let (mut best, mut right) = (f32::NEG_INFINITY, 0);
            for value in values.by_ref().take(wins.into()) {
                (best, right) =
                    if value > best { (value, 1) } else { (best, right + usize::from(value == best)) };
            }
            if bounds.are_all_equal {
                missed.add_position(usize::from(moves - wins), moves.into());
            } else if best == bounds.best_losing {
                let children = scorer.index.children(ids.start + Id::from(place), &mut scorer.buffer);
                let tied = children
                    .iter()
                    .map(|&child| bounds.ties[child as usize / 64] >> (child % 64) & 1)
                    .sum::<u64>() as usize;
                missed.add_position(tied - right, tied);
            } else if best < bounds.best_losing {
                let (id, Scorer { index, find_top_moves, buffer, top }) =
                    (ids.start + Id::from(place), &mut *scorer);
                find_top_moves(id, index.children(id, buffer), top);
                missed.add_position(top.tied() - if best == top.best() { right } else { 0 }, top.tied());
            }
        }
        Some(missed)
    }

    fn missed(
        &self,
        learned: &dyn ValueFunction,
        bounds: Option<&Bounds>,
        blocks: &[usize],
        stop: &Stop,
    ) -> Result<Missed> {
        let in_block = |scorer: &mut Scorer, &block: &usize| {
            stop.check()?;
            let ids = (block * BLOCK) as Id..self.lost.len().min((block + 1) * BLOCK) as Id;
            let quickly = bounds.and_then(|bounds| self.missed_within(scorer, bounds, block, ids.clone()));
            quickly.map_or_else(|| self.missed_among(scorer, ids, stop), Ok)
        };
        let missed: Vec<Missed> =
            blocks.par_iter().map_init(|| Scorer::new(learned), in_block).collect::<Result<_>>()?;
        let mut last_missed = self.last_missed.lock().unwrap_or_else(PoisonError::into_inner);
        blocks.iter().zip(&missed).for_each(|(&block, &missed)| last_missed[block] = missed);
        Ok(missed.into_iter().fold(Missed::default(), Missed::plus))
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
