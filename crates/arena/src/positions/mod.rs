//! Which positions an agent is scored on.

pub mod candidates;
pub mod source;
pub mod stratified;
