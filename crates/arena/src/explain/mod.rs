//! Sets the law that `agents` reads from a brain beside the exact solution, and words the result.

pub mod automaton;
pub(crate) mod check;
pub mod explanation;
pub mod laws;
pub mod moment;
pub mod monoid;
pub mod wording;

#[cfg(test)]
mod automaton_tests;
#[cfg(test)]
mod tests;
