//! Splits a Sprouts position into lands, and writes each in a canonical form.
//!
//! Each spot gets a code that does not depend on how the land was written. A land starts with its
//! longest region, and the others follow as their letters are met. A region is mirrored, and its
//! boundaries are rotated and sorted, to put the lowest codes first. For the search a tie keeps the order
//! that it had, so now and then one land has two forms. For a text every way to settle the ties is tried,
//! and the least form is kept.
//!
//! Brains store these forms. Any change to the order, even to [`mix`], changes what they mean.

use smallvec::SmallVec;
use std::ops::ControlFlow;

use super::land::{BOUNDARY_END, Land, REGION_END};
use super::layout::{FIRST_LETTER, Layout, lives};
use super::ties::Ties;

/// Codes: `0`, `1` and `2` have 1 to 3. A small letter adds to this the distance to its other place.
const SMALL: u8 = 4;
/// A capital that has been written adds its number to this.
const NAMED: u8 = 28;
/// Any other capital adds to this a hash of what is on its other side.
const UNNAMED: u8 = 128;

/// The codes of a longer boundary may not tell it from a different one.
const SHORT: usize = 5;
/// The most ways to settle ties that are tried. A land with more keeps the form that the search gives it.
const MAX_RUNS: usize = 1024;

/// `AB|AB` is written as `1`, so that `12`, which leaves either, has the same options as its form `0`.
const LAST_LOOP: [u8; 6] = [3, 4 | BOUNDARY_END, REGION_END, 3, 4 | BOUNDARY_END, REGION_END];
const LAST_SPOT: [u8; 2] = [1 | BOUNDARY_END, REGION_END];

/// Working memory, which one position after another can use.
pub(super) struct Canonicaliser {
    layout: Layout,
    /// By place: the code, the region, a hash of the surroundings, and a letter's other place.
    codes: [u8; 256],
    region_of: [u8; 256],
    contexts: [u32; 256],
    partners: [u8; 256],
    /// By region: its length, then a hash. It is 0 once the region is queued to be written.
    ranks: [u32; 256],
    lands: Vec<Land>,
    /// Set while every way to settle the ties is tried.
    ties: Option<Ties>,
}

/// Where to start reading a boundary, and the first eight codes from there.
#[derive(Clone, Copy)]
struct Rotation {
    key: u64,
    boundary: u8,
    start: u8,
}

fn mix(value: u32) -> u32 {
    let product = value.wrapping_add(0x7f4a_7c15).wrapping_mul(0x9e37_79b1);
    (product ^ product >> 15).wrapping_mul(0x85eb_ca6b)
}

impl Default for Canonicaliser {
    fn default() -> Self {
        Self {
            layout: Layout::default(),
            codes: [0; 256],
            region_of: [0; 256],
            contexts: [0; 256],
            partners: [0; 256],
            ranks: [0; 256],
            lands: Vec::new(),
            ties: None,
        }
    }
}

impl Canonicaliser {
    pub fn lands(&mut self, position: &Layout) -> &[Land] {
        position.simplify(true, &mut self.layout);
        self.assign_codes();
        self.lands.clear();
        loop {
            let first = self.layout.regions().rev().max_by_key(|&region| self.ranks[region]);
            let Some(first) = first.filter(|&region| self.ranks[region] != 0) else { return &self.lands };
            let tied = self.layout.regions().filter(|&region| self.ranks[region] == self.ranks[first]);
            let first = self.ties.as_mut().and_then(|ties| ties.choose(tied)).unwrap_or(first);
            self.write_land(first);
        }
    }

    /// As `lands`, but slower, and with one form for all the ways to write a land.
    pub fn exact_lands(&mut self, position: &Layout) -> Vec<Land> {
        let mut lands = self.lands(position).to_vec();
        for land in &mut lands {
            let layout = land.layout();
            let mut least = None::<Land>;
            self.ties = Some(Ties::default());
            let is_complete = (0..MAX_RUNS).any(|_| {
                least = least.take().into_iter().chain(self.lands(&layout).first().cloned()).min();
                !self.ties.as_mut().is_some_and(Ties::advance)
            });
            if let Some(least) = least.filter(|_| is_complete) {
                *land = least;
            }
        }
        self.ties = None;
        lands
    }

