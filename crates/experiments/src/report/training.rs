//! The plots of one training run.

use rayon::prelude::*;

use super::axis::Scale;
use super::canvas::Picture;
use super::chart::{Chart, Line, episodes_axis};
use super::pile_vectors::PileVectors;
use agents::config::Config;
use agents::learners::net::NetLearner;
use arena::brain::{Brain, Measurement};
use arena::score::Score;
use games::error::Result;
use games::outputs::Outputs;

/// `compare` draws a run's curves as PDF.
pub(crate) const FORMATS: [&str; 2] = ["svg", "png"];
/// Every plot that a run may have.
const NAMES: [&str; 7] =
    ["accuracy", "win-rate", "epsilon", "table-growth", "consistency", "weights", "pile-vectors"];

/// The plots that a run of `config` has.
pub(crate) fn names(config: &Config) -> impl Iterator<Item = &'static str> + '_ {
    let shows = |name: &&str| *name != "pile-vectors" || config.game().rules().texts().is_none();
    let of_learner = config.learner().plots().iter().copied().filter(shows);
    let weights = config.ensemble.learn_weights.then_some("weights");
    ["accuracy", "win-rate", "epsilon"].into_iter().chain(of_learner).chain(weights)
}

pub(crate) fn save(brain: &Brain, outputs: &Outputs) -> Result<()> {
    let charts = charts(brain);
    let drawn = charts.par_iter().zip(NAMES).filter(|(chart, _)| !chart.lines.is_empty());
    drawn.try_for_each(|(chart, name)| chart.save_as(&FORMATS, outputs, name))?;
    match brain
        .learner
        .downcast::<NetLearner>()
        .filter(|_| names(&brain.config).any(|name| name == "pile-vectors"))
    {
        Some(net) => {
            PileVectors::of(&net.network, subtitle(brain)).save_as(&FORMATS, outputs, NAMES[charts.len()])
        }
        None => Ok(()),
    }
}

fn subtitle(brain: &Brain) -> String {
    let caveat = brain.label().caveat().map(|caveat| format!(" ({caveat})")).unwrap_or_default();
    format!("{}, seed {}{caveat}", brain.config.game(), brain.config.seed)
}

/// The line charts, in the order of [`NAMES`]. A chart that does not apply to the learner has no lines.
fn charts(brain: &Brain) -> [Chart; 6] {
    let history = &brain.history;
    let line = |name: &str, value: fn(&Measurement) -> Option<f64>| {
        Line::new(name, history.iter().filter_map(|row| Some((row.episodes as f64, value(row)?))))
    };
    let reference =
        |name: &str, value: f64| Line::reference(name, [(0.0, value), (brain.totals.episodes as f64, value)]);
    let chart = |title: &str, (y, scale): (&str, Scale), mut lines: Vec<Line>| Chart {
        title: title.to_owned(),
        subtitle: subtitle(brain),
        x: episodes_axis(&mut lines),
        y: (y.to_owned(), scale),
        lines: lines.into_iter().filter(|line| !line.points.is_empty()).collect(),
    };
    let remark = |score: fn(&Measurement) -> Score| {
        Score::remark(history.iter().filter_map(|row| score(row).sample).min())
    };
    let [of_learned, of_acting] = [Measurement::learned, Measurement::acting].map(remark);
    let accuracies = vec![
        line(&format!("acting (whole agent){of_acting}"), |row| Some(row.acting_accuracy)),
        match brain.config.ensemble.q > 0.0 {
            true => line(&format!("learned ({} alone){of_learned}", brain.label().noun()), |row| {
                Some(row.learned_accuracy)
            }),
            false => Line::default(),
        },
        line(&format!("learned, in held-out positions{of_learned}"), |row| row.held_out_accuracy),
        reference("untrained", history.first().map_or(0.0, |row| row.acting_accuracy)),
    ];
    let win_rates = vec![
        line("against random", |row| Some(row.win_rate_random)),
        line("against optimal", |row| Some(row.win_rate_optimal)),
        reference("best possible against optimal", 0.5),
    ];
    let entries = match brain.learner.counts().table_capacity {
        0 => Vec::new(),
        capacity => {
            vec![
                line("updated", |row| Some(row.table_entries as f64)),
                reference("all entries", capacity as f64),
            ]
        }
    };
    let consistency = vec![
        line("training targets that the network predicted", |row| row.consistency),
        line("share of the curriculum that is open", |row| row.curriculum),
    ];
    let weights = vec![
        line(brain.label().noun(), |row| row.weight_q),
        line("MCTS", |row| row.weight_mcts),
        line("minimax", |row| row.weight_minimax),
    ];
    let games = brain.config.measured_games();
    [
        chart(
            "Accuracy in winning positions",
            ("positions where it picks a winning move", Scale::Share),
            accuracies,
        ),
        chart(
            &format!("Win rate in {games} games, moving first in half"),
            ("games won", Scale::Share),
            win_rates,
        ),
        chart(
            "Exploration",
            ("ε, the chance of a random move", Scale::Share),
            vec![line("ε", |row| Some(row.epsilon))],
        ),
        chart("Table growth", ("entries", Scale::Linear), entries),
        chart("The network's consistency with its own search", ("share", Scale::Share), consistency),
        chart("Ensemble weights, learned from game results", ("share of the vote", Scale::Share), weights),
    ]
}
