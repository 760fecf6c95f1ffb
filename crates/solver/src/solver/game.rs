//! What the search needs to know of a game.

use std::hash::Hash;
use std::ops::ControlFlow;

/// Takes the components that a move leaves, and says whether more options are wanted.
pub(crate) trait Visit<C>: FnMut(&[C]) -> ControlFlow<()> {}

impl<C, F: FnMut(&[C]) -> ControlFlow<()>> Visit<C> for F {}

/// A finite impartial game whose positions are sums of independent components.
pub(crate) trait ComponentGame: Send + Sync {
    /// The more positions that share a value of this type, the less there is to search.
    type Component: Clone + Ord + Hash + Send + Sync;

    /// Visits each option until `visit` breaks. An option may come more than once.
    fn for_each_option(
        &self,
        component: &Self::Component,
        visit: impl Visit<Self::Component>,
    ) -> ControlFlow<()>;

    /// A guess, from 1 up, at the work of proving the component's value. It orders the moves.
    fn difficulty(&self, component: &Self::Component) -> f32;

    /// Whether a strategy, such as mirroring every move, shows without search that the nimber is 0.
    fn is_plainly_lost(&self, _component: &Self::Component) -> bool {
        false
    }

    /// The memory that the component owns beyond its own size.
    fn heap_bytes(component: &Self::Component) -> usize;
}

/// Two to a power, exact at whole powers and linear between them. Unlike `exp2` it is the same on every
/// platform, as the order of the moves must be.
#[inline(always)]
pub(crate) fn rough_exp2(power: f32) -> f32 {
    const BIAS: f32 = 127.0;
    f32::from_bits(((power.min(BIAS) + BIAS) * (1 << 23) as f32) as u32)
}
