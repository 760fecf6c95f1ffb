//! The benchmark suite: frozen tasks, the entrants' jobs on them, and results that merge.

pub(crate) mod entrants;
mod gather;
pub(crate) mod plan;
pub(crate) mod protocol;
pub(crate) mod results;
mod running;
