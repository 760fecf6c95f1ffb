//! A study's plots: accuracy against episodes, and final measures against each axis of the grid.

use std::collections::HashMap;

use plotters::prelude::DrawingBackend;
use serde_json::Value;

use super::chance::Chance;
use super::panels::{Panel, joined, several_games, with_caveat};
use crate::report::canvas::{Drawn, Pen, Picture};
use crate::report::chart::{Chart, Line, MAX_LINES, Scale, Style, episodes_axis, scale_for};
use crate::report::rows::RowChart;
use crate::statistics::{Bound, Estimate};
use crate::study::analysis::StudyResults;
use crate::study::metrics::Metric;
use crate::study::plan::{Cell, describe_settings};
use agents::config::plain;
use arena::brain::Measurement;
use games::error::Result;
use games::text;

/// The most plots of one measure against one axis. The CSV files hold the data for any others.
pub(super) const MAX_OF_A_KIND: usize = 12;
const MAX_NAMED_VALUES: usize = 12;
const BOARDS: &str = "game.piles";

pub(super) struct Figure {
    /// The name of its files.
    pub name: String,
    pub chart: Drawing,
}

pub(super) enum Drawing {
    Lines(Chart),
    Rows(RowChart),
}

impl Drawing {
    pub fn subtitle(&self) -> &str {
        match self {
            Self::Lines(Chart { subtitle, .. }) | Self::Rows(RowChart { subtitle, .. }) => subtitle,
        }
    }
}

impl Picture for Drawing {
    fn size(&self) -> (f64, f64) {
        match self {
            Self::Lines(chart) => chart.size(),
            Self::Rows(chart) => chart.size(),
        }
    }

    fn draw<B: DrawingBackend>(&self, pen: &Pen<B>) -> Drawn<B> {
        match self {
            Self::Lines(chart) => chart.draw(pen),
            Self::Rows(chart) => chart.draw(pen),
        }
    }

    fn narrow_svg(&self) -> Result<String> {
        match self {
            Self::Lines(chart) => chart.narrow_svg(),
            Self::Rows(chart) => chart.narrow_svg(),
        }
    }

    fn pdf(&self) -> Result<Vec<u8>> {
        match self {
            Self::Lines(chart) => chart.pdf(),
            Self::Rows(chart) => chart.pdf(),
        }
    }
}

/// The plots of one measure against one axis.
pub(super) struct Series {
    /// Such as `learned-accuracy-vs-episodes`, with which the names of its figures start.
    pub name: String,
    pub title: String,
    pub figures: Vec<Figure>,
    pub left_out: usize,
}

pub(super) struct Figures<'a> {
    pub results: &'a StudyResults<'a>,
    pub panels: &'a [Panel],
    pub chance: Chance,
}

/// A line's name, and the cells that it passes through.
type CellLine = (String, Vec<usize>);

