//! Rewrites a Sprouts position without changing its game tree, so in neither convention its value.

use super::layout::{FIRST_LETTER, Layout, tally};

impl Layout {
    /// Writes to `simple` the regions that have a move. A letter that is left once, or that is met
    /// twice in a row, becomes `2`.
    ///
    /// With `merge`, it also gives one form to different drawings of the same game: the boundary `22`
    /// is `1`, and in a region of at most three lives it matters only which spots are shared.
    pub(super) fn simplify(&self, merge: bool, simple: &mut Self) {
        let mut lives = [0u8; 256];
        let mut seen = 0;
        let mut shared = 0;
        let mut lost = 0;
        for region in self.regions() {
            let (private, letters) = tally(self.region(region));
            lives[region] = private as u8 + letters.count_ones() as u8;
            if lives[region] < 2 {
                lost |= letters;
            }
            shared |= seen & letters;
            seen |= letters;
        }
        let has = |set: u128, spot: u8| set >> (spot % 128) & 1 == 1;
        simple.clear();
        for region in self.regions().filter(|&region| lives[region] >= 2) {
            if merge && lives[region] <= 3 {
                self.region(region).iter().for_each(|&spot| simple.push_if(spot, has(shared & !lost, spot)));
                let private = lives[region] - simple.open_boundary().len() as u8;
                simple.push_if(3 - private, private > 0);
                simple.end_boundary();
            } else {
                for boundary in self.boundaries(region) {
                    let spots = self.boundary(boundary);
                    let mut previous = if spots.len() > 1 { spots[spots.len() - 1] } else { 0 };
                    for (index, &spot) in spots.iter().enumerate() {
                        let next =
                            spots.get(index + 1).copied().unwrap_or(if index > 0 { spots[0] } else { 0 });
                        let is_letter = spot >= FIRST_LETTER;
                        let is_repeat = is_letter & (spot == previous) & ((spots.len() > 2) | (index > 0));
                        let is_single = has(lost, spot) | (is_letter & (spot == next));
                        simple.push_if(if is_single { 2 } else { spot }, !is_repeat);
                        previous = spot;
                    }
                    if merge && simple.open_boundary() == [2, 2] {
                        simple.pop();
                        simple.pop();
                        simple.push(1);
                    }
                    simple.end_boundary();
                }
            }
            simple.end_region();
        }
    }

    /// The groups of regions that letters connect, in the order in which they are written.
    pub(super) fn lands(&self) -> Vec<Self> {
        let letters = |region| tally(self.region(region)).1;
        let mut left = Vec::from_iter(self.regions());
        let mut lands = Vec::new();
        while !left.is_empty() {
            let mut regions = vec![left.remove(0)];
            let mut reached = letters(regions[0]);
            while let Some(index) = left.iter().position(|&region| letters(region) & reached != 0) {
                reached |= letters(left[index]);
                regions.push(left.remove(index));
            }
            regions.sort_unstable();
            let mut land = Self::default();
            for region in regions {
                for boundary in self.boundaries(region) {
                    self.boundary(boundary).iter().for_each(|&spot| land.push(spot));
                    land.end_boundary();
                }
                land.end_region();
            }
            lands.push(land);
        }
        lands
    }
}
