//! A move of Moore's Nim in two words, although it may lower a thousand piles.

use std::sync::Mutex;

use super::counting;
use crate::action::Piles;
use crate::parallel::locked;
use crate::position::{Context, Position};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Lowering {
    /// What is left of each pile, in as many bits as that pile has, with the first pile lowest.
    Packed([u64; 2]),
    /// Its number among the moves that lower up to `k` piles.
    Numbered { k: u16, number: [u64; 2] },
    /// Its place in the game's [`PlayedMoves`].
    Played(usize),
}

/// What has been left of positions that have too many moves to number. Only the moves that are played come here.
#[derive(Default)]
pub(crate) struct PlayedMoves(Mutex<(Vec<Piles>, foldhash::HashMap<Piles, usize>)>);

fn bits(pile: u64) -> u32 {
    u64::BITS - pile.leading_zeros()
}

pub(super) fn can_pack(piles: &[u64]) -> bool {
    piles.iter().map(|&pile| bits(pile)).sum::<u32>() <= u128::BITS
}

fn halves(whole: u128) -> [u64; 2] {
    [whole as u64, (whole >> 64) as u64]
}

fn joined([low, high]: [u64; 2]) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

impl Lowering {
    pub(super) fn new(piles: &[u64], lefts: &[u64], k: usize, played: &PlayedMoves) -> Self {
        if can_pack(piles) {
            let pack = |code: u128, (&pile, &left): (&u64, &u64)| code << bits(pile) | u128::from(left);
            return Self::Packed(halves(piles.iter().zip(lefts).rfold(0, pack)));
        }
        if counting::count(piles, k) < u128::MAX - 1 {
            return Self::Numbered { k: k as u16, number: halves(counting::number(piles, k, lefts)) };
        }
        let (all, places) = &mut *locked(&played.0);
        Self::Played(*places.entry(lefts.into()).or_insert_with(|| {
            all.push(lefts.into());
            all.len() - 1
        }))
    }

    /// What it leaves of each of a position's piles. None if it is no move of that position.
    pub(crate) fn lefts(self, position: &Position) -> Option<Piles> {
        let piles = position.piles();
        match (self, &position.context) {
            (Self::Packed(code), _) => {
                let mut code = joined(code);
                let unpack = |&pile: &u64| {
                    let left = code as u64 & ((1 << bits(pile)) - 1);
                    code >>= bits(pile);
                    left
                };
                Some(piles.iter().map(unpack).collect())
            }
            (Self::Numbered { k, number }, _) => counting::nth(piles, k.into(), joined(number)),
            (Self::Played(place), Context::PlayedMoves(played)) => locked(&played.0).0.get(place).cloned(),
            (Self::Played(_), _) => None,
        }
    }
}
