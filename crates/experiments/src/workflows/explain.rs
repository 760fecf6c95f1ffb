//! Explaining a brain, as it stands or all through its training.

use agents::values::ValueFunction;
use arena::brain::Brain;
use arena::explain::automaton::{AutomatonExplanation, explain_as_automaton};
use arena::explain::explanation::{Explanation, explain_values};
use arena::explain::laws::Laws;
use arena::explain::monoid::{MonoidExplanation, explain_as_monoid};
use arena::training::launch;
use games::error::Result;
use games::parallel::Stop;

/// Searches a family of rules for one that fits what `brain` has learned. `seed`
/// picks the boards that a rule is then checked on.
pub fn explain(brain: &Brain, seed: u64) -> Result<Explanation> {
    explain_values(brain.listed_values()?, seed)
}

/// Reads a monoid out of what `brain` has learned, with no family of rules, and checks it against the game's moves,
/// as `nim-arena explain --monoid` does.
pub fn explain_monoid(brain: &Brain) -> Result<MonoidExplanation> {
    explain_as_monoid(brain.listed_values()?)
}

/// Reads an automaton over the piles' digits out of what `brain` has learned, and proves or refutes it for piles of any
/// size, as `nim-arena explain --automaton` does.
pub fn explain_automaton(brain: &Brain) -> Result<AutomatonExplanation> {
    explain_as_automaton(brain.listed_values()?)
}

/// Tries the formula, the monoid and the automaton, as `nim-arena explain` does.
pub fn explain_laws(brain: &Brain, seed: u64) -> Result<Laws> {
    Laws::read(brain.listed_values()?, None, seed)
}

/// Trains the brain again. At each measurement `moment` gets its values, its episodes and its learned accuracy.
pub fn explain_in_training<M>(
    brain: &Brain,
    moment: impl Fn(&dyn ValueFunction, u64, f64) -> Result<M>,
) -> Result<Vec<M>> {
    let mut config = brain.config.clone();
    config.training.episodes = Some(brain.totals.episodes);
    let (mut trainer, mut moments, mut more) = (launch::start(&config)?, Vec::new(), true);
    while more {
        more = trainer.step(&Stop::default())?;
        if let Some(row) = trainer.brain.history.get(moments.len()) {
            moments.push(moment(trainer.brain.learner.values(), row.episodes, row.learned_accuracy)?);
        }
    }
    Ok(moments)
}
