//! Misère play as a game of normal play.

use std::ops::ControlFlow;

use super::game::{ComponentGame, Visit};

/// The game with one more move at its end, which makes whoever would have moved last lose.
/// Nimbers do not decide a misère sum, so a whole position is one component.
pub(super) struct Misere<G>(pub G);

impl<G: ComponentGame> ComponentGame for Misere<G> {
    /// Sorted.
    type Component = Vec<G::Component>;

    fn for_each_option(
        &self,
        sum: &Self::Component,
        mut visit: impl Visit<Self::Component>,
    ) -> ControlFlow<()> {
        let mut has_moves = false;
        for index in (0..sum.len()).filter(|&index| index == 0 || sum[index - 1] != sum[index]) {
            self.0.for_each_option(&sum[index], |leaves: &[G::Component]| {
                has_moves = true;
                let mut option = [&sum[..index], leaves, &sum[index + 1..]].concat();
                option.sort_unstable();
                visit(&[option])
            })?;
        }
        if has_moves { ControlFlow::Continue(()) } else { visit(&[]) }
    }

    fn difficulty(&self, sum: &Self::Component) -> f32 {
        sum.iter().map(|component| self.0.difficulty(component)).sum::<f32>().max(1.0)
    }

    fn heap_bytes(sum: &Self::Component) -> usize {
        size_of_val(&sum[..]) + sum.iter().map(G::heap_bytes).sum::<usize>()
    }
}
