//! A table's self-play: each episode becomes a list of updates, which apply in episode order.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use super::conditions::{Conditions, add_leads};
use super::schedule::Epsilon;
use super::self_play::Played;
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
    leads: [i64; 3],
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
        conditions: &Conditions,
        until: u64,
        cost: &mut Cost,
        stop: &Stop,
    ) -> Result<Played> {
        let round = self.plan.starts.round(totals.episodes);
        let episodes = totals.episodes..until.min(round.end);
        let table = Arc::make_mut(table);
        // Swapping backward restores the table as the round began; swapping forward undoes that.
        undo.iter_mut().rev().for_each(|saved| swap(table, saved));
        let played = self.play(table, conditions, episodes.clone(), stop);
        undo.iter_mut().for_each(|saved| swap(table, saved));
        let ((used, helper_time), stays_open) = (played?, episodes.end < round.end);
        let mut leads = [0; 3];
        for batch in &self.batches[..used] {
            add_leads(&mut leads, batch.leads);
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
        Ok(Played { closes_round: !stays_open, leads })
    }

    /// Fills the first batches with `episodes`, and returns how many it used and other threads' time.
    fn play(
        &mut self,
        table: &Table,
        conditions: &Conditions,
        episodes: Range<u64>,
        stop: &Stop,
    ) -> Result<(usize, Duration)> {
        let length = episodes.end - episodes.start;
        let size = match self.plan.searches || conditions.opponent.is_some() {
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
                player.fill(batch, &self.plan, table, conditions, first..episodes.end.min(first + size), stop)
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
        conditions: &Conditions,
        episodes: Range<u64>,
        stop: &Stop,
    ) -> Result<()> {
        batch.updates.clear();
        (batch.moves, batch.leads) = (0, [0; 3]);
        for episode in episodes {
            self.play_episode(plan, table, conditions, episode, batch, stop)?;
        }
        (batch.mcts_nodes, batch.minimax_nodes) = self.voter.take_nodes();
        Ok(())
    }

    fn play_episode(
        &mut self,
        plan: &Plan,
        table: &Table,
        conditions: &Conditions,
        episode: u64,
        Batch { updates, moves, leads, .. }: &mut Batch,
        stop: &Stop,
    ) -> Result<()> {
        let (game, index) = (table.game(), table.index());
        let mut rng = Rng::stream(plan.seed, Purpose::Episode, episode);
        let epsilon = plan.epsilon.at(episode);
        let start = plan.starts.position(episode, index, &mut rng);
        let (pairing, mut id, mut plies) = (conditions.pairing(episode), start, 0);
        self.steps.clear();
        loop {
            let children = index.children(id, &mut self.children);
            if children.is_empty() {
                break;
            }
            stop.check()?;
            let ply = plies;
            plies += 1;
            if pairing.is_opponents_turn(ply) {
                id = index
                    .id(&pairing.reply(game, &index.position(id), &mut rng)?)
                    .expect("a position of the board");
                continue;
            }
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
                pairing.weigh(&mut self.voter, ply);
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
        let (last_mover, discount) = (-game.play().end_value() as f32, plan.q.discount as f32);
        if pairing.is_self_play() {
            plan.q.back_up(&self.steps, table.arrival_entry(start), [last_mover, -discount], updates);
        } else {
            let result =
                if pairing.is_opponents_turn(plies - 1) { -discount * last_mover } else { last_mover };
            plan.q.back_up(&self.steps, None, [result, discount * discount], updates);
        }
        *moves += plies;
        add_leads(leads, pairing.leads(game, plies));
        Ok(())
    }
}
