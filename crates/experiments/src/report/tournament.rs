//! Writes a tournament's results as JSON, CSV, Markdown tables and a plot.

use serde_json::{Value, json};

use super::axis::Scale;
use super::canvas::{Picture, shortened};
use super::rating_curves::{self, RatingCurve};
use super::rows::{Mark, RowChart, RowPanel};
use super::sheet;
use super::table::TextTable;
use crate::jobs::store::Jobs;
use crate::jobs::store::Plan;
use crate::tournament::plan::{FORMAT_VERSION, TournamentPlan};
use crate::tournament::results::{Standing, TournamentResults};
use arena::build_info;
use games::error::Result;
use games::outputs::Outputs;
use games::text::as_text;
use games::text::{self, percent};

/// With more agents, the cross table is in the CSV and JSON only.
const MAX_CROSS_TABLE: usize = 16;
const MAX_DRAWN: usize = 200;

fn summary(plan: &TournamentPlan, results: &TournamentResults) -> Value {
    json!({
        "format_version": FORMAT_VERSION,
        "version": build_info::VERSION,
        "commit": build_info::COMMIT,
        "game": plan.game,
        "games_per_pairing": plan.games,
        "gauntlet": plan.gauntlet,
        "anchor": plan.anchor,
        "seed": plan.seed,
        "runs": plan.jobs().count() - results.missing.len(),
        "jobs_checksum": plan.checksum(plan.jobs()),
        "missing": results.missing,
        "standings": results.standings,
        "cross_table": results.cross_table,
    })
}

/// Returns the summary and the tables that it wrote.
pub(crate) fn write(
    plan: &TournamentPlan,
    results: &TournamentResults,
    outputs: &Outputs,
) -> Result<(Value, Vec<TextTable>)> {
    let (summary, tables) = (summary(plan, results), tables(plan, results));
    outputs.add_json("summary.json", &summary)?;
    let row = |Standing {
                   agent,
                   elo,
                   interval: [low, high],
                   accuracy,
                   exact,
                   games,
                   wins,
                   converted,
                   episodes,
               }: &Standing| {
        json!({ "agent": as_text(agent), "elo": elo, "low": low, "high": high, "accuracy": accuracy, "exact": exact,
                "games": games, "wins": wins, "converted": converted, "episodes": episodes })
    };
    let fields = |row: Value| row.as_object().cloned().unwrap_or_default();
    sheet::save(outputs, "standings.csv", results.standings.iter().map(row).map(fields))?;
    let name = |place: usize| as_text(&results.standings[place].agent);
    let pairings = results.cross_table.iter().enumerate().flat_map(|(own, row)| {
        row.iter().enumerate().filter_map(move |(other, wins)| {
            Some(
                json!({ "agent": name(own), "opponent": name(other), "wins": (*wins)?, "games": plan.games }),
            )
        })
    });
    sheet::save(outputs, "pairings.csv", pairings.map(fields))?;
    let made_by =
        format!("Made by nim-arena {}.\n", build_info::describe(build_info::VERSION, build_info::COMMIT));
    outputs
        .add("tables.md", || Ok(text::join(tables.iter().map(TextTable::markdown).chain([made_by]), "\n")))?;
    rating_curves::save(plan, &results.standings, &elo_title(plan), outputs)?;
    ratings(plan, &results.standings[..results.standings.len().min(MAX_DRAWN)])
        .save_all(outputs, "ratings")?;
    Ok((summary, tables))
}

/// An axis title that says what 0 is.
fn elo_title(plan: &TournamentPlan) -> String {
    format!("Elo from {}", plan.anchor.as_ref().map_or("the mean".to_owned(), |anchor| shortened(anchor, 28)))
}

