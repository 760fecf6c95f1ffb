//! A study's results as tables for people. Each covers all the cells.

use super::numbers::{self, NO_FIGURE};
use super::panels::{Panel, places};
use crate::report::table::TextTable;
use crate::study::analysis::{CellResults, Comparison, StudyResults};
use crate::study::evaluation::{Column, Measure, ScoredAgent};
use crate::study::metrics::{Metric, MetricSource};
use games::text;

pub(super) struct NamedTable {
    /// For its file, its LaTeX label and its place in the page.
    pub name: String,
    pub title: String,
    pub table: TextTable,
}

impl NamedTable {
    /// Whether it has any column besides the names and the counts of runs.
    fn has_figures(&self) -> bool {
        self.table.header.len() > 2
    }
}

struct Tables<'a> {
    results: &'a StudyResults<'a>,
    panels: &'a [Panel],
}

pub(super) fn all(results: &StudyResults, panels: &[Panel]) -> Vec<NamedTable> {
    let (tables, spec) = (Tables { results, panels }, &results.plan.spec);
    let (headline, metrics) = (results.plan.headline_metrics(), spec.metrics());
    let is_headline = |metric: &Metric| headline.iter().any(|other| other.name == metric.name);
    let comparisons_of = |metric| tables.comparisons(metric);
    [tables.summary()]
        .into_iter()
        .chain(headline.iter().filter_map(comparisons_of))
        .chain(tables.evaluations())
        .chain([tables.accuracy(), tables.cost()].into_iter().filter(NamedTable::has_figures))
        .chain(metrics.iter().filter(|metric| !is_headline(metric)).filter_map(comparisons_of))
        .collect()
}

/// The main figures for a terminal, or nothing if they would not fit on a screen or two.
pub(super) fn overview(results: &StudyResults, panels: &[Panel]) -> String {
    const MAX_CELLS: usize = 40;
    let tables = Tables { results, panels };
    let plain = |named: NamedTable| {
        let caption = tables.with_game(&named.title);
        format!("{}\n\n", TextTable { caption, ..named.table }.plain())
    };
    match results.plan.cells.len() {
        ..=MAX_CELLS => [tables.summary()].into_iter().chain(tables.evaluations()).map(plain).collect(),
        _ => String::new(),
    }
}