impl Figures<'_> {
    /// `metric` against each axis that has several values.
    pub fn against_axes(&self, metric: &Metric) -> Vec<Series> {
        let spec = &self.results.plan.spec;
        let axes = spec.grid.iter().filter(|(_, values)| values.len() > 1);
        axes.map(|(key, values)| self.against(metric, key, values)).collect()
    }

    /// A measure of the runs' histories against their episodes, with a plot for each panel.
    pub fn curves(&self, metric: &Metric, read: fn(&Measurement) -> Option<f64>) -> Series {
        let has_curve = |&&(cell, _): &&(usize, String)| {
            let outcome = &self.results.outcomes[cell];
            outcome.estimate(&metric.name).is_some()
                && outcome.finished().any(|record| record.history.len() > 1)
        };
        let groups = self.panels.iter().map(|panel| {
            let lines =
                panel.cells.iter().filter(has_curve).map(|(cell, label)| (label.clone(), vec![*cell]));
            let name = match self.results.plan.spec.variants.len() {
                1 => self.varying(&self.results.plan.cells[panel.baseline], |key| key.starts_with("game.")),
                _ => self.varying(&self.results.plan.cells[panel.baseline], |_| true),
            };
            ((panel.title.clone(), name), lines.collect())
        });
        self.series(metric, "episodes", groups.collect(), |cell_lines| {
            let curve = |cell| self.results.curve(cell, read).into_iter().map(|(at, seen)| (at as f64, seen));
            let mut lines =
                Vec::from_iter(cell_lines.iter().map(|(name, cells)| line(name, curve(cells[0]))));
            let axis = episodes_axis(&mut lines);
            let xs = || lines.iter().flat_map(|line| &line.points).map(|point| point.0);
            let ends = [xs().fold(f64::MAX, f64::min), xs().fold(0.0, f64::max)];
            let chance = self.shared_chance(metric, cell_lines.iter().map(|(_, cells)| cells[0]));
            lines.extend(chance.map(|chance| Line::reference("chance", ends.map(|x| (x, chance)))));
            (axis, lines)
        })
    }

    /// A plot for each point of the other axes, with a line for each variant. With `merged`, those points are the
    /// lines of one plot.
    fn against(&self, metric: &Metric, key: &str, values: &[Value]) -> Series {
        let plan = self.results.plan;
        let merged = plan.spec.variants.len() == 1;
        let (mut groups, mut places) = (Vec::<((String, String), Vec<CellLine>)>::new(), HashMap::new());
        for (number, cell) in plan.cells.iter().enumerate() {
            let elsewhere = self.varying(cell, |other| other != key);
            let (group, label) = match merged && !elsewhere.is_empty() {
                true => {
                    ((self.setting(&plan.cells[0], |other| self.is_swept(other)), String::new()), elsewhere)
                }
                false => ((self.setting(cell, |other| other == key), elsewhere), cell.variant.clone()),
            };
            let place = *places.entry(group.1.clone()).or_insert_with(|| {
                groups.push((group, Vec::new()));
                groups.len() - 1
            });
            let (lines, label) = (&mut groups[place].1, with_caveat(label, cell));
            match lines.iter_mut().find(|(known, _)| *known == label) {
                Some((_, cells)) => cells.push(number),
                None => lines.push((label, vec![number])),
            }
        }
        let (title, scale, xs) = self.axis(key, values);
        let x_of: HashMap<_, _> = values.iter().zip(xs).collect();
        let name = if key == BOARDS { "board size" } else { key };
        if matches!(&scale, Scale::Named(names) if names.len() > MAX_NAMED_VALUES) {
            groups.clear();
        }
        self.series(metric, name, groups, |lines| {
            let drawn = self.final_lines(metric, lines, &scale, |cell| x_of[&plan.cells[cell].point[key]]);
            ((title.clone(), scale.clone()), drawn)
        })
    }

    /// The title and the scale of a grid's axis, and where each of its values lies on it.
    fn axis(&self, key: &str, values: &[Value]) -> (String, Scale, Vec<f64>) {
        let size = |board: &Value| {
            let cell = self.results.plan.cells.iter().find(|cell| cell.point[key] == *board)?;
            Some(cell.config.game().size()).filter(|size| size.exact).map(|size| size.positions)
        };
        let (title, numbers): (_, Option<Vec<f64>>) = match key {
            BOARDS => ("positions on the board", values.iter().map(size).collect()),
            _ => (key, values.iter().map(Value::as_f64).collect()),
        };
        let are_distinct = |xs: &Vec<f64>| {
            xs.iter().map(|x| x.to_bits()).collect::<foldhash::HashSet<_>>().len() == xs.len()
        };
        match numbers.filter(are_distinct) {
            Some(xs) if key == BOARDS => (title.to_owned(), Scale::Log, xs),
            Some(xs) => (title.to_owned(), scale_for(xs.iter().copied()), xs),
            None => {
                let names = Scale::Named(values.iter().map(plain).collect());
                (key.to_owned(), names, (0..values.len()).map(|place| place as f64).collect())
            }
        }
    }

    fn final_lines(
        &self,
        metric: &Metric,
        lines: &[CellLine],
        scale: &Scale,
        x: impl Fn(usize) -> f64,
    ) -> Vec<Line> {
        let is_named = matches!(scale, Scale::Named(_));
        let of_cells = |(number, (name, cells)): (usize, &CellLine)| {
            // Intervals at one name stand side by side.
            let shift = if is_named { 0.7 * ((number as f64 + 0.5) / lines.len() as f64 - 0.5) } else { 0.0 };
            let point =
                |&cell: &usize| Some((x(cell) + shift, self.results.outcomes[cell].estimate(&metric.name)?));
            let mut points = Vec::from_iter(cells.iter().filter_map(point));
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            Line { style: if is_named { Style::Intervals } else { Style::Joined }, ..line(name, points) }
        };
        let mut drawn = Vec::from_iter(lines.iter().enumerate().map(of_cells));
        let mut cells = Vec::from_iter(lines.iter().flat_map(|(_, cells)| cells).copied());
        cells.retain(|&cell| self.results.outcomes[cell].finished().next().is_some());
        cells.sort_by(|&a, &b| x(a).total_cmp(&x(b)));
        let level = |here: &[usize]| Some((x(here[0]), self.shared_chance(metric, here.iter().copied())?));
        let levels: Option<Vec<_>> = cells.chunk_by(|&a, &b| x(a) == x(b)).map(level).collect();
        let reach: &[f64] = if is_named { &[-0.45, 0.45] } else { &[0.0] };
        let across = |(x, level): (f64, f64)| reach.iter().map(move |side| (x + side, level));
        drawn.extend(levels.map(|levels| Line::reference("chance", levels.into_iter().flat_map(across))));
        drawn
    }

    /// The chance level, if all of `cells` have the same.
    pub fn shared_chance(&self, metric: &Metric, cells: impl Iterator<Item = usize>) -> Option<f64> {
        let mut levels = cells.map(|cell| self.chance.of(metric, &self.results.plan.cells[cell]));
        levels.next()?.filter(|&first| levels.all(|level| level == Some(first)))
    }

    /// Each group has a subtitle, the words that set its files apart, and its lines.
    fn series(
        &self,
        metric: &Metric,
        axis: &str,
        groups: Vec<((String, String), Vec<CellLine>)>,
        draw: impl Fn(&[CellLine]) -> ((String, Scale), Vec<Line>),
    ) -> Series {
        let label = metric.label(self.results.plan.spec.threshold);
        let title = format!("{} against {axis}", text::capitalised(&label));
        let has_data = |(_, cells): &CellLine| {
            cells.iter().any(|&cell| self.results.outcomes[cell].estimate(&metric.name).is_some())
        };
        let plots =
            groups.iter().flat_map(|(names, lines)| lines.chunks(MAX_LINES).map(move |lines| (names, lines)));
        let plots = Vec::from_iter(plots.filter(|(_, lines)| lines.iter().any(has_data)));
        let (kind, mut uses) = (format!("{} vs {axis}", metric.name), HashMap::new());
        let figure = |&((subtitle, apart), lines): &(&(String, String), &[CellLine])| {
            let estimate = |&cell: &usize| self.results.outcomes[cell].estimate(&metric.name);
            let began_sampled = |&cell: &usize| {
                let mut rows = self.results.outcomes[cell].finished().flat_map(|record| &record.history);
                axis == "episodes" && rows.any(|row| metric.is_sampled_in(row))
            };
            let is_sampled = lines.iter().flat_map(|(_, cells)| cells).any(|cell| {
                began_sampled(cell) || estimate(cell).is_some_and(|estimate| estimate.sample.is_some())
            });
            let label = label.clone() + if is_sampled { " (sampled)" } else { "" };
            let (x, lines) = draw(lines);
            let ys =
                lines.iter().flat_map(|line| line.points.iter().chain(&line.at_least)).map(|point| point.1);
            let y = (label, if metric.is_share() { Scale::Share } else { scale_for(ys) });
            let name = text::slug(&format!("{kind} {}", apart.replace("game.", "")));
            let count = *uses.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
            Figure {
                name: if count == 1 { name } else { format!("{name}--{count}") },
                chart: Drawing::Lines(Chart {
                    title: title.clone(),
                    subtitle: subtitle.clone(),
                    x,
                    y,
                    lines,
                }),
            }
        };
        let figures = plots.iter().take(MAX_OF_A_KIND).map(figure).collect();
        Series {
            name: text::slug(&kind),
            title,
            figures,
            left_out: plots.len().saturating_sub(MAX_OF_A_KIND),
        }
    }

    fn is_swept(&self, key: &str) -> bool {
        self.results.plan.spec.grid.iter().any(|(swept, values)| swept == key && values.len() > 1)
    }

    /// Those of a cell's settings that the grid varies and `is_wanted` accepts.
    fn varying(&self, cell: &Cell, is_wanted: impl Fn(&str) -> bool) -> String {
        describe_settings(cell.point.iter().filter(|(key, _)| self.is_swept(key) && is_wanted(key)))
    }

    /// A cell's game and its point of the grid in words, without what `varies` within the plot.
    fn setting(&self, cell: &Cell, varies: impl Fn(&str) -> bool) -> String {
        let panel = self.panels.partition_point(|panel| panel.baseline < cell.baseline);
        if self.panels[panel].mixes_games {
            return several_games(cell, |key| !varies(key));
        }
        let game = cell.config.game();
        let parts = [
            ("game.play", game.play().to_string()),
            ("game.rules", game.rules().to_string()),
            (BOARDS, format!("on {}", game.shown_board())),
        ];
        let fixed = Vec::from_iter(parts.iter().filter(|(key, _)| !varies(key)).map(|(_, words)| words));
        let game = if fixed.len() == parts.len() { game.to_string() } else { text::join(fixed, " ") };
        let point = cell.point.iter().filter(|(key, _)| !key.starts_with("game.") && !varies(key));
        joined([game, describe_settings(point)])
    }
}

fn line(name: &str, points: impl IntoIterator<Item = (f64, Estimate)>) -> Line {
    let mut line = Line::new(name, []);
    for (x, Estimate { value, bound, low, high, .. }) in points {
        match (value, bound) {
            (Some(value), Bound::Exact) => {
                line.points.push((x, value));
                line.band.push([low.unwrap_or(value), high.unwrap_or(low.map_or(value, |_| f64::INFINITY))]);
            }
            (Some(value), Bound::AtLeast) => line.at_least.push((x, value)),
            _ => {}
        }
    }
    line
}
