//! The moves of Sprouts.

use std::ops::{ControlFlow, Range};

use smallvec::SmallVec;

use super::layout::{FIRST_LETTER, FIRST_NEW, Layout};

/// A move: a curve within one region.
#[derive(Debug, Clone, Copy)]
pub(super) struct Curve {
    pub region: usize,
    /// The boundary of each end. If they are the same, the curve closes a loop and splits the region.
    pub boundaries: [usize; 2],
    /// The place of each end among the spots, in order.
    pub ends: [usize; 2],
    /// The boundaries that a loop encloses, as bits from the region's first. Inside is the side that
    /// has the spots between the two ends.
    pub enclosed: u128,
}

/// Sets of a region's boundaries that differ only in the names of their small letters.
type Classes = SmallVec<[u128; 8]>;

impl Layout {
    fn classes(&self, region: usize) -> Classes {
        let first = self.boundaries(region).start;
        let mut classes = Classes::new();
        for boundary in self.boundaries(region) {
            let same = |class: &&mut u128| self.are_equal(first + class.trailing_zeros() as usize, boundary);
            match classes.iter_mut().find(same) {
                Some(class) => *class |= 1 << (boundary - first),
                None => classes.push(1 << (boundary - first)),
            }
        }
        classes
    }

    fn are_equal(&self, one: usize, other: usize) -> bool {
        let [one, other] = [one, other].map(|boundary| self.boundary(boundary));
        let partner = |spots: &[u8], at: usize| (0..spots.len()).find(|&i| i != at && spots[i] == spots[at]);
        let agree = |at: usize| match one[at].min(other[at]) {
            ..FIRST_LETTER => one[at] == other[at],
            _ => partner(one, at).is_some_and(|place| partner(other, at) == Some(place)),
        };
        one.len() == other.len() && (0..one.len()).all(agree)
    }

    /// An upper bound on the number of curves.
    pub(super) fn curve_bound(&self) -> f64 {
        let of_region = |region| {
            let classes = self.classes(region);
            let subsets: f64 = classes.iter().map(|class| f64::from(class.count_ones() + 1)).product();
            let loops: usize = self.boundaries(region).map(|each| self.places(each).len().pow(2)).sum();
            subsets * loops as f64 + self.region(region).len().pow(2) as f64
        };
        self.regions().map(of_region).sum()
    }

    /// Visits the curves whose two spots are `wanted`. Of equal boundaries a loop encloses the first few.
    /// Unless `all` is set, it skips some curves that leave the same position as another.
    pub(super) fn for_each_curve(
        &self,
        all: bool,
        wanted: impl Fn([u8; 2]) -> bool,
        visit: &mut dyn FnMut(Curve) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for region in self.regions().rev() {
            let Range { start, end } = self.boundaries(region);
            let classes = self.classes(region);
            let bit = |boundary: usize| 1u128 << (boundary - start);
            let leads = |boundary: usize, classes: &Classes| {
                all || classes.iter().any(|&class| lowest(class) == bit(boundary))
            };
            for one in (start..end).filter(|&one| leads(one, &classes)) {
                let others: Classes = classes.iter().map(|class| class & !bit(one)).collect();
                for other in (one..end).filter(|&other| other == one || leads(other, &others)) {
                    let enclosable = if one == other { &others[..] } else { &[] };
                    for from in self.places(one) {
                        for to in self.places(other) {
                            if self.can_join(from, to) && wanted([self.spots[from], self.spots[to]]) {
                                let curve =
                                    Curve { region, boundaries: [one, other], ends: [from, to], enclosed: 0 };
                                for_each_enclosure(
                                    curve,
                                    enclosable,
                                    !all && self.has_equal_sides(curve),
                                    visit,
                                )?;
                            }
                        }
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Whether a loop reads the same from both sides, so that inside and outside may be exchanged.
    fn has_equal_sides(&self, Curve { boundaries: [boundary, _], ends: [from, to], .. }: Curve) -> bool {
        let spots = self.boundary(boundary);
        spots.len() == 1 + usize::from(from != to) && spots != [1, 1]
    }

    pub(super) fn can_join(&self, from: usize, to: usize) -> bool {
        let spot = self.spots[from];
        if from == to { spot < 2 } else { from < to && (spot < FIRST_LETTER || spot != self.spots[to]) }
    }

    /// Writes to `after` the position with the curve drawn and its dead spots dropped.
    pub(super) fn play(&self, curve: Curve, after: &mut Self) {
        const MIDDLE: u8 = FIRST_NEW + 2;
        let Curve { boundaries: [one, other], ends: [from, to], .. } = curve;
        let ends = curve.ends.map(|place| self.spots[place]);
        let dead = ends.map(|spot| if spot < FIRST_LETTER { u8::MAX } else { spot });
        let copy = |after: &mut Self, spots: &[u8]| {
            spots.iter().for_each(|&spot| after.push_if(spot, spot != dead[0] && spot != dead[1]));
        };
        // An end that is left with one life is met on both sides of the curve.
        let survivor = u8::from(from != to);
        let push_end =
            |after: &mut Self, end: usize| after.push_if(FIRST_NEW + end as u8, ends[end] == survivor);
        let copy_boundaries = |after: &mut Self, region: usize, wanted: u128| {
            for (index, boundary) in self.boundaries(region).enumerate() {
                if wanted >> index & 1 == 1 && boundary != one && boundary != other {
                    copy(after, self.boundary(boundary));
                    after.end_boundary();
                }
            }
        };
        after.clear();
        for region in self.regions() {
            let enclosed = if region == curve.region { curve.enclosed } else { 0 };
            copy_boundaries(after, region, !enclosed);
            if region == curve.region && one == other {
                copy(after, &self.spots[self.places(one).start..from]);
                push_end(after, 0);
                after.push(MIDDLE);
                if from != to {
                    push_end(after, 1);
                }
                copy(after, &self.spots[to + 1..self.places(one).end]);
                after.end_boundary();
                after.end_region();
                copy_boundaries(after, region, enclosed);
                push_end(after, 0);
                if from != to {
                    copy(after, &self.spots[from + 1..to]);
                    push_end(after, 1);
                }
                after.push(MIDDLE);
            } else if region == curve.region {
                for (end, (boundary, place)) in [(one, from), (other, to)].into_iter().enumerate() {
                    after.push_if(1, ends[end] == 0);
                    push_end(after, end);
                    copy(after, &self.spots[place + 1..self.places(boundary).end]);
                    copy(after, &self.spots[self.places(boundary).start..place]);
                    push_end(after, end);
                    after.push(MIDDLE);
                }
            }
            after.end_boundary();
            after.end_region();
        }
    }
}

fn lowest(set: u128) -> u128 {
    set & set.wrapping_neg()
}

/// Visits the curve with each choice of how many of each class it encloses. With `halve`, the first class
/// is at most half inside, which keeps every choice or its complement.
fn for_each_enclosure(
    mut curve: Curve,
    classes: &[u128],
    halve: bool,
    visit: &mut dyn FnMut(Curve) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let Some((&class, later)) = classes.split_first() else { return visit(curve) };
    let size = class.count_ones();
    for inside in 0..=if halve { size / 2 } else { size } {
        for_each_enclosure(curve, later, halve && 2 * inside == size, visit)?;
        curve.enclosed |= lowest(class & !curve.enclosed);
    }
    ControlFlow::Continue(())
}
