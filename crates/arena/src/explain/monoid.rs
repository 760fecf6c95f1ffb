//! The largest monoid that a brain's beliefs give, and whether the game's moves prove it.

use std::path::Path;

use serde::Serialize;

use agents::laws::monoid::evidence::{Evidence, Weighing};
use agents::laws::monoid::reading::read;
use agents::laws::monoid::rule::MonoidRule;
use agents::laws::rule_file::RuleFile;
use agents::values::ValueFunction;
use games::error::{Result, bad_input, require};
use games::monoid::algebra::{Element, Monoid, Word};
use games::monoid::piles::NumberedPiles;
use games::monoid::presentation::Presentation;
use games::text;
use games::{Game, Play, Position};
use solver::monoid_proof::{Budget, first_failure};

/// The evidence takes about 130 bytes for each.
const MAX_POSITIONS: usize = 20_000_000;
/// A monoid must agree with this share of the evidence, and a brain with less of it settled gets no proof.
const ENOUGH: f64 = 0.99;
/// Fewer beliefs than this fit some monoid by luck.
const MIN_BELIEFS: usize = 8;
/// The search ends after this many piles in a row that give no better monoid.
const MAX_MISSES: usize = 3;
const PROOF_STEPS: u64 = 1_000_000_000;

/// The result of `explain_monoid`.
#[derive(Serialize)]
#[non_exhaustive]
pub struct MonoidExplanation {
    /// Whether a monoid fits the brain's beliefs.
    pub found: bool,
    /// That monoid.
    pub monoid: Option<LearnedMonoid>,
    /// The share of the unfinished positions whose belief follows from the beliefs about their moves.
    pub settled: f64,
    /// A board that has more of the evidence that is lacking. It is a suggestion, and may not be enough.
    pub next_board: Option<Vec<u64>>,
    /// The result in sentences, for people. Their wording may change.
    pub summary: Vec<String>,
    #[serde(skip)]
    game: Game,
}

/// A monoid that was read from a brain.
#[derive(Serialize)]
#[non_exhaustive]
pub struct LearnedMonoid {
    /// How many elements it has.
    pub order: usize,
    /// How many of them are lost for the player to move.
    pub losing: usize,
    /// The evidence reaches the piles up to this one.
    pub largest_pile: u64,
    /// Whether the brain has settled, and the game's moves prove the monoid for any number of those piles.
    pub proved: bool,
    /// A position that it is wrong about, if one was found.
    pub counterexample: Option<Vec<u64>>,
    #[serde(flatten)]
    #[doc(hidden)]
    pub presentation: Presentation,
    /// By the places of the elements in their list.
    #[doc(hidden)]
    pub table: Vec<Vec<Element>>,
    #[serde(skip)]
    rule: MonoidRule,
}

impl MonoidExplanation {
    /// Saves the monoid, for the agent `rule:PATH` to play by. It replaces no file but another rule.
    pub fn save_rule(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let monoid = self
            .monoid
            .as_ref()
            .ok_or_else(|| bad_input!("no monoid was found, so {} was not written", path.display()))?;
        RuleFile::of_monoid(&self.game, &monoid.rule, self.summary[1..3].join(" ")).save(path)
    }
}

/// A monoid that fits the evidence.
struct Candidate {
    monoid: Monoid,
    beliefs: usize,
    holds: bool,
    failure: Option<Word>,
}

/// The monoid of the first `piles` piles, or else a position that the evidence lacks.
fn candidate(evidence: &Evidence, piles: usize) -> Result<Candidate, Option<Word>> {
    let attempt = |weighing| {
        let monoid = read(evidence, piles, weighing)?;
        let (beliefs, fit) = evidence.fit(&monoid);
        if beliefs < MIN_BELIEFS || fit < ENOUGH {
            return Err(None);
        }
        let finished_is_lost = evidence.game.play() == Play::Normal;
        let checked =
            first_failure(&monoid, &evidence.piles.options, finished_is_lost, &mut Budget(PROOF_STEPS));
        Ok(Candidate { monoid, beliefs, holds: matches!(checked, Ok(None)), failure: checked.ok().flatten() })
    };
    match attempt(Weighing::SticksFirst) {
        Ok(first) if first.holds => Ok(first),
        first => match attempt(Weighing::PilesFirst) {
            Ok(second) if second.holds || first.is_err() => Ok(second),
            _ => first,
        },
    }
}

/// The candidate with the most piles that holds or, if none does, the first.
fn best_candidate(evidence: &Evidence) -> Option<Candidate> {
    let all = evidence.piles.sizes.len();
    if let Some(whole) = candidate(evidence, all).ok().filter(|whole| whole.holds) {
        return Some(whole);
    }
    let (mut best, mut misses) = (None::<Candidate>, 0);
    let has_evidence =
        |&piles: &usize| evidence.beliefs(piles, Weighing::SticksFirst).nth(MIN_BELIEFS - 1).is_some();
    for piles in (1..=all).skip_while(|piles| !has_evidence(piles)) {
        match candidate(evidence, piles) {
            Ok(found) if found.holds => (best, misses) = (Some(found), 0),
            found => (best, misses) = (best.or(found.ok()), misses + 1),
        }
        if misses == MAX_MISSES {
            break;
        }
    }
    best
}

