//! The figures with a row for each of the cells that are compared.

use super::figures::{Drawing, Figure, Figures, MAX_OF_A_KIND, Series};
use super::findings::brief;
use super::panels::Panel;
use crate::report::chart::{Scale, scale_for};
use crate::report::rows::{Mark, RowChart, RowPanel};
use crate::statistics::{Bound, Estimate};
use crate::study::metrics::{Metric, MetricSource};
use games::text;

const MAX_ROWS: usize = 40;

impl Figures<'_> {
    /// A figure for each panel of the study, with `metrics` side by side. It is named by the first of them.
    pub fn by_variant(&self, metrics: &[Metric]) -> Series {
        let threshold = self.results.plan.spec.threshold;
        let kind = text::slug(&format!("{} vs variant", metrics[0].name));
        let title =
            text::capitalised(&text::join(metrics.iter().map(|metric| metric.label(threshold)), " and "));
        let has_figure = |panel: &Panel, metric: &Metric| {
            panel.cells.iter().any(|(cell, _)| self.results.outcomes[*cell].estimate(&metric.name).is_some())
        };
        let is_drawn =
            |panel: &&Panel| (2..=MAX_ROWS).contains(&panel.cells.len()) && has_figure(panel, &metrics[0]);
        let panels = Vec::from_iter(self.panels.iter().filter(is_drawn));
        let figure = |(number, panel): (usize, &&Panel)| {
            let shown = Vec::from_iter(metrics.iter().filter(|metric| has_figure(panel, metric)));
            let width = if shown.len() == 1 { 320.0 } else { 200.0 };
            let chart = RowChart {
                title: title.clone(),
                subtitle: panel.title.clone(),
                names: panel.cells.iter().map(|(_, label)| label.clone()).collect(),
                panels: shown.into_iter().map(|metric| self.row_panel(panel, metric, width)).collect(),
            };
            let name = if self.panels.len() == 1 { kind.clone() } else { format!("{kind}-{}", number + 1) };
            Figure { name, chart: Drawing::Rows(chart) }
        };
        let figures = panels.iter().enumerate().take(MAX_OF_A_KIND).map(figure).collect();
        Series { figures, left_out: panels.len().saturating_sub(MAX_OF_A_KIND), name: kind, title }
    }

    fn row_panel(&self, panel: &Panel, metric: &Metric, width: f64) -> RowPanel {
        let cells = || panel.cells.iter().map(|&(cell, _)| cell);
        let estimate = |cell: usize| self.results.outcomes[cell].estimate(&metric.name);
        let mark = |cell: usize| match estimate(cell) {
            Some(Estimate { value: Some(value), bound: Bound::AtLeast, .. }) => Mark::AtLeast(value),
            Some(Estimate { value: Some(value), low, high, .. }) => {
                let interval = [low.unwrap_or(value), high.unwrap_or(low.map_or(value, |_| f64::INFINITY))];
                if metric.is_share() {
                    Mark::Bar(value, Some(interval))
                } else {
                    Mark::Interval(value, interval)
                }
            }
            _ if self.results.outcomes[cell].finished().next().is_none() => {
                Mark::Words("no run has finished")
            }
            _ if !self.results.plan.cells[cell].learner_votes() => Mark::Words("no learner"),
            _ if matches!(metric.source, MetricSource::ToConverge(_)) => Mark::Words("fixed episodes"),
            _ => Mark::None,
        };
        let values = cells().filter_map(|cell| estimate(cell)?.value);
        let scale = if metric.is_share() { Scale::Share } else { scale_for(values) };
        let figure = |cell| estimate(cell).map_or_else(String::new, |_| brief(metric, self.results, cell));
        RowPanel {
            title: metric.label(self.results.plan.spec.threshold)
                + if scale == Scale::Log { " (log scale)" } else { "" },
            scale,
            figures: cells().map(figure).collect(),
            width,
            marks: cells().map(mark).collect(),
            reference: self.shared_chance(metric, cells()).map(|level| (level, "chance")),
        }
    }
}
