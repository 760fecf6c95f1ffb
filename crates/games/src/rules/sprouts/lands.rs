//! Sprouts for the agents' searches. A state is the packed lands, and a playout draws curves on one land at a time.

use std::hash::BuildHasher;
use std::ops::ControlFlow;

use foldhash::quality::FixedState;
use smallvec::SmallVec;

use super::canonical::Canonicaliser;
use super::curve::Curve;
use super::land::Land;
use super::layout::{FIRST_LETTER, FIRST_NEW, Layout, tally};
use crate::compact::Compact;
use crate::playout::Playout;
use crate::position::Position;
use crate::rng::Rng;
use crate::rules::component::Component;
use crate::rules::texts::Texts;
use crate::space::Space;

pub(crate) struct Lands;

/// Sorted.
type State = SmallVec<[Land; 2]>;

fn packed<'a>(components: impl Iterator<Item = &'a std::sync::Arc<Component>>) -> State {
    let mut lands =
        State::from_iter(components.flat_map(|component| super::lands(&component.text).unwrap_or_default()));
    lands.sort_unstable();
    lands
}

/// Visits each curve of each different land, with the number of that land, until `visit` breaks.
fn for_each_curve(lands: &State, mut visit: impl FnMut(usize, &Layout, Curve) -> ControlFlow<()>) {
    let _ =
        (0..lands.len()).filter(|&land| land == 0 || lands[land - 1] != lands[land]).try_for_each(|land| {
            let layout = lands[land].layout();
            layout.for_each_curve(false, |_| true, &mut |curve| visit(land, &layout, curve))
        });
}

fn after_curve(lands: &State, moved: usize, before: &Layout, curve: Curve) -> State {
    let mut after = Layout::default();
    before.play(curve, &mut after);
    let mut canonicaliser = Canonicaliser::default();
    let mut left = State::from_iter(
        lands[..moved].iter().chain(canonicaliser.lands(&after)).chain(&lands[moved + 1..]).cloned(),
    );
    left.sort_unstable();
    left
}

impl Compact for Lands {
    fn of(root: &Position) -> Option<(Self, State)> {
        Some((Self, packed(root.components().iter())))
    }

    fn options(&self, root: &Position, texts: &Texts) -> Vec<State> {
        let moves = crate::rules::ruleset::Ruleset::moves(texts, root).into_iter();
        moves.map(|action| packed(root.after(action).components().iter())).collect()
    }
}

impl Space for Lands {
    type State = State;
    type Key = [u64; 2];

    fn key(lands: &State) -> [u64; 2] {
        [1, 2].map(|seed| FixedState::with_seed(seed).hash_one(lands))
    }

    fn move_count(&self, lands: &State) -> usize {
        let mut count = 0;
        for_each_curve(lands, |_, _, _| {
            count += 1;
            ControlFlow::Continue(())
        });
        count
    }

    fn after(&self, lands: &State, mut number: usize) -> State {
        let mut left = State::new();
        for_each_curve(lands, |land, layout, curve| {
            if number > 0 {
                number -= 1;
                return ControlFlow::Continue(());
            }
            left = after_curve(lands, land, layout, curve);
            ControlFlow::Break(())
        });
        left
    }

    fn children<'a>(&'a self, lands: &'a State) -> impl DoubleEndedIterator<Item = State> + 'a {
        let mut children = Vec::new();
        for_each_curve(lands, |land, layout, curve| {
            children.push(after_curve(lands, land, layout, curve));
            ControlFlow::Continue(())
        });
        children.into_iter()
    }

    /// Each land has a move.
    fn fewest_moves_left(&self, lands: &State) -> usize {
        lands.len()
    }

    /// Lands are independent, so the length of the game is the sum of theirs.
    fn play_out(&self, lands: State, horizon: u64, rng: &mut Rng) -> Playout {
        let (mut moves, mut after) = (0, Layout::default());
        for land in &lands {
            let mut layout = land.layout();
            while let Some(curve) = layout.random_curve(rng) {
                layout.play(curve, &mut after);
                after.keep_regions_in_play(&mut layout);
                moves += 1;
            }
        }
        Playout { moves: moves.min(horizon), is_finished: moves <= horizon }
    }
}

impl Layout {
    /// Any two places of one region that can be joined, with equal chance. A loop encloses each other boundary with
    /// chance one half. Every region must have a move.
    fn random_curve(&self, rng: &mut Rng) -> Option<Curve> {
        let pairs = |region: usize| self.region(region).len().pow(2);
        let all_pairs = Some(self.regions().map(pairs).sum::<usize>()).filter(|&all| all > 0)?;
        loop {
            let (mut region, mut pair) = (0, rng.below(all_pairs));
            while pair >= pairs(region) {
                (region, pair) = (region + 1, pair - pairs(region));
            }
            let boundaries = self.boundaries(region);
            let (first, length) = (self.places(boundaries.start).start, self.region(region).len() as u32);
            let [one, other] =
                [pair as u32 / length, pair as u32 % length].map(|place| first + place as usize);
            let ends = [one.min(other), one.max(other)];
            if self.can_join(ends[0], ends[1]) {
                let boundary_of = |end| {
                    boundaries.start + boundaries.clone().filter(|&each| self.places(each).end <= end).count()
                };
                let boundaries = ends.map(boundary_of);
                let enclosed = if boundaries[0] == boundaries[1] { rng.bits().into() } else { 0 };
                return Some(Curve { region, boundaries, ends, enclosed });
            }
        }
    }

    /// Writes to `kept` the regions that have a move, with ordinary letters for those that a move has just used.
    fn keep_regions_in_play(&self, kept: &mut Self) {
        kept.clear();
        let mut used = (1u128 << FIRST_LETTER) - 1;
        for region in self.regions() {
            let (private, letters) = tally(self.region(region));
            if private >= 2 || letters & letters.wrapping_sub(1) != 0 || private == 1 && letters != 0 {
                used |= letters;
                for boundary in self.boundaries(region) {
                    self.boundary(boundary).iter().for_each(|&spot| kept.push(spot));
                    kept.end_boundary();
                }
                kept.end_region();
            }
        }
        let free = [(); 3].map(|()| {
            let letter = used.trailing_ones() as u8;
            used |= 1 << letter;
            letter
        });
        for spot in kept.spots_mut().iter_mut().filter(|spot| **spot >= FIRST_NEW) {
            *spot = free[usize::from(*spot - FIRST_NEW)];
        }
    }
}
