//! Many games against one opponent, stepped together. Arrays cross as bytes in native order.

use std::sync::Arc;

use nim_arena::{Agent, Error, Play, Result, Rng};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::actions::{Actions, HeapActions};
use crate::agents::Recipe;
use crate::games::Game;
use crate::job::Caller;
use crate::listing::Listing;
use crate::refusal;

/// How many starts are drawn in search of one in which the learner gets a move.
const MAX_TRIES: usize = 10_000;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Settings {
    count: usize,
    /// The piles in an observation.
    places: usize,
    /// The actions for each of them.
    width: usize,
    numbering: Numbering,
    /// The positions to start from. If there are none, any of the board.
    starts: Vec<Vec<u64>>,
    /// The chance that the opponent moves first.
    opponent_first: f64,
}

#[derive(FromPyObject)]
enum Numbering {
    Heaps(Vec<(u64, u64)>),
    Listed(Py<Listing>),
}

/// What all the games share.
struct Table {
    game: nim_arena::Game,
    settings: Settings,
    actions: Arc<dyn Actions>,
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
        let actions: Arc<dyn Actions> = match &settings.numbering {
            Numbering::Heaps(kinds) => Arc::new(HeapActions::new(&game, kinds)?),
            Numbering::Listed(listing) => listing.get().0.clone(),
        };
        Ok(Self { game, settings, actions, opponent })
    }

    fn opponent_moves(&mut self, piles: &mut [u64], rng: &mut Rng) -> Result<()> {
        let action = self.opponent.choose(&self.game, &self.actions.position(piles), rng)?;
        self.actions
            .make(piles, action)
            .then_some(())
            .ok_or_else(|| Error::Failed("the opponent moved in no pile".into()))
    }

    fn masks<'py>(&self, py: Python<'py>, piles: &[u64]) -> PyResult<Array<'py>> {
        PyByteArray::new_with(py, piles.len() * self.settings.width, |masks| {
            self.actions.mark(piles, masks);
            Ok(())
        })
    }

    fn start(&mut self, piles: &mut [u64], given: Option<&[u64]>, rng: &mut Rng) -> Result<()> {
        for _ in 0..MAX_TRIES {
            piles.fill(0);
            let starts = &self.settings.starts;
            match given.or_else(|| (!starts.is_empty()).then(|| &*starts[rng.below(starts.len())])) {
                Some(start) => piles[..start.len()].copy_from_slice(start),
                None => self.actions.draw(piles, rng),
            }
            if !self.actions.is_over(piles) && rng.unit() < self.settings.opponent_first {
                self.opponent_moves(piles, rng)?;
            }
            if !self.actions.is_over(piles) {
                return Ok(());
            }
        }
        Err(refusal(
            "every game ends before the learner's first move; use larger piles, or let it move first",
        ))
    }

    /// The learner's reward if the game has ended, and whether its action was illegal, which loses.
    fn step(&mut self, piles: &mut [u64], action: i64, rng: &mut Rng) -> Result<(Option<f32>, bool)> {
        if !usize::try_from(action).is_ok_and(|action| self.actions.play(piles, action)) {
            return Ok((Some(-1.0), true));
        }
        let for_last_mover = if self.game.play() == Play::Normal { 1.0 } else { -1.0 };
        if self.actions.is_over(piles) {
            return Ok((Some(for_last_mover), false));
        }
        self.opponent_moves(piles, rng)?;
        Ok((self.actions.is_over(piles).then_some(-for_last_mover), false))
    }
}

#[pymethods]
impl Environments {
    #[new]
    fn new(game: &Game, opponent: &Recipe, settings: Settings) -> PyResult<Self> {
        let (caller, piles) = (Caller::inline(), vec![0; settings.count * settings.places]);
        let table = opponent.0.agent(&game.0, &caller).and_then(|opponent| match opponent.adapts() {
            true => Err(refusal("an adaptive agent cannot be an environment's opponent; drop `adaptive:`")),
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
        let damaged = |cause| crate::raised(refusal(format!("the pickled games are damaged: {cause}")));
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

    /// The masks of the legal actions of any games, whose piles are 64-bit integers.
    fn masks_of<'py>(&self, py: Python<'py>, piles: &[u8]) -> PyResult<Array<'py>> {
        self.table.masks(py, &Vec::from_iter(piles.as_chunks().0.iter().copied().map(u64::from_ne_bytes)))
    }

    /// The piles as 64-bit integers, and the masks of the legal actions as bytes.
    fn observe<'py>(&self, py: Python<'py>) -> PyResult<(Array<'py>, Array<'py>)> {
        Ok((PyByteArray::new(py, bytemuck::cast_slice(&self.piles)), self.table.masks(py, &self.piles)?))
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