/// The standings, the cross table if it is small, and each run's snapshots in order.
fn tables(plan: &TournamentPlan, results: &TournamentResults) -> Vec<TextTable> {
    let share = |share: Option<f64>| share.map_or("n/a".to_owned(), percent);
    let elo = |elo: f64| format!("{:+}", elo.round() as i64);
    let ranked = || {
        results
            .standings
            .iter()
            .zip(1..)
            .map(|(standing, rank)| (standing, format!("{rank}. {}", standing.agent)))
    };
    let row = |standing: &Standing, name: String| {
        let ([low, high], sampled) =
            (standing.interval, if standing.exact == Some(false) { " (sampled)" } else { "" });
        let [rating, interval] = match plan.anchor.as_ref() == Some(&standing.agent) {
            _ if !standing.is_rated() => ["unrated".to_owned(), "n/a".to_owned()],
            true => ["0".to_owned(), "anchor".to_owned()],
            false => [elo(standing.elo), format!("[{}, {}]", elo(low), elo(high))],
        };
        vec![
            name,
            rating,
            interval,
            share(standing.accuracy) + sampled,
            format!("{} of {}", text::count(standing.wins), text::count(standing.games)),
        ]
    };
    let header = |first: &str| [first, "Elo", "95% interval", "accuracy", "wins"].map(str::to_owned).to_vec();
    let incomplete = if results.missing.is_empty() { "" } else { " (INCOMPLETE)" };
    let origin = format!("Elo 0 is {}", plan.anchor.as_deref().unwrap_or("the mean"));
    let mut tables = vec![TextTable {
        caption: format!(
            "Standings{incomplete}: {}, {} games a pairing; {origin}",
            plan.game,
            text::count(plan.games)
        ),
        header: header(""),
        rows: ranked().map(|(standing, name)| row(standing, name)).collect(),
    }];
    if results.standings.len() <= MAX_CROSS_TABLE {
        let cell = |wins: &Option<u64>| wins.map_or("-".to_owned(), text::count);
        let row = |((_, name), wins): ((_, String), &Vec<_>)| {
            [name].into_iter().chain(wins.iter().map(cell)).collect()
        };
        tables.push(TextTable {
            caption: "Each row's wins against each column".to_owned(),
            header: [String::new()]
                .into_iter()
                .chain((1..=results.standings.len()).map(|rank| rank.to_string()))
                .collect(),
            rows: ranked().zip(&results.cross_table).map(row).collect(),
        });
    }
    for RatingCurve { run, snapshots } in rating_curves::curves(plan, &results.standings) {
        tables.push(TextTable {
            caption: format!("The snapshots of {run}{incomplete}; {origin}"),
            header: header("episodes"),
            rows: snapshots
                .iter()
                .map(|&(episodes, standing)| row(standing, text::count(episodes)))
                .collect(),
        });
    }
    tables
}

/// A row for each agent: its rating with the interval, and its accuracy.
fn ratings(plan: &TournamentPlan, standings: &[Standing]) -> RowChart {
    // The rank tells apart names that are shortened alike.
    let name = |(rank, Standing { agent, .. }): (usize, &Standing)| {
        format!("{rank}. {}", agent.strip_suffix("/brain.zip").unwrap_or(agent))
    };
    let rating = |standing: &Standing| match standing.elo {
        elo if elo.is_nan() => Mark::None,
        elo => Mark::Interval(elo, standing.interval),
    };
    let accuracy = |standing: &Standing| standing.accuracy.map_or(Mark::None, |share| Mark::Bar(share, None));
    let panel = |title, scale, width, mark: &dyn Fn(&Standing) -> Mark| RowPanel {
        figures: Vec::new(),
        title,
        scale,
        width,
        marks: standings.iter().map(mark).collect(),
        reference: None,
    };
    // A long anchor's name leaves no room for more.
    let title = match elo_title(plan) {
        title if title.chars().count() <= 20 => title + ", with 95% interval",
        title => title,
    };
    RowChart {
        title: "Elo rating and accuracy".to_owned(),
        subtitle: format!("{}, {} games a pairing", plan.game, text::count(plan.games)),
        names: (1..).zip(standings).map(name).collect(),
        panels: vec![
            panel(title, Scale::Linear, 230.0, &rating),
            panel("accuracy".to_owned(), Scale::Share, 110.0, &accuracy),
        ],
    }
}
