//! A component of Sprouts, packed for a table.

use smallvec::SmallVec;

use super::layout::Layout;

/// Set on the last spot of a boundary.
pub const BOUNDARY_END: u8 = 0x80;
/// Follows the last boundary of a region.
pub const REGION_END: u8 = 0x7f;

/// A canonical land, as a byte for each spot. Its letters are numbered in reading order.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Land(pub SmallVec<[u8; 40]>);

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
}
