//! The episodes of a table that plays itself with no search and no proofs. They are those of `episode.rs`, in a loop with nothing else in it.

use std::ops::Range;

use super::plan::{Batch, TableEpisodePlan};
use super::update::Transition;
use crate::table::{Entry, Table};
use crate::top_moves::{BLOCK, TopMoves};
use crate::values::ValueFunction;
use games::error::Result;
use games::parallel::Stop;
use games::rng::{Chance, Purpose, Rng};
use games::simd;
use games::{Graph, Id, Index, MoveBuffer};

#[derive(Clone, Default)]
pub(super) struct LonePlayer {
    children: MoveBuffer,
    top: TopMoves,
    transitions: Vec<Transition>,
}

/// What one episode is played with.
struct Episode<'a> {
    table: &'a Table,
    exploring: Chance,
    rng: Rng,
}

impl LonePlayer {
    pub fn play(
        &mut self,
        plan: &TableEpisodePlan,
        table: &Table,
        episodes: Range<u64>,
        batch: &mut Batch,
        stop: &Stop,
    ) -> Result<()> {
        let index = table.index();
        let narrow_graph = index.graph().filter(|graph| graph.most_moves() <= BLOCK);
        for number in episodes {
            let (mut rng, epsilon) =
                (Rng::stream(plan.seed, Purpose::Episode, number), plan.epsilon.at(number));
            let start = plan.starts.position(number, index, &mut rng);
            let episode = Episode { table, exploring: Chance::new(epsilon), rng };
            self.transitions.clear();
            match narrow_graph {
                Some(graph) => stop.check().map(|()| {
                    simd::widest(
                        #[inline(always)]
                        || self.play_narrow(episode, graph, start),
                    )
                }),
                None => simd::widest(
                    #[inline(always)]
                    || self.play_wide(episode, index, start, stop),
                ),
            }?;
            plan.q.back_up(
                &self.transitions,
                plan.self_play_ending(table, start, epsilon),
                &mut batch.updates,
            );
            batch.played.moves += self.transitions.len() as u64;
        }
        stop.check()
    }

    /// On a board whose positions' moves each fit in one block.
    #[inline(always)]
    fn play_narrow(&mut self, mut episode: Episode, graph: &Graph, mut id: Id) {
        while let children @ [_, ..] = graph.children_of(id) {
            let (explores, children) =
                (episode.rng.happens(episode.exploring), &children[..children.len().min(BLOCK)]);
            id = episode.make_move(id, children, explores, &mut self.top, &mut self.transitions);
        }
    }

    #[inline(always)]
    fn play_wide(&mut self, mut episode: Episode, index: &Index, mut id: Id, stop: &Stop) -> Result<()> {
        while !index.is_over(id) {
            stop.check()?;
            let (explores, children) =
                (episode.rng.happens(episode.exploring), index.children(id, &mut self.children));
            id = episode.make_move(id, children, explores, &mut self.top, &mut self.transitions);
        }
        Ok(())
    }
}

impl Episode<'_> {
    /// Returns what it leaves.
    #[inline(always)]
    fn make_move(
        &mut self,
        id: Id,
        children: &[Id],
        explores: bool,
        top: &mut TopMoves,
        transitions: &mut Vec<Transition>,
    ) -> Id {
        self.table.find_top_moves(id, children, top);
        let played = if explores { self.rng.below(children.len()) } else { top.pick(&mut self.rng) };
        let entry = self.table.move_entry(id, played, children[played]);
        let value = self.table.get(entry);
        transitions.push(transition(entry, value, top.best_other_than(value)));
        children[played]
    }
}

/// Without what only Expected SARSA and the searches use.
#[inline(always)]
fn transition(entry: Entry, value: f32, best_other: f32) -> Transition {
    Transition { entry, value, best_other, sum_of_others: 0.0, moves: 0, taught: None }
}
