//! A table's episodes, and the one that any update rule, start and opponent can use: a whole game.

use std::ops::Range;

use super::double_q::DoubleEpisode;
use super::lone_player::LonePlayer;
use super::plan::{Batch, TableEpisodePlan};
use super::proving::{Episode, ProvingPlayer};
use super::state::TableLearner;
use super::update::{Ending, Transition, Update};
use crate::choosing::discounted;
use crate::config::Config;
use crate::ensemble::Vote;
use crate::learners::conditions::Conditions;
use crate::learners::learner::Played;
use crate::learners::vote_weights::add_leads;
use crate::memory::{Memory, Recall};
use crate::q::{Algorithm, QSettings};
use crate::table::{Table, TableLayout};
use crate::values::ValueFunction;
use games::agent::decision::best_moves;
use games::agent::decision::maximum;
use games::error::Result;
use games::parallel::Stop;
use games::rng::{Purpose, Rng};
use games::{Id, MoveBuffer, Root};

/// One thread's searches and scratch space.
#[derive(Clone)]
pub(super) struct Player {
    vote: Vote,
    children: MoveBuffer,
    /// Of the current position's moves: the table's, and the targets from the searches.
    values: Vec<f32>,
    targets: Vec<f32>,
    tied: Vec<usize>,
    transitions: Vec<Transition>,
    double: DoubleEpisode,
    alone: LonePlayer,
    proving: ProvingPlayer,
}

impl Player {
    pub fn new(config: &Config) -> Self {
        let (children, values, targets, tied, transitions, double, alone, proving) = Default::default();
        Self { vote: config.vote(), children, values, targets, tied, transitions, double, alone, proving }
    }

    /// Plays `episodes`, which are some of those of `round`.
    pub fn fill(
        &mut self,
        batch: &mut Batch,
        plan: &TableEpisodePlan,
        learner: &TableLearner,
        conditions: &Conditions,
        [episodes, round]: [Range<u64>; 2],
        stop: &Stop,
    ) -> Result<()> {
        let table = &*learner.table;
        batch.updates.clear();
        batch.proofs.clear();
        batch.played = Played { episodes: episodes.end - episodes.start, ..Played::default() };
        let needs_only_top_moves = !matches!(plan.q.algorithm, Algorithm::ExpectedSarsa | Algorithm::DoubleQ);
        let is_alone = !plan.searches && conditions.opponent.is_none() && conditions.weights.is_none();
        if needs_only_top_moves && is_alone && table.proofs.is_none() {
            return self.alone.play(plan, table, episodes, batch, stop);
        }
        let mut open_starts = plan.starts.open(table.proofs(), &round);
        // A stop may have left those of an unfinished episode.
        self.vote.findings.forget();
        for number in episodes {
            let mut rng = Rng::stream(plan.seed, Purpose::Episode, number);
            let start = match &mut open_starts {
                Some(starts) => starts.position(number, &mut rng),
                None => plan.starts.position(number, table.index(), &mut rng),
            };
            let episode = Episode { plan, table, number, rng, stop };
            match plan.only_proves {
                true => self.proving.play(episode, start, &mut self.vote, batch)?,
                false => self.play_whole_game(episode, start, &learner.halves, conditions, batch)?,
            }
            let keeps_proofs = table.proofs.is_some();
            let first = batch.proofs.len();
            self.vote.findings.drain(|id, proof| batch.proofs.extend(keeps_proofs.then_some((id, proof))));
            if plan.q.table == TableLayout::StateAction {
                // A position's row is written from its options' proofs, and a move always leads to a lower id.
                batch.proofs[first..].sort_unstable();
            }
        }
        (batch.played.tree_nodes, batch.played.minimax_nodes) = self.vote.take_nodes();
        Ok(())
    }

