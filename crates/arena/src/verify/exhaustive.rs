//! Checks every winning position of a board that has an index.

use super::exploit;
use super::findings::Findings;
use super::verifier::Verifier;
use crate::score::scorer::Choice;
use games::error::Result;
use games::{Id, MoveBuffer};

/// Also works out the chance that the agent loses. A move always leads to a lower id, so one pass does both.
pub(super) fn check(verifier: &Verifier, findings: &mut Findings) -> Result<()> {
    let index = verifier.game.index()?;
    findings.begin("every position");
    // For each position, with the agent on its winning side: to move if it is won, and waiting if it is lost.
    let (mut loss, mut won) = (Vec::<f64>::with_capacity(index.len()), Vec::with_capacity(index.len()));
    let mut buffer = MoveBuffer::default();
    for first in index.ids().step_by(verifier.wave()) {
        let ids = first..index.len().min(first as usize + verifier.wave()) as Id;
        let mut asked = Vec::new();
        for id in ids.clone() {
            let position = index.position(id);
            won.push(verifier.oracle.mover_wins(&position));
            asked.extend((won[id as usize] && !index.is_over(id)).then_some(position));
        }
        let mut answers = asked.iter().zip(verifier.ask_all(&asked)?);
        for id in ids {
            let children = index.children(id, &mut buffer);
            let chance = if children.is_empty() || !won[id as usize] {
                children.iter().map(|&child| loss[child as usize]).fold(0.0, f64::max)
            } else {
                let (position, answer) = answers.next().expect("an answer for each winning position");
                findings.record(position, &answer, true);
                let after = |&number: &usize| {
                    let child = children[number] as usize;
                    if won[child] { 1.0 } else { loss[child] }
                };
                match &answer.choice {
                    Choice::Tied(made) => {
                        made.tied().iter().map(after).sum::<f64>() / made.tied().len() as f64
                    }
                    &Choice::Played(action) => {
                        let child = index.id(&position.after(action));
                        after(&children.iter().position(|&own| Some(own) == child).expect("a legal move"))
                    }
                }
            };
            loss.push(chance);
        }
    }
    exploit::follow(verifier, findings, |position| index.id(position).map_or(0.0, |id| loss[id as usize]))
}
