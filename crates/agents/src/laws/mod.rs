//! Finds the winning rule that fits a table or a network, from its learned values alone, and plays by it.

pub mod agent;
pub mod alike;
pub mod automaton;
mod family;
pub mod formula;
pub mod monoid;
mod pile_values;
pub mod predictions;
pub mod rule_file;
pub mod search;