    fn play_whole_game(
        &mut self,
        Episode { plan, table, number, mut rng, stop }: Episode,
        start: Id,
        halves: &[TableLearner],
        conditions: &Conditions,
        Batch { updates, played: Played { moves, leads, .. }, .. }: &mut Batch,
    ) -> Result<()> {
        let (game, index) = (table.game(), table.index());
        let epsilon = plan.epsilon.at(number);
        let (pairing, mut id, mut plies) = (conditions.pairing(number), start, 0);
        self.transitions.clear();
        self.double.clear();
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
            let (values, entry) =
                (&mut self.values, |number: usize| table.move_entry(id, number, children[number]));
            table.read_moves(id, children, values);
            let (played, taught) = if rng.unit() < epsilon {
                (rng.below(children.len()), None)
            } else if plan.searches {
                let position;
                let root = match index.graph() {
                    Some(graph) => Root::Node(graph, id),
                    None => {
                        position = index.position(id);
                        Root::Piles(&position)
                    }
                };
                pairing.weigh(&mut self.vote, ply);
                let tied = self.vote.hold(game, root, (values, None), table, &mut rng);
                let played = rng.pick(tied);
                plan.teaching.for_each_tree_target(&self.vote, root, |node, scores| {
                    learn_from_node(table, &plan.q, node, scores, updates)
                });
                plan.teaching.root_targets(&self.vote, &mut self.targets);
                for (number, &target) in self.targets.iter().enumerate() {
                    if target != 0.0 && number != played {
                        updates.push(Update::new(entry(number), target));
                        values[number] = plan.q.learn(values[number], target);
                    }
                }
                (played, self.targets.get(played).copied().filter(|&target| target != 0.0))
            } else {
                best_moves(values, &mut self.tied);
                (rng.pick(&self.tied), None)
            };
            if let [first, second] = halves {
                let pairs = (0..children.len())
                    .map(entry)
                    .map(|entry| [first, second].map(|half| half.table.get(entry)));
                self.double.record(entry(played), pairs, played, taught);
            } else {
                let (value, moves) = (values[played], values.len() as u32);
                let sum_of_others = if plan.q.algorithm == Algorithm::ExpectedSarsa {
                    values.iter().sum::<f32>() - value
                } else {
                    0.0
                };
                values[played] = f32::NEG_INFINITY;
                let (entry, best_other) = (entry(played), maximum(values));
                self.transitions.push(Transition { entry, value, best_other, sum_of_others, moves, taught });
            }
            id = children[played];
        }
        if table.proofs.is_some() {
            let mut memory = Memory::of_table(table, &mut self.vote.findings);
            memory.record(&id, memory.end);
        }
        if plies == 0 {
            return Ok(());
        }
        let mut ending = plan.self_play_ending(table, start, epsilon);
        if !pairing.is_self_play() {
            let Ending { result, carry, .. } = ending;
            let result = if pairing.is_opponents_turn(plies - 1) { carry * result } else { result };
            ending = Ending { result, carry: carry * carry, start: None, ..ending };
        }
        match halves.is_empty() {
            true => plan.q.back_up(&self.transitions, ending, updates),
            false => self.double.back_up(&plan.q, ending, || rng.below(2), updates),
        }
        *moves += plies;
        add_leads(leads, pairing.leads(game, plies));
        Ok(())
    }
}

/// Adds the updates toward the `scores` that a search backed up for the moves of one position in its tree, as in
/// TreeStrap (Veness and others, 2009).
fn learn_from_node(table: &Table, q: &QSettings, node: Root, scores: &[f32], updates: &mut Vec<Update>) {
    let id: Id = match node {
        Root::Node(_, id) => id,
        Root::Piles(position) => table.index().id(position).expect("a position of the board"),
    };
    let mut learn = |entry, target: f32| {
        updates.extend((target != 0.0 && target != table.get(entry)).then(|| Update::new(entry, target)));
    };
    match table.arrival_entry(id) {
        Some(entry) => learn(entry, discounted(-q.discount as f32, maximum(scores))),
        None => table.move_entries(id).zip(scores).for_each(|(entry, &score)| learn(entry, score)),
    }
}
