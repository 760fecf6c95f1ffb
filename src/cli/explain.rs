//! `nim-arena explain`.

use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};

use super::options::heading;
use super::output::{Output, warn};
use super::quotient::describe_presentation;
use agents::laws::alike::Likeness;
use agents::laws::rule_file::RuleFile;
use agents::learners::Label;
use arena::brain::Brain;
use arena::explain::automaton::LearnedAutomaton;
use arena::explain::explanation::Explanation;
use arena::explain::laws::{LawKind, Laws};
use arena::explain::moment::{LawMoment, Moment};
use arena::explain::monoid::LearnedMonoid;
use arena::explain::wording::{AdditionLegend, Wording};
use experiments::report::automata::StateDiagram;
use experiments::report::canvas::{self, Picture};
use experiments::report::monoids::{MultiplicationTable, order_in_training};
use experiments::report::rules::{AdditionTable, fit_in_training};
use experiments::workflows::explain::explain_in_training;
use games::Game;
use games::error::{Result, require};
use games::outputs::{self, Outputs};
use games::text;

/// A wider table would not fit in a terminal.
const MAX_PRINTED_ORDER: usize = 24;

#[derive(Args)]
pub(super) struct ExplainCommand {
    /// A brain's ZIP file, or the folder of its run
    brain: PathBuf,
    /// Read only a monoid from its values, and prove it for any number of the piles that it saw
    #[arg(long, conflicts_with = "automaton")]
    monoid: bool,
    /// Read only an automaton over the piles' digits, and prove it for piles of any size
    #[arg(long)]
    automaton: bool,
    /// Save the automaton in the text format of the prover Walnut
    #[arg(long, value_name = "FILE.txt", conflicts_with = "monoid")]
    walnut: Option<PathBuf>,
    /// Save the rule, for the agent rule:RULE.json to play by
    #[arg(long, value_name = "RULE.json")]
    out: Option<PathBuf>,
    /// Save a picture of the rule's addition table, the monoid's multiplication table or the automaton, as .svg, .png or .pdf
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Train the brain again, and save a plot of the fit, or the size of the monoid or the automaton, against episodes, as .svg, .png or .pdf
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Seeds the large boards that the rule is checked on
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

#[derive(Serialize)]
struct Explained<'a> {
    game: &'a Game,
    learner: Label,
    #[serde(flatten)]
    laws: &'a Laws,
    replay: Option<Value>,
}

impl ExplainCommand {
    pub fn run(self, output: &Output) -> Result<()> {
        let outputs =
            Vec::from_iter([&self.out, &self.plot, &self.replay, &self.walnut].into_iter().flatten());
        let differ = outputs.iter().enumerate().all(|(place, path)| !outputs[..place].contains(path));
        require!(differ, "--out, --plot, --replay and --walnut must name different files");
        let brain = Brain::load(&self.brain)?;
        require!(
            self.replay.is_none() || brain.imported.is_none(),
            "an imported brain's training cannot be replayed; leave out --replay"
        );
        self.out.as_deref().map(RuleFile::prepare).transpose()?;
        self.plot.iter().chain(&self.replay).try_for_each(|path| canvas::prepare(path))?;
        self.walnut.iter().try_for_each(|path| outputs::prepare_file(path))?;
        let only = [(self.monoid, LawKind::Monoid), (self.automaton, LawKind::Automaton)]
            .into_iter()
            .find(|(asked, _)| *asked);
        let (game, laws) =
            (brain.config.game(), Laws::read(brain.listed_values()?, only.map(|(_, kind)| kind), self.seed)?);
        self.save(game, &laws)?;
        let replay = self.replay.as_ref().map(|path| replay(&brain, laws.chosen(), path)).transpose()?;
        output.finish(&Explained { game, learner: brain.label(), laws: &laws, replay }, || {
            let automaton = laws.automaton.iter().map(|found| found.summary.join("\n"));
            let monoid = laws.monoid.iter().map(|found| found.summary.join("\n"));
            let formula = laws.formula.iter().map(|found| describe(brain.label(), found));
            let parts = match only {
                Some(_) => {
                    let details = laws
                        .found_monoid()
                        .map(describe_monoid)
                        .or(laws.found_automaton().map(describe_automaton));
                    Vec::from_iter(automaton.chain(monoid).chain(details))
                }
                None => {
                    let automaton =
                        automaton.map(|words| format!("As an automaton (--automaton shows it):\n{words}"));
                    let monoid = monoid.map(|words| format!("As a monoid (--monoid shows it):\n{words}"));
                    let formula = formula.map(|words| format!("As a formula:\n{words}"));
                    Vec::from_iter(
                        [laws.headline.clone()].into_iter().chain(automaton).chain(monoid).chain(formula),
                    )
                }
            };
            heading(game, &[]) + &parts.join("\n\n")
        })
    }

