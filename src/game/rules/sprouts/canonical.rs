//! Splits a Sprouts position into lands, and writes each in a form that is nearly canonical.
//!
//! Each spot gets a code that does not depend on how the land was written. A land starts with its
//! longest region, and the others follow as their letters are met. A region is mirrored, and its
//! boundaries are rotated and sorted, to put the lowest codes first. A tie keeps the order that it had,
//! so the form of a form is itself, and now and then one land has two forms.
//!
//! Brains store these forms. Any change to the order, even to [`mix`], changes what they mean.

use smallvec::SmallVec;

use super::land::{BOUNDARY_END, Land, REGION_END};
use super::layout::{FIRST_LETTER, Layout};

/// Codes: `0`, `1` and `2` have 1 to 3. A small letter adds to this the distance to its other place.
const SMALL: u8 = 4;
/// A capital that has been written adds its number to this.
const NAMED: u8 = 28;
/// Any other capital adds to this a hash of what is on its other side.
const UNNAMED: u8 = 128;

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
            self.write_land(first);
        }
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
                    totals[direction] = totals[direction].wrapping_add(key);
                    rotations[direction].push(Rotation { key, boundary: boundary as u8, start });
                }
            }
            let mirrored = totals[1] < totals[0];
            let rotations = &mut rotations[usize::from(mirrored)];
            rotations.sort_by_key(|rotation| rotation.key);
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
        self.lands.push(Land(SmallVec::from_slice(&bytes[..length])));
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
