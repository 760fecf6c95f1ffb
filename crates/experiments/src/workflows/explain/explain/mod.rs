//! Finds the winning rule that fits a table or a network. The search sees only the learned values. Only `check`
//! then compares the rule with the exact solution.

pub(crate) mod agent;
pub(crate) mod alike;
mod candidate;
pub(crate) mod check;
pub(crate) mod explanation;
mod family;
pub(crate) mod formula;
pub(crate) mod moment;
pub(crate) mod monoid;
mod pile_values;
mod predictions;
pub(crate) mod rule_file;
mod search;
pub(crate) mod wording;

#[cfg(test)]
mod tests;
