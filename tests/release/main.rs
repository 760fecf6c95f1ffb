//! What users of a release rely on: the files that it stored open whole and keep their meaning, and programs that
//! use its library still compile and run.

mod custom;
mod library;
mod program;
mod reuse;
mod stored;
mod workflows;
