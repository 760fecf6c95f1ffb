//! A client of what the second release added to the library, apart from the extensions in `custom.rs`.

// A later version may prefer other names, but these must go on working.
#![allow(deprecated)]

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::path::PathBuf;

use nim_arena::{
    Attempt, BattleOptions, Blunder, Bound, Brain, Breakdown, ComparedRun, Config, Coverage, DatasetOptions,
    DatasetSummary, Estimate, EvalOptions, Existing, Explanation, Exploit, Game, GrundyValues, LearnedMonoid,
    Measurement, Mistake, MonoidExplanation, OnIllegal, OrderCheck, Orders, Outcome, PlacedMove, Play,
    Quotient, Reply, Result, Rules, RunComparison, Sampling, SmallPositions, Standing, Stratum, Study,
    StudyCell, StudyReport, Tournament, TournamentReport, Verdict, Verification, VerifyOptions, battle,
    compare, evaluate, explain, explain_monoid, grundy_values, misere_quotient, solve_piles, train_in_folder,
    verify, write_dataset,
};
use serde::Serialize;

use crate::library::{Greedy, implement, normal};
use crate::program::{Workspace, tests_folder};

fn _types_keep_their_traits() {
    implement!(
        ComparedRun, DatasetOptions, DatasetSummary, Quotient, Reply, RunComparison, Standing, Study, StudyCell,
        StudyReport, TournamentReport, VerifyOptions => Debug + Clone + Send + Sync + 'static
    );
    implement!(
        Attempt, Blunder, Exploit, GrundyValues, OrderCheck, SmallPositions, Stratum, Verification
            => Debug + Clone + PartialEq + Serialize + Send + Sync
    );
    implement!(Breakdown, OnIllegal, Orders, Verdict => Debug + Copy + Eq);
    implement!(Bound, Estimate, Existing => Debug + Copy + PartialEq);
    implement!(DatasetOptions, DatasetSummary, OnIllegal, Orders, Tournament, VerifyOptions => Default);
    implement!(
        Bound, Breakdown, ComparedRun, DatasetSummary, Estimate, Explanation, LearnedMonoid, MonoidExplanation, Orders,
        Quotient, RunComparison, Standing, Verdict => Serialize
    );
}

/// Compiles only if the type has each field, with that type.
macro_rules! fields {
    ($($kind:ty { $($field:ident: $of:ty),+ })+) => {
        $(let _ = |value: $kind| { $(let _: $of = value.$field;)+ };)+
    };
}

fn _results_keep_their_fields() {
    fields! {
        Attempt { strategy: String, positions: u64, wrong_positions: u64 }
        Blunder { piles: Vec<u64>, losing_move: PlacedMove, winning_move: PlacedMove, games: u64 }
        ComparedRun {
            name: String, path: String, game: Game, learner: String, episodes: u64, goal: u64, measured_at: Option<u64>,
            learned_accuracy: Option<f64>, acting_accuracy: Option<f64>, win_rate_random: Option<f64>,
            win_rate_optimal: Option<f64>, cpu_seconds: Option<f64>, config: Config, history: Vec<Measurement>
        }
        DatasetSummary { positions: u64, wins: u64, test: u64, sampling: Option<Sampling> }
        Estimate { value: Option<f64>, bound: Bound, low: Option<f64>, high: Option<f64> }
        Explanation { found: bool, rule: Option<String>, fit: f64, caveats: Vec<String> }
        Exploit { piles: Vec<u64>, agent_starts: bool, moves: Vec<PlacedMove>, blunder: usize }
        GrundyValues { values: Vec<u64>, period: Option<u64>, preperiod: Option<u64> }
        LearnedMonoid { order: usize, losing: usize, largest_pile: u64, proved: bool, counterexample: Option<Vec<u64>> }
        Measurement { learned_sample: Option<u64> }
        MonoidExplanation {
            found: bool, monoid: Option<LearnedMonoid>, settled: f64, next_board: Option<Vec<u64>>, summary: Vec<String>
        }
        Quotient {
            order: usize, losing: usize, largest_pile: u64, period: Option<u64>, preperiod: Option<u64>, complete: bool
        }
        RunComparison {
            runs: Vec<ComparedRun>, differences: BTreeMap<String, Vec<serde_json::Value>>,
            no_effect: BTreeMap<String, Vec<Option<String>>>, warnings: Vec<String>
        }
        SmallPositions {
            accuracy: f64, positions: u64, wrong_positions: u64, mistakes: Vec<Mistake>, strata: Option<Vec<Stratum>>
        }
        Standing {
            agent: String, elo: f64, interval: [f64; 2], accuracy: Option<f64>, exact: Option<bool>, games: u64,
            wins: u64, converted: Option<f64>, episodes: Option<u64>
        }
        Stratum { least: u128, most: u128, accuracy: f64, positions: u64, wrong_positions: u64 }
        StudyCell { variant: String, config: Config, estimates: BTreeMap<String, Estimate> }
        StudyReport { cells: Vec<StudyCell>, missing: Vec<String>, warnings: Vec<String> }
        TournamentReport { standings: Vec<Standing>, missing: Vec<String>, warnings: Vec<String> }
        Verification {
            verdict: Verdict, counterexample: Option<Vec<u64>>, mistake: Option<Mistake>, checked: u64,
            wrong_positions: u64, exhaustive: bool, reason: Option<String>, start_is_won: bool,
            win_chance: Option<f64>, exploit: Option<Exploit>, budget: u64, tried: Vec<Attempt>
        }
    }
    let _ = (
        [Bound::Exact, Bound::AtLeast, Bound::AtMost, Bound::Unknown],
        [Verdict::Proved, Verdict::Unrefuted],
    );
    let _ = (Breakdown::Sticks, Sampling::RandomPlay);
}