    fn assign_codes(&mut self) {
        let layout = &self.layout;
        let mut first_places = [u8::MAX; 128];
        let mut capitals = SmallVec::<[u8; 64]>::new();
        for region in layout.regions() {
            let mut region_hash = 0u32;
            for boundary in layout.boundaries(region) {
                let places = layout.places(boundary);
                for place in places.clone() {
                    let spot = layout.spots[place];
                    self.region_of[place] = region as u8;
                    self.codes[place] = if spot < FIRST_LETTER { spot + 1 } else { UNNAMED };
                    let partner = std::mem::replace(&mut first_places[usize::from(spot % 128)], place as u8);
                    if spot >= FIRST_LETTER && partner != u8::MAX {
                        self.partners[place] = partner;
                        let partner = usize::from(partner);
                        self.partners[partner] = place as u8;
                        if partner < places.start {
                            capitals.push(place as u8);
                        } else {
                            let distance = (place - partner).min(places.len() - (place - partner)) as u8;
                            self.codes[place] = (SMALL + distance).min(NAMED);
                            self.codes[partner] = self.codes[place];
                        }
                    }
                }
                let codes = &self.codes[places.clone()];
                let mut hash = 0u32;
                let mut previous = codes[codes.len() - 1];
                for (index, &code) in codes.iter().enumerate() {
                    let next = *codes.get(index + 1).unwrap_or(&codes[0]);
                    let context = mix(u32::from(code) << 20 | (u32::from(previous) * u32::from(next)));
                    self.contexts[places.start + index] = context;
                    hash = hash.wrapping_add(context);
                    previous = code;
                }
                region_hash = region_hash.wrapping_add(mix(hash));
            }
            self.ranks[region] = (layout.region(region).len() as u32) << 24 | region_hash >> 8;
        }
        for place in capitals {
            let partner = self.partners[usize::from(place)];
            for (near, far) in [(place, partner), (partner, place)] {
                let rank = self.ranks[usize::from(self.region_of[usize::from(far)])];
                let hash = mix(rank ^ self.contexts[usize::from(far)]);
                self.codes[usize::from(near)] = UNNAMED + (hash >> 25) as u8;
            }
        }
    }

    fn write_land(&mut self, first: usize) {
        let mut bytes = [0; 512];
        let mut length = 0;
        let mut names = [0; 128];
        let mut next_name = FIRST_LETTER;
        let mut queue = SmallVec::<[u8; 32]>::from_slice(&[first as u8]);
        self.ranks[first] = 0;
        let mut written = 0;
        let mut rotations = [SmallVec::<[Rotation; 16]>::new(), SmallVec::new()];
        while let Some(&region) = queue.get(written) {
            written += 1;
            let mut totals = [0u64; 2];
            rotations.iter_mut().for_each(SmallVec::clear);
            for boundary in self.layout.boundaries(region.into()) {
                let least = least_rotations(&self.codes[self.layout.places(boundary)]);
                for (direction, (key, start)) in least.into_iter().enumerate() {
                    totals[direction] = totals[direction].wrapping_add(key.wrapping_mul(key ^ key >> 29));
                    rotations[direction].push(Rotation { key, boundary: boundary as u8, start });
                }
            }
            let mut mirrored = totals[1] < totals[0];
            if self.ties.is_some() && totals[0] == totals[1] && self.mirror_may_matter(region.into()) {
                mirrored = self.ties.as_mut().and_then(|ties| ties.choose(0..2)) == Some(1);
            }
            let rotations = &mut rotations[usize::from(mirrored)];
            rotations.sort_by_key(|rotation| rotation.key);
            if let Some(mut ties) = self.ties.take() {
                self.settle(rotations, mirrored, &mut ties);
                self.ties = Some(ties);
            }
            for rotation in rotations.iter() {
                let places = self.layout.places(rotation.boundary.into());
                let step = if mirrored { places.len() - 1 } else { 1 };
                let mut place = places.start + usize::from(rotation.start);
                for _ in places.clone() {
                    let mut spot = self.layout.spots[place % 256];
                    if spot >= FIRST_LETTER {
                        let name = &mut names[usize::from(spot % 128)];
                        if *name == 0 {
                            *name = next_name;
                            next_name += 1;
                            let partner = usize::from(self.partners[place % 256]);
                            self.codes[partner] = NAMED + *name;
                            let beyond = self.region_of[partner];
                            if std::mem::take(&mut self.ranks[usize::from(beyond)]) != 0 {
                                queue.push(beyond);
                            }
                        }
                        spot = *name;
                    }
                    bytes[length % 512] = spot;
                    length += 1;
                    place += step;
                    place -= if place >= places.end { places.len() } else { 0 };
                }
                bytes[length - 1] |= BOUNDARY_END;
            }
            bytes[length] = REGION_END;
            length += 1;
        }
        let land = &bytes[..length];
        self.lands.push(Land(SmallVec::from_slice(if land == LAST_LOOP { &LAST_SPOT } else { land })));
    }

