//! Where agents meet the truth: accuracy, verification, battles and ratings; brains and their files; agents by name;
//! and the trainer, which joins a learner to the measuring of it.

pub mod analysis;
pub mod battle;
pub mod blunders;
pub mod brain;
pub mod build_info;
pub mod dataset;
pub mod duel;
pub mod explain;
mod game_loop;
pub mod interval;
pub mod live_game;
pub mod own_games;
pub mod positions;
pub mod ratings;
pub mod roster;
pub mod score;
pub mod training;
pub mod trials;
pub mod value_map;
pub mod verify;
