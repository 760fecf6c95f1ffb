//! A Sprouts position as regions of boundaries of spots.

use std::ops::Range;

/// The most lives in a land. It keeps every index below 256 and every letter below [`FIRST_NEW`].
pub(super) const MAX_LIVES: usize = 96;

/// A spot is 0, 1 or 2, as in the notation, or else a letter: a number from this one up, met twice.
pub const FIRST_LETTER: u8 = 3;

/// The first of the letters that are kept for a move to use.
pub(super) const FIRST_NEW: u8 = 120;

/// Each region's boundaries, and each boundary's spots, in flat arrays that a search can reuse.
#[derive(Clone)]
pub(crate) struct Layout {
    pub(super) spots: [u8; 256],
    /// Where each boundary starts in `spots`, and where the last one ends.
    boundary_starts: [u8; 256],
    /// Where each region starts among the boundaries, and where the last one ends.
    region_starts: [u8; 256],
    spot_count: u8,
    boundary_count: u8,
    region_count: u8,
}

impl Default for Layout {
    fn default() -> Self {
        let zeros = [0; 256];
        Self {
            spots: zeros,
            boundary_starts: zeros,
            region_starts: zeros,
            spot_count: 0,
            boundary_count: 0,
            region_count: 0,
        }
    }
}

fn span(starts: &[u8; 256], index: usize) -> Range<usize> {
    usize::from(starts[index % 256])..usize::from(starts[(index + 1) % 256])
}

/// The lives of a spot.
pub fn lives(spot: u8) -> usize {
    usize::from(3 - spot.min(2))
}

impl Layout {
    pub(super) fn regions(&self) -> Range<usize> {
        0..usize::from(self.region_count)
    }

    pub(super) fn boundaries(&self, region: usize) -> Range<usize> {
        span(&self.region_starts, region)
    }

    /// Where a boundary's spots are in `spots`.
    pub(super) fn places(&self, boundary: usize) -> Range<usize> {
        span(&self.boundary_starts, boundary)
    }

    pub(super) fn boundary(&self, boundary: usize) -> &[u8] {
        &self.spots[self.places(boundary)]
    }

    pub(super) fn region(&self, region: usize) -> &[u8] {
        let boundaries = self.boundaries(region);
        &self.spots[self.places(boundaries.start).start..self.places(boundaries.end).start]
    }

    /// The spots pushed since the last boundary ended.
    pub(super) fn open_boundary(&self) -> &[u8] {
        &self.spots[self.places(self.boundary_count.into()).start..self.spot_count.into()]
    }

    pub(super) fn lives(&self) -> usize {
        let (private, letters) = tally(&self.spots[..self.spot_count.into()]);
        private + letters.count_ones() as usize
    }

    pub(super) fn spots_mut(&mut self) -> &mut [u8] {
        &mut self.spots[..self.spot_count.into()]
    }

    pub(super) fn clear(&mut self) {
        (self.spot_count, self.boundary_count, self.region_count) = (0, 0, 0);
    }

    pub(super) fn push(&mut self, spot: u8) {
        self.push_if(spot, true);
    }

    /// As `push`, without a branch that would be hard to predict.
    pub(super) fn push_if(&mut self, spot: u8, wanted: bool) {
        self.spots[usize::from(self.spot_count)] = spot;
        self.spot_count += u8::from(wanted);
    }

    pub(super) fn pop(&mut self) {
        self.spot_count -= 1;
    }

    /// Ends the boundary, unless it is empty.
    pub(super) fn end_boundary(&mut self) {
        let start = self.boundary_starts[usize::from(self.boundary_count)];
        self.boundary_count += u8::from(start != self.spot_count);
        self.boundary_starts[usize::from(self.boundary_count)] = self.spot_count;
    }

    /// Ends the region, unless it is empty.
    pub(super) fn end_region(&mut self) {
        let start = self.region_starts[usize::from(self.region_count)];
        self.region_count += u8::from(start != self.boundary_count);
        self.region_starts[usize::from(self.region_count)] = self.boundary_count;
    }
}

/// The lives of those spots that are not letters, and the set of the letters.
pub(super) fn tally(spots: &[u8]) -> (usize, u128) {
    let private = spots.iter().map(|&spot| usize::from(FIRST_LETTER.saturating_sub(spot))).sum();
    let present = spots.iter().fold(0, |set, &spot| set | 1u128 << (spot % 128));
    (private, present >> FIRST_LETTER << FIRST_LETTER)
}
