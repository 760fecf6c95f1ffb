//! Reads the winning rule out of a table. The search sees only the learned values; `marking` alone
//! then holds its result against the exact answers.

pub(crate) mod alike;
mod beliefs;
mod family;
pub(crate) mod marking;
mod pile_values;
pub(crate) mod rule_file;
pub(crate) mod search;

use serde::Serialize;

use crate::agents::table::Table;
use crate::error::Result;
use crate::parallel::Stop;
use crate::training::{Config, Trainer};
use beliefs::Beliefs;

pub(crate) struct Explanation {
    pub ranking: search::Ranking,
    pub likeness: alike::Likeness,
}

pub(crate) fn explain(table: &Table) -> Explanation {
    let mut beliefs = Beliefs::new(table);
    let ranking = search::rank(&beliefs);
    // On a small board the exceptions are much of the evidence, and would hide how piles add elsewhere.
    if let Some(best) = ranking.found() {
        beliefs.turn(|position| best.formula.is_opposite(position));
    }
    Explanation { likeness: alike::Likeness::of(&beliefs), ranking }
}

/// The best formula at one point of training.
#[derive(Serialize)]
pub(crate) struct Moment {
    pub episodes: u64,
    pub learned_accuracy: f64,
    pub found: bool,
    pub fit: f64,
    pub rule: Option<String>,
}

/// Trains `config` again, which gives the same tables, and searches the one at each measurement.
pub(crate) fn replay(config: &Config) -> Result<Vec<Moment>> {
    let (mut trainer, mut moments, mut more) = (Trainer::start(config)?, Vec::new(), true);
    while more {
        more = trainer.step(&Stop::default())?;
        if let Some(row) = trainer.state.history.get(moments.len()) {
            let ranking = search::rank(&Beliefs::new(&trainer.state.table));
            let rule = ranking.found().map(|best| best.rule.clone());
            moments.push(Moment {
                episodes: row.episodes,
                learned_accuracy: row.learned_accuracy,
                found: rule.is_some(),
                fit: ranking.fit(),
                rule,
            });
        }
    }
    Ok(moments)
}

#[cfg(test)]
mod tests;
