//! The misère quotient of a game: the monoid of its positions, with those merged that no further piles tell apart.

use std::sync::Arc;

use serde::Serialize;

use crate::grundy::{Period, proved_period};
use crate::method::Method;
use crate::monoid_proof::Budget;
use crate::{quotient_search, retrograde};
use games::error::{Result, require};
use games::monoid::algebra::{Element, Monoid};
use games::monoid::piles::NumberedPiles;
use games::monoid::presentation::Presentation;
use games::rules::notakto::Notakto;
use games::{Game, Move, Play, Position, Rules};

/// Up to this many sticks, solving each position is as quick as finding a misère quotient.
pub(super) const MAX_STICKS_OF_A_SMALL_BOARD: u128 = 32;
/// The steps that a quotient gets before the board is solved position by position, and if that is refused.
const STEPS: [u64; 2] = [100_000_000, 3_000_000_000];

/// A quotient that is proved for any number of the piles that it covers.
pub(crate) struct ProvedQuotient {
    monoid: Monoid,
    sizes: Vec<u64>,
    pub period: Option<Period>,
    /// Whether the budget ended before the piles did.
    pub is_cut_short: bool,
}

impl ProvedQuotient {
    /// Adds the piles in turn, until a period is proved or the budget is spent.
    pub fn of(rules: &Rules, sizes: impl Iterator<Item = u64>, mut budget: Budget) -> Self {
        let (mut monoid, mut piles) = (quotient_search::trivial(), NumberedPiles::default());
        let (mut period, mut is_cut_short) = (None, false);
        for size in sizes {
            piles.push(rules, size);
            match quotient_search::extend(&monoid, &piles.options, &mut budget) {
                Ok(extended) => monoid = extended,
                Err(_) => is_cut_short = true,
            }
            // The theorem for Sprague-Grundy values holds for the piles' elements too (Plambeck and Siegel).
            period = proved_period(
                rules,
                &Vec::from_iter((0..monoid.piles()).map(|pile| monoid.add_pile(0, pile))),
            );
            if is_cut_short || period.is_some() {
                break;
            }
        }
        piles.sizes.truncate(monoid.piles());
        Self { monoid, sizes: piles.sizes, period, is_cut_short }
    }

    pub fn order(&self) -> usize {
        self.monoid.order()
    }

    pub fn largest_pile(&self) -> u64 {
        self.sizes.last().copied().unwrap_or(0)
    }

    fn add(&self, element: Element, pile: u64) -> Element {
        self.monoid.add_pile(element, self.period.map_or(pile, |found| found.first_like(pile)) as usize)
    }

    /// Says whether a move of `position` wins, in a time that does not grow with the piles.
    pub fn judge<'a>(&'a self, position: &'a Position) -> impl FnMut(&Move) -> bool + 'a {
        // The sum of the other piles is the same beside all piles of one element.
        let mut others = vec![None; self.order()];
        move |action| {
            let rest = others[self.add(0, action.size()) as usize].get_or_insert_with(|| {
                let mut piles = position.piles().to_vec();
                piles.remove(piles.partition_point(|&pile| pile > action.size()));
                piles.into_iter().fold(0, |sum, pile| self.add(sum, pile))
            });
            self.monoid.is_losing(action.parts().fold(*rest, |sum, part| self.add(sum, part)))
        }
    }
}

/// For a heap game.
impl Method for ProvedQuotient {
    fn mover_wins(&self, _: &Game, position: &Position) -> bool {
        !self.monoid.is_losing(position.piles().iter().fold(0, |sum, &pile| self.add(sum, pile)))
    }

    fn explain(&self, _: &Game, complete: bool) -> String {
        format!(
            "Each pile is an element of the game's misère quotient, which has order {}{}, and their product says who wins.\n\
             `nim-arena quotient` shows it.{}",
            self.order(),
            if self.period.is_some() {
                String::new()
            } else {
                format!(" for piles of up to {}", self.largest_pile())
            },
            if complete {
                ""
            } else {
                "\nWinning splits repeat with its period, so only the first of them are listed."
            }
        )
    }

    fn covers(&self, _: &Game, position: &Position) -> bool {
        self.period.is_some() || position.sizes().all(|pile| pile <= self.largest_pile())
    }

    fn winning_moves(&self, game: &Game, position: &Position) -> Vec<Move> {
        Period::listed_moves(self.period, game.rules(), position).filter(self.judge(position)).collect()
    }

    fn lists_all(&self, game: &Game, position: &Position) -> bool {
        Period::lists_all(self.period, game.rules(), position)
    }

    fn a_winning_move(&self, game: &Game, position: &Position) -> Option<Move> {
        position
            .sizes()
            .flat_map(|size| Period::first_moves(self.period, game.rules(), size))
            .find(self.judge(position))
    }
}

/// Solves a heap game in misère play.
pub(super) fn or_retrograde(game: &Game) -> Result<Arc<dyn Method>> {
    let largest = game.start().piles()[0];
    let [brief, thorough] = STEPS.map(|steps| {
        move || match ProvedQuotient::of(game.rules(), 0..=largest, Budget(steps)) {
            found if found.is_cut_short => Err(found.largest_pile()),
            found => Ok(Arc::new(found) as Arc<dyn Method>),
        }
    });
    brief().or_else(|_| retrograde::solve(game)).or_else(|cause| {
        thorough().map_err(|reached| {
            cause.within(format!(
                "the misère quotient was found only for piles of up to {reached}, so misère play has to be solved position by position"
            ))
        })
    })
}

/// The result of [`misere_quotient`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Quotient {
    /// How many elements it has.
    pub order: usize,
    /// How many of them are lost for the player to move.
    pub losing: usize,
    /// It is proved for any number of piles up to this one, and for all piles if it has a period.
    pub largest_pile: u64,
    /// The period of the piles' elements, if the theorem proves one.
    pub period: Option<u64>,
    /// The pile from which they repeat, if a period is proved.
    pub preperiod: Option<u64>,
    /// False if the budget was spent before a period was proved or the last pile was reached.
    pub complete: bool,
    #[serde(flatten)]
    #[doc(hidden)]
    pub presentation: Presentation,
}

/// The misère quotient of a heap game or of Notakto, for piles up to `largest_pile` if one is given. `budget` is the
/// work allowed, from 1 to 100,000 billions of steps. Each billion takes about a second.
pub fn misere_quotient(rules: &Rules, largest_pile: Option<u64>, budget: u64) -> Result<Quotient> {
    require!(
        (1..=100_000).contains(&budget),
        "the budget must be from 1 to 100,000 billions of steps, not {budget}"
    );
    let budget = Budget(budget * 1_000_000_000);
    let found = if rules.downcast::<Notakto>().is_some() {
        require!(largest_pile.is_none(), "Notakto's boards have no sizes, so leave out the largest pile");
        let game = Game::new(&rules.default_board()?, Play::Misere, rules.clone())?;
        ProvedQuotient::of(rules, NumberedPiles::in_order(&game), budget)
    } else {
        rules.require_heaps("a misère quotient")?;
        ProvedQuotient::of(rules, 0..=largest_pile.unwrap_or(u64::MAX), budget)
    };
    let presentation = Presentation::new(&found.monoid, &found.sizes);
    let (period, preperiod) = found.period.map(|found| (found.period, found.preperiod)).unzip();
    Ok(Quotient {
        order: found.order(),
        losing: presentation.losing_elements.len(),
        largest_pile: found.largest_pile(),
        period,
        preperiod,
        complete: !found.is_cut_short,
        presentation,
    })
}
