//! `nim-arena explain`.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use super::options::heading;
use super::output::{Output, note};

use crate::agents::learned::Label;
use crate::brain::{Brain, launch};
use crate::error::{Result, require};
use crate::explain::alike::Likeness;
use crate::explain::marking::Marks;
use crate::explain::rule_file::RuleFile;
use crate::explain::search::{Ranking, Scored};
use crate::explain::{self, Explanation, Moment};
use crate::files;
use crate::game::Game;
use crate::report::canvas::{self, Picture};
use crate::report::rules::{AdditionTable, fit_in_training};
use crate::text::{self, count, percent};

#[derive(Args)]
pub(super) struct Explain {
    /// A brain's ZIP file, or the folder of its run
    brain: PathBuf,
    /// Save the rule, for the agent rule:RULE.json to play by
    #[arg(long, value_name = "RULE.json")]
    out: Option<PathBuf>,
    /// Save a picture of the learned addition table, as .svg or .png
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Train the brain again, and save a plot of the fit against episodes, as .svg or .png
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Seeds the large boards that the rule is marked on
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

#[derive(Serialize)]
struct Explained<'a> {
    game: &'a Game,
    learner: Label,
    #[serde(flatten)]
    explanation: &'a Explanation,
    replay: Option<Vec<Moment>>,
}

impl Explain {
    pub fn run(self, output: &Output) -> Result<()> {
        let outputs = Vec::from_iter([&self.out, &self.plot, &self.replay].into_iter().flatten());
        let differ = outputs.iter().enumerate().all(|(place, path)| !outputs[..place].contains(path));
        require!(differ, "--out, --plot and --replay must name different files");
        let Brain(state) = Brain::load(&self.brain)?;
        require!(
            self.replay.is_none() || state.imported.is_none(),
            "an imported brain's training cannot be replayed; leave out --replay"
        );
        self.out.as_deref().map(RuleFile::prepare).transpose()?;
        self.plot.iter().chain(&self.replay).try_for_each(|path| canvas::prepare(path))?;
        let (game, explanation) =
            (state.config.game(), explain::explain(state.learner.learned(), self.seed)?);
        match (&self.out, &explanation.formula) {
            (Some(path), Some(formula)) => files::write_json(path, &RuleFile::new(game, formula))?,
            (Some(path), None) => {
                note(format!("warning: no rule was found, so {} was not written", path.display()))
            }
            (None, _) => {}
        }
        self.plot
            .iter()
            .try_for_each(|path| AdditionTable { game, likeness: &explanation.likeness }.save(path))?;
        let replay = self.replay.as_ref().map(|path| {
            let mut config = state.config.clone();
            config.0.training.episodes = state.totals.episodes;
            let moments = explain::replay(launch::start(&config)?)?;
            fit_in_training(game, config.0.seed, &moments).save(path).map(|()| moments)
        });
        let explained = Explained {
            game,
            learner: state.label(),
            explanation: &explanation,
            replay: replay.transpose()?,
        };
        output.finish(&explained, || heading(game, &[]) + &describe(explained.learner, &explanation))
    }
}

fn describe(learner: Label, explained: &Explanation) -> String {
    let Ranking { unfinished_positions, known_positions, believed_lost, formulas } = &explained.ranking;
    let [all, known, lost] =
        [unfinished_positions, known_positions, believed_lost].map(|&number| count(number as u64));
    let mut parts = vec![format!(
        "The {} has a value for {known} of the {all} unfinished positions, and believes {lost} of them lost.",
        learner.noun()
    )];
    let figures = |scored: &Scored| {
        format!(
            "fit {}, misfits {}, bits saved {:.0}",
            percent(scored.fit),
            count(scored.misfits),
            scored.bits_saved
        )
    };
    let others = match explained.ranking.found() {
        Some(best) => {
            let quality = match best.misfits {
                0 if known_positions == unfinished_positions => "The rule, which fits perfectly",
                0 => "The best rule, which fits imperfectly only because the table is incomplete",
                _ => "The best rule, which fits imperfectly",
            };
            parts.push(format!("{quality} ({}):\n  {}", figures(best), best.rule));
            ("Runners-up", &formulas[1..])
        }
        None => {
            parts.push(
                "No rule was found: nothing in the family fits these values better than chance could."
                    .to_owned(),
            );
            ("The closest", &formulas[..formulas.len().min(1)])
        }
    };
    parts.extend(explained.caveats.iter().cloned());
    if !others.1.is_empty() {
        let listed = others.1.iter().map(|scored| format!("  {}\n    {}", scored.rule, figures(scored)));
        parts.push(format!("{}:\n{}", others.0, text::join(listed, "\n")));
    }
    if *believed_lost > 0 {
        parts.push(describe_likeness(&explained.likeness));
    }
    parts.extend(explained.marks.iter().map(|Marks { accuracy, positions, boards }| {
        let (accuracy, positions) = (percent(*accuracy), count(*positions));
        format!("Marked against the theory, its move wins in {accuracy} of {positions} random winning positions\nfrom {boards}.")
    }));
    parts.join("\n\n")
}

fn describe_likeness(Likeness { classes, addition }: &Likeness) -> String {
    let shared = text::join(
        classes.iter().filter(|class| class.len() > 1).map(|class| text::join(class, " = ")),
        ";  ",
    );
    let alike = if shared.is_empty() {
        "It treats no two pile sizes alike.".to_owned()
    } else {
        format!("Pile sizes that it treats alike: {shared}")
    };
    let firsts = || classes.iter().map(|class| class[0].to_string());
    let mut rows = vec![["+".to_owned(), "|".to_owned()].into_iter().chain(firsts()).collect::<Vec<_>>()];
    rows.extend(firsts().zip(addition).map(|(first, sums)| {
        [first, "|".to_owned()]
            .into_iter()
            .chain(sums.iter().map(|sum| sum.map_or(".".to_owned(), |sum| sum.to_string())))
            .collect()
    }));
    format!(
        "{alike}\nTwo piles together are most like this one pile, the rule's exceptions aside (a dot if none):\n{}",
        text::columns(&rows)
    )
}
