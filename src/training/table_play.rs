//! A table's self-play: each episode becomes a list of updates, which apply in episode order.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use super::schedule::Epsilon;
use super::starts::Starts;
use super::{Config, Cost, TableLearner, Totals};
use crate::agents::ensemble::Voter;
use crate::agents::q::{self, Step, Update};
use crate::agents::table::{Entry, Table};
use crate::agents::{best_moves, maximum};
use crate::error::Result;
use crate::game::{MoveBuffer, Root};
use crate::parallel::{self, Stop, Workers};
use crate::rng::{Purpose, Rng};

/// Episodes without search take a microsecond or two, so they go to a thread this many at a time.
const TABLE_ONLY_BATCH: u64 = 64;

pub(crate) struct TablePlay {
    plan: Plan,
    players: Workers<Player>,
    batches: Vec<Batch>,
}

/// What stays the same for every episode.
struct Plan {
    seed: u64,
    q: q::Settings,
    epsilon: Epsilon,
    starts: Starts,
    searches: bool,
}

/// One thread's searches and scratch space.
#[derive(Clone)]
struct Player {
    voter: Voter,
    children: MoveBuffer,
    values: Vec<f32>,
    tied: Vec<usize>,
    steps: Vec<Step>,
}

/// The result of consecutive episodes. Aligned so that two threads never write to one cache line.
#[derive(Default)]
#[repr(align(128))]
struct Batch {
    updates: Vec<Update>,
    moves: u64,
    mcts_nodes: u64,
    minimax_nodes: u64,
}

impl TablePlay {
    pub fn new(config: &Config) -> Result<Self> {
        let voter = config.voter();
        let plan = Plan {
            seed: config.0.seed,
            q: config.0.q,
            epsilon: Epsilon::new(config),
            starts: Starts::new(config)?,
            searches: voter.searches(),
        };
        let player = Player {
            voter,
            children: MoveBuffer::default(),
            values: Vec::new(),
            tied: Vec::new(),
            steps: Vec::new(),
        };
        Ok(Self { plan, players: Workers::new(player), batches: Vec::new() })
    }

    /// Plays to `until` or the end of the round, and updates the table. A stop changes nothing.
    pub fn advance(
        &mut self,
        TableLearner { table, undo }: &mut TableLearner,
        totals: &mut Totals,
        until: u64,
        cost: &mut Cost,
        stop: &Stop,
    ) -> Result<()> {
        let round = self.plan.starts.round(totals.episodes);
        let episodes = totals.episodes..until.min(round.end);
        let table = Arc::make_mut(table);
        // Swapping backward restores the table as the round began; swapping forward undoes that.
        undo.iter_mut().rev().for_each(|saved| swap(table, saved));
        let played = self.play(table, episodes.clone(), stop);
        undo.iter_mut().for_each(|saved| swap(table, saved));
        let ((used, helper_time), stays_open) = (played?, episodes.end < round.end);
        for batch in &self.batches[..used] {
            for &update in &batch.updates {
                if stays_open {
                    undo.push((update.entry, table.get(update.entry)));
                }
                self.plan.q.apply(table, update);
            }
            totals.moves += batch.moves;
            totals.mcts_nodes += batch.mcts_nodes;
            cost.minimax_nodes += batch.minimax_nodes;
        }
        if !stays_open {
            undo.clear();
        }
        totals.episodes = episodes.end;
        cost.cpu_seconds += helper_time.as_secs_f64();
        Ok(())
    }

    /// Fills the first batches with `episodes`, and returns how many it used and other threads' time.
    fn play(&mut self, table: &Table, episodes: Range<u64>, stop: &Stop) -> Result<(usize, Duration)> {
        let length = episodes.end - episodes.start;
        let size = match self.plan.searches {
            _ if rayon::current_num_threads() == 1 => length,
            true => 1,
            false if length < 4 * TABLE_ONLY_BATCH => length,
            false => TABLE_ONLY_BATCH,
        };
        let used = length.div_ceil(size) as usize;
        self.batches.resize_with(used.max(self.batches.len()), Batch::default);
        let fill = |number: usize, batch: &mut Batch| {
            let first = episodes.start + number as u64 * size;
            self.players.with(|player| {
                player.fill(batch, &self.plan, table, first..episodes.end.min(first + size), stop)
            })
        };
        Ok((used, parallel::for_each_timed(&mut self.batches[..used], fill)?))
    }
}

fn swap(table: &mut Table, (entry, value): &mut (Entry, f32)) {
    let current = table.get(*entry);
    table.set(*entry, std::mem::replace(value, current));
}

impl Player {
    fn fill(
        &mut self,
        batch: &mut Batch,
        plan: &Plan,
        table: &Table,
        episodes: Range<u64>,
        stop: &Stop,
    ) -> Result<()> {
        batch.updates.clear();
        batch.moves = 0;
        for episode in episodes {
            self.play_episode(plan, table, episode, &mut batch.updates, stop)?;
            batch.moves += self.steps.len() as u64;
        }
        (batch.mcts_nodes, batch.minimax_nodes) = self.voter.take_nodes();
        Ok(())
    }

    fn play_episode(
        &mut self,
        plan: &Plan,
        table: &Table,
        episode: u64,
        updates: &mut Vec<Update>,
        stop: &Stop,
    ) -> Result<()> {
        let (game, index) = (table.game(), table.index());
        let mut rng = Rng::stream(plan.seed, Purpose::Episode, episode);
        let epsilon = plan.epsilon.at(episode);
        let start = plan.starts.position(episode, index, &mut rng);
        let mut id = start;
        self.steps.clear();
        loop {
            let children = index.children(id, &mut self.children);
            if children.is_empty() {
                break;
            }
            stop.check()?;
            let values = &mut self.values;
            table.read_moves(id, children, values);
            let (played, lessons) = if rng.unit() < epsilon {
                (rng.below(children.len()), &[][..])
            } else if plan.searches {
                let position;
                let root = match index.graph() {
                    Some(graph) => Root::Node(graph, id),
                    None => {
                        position = index.position(id);
                        Root::Piles(&position)
                    }
                };
                let tied = self.voter.vote(game, root, values, Some(table), &mut rng);
                (rng.pick(tied), self.voter.lessons())
            } else {
                best_moves(values, &mut self.tied);
                (rng.pick(&self.tied), &[][..])
            };
            for (number, &proof) in
                lessons.iter().enumerate().filter(|&(number, &proof)| proof != 0 && number != played)
            {
                updates.push(Update {
                    entry: table.move_entry(id, number, children[number]),
                    target: proof.into(),
                });
                values[number] = plan.q.learn(values[number], proof.into());
            }
            let value = std::mem::replace(&mut values[played], f32::NEG_INFINITY);
            self.steps.push(Step {
                entry: table.move_entry(id, played, children[played]),
                value,
                best_other: maximum(values),
                proved: lessons.get(played).filter(|&&proof| proof != 0).map(|&proof| proof.into()),
            });
            id = children[played];
        }
        plan.q.back_up(&self.steps, table.arrival_entry(start), game.play(), updates);
        Ok(())
    }
}
