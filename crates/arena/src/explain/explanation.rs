//! The best rule, with the evidence for it and its check against the exact solution.

use std::path::Path;

use serde::Serialize;

use super::check::{self, RuleCheck};
use agents::laws::alike::Likeness;
use agents::laws::formula::{Formula, Values};
use agents::laws::predictions::Predictions;
use agents::laws::rule_file::RuleFile;
use agents::laws::search::{self, RuleRanking};
use agents::values::ValueFunction;
use games::Game;
use games::error::{Result, bad_input};

/// The result of `explain`.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// Whether a rule fits the learned values better than chance could.
    pub found: bool,
    /// That rule, in words.
    pub rule: Option<String>,
    pub(crate) formula: Option<Formula>,
    /// How well the best rule fits the learned values, from 0 to 1.
    pub fit: f64,
    /// Sentences that say where the brain gives only weak evidence for the result.
    pub caveats: Vec<String>,
    #[serde(flatten)]
    #[doc(hidden)]
    pub ranking: RuleRanking,
    #[serde(flatten)]
    #[doc(hidden)]
    pub likeness: Likeness,
    #[serde(rename = "marks")]
    pub(crate) check: Option<RuleCheck>,
    #[serde(skip)]
    game: Game,
}

impl Explanation {
    /// The rule's accuracy against the exact solution, on random boards larger than the brain's.
    pub fn accuracy(&self) -> Option<f64> {
        self.check.as_ref().map(|check| check.accuracy)
    }

    /// Saves the rule, for the agent `rule:PATH` to play by. It replaces no file but another rule.
    pub fn save_rule(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let formula = self
            .formula
            .as_ref()
            .ok_or_else(|| bad_input!("no rule was found, so {} was not written", path.display()))?;
        RuleFile::new(&self.game, formula).save(path)
    }
}

/// `seed` is for the boards that a rule is checked on, once it has been found.
pub fn explain_values(learned: &dyn ValueFunction, seed: u64) -> Result<Explanation> {
    learned.game().rules().require_heaps("`explain`, whose rules add the values of piles,")?;
    let mut predictions = Predictions::new(learned);
    let ranking = search::rank(&predictions);
    let formula = ranking.found().map(|best| best.formula.clone());
    // On a small board the exceptions are much of the evidence, and would hide how piles add elsewhere.
    formula.iter().for_each(|formula| predictions.swap_outcomes(|position| formula.is_opposite(position)));
    Ok(Explanation {
        found: formula.is_some(),
        rule: formula.as_ref().map(Formula::describe),
        fit: ranking.fit(),
        caveats: caveats(&ranking, &predictions),
        likeness: Likeness::of(&predictions),
        game: learned.game().clone(),
        check: formula
            .as_ref()
            .map(|formula| check::check_rule(formula, learned.game(), seed))
            .transpose()?,
        formula,
        ranking,
    })
}

fn caveats(ranking: &RuleRanking, predictions: &Predictions) -> Vec<String> {
    let Some(best) = ranking.found() else {
        let flawless = ranking.formulas.first().is_some_and(|closest| closest.misfits == 0);
        return Vec::from_iter(flawless.then(|| {
            "The closest rule has no misfit, but so few positions cannot rule out luck. Train longer, or on a larger board.".to_owned()
        }));
    };
    let mut caveats = Vec::new();
    if let Values::Table { values, period: Some(period) } = &best.formula.values {
        let needed = values.len() as u64 + period - 1;
        caveats.extend((predictions.largest_pile < needed).then(|| {
            format!("The period has not been seen to repeat in full, so it is a guess. Train with a pile of at least {needed} to test it.")
        }));
    }
    if predictions.known.iter().all(|&id| predictions.index.position(id).piles().len() < 2) {
        caveats.push(
            "The brain knows single piles only, so how piles add is a guess. Train on several piles."
                .to_owned(),
        );
    }
    caveats
}
