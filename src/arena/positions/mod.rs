//! Which positions an agent is scored on.

pub(crate) mod candidates;
pub(crate) mod source;
pub(crate) mod stratified;
