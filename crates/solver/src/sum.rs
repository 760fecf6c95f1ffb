//! A sum of different games in normal play, by the nimbers that each game's own solution gives.

use std::sync::Arc;

use crate::listed_values::explain_sum;
use crate::method::Method;
use crate::oracle::{Oracle, searched};
use crate::solver::Control;
use games::error::{Error, Result, bad_input};
use games::rules::sum::Sum;
use games::rules::texts::Texts;
use games::{Game, Move, Play, Position};

/// The nimber of a position of one game, if it is within what the game's board reaches.
pub(super) type Nimbers = Box<dyn Fn(&Position) -> Option<u64> + Send + Sync>;

/// It holds the number of each part's game, with its nimbers.
pub(super) struct SummandValues(Arc<Sum>, Vec<(usize, Nimbers)>);

impl SummandValues {
    pub fn new(game: &Game, sum: Arc<Sum>, solve: impl Fn(&Game) -> Result<Nimbers>) -> Result<Self> {
        let mut solved = Vec::new();
        for part in game.rules().texts().into_iter().flat_map(|texts| texts.texts(game.piles())) {
            let (summand, piles) = sum.open(&part)?;
            let board = Game::new(&piles, Play::Normal, sum.0[summand].1.clone())?;
            let nimbers = solve(&board).ok().filter(|nimbers| nimbers(&board.start()).is_some());
            let nimbers = nimbers.ok_or_else(|| {
                bad_input!("{part} is too large to find the nimber of; use a smaller board")
            })?;
            solved.push((summand, nimbers));
        }
        Ok(Self(sum, solved))
    }
}

impl Method for SummandValues {
    fn mover_wins(&self, _: &Game, position: &Position) -> bool {
        self.sum_value(position).expect("a position of this board") != 0
    }

    fn explain(&self, game: &Game, _: bool) -> String {
        explain_sum(self, game).unwrap_or_default()
    }

    fn covers(&self, _: &Game, position: &Position) -> bool {
        self.sum_value(position).is_some()
    }

    fn pile_value(&self, pile: &Position) -> Option<u64> {
        let (summand, piles) = self.0.open(&pile.components().first()?.text).ok()?;
        let position = self.0.0[summand].1.position_of(&piles);
        self.1.iter().filter(|(own, _)| *own == summand).find_map(|(_, nimbers)| nimbers(&position))
    }
}

/// What the solver finds of a sum in normal play that has a part too large to solve every position of.
pub(super) struct LargeSum {
    pub part_values: Vec<u64>,
    pub winning_move: Option<Move>,
}

fn board(sum: &Sum, part: &str) -> Result<Game> {
    let (summand, piles) = sum.open(part)?;
    Game::new(&piles, Play::Normal, sum.0[summand].1.clone())
}

pub(super) fn is_large_sum(game: &Game) -> bool {
    let sum = game.rules().texts().filter(|_| game.play() == Play::Normal).and_then(Texts::downcast::<Sum>);
    let is_large = |board: Game| searched(&board).is_some_and(|solver| solver.is_hard(&board));
    sum.is_some_and(|sum| game.start().texts().into_iter().any(|part| board(&sum, part).is_ok_and(is_large)))
}

/// None unless `game` is such a sum.
pub(super) fn solve_large(game: &Game, control: &Control) -> Result<Option<LargeSum>> {
    let texts = game.rules().texts().filter(|_| is_large_sum(game));
    let Some((texts, sum)) = texts.and_then(|texts| Some((texts, texts.downcast::<Sum>()?))) else {
        return Ok(None);
    };
    let boards =
        game.start().texts().into_iter().map(|part| board(&sum, part)).collect::<Result<Vec<_>>>()?;
    // One solver for each game, so that its table serves every part and every option.
    let solvers = Vec::from_iter(
        sum.0.iter().map(|(_, rules)| boards.iter().find(|board| board.rules() == rules).and_then(searched)),
    );
    let of_component = |component: &str| {
        let board = board(&sum, component)?;
        match &solvers[sum.open(component)?.0] {
            Some(solver) => solver.nimber(&board.start(), control),
            None => Oracle::new(&board)?.needed_nim_value(),
        }
    };
    let nimber = |position: &Position| {
        position.texts().into_iter().try_fold(0, |sum, one| Ok::<_, Error>(sum ^ of_component(one)?))
    };
    let part_values = game
        .piles()
        .chunks(1)
        .map(|part| nimber(&game.rules().position_of(part)))
        .collect::<Result<Vec<_>>>()?;
    let total = part_values.iter().fold(0, |sum, value| sum ^ value);
    // A component whose value must fall surely has the move, and the smallest of those is the quickest to search.
    let mut components = game.start().components().to_vec();
    components.sort_by_key(|component| component.size);
    for component in components {
        let alone = texts.components.position([&component.text]);
        let value = nimber(&alone)?;
        for action in game.rules().moves(&alone).take_while(|_| value ^ total < value) {
            if nimber(&alone.after(action))? == value ^ total {
                return Ok(Some(LargeSum { part_values, winning_move: Some(action) }));
            }
        }
    }
    Ok(Some(LargeSum { part_values, winning_move: None }))
}
