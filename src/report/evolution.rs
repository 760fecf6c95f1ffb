//! Writes an evolution's results as a CSV file and a plot.

use serde_json::json;

use super::axis::Scale;
use super::canvas::Picture;
use super::chart::{Chart, Line};
use super::sheet;
use crate::config::{flatten, plain};
use crate::error::Result;
use crate::experiments::evolve::population::{Generation, MemberStanding};
use crate::experiments::evolve::spec::EvolutionSpec;
use crate::outputs::Outputs;

pub(crate) fn write(spec: &EvolutionSpec, generations: &[Generation], outputs: &Outputs) -> Result<()> {
    let numbered = || generations.iter().zip(1u32..);
    let games = spec.games * (spec.population as u64 - 1);
    let rows = numbered().flat_map(|(generation, number)| {
        generation.standings.iter().zip(1..).map(move |(MemberStanding { member, wins, learned_accuracy, acting_accuracy }, rank)| {
            let figures = json!({
                "generation": number, "rank": rank, "member": member.number, "parent": member.parent, "wins": wins,
                "games": games, "learned_accuracy": learned_accuracy, "acting_accuracy": acting_accuracy, "seed": member.seed,
            });
            flatten(&figures).into_iter().chain(spec.settings(&member.places)).collect()
        })
    });
    sheet::save(outputs, "generations.csv", rows)?;
    let line = |name: &str, value: fn(&[MemberStanding]) -> f64| {
        Line::new(name, numbered().map(|(generation, number)| (number.into(), value(&generation.standings))))
    };
    let chart = Chart {
        title: format!("Accuracy by generation: {}", plain(&json!(spec.strategy))),
        subtitle: format!("{}, {} members, seed {}", spec.base.game(), spec.population, spec.seed),
        x: ("generation".to_owned(), Scale::Linear),
        y: ("positions where it picks a winning move".to_owned(), Scale::Share),
        lines: vec![
            line("best member, acting", |all| all[0].acting_accuracy),
            line("population mean, acting", |all| {
                all.iter().map(|one| one.acting_accuracy).sum::<f64>() / all.len() as f64
            }),
            line("best member, learned", |all| all[0].learned_accuracy),
        ],
    };
    chart.save_all(outputs, "generations")
}
