//! The algebra of monoids, which the solver's quotients and the laws that are read from a brain share.

pub mod algebra;
pub mod piles;
pub mod presentation;
