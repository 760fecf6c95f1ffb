//! The default episode, in which all that is learned is proved.
//!
//! It starts at an open position, plays open moves, and ends at the first position that is proved. The result then
//! goes back along its moves: a move to a lost position proves a win, and a position whose last open move has lost is
//! lost. With no search that is Q-learning with α = γ = 1, since from a table of zeros in self-play a value other than
//! 0 is a proof. With searches, each position is searched first, and all that they prove is kept too.

use super::plan::{Batch, TableEpisodePlan};
use crate::ensemble::Vote;
use crate::memory::{Memory, Recall};
use crate::proofs::{LOST, OPEN, Proof, WON};
use crate::table::Table;
use crate::values::ValueFunction;
use games::error::Result;
use games::parallel::Stop;
use games::rng::Rng;
use games::{Id, MoveBuffer, Root};

/// One thread's scratch space.
#[derive(Clone, Default)]
pub(super) struct ProvingPlayer {
    children: MoveBuffer,
    /// What the open moves of the current position leave.
    open: Vec<Id>,
    values: Vec<f32>,
    /// Each position that was moved from, and whether that may have been its last open move.
    path: Vec<(Id, bool)>,
}

/// What one episode is played with.
pub(super) struct Episode<'a> {
    pub plan: &'a TableEpisodePlan,
    pub table: &'a Table,
    pub number: u64,
    pub rng: Rng,
    pub stop: &'a Stop,
}

impl ProvingPlayer {
    /// Leaves its proofs in the vote's findings.
    #[inline]
    pub fn play(
        &mut self,
        mut episode: Episode,
        start: Id,
        vote: &mut Vote,
        batch: &mut Batch,
    ) -> Result<()> {
        let (table, mut id) = (episode.table, start);
        self.path.clear();
        let mut proof = loop {
            episode.stop.check()?;
            let turn = match episode.plan.votes && !table.index().is_over(id) {
                true => self.vote_on(id, &mut episode, vote),
                false => self.look_at(id, &mut episode, vote),
            };
            match turn {
                Turn::Proved(proof) => break proof,
                Turn::Moved(next) => {
                    self.path.push((id, episode.plan.votes || self.open.len() == 1));
                    id = next;
                }
            }
        };
        batch.played.moves += self.path.len() as u64 + u64::from(!table.index().is_over(id));
        let mut memory = Memory::of_table(table, &mut vote.findings);
        memory.record(&id, proof);
        while let Some((id, may_be_last)) = self.path.pop() {
            proof = match proof {
                LOST => WON,
                _ if may_be_last => {
                    memory.judge(table.index().children(id, &mut self.children), &mut self.open).0
                }
                _ => OPEN,
            };
            if proof == OPEN {
                break;
            }
            memory.record(&id, proof);
        }
        Ok(())
    }

    /// The turn of a table alone, to which all open moves are worth 0.
    #[inline]
    fn look_at(&mut self, id: Id, episode: &mut Episode, vote: &mut Vote) -> Turn {
        self.open.clear();
        let children = episode.table.index().children(id, &mut self.children);
        match Memory::of_table(episode.table, &mut vote.findings).judge(children, &mut self.open).0 {
            OPEN => Turn::Moved(episode.rng.pick(&self.open)),
            proof => Turn::Proved(proof),
        }
    }

    fn vote_on(&mut self, id: Id, episode: &mut Episode, vote: &mut Vote) -> Turn {
        let (table, index) = (episode.table, episode.table.index());
        let position;
        let root = match index.graph() {
            Some(graph) => Root::Node(graph, id),
            None => {
                position = index.position(id);
                Root::Piles(&position)
            }
        };
        match vote.search(table.game(), root, table, &mut episode.rng) {
            OPEN if episode.rng.unit() < episode.plan.epsilon.at(episode.number) => {
                self.look_at(id, episode, vote)
            }
            OPEN => {
                let children = index.children(id, &mut self.children);
                table.read_moves(id, children, &mut self.values);
                let tied = vote.count(table.game(), root, (&self.values, None), table);
                Turn::Moved(children[episode.rng.pick(tied)])
            }
            proof => Turn::Proved(proof),
        }
    }
}

enum Turn {
    Proved(Proof),
    Moved(Id),
}
