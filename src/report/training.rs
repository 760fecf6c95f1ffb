//! The plots of one training run.

use super::chart::{Chart, Line, Scale};
use crate::training::{Measurement, State};

/// The names of the plots, which [`charts`] follows.
pub(crate) const NAMES: [&str; 4] = ["accuracy", "win-rate", "epsilon", "table-growth"];

pub(crate) fn charts(state: &State) -> [Chart; 4] {
    let history = &state.history;
    let line = |name: &str, value: fn(&Measurement) -> f64| {
        Line::new(name, history.iter().map(|row| (row.episodes as f64, value(row))))
    };
    let level =
        |name: &str, value: f64| Line::reference(name, [(0.0, value), (state.totals.episodes as f64, value)]);
    let chart = |title: &str, (y, scale): (&str, Scale), lines| Chart {
        title: title.to_owned(),
        subtitle: format!("{}, seed {}", state.config.game(), state.config.0.seed),
        x: ("episodes".to_owned(), Scale::Linear),
        y: (y.to_owned(), scale),
        lines,
    };
    let sampled = history.last().is_some_and(|row| !row.acting_exact);
    let accuracies = vec![
        line("learned (table alone)", |row| row.learned_accuracy),
        line(if sampled { "acting (whole agent, sampled)" } else { "acting (whole agent)" }, |row| {
            row.acting_accuracy
        }),
        level("untrained", history.first().map_or(0.0, |row| row.acting_accuracy)),
    ];
    let win_rates = vec![
        line("against random", |row| row.win_rate_random),
        line("against optimal", |row| row.win_rate_optimal),
        level("best possible against optimal", 0.5),
    ];
    let entries = vec![
        line("updated", |row| row.table_entries as f64),
        level("all entries", state.table.values().len() as f64),
    ];
    [
        chart("Accuracy in winning positions", ("share with a winning move", Scale::Share), accuracies),
        chart(
            &format!("Win rate in {} games, seats swapped", state.config.0.measure.games),
            ("games won", Scale::Share),
            win_rates,
        ),
        chart(
            "Exploration",
            ("ε, the chance of a random move", Scale::Share),
            vec![line("ε", |row| row.epsilon)],
        ),
        chart("Table growth", ("entries", Scale::Linear), entries),
    ]
}
