//! The best moves of a position, for the innermost loops. Scores are taken in blocks with a fixed width, because a loop
//! over a position's own few moves would mispredict its end nearly every time.

use std::array::from_fn;

use wide::f32x4;

use games::rng::Rng;

pub(crate) const BLOCK: usize = 16;

/// From place `BLOCK - n` on, the caps that keep `n` scores and sink the others.
const CAPS: [f32; 2 * BLOCK] = {
    let (mut caps, mut place) = ([f32::INFINITY; 2 * BLOCK], BLOCK);
    while place < 2 * BLOCK {
        caps[place] = f32::NEG_INFINITY;
        place += 1;
    }
    caps
};

type Block = [f32x4; BLOCK / 4];

#[derive(Clone, Default)]
pub struct TopMoves {
    /// A bit for each move that has the best score: in the first block, which is often all, and in the later ones.
    first_tied: u32,
    later_tied: Vec<u32>,
    tied: usize,
    best: f32,
    /// The best score below that.
    runner_up: f32,
    later_blocks: Vec<Block>,
    gathered: Vec<f32>,
}

#[cold]
fn padded(scores: &[f32]) -> [f32; BLOCK] {
    from_fn(|lane| scores.get(lane).copied().unwrap_or(0.0))
}

/// Combines the four lanes, and leaves the result in each.
#[inline(always)]
pub(super) fn across(lanes: f32x4, combine: fn(f32x4, f32x4) -> f32x4) -> f32x4 {
    let [a, b, c, d] = lanes.to_array();
    let pairs = combine(lanes, f32x4::from_array([c, d, a, b]));
    let [a, b, c, d] = pairs.to_array();
    combine(pairs, f32x4::from_array([b, a, d, c]))
}

#[inline(always)]
fn highest([a, b, c, d]: Block) -> f32x4 {
    a.fast_max(b).fast_max(c.fast_max(d))
}

#[inline(always)]
pub(super) fn in_fours(scores: &[f32]) -> Block {
    let fours = scores.as_chunks().0;
    [
        f32x4::from_array(fours[0]),
        f32x4::from_array(fours[1]),
        f32x4::from_array(fours[2]),
        f32x4::from_array(fours[3]),
    ]
}

const LOWEST: f32x4 = f32x4::from_array([f32::NEG_INFINITY; 4]);

/// Only the first `moves` scores count.
#[inline(always)]
fn capped(scores: Block, moves: usize) -> Block {
    let caps = in_fours(&CAPS[BLOCK.saturating_sub(moves)..]);
    from_fn(|four| scores[four].fast_min(caps[four]))
}

/// A bit for each move that scores `best`, and the highest of the others in each lane.
#[inline(always)]
fn split(mut scores: Block, best: f32x4) -> (u32, f32x4) {
    let mut tied = 0;
    for (four, scores) in scores.iter_mut().enumerate() {
        let is_best = scores.simd_eq(best);
        tied |= is_best.to_bitmask() << (4 * four);
        *scores += is_best & LOWEST;
    }
    (tied, highest(scores))
}

impl TopMoves {
    /// `scores_from` gives the finite scores of a block of moves, and anything but NaN past the last move.
    #[inline(always)]
    pub fn find(&mut self, moves: usize, scores_from: impl Fn(usize) -> Block) {
        let (first, mut runner_up) = (capped(scores_from(0), moves), LOWEST);
        let mut best = highest(first);
        self.tied = 0;
        self.later_tied.clear();
        if moves <= BLOCK {
            best = across(best, f32x4::fast_max);
        } else {
            let later = moves.div_ceil(BLOCK) - 1;
            if self.later_blocks.len() < later {
                self.later_blocks.resize(later, Block::default());
            }
            for (number, block) in (1..).zip(&mut self.later_blocks[..later]) {
                *block = capped(scores_from(number * BLOCK), moves - number * BLOCK);
                best = best.fast_max(highest(*block));
            }
            best = across(best, f32x4::fast_max);
            for &block in &self.later_blocks[..later] {
                let (tied, others) = split(block, best);
                self.later_tied.push(tied);
                self.tied += tied.count_ones() as usize;
                runner_up = runner_up.fast_max(others);
            }
        }
        let (tied, others) = split(first, best);
        self.tied += tied.count_ones() as usize;
        (self.first_tied, self.best) = (tied, best.to_array()[0]);
        self.runner_up = across(runner_up.fast_max(others), f32x4::fast_max).to_array()[0];
    }

