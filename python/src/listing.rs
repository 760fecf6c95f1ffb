//! The arrays of any game, from a list of what its board reaches.
//!
//! Its different piles are numbered from 1, and a position is those numbers, the largest first. An action is a place
//! times the width, plus the move's rank among those that are made in a pile like that place's.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use nim_arena::{Move, Position, Result, Rng};
use pyo3::prelude::*;

use crate::actions::Actions;
use crate::games::Game;
use crate::refusal;
use crate::{job, json, raised};

const MAX_POSITIONS: usize = 1_000_000;

pub struct Listed {
    game: nim_arena::Game,
    /// In dictionary order. They also keep their components alive.
    positions: Vec<Position>,
    /// Rising, from the empty one.
    piles: Vec<u64>,
    places: usize,
    width: usize,
}

/// Each move of a position, with the place that it is made in and its rank there.
fn ranked(game: &nim_arena::Game, position: &Position) -> Result<Vec<(usize, usize, Move)>> {
    let mut counts = vec![0; position.piles().len()];
    let rank = |action: Move| {
        let place = position.piles().iter().position(|&pile| pile == action.size()).unwrap_or(0);
        counts[place] += 1;
        (place, counts[place] - 1, action)
    };
    Ok(game.moves(position)?.into_iter().map(rank).collect())
}

impl Listed {
    fn new(game: nim_arena::Game, check: impl Fn() -> Result<()>) -> Result<Self> {
        let (mut seen, mut open, mut width) = (HashSet::from([game.start()]), vec![game.start()], 1);
        while let Some(position) = open.pop() {
            check()?;
            for (_, rank, action) in ranked(&game, &position)? {
                width = width.max(rank + 1);
                open.extend(Some(position.after(action)).filter(|left| seen.insert(left.clone())));
            }
            if seen.len() > MAX_POSITIONS {
                return Err(refusal(format!(
                    "{game} is past the environment's limit of a million positions; use a smaller board"
                )));
            }
        }
        let mut positions = Vec::from_iter(seen);
        positions.sort_unstable();
        let piles = BTreeSet::from_iter(positions.iter().flat_map(Position::piles).copied().chain([0]));
        let places = positions.iter().map(|position| position.piles().len()).max().unwrap_or(0);
        Ok(Self { game, positions, piles: Vec::from_iter(piles), places, width })
    }

    fn numbered(&self, piles: &[u64]) -> Vec<(usize, Move)> {
        let moves = ranked(&self.game, &self.position(piles)).unwrap_or_default();
        moves.into_iter().map(|(place, rank, action)| (place * self.width + rank, action)).collect()
    }

    fn write(&self, position: &Position, piles: &mut [u64]) {
        piles.fill(0);
        for (place, pile) in piles.iter_mut().zip(position.piles()) {
            *place = self.piles.partition_point(|other| other < pile) as u64;
        }
    }
}

impl Actions for Listed {
    fn is_over(&self, piles: &[u64]) -> bool {
        self.game.is_over(&self.position(piles))
    }

    fn play(&self, piles: &mut [u64], action: usize) -> bool {
        let legal = self.numbered(piles).into_iter().find(|&(number, _)| number == action);
        legal.is_some_and(|(_, action)| self.make(piles, action))
    }

    fn position(&self, piles: &[u64]) -> Position {
        let bare = Position::new(&Vec::from_iter(
            piles.iter().filter_map(|&number| self.piles.get(number as usize).copied()),
        ));
        self.positions
            .binary_search(&bare)
            .map_or_else(|_| self.game.rules().adopt(bare), |place| self.positions[place].clone())
    }

    fn make(&self, piles: &mut [u64], action: Move) -> bool {
        self.write(&self.position(piles).after(action), piles);
        true
    }

    fn draw(&self, piles: &mut [u64], rng: &mut Rng) {
        self.write(&self.positions[rng.below(self.positions.len())], piles);
    }

    fn mark(&self, piles: &[u64], masks: &mut [u8]) {
        for (piles, mask) in piles.chunks(self.places).zip(masks.chunks_mut(self.places * self.width)) {
            self.numbered(piles).into_iter().for_each(|(number, _)| mask[number] = 1);
        }
    }
}

#[pyclass(frozen, module = "nim_arena._core")]
pub struct Listing(pub Arc<Listed>);

#[pymethods]
impl Listing {
    #[new]
    fn new(py: Python<'_>, game: &Game) -> PyResult<Self> {
        let game = game.0.clone();
        job::run(py, 1, move |caller| Ok(Self(Arc::new(Listed::new(game, || caller.check())?))))
    }

    /// The places, the largest number in one, and the actions for each.
    fn shape(&self) -> (usize, usize, usize) {
        (self.0.places, self.0.piles.len() - 1, self.0.width)
    }

    fn observe(&self, game: &Game) -> PyResult<Vec<u64>> {
        let (position, mut piles) = (game.0.start(), vec![0; self.0.places]);
        if self.0.positions.binary_search(&position).is_err() {
            return Err(raised(refusal(format!("{} does not reach {}", self.0.game, game.0.position()))));
        }
        self.0.write(&position, &mut piles);
        Ok(piles)
    }

    fn position_of(&self, observation: Vec<u64>) -> PyResult<Game> {
        let (game, mut piles) = (&self.0.game, self.0.position(&observation).piles().to_vec());
        piles.resize(piles.len().max(1), 0);
        nim_arena::Game::new(&piles, game.play(), game.rules().clone()).map(Game).map_err(raised)
    }

    fn legal(&self, game: &Game) -> PyResult<Vec<usize>> {
        Ok(self.0.numbered(&self.observe(game)?).into_iter().map(|(number, _)| number).collect())
    }

    /// None if the action is not legal.
    fn decode(&self, game: &Game, action: usize) -> PyResult<Option<String>> {
        let legal = self.0.numbered(&self.observe(game)?).into_iter().find(|&(number, _)| number == action);
        Ok(legal.and_then(|(_, action)| game.0.place(action)).map(|placed| json(&placed)))
    }

    fn encode(&self, game: &Game, position: &str) -> PyResult<Option<usize>> {
        let wanted = game.0.find_move_to_position(position).map_err(raised)?.step();
        Ok(self
            .0
            .numbered(&self.observe(game)?)
            .into_iter()
            .find(|&(_, action)| action == wanted)
            .map(|(number, _)| number))
    }
}
