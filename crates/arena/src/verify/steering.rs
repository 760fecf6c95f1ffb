//! Games from the start against an opponent that looks ahead one move, for where the agent errs or nearly does.

use foldhash::HashSet;

use super::findings::Answer;
use super::findings::Findings;
use super::verifier::Verifier;
use crate::positions::candidates::{cost, fingerprint};
use crate::score::scorer::Choice;
use games::agent::Agent;
use games::error::Result;
use games::rng::{Purpose, Rng};
use games::{Move, Position};

/// How many games are played at once. The first of them looks widely, and the others vary the play.
const GAMES_PER_WAVE: u64 = 8;
/// How many of its moves, drawn at random, the opponent looks at in those others.
const NARROW: u64 = 8;
/// The most positions that one game may ask about, since its answers are held until it ends.
const MAX_GAME_BUDGET: u64 = 12_500;

#[derive(Default)]
struct SteeredGame {
    asked: Vec<(Position, Answer)>,
    spent: u64,
    /// Its moves up to and including the agent's error, if it made one.
    line: Option<Vec<Move>>,
}

pub(super) fn play(
    verifier: &Verifier,
    budget: u64,
    seen: &mut HashSet<u64>,
    findings: &mut Findings,
) -> Result<()> {
    findings.begin("steered games");
    let (mut spent, mut first) = (0, 0);
    let allowed = budget.div_ceil(GAMES_PER_WAVE).min(MAX_GAME_BUDGET);
    while spent < budget {
        let games = verifier.workers.map_blocks(0..GAMES_PER_WAVE as usize, 1, |agent, block| {
            let width = if block.start == 0 { NARROW.max(allowed / 32) } else { NARROW };
            let mut rng = Rng::stream(verifier.seed, Purpose::Steering, first + block.start as u64);
            play_one(verifier, &mut **agent, width, allowed, &mut rng)
        })?;
        let checked = findings.checked();
        for game in games {
            for (position, answer) in &game.asked {
                findings.record(position, answer, seen.insert(fingerprint(position)));
            }
            findings.line = findings.line.take().or(game.line);
            spent += game.spent.max(1);
        }
        if findings.line.is_some() && findings.checked() == checked {
            // The games only repeat a known error.
            break;
        }
        first += GAMES_PER_WAVE;
    }
    Ok(())
}

/// The agent has the winning side, so until it errs each of the opponent's moves leaves it a won position.
fn play_one(
    verifier: &Verifier,
    agent: &mut dyn Agent,
    width: u64,
    budget: u64,
    rng: &mut Rng,
) -> Result<SteeredGame> {
    let (game, rules) = (verifier.game, verifier.game.rules());
    let (mut played, mut position, mut line) = (SteeredGame::default(), game.start(), Vec::new());
    while !game.is_over(&position) && played.spent < budget {
        let count = rules.move_count(&position);
        let options: Vec<Option<Move>> = match verifier.oracle.mover_wins(&position) {
            // The agent starts, so the opponent has no move to choose yet.
            true => vec![None],
            false if count <= width.into() => rules.moves(&position).map(Some).collect(),
            false => (0..width).map(|_| rules.nth_move(&position, rng.below_huge(count))).collect(),
        };
        let mut best: Option<((f32, f64), Option<Move>, Move)> = None;
        for option in options {
            let next = option.map_or_else(|| position.clone(), |action| position.after(action));
            if game.is_over(&next) || played.spent >= budget {
                continue;
            }
            let mut answer = verifier.ask(agent, &next)?;
            let reply =
                answer.error.map_or_else(|| rng.pick(&verifier.moves(&next, &answer)), |error| error.action);
            let rank = (margin(verifier, &next, &answer), rng.unit());
            if best.is_none_or(|(least, ..)| rank < least) {
                best = Some((rank, option, reply));
            }
            // The scores are no longer needed, and there may be many.
            answer.choice = Choice::Played(reply);
            played.spent += cost(game, &next);
            played.asked.push((next, answer));
        }
        let Some(((margin, _), option, reply)) = best else { break };
        for action in option.into_iter().chain([reply]) {
            position = position.after(action);
            line.push(action);
        }
        if margin < 0.0 {
            played.line = Some(line);
            break;
        }
    }
    Ok(played)
}

/// How far the agent's best winning move is ahead of its best losing one. It is negative only for an error.
fn margin(verifier: &Verifier, position: &Position, answer: &Answer) -> f32 {
    match (&answer.choice, answer.error) {
        (_, Some(error)) => error.share() as f32 - 2.0,
        (Choice::Played(_), None) => 0.0,
        (Choice::Tied(decision), None) => {
            let (winning, mut best) = (verifier.oracle.winning_numbers(position), [-2.0f32; 2]);
            for (number, &score) in decision.scores().iter().enumerate() {
                let best = &mut best[usize::from(winning.binary_search(&number).is_ok())];
                *best = best.max(score);
            }
            (best[1] - best[0]).max(0.0)
        }
    }
}
