//! `nim-arena eval`.

use std::path::PathBuf;

use clap::Args;

use super::options::{GameFlags, heading};
use super::output::{Output, Progress, warn};
use arena::brain::Knowledge;
use arena::roster::{Recipe, agent_help};
use arena::score::accuracy::Sampling;
use arena::score::accuracy::{Breakdown, EvalOptions, Evaluation, Mistake, Orders, Split, Stratum};
use arena::score::evaluation::evaluate_with_progress;
use arena::score::settings::EvalSettings;
use experiments::report::canvas::{self, Picture};
use experiments::report::strata;
use games::error::{Error, Result};
use games::parallel::Stop;
use games::text::{self, count, percent};
use games::{PositionList, Rules};

#[derive(Args)]
pub(super) struct EvalCommand {
    #[arg(help = agent_help())]
    agent: String,
    #[command(flatten)]
    settings: EvalSettings,
    /// Score just the positions in this file: one on each line, or the rows of a dataset, split by split
    #[arg(long, value_name = "FILE", conflicts_with_all = ["sample", "exact"])]
    positions: Option<PathBuf>,
    /// Keep a row for each answer in this file, from which an interrupted evaluation goes on
    #[arg(long, value_name = "FILE.jsonl")]
    log: Option<PathBuf>,
    /// Draw that breakdown, by sticks unless --by says otherwise, as an SVG, PNG or PDF file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    game: GameFlags,
}

impl EvalCommand {
    pub fn run(self, output: &Output, stop: &Stop) -> Result<()> {
        let list = self.positions.as_ref().map(PositionList::from_file).transpose()?;
        let flags = list.iter().try_fold(self.game, GameFlags::or_those_of)?;
        let (game, entrants) = flags.with_agents([&self.agent], Some(stop))?;
        let settings = &self.settings;
        let by = settings.by.or((settings.stratify || self.plot.is_some()).then_some(Breakdown::Sticks));
        let log = self.log.clone().map(|path| Recipe::identity(&self.agent).map(|name| (path, name)));
        let mut options = EvalOptions { by, log: log.transpose()?, ..settings.options(&game)? };
        list.iter().try_for_each(|list| options.read_positions(list, &game))?;
        self.plot.as_deref().map_or(Ok(()), canvas::prepare)?;
        let evaluation = {
            let progress = Progress::of("positions");
            evaluate_with_progress(&*entrants[0].agent, &game, &options, stop, |done, total| {
                progress.show(done as u64, Some(total as u64))
            })
        };
        let evaluation = evaluation.map_err(|cause| match cause {
            Error::Illegal { message, .. } => Error::Failed(format!(
                "{message}. To count such answers as wrong and go on, add --on-illegal wrong"
            )),
            other => other,
        })?;
        warn(evaluation.order_check.iter().filter_map(|check| check.warning()));
        if let Some((path, by)) = self.plot.as_ref().zip(by) {
            strata::chart(&self.agent, &game, by, &evaluation).save(path)?;
        }
        output.finish(&entrants[0].about(&game, &evaluation), || {
            heading(&game, &entrants)
                + &String::from_iter(options.exclude.iter().map(|board| {
                    format!("The positions that {} reaches are left out.\n", board.shown_board())
                }))
                + &String::from_iter(
                    self.positions
                        .iter()
                        .map(|path| format!("Only the positions in {} are scored.\n", path.display())),
                )
                + &undecided(entrants[0].knowledge)
                + &describe(
                    game.rules(),
                    &self.agent,
                    &evaluation,
                    by.filter(|_| settings.stratify).or(settings.by),
                )
        })
    }
}

/// A line for a table that has updated some positions whose value is still 0.
fn undecided(knowledge: Option<Knowledge>) -> String {
    let partial = knowledge.filter(|known| known.decided_positions < known.known_positions);
    partial.map_or_else(String::new, |known| {
        let decided = count(known.decided_positions);
        format!("It predicts a win or a loss in {decided} of them, and `explain` counts only those. The others still have a value of 0.\n")
    })
}