impl Tables<'_> {
    fn metrics<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> Vec<Metric> {
        names.into_iter().filter_map(|name| self.results.plan.spec.metric(name).ok()).collect()
    }

    fn label(&self, metric: &Metric) -> String {
        metric.label(self.results.plan.spec.threshold)
    }

    /// A table of one panel has no headings between its rows, so its title names the game.
    fn with_game(&self, title: &str) -> String {
        match self.panels {
            [only] => format!("{title}: {}", only.title),
            _ => title.to_owned(),
        }
    }

    /// The rows of each panel that has any, under its heading.
    fn grouped(&self, rows_of: impl Fn(&Panel) -> Vec<Vec<String>>) -> Vec<Vec<String>> {
        let group = |panel: &Panel| {
            let rows = rows_of(panel);
            let heading = (self.panels.len() > 1 && !rows.is_empty()).then(|| vec![panel.title.clone()]);
            heading.into_iter().chain(rows)
        };
        self.panels.iter().flat_map(group).collect()
    }

    /// A row for each cell: a count of its runs, and then `metrics`.
    fn of_cells(
        &self,
        (name, title): (&str, &str),
        (count_name, count): (&str, fn(&CellResults) -> String),
        metrics: &[Metric],
    ) -> NamedTable {
        let has_figure = |metric: &&Metric| {
            self.results.outcomes.iter().any(|outcome| outcome.estimate(&metric.name).is_some())
        };
        let metrics = Vec::from_iter(metrics.iter().filter(has_figure));
        let row = |(cell, label): &(usize, String)| {
            let outcome = &self.results.outcomes[*cell];
            let figures = metrics.iter().map(|metric| figure(metric, outcome));
            [label.clone(), count(outcome)].into_iter().chain(figures).collect()
        };
        let threshold = self.results.plan.spec.threshold;
        let names = metrics.iter().map(|metric| {
            if name.contains("board-") {
                metric.label_without_board(threshold)
            } else {
                metric.label(threshold)
            }
        });
        let rows = self.grouped(|panel| panel.cells.iter().map(row).collect());
        let bounds = match rows.iter().flat_map(|row| &row[1..]).any(|cell| cell.starts_with('≥')) {
            true => " ≥ marks a bound, where too few runs got that far.",
            false => "",
        };
        let table = TextTable {
            caption: format!(
                "{}. Interquartile means over seeds, with 95% bootstrap intervals.{bounds}",
                self.with_game(title)
            ),
            header: [String::new(), count_name.to_owned()].into_iter().chain(names).collect(),
            rows,
        };
        NamedTable { name: name.to_owned(), title: title.to_owned(), table }
    }

    fn summary(&self) -> NamedTable {
        let mut metrics = self.results.plan.headline_metrics();
        if metrics.iter().all(|metric| metric.name != "acting_accuracy") {
            metrics.extend(self.metrics(["acting_accuracy"]));
        }
        self.of_cells(("summary", "The whole agent"), RUNS, &metrics)
    }

    fn accuracy(&self) -> NamedTable {
        let StudyResults { plan, outcomes, .. } = self.results;
        let mut rows = outcomes.iter().flat_map(CellResults::finished).flat_map(|record| &record.history);
        let columns = [
            ("learned_accuracy", rows.any(|row| row.acting() != row.learned())),
            ("held_out_accuracy", true),
            ("zero_shot_accuracy", plan.cells.iter().any(|cell| cell.config.training.from.path().is_some())),
            ("untrained_accuracy", true),
            ("win_rate_random", true),
        ];
        let names = columns.into_iter().filter_map(|(name, is_shown)| is_shown.then_some(name));
        self.of_cells(("other-scores", "Other scores"), RUNS, &self.metrics(names))
    }

    fn cost(&self) -> NamedTable {
        let reached = |outcome: &CellResults| match outcome.estimate("episodes_to_threshold") {
            Some(_) => {
                numbers::runs(outcome.finished().count() - outcome.censored, outcome.finished().count())
            }
            None => NO_FIGURE.to_owned(),
        };
        let title = format!("The cost of {} learned accuracy", text::level(self.results.plan.spec.threshold));
        let costs = ["episodes_to_threshold", "search_nodes_to_threshold", "cpu_seconds_to_threshold"];
        self.of_cells(("cost", &title), ("reached", reached), &self.metrics(costs))
    }

    /// For each board of the study's `[evaluate]` section, starting with the board that was trained on: a table of
    /// its `agent`, and one of its `agents` for each measure.
    fn evaluations(&self) -> Vec<NamedTable> {
        let Some(evaluate) = &self.results.plan.spec.evaluate else { return Vec::new() };
        let table_of = |column: &Column| (column.board, column.agent.map(|_| column.measure));
        let table = |columns: &[Column]| {
            let (board, measure) = table_of(&columns[0]);
            let (prefix, subject) = match (measure.map(Measure::words), evaluate.agent) {
                (Some((name, label)), _) => {
                    (format!("{}-", text::slug(name)), format!("Each agent's {label}"))
                }
                (None, ScoredAgent::Whole) => (String::new(), "The whole agent".to_owned()),
                (None, ScoredAgent::Learner) => (String::new(), "The learner alone".to_owned()),
            };
            let (name, title) = match board {
                0 => (format!("{prefix}own-board"), format!("{subject} on its own board")),
                _ => {
                    let piles = evaluate.board_name(board);
                    (format!("{prefix}board-{board}"), format!("{subject} on {piles}, by where it trained"))
                }
            };
            let names = Vec::from_iter(columns.iter().map(|column| column.name()));
            self.of_cells((&name, &title), RUNS, &self.metrics(names.iter().map(String::as_str)))
        };
        evaluate
            .columns()
            .chunk_by(|a, b| table_of(a) == table_of(b))
            .map(table)
            .filter(NamedTable::has_figures)
            .collect()
    }

    fn comparisons(&self, metric: &Metric) -> Option<NamedTable> {
        let (places, comparisons) =
            (places(self.panels), Vec::from_iter(self.results.comparisons_of(metric)));
        let other = |comparison: &Comparison| places[comparison.baseline_cell].1;
        let first_other =
            other(comparisons.iter().find(|comparison| comparison.paired.effect.value.is_some())?);
        let has_one_baseline = comparisons.iter().all(|comparison| other(comparison) == first_other);
        let row = |comparison: &&Comparison| {
            let (own, paired) = (places[comparison.cell].1, &comparison.paired);
            vec![
                if has_one_baseline {
                    own.to_owned()
                } else {
                    format!("{own} against {}", other(comparison))
                },
                numbers::effect(comparison),
                numbers::probability(paired.probability_of_improvement),
                format!("{} / {}", paired.better, paired.worse),
                numbers::p_value(comparison.p_holm),
            ]
        };
        let of_cell = |&(cell, _): &(usize, String)| {
            let first = comparisons.partition_point(|comparison| comparison.cell < cell);
            comparisons[first..].iter().take_while(move |comparison| comparison.cell == cell).map(row)
        };
        let title = format!("Comparisons of {}", self.label(metric));
        let against = if has_one_baseline { format!(", against {first_other}") } else { String::new() };
        let effect = if metric.is_share() { "difference in points" } else { "ratio" };
        let table = TextTable {
            caption: format!(
                "{}. Runs are paired by seed, intervals are 95%, and p is from a sign test with Holm's correction.",
                self.with_game(&format!("{title}{against}"))
            ),
            header: ["", effect, "P(better)", "seeds better / worse", "p (Holm)"].map(str::to_owned).into(),
            rows: self.grouped(|panel| panel.cells.iter().flat_map(of_cell).collect()),
        };
        Some(NamedTable { name: format!("compare-{}", text::slug(&metric.name)), title, table })
    }
}

const RUNS: (&str, fn(&CellResults) -> String) = ("runs", |outcome| outcome.finished().count().to_string());

pub(super) fn figure(metric: &Metric, outcome: &CellResults) -> String {
    if let MetricSource::Evaluated(Measure::Unrefuted, _) = metric.source {
        let unrefuted =
            outcome.finished().filter(|record| record.evaluation.get(&*metric.name) == Some(&1.0));
        return numbers::runs(unrefuted.count(), outcome.finished().count());
    }
    numbers::estimate(metric, outcome.estimate(&metric.name))
}
