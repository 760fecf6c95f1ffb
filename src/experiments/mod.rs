//! Work of many jobs: studies, tournaments and evolutions, on one job store.

pub(crate) mod evolve;
pub(crate) mod folders;
pub(crate) mod jobs;
pub(crate) mod statistics;
pub(crate) mod study;
pub(crate) mod suite;
pub(crate) mod tournament;
