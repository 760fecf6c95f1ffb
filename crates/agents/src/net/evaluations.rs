//! What the network said of the positions that searches have met, kept until its weights change. The searches of one
//! round meet the same positions many times over.

use std::ops::Range;

use foldhash::HashMap;

use super::network::{Network, Pass};
use crate::values::ValueFunction;
use games::{Game, Id, Position, Root};

/// Past this it is emptied before the next search.
const MAX_BYTES: usize = 16 << 20;
const UNKNOWN: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Evaluations {
    /// The version of the network, and the game, that they are true of.
    of: Option<(u64, Game)>,
    numbers: HashMap<Position, u32>,
    /// On a board whose move graph is built, this takes the place of `numbers`. Stale entries name another id.
    numbers_by_id: Vec<u32>,
    positions: Vec<Evaluated>,
    /// By move: its probability, and the number and any id of the position that it leaves.
    priors: Vec<f32>,
    children: Vec<u32>,
    child_ids: Vec<Id>,
    bytes: usize,
    pass: Pass,
    scratch: Vec<f32>,
}

struct Evaluated {
    position: Position,
    id: Option<Id>,
    is_over: bool,
    value: Option<f32>,
    /// Empty until the policy is needed.
    moves: Range<usize>,
}

impl Evaluations {
    /// The number of the position that a search starts from. `network` must be the same in every call, though it may have
    /// learned more.
    pub fn root(&mut self, network: &Network, game: &Game, position: &Position) -> u32 {
        let is_current =
            self.of.as_ref().is_some_and(|(version, own)| *version == network.version() && own == game);
        if !is_current || self.bytes > MAX_BYTES {
            self.bytes = 0;
            self.of = Some((network.version(), game.clone()));
            self.numbers.clear();
            self.positions.clear();
            self.priors.clear();
            self.children.clear();
            self.child_ids.clear();
        }
        match game.root_for(position, 0) {
            Root::Node(graph, id) => {
                self.numbers_by_id.resize(graph.len(), UNKNOWN);
                self.number_of_id(game, id, |_| position.clone())
            }
            Root::Piles(_) => self.number(game, position.clone()),
        }
    }

    fn number(&mut self, game: &Game, position: Position) -> u32 {
        let unused = self.positions.len() as u32;
        let number = *self.numbers.entry(position.clone()).or_insert(unused);
        if number == unused {
            self.add(game, position, None);
        }
        number
    }

    #[inline]
    fn number_of_id(&mut self, game: &Game, id: Id, position: impl FnOnce(&Self) -> Position) -> u32 {
        let known = self.positions.get(self.numbers_by_id[id as usize] as usize);
        if known.is_none_or(|known| known.id != Some(id)) {
            self.numbers_by_id[id as usize] = self.positions.len() as u32;
            self.add(game, position(self), Some(id));
        }
        self.numbers_by_id[id as usize]
    }

    #[inline]
    fn add(&mut self, game: &Game, position: Position, id: Option<Id>) {
        self.bytes += 2 * (size_of::<Evaluated>() + size_of_val(position.piles()));
        self.positions.push(Evaluated {
            is_over: game.is_over(&position),
            position,
            id,
            value: None,
            moves: 0..0,
        });
    }

    fn after(&self, game: &Game, parent: u32, move_number: usize) -> Position {
        let position = &self.positions[parent as usize].position;
        position.after(game.rules().nth_move(position, move_number as u128).expect("a prior for each move"))
    }

    /// What a move leaves, once [`Evaluations::with_policy`] has been asked about its position.
    #[inline]
    pub fn child(&mut self, game: &Game, parent: u32, move_number: usize) -> u32 {
        let place = self.positions[parent as usize].moves.start + move_number;
        if self.children[place] == UNKNOWN {
            let after = |known: &Self| known.after(game, parent, move_number);
            self.children[place] = match self.child_ids[place] {
                UNKNOWN => self.number(game, after(self)),
                id => self.number_of_id(game, id, after),
            };
        }
        self.children[place]
    }

    /// None if the game is over.
    #[inline]
    pub fn value(&mut self, network: &Network, number: u32) -> Option<f32> {
        let Evaluated { position, is_over, value, .. } = &mut self.positions[number as usize];
        (!*is_over).then(|| *value.get_or_insert_with(|| network.value(position, &mut self.pass)))
    }

    /// The value of [`Evaluations::child`], which is kept only while there is room.
    #[inline]
    pub fn value_after(
        &mut self,
        network: &Network,
        game: &Game,
        parent: u32,
        move_number: usize,
    ) -> Option<f32> {
        if self.bytes > MAX_BYTES {
            let left = self.after(game, parent, move_number);
            return (!game.is_over(&left)).then(|| network.value(&left, &mut self.pass));
        }
        let child = self.child(game, parent, move_number);
        self.value(network, child)
    }

    /// The value, with the probability of each move.
    #[inline]
    pub fn with_policy(&mut self, network: &Network, game: &Game, number: u32) -> Option<(f32, &[f32])> {
        let Evaluated { position, id, is_over, value, moves } = &mut self.positions[number as usize];
        if !*is_over && moves.start == moves.end {
            let ids = id.and_then(|id| Some(game.built_index().graph()?.children_of(id)));
            self.child_ids.extend_from_slice(ids.unwrap_or_default());
            *value = Some(network.evaluate(game.rules(), position, &mut self.pass, &mut self.scratch));
            *moves = self.priors.len()..self.priors.len() + self.scratch.len();
            self.bytes += 3 * size_of_val(self.scratch.as_slice());
            self.priors.extend_from_slice(&self.scratch);
            self.children.resize(self.priors.len(), UNKNOWN);
            self.child_ids.resize(self.priors.len(), UNKNOWN);
        }
        value.map(|value| (value, &self.priors[moves.clone()]))
    }
}

impl Clone for Evaluations {
    /// A clone starts empty, which changes no answer.
    fn clone(&self) -> Self {
        Self::default()
    }
}
