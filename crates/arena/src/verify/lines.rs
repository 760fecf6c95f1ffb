//! Follows every line of play from the start: each of the opponent's moves against each of the agent's tied ones.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::exploit;
use super::findings::Findings;
use super::verifier::Verifier;
use crate::positions::candidates::{cost, fingerprint};
use games::error::Result;
use games::{Move, Position};

/// This bounds the memory, whatever the budget.
const MAX_POSITIONS: u64 = 1_000_000;
const MOVES_PER_POSITION: u64 = 30;
/// Lines are not tried on a board with this many times more positions than they may visit.
const HOPELESS: f64 = 1_000.0;

/// A position in some line.
struct Node {
    position: Position,
    /// If the agent is to move: how many moves it may play, and those of them that throw no win away.
    agent: Option<(usize, Vec<Move>)>,
}

/// Whether every line, with the agent first and second, was followed within a budget of `positions`.
pub(super) fn check(
    verifier: &Verifier,
    positions: u64,
    seen: &mut HashSet<u64>,
    findings: &mut Findings,
) -> Result<bool> {
    let limit = positions.min(MAX_POSITIONS);
    if findings.doubt.is_some() || verifier.game.size().positions > HOPELESS * limit as f64 {
        return Ok(false);
    }
    findings.begin("lines from the start");
    let Some(nodes) = explore(verifier, verifier.start_is_won(), limit, seen, findings)? else {
        return Ok(false);
    };
    let loss = loss_chances(verifier, nodes);
    exploit::follow(verifier, findings, |position| loss.get(position).copied().unwrap_or(0.0))?;
    drop(loss);
    // On the losing side, the opponent's own errors hand the agent won positions.
    Ok(findings.smallest.is_none()
        && explore(verifier, !verifier.start_is_won(), limit, seen, findings)?.is_some())
}

/// The positions of every line, each before those that follow from it. A line ends at an error of the agent's.
fn explore(
    verifier: &Verifier,
    agent_starts: bool,
    limit: u64,
    seen: &mut HashSet<u64>,
    findings: &mut Findings,
) -> Result<Option<Vec<Node>>> {
    let (game, rules) = (verifier.game, verifier.game.rules());
    // By stage, the positions in which the opponent is to move, and those in which the agent is.
    let mut levels = BTreeMap::<u128, [HashSet<Position>; 2]>::new();
    levels.entry(rules.level(&game.start())).or_default()[usize::from(agent_starts)].insert(game.start());
    let (mut nodes, mut stored, mut followed) = (Vec::new(), 0, 0);
    while let Some((_, level)) = levels.pop_last() {
        let [waiting, moving] = level.map(|positions| {
            let mut positions = Vec::from_iter(positions.into_iter().filter(|at| !game.is_over(at)));
            positions.sort_unstable();
            positions
        });
        let mut follow = |position: &Position, action: Move, agent_moves_next: bool| {
            let child = position.after(action);
            let size = 1 + child.piles().len() as u64 / 16;
            let level = &mut levels.entry(rules.level(&child)).or_default()[usize::from(agent_moves_next)];
            if !level.contains(&child) {
                // A position of many moves is slow to ask about, so it counts for more, as in the hunt.
                stored += if agent_moves_next { size.max(cost(game, &child)) } else { size };
                level.insert(child);
            }
            followed += size;
            stored <= limit && followed <= limit * MOVES_PER_POSITION
        };
        for position in waiting {
            verifier.stop.check()?;
            if !rules.moves(&position).all(|action| follow(&position, action, true)) {
                return Ok(None);
            }
            nodes.push(Node { position, agent: None });
        }
        for wave in moving.chunks(verifier.wave()) {
            for (position, answer) in wave.iter().zip(verifier.ask_all(wave)?) {
                findings.record(position, &answer, seen.insert(fingerprint(position)));
                let mut moves = verifier.moves(position, &answer);
                let tied = moves.len();
                moves.retain(|&action| answer.error.is_none() || verifier.oracle.move_wins(position, action));
                if answer.doubt.is_some() || !moves.iter().all(|&action| follow(position, action, false)) {
                    return Ok(None);
                }
                nodes.push(Node { position: position.clone(), agent: Some((tied, moves)) });
            }
        }
    }
    Ok(Some(nodes))
}

/// The chance that the agent loses from each of `nodes`, in all of which it has the winning side.
fn loss_chances(verifier: &Verifier, nodes: Vec<Node>) -> HashMap<Position, f64> {
    let mut loss = HashMap::<Position, f64>::default();
    for Node { position, agent } in nodes.into_iter().rev() {
        let after = |action: Move| loss.get(&position.after(action)).copied().unwrap_or(0.0);
        let chance = match agent {
            None => verifier.game.rules().moves(&position).map(after).fold(0.0, f64::max),
            Some((tied, safe)) => {
                ((tied - safe.len()) as f64 + safe.into_iter().map(after).sum::<f64>()) / tied as f64
            }
        };
        // Most are 0, which is what a missing position reads as.
        if chance > 0.0 {
            loss.insert(position, chance);
        }
    }
    loss
}
