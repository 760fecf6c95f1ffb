//! `nim-arena analyze`.

use clap::Args;
use serde::Serialize;

use super::options::{GameFlags, heading};
use super::output::Output;
use arena::analysis::{Analysis, analyze};
use arena::roster::agent_help;
use arena::trials::Trials;
use games::error::Result;
use games::parallel::Stop;
use games::rng::Rng;
use games::text;
use solver::Oracle;

#[derive(Args)]
pub(super) struct AnalyzeCommand {
    #[arg(help = agent_help())]
    agent: String,
    /// Seeds the agent's searches and tie-breaks
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Also show how often each move wins if both sides then move at random, in N games each
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "10000")]
    playouts: Option<u64>,
    #[command(flatten)]
    game: GameFlags,
}

impl AnalyzeCommand {
    pub fn run(self, output: &Output, stop: &Stop) -> Result<()> {
        let (game, mut entrants) = self.game.with_agents([&self.agent], Some(stop))?;
        let mut analysis = analyze(&mut *entrants[0].agent, &game, &mut Rng::new(self.seed))?;
        self.playouts.iter().try_for_each(|&playouts| analysis.add_playouts(&game, playouts, self.seed))?;
        let oracle =
            analysis.moves.first().and_then(|scored| scored.optimal).and_then(|_| Oracle::if_quick(&game));
        let trials = oracle
            .map_or(Ok(None), |oracle| Trials::of(&*entrants[0].agent, &game, &oracle, &game.start()))?;
        output.finish(&entrants[0].about(&game, &Analysed { analysis: &analysis, trials: &trials }), || {
            let first = |trials: &Trials| {
                trials.seed.map(|seed| format!(" The first is --seed {seed}.")).unwrap_or_default()
            };
            let chance = trials.as_ref().map(|trials| format!("\n{}{}", trials.describe(), first(trials)));
            heading(&game, &entrants) + &describe(&self.agent, &analysis) + &chance.unwrap_or_default()
        })
    }
}

#[derive(Serialize)]
struct Analysed<'a> {
    #[serde(flatten)]
    analysis: &'a Analysis,
    trials: &'a Option<Trials>,
}

fn describe(agent: &str, analysis: &Analysis) -> String {
    let Some(chosen) = &analysis.chosen else {
        return "The game is over, so there is no move.".to_owned();
    };
    let verdict = format!("{agent} would {}, leaving {}.", chosen.as_predicate(""), chosen.shown_result());
    if analysis.moves.is_empty() {
        return format!("There are too many moves to list.\n{verdict}");
    }
    let parts: Vec<&str> = ["q", "net", "mcts", "minimax"]
        .into_iter()
        .filter(|&part| analysis.moves[0].components.contains_key(part))
        .collect();
    let parts = if parts.len() > 1 { parts } else { Vec::new() };
    let header = [
        &["", "move", "leaves"][..],
        &parts,
        &[if parts.is_empty() { "score" } else { "vote" }],
        analysis.moves[0].random_win_rate.map(|_| "wins at random (sampled)").as_slice(),
        &["in theory"],
    ]
    .concat();
    let mut rows = vec![header.into_iter().map(str::to_owned).collect::<Vec<_>>()];
    for scored in &analysis.moves {
        let (action, pointer) = (&scored.placed, if scored.placed == *chosen { ">" } else { "" });
        let mut row = vec![pointer.to_owned(), action.words(), action.shown_result()];
        row.extend(
            parts
                .iter()
                .map(|&part| scored.components[part])
                .chain([scored.score])
                .map(|score| format!("{score:+.3}")),
        );
        row.extend(scored.random_win_rate.map(text::percent));
        row.push(scored.optimal.map_or("unknown", |wins| if wins { "wins" } else { "loses" }).to_owned());
        rows.push(row);
    }
    format!("{}\n{verdict}", text::columns(&rows))
}
