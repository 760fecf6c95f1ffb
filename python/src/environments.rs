//! Many games against one opponent, stepped together. Arrays cross as bytes in native order.

use std::collections::HashMap;

use nim_arena::{Agent, Error, Move, Play, Position, Result, Rng};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::agents::Recipe;
use crate::games::Game;
use crate::job::Caller;

/// How many starts are drawn in search of one in which the learner gets a move.
const MAX_TRIES: usize = 10_000;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Settings {
    count: usize,
    /// The piles in an observation.
    places: usize,
    /// Each action on one pile, as a take and a part.
    kinds: Vec<(u64, u64)>,
    /// The positions to start from. If there are none, any of the board.
    starts: Vec<Vec<u64>>,
    /// The chance that the opponent moves first.
    opponent_first: f64,
}

/// What all the games share.
struct Table {
    game: nim_arena::Game,
    settings: Settings,
    /// For each pile size and each kind of action, its move if it is legal, and the same as a mask.
    moves: Vec<Option<Move>>,
    masks: Vec<u8>,
    has_move: Vec<bool>,
    can_split: bool,
    opponent: Box<dyn Agent>,
}

#[pyclass(module = "nim_arena._core")]
pub struct Environments {
    table: Table,
    caller: Caller,
    /// Game by game.
    piles: Vec<u64>,
    /// One that the games share, or one for each.
    streams: Vec<Rng>,
}

type Array<'py> = Bound<'py, PyByteArray>;

impl Table {
    fn new(game: nim_arena::Game, settings: Settings, opponent: Box<dyn Agent>) -> Result<Self> {
        let (sizes, kinds) =
            (game.piles().iter().max().map_or(1, |&largest| largest as usize + 1), settings.kinds.len());
        let numbers: HashMap<_, _> = settings.kinds.iter().zip(0..).collect();
        let mut moves = vec![None; sizes * kinds];
        for size in 1..sizes {
            for action in game.moves(&Position::new(&[size as u64]))? {
                let part = action.parts().nth(1).and(action.parts().next()).unwrap_or(0);
                moves[size * kinds + numbers[&(action.take(), part)]] = Some(action);
            }
        }
        let masks = Vec::from_iter(moves.iter().map(|action| u8::from(action.is_some())));
        let has_move = masks.chunks(kinds).map(|mask| mask.contains(&1)).collect();
        let can_split = settings.kinds.iter().any(|&(_, part)| part > 0);
        Ok(Self { game, settings, moves, masks, has_move, can_split, opponent })
    }

    fn is_over(&self, piles: &[u64]) -> bool {
        !piles.iter().any(|&pile| self.has_move[pile as usize])
    }

    fn legal_move(&self, piles: &[u64], action: i64) -> Option<(usize, Move)> {
        let (action, kinds) = (u32::try_from(action).ok()?, self.settings.kinds.len() as u32);
        let place = (action / kinds) as usize;
        Some((place, self.moves[*piles.get(place)? as usize * kinds as usize + (action % kinds) as usize]?))
    }

    fn opponent_moves(&mut self, piles: &mut [u64], rng: &mut Rng) -> Result<()> {
        let action = self.opponent.choose(&self.game, &Position::new(piles), rng)?;
        let place = piles.iter().position(|&pile| pile == action.size());
        place
            .map(|place| apply(piles, place, action))
            .ok_or_else(|| Error::Failed("the opponent moved in no pile".into()))
    }

    /// Each pile is drawn up to its size on the board. Where piles can split, a few random moves follow.
    fn draw(&self, piles: &mut [u64], rng: &mut Rng) {
        for (pile, &most) in piles.iter_mut().zip(self.game.piles()) {
            *pile = rng.below(most as usize + 1) as u64;
        }
        let actions = piles.len() * self.settings.kinds.len();
        for _ in 0..if self.can_split { rng.below(2 * actions) } else { 0 } {
            let action = rng.below(actions);
            self.legal_move(piles, action as i64)
                .into_iter()
                .for_each(|(place, action)| apply(piles, place, action));
        }
    }

    fn start(&mut self, piles: &mut [u64], given: Option<&[u64]>, rng: &mut Rng) -> Result<()> {
        for _ in 0..MAX_TRIES {
            piles.fill(0);
            let starts = &self.settings.starts;
            match given.or_else(|| (!starts.is_empty()).then(|| &*starts[rng.below(starts.len())])) {
                Some(start) => piles[..start.len()].copy_from_slice(start),
                None => self.draw(piles, rng),
            }
            if !self.is_over(piles) && rng.unit() < self.settings.opponent_first {
                self.opponent_moves(piles, rng)?;
            }
            if !self.is_over(piles) {
                return Ok(());
            }
        }
        Err(Error::Input(
            "every game ends before the learner's first move; use larger piles, or let it move first".into(),
        ))
    }

    /// The learner's reward if the game has ended, and whether its action was illegal, which loses.
    fn step(&mut self, piles: &mut [u64], action: i64, rng: &mut Rng) -> Result<(Option<f32>, bool)> {
        let Some((place, action)) = self.legal_move(piles, action) else { return Ok((Some(-1.0), true)) };
        let for_last_mover = if self.game.play() == Play::Normal { 1.0 } else { -1.0 };
        apply(piles, place, action);
        if self.is_over(piles) {
            return Ok((Some(for_last_mover), false));
        }
        self.opponent_moves(piles, rng)?;
        Ok((self.is_over(piles).then_some(-for_last_mover), false))
    }
}

