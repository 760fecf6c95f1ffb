//! The benchmark suite: frozen tasks, the entrants' jobs on them, and results that merge.

mod comparisons;
pub mod controls;
pub mod entrants;
mod gather;
pub mod plan;
pub mod protocol;
pub mod results;
mod running;
mod shipped;
