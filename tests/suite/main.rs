//! The program and the library, used from outside.

mod agents;
mod bad_input;
mod brains;
mod commands;
mod support;
mod training;
mod wall;
