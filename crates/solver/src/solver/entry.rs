//! What a search has found out about a component.

/// Nimbers are below this, so that a set of them is one word.
pub(super) const NIMBERS: u8 = 64;

/// The estimated work left to prove a couple won, and to prove it lost: its proof and disproof numbers.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Proof {
    pub win: f32,
    pub loss: f32,
}

impl Proof {
    pub const WON: Self = Self { win: 0.0, loss: f32::INFINITY };
    pub const LOST: Self = Self { win: f32::INFINITY, loss: 0.0 };
    pub const UNLIMITED: Self = Self { win: f32::INFINITY, loss: f32::INFINITY };

    pub fn is_complete(self) -> bool {
        self.win == 0.0 || self.loss == 0.0
    }
}

/// What is known of a component, in 16 bytes.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Entry {
    /// A bit for each value that its nimber is known not to have.
    pub excluded: u64,
    pub nimber: Option<u8>,
    /// The pile of its last unfinished search.
    pile: u8,
    /// The top halves of that search's proof numbers, or zeros if there was none.
    unfinished: [u16; 2],
    /// The logarithm of the most positions that a search of it has expanded.
    pub work: u8,
}

impl Entry {
    pub fn excludes(&self, nimber: u8) -> bool {
        self.excluded >> nimber & 1 == 1
    }

    /// The proof numbers of the component beside a pile, if it has been searched with that pile.
    pub fn proof(&self, pile: u8) -> Option<Proof> {
        let [win, loss] = self.unfinished.map(|half| f32::from_bits(u32::from(half) << 16));
        match self.nimber {
            Some(nimber) => Some(if nimber == pile { Proof::LOST } else { Proof::WON }),
            None if self.excludes(pile) => Some(Proof::WON),
            None => (self.pile == pile && win > 0.0).then_some(Proof { win, loss }),
        }
    }

    pub fn record(&mut self, pile: u8, proof: Proof) {
        match proof {
            Proof::WON => self.excluded |= 1 << pile,
            Proof::LOST => self.nimber = Some(pile),
            Proof { win, loss } => {
                self.pile = pile;
                // Rounded up, so that a number that has reached its limit stays there.
                self.unfinished = [win, loss].map(|number| number.to_bits().div_ceil(1 << 16) as u16);
            }
        }
    }

    pub fn merge(&mut self, newer: Self) {
        self.excluded |= newer.excluded;
        self.nimber = self.nimber.or(newer.nimber);
        self.work = self.work.max(newer.work);
        if newer.unfinished != [0; 2] {
            (self.pile, self.unfinished) = (newer.pile, newer.unfinished);
        }
    }
}
