//! A component of Sprouts, packed for a table.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::canonical::Canonicaliser;
use super::layout::{Layout, lives};

/// Set on the last spot of a boundary.
pub(crate) const BOUNDARY_END: u8 = 0x80;
/// Follows the last boundary of a region.
pub(crate) const REGION_END: u8 = 0x7f;

/// A canonical land, as a byte for each spot. Its letters are numbered in reading order.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Land(pub SmallVec<[u8; 40]>);

impl Land {
    pub(super) fn layout(&self) -> Layout {
        let mut layout = Layout::default();
        for &byte in &self.0 {
            if byte == REGION_END {
                layout.end_region();
                continue;
            }
            layout.push(byte & !BOUNDARY_END);
            if byte & BOUNDARY_END != 0 {
                layout.end_boundary();
            }
        }
        layout
    }

    /// Visits the lands that each move leaves. An option may come more than once.
    pub fn for_each_option(&self, mut visit: impl FnMut(&[Self]) -> ControlFlow<()>) -> ControlFlow<()> {
        let before = self.layout();
        let mut after = Layout::default();
        let mut canonicaliser = Canonicaliser::default();
        let mut play = |curve| {
            before.play(curve, &mut after);
            visit(canonicaliser.lands(&after))
        };
        // A move that kills its spots tends to leave small lands, whose known values end the visit.
        let both_die = |ends: [u8; 2]| ends.map(lives) == [1, 1];
        before.for_each_curve(false, both_die, &mut play)?;
        before.for_each_curve(false, |ends| !both_die(ends), &mut play)
    }
}
