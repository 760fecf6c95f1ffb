//! Which cells stand together in a table or a plot, and what they are called there.

use std::collections::BTreeMap;

use crate::study::plan::{Cell, StudyPlan, describe_settings};
use agents::learners::kinds;
use games::text;

/// Cells that have the same baseline. They are one group of a table's rows, and one plot.
pub(super) struct Panel {
    pub title: String,
    /// If so, each label names its game, and the title names none.
    pub mixes_games: bool,
    /// The cell that the others are compared with.
    pub baseline: usize,
    /// Each cell's place in the plan, and its label.
    pub cells: Vec<(usize, String)>,
}

/// A cell's point of the grid, without the game, which titles give in words.
pub(super) fn point_without(cell: &Cell, left_out: &str) -> String {
    describe_settings(cell.point.iter().filter(|(key, _)| !key.starts_with("game.") && *key != left_out))
}

pub(super) fn joined(parts: [String; 2]) -> String {
    text::join(parts.iter().filter(|part| !part.is_empty()), "; ")
}

/// Says in the label of a cell if its network has a hint, or looks ahead.
pub(super) fn with_caveat(label: String, cell: &Cell) -> String {
    match kinds::label(&cell.config).caveat() {
        Some(caveat) if !label.contains(caveat) => format!("{label} ({caveat})"),
        _ => label,
    }
}

/// What a title says in place of one game, with the settings of the cell's point that are `is_shown`.
pub(super) fn several_games(cell: &Cell, is_shown: impl Fn(&str) -> bool) -> String {
    joined([
        "several games".to_owned(),
        describe_settings(cell.point.iter().filter(|(key, _)| is_shown(key))),
    ])
}

pub(super) fn panels(plan: &StudyPlan) -> Vec<Panel> {
    let mut groups = BTreeMap::<usize, Vec<usize>>::new();
    (0..plan.cells.len()).for_each(|cell| groups.entry(plan.cells[cell].baseline).or_default().push(cell));
    let by_variant = plan.spec.variants.len() > 1;
    let panel = |(number, cells): (usize, Vec<usize>)| {
        let baseline = &plan.cells[number];
        let mixes_games = cells.iter().any(|&cell| plan.cells[cell].config.game() != baseline.config.game());
        let label = |cell: &Cell| match point_without(cell, "") {
            point if !by_variant && !point.is_empty() => point,
            _ if mixes_games => {
                format!("{} ({})", cell.variant, cell.config.game())
            }
            _ => cell.variant.clone(),
        };
        Panel {
            mixes_games,
            title: match mixes_games {
                true => several_games(baseline, |key| by_variant || key.starts_with("game.")),
                false => joined([
                    baseline.config.game().to_string(),
                    if by_variant { point_without(baseline, "") } else { String::new() },
                ]),
            },
            baseline: number,
            cells: cells
                .into_iter()
                .map(|cell| (cell, with_caveat(label(&plan.cells[cell]), &plan.cells[cell])))
                .collect(),
        }
    };
    groups.into_iter().map(panel).collect()
}

/// For each cell of the plan, its panel and its label there.
pub(super) fn places(panels: &[Panel]) -> Vec<(&Panel, &str)> {
    let of_panels = panels
        .iter()
        .flat_map(|panel| panel.cells.iter().map(move |(cell, label)| (cell, (panel, &**label))));
    BTreeMap::from_iter(of_panels).into_values().collect()
}
