//! Evaluating agents: accuracy against perfect play, verification, battles, ratings, and the analysis of one position.

pub(crate) mod analysis;
pub(crate) mod battle;
pub(crate) mod blunders;
pub(crate) mod dataset;
pub(crate) mod duel;
mod game_loop;
pub(crate) mod interval;
pub(crate) mod live_game;
pub(crate) mod own_games;
pub(crate) mod positions;
pub(crate) mod ratings;
pub(crate) mod score;
pub(crate) mod trials;
pub(crate) mod value_map;
pub(crate) mod verify;
