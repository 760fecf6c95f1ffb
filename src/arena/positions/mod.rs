//! Which positions an agent is scored on.

pub(super) mod candidates;
pub(crate) mod source;
pub(super) mod stratified;
