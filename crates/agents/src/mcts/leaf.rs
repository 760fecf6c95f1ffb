//! The value of a position at the edge of the tree.

use crate::memory::Recall;
use crate::proofs::{OPEN, Proof};
use games::rng::Rng;
use games::{Playout, Space};

/// How a simulation ended, for the mover where it left the tree.
#[derive(Clone, Copy)]
pub(super) struct Leaf {
    pub value: f32,
    /// Whether the value is the position's true result.
    pub proved: bool,
}

pub(super) struct LeafEvaluator<L> {
    /// The result for a mover with no move.
    pub end_value: f32,
    pub horizon: u64,
    /// The learned value of an unfinished position. Without it, there is a random playout.
    pub learned: Option<L>,
}

impl<L> LeafEvaluator<L> {
    /// The result of a position, if it is in `memory` or finished. A finished one is then recorded there.
    #[inline(always)]
    pub fn known<S: Space>(
        &self,
        space: &S,
        state: &S::State,
        memory: &mut impl Recall<S::State>,
    ) -> Option<Leaf> {
        let value = match memory.proof(state) {
            OPEN if !space.is_over(state) => return None,
            OPEN => {
                memory.record(state, self.end_value as Proof);
                self.end_value
            }
            proof => proof.into(),
        };
        Some(Leaf { value, proved: true })
    }

    /// Adds the moves of any playout to `nodes`.
    #[inline]
    pub fn evaluate<S: Space>(
        &self,
        space: &S,
        state: S::State,
        memory: &mut impl Recall<S::State>,
        rng: &mut Rng,
        nodes: &mut u64,
    ) -> Leaf
    where
        L: Fn(&S::State) -> f32,
    {
        if let Some(known) = self.known(space, &state, memory) {
            return known;
        }
        if let Some(learned) = &self.learned {
            return Leaf { value: learned(&state), proved: false };
        }
        let Playout { moves, is_finished } = space.play_out(state, self.horizon, rng);
        let value = if is_finished { [self.end_value, -self.end_value][moves as usize % 2] } else { 0.0 };
        *nodes += moves;
        Leaf { value, proved: false }
    }
}