fn describe(rules: &Rules, agent: &str, evaluation: &Evaluation, by: Option<Breakdown>) -> String {
    let (accuracy, positions) = (percent(evaluation.accuracy), count(evaluation.positions));
    let splits = evaluation.splits.as_deref().unwrap_or_default();
    let agent =
        splits.first().map_or(agent.to_owned(), |first| format!("{agent} on the {} split", first.split));
    let mut verdict = match evaluation.interval {
        None if evaluation.random => {
            format!("Accuracy of {agent}: {accuracy} over all {positions} winning positions, with this seed.")
        }
        None => format!("Accuracy of {agent}: {accuracy}, exact over all {positions} winning positions."),
        Some([low, high]) => format!(
            "Accuracy of {agent}: {accuracy} in a sample of {positions} winning positions (95% interval {} to {}).",
            percent(low),
            percent(high)
        ),
    };
    if evaluation.random {
        verdict += "\nThe agent is random in some of its choices, and was asked once in each position. So `train`, `verify` and\nanother --seed may find other errors. `analyze` of a position says how often it errs there.";
    }
    if evaluation.sampling == Some(Sampling::PileSizes) {
        verdict += "\nThe board is too large to count, so the sample is not uniform: each pile's size was drawn on its own,\nand where moves can split a pile, up to eight random ones followed.";
    }
    if evaluation.sampling == Some(Sampling::RandomPlay) {
        verdict +=
            "\nThe board is too large to count, so the sample is not uniform: it comes from random games.";
    }
    if evaluation.sampling == Some(Sampling::Stratified) {
        verdict +=
            "\nThe sample is spread evenly over sizes, so this is not the accuracy over the whole board.";
    }
    verdict += match evaluation.orders {
        Orders::All => "\nEach order of a position's piles counts as a position.",
        Orders::Random => "\nEach was shown with its piles in a random order.",
        _ => "",
    };
    if let Some(sorted) = evaluation.sorted_accuracy {
        verdict +=
            &format!(" The order matters to it: in the sorted one alone it scores {}.", percent(sorted));
    }
    for Split { split, accuracy, positions, .. } in splits.iter().skip(1) {
        verdict += &format!(
            "\nOn the {split} split: {} of {} winning positions.",
            percent(*accuracy),
            count(*positions)
        );
    }
    if evaluation.reused > 0 {
        verdict += &format!(
            "\n{} of its answers came from the log, and were not asked for again.",
            count(evaluation.reused)
        );
    }
    if evaluation.illegal > 0 {
        verdict += &format!(
            "\nIts answer was not a legal move in {}, which count as wrong.",
            count(evaluation.illegal)
        );
    }
    verdict += &mistakes(rules, &evaluation.mistakes, evaluation.wrong_positions - evaluation.illegal);
    verdict += &breakdown(rules, by, &evaluation.strata);
    let Some(small) = &evaluation.small_positions else { return verdict };
    let scored = format!("{} smallest winning positions", count(small.positions));
    verdict += &match (small.wrong_positions, evaluation.wrong_positions) {
        (0, _) => format!("\nIt is right in all {scored}. `verify` looks harder for errors."),
        (wrong, 0) => format!(
            "\nThe sample missed errors: it is wrong in {} of the {scored}.\nGames pass through such positions, so it may lose them all; `verify` looks for a game that it loses.",
            count(wrong)
        ),
        _ => format!("\nIts accuracy is {} in the {scored}.", percent(small.accuracy)),
    };
    verdict + &mistakes(rules, &small.mistakes, small.wrong_positions) + &breakdown(rules, by, &small.strata)
}

fn mistakes(rules: &Rules, listed: &[Mistake], wrong_positions: u64) -> String {
    if listed.is_empty() {
        return String::new();
    }
    let mut rows = vec![["position", "right", "may move to", "should move to"].map(str::to_owned).to_vec()];
    rows.extend(listed.iter().map(|mistake| {
        let results = [&mistake.losing_move, &mistake.winning_move].map(|action| rules.shown(&action.result));
        [[rules.shown_text(&mistake.position), percent(mistake.share)], results].concat()
    }));
    // Only an agent with ties is ever partly right.
    if listed.iter().all(|mistake| mistake.share == 0.0) {
        rows.iter_mut().for_each(|row| drop(row.remove(1)));
    }
    let more = if wrong_positions > listed.len() as u64 { " (--mistakes N lists more)" } else { "" };
    format!(
        "\nIt may play a losing move in {} of them{more}:\n{}",
        count(wrong_positions),
        text::columns(&rows)
    )
}

fn breakdown(rules: &Rules, by: Option<Breakdown>, strata: &Option<Vec<Stratum>>) -> String {
    let Some((by, strata)) = by.zip(strata.as_ref()) else { return String::new() };
    let mut rows = vec![[by.unit(rules), "positions", "wrong", "accuracy"].map(str::to_owned).to_vec()];
    rows.extend(strata.iter().map(
        |&Stratum { least, most, accuracy, positions, wrong_positions, .. }| {
            let range = if least == most { least.to_string() } else { format!("{least} to {most}") };
            vec![range, count(positions), count(wrong_positions), percent(accuracy)]
        },
    ));
    format!("\nBy {}:\n{}", by.unit(rules), text::columns(&rows))
}
