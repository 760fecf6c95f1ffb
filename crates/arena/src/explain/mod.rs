//! Sets the law that `agents` reads from a brain beside the exact solution, and words the result.

pub(crate) mod check;
pub mod explanation;
pub mod moment;
pub mod monoid;
pub mod wording;

#[cfg(test)]
mod tests;
