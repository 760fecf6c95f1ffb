//! Reads an automaton out of a brain's beliefs, and plays by it.

pub mod agent;
pub mod merging;
