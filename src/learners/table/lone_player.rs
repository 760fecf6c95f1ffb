//! The episodes of a table that plays itself with no search. They are those of `episode.rs`, in a loop with nothing else in it.

use std::ops::Range;

use super::plan::{Batch, TableEpisodePlan};
use super::settled::Settled;
use super::update::{Transition, Update};
use crate::agents::table::{Entry, Table};
use crate::agents::top_moves::{BLOCK, TopMoves};
use crate::agents::values::ValueFunction;
use crate::error::Result;
use crate::game::{Graph, Id, Index, MoveBuffer};
use crate::parallel::Stop;
use crate::rng::{Chance, Purpose, Rng};
use crate::simd;

#[derive(Clone, Default)]
pub(super) struct LonePlayer {
    children: MoveBuffer,
    top: TopMoves,
    settled: Settled,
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
        let era = plan.era.filter(|_| plan.is_quiet || !plan.is_small);
        era.into_iter().for_each(|_| self.settled.allocate(index.len()));
        for number in episodes {
            let (mut rng, epsilon) =
                (Rng::stream(plan.seed, Purpose::Episode, number), plan.epsilon.at(number));
            let start = plan.starts.position(number, index, &mut rng);
            let episode = Episode { table, exploring: Chance::new(epsilon), rng };
            self.transitions.clear();
            match narrow_graph {
                _ if let Some((era, graph)) = era.zip(index.graph()) => {
                    self.play_settled(episode, graph, start, era);
                    Ok(())
                }
                Some(graph) => stop.check().map(|()| {
                    simd::widest(
                        #[inline(always)]
                        || self.play_narrow(episode, graph, start),
                    )
                }),
                None => simd::widest(
                    #[inline(always)]
                    || self.play_wide(episode, index, start, era, stop),
                ),
            }?;
            let first = batch.updates.len();
            plan.q.back_up(
                &self.transitions,
                plan.self_play_ending(table, start, epsilon),
                &mut batch.updates,
            );
            batch.played.moves += self.transitions.len() as u64;
            if plan.era.is_some() && !plan.is_small {
                let mut updates = self.transitions.iter().rev().zip(&batch.updates[first..]);
                batch.unsettles |=
                    updates.any(|(before, update)| plan.q.learn(before.value, update.target) != before.value);
            }
        }
        let changes = |update: &Update| {
            let value = table.get(update.entry);
            plan.q.learn(value, update.target).to_bits() != value.to_bits()
        };
        batch.unsettles |= plan.is_small && batch.updates.iter().any(changes);
        stop.check()
    }

    #[inline(always)]
    fn play_settled(&mut self, mut episode: Episode, graph: &Graph, mut id: Id, era: u32) {
        while let children @ [_, ..] = graph.children_of(id) {
            let explores = episode.rng.happens(episode.exploring);
            let Some(best) = self.settled.get(id, era) else {
                let next = episode.make_move(id, children, explores, &mut self.top, &mut self.transitions);
                self.settled.keep(id, era, children, &self.top);
                id = next;
                continue;
            };
            id = if explores {
                children[episode.rng.below(children.len())]
            } else {
                episode.rng.pick(best.children())
            };
            let value = episode.table.get(id);
            self.transitions.push(transition(
                id,
                value,
                if value == best.value { best.best_other } else { best.value },
            ));
        }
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
    fn play_wide(
        &mut self,
        mut episode: Episode,
        index: &Index,
        start: Id,
        era: Option<u32>,
        stop: &Stop,
    ) -> Result<()> {
        let mut id = start;
        while !index.is_over(id) {
            stop.check()?;
            let (explores, era) = (episode.rng.happens(episode.exploring), era.filter(|_| id != start));
            if let Some(best) = era.filter(|_| !explores).and_then(|era| self.settled.get(id, era)) {
                id = episode.rng.pick(best.children());
                self.transitions.push(transition(id, best.value, best.best_other));
                continue;
            }
            let children = index.children(id, &mut self.children);
            let next = episode.make_move(id, children, explores, &mut self.top, &mut self.transitions);
            era.into_iter().for_each(|era| self.settled.keep(id, era, children, &self.top));
            id = next;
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
