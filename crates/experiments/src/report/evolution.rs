//! Writes an evolution's results as a CSV file and a plot.

use serde_json::json;

use super::axis::Scale;
use super::canvas::Picture;
use super::chart::{Chart, Line};
use super::sheet;
use crate::evolve::population::Accuracies;
use crate::evolve::population::{Generation, MemberStanding};
use crate::evolve::spec::EvolutionSpec;
use agents::config::{flatten, plain};
use arena::score::Score;
use games::error::Result;
use games::outputs::Outputs;

pub(crate) fn write(spec: &EvolutionSpec, generations: &[Generation], outputs: &Outputs) -> Result<()> {
    let numbered = || generations.iter().zip(1u32..);
    let games = spec.games * (spec.population as u64 - 1);
    let rows = numbered().flat_map(|(generation, number)| {
        generation.standings.iter().zip(1..).map(move |(MemberStanding { member, wins, accuracies }, rank)| {
let (learned, acting) = (accuracies.learned(), accuracies.acting());
            let figures = json!({
                "generation": number, "rank": rank, "member": member.number, "parent": member.parent, "wins": wins,
                "games": games, "learned_accuracy": learned.share, "acting_accuracy": acting.share, "seed": member.seed,
            });
            flatten(&figures).into_iter().chain(spec.settings(&member.places)).chain(flatten(&json!({ "learned_sample": learned.sample, "acting_sample": acting.sample }))).collect()
        })
    });
    sheet::save(outputs, "generations.csv", rows)?;
    let line = |name: &str, members: usize, score: fn(Accuracies) -> Score| {
        let mean = |all: &[MemberStanding]| {
            all[..members].iter().map(|one| score(one.accuracies).share).sum::<f64>() / members as f64
        };
        let sample = generations.last().and_then(|last| score(last.standings[0].accuracies).sample);
        Line::new(
            name.to_owned() + &Score::remark(sample),
            numbered().map(|(generation, number)| (number.into(), mean(&generation.standings))),
        )
    };
    let chart = Chart {
        title: format!("Accuracy by generation: {}", plain(&json!(spec.strategy))),
        subtitle: format!("{}, {} members, seed {}", spec.base.game(), spec.population, spec.seed),
        x: ("generation".to_owned(), Scale::Linear),
        y: ("positions where it picks a winning move".to_owned(), Scale::Share),
        lines: vec![
            line("best member, acting", 1, Accuracies::acting),
            line("population mean, acting", spec.population, Accuracies::acting),
            line("best member, learned", 1, Accuracies::learned),
        ],
    };
    chart.save_all(outputs, "generations")
}