#[test]
fn theory_gives_values_quotients_and_datasets() -> Result<()> {
    let kayles: Rules = "kayles".parse()?;
    assert_eq!(grundy_values(&kayles, 5u64)?.values, [0, 1, 2, 3, 1, 4]);
    assert_eq!(misere_quotient(&Rules::nim(), Some(2u64), 1u64)?.order, 6);
    assert_eq!(solve_piles(&[1 << 40, 1 << 40], Play::Normal, &kayles)?.outcome, Outcome::Loss);
    assert_eq!(Game::new(&[2, 3], Play::Normal, "wythoff".parse()?)?.find_move_to(&[1, 2])?.result, [1, 2]);
    let mut options = DatasetOptions::default();
    (options.sample, options.test_share, options.seed) = (Some(4u64), 1f64, 2u64);
    let summary = write_dataset(&normal(&[9, 9]), Workspace::new().path("four.csv"), &options)?;
    assert_eq!((summary.positions, summary.test), (4, 4));
    Ok(())
}

#[test]
fn an_agent_is_refuted_and_its_mistakes_are_broken_down() -> Result<()> {
    let (game, mut options) = (normal(&[1, 3]), VerifyOptions::default());
    (options.seed, options.budget) = (2u64, None::<u64>);
    let checked = verify(&Greedy, &game, &options)?;
    assert_eq!((checked.verdict, checked.counterexample), (Verdict::Refuted, Some(vec![1, 2])));
    let fought = battle(&Greedy, &Greedy, &game, &BattleOptions::default())?;
    assert_eq!(
        fought.blunders.map(|counts: [u64; 2]| counts[0]),
        Some(fought.blunder_moves.unwrap()[0][0].games)
    );

    let mut options = EvalOptions::default();
    (options.coverage, options.by, options.small_positions) =
        (Coverage::Stratified(20), Some(Breakdown::Piles), true);
    let scored = evaluate(&Greedy, &normal(&[99; 9]), &options)?;
    assert_eq!(scored.sampling, Some(Sampling::Stratified));
    assert!(scored.strata.is_some_and(|strata: Vec<Stratum>| strata.len() > 1));
    let _: Option<SmallPositions> = scored.small_positions;
    Ok(())
}

#[test]
fn a_brain_is_explained_and_gives_its_weights() -> Result<()> {
    let workspace = Workspace::new();
    let brain = Brain::load(workspace.path("brain-v1-perfect.zip"))?;
    let (rule, monoid) = (explain(&brain, 1u64)?, explain_monoid(&brain)?);
    assert_eq!((rule.found, rule.accuracy(), monoid.found), (true, Some(1f64), true));
    rule.save_rule(workspace.path("rule.json"))?;
    monoid.save_rule(workspace.path("monoid.json"))?;
    let network = Brain::load(workspace.path("brain-v1-net.zip"))?;
    let tensors: Vec<(&'static str, [usize; 2], &[f32])> = network.tensors().collect();
    assert!(!tensors.is_empty() && tensors.iter().all(|(_, shape, all)| shape[0] * shape[1] == all.len()));
    Ok(())
}

#[test]
fn runs_are_trained_in_folders_and_compared() -> Result<()> {
    let workspace = Workspace::new();
    let (mut config, run) =
        (Config::from_file(workspace.path("configs-v1/table.toml"))?, workspace.path("run"));
    config.set("training.episodes", "10")?;
    assert_eq!(config.get("training.episodes")?, "10");
    assert_eq!(train_in_folder(&config, &run, Existing::Resume)?.episodes(), 10);
    assert!(train_in_folder(&config, &run, Existing::Refuse).is_err());
    train_in_folder(&config, &run, Existing::Replace)?;
    let compared = compare(&[run, workspace.path("run-v1-finished")])?;
    assert_eq!(compared.differences["training.episodes"], [10, 150]);
    let files: Vec<PathBuf> = compared.save(workspace.path("compared"))?;
    assert!(!files.is_empty() && files.iter().all(|file| file.is_file()));
    Ok(())
}

#[test]
fn a_study_is_swept_in_shards_and_its_best_brains_meet_in_a_tournament() -> Result<()> {
    let workspace = Workspace::new();
    assert_eq!(Study::from_toml("seeds = 2")?.seeds(), [1, 2]);
    let mut study = Study::new(Config::from_file(tests_folder().join("fixtures/configs-v1/table.toml"))?);
    study.set("training.episodes", "10")?;
    study.sweep("q.discount", "0.8,0.9")?;
    study.set_seeds(&[3u64])?;
    study.keep_brains();
    let folder = workspace.path("study");
    assert_eq!(
        study.run_shard(&folder, 0usize, 1usize, |done: usize, all: usize| assert!(done <= all))?,
        [""; 0]
    );
    assert_eq!(study.report(&folder)?.cells.len(), 2);

    let mut tournament = Tournament::default();
    tournament.enter("optimal")?;
    tournament.enter_best(&format!("q:{}", folder.display()))?;
    tournament.enter_agent("greedy", Box::new(Greedy))?;
    assert_eq!((tournament.chosen_game().piles(), &tournament.game), (&[2, 3, 6][..], &None::<Game>));
    (tournament.games, tournament.seed, tournament.gauntlet) = (4u64, 2u64, true);
    tournament.anchor = Some("optimal".to_owned());
    let standings = tournament.run(workspace.path("tournament"))?.standings;
    let anchor = standings.iter().find(|standing| standing.agent == "optimal").unwrap();
    assert_eq!((standings.len(), anchor.elo, anchor.games), (4, 0.0, 12));
    std::thread::spawn(study.stopper()).join().and(std::thread::spawn(tournament.stopper()).join()).unwrap();
    Ok(())
}
