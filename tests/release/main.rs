//! The files that each release stored open whole and keep their meaning.

mod custom;
mod program;
mod reuse;
mod stored;
