//! `nim-arena train`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::options::{GameFlags, apply_settings, is_of_piles};
use super::output::{Output, Progress, note, warn};
use super::signals::catch_signals;
use agents::config::Config;
use arena::brain::Brain;
use arena::brain::Measurement;
use arena::score::Score;
use arena::training::convergence;
use arena::training::costs::Costs;
use arena::training::snapshots::{SnapshotEstimate, SnapshotRequest};
use arena::training::sources;
use arena::training::summary::Summary;
use experiments::workflows::rebuild::RunOfStudy;
use experiments::workflows::run::{Existing, Run, RunReport, continue_brain_in};
use games::Game;
use games::error::{Error, Result};
use games::parallel::Stop;
use games::text::{self, count, percent};

#[derive(Args)]
pub(super) struct TrainCommand {
    /// A TOML file of settings, each optional; a preset such as net (`inspect --presets` lists them); or a brain or a run, for its settings [default: the built-in settings]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Take the settings from one run of the study in this folder, and so get that run's brain again
    #[arg(long, value_name = "DIR", requires = "run", conflicts_with_all = ["config", "seed"])]
    study: Option<PathBuf>,
    /// That run: its id in runs.csv, or its name, such as "ensemble minimax.nodes=100 seed=3"
    #[arg(long, requires = "study")]
    run: Option<String>,
    /// Change one setting, such as game.piles=[3,4,5]; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Short for --set seed=N
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The folder for the brain, metrics and plots [default: runs/<the config's name>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Continue the run in that folder, or there the brain that --config names; set a higher training.episodes to extend a finished one
    #[arg(long)]
    resume: bool,
    /// Replace the run in that folder
    #[arg(long, conflicts_with = "resume")]
    force: bool,
    /// Keep brains along the way in DIR/snapshots, for `tournament` to rate: a count such as 10, an interval in
    /// episodes such as every:500, `measured` for one at each scheduled measurement, or `none`
    #[arg(long, value_name = "WHEN")]
    snapshots: Option<SnapshotRequest>,
    #[command(flatten)]
    game: GameFlags,
}

impl TrainCommand {
    pub fn run(self, output: &Output, stop: &Stop) -> Result<()> {
        let of_study = self.study.as_ref().zip(self.run.as_ref());
        let of_study = of_study.map(|(study, run)| RunOfStudy::find(study, run)).transpose()?;
        let named_by = of_study.as_ref().map(|run| &run.name).or(self.config.as_ref());
        let name = named_by.and_then(|path| path.file_stem()).unwrap_or("default".as_ref());
        let folder = self.out.clone().unwrap_or_else(|| Path::new("runs").join(name));
        let existing = match (self.resume, self.force) {
            (true, _) => Existing::Resume,
            (_, true) => Existing::Replace,
            _ => Existing::Refuse,
        };
        let given = self.config.as_ref().map(arena::brain::load_config).transpose()?;
        let given = given.or(of_study.as_ref().map(|run| run.config.clone()));
        if let Some(brain) = self.config.as_deref().filter(|_| self.resume) {
            continue_brain_in(&folder, brain)?;
        }
        catch_signals(stop)?;
        let resumed =
            self.resume.then(|| Brain::peek(&folder).ok()).flatten().map(|header| header.config.game);
        let mut run = Run::open_with_snapshots(&folder, existing, given, self.snapshots, |config| {
            self.edit(config, resumed.as_ref())
        })?;
        let early_warnings = run.warnings();
        warn(&early_warnings);
        if self.resume {
            let of_goal = run.brain().config.training.episodes.map(|goal| format!(" of {}", count(goal)));
            let done = count(run.brain().totals.episodes);
            note(format!("resuming {} at episode {done}{}", folder.display(), of_goal.unwrap_or_default()));
        }
        if let Some(SnapshotEstimate { count: snapshots @ 1.., bytes }) = run.snapshot_estimate {
            note(format!("snapshots to take: {snapshots}, about {} before compression", text::bytes(bytes)));
        }
        let progress = Progress::of_share(convergence::progress(run.brain()));
        let result = run.finish(stop, |brain, costs| {
            progress.show_share(convergence::progress(brain), || standing(brain, costs));
        });
        drop(progress);
        if matches!(result, Err(Error::Stopped)) {
            let episodes = count(run.brain().totals.episodes);
            note(format!(
                "stopped and saved at episode {episodes}; continue with: nim-arena train --out {} --resume",
                text::shell_word(&folder.display().to_string())
            ));
        }
        let report = result?;
        warn(report.warnings.iter().filter(|warning| !early_warnings.contains(warning)));
        warn(of_study.and_then(|of_study| of_study.disagreement(run.brain())));
        output.finish(&report, || describe(&report, &folder))
    }

