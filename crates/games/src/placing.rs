//! The moves of a game's start position, in the user's own pile order.

use crate::action::Move;
use crate::error::{Result, bad_input, require};
use crate::game::Game;
use crate::limits::MAX_LISTED_MOVES;
use crate::placed_move::PlacedMove;
use crate::rules::handle::Rules;
use crate::text;

/// Each listed move holds a copy of all the piles, so the size of a list is limited.
const MAX_LISTED_PILES: usize = 10_000_000;
/// How many piles an error shows.
const SHOWN: usize = 12;

impl Game {
    /// Every legal first move, on each pile that allows it, by pile and then by take.
    pub fn placed_moves(&self) -> Result<Vec<PlacedMove>> {
        Ok(PlacedMove::all(self.piles(), self.rules(), &self.moves(&self.start())?)?
            .into_iter()
            .map(|(_, placed)| placed)
            .collect())
    }

    /// A move of the start position, made on the first pile that has its size.
    pub fn place(&self, action: Move) -> Option<PlacedMove> {
        PlacedMove::first(self.piles(), self.rules(), action)
    }

    /// The first move that takes `take` from pile number `pile` and splits off `part`, which is 0 for no
    /// split. If that is not legal, the error says what is.
    pub fn find_move(&self, pile: u64, take: u64, part: u64) -> Result<PlacedMove> {
        PlacedMove::find(self.piles(), self.rules(), [pile, take, part])
    }

    /// The first move that leaves the piles `result`, which need not be in order. It serves every game.
    pub fn find_move_to(&self, result: &[u64]) -> Result<PlacedMove> {
        PlacedMove::leaving(self.piles(), self.rules(), result)
    }

    /// The same for the text of the position that it leaves.
    pub fn find_move_to_position(&self, position: &str) -> Result<PlacedMove> {
        self.find_move_to(&self.rules().read(position)?)
    }
}

impl PlacedMove {
    /// `action` on the first of `piles` that it can be made on.
    #[doc(hidden)]
    pub fn first(piles: &[u64], rules: &Rules, action: Move) -> Option<Self> {
        let fits = match rules.heaps() {
            Some(_) => action.is_in_one_heap(),
            None => rules.is_legal(&rules.position_of(piles), action),
        };
        Some(Self::new(fits.then(|| rules.notation().placements(piles, action).next())??, rules))
    }

    /// Each of the legal `moves` on every pile that allows it, by pile and then by take, with its number in `moves`.
    #[doc(hidden)]
    pub fn all(piles: &[u64], rules: &Rules, moves: &[Move]) -> Result<Vec<(usize, Self)>> {
        let mut placed = Vec::new();
        for (number, &action) in moves.iter().enumerate() {
            for placement in rules.notation().placements(piles, action) {
                require!(
                    (placed.len() + 1) * piles.len() <= MAX_LISTED_PILES,
                    "there are too many moves to list: moves times piles may be at most {}; use fewer piles",
                    text::count(MAX_LISTED_PILES as u64)
                );
                placed.push((number, Self::new(placement, rules)));
            }
        }
        placed.sort_by(|(_, a), (_, b)| (a.pile, a.take, &a.picks).cmp(&(b.pile, b.take, &b.picks)));
        Ok(placed)
    }

    /// The move from `piles` that leaves `result`: pile for pile if there is one, and otherwise in any order.
    #[doc(hidden)]
    pub fn leaving(piles: &[u64], rules: &Rules, result: &[u64]) -> Result<Self> {
        let among_all = || {
            // A number that is no pile of the game could pass for a finished one.
            rules.heaps().is_none().then(|| rules.ruleset().admit(result).ok())??;
            let (position, next) = (rules.position_of(piles), rules.position_of(result));
            let action = rules
                .moves(&position)
                .take(MAX_LISTED_MOVES as usize)
                .find(|&at| position.after(at) == next)?;
            let placements = || rules.notation().placements(piles, action).take(MAX_LISTED_MOVES as usize);
            placements().find(|placed| placed.result == result).or_else(|| placements().next())
        };
        let placed = rules.notation().placement_to(piles, result).or_else(among_all);
        let refusal = || bad_input!("no move leaves {}", rules.shown(&result[..result.len().min(SHOWN)]));
        Ok(Self::new(placed.ok_or_else(refusal)?, rules))
    }

    /// The move that a person typed.
    #[doc(hidden)]
    pub fn typed(piles: &[u64], rules: &Rules, typed: &str) -> Result<Self> {
        match rules.notation().typed_move(piles, typed)? {
            Some(placed) => Ok(Self::new(placed, rules)),
            None => Self::leaving(piles, rules, &rules.read(typed)?),
        }
    }

    /// As [`Game::find_move`], on any piles.
    #[doc(hidden)]
    pub fn find(piles: &[u64], rules: &Rules, numbers: [u64; 3]) -> Result<Self> {
        require!(
            numbers[2] == 0 || rules.is_heap_game(),
            "in {rules}, give a move by the piles that it leaves"
        );
        Ok(Self::new(rules.notation().taking(piles, numbers)?, rules))
    }
}