    /// The same for the first `moves` of `scores`, which is quickest if a block's worth of others follow them.
    #[inline(always)]
    pub fn find_in(&mut self, scores: &[f32], moves: usize) {
        self.find(
            moves,
            #[inline(always)]
            |first| match scores.get(first..first + BLOCK) {
                Some(whole) => in_fours(whole),
                None => in_fours(&padded(&scores[first..])),
            },
        );
    }

    /// The same for scores that lie at `places` in `values`.
    #[inline(always)]
    pub fn find_at(&mut self, values: &[f32], places: &[u32]) {
        let mut gathered = std::mem::take(&mut self.gathered);
        if gathered.len() < places.len() + BLOCK {
            gathered.resize(places.len() + BLOCK, 0.0);
        }
        let ((fours, rest), (into, _)) = (places.as_chunks::<4>(), gathered.as_chunks_mut::<4>());
        let value = |place: u32| values[place as usize];
        for (into, &[a, b, c, d]) in into.iter_mut().zip(fours) {
            *into = [value(a), value(b), value(c), value(d)];
        }
        if let (Some(&first), Some(&last)) = (rest.first(), rest.last()) {
            into[fours.len()] = [value(first), value(rest[rest.len() / 2]), value(last), 0.0];
        }
        self.find_in(&gathered, places.len());
        self.gathered = gathered;
    }

    /// How many moves have the best score.
    #[inline(always)]
    pub fn tied(&self) -> usize {
        self.tied
    }

    /// Shows `visit` the number of each, rising.
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(usize)) {
        for number in 0..=self.later_tied.len() {
            let mut tied = if number == 0 { self.first_tied } else { self.later_tied[number - 1] };
            while tied != 0 {
                visit(number * BLOCK + tied.trailing_zeros() as usize);
                tied &= tied - 1;
            }
        }
    }

    /// One of them, as [`Rng::pick`] would draw it from their list.
    #[inline(always)]
    pub fn pick(&self, rng: &mut Rng) -> usize {
        let mut skipped = if self.tied == 1 { 0 } else { rng.below(self.tied) as u32 };
        let (mut tied, mut blocks_passed) = (self.first_tied, 0);
        while skipped >= tied.count_ones() {
            skipped -= tied.count_ones();
            (tied, blocks_passed) = (self.later_tied[blocks_passed], blocks_passed + 1);
        }
        blocks_passed * BLOCK + (0..skipped).fold(tied, |tied, _| tied & (tied - 1)).trailing_zeros() as usize
    }

    /// How far the best move is ahead of all the others.
    pub fn lead(&self) -> f32 {
        self.best - self.best_other_than(self.best)
    }

    /// The best score among the moves but one, which has `score`.
    #[inline(always)]
    pub fn best_other_than(&self, score: f32) -> f32 {
        [self.best, self.runner_up][usize::from((self.tied == 1) & (score == self.best))]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use games::agent::decision::best_moves;

    #[test]
    fn it_agrees_with_a_plain_search_for_any_number_of_moves_and_ties() {
        let (mut rng, mut top, mut expected) = (Rng::new(20), TopMoves::default(), Vec::new());
        for trial in 0..2_000 {
            let scores = Vec::from_iter((0..=rng.below(70)).map(|_| rng.below(2 + trial % 40) as f32 - 5.0));
            match trial % 2 {
                0 => top.find_in(&scores, scores.len()),
                _ => top.find_at(&scores, &Vec::from_iter(0..scores.len() as u32)),
            }
            best_moves(&scores, &mut expected);
            let mut tied = Vec::new();
            top.for_each(|number| tied.push(number));
            assert_eq!((top.tied(), &tied), (expected.len(), &expected));
            assert_eq!(top.pick(&mut rng.clone()), rng.pick(&expected));
            let (played, mut others) = (rng.below(scores.len()), scores.clone());
            others.remove(played);
            assert_eq!(
                top.best_other_than(scores[played]),
                others.into_iter().fold(f32::NEG_INFINITY, f32::max)
            );
        }
    }
}
