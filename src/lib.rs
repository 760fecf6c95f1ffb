//! Train agents on Nim and other impartial games, and score each against perfect play.
//!
//! ```
//! use nim_arena::{BattleOptions, Config, EvalOptions, battle, evaluate, load_agent, train};
//!
//! let mut config = Config::default();
//! config.set("game.piles", "[3, 4, 5]")?;
//! config.set("training.episodes", "500")?;
//! let brain = train(&config)?;
//!
//! let game = config.game();
//! let evaluation = evaluate(&*brain.learned_agent(), game, &EvalOptions::default())?;
//! assert_eq!(evaluation.accuracy, 1.0);
//!
//! let random = load_agent("random", game)?;
//! let result = battle(&*brain.agent(), &*random, game, &BattleOptions::default())?;
//! assert!(result.win_rate > 0.95);
//! # Ok::<(), nim_arena::Error>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | train | [`train`], [`Training`] to watch it, or [`train_in_folder`] for checkpoints and plots |
//! | score an agent | [`evaluate`], [`analyze`], [`battle`], [`Tournament`] |
//! | find where it fails, or prove that it cannot | [`verify()`] |
//! | set runs side by side | [`compare`] |
//! | compare settings over many seeds | [`Study`] |
//! | find the rule that fits a brain | [`explain()`], [`explain_monoid`] |
//! | get exact answers | [`solve`], [`grundy_values`], [`misere_quotient`] |
//! | compare a learner of your own with ours | implement [`CustomLearner`] for a [`Study`] |
//! | add an agent | implement [`Agent`], as `examples/custom_agent.rs` does |
//!
//! Parallel work runs on the current rayon pool, and no result depends on its size. The default features `cli`
//! and `web` are the program and its `serve` command; without them the crate needs no clap, axum or tokio.

// Much of the crate's own interface serves only the program.
#![cfg_attr(not(feature = "web"), allow(dead_code, unused_imports))]

mod agents;
mod arena;
mod brain;
mod build_info;
#[cfg(feature = "cli")]
mod cli;
mod clock;
mod config;
mod error;
mod experiments;
mod explain;
mod files;
mod game;
mod learners;
mod monoid;
mod outputs;
mod parallel;
mod report;
mod rng;
mod roster;
mod simd;
mod text;
mod theory;
mod training;
#[cfg(feature = "web")]
mod web;
mod workflows;

pub use agents::outside::outside_agent;
pub use agents::reply_text::move_numbers;
pub use agents::respondent::{Reply, Respondent};
pub use agents::{Agent, Decision};
pub use arena::analysis::{Analysis, ScoredMove, analyze};
pub use arena::battle::{Battle, BattleOptions, battle};
pub use arena::blunders::Blunder;
pub use arena::dataset::{DatasetOptions, DatasetSummary, write_dataset};
pub use arena::score::accuracy::{
    Breakdown, Coverage, EvalOptions, Evaluation, Mistake, OnIllegal, OrderCheck, Orders, Sampling,
    SmallPositions, Split, Stratum,
};
pub use arena::score::evaluation::evaluate;
pub use arena::trials::Trials;
pub use arena::verify::report::{Attempt, Exploit, Verdict, Verification};
pub use arena::verify::{VerifyOptions, verify};
pub use brain::streamlit::ImportedEntries;
pub use brain::{Brain, Measurement};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run_command_line;
pub use config::Config;
pub use error::{Error, Result};
pub use experiments::statistics::{Bound, Estimate};
pub use experiments::suite::entrants::{Entrant, EntrantKind};
pub use experiments::suite::results::{SuiteResults, TaskResults, TaskScore};
pub use experiments::tournament::results::Standing;
pub use explain::explanation::Explanation;
pub use explain::monoid::explanation::{LearnedMonoid, MonoidExplanation};
pub use game::{Game, Move, PlacedMove, Play, Position, PositionList, Rules};
pub use report::compared_runs::{ComparedRun, RunComparison};
pub use rng::Rng;
pub use roster::{Recipe, load_agent};
pub use theory::{
    GrundyValues, Outcome, Quotient, Solution, grundy_values, misere_quotient, solve, solve_piles,
    solve_with_progress,
};
pub use training::custom::CustomLearner;
pub use training::{Training, import_streamlit, train};
pub use workflows::compare::compare;
pub use workflows::explain::{explain, explain_monoid};
pub use workflows::run::{Existing, train_in_folder};
pub use workflows::study::{Study, StudyCell, StudyReport};
pub use workflows::suite::Suite;
pub use workflows::tournament::{Tournament, TournamentReport};
