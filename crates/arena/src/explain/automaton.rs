//! The smallest automaton that a brain's beliefs give, and whether the game's moves prove it.

use std::path::Path;

use serde::Serialize;

use agents::laws::automaton::merging::{self, MAX_STATES};
use agents::laws::predictions::Predictions;
use agents::laws::rule_file::RuleFile;
use agents::values::ValueFunction;
use games::automaton::{Automaton, Columns, Numeration};
use games::error::{Result, bad_input, require};
use games::{Game, Position, text};
use solver::automaton_proof::{BUDGET, Proof, prove};

/// The result of `explain_automaton`.
#[derive(Serialize)]
#[non_exhaustive]
pub struct AutomatonExplanation {
    /// Whether a small automaton fits the brain's beliefs.
    pub found: bool,
    /// That automaton.
    pub automaton: Option<LearnedAutomaton>,
    /// A board that has the counterexample. It is a suggestion, and may not be enough.
    pub next_board: Option<Vec<u64>>,
    /// The result in sentences, for people, with the verdict first. Their wording may change.
    pub summary: Vec<String>,
    #[serde(skip)]
    game: Game,
}

/// An automaton that was read from a brain.
#[derive(Serialize)]
#[non_exhaustive]
pub struct LearnedAutomaton {
    /// How many states it has, without one from which no position is lost.
    pub states: usize,
    /// Whether the game's moves prove it, for its number of piles and every size.
    pub proved: bool,
    /// The smallest position that it is wrong about, if there is one.
    pub counterexample: Option<Vec<u64>>,
    /// Its `numeration`, its number of `piles`, and its table.
    #[serde(flatten)]
    #[doc(hidden)]
    pub law: Automaton,
    /// The same in the text format of the prover Walnut.
    pub walnut: String,
}

impl AutomatonExplanation {
    /// Saves the automaton, for the agent `rule:PATH` to play by. It replaces no file but another rule.
    pub fn save_rule(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let found = self.automaton.as_ref();
        let found = found
            .ok_or_else(|| bad_input!("no automaton was found, so {} was not written", path.display()))?;
        RuleFile::of_automaton(&self.game, &found.law, self.summary[0].clone()).save(path)
    }
}

impl LearnedAutomaton {
    /// Such as "an automaton of 7 states over Fibonacci digits".
    #[doc(hidden)]
    pub fn noun(&self) -> String {
        let states =
            if self.states == 1 { "one state".to_owned() } else { format!("{} states", self.states) };
        format!("an automaton of {states} over {} digits", self.law.columns.numeration.name())
    }

    /// Such as "two piles of any size".
    pub(super) fn reach(&self) -> String {
        let piles = ["one pile", "two piles", "three piles", "four piles", "five piles", "six piles"];
        format!("{} of any size", piles[self.law.columns.piles - 1])
    }
}

pub fn explain_as_automaton(learned: &dyn ValueFunction) -> Result<AutomatonExplanation> {
    let (game, rules) = (learned.game(), learned.game().rules());
    require!(
        rules.piles_are_sizes() && !rules.can_split(),
        "an automaton does not apply to {rules}: it needs a fixed number of piles of sticks, which no move splits"
    );
    require!(
        game.start().piles().len() <= Columns::MAX_PILES,
        "an automaton reads up to {} piles, and {game} has more; train on fewer and larger ones",
        Columns::MAX_PILES
    );
    let examples = merging::examples(game, &Predictions::new(learned));
    let has_both = [false, true]
        .iter()
        .all(|outcome| examples.iter().filter(|(_, is_lost)| is_lost == outcome).count() > 1);
    let method = format!(
        "It was read from {} settled beliefs, counting each order of the piles. The numerations that were tried are a hint: {}.",
        text::count(examples.len() as u64),
        text::join(Numeration::ALL.map(Numeration::name), ", ")
    );
    let Some(law) = has_both.then(|| merging::smallest(&examples)).flatten() else {
        let verdict = match has_both {
            true => format!("No automaton of up to {MAX_STATES} states fits the brain's beliefs."),
            false => "The brain has too few settled beliefs to read an automaton from. Train it for longer."
                .to_owned(),
        };
        return Ok(AutomatonExplanation {
            found: false,
            automaton: None,
            next_board: None,
            summary: vec![verdict],
            game: game.clone(),
        });
    };
    let law = law.canonical();
    let proof = prove(&law, rules, game.play(), BUDGET);
    let counterexample = if let Proof::Refuted(piles) = &proof { Some(piles.clone()) } else { None };
    let automaton = LearnedAutomaton {
        states: law.live_states().into_iter().filter(|&is_live| is_live).count(),
        proved: proof == Proof::Proved,
        counterexample,
        walnut: law.to_walnut(),
        law,
    };
    let fits = format!("The brain's beliefs fit {}", automaton.noun());
    let mut summary = vec![match &proof {
        Proof::Proved => format!("{fits}, and the game's moves prove it for {}.", automaton.reach()),
        Proof::Refuted(piles) => {
            let call = if automaton.law.is_lost(piles) { "lost, which is won" } else { "won, which is lost" };
            format!(
                "{fits}, but it is wrong: it calls {} {call}. That is the smallest counterexample.",
                rules.shown(piles)
            )
        }
        Proof::CannotBeStated => format!(
            "{fits}. It is not proved, since the moves of {rules} cannot be stated as linear conditions."
        ),
        Proof::PastBudget => format!(
            "{fits}. It is neither proved nor refuted, since the proof is past its budget; try fewer piles."
        ),
    }];
    let next_board = automaton.counterexample.as_ref().and_then(|piles| advise(game, piles, &mut summary));
    summary.push(method);
    Ok(AutomatonExplanation {
        found: true,
        automaton: Some(automaton),
        next_board,
        summary,
        game: game.clone(),
    })
}

fn advise(game: &Game, counterexample: &[u64], summary: &mut Vec<String>) -> Option<Vec<u64>> {
    let is_read = |position: &Position| game.index().is_ok_and(|index| index.id(position).is_some());
    if is_read(&Position::new(counterexample)) {
        summary.push("The board has that position, so train for longer on it, or on fewer piles.".to_owned());
        return None;
    }
    // A state is told apart only by the digits after it, so the board must reach beyond the counterexample.
    let size = counterexample.iter().max()?.saturating_mul(2).max(game.start().piles()[0]);
    let board = vec![size; counterexample.len()];
    summary.push(format!("Train on {} next.", game.rules().shown(&board)));
    Some(board)
}
