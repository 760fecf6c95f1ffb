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
//! | find the rule that fits a brain | [`explain_laws`], or one of [`explain()`], [`explain_monoid`] and [`explain_automaton`] |
//! | get exact answers | [`solve`], [`grundy_values`], [`misere_quotient`] |
//! | compare a learner of your own with ours | implement [`CustomLearner`] for a [`Study`] |
//! | have a network of your own trained | implement [`ValueModel`] for [`Config::set_network`] |
//! | add an agent | implement [`Agent`], as `examples/custom_agent.rs` does |
//!
//! Parallel work runs on the current rayon pool, and no result depends on its size. The default features `cli`
//! and `web` are the program and its `serve` command; without them the crate needs no clap, axum or tokio.

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "web")]
mod web;

pub use agents::config::Config;
pub use agents::net::own_model::ValueModel;
pub use agents::outside::outside_agent;
pub use arena::analysis::{Analysis, ScoredMove, analyze};
pub use arena::battle::{Battle, BattleOptions, battle};
pub use arena::blunders::Blunder;
pub use arena::brain::streamlit::ImportedEntries;
pub use arena::brain::{Brain, Measurement, load_config};
pub use arena::dataset::{DatasetOptions, DatasetSummary, write_dataset};
pub use arena::explain::automaton::{AutomatonExplanation, LearnedAutomaton};
pub use arena::explain::explanation::Explanation;
pub use arena::explain::laws::Laws;
pub use arena::explain::monoid::{LearnedMonoid, MonoidExplanation};
pub use arena::roster::{Recipe, load_agent};
pub use arena::score::accuracy::{
    Breakdown, Coverage, EvalOptions, Evaluation, Mistake, OnIllegal, OrderCheck, Orders, Sampling,
    SmallPositions, Split, Stratum,
};
pub use arena::score::evaluation::evaluate;
pub use arena::training::custom::{Counted, CustomLearner};
pub use arena::training::{Training, import_streamlit, train};
pub use arena::trials::Trials;
pub use arena::verify::report::{Attempt, Exploit, Verdict, Verification};
pub use arena::verify::{VerifyOptions, verify};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run_command_line;
pub use experiments::report::compared_runs::{ComparedRun, RunComparison};
pub use experiments::statistics::{Bound, Estimate};
pub use experiments::suite::entrants::{Entrant, EntrantKind};
pub use experiments::suite::results::{RowComparison, SuiteResults, TaskResults, TaskScore};
pub use experiments::tournament::results::Standing;
pub use experiments::workflows::compare::compare;
pub use experiments::workflows::explain::{explain, explain_automaton, explain_laws, explain_monoid};
pub use experiments::workflows::run::{Existing, train_in_folder};
pub use experiments::workflows::study::{Study, StudyCell, StudyReport};
pub use experiments::workflows::suite::Suite;
pub use experiments::workflows::tournament::{Tournament, TournamentReport};
pub use games::agent::reply_text::move_numbers;
pub use games::agent::respondent::{Reply, Respondent};
pub use games::agent::{Agent, Decision};
pub use games::error::{Error, Result};
pub use games::problem::{Fix, Problem};
pub use games::rng::Rng;
pub use games::{Game, Move, PlacedMove, Play, Position, PositionList, Rules};
pub use solver::{
    GrundyValues, Outcome, Quotient, Solution, grundy_values, misere_quotient, solve, solve_for_nimber,
    solve_piles, solve_with_progress,
};
#[doc(hidden)]
pub use {arena::score::settings::EvalSettings, games::problem::Terms};