/// A split puts both parts in the pile's place, and there is always a spare place at the end for it.
fn apply(piles: &mut [u64], place: usize, action: Move) {
    let mut parts = action.parts();
    piles[place] = parts.next().unwrap_or(0);
    if let Some(larger) = parts.next() {
        piles[place + 1..].rotate_right(1);
        piles[place + 1] = larger;
    }
}

#[pymethods]
impl Environments {
    #[new]
    fn new(game: &Game, opponent: &Recipe, settings: Settings) -> PyResult<Self> {
        let (caller, piles) = (Caller::inline(), vec![0; settings.count * settings.places]);
        let table = opponent.0.agent(&game.0, &caller).and_then(|opponent| match opponent.adapts() {
            true => Err(Error::Input(
                "an adaptive agent cannot be an environment's opponent; drop `adaptive:`".into(),
            )),
            false => Table::new(game.0.clone(), settings, opponent),
        });
        Ok(Self {
            table: table.map_err(|error| caller.exception(error))?,
            caller,
            piles,
            streams: vec![Rng::new(0)],
        })
    }

    fn seed(&mut self, seeds: Vec<u64>) {
        self.streams = seeds.into_iter().map(Rng::new).collect();
    }

    /// All that changes as the games go on, as JSON for `restore`.
    fn state(&self) -> String {
        serde_json::json!([self.piles, self.streams]).to_string()
    }

    fn restore(&mut self, state: &str) -> PyResult<()> {
        let damaged = |cause| crate::raised(Error::Input(format!("the pickled games are damaged: {cause}")));
        (self.piles, self.streams) = serde_json::from_str(state).map_err(damaged)?;
        Ok(())
    }

    /// `chosen` has a byte for each game, which is 1 if it is to start again.
    fn reset(&mut self, start: Option<Vec<u64>>, chosen: &[u8]) -> PyResult<()> {
        let (games, last) = (self.piles.chunks_exact_mut(self.table.settings.places), self.streams.len() - 1);
        (games.enumerate().filter(|&(number, _)| chosen[number] == 1))
            .try_for_each(|(number, piles)| {
                self.table.start(piles, start.as_deref(), &mut self.streams[number.min(last)])
            })
            .map_err(|error| self.caller.exception(error))
    }

    /// For each pile size, the mask of the actions on such a pile.
    fn masks_by_size<'py>(&self, py: Python<'py>) -> Array<'py> {
        PyByteArray::new(py, &self.table.masks)
    }

    /// The piles as 64-bit integers, and the masks of the legal actions as bytes.
    fn observe<'py>(&self, py: Python<'py>) -> PyResult<(Array<'py>, Array<'py>)> {
        let kinds = self.table.settings.kinds.len();
        let masks = PyByteArray::new_with(py, self.piles.len() * kinds, |masks| {
            for (mask, &pile) in masks.chunks_exact_mut(kinds).zip(&self.piles) {
                mask.copy_from_slice(&self.table.masks[pile as usize * kinds..][..kinds]);
            }
            Ok(())
        });
        Ok((PyByteArray::new(py, bytemuck::cast_slice(&self.piles)), masks?))
    }

    /// `actions` are 64-bit integers. A game whose byte in `idle` is 1 sits the step out. With `restarts`, a game that
    /// ends starts again at once. Returns the rewards as 32-bit floats, a byte for each game that ended and for each
    /// illegal action, and the piles before any restart.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: &[u8],
        idle: &[u8],
        restarts: bool,
    ) -> PyResult<[Array<'py>; 4]> {
        let (count, places) = (self.table.settings.count, self.table.settings.places);
        let (mut rewards, mut ended, mut illegal) = (vec![0f32; count], vec![0u8; count], vec![0u8; count]);
        let last_stream = self.streams.len() - 1;
        let mut last = Vec::with_capacity(self.piles.len());
        let mut games = self.piles.chunks_exact_mut(places).zip(actions.as_chunks().0).enumerate();
        let stepped = py.detach(|| {
            games.try_for_each(|(number, (piles, &action))| {
                let rng = &mut self.streams[number.min(last_stream)];
                let (reward, is_illegal) = match idle[number] {
                    0 => self.table.step(piles, i64::from_ne_bytes(action), rng)?,
                    _ => (None, false),
                };
                (rewards[number], ended[number], illegal[number]) =
                    (reward.unwrap_or(0.0), reward.is_some().into(), is_illegal.into());
                last.extend_from_slice(piles);
                if restarts && reward.is_some() { self.table.start(piles, None, rng) } else { Ok(()) }
            })
        });
        stepped.map_err(|error| self.caller.exception(error))?;
        let arrays = [bytemuck::cast_slice(&rewards), &ended, &illegal, bytemuck::cast_slice(&last)];
        Ok(arrays.map(|bytes| PyByteArray::new(py, bytes)))
    }
}
