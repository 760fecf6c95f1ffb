//! `nim-arena battle`.

use std::io::IsTerminal;
use std::time::Duration;

use clap::Args;
use serde::Serialize;

use super::options::{AGENT_HELP, Entrant, GameFlags, heading};
use super::output::Output;
use super::sticks;
use crate::arena::battle::{self, BattleOptions, Score};
use crate::brain::Knowledge;
use crate::error::Result;
use crate::game::{Game, PlacedMove};
use crate::text::{self, count, percent};

#[derive(Args)]
pub(super) struct Battle {
    #[arg(help = AGENT_HELP, value_name = "AGENT")]
    first: String,
    /// Its opponent
    #[arg(value_name = "AGENT")]
    second: String,
    /// How many games to play [default: 1000, or 2 with --watch]
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// Draw each move
    #[arg(long)]
    watch: bool,
    /// The pause after each drawn move, on a terminal
    #[arg(long, value_name = "MILLISECONDS", default_value_t = 600, requires = "watch")]
    delay: u64,
    /// Seeds both agents
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    game: GameFlags,
}

#[derive(Serialize)]
struct Fought<'a> {
    game: &'a Game,
    agents: [&'a str; 2],
    knowledge: [Option<Knowledge>; 2],
    #[serde(flatten)]
    result: &'a battle::Battle,
}

impl Battle {
    pub fn run(self, output: &Output) -> Result<()> {
        let (game, mut entrants) = self.game.with_agents([&self.first, &self.second])?;
        let games = self.games.unwrap_or(if self.watch { 2 } else { BattleOptions::default().games });
        let options = BattleOptions { games, seed: self.seed };
        let result = match self.watch {
            true => self.watch(&game, &mut entrants, &options, output)?,
            false => battle::battle(&*entrants[0].agent, &*entrants[1].agent, &game, &options)?,
        };
        let (agents, knowledge) =
            ([self.first.as_str(), &self.second], entrants.each_ref().map(|entrant| entrant.knowledge));
        output.finish(&Fought { game: &game, agents, knowledge, result: &result }, || {
            heading(&game, &entrants) + &describe(agents, &result)
        })
    }

    fn watch(
        &self,
        game: &Game,
        entrants: &mut [Entrant; 2],
        options: &BattleOptions,
        output: &Output,
    ) -> Result<battle::Battle> {
        options.check(game)?;
        let pause = Duration::from_millis(if std::io::stdout().is_terminal() { self.delay } else { 0 });
        let twins = self.first == self.second;
        let names = [(&self.first, " (1)"), (&self.second, " (2)")]
            .map(|(name, tag)| format!("{name}{}", if twins { tag } else { "" }));
        let mut score = Score::default();
        for number in 0..options.games {
            let mut piles = game.piles().to_vec();
            output.show(format!(
                "Game {} of {}: {game}\n{}\n",
                number + 1,
                options.games,
                sticks::draw(&piles)
            ))?;
            let finished = battle::play_one(game, options.seed, number, |side, position, rng| {
                let step = entrants[side].agent.choose(game, position, rng)?;
                if let Some(placed) = PlacedMove::first(&piles, step) {
                    std::thread::sleep(pause);
                    output.show(format!(
                        "{} {}.\n{}\n",
                        names[side],
                        placed.action("s"),
                        sticks::draw(&placed.result)
                    ))?;
                    piles = placed.result;
                }
                Ok(step)
            })?;
            output.show(format!("{} wins.\n\n", names[finished.winner]))?;
            score.record(finished);
        }
        Ok(score.result())
    }
}

fn describe(agents: [&str; 2], result: &battle::Battle) -> String {
    let mut rows = vec![["", "wins", "moving first", "moving second"].map(str::to_owned).to_vec()];
    for (side, name) in agents.into_iter().enumerate() {
        let (wins, starting) = (result.wins[side], result.wins_when_starting[side]);
        let of =
            |won: u64, starter: usize| format!("{} of {}", count(won), count(result.games_started[starter]));
        rows.push(vec![name.to_owned(), count(wins), of(starting, side), of(wins - starting, 1 - side)]);
    }
    format!(
        "{}\n{} won {} of {} games (95% interval {} to {}). A game took {:.2} moves on average.",
        text::columns(&rows),
        agents[0],
        percent(result.win_rate),
        count(result.games),
        percent(result.interval[0]),
        percent(result.interval[1]),
        result.moves_per_game
    )
}
