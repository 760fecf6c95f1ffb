//! Everything that an evolution's results are written as.

use std::path::Path;

use serde_json::json;

use super::canvas::Picture;
use super::chart::{Chart, Line, Scale};
use super::sheet;
use crate::error::Result;
use crate::evolve::spec::Spec;
use crate::evolve::{Generation, Standing};
use crate::training::keys::flatten;

pub(crate) fn write(spec: &Spec, generations: &[Generation], folder: &Path) -> Result<()> {
    let numbered = || generations.iter().zip(1u32..);
    let games = spec.games * (spec.population as u64 - 1);
    let rows = numbered().flat_map(|(generation, number)| {
        generation.standings.iter().zip(1..).map(move |(Standing { member, wins, learned_accuracy, acting_accuracy }, rank)| {
            let figures = json!({
                "generation": number, "rank": rank, "member": member.number, "parent": member.parent, "wins": wins,
                "games": games, "learned_accuracy": learned_accuracy, "acting_accuracy": acting_accuracy, "seed": member.seed,
            });
            flatten(&figures).into_iter().chain(spec.settings(&member.places)).collect()
        })
    });
    sheet::save(&folder.join("generations.csv"), rows)?;
    let line = |name: &str, value: fn(&[Standing]) -> f64| {
        Line::new(name, numbered().map(|(generation, number)| (number.into(), value(&generation.standings))))
    };
    let chart = Chart {
        title: format!("Accuracy by generation: {}", spec.strategy),
        subtitle: format!("{}, {} members, seed {}", spec.base.game(), spec.population, spec.seed),
        x: ("generation".to_owned(), Scale::Linear),
        y: ("share with a winning move".to_owned(), Scale::Share),
        lines: vec![
            line("the winner, acting", |all| all[0].acting_accuracy),
            line("the mean, acting", |all| {
                all.iter().map(|one| one.acting_accuracy).sum::<f64>() / all.len() as f64
            }),
            line("the winner, learned", |all| all[0].learned_accuracy),
        ],
    };
    chart.save_both(folder, "generations")
}
