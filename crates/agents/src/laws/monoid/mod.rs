//! Reads a monoid out of a brain's beliefs, assuming only that positions are sums of their piles.

pub mod evidence;
pub mod reading;
pub mod rule;
