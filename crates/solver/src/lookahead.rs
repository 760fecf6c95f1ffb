//! The values that chosen splits reach, for the next few piles at once. From one pile to the next only the larger part
//! of such a split changes, by one stick, so each pile is a lane of a vector and its values are that lane's bits.

pub(super) type Value = u16;

/// How many piles it serves. A smaller part must be at least this, so that each larger part already has its value.
pub(super) const PILES: usize = 16;
/// The work grows with the bound on the values, and past this it saves nothing.
pub(super) const MAX_BOUND: usize = 256;
const WORD: usize = u32::BITS as usize;

#[derive(Default)]
pub(super) struct Lookahead {
    first_pile: usize,
    /// For each split, the larger part that it has in the first pile and the value of the smaller.
    splits: Vec<(u32, Value)>,
    reached: [[u32; PILES]; MAX_BOUND / WORD],
}

impl Lookahead {
    /// Looks ahead from the first pile that has no value yet, and returns the steps that it took.
    #[inline(always)]
    pub fn start(
        &mut self,
        values: &[Value],
        bound: usize,
        splits: impl Iterator<Item = (u32, Value)>,
    ) -> usize {
        self.splits.clear();
        splits.for_each(|split| self.splits.push(split));
        (self.first_pile, self.reached) = (values.len(), Default::default());
        let words = bound.div_ceil(WORD);
        for (word, reached) in self.reached[..words].iter_mut().enumerate() {
            let mut lanes = [0; PILES];
            for &(larger, value) in &self.splits {
                let in_word = u32::from(value) ^ (word * WORD) as u32;
                for (lane, &other) in lanes.iter_mut().zip(&values[larger as usize..][..PILES]) {
                    *lane |= 1u32.unbounded_shl(u32::from(other) ^ in_word);
                }
            }
            *reached = lanes;
        }
        self.splits.len() * (words + 1)
    }

    #[inline(always)]
    pub fn serves(&self, pile: usize) -> bool {
        self.first_pile > 0 && pile < self.first_pile + PILES
    }

    /// The first value from `value` on that those splits of `pile` do not reach.
    #[inline(always)]
    pub fn next_unreached(&self, pile: usize, mut value: usize) -> usize {
        while self.serves(pile) && value < MAX_BOUND {
            let run = (self.reached[value / WORD][pile - self.first_pile] >> (value % WORD)).trailing_ones();
            if run == 0 {
                break;
            }
            value += run as usize;
        }
        value
    }
}
