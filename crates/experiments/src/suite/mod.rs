//! The benchmark suite: frozen tasks, the entrants' jobs on them, and results that merge.

pub mod entrants;
mod gather;
pub mod plan;
pub mod protocol;
pub mod results;
mod running;
