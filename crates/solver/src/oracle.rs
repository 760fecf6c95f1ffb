//! Who wins each position of one board, and the one place where a game is given its solution.

use std::sync::{Arc, OnceLock};

use crate::game_file::StateValues;
use crate::method::Method;
use crate::searched::{Searched, TABLE_BYTES};
use crate::sum::SummandValues;
use crate::{
    bouton, chomp, cram, grundy, listed_values, moore, notakto, quotient, retrograde, sprouts, wythoff,
};
use games::error::Result;
use games::rules::chomp::Chomp;
use games::rules::cram::Cram;
use games::rules::file::GameFile;
use games::rules::moore::Moore;
use games::rules::notakto::Notakto;
use games::rules::sprouts::Sprouts;
use games::rules::sum::Sum;
use games::rules::wythoff::Wythoff;
use games::{Game, Move, Play, Position, Rules};

const MAX_MOVES_FOR_A_VALUE: f64 = 2e7;

/// Knows who wins each position that one board reaches.
#[derive(Clone)]
pub struct Oracle {
    pub(super) game: Game,
    pub(super) method: Arc<dyn Method>,
    /// The Sprague-Grundy values of a game that is no sum, by index.
    whole_values: Arc<OnceLock<Option<Vec<u32>>>>,
}

/// The solutions that take no work to set up.
fn formula(game: &Game) -> Option<Arc<dyn Method>> {
    let rules = game.rules();
    Some(match game.play() {
        _ if rules.is_nim() => Arc::new(bouton::Bouton),
        _ if rules.downcast::<Wythoff>().is_some_and(|game| game.slack == 0) => {
            Arc::new(wythoff::GoldenPairs)
        }
        Play::Normal if rules.downcast::<Chomp>().is_some() => Arc::new(chomp::WholeBar),
        Play::Misere if rules.downcast::<Notakto>().is_some() => Arc::new(notakto::Product),
        _ => Arc::new(moore::DigitCounts(rules.downcast::<Moore>()?.k)),
    })
}

/// The games of texts that are searched. A new one needs no entry, unless it has a faster solver.
pub(super) fn searched(game: &Game) -> Option<Searched> {
    let texts = game.rules().texts()?;
    if texts.downcast::<Sprouts>().is_some() {
        Some(Searched {
            solver: Box::new(sprouts::solver(TABLE_BYTES)),
            easy_sizes: [24, 21],
            solved_sizes: [24, 24],
        })
    } else if texts.downcast::<Cram>().is_some() {
        Some(Searched {
            solver: Box::new(cram::solver(TABLE_BYTES)),
            easy_sizes: [36, 30],
            solved_sizes: [30, 40],
        })
    } else {
        (texts.downcast::<GameFile>().is_none() && texts.downcast::<Sum>().is_none())
            .then(|| Searched::by_rules(texts))
    }
}

/// The solutions of a user's own games of texts, where they need no list of the positions.
fn by_components(game: &Game) -> Result<Option<Arc<dyn Method>>> {
    let Some(texts) = game.rules().texts() else { return Ok(None) };
    if let Some(searched) = searched(game) {
        return searched.check_easy(game).map(|()| Some(Arc::new(searched) as _));
    }
    if let Some(sum) = texts.downcast::<Sum>().filter(|_| game.play() == Play::Normal) {
        let nimbers = |board: &Game| {
            let oracle = Oracle::new(board)?;
            Ok(Box::new(move |at: &Position| oracle.covers(at).then(|| oracle.nim_value(at))?) as _)
        };
        return Ok(Some(Arc::new(SummandValues::new(game, sum, nimbers)?)));
    }
    Ok(texts
        .downcast::<GameFile>()
        .and_then(|file| Some(Arc::new(StateValues::new(game, &file.states)?) as _)))
}

/// Whether solving `game` may take a list of all its positions.
pub fn may_need_listing(game: &Game) -> bool {
    formula(game).is_none()
        && searched(game).is_none()
        && (game.play() == Play::Misere || !game.rules().is_sum())
}

impl Oracle {
    pub fn new(game: &Game) -> Result<Self> {
        let rules = game.rules();
        let method = match (by_components(game)?.or_else(|| formula(game)), game.play()) {
            (Some(method), _) => method,
            (_, Play::Normal) if rules.is_heap_game() => {
                let largest = game.piles().iter().copied().max().unwrap_or(0);
                Arc::new(grundy::Sequence::up_to(rules, largest)?)
            }
            (_, Play::Normal) if rules.is_sum() => Arc::new(listed_values::ComponentValues::new(game)),
            _ if rules.is_heap_game() && game.start().sticks() > quotient::MAX_STICKS_OF_A_SMALL_BOARD => {
                quotient::or_retrograde(game)?
            }
            (_, play) => retrograde::solve(game).map_err(|cause| {
                cause.within(format!("{} play has to be solved position by position", play.name()))
            })?,
        };
        Ok(Self { game: game.clone(), method, whole_values: Arc::default() })
    }

    /// For work that only remarks on the truth. None if finding that would fail, or take a long list of positions.
    pub fn if_quick(game: &Game) -> Option<Self> {
        if let Ok(Some(method)) = by_components(game) {
            return Some(Self { game: game.clone(), method, whole_values: Arc::default() });
        }
        let is_slow = may_need_listing(game) && !game.rules().is_heap_game() && !game.size().exact;
        (!is_slow).then(|| Self::new(game).ok())?
    }

    pub fn rules(&self) -> &Rules {
        self.game.rules()
    }

    /// Whether it can answer for positions that the board does not reach, such as any with smaller piles.
    pub fn needs_no_index(&self) -> bool {
        !self.method.needs_index()
    }

    pub fn covers(&self, position: &Position) -> bool {
        self.method.covers(&self.game, position)
    }

    pub fn mover_wins(&self, position: &Position) -> bool {
        self.method.mover_wins(&self.game, position)
    }

    pub fn move_wins(&self, position: &Position, action: Move) -> bool {
        !self.mover_wins(&position.after(action))
    }

    pub fn winning_numbers(&self, position: &Position) -> Vec<usize> {
        self.method.winning_numbers(&self.game, position)
    }

    pub fn winning_moves(&self, position: &Position) -> Vec<Move> {
        self.method.winning_moves(&self.game, position)
    }

    pub fn a_winning_move(&self, position: &Position) -> Option<Move> {
        self.mover_wins(position).then(|| self.method.a_winning_move(&self.game, position))?
    }

    /// The start's nimber in normal play, at any cost up to a list of the board's positions.
    pub(super) fn needed_nim_value(&self) -> Result<u64> {
        let start = self.game.start();
        if let Some(value) = self.nim_value(&start).or((!self.mover_wins(&start)).then_some(0)) {
            return Ok(value);
        }
        let index = self
            .game
            .needed_index()
            .map_err(|cause| cause.within("its nimber takes those of all its positions"))?;
        Ok(listed_values::by_index(index)[index.id(&start).expect("the start") as usize].into())
    }

    /// In normal play, the Nim pile that `position` equals. A game that is no sum has one only on a small board.
    pub(super) fn nim_value(&self, position: &Position) -> Option<u64> {
        let game = Some(&self.game).filter(|game| game.play() == Play::Normal)?;
        if game.rules().is_sum() {
            return self.method.sum_value(position);
        }
        let is_small = || game.size().exact && game.size().moves <= MAX_MOVES_FOR_A_VALUE;
        let values = self
            .whole_values
            .get_or_init(|| Some(listed_values::by_index(is_small().then(|| game.index().ok())??)));
        Some(values.as_ref()?[game.built_index().id(position)? as usize].into())
    }
}