    /// The capitals whose names depend on how a boundary is written. One that is not short counts as two.
    fn unsettled(&self, boundary: usize) -> usize {
        let codes = &self.codes[self.layout.places(boundary)];
        if codes.len() > SHORT { 2 } else { codes.iter().filter(|&&code| code >= UNNAMED).count() }
    }

    fn mirror_may_matter(&self, region: usize) -> bool {
        let turning = self.layout.boundaries(region).filter(|&each| self.layout.places(each).len() > 2);
        turning.map(|boundary| self.unsettled(boundary)).sum::<usize>() > 1
    }

    /// Whether a boundary is two capitals that the region beyond does not tell apart, as in `AB|0.AB`.
    fn is_symmetric_pair(&self, boundary: usize) -> bool {
        let &[one, other] = &self.partners[self.layout.places(boundary)] else { return false };
        let beyond = usize::from(self.region_of[usize::from(one)]);
        self.layout.boundaries(beyond).map(|each| self.layout.places(each)).any(|places| {
            let is_symmetric = places.len() == 2 || self.layout.region(beyond).len() == 3;
            is_symmetric && places.contains(&one.into()) && places.contains(&other.into())
        })
    }

    /// Chooses among the boundaries that tie for each place in the order, and among their tied rotations.
    fn settle(&self, rotations: &mut [Rotation], mirrored: bool, ties: &mut Ties) {
        for index in 0..rotations.len() {
            let Rotation { key, boundary, .. } = rotations[index];
            if self.unsettled(boundary.into()) == 0 {
                continue;
            }
            let chosen = ties.choose((index..rotations.len()).filter(|&later| rotations[later].key == key));
            rotations.swap(index, chosen.unwrap_or(index));
            let boundary = usize::from(rotations[index].boundary);
            if self.unsettled(boundary) > 1 && !self.is_symmetric_pair(boundary) {
                let codes = &self.codes[self.layout.places(boundary)];
                let step = if mirrored { codes.len() - 1 } else { 1 };
                let key_from = |start: usize| {
                    let read =
                        (0..codes.len().min(8)).map(|offset| codes[(start + offset * step) % codes.len()]);
                    read.fold(0, |key, code| key << 8 | u64::from(code))
                };
                let start = ties.choose((0..codes.len()).filter(|&start| key_from(start) == key));
                rotations[index].start = start.unwrap_or(0) as u8;
            }
        }
    }
}

/// The key and the start of the least rotation, read forwards and read backwards.
fn least_rotations(codes: &[u8]) -> [(u64, u8); 2] {
    let pair = |first: u8, second: u8| u64::from(first) << 8 | u64::from(second);
    match *codes {
        [only] => return [(only.into(), 0); 2],
        [a, b] => return [(pair(a.min(b), a.max(b)), u8::from(b < a)); 2],
        _ => {}
    }
    let length = codes.len();
    let window = length.min(8);
    let top = 8 * (window - 1);
    let mask = u64::MAX >> (56 - top);
    let mut forwards = codes[..window].iter().fold(0, |key, &code| key << 8 | u64::from(code));
    let mut backwards = forwards.swap_bytes() >> (56 - top);
    let mut least = [(u64::MAX, 0); 2];
    let mut last = window - 1;
    for start in 0..length {
        least[0] = if forwards < least[0].0 { (forwards, start as u8) } else { least[0] };
        least[1] = if backwards < least[1].0 { (backwards, last as u8) } else { least[1] };
        last = if last + 1 == length { 0 } else { last + 1 };
        forwards = (forwards << 8 | u64::from(codes[last])) & mask;
        backwards = backwards >> 8 | u64::from(codes[last]) << top;
    }
    least
}

impl Land {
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