pub fn explain_as_monoid(learned: &dyn ValueFunction) -> Result<MonoidExplanation> {
    let (game, rules) = (learned.game(), learned.game().rules());
    require!(
        rules.is_sum() && !rules.is_textual(),
        "a monoid does not apply to {rules}: it needs a sum of numbered piles, as in a heap game or Notakto"
    );
    require!(
        learned.index().len() <= MAX_POSITIONS,
        "a monoid is read from up to {} positions, and {game} has more; train on a smaller board",
        text::count(MAX_POSITIONS as u64)
    );
    let evidence = Evidence::new(learned);
    let (best, settled) = (best_candidate(&evidence), evidence.settled);
    let mut summary = vec![format!(
        "In {} of the board's unfinished positions, the brain's belief follows from its beliefs about the moves. Only those are evidence.",
        text::percent(settled)
    )];
    let monoid = best.as_ref().map(|best| {
        let (sizes, presentation) =
            (&evidence.piles.sizes, Presentation::new(&best.monoid, &evidence.piles.sizes));
        let monoid = LearnedMonoid {
            order: best.monoid.order(),
            losing: presentation.losing_elements.len(),
            largest_pile: sizes[best.monoid.piles() - 1],
            proved: best.holds && settled >= ENOUGH,
            counterexample: best.failure.as_ref().map(|word| evidence.piles.written(word)),
            presentation,
            table: best.monoid.table(),
            rule: MonoidRule::new(&best.monoid, sizes),
        };
        summary.extend(verdict(&evidence, best, &monoid));
        monoid
    });
    summary.extend(best.is_none().then(|| "No monoid fits the evidence.".to_owned()));
    let next_board = match settled >= ENOUGH {
        true => advise(&evidence, best.as_ref(), &mut summary),
        false => {
            summary.push("Train it for longer on this board.".to_owned());
            None
        }
    };
    Ok(MonoidExplanation {
        found: monoid.is_some(),
        monoid,
        settled,
        next_board,
        summary,
        game: game.clone(),
    })
}

fn verdict(evidence: &Evidence, best: &Candidate, monoid: &LearnedMonoid) -> [String; 2] {
    let reach = match (evidence.game.rules().is_heap_game(), best.monoid.piles() - 1) {
        (true, _) => format!("piles of up to {}", monoid.largest_pile),
        (false, kinds) => format!(
            "{kinds} of the board's {} kinds of component",
            NumberedPiles::in_order(evidence.game).count() - 1
        ),
    };
    let name = monoid.presentation.name.as_ref().map_or(String::new(), |name| format!(" It is {name}."));
    let found = format!(
        "Its {} beliefs about {reach} give a monoid of order {}, with {} losing.{name}",
        text::count(best.beliefs as u64),
        monoid.order,
        monoid.losing
    );
    let check = match &monoid.counterexample {
        _ if monoid.proved => "The game's moves prove it for any number of those.".to_owned(),
        Some(piles) => {
            format!("The game's moves show that it fails at {}.", evidence.game.rules().shown(piles))
        }
        None if best.holds => "It is not called proved, because the brain has not settled.".to_owned(),
        None => "The check against the game's moves did not end within its budget.".to_owned(),
    };
    [found, check]
}

/// Says what stops the next pile, and returns a board with more room for it.
fn advise(evidence: &Evidence, best: Option<&Candidate>, summary: &mut Vec<String>) -> Option<Vec<u64>> {
    let (game, piles) = (evidence.game, &evidence.piles);
    let next = best.map_or(2, |best| best.monoid.piles() - usize::from(!best.holds));
    let lacking = (next < piles.sizes.len())
        .then(|| candidate(evidence, next + 1).map_or_else(|lacking| lacking, |found| found.failure));
    let needed = lacking.clone().flatten().map(|word| piles.written(&word)).unwrap_or_default();
    if !needed.is_empty() {
        summary.push(format!(
            "With a pile of {}, the evidence is not enough to place {}.",
            piles.sizes[next],
            text::list(&needed)
        ));
    }
    let mut board = game.start().ascending();
    let largest = *board.last()?;
    if game.rules().heaps().is_none() {
        lacking?;
        board.push(largest);
    } else if game.rules().can_split() && board.len() == 1 {
        // Splitting it must leave room for that position, and for a context beside it.
        let room = Position::new(&needed).sticks() as u64 + needed.len() as u64 + next as u64;
        board = vec![room.max(largest + largest.div_ceil(5))];
    } else {
        // Contexts need about two more piles than the position itself.
        let places = (needed.len() + 2).max(4);
        board = [vec![0; places.saturating_sub(board.len())], board].concat();
        board.iter_mut().rev().take(places).for_each(|pile| *pile = (*pile).max(next as u64));
        board.extend((board == game.start().ascending()).then_some(largest));
    }
    summary.push(format!("For more, try training on the board {}.", text::list(&board)));
    Some(board)
}
