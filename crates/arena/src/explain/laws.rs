//! Every kind of law that applies to a brain, and the strongest statement among them.

use std::path::Path;

use serde::{Serialize, Serializer};
use serde_json::json;

use super::automaton::{AutomatonExplanation, LearnedAutomaton, explain_as_automaton};
use super::explanation::{Explanation, explain_values};
use super::monoid::{LearnedMonoid, MonoidExplanation, explain_as_monoid};
use agents::values::ValueFunction;
use games::error::{Result, require};

/// On a larger board a monoid takes long to read, and must be asked for.
const MAX_POSITIONS_FOR_A_MONOID: usize = 1_000_000;

/// The result of `explain_laws`. A kind of law that does not apply to the brain's game is None.
#[non_exhaustive]
pub struct Laws {
    /// The strongest statement that is proved, or else the best that fits, in one sentence.
    pub headline: String,
    /// The best formula of a fixed family.
    pub formula: Option<Explanation>,
    /// The monoid, for any number of the piles that the brain saw.
    pub monoid: Option<MonoidExplanation>,
    /// The automaton, for the brain's number of piles and every size.
    pub automaton: Option<AutomatonExplanation>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LawKind {
    Formula,
    Monoid,
    Automaton,
}

impl Laws {
    /// Only that kind if one is given, and it is then an error if it does not apply.
    #[doc(hidden)]
    pub fn read(learned: &dyn ValueFunction, only: Option<LawKind>, seed: u64) -> Result<Self> {
        fn attempt<T>(
            kind: LawKind,
            only: Option<LawKind>,
            read: impl FnOnce() -> Result<T>,
        ) -> Result<Option<T>> {
            match only {
                Some(only) => (only == kind).then(read).transpose(),
                None => Ok(read().ok()),
            }
        }
        let is_quick = only.is_some() || learned.index().len() <= MAX_POSITIONS_FOR_A_MONOID;
        let mut laws = Self {
            headline: String::new(),
            formula: attempt(LawKind::Formula, only, || explain_values(learned, seed))?,
            monoid: if is_quick {
                attempt(LawKind::Monoid, only, || explain_as_monoid(learned))?
            } else {
                None
            },
            automaton: attempt(LawKind::Automaton, only, || explain_as_automaton(learned))?,
        };
        require!(
            laws.formula.is_some() || laws.monoid.is_some() || laws.automaton.is_some(),
            "`explain` does not apply to {}: it needs a sum of numbered piles, or up to six piles of sticks",
            learned.game()
        );
        laws.headline = laws.strongest();
        Ok(laws)
    }

    #[doc(hidden)]
    pub fn found_monoid(&self) -> Option<&LearnedMonoid> {
        self.monoid.as_ref()?.monoid.as_ref()
    }

    #[doc(hidden)]
    pub fn found_automaton(&self) -> Option<&LearnedAutomaton> {
        self.automaton.as_ref()?.automaton.as_ref()
    }

    fn strongest(&self) -> String {
        let automaton = self.found_automaton().filter(|found| found.proved);
        let automaton = automaton.map(|found| format!("{} is right for {}", found.noun(), found.reach()));
        let monoid = self.found_monoid().filter(|found| found.proved).map(|found| {
            format!(
                "a monoid of order {} is right for any number of piles up to {}",
                found.order, found.largest_pile
            )
        });
        let proved = Vec::from_iter(automaton.into_iter().chain(monoid));
        match self.formula.as_ref().and_then(|formula| formula.rule.as_ref()) {
            _ if !proved.is_empty() => {
                format!("The brain has learned a law that is proved: {}.", proved.join(", and "))
            }
            Some(rule) => format!("No law is proved, but a formula fits: {}", rule.replacen("The", "the", 1)),
            None => "No law was proved from what the brain has learned.".to_owned(),
        }
    }

    /// The one that is saved and drawn. A formula takes any number of piles of any size, so it comes first unless it has
    /// been seen to err.
    #[doc(hidden)]
    pub fn chosen(&self) -> LawKind {
        let formula = self.formula.as_ref();
        let order = [
            (formula.is_some_and(|formula| formula.accuracy() == Some(1.0)), LawKind::Formula),
            (self.found_automaton().is_some_and(|found| found.proved), LawKind::Automaton),
            (
                self.found_monoid().is_some_and(|found| found.proved)
                    && !formula.is_some_and(|formula| formula.found),
                LawKind::Monoid,
            ),
            (formula.is_some(), LawKind::Formula),
            (self.monoid.is_some(), LawKind::Monoid),
        ];
        order.into_iter().find(|(applies, _)| *applies).map_or(LawKind::Automaton, |(_, kind)| kind)
    }

    /// Whether the law that would be saved was found.
    pub fn found(&self) -> bool {
        match self.chosen() {
            LawKind::Formula => self.formula.as_ref().is_some_and(|formula| formula.found),
            LawKind::Monoid => self.found_monoid().is_some(),
            LawKind::Automaton => self.found_automaton().is_some(),
        }
    }

    /// Saves the law that reaches furthest, for the agent `rule:PATH` to play by.
    pub fn save_rule(&self, path: impl AsRef<Path>) -> Result<()> {
        match self.chosen() {
            LawKind::Formula => self.formula.iter().try_for_each(|law| law.save_rule(&path)),
            LawKind::Monoid => self.monoid.iter().try_for_each(|law| law.save_rule(&path)),
            LawKind::Automaton => self.automaton.iter().try_for_each(|law| law.save_rule(&path)),
        }
    }
}

/// The fields of each kind side by side. Those that two kinds share are of the chosen one.
impl Serialize for Laws {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut kinds = [
            (LawKind::Formula, json!(self.formula)),
            (LawKind::Monoid, json!(self.monoid)),
            (LawKind::Automaton, json!(self.automaton)),
        ];
        kinds.sort_by_key(|(kind, _)| *kind == self.chosen());
        let always = json!({ "headline": self.headline, "rule": null, "monoid": null, "automaton": null });
        let all = [always].into_iter().chain(kinds.map(|(_, fields)| fields));
        serde_json::Map::from_iter(all.flat_map(|fields| fields.as_object().cloned().unwrap_or_default()))
            .serialize(out)
    }
}
