//! `nim-arena explain`.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use super::options::heading;
use super::output::{Output, warn};
use super::quotient::describe_presentation;
use agents::laws::alike::Likeness;
use agents::laws::rule_file::RuleFile;
use agents::learners::Label;
use arena::brain::Brain;
use arena::explain::explanation::Explanation;
use arena::explain::moment::{Moment, MonoidMoment};
use arena::explain::monoid::LearnedMonoid;
use arena::explain::wording::{AdditionLegend, Wording};
use experiments::report::canvas::{self, Picture};
use experiments::report::monoids::{MultiplicationTable, order_in_training};
use experiments::report::rules::{AdditionTable, fit_in_training};
use experiments::workflows::explain::{explain, explain_in_training, explain_monoid};
use games::Game;
use games::error::{Result, require};
use games::text;

/// A wider table would not fit in a terminal.
const MAX_PRINTED_ORDER: usize = 24;

#[derive(Args)]
pub(super) struct ExplainCommand {
    /// A brain's ZIP file, or the folder of its run
    brain: PathBuf,
    /// Read a monoid from its values, with no family of formulas, and prove it against the game's moves
    #[arg(long)]
    monoid: bool,
    /// Save the rule, for the agent rule:RULE.json to play by
    #[arg(long, value_name = "RULE.json")]
    out: Option<PathBuf>,
    /// Save a picture of the learned addition table, or the monoid's multiplication table, as .svg, .png or .pdf
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Train the brain again, and save a plot of the fit, or the monoid's order, against episodes, as .svg, .png or .pdf
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Seeds the large boards that the rule is checked on
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

#[derive(Serialize)]
struct Explained<'a, E, M> {
    game: &'a Game,
    learner: Label,
    #[serde(flatten)]
    explanation: &'a E,
    replay: Option<Vec<M>>,
}

impl ExplainCommand {
    pub fn run(self, output: &Output) -> Result<()> {
        let outputs = Vec::from_iter([&self.out, &self.plot, &self.replay].into_iter().flatten());
        let differ = outputs.iter().enumerate().all(|(place, path)| !outputs[..place].contains(path));
        require!(differ, "--out, --plot and --replay must name different files");
        let brain = Brain::load(&self.brain)?;
        require!(
            self.replay.is_none() || brain.imported.is_none(),
            "an imported brain's training cannot be replayed; leave out --replay"
        );
        self.out.as_deref().map(RuleFile::prepare).transpose()?;
        self.plot.iter().chain(&self.replay).try_for_each(|path| canvas::prepare(path))?;
        if self.monoid { self.as_monoid(&brain, output) } else { self.as_formula(&brain, output) }
    }

    fn as_monoid(&self, brain: &Brain, output: &Output) -> Result<()> {
        let (game, explanation) = (brain.config.game(), explain_monoid(brain)?);
        if let Some(monoid) = &explanation.monoid {
            self.out.iter().try_for_each(|path| explanation.save_rule(path))?;
            self.plot.iter().try_for_each(|path| MultiplicationTable { game, monoid }.save(path))?;
        } else {
            let unwritten = self.out.iter().chain(&self.plot);
            warn(unwritten.map(|path| format!("no monoid was found, so {} was not written", path.display())));
        }
        let replay = self.replay.as_ref().map(|path| {
            let moments = explain_in_training(brain, MonoidMoment::new)?;
            order_in_training(game, brain.config.seed, &moments).save(path).map(|()| moments)
        });
        let explained = Explained {
            game,
            learner: brain.label(),
            explanation: &explanation,
            replay: replay.transpose()?,
        };
        output.finish(&explained, || {
            let details = explanation.monoid.iter().map(describe_monoid);
            heading(game, &[])
                + &text::join([explanation.summary.join("\n")].into_iter().chain(details), "\n\n")
        })
    }

    fn as_formula(&self, brain: &Brain, output: &Output) -> Result<()> {
        let (game, explanation) = (brain.config.game(), explain(brain, self.seed)?);
        match self.out.iter().try_for_each(|path| explanation.save_rule(path)) {
            Err(no_rule) if !explanation.found => warn([no_rule]),
            saved => saved?,
        }
        self.plot
            .iter()
            .try_for_each(|path| AdditionTable { game, likeness: &explanation.likeness }.save(path))?;
        let replay = self.replay.as_ref().map(|path| {
            let moments = explain_in_training(brain, |values, episodes, accuracy| {
                Ok(Moment::new(values, episodes, accuracy))
            })?;
            fit_in_training(game, brain.config.seed, &moments).save(path).map(|()| moments)
        });
        let explained = Explained {
            game,
            learner: brain.label(),
            explanation: &explanation,
            replay: replay.transpose()?,
        };
        output.finish(&explained, || heading(game, &[]) + &describe(explained.learner, &explanation))
    }
}

fn describe(learner: Label, explained: &Explanation) -> String {
    let Wording { evidence, verdict, others_title, others, addition, check } =
        Wording::of(learner, explained);
    let rule = explained.ranking.found().map_or(String::new(), |best| format!("\n  {}", best.rule));
    let mut parts = vec![evidence, verdict + &rule];
    parts.extend(explained.caveats.iter().cloned());
    if !others.is_empty() {
        let listed = others.iter().map(|other| format!("  {}\n    {}", other.rule, other.figures));
        parts.push(format!("{others_title}:\n{}", text::join(listed, "\n")));
    }
    parts.extend(addition.map(|AdditionLegend { alike, legend }| {
        format!("{alike}\n{legend}\n{}", addition_table(&explained.likeness))
    }));
    parts.extend(check);
    parts.join("\n\n")
}

fn addition_table(Likeness { classes, addition }: &Likeness) -> String {
    let firsts = || classes.iter().map(|class| class[0].to_string());
    let mut rows = vec![["+".to_owned(), "|".to_owned()].into_iter().chain(firsts()).collect::<Vec<_>>()];
    rows.extend(firsts().zip(addition).map(|(first, sums)| {
        [first, "|".to_owned()]
            .into_iter()
            .chain(sums.iter().map(|sum| sum.map_or(".".to_owned(), |sum| sum.to_string())))
            .collect()
    }));
    text::columns(&rows)
}

fn describe_monoid(LearnedMonoid { presentation, table, order, .. }: &LearnedMonoid) -> String {
    let names = &presentation.elements;
    let mut rows = vec![[&["×".to_owned(), "|".to_owned()], &names[..]].concat()];
    for (name, products) in names.iter().zip(table) {
        let products = products.iter().map(|&product| names[product as usize].clone());
        rows.push([name.clone(), "|".to_owned()].into_iter().chain(products).collect());
    }
    let table = if *order <= MAX_PRINTED_ORDER {
        text::columns(&rows)
    } else {
        "--plot draws its multiplication table.".to_owned()
    };
    format!("{}\n\n{table}", describe_presentation(presentation))
}
