//! The tables, overlaid curves and CSV file of a comparison of runs.

use serde_json::json;

use super::chart::{Chart, Line, MAX_LINES, Scale, episodes_axis};
use super::compared_runs::{ComparedRun, RunComparison};
use super::sheet;
use super::table::TextTable;
use agents::config::plain;
use arena::brain::Measurement;
use arena::score::Score;
use games::error::Result;
use games::outputs::Outputs;
use games::text::as_text;
use games::text::{count, percent};

/// A measure that is plotted.
struct Measure {
    file: &'static str,
    title: &'static str,
    axis: &'static str,
    value: fn(&Measurement) -> Option<Score>,
}

const MEASURES: [Measure; 5] = [
    Measure {
        file: "learned-accuracy",
        title: "Accuracy of the table or network alone",
        axis: "learned accuracy",
        value: |row| Some(row.learned()),
    },
    Measure {
        file: "acting-accuracy",
        title: "Accuracy of the whole agent",
        axis: "acting accuracy",
        value: |row| Some(row.acting()),
    },
    Measure {
        file: "held-out-accuracy",
        title: "Accuracy in positions never trained on",
        axis: "held-out accuracy",
        value: Measurement::held_out,
    },
    Measure {
        file: "win-rate-random",
        title: "Win rate against random, moving first in half",
        axis: "games won against random",
        value: |row| Some(Score { share: row.win_rate_random, sample: None }),
    },
    Measure {
        file: "win-rate-optimal",
        title: "Win rate against optimal, moving first in half",
        axis: "games won against optimal",
        value: |row| Some(Score { share: row.win_rate_optimal, sample: None }),
    },
];

/// The charts, by file name. More runs than there are colours are shared out evenly over several charts.
pub(crate) fn charts(comparison: &RunComparison) -> Vec<(String, Chart)> {
    let runs = &comparison.runs;
    let parts = runs.len().div_ceil(MAX_LINES).max(1);
    let mut charts = Vec::new();
    for measure in &MEASURES {
        for (group, part) in runs.chunks(runs.len().div_ceil(parts).max(1)).zip(1..) {
            let suffix = if parts == 1 { String::new() } else { format!("-part-{part}") };
            charts.extend(chart(measure, group).map(|chart| (format!("{}{suffix}", measure.file), chart)));
        }
    }
    charts
}

/// None if no run has this measure.
fn chart(measure: &Measure, runs: &[ComparedRun]) -> Option<Chart> {
    let line = |run: &ComparedRun| {
        let points =
            run.history.iter().filter_map(|row| Some((row.episodes as f64, (measure.value)(row)?.share)));
        let sample = run.history.iter().filter_map(|row| (measure.value)(row)?.sample).min();
        let line = Line::new(run.name.clone() + &Score::remark(sample), points);
        // A run without the measure stays in the legend, so that each run has one colour in all the charts.
        if line.points.is_empty() { Line::new(format!("{} (not measured)", run.name), []) } else { line }
    };
    let mut lines = Vec::from_iter(runs.iter().map(line));
    let is_one_game = runs.iter().all(|run| run.game == runs[0].game);
    lines.iter().any(|line| !line.points.is_empty()).then(|| Chart {
        title: measure.title.to_owned(),
        subtitle: if is_one_game { runs[0].game.to_string() } else { "the games differ".to_owned() },
        x: episodes_axis(&mut lines),
        y: (measure.axis.to_owned(), Scale::Share),
        lines,
    })
}

/// A row for each measurement of each run, with a column for each setting that differs.
pub(crate) fn save_curves(comparison: &RunComparison, outputs: &Outputs) -> Result<()> {
    let rows = comparison.runs.iter().enumerate().flat_map(|(number, run)| {
        run.history.iter().map(move |measurement| {
            let settings = comparison.differences.iter().map(|(key, values)| {
                let value = &values[number];
                (key.clone(), value.as_str().map_or_else(|| value.clone(), |word| json!(as_text(word))))
            });
            let figures = json!(measurement).as_object().cloned().unwrap_or_default();
            [("run".to_owned(), json!(as_text(&run.name)))]
                .into_iter()
                .chain(settings)
                .chain(figures)
                .collect()
        })
    });
    sheet::save(outputs, "curves.csv", rows)
}

/// The settings that differ. Keys or runs go down the side, whichever makes the narrower table.
pub fn differences(comparison: &RunComparison) -> TextTable {
    let names = comparison.runs.iter().map(|run| run.name.clone());
    let shown = |value| Some(plain(value)).filter(|word| !word.is_empty()).unwrap_or("(none)".to_owned());
    let mut rows = vec![Vec::from_iter([String::new()].into_iter().chain(names))];
    for (key, values) in &comparison.differences {
        rows.push([key.clone()].into_iter().chain(values.iter().map(shown)).collect());
    }
    if comparison.runs.len() > comparison.differences.len().max(4) {
        rows =
            (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column].clone()).collect()).collect();
    }
    TextTable { caption: "Settings that differ".to_owned(), header: rows.remove(0), rows }
}

pub fn final_figures(comparison: &RunComparison) -> TextTable {
    let row = |run: &ComparedRun| {
        let last = run.history.last();
        let share = |share: Option<f64>| share.map_or("n/a".to_owned(), percent);
        let score = |of: fn(&Measurement) -> Score| last.map_or("n/a".to_owned(), |row| of(row).to_string());
        vec![
            run.name.clone(),
            run.learner.clone(),
            run.measured_at.map_or("n/a".to_owned(), count),
            score(Measurement::learned),
            score(Measurement::acting),
            share(run.win_rate_random),
            share(run.win_rate_optimal),
            run.cpu_seconds.map_or("n/a".to_owned(), |seconds| format!("{seconds:.2}")),
        ]
    };
    let header = ["", "learner", "episode", "learned", "acting", "wins v random", "wins v optimal", "CPU s"];
    TextTable {
        caption: "At each run's last measurement".to_owned(),
        header: header.map(str::to_owned).to_vec(),
        rows: comparison.runs.iter().map(row).collect(),
    }
}