    /// `resumed` is the game of the run that goes on, if one does.
    fn edit(&self, config: &mut Config, resumed: Option<&Game>) -> Result<()> {
        // The rules of `--rules` say how the piles of `--set` are read.
        let waits = |setting: &&String| self.game.has_rules() && is_of_piles(setting);
        let settings = Vec::from_iter(self.set.iter().filter(|setting| !waits(setting)).cloned());
        apply_settings(&settings, |key, value| config.set(key, value))?;
        // The brain that it starts from may also carry the game that the flags name.
        drop(config.training.from.path().map(Brain::peek));
        *config = match resumed {
            Some(game) => sources::with_settled_game(config.clone(), game)?,
            None => sources::with_game_of_source(config.clone())?,
        };
        config.game = self.game.over(config.game())?;
        if !self.game.has_piles() {
            apply_settings(
                &Vec::from_iter(self.set.iter().filter(|setting| is_of_piles(setting)).cloned()),
                |key, value| config.set(key, value),
            )?;
        }
        self.seed.map_or(Ok(()), |seed| config.set("seed", &seed.to_string()))
    }
}

fn standing(brain: &Brain, costs: &Costs) -> String {
    let (Some(first), Some(last)) = (brain.history.first(), brain.history.last()) else {
        return "measuring the untrained agent".to_owned();
    };
    let cost = costs.total.unwrap_or_default();
    let progress = brain.learner.counts();
    let learner = match progress.gradient_steps {
        Some(steps) => {
            let shares = [
                ("consistency", progress.consistency),
                ("curriculum", progress.curriculum),
                ("held out", last.held_out_accuracy),
            ];
            let shares =
                shares.into_iter().filter_map(|(name, share)| Some(format!(", {name} {}", percent(share?))));
            format!("{}: {} steps{}", brain.label().noun(), count(steps), text::join(shares, ""))
        }
        None if let Some(proofs) = brain.learner.values().proofs() => {
            format!("table: {} proved", percent(proofs.proved_share()))
        }
        None => format!("table: {} entries", count(progress.table_entries)),
    };
    format!(
        "episode {}; accuracy: learned {}, acting {}, untrained {}\nwins: {} against random, {} against optimal; ε {:.3}\n\
         {learner}; cost: {} search nodes, {:.1} CPU seconds",
        count(brain.totals.episodes),
        last.learned(),
        last.acting(),
        first.acting(),
        percent(last.win_rate_random),
        percent(last.win_rate_optimal),
        last.epsilon,
        count(brain.totals.mcts_nodes + cost.minimax_nodes),
        cost.cpu_seconds
    )
}

fn describe(report: &RunReport, folder: &Path) -> String {
    let summary = &report.summary;
    let cost = match (summary.search_nodes, summary.cpu_seconds) {
        (Some(nodes), Some(seconds)) => {
            format!("{} search nodes and {seconds:.2} CPU seconds, measuring excluded", count(nodes))
        }
        _ => "unknown, as timings.json was missing".to_owned(),
    };
    let snapshots = report.snapshots.as_ref().map_or(String::new(), |snapshots| {
        let snapshots = text::shell_word(&format!("q:{snapshots}"));
        format!("\nTo rate its snapshots: nim-arena tournament {snapshots} random optimal --anchor random")
    });
    format!(
        "{}\n{} ({}), seed {}\n{}\nCost: {cost}.\nThe brain, metrics and plots are in {}{snapshots}",
        summary.verdict.as_deref().unwrap_or_default(),
        summary.game,
        summary.game.play().meaning(),
        summary.seed,
        describe_summary(summary),
        folder.display()
    )
}

pub(super) fn describe_summary(summary: &Summary) -> String {
    let last = &summary.last;
    let share = |name: &str, share: Option<f64>| share.map(|share| vec![name.to_owned(), percent(share)]);
    let score =
        |name: &str, score: Option<Score>| score.map(|score| vec![name.to_owned(), score.to_string()]);
    let earlier = |share: Option<f64>, like: Score| share.map(|share| Score { share, ..like });
    let entries = format!("{} of {}", count(last.table_entries), count(summary.table_capacity));
    let rows = [
        score("acting accuracy (whole agent)", summary.searches.then(|| last.acting())),
        score(
            &format!("learned accuracy ({} alone)", summary.learner.noun()),
            summary.learner_votes.then(|| last.learned()),
        ),
        score("the same in held-out positions", last.held_out()),
        score("the same before episode 1 (zero-shot)", earlier(summary.zero_shot_accuracy, last.learned())),
        score("untrained accuracy (whole agent)", earlier(Some(summary.untrained_accuracy), last.acting())),
        share("wins against random", Some(last.win_rate_random)),
        share("wins against optimal (50% is perfect)", Some(last.win_rate_optimal)),
        share("share of the curriculum that is open", last.curriculum),
        share("learned weight of the table or network", last.weight_q),
        share("learned weight of MCTS", last.weight_mcts),
        share("learned weight of minimax", last.weight_minimax),
        score("the second learner's learned accuracy", summary.opponent.as_ref().map(Measurement::learned)),
        score("the second learner's acting accuracy", summary.opponent.as_ref().map(Measurement::acting)),
        last.contradictions.map(|found| {
            let among =
                if last.learned_sample.is_some() { "that a search found" } else { "in all positions" };
            vec![format!("contradictions {among}"), count(found)]
        }),
        share("positions proved", last.proved),
        (summary.table_capacity > 0 && last.proved.is_none())
            .then(|| vec!["table entries updated".to_owned(), entries]),
        (summary.network_weights > 0)
            .then(|| vec!["network weights".to_owned(), count(summary.network_weights)]),
    ];
    let figures = text::columns(&Vec::from_iter(rows.into_iter().flatten()));
    let mut lines = vec![format!("After {} episodes:\n{figures}", count(last.episodes))];
    lines.extend(summary.taught.then(|| {
        "It learned what its searches proved, besides the results of its games (ensemble.teach).".to_owned()
    }));
    lines.extend(last.learned_sample.filter(|_| summary.table_capacity == 0).map(|sample| {
        format!(
            "The board is too large to list, so learned accuracy is of a sample of {} positions. A sample misses the \
             small positions that every game passes through; `nim-arena verify net:BRAIN` checks those.",
            count(sample)
        )
    }));
    lines.extend(summary.acting_interval.map(|[low, high]| {
        let sample = count(last.acting_positions);
        format!(
            "The whole agent was scored on a sample of {sample} positions (acting: {} to {}).",
            percent(low),
            percent(high)
        )
    }));
    lines.extend(summary.thresholds.iter().filter(|_| summary.learner_votes).map(|crossing| {
        let threshold = text::level(crossing.learned_accuracy);
        match crossing.episodes {
            Some(episodes) => format!("Learned accuracy reached {threshold} by episode {}.", count(episodes)),
            None => format!("Learned accuracy did not reach {threshold}."),
        }
    }));
    lines.join("\n")
}