    fn save(&self, game: &Game, laws: &Laws) -> Result<()> {
        let lacking = |law: &str, path: &Path| {
            warn([format!("no {law} was found, so {} was not written", path.display())]);
            Ok(())
        };
        match self.out.iter().try_for_each(|path| laws.save_rule(path)) {
            Err(no_rule) if !laws.found() => warn([no_rule]),
            saved => saved?,
        }
        self.walnut.iter().try_for_each(|path| {
            let Some(automaton) = laws.found_automaton() else { return lacking("automaton", path) };
            let (outputs, name) = Outputs::of_file(path)?;
            outputs.add(name, || Ok(automaton.walnut.as_str())).and_then(|()| outputs.update())
        })?;
        let Some(path) = &self.plot else { return Ok(()) };
        match (laws.chosen(), laws.found_monoid(), laws.found_automaton()) {
            (LawKind::Formula, ..) => laws
                .formula
                .iter()
                .try_for_each(|found| AdditionTable { game, likeness: &found.likeness }.save(path)),
            (LawKind::Monoid, Some(monoid), _) => MultiplicationTable { game, monoid }.save(path),
            (LawKind::Automaton, _, Some(automaton)) => StateDiagram { game, automaton }.save(path),
            (LawKind::Monoid, ..) => lacking("monoid", path),
            (LawKind::Automaton, ..) => lacking("automaton", path),
        }
    }
}

/// Trains the brain again, and plots what this kind of law finds along the way.
fn replay(brain: &Brain, kind: LawKind, path: &Path) -> Result<Value> {
    let (game, seed) = (brain.config.game(), brain.config.seed);
    let (moments, words) = match kind {
        LawKind::Monoid => (explain_in_training(brain, LawMoment::of_monoid)?, ["monoid", "elements"]),
        LawKind::Automaton => (explain_in_training(brain, LawMoment::of_automaton)?, ["automaton", "states"]),
        LawKind::Formula => {
            let moments = explain_in_training(brain, |values, episodes, accuracy| {
                Ok(Moment::new(values, episodes, accuracy))
            })?;
            return fit_in_training(game, seed, &moments).save(path).map(|()| json!(moments));
        }
    };
    order_in_training(game, seed, &moments, words).save(path).map(|()| json!(moments))
}

fn describe_automaton(LearnedAutomaton { law, .. }: &LearnedAutomaton) -> String {
    let (transitions, live) = (law.live_transitions(), law.live_states());
    let row = |state: usize| {
        let ways = transitions.iter().filter(|[from, ..]| *from == state);
        let ways =
            ways.map(|&[_, column, to]| format!("{} → {to}", text::join(law.columns.digits(column), "")));
        format!(
            "  state {state}, {}: {}\n",
            if law.lost[state] { "lost" } else { "won " },
            text::join(ways, ", ")
        )
    };
    "From state 0, read one digit of each pile at a time, highest first. Any column that is not listed leads to a win.\n".to_owned()
        + String::from_iter((0..live.len()).filter(|&state| live[state]).map(row)).trim_end()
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
