//! The plot of accuracy against the number of sticks or piles.

use super::chart::{Chart, Line, Scale};
use arena::score::accuracy::{Breakdown, Evaluation, Stratum};
use games::Game;
use games::text::count;

pub fn chart(agent: &str, game: &Game, by: Breakdown, evaluation: &Evaluation) -> Chart {
    // A few errors do not show on a scale of 100%, so the names count them.
    let name = |what: &str, wrong: u64, positions: u64| {
        format!("{what}: wrong in {} of {}", count(wrong), count(positions))
    };
    let line = |name: String, strata: &Option<Vec<Stratum>>| {
        Line::new(
            name,
            strata
                .iter()
                .flatten()
                .map(|stratum| (stratum.least.midpoint(stratum.most) as f64, stratum.accuracy)),
        )
    };
    let scored = if evaluation.exact { "all winning positions" } else { "sample" };
    let scored = name(scored, evaluation.wrong_positions, evaluation.positions);
    let mut lines = vec![line(scored.clone(), &evaluation.strata)];
    lines.extend(
        evaluation.small_positions.iter().map(|small| {
            line(name("small positions", small.wrong_positions, small.positions), &small.strata)
        }),
    );
    Chart {
        title: format!("Accuracy of {agent}"),
        // A chart with one line has no legend.
        subtitle: if lines.len() > 1 { game.to_string() } else { format!("{game}; {scored}") },
        x: (format!("{} in the position", by.unit(game.rules())), Scale::Linear),
        y: ("accuracy".to_owned(), Scale::Share),
        lines,
    }
}
