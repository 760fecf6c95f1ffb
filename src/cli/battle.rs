//! `nim-arena battle`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use serde::Serialize;

use super::options::{GameFlags, heading};
use super::output::Output;
use super::output::Progress;
use arena::battle::{self, BattleEvent, BattleOptions, replay_battle, watched_battle};
use arena::brain::Knowledge;
use arena::roster::agent_help;
use experiments::folders::TOURNAMENT_FOLDER;
use experiments::jobs::store::Plan;
use experiments::jobs::store::Store;
use experiments::tournament::lookup::games_between;
use experiments::tournament::plan::TournamentPlan;
use games::Game;
use games::error::Result;
use games::parallel::Stop;
use games::text::{self, count, percent};

#[derive(Args)]
pub(super) struct BattleCommand {
    #[arg(help = agent_help(), value_name = "AGENT")]
    first: String,
    /// Its opponent
    #[arg(value_name = "AGENT")]
    second: String,
    /// How many games to play [default: 1000, or 2 with --watch]
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// Show the board after each move
    #[arg(long)]
    watch: bool,
    /// Replay the two agents' games from this tournament's folder instead of playing new ones
    #[arg(long, value_name = "DIR", conflicts_with_all = ["seed", "piles", "play", "rules"])]
    replay: Option<PathBuf>,
    /// The pause after each move that is shown, on a terminal
    #[arg(long, value_name = "MILLISECONDS", default_value_t = 600, requires = "watch")]
    delay: u64,
    /// Seeds both agents
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    game: GameFlags,
}

#[derive(Serialize)]
struct BattleOutput<'a> {
    game: &'a Game,
    agents: [&'a str; 2],
    knowledge: [Option<Knowledge>; 2],
    #[serde(flatten)]
    result: &'a battle::Battle,
}

impl BattleCommand {
    pub fn run(self, output: &Output, stop: &Stop) -> Result<()> {
        let games = self.games.unwrap_or(if self.watch { 2 } else { BattleOptions::default().games });
        let (options, agents) =
            (BattleOptions { games, seed: self.seed }, [self.first.as_str(), &self.second]);
        let (game, opening, knowledge, result) = if let Some(folder) = &self.replay {
            let (game, result) = self.replayed(folder, &options, output)?;
            (game.clone(), heading(&game, &[]), [None; 2], result)
        } else {
            let (game, entrants) = self.game.with_agents(agents, Some(stop))?;
            let (opening, knowledge) =
                (heading(&game, &entrants), entrants.each_ref().map(|entrant| entrant.knowledge));
            let players = entrants.map(|entrant| entrant.agent);
            let result = match self.watch {
                true => watched_battle(players, &game, &options, |event| self.draw(event, &game, output))?,
                false => {
                    let progress = Progress::of("games");
                    let show = |done| progress.show(done, Some(games));
                    battle::battle_with_progress([&*players[0], &*players[1]], &game, &options, &show)?
                }
            };
            (game, opening, knowledge, result)
        };
        output.finish(&BattleOutput { game: &game, agents, knowledge, result: &result }, || {
            opening + &describe(agents, &result) + &blunder_moves(&game, agents, &result)
        })
    }

    fn replayed(
        &self,
        folder: &Path,
        options: &BattleOptions,
        output: &Output,
    ) -> Result<(Game, battle::Battle)> {
        let store = Store::at(folder, &TOURNAMENT_FOLDER);
        let plan = TournamentPlan::read(&store)?;
        options.check(&plan.game)?;
        let mut records = games_between(&plan, [&self.first, &self.second], &store)?;
        if self.watch || self.games.is_some() {
            records.truncate(options.games as usize);
        }
        let watch =
            |event: BattleEvent| if self.watch { self.draw(event, &plan.game, output) } else { Ok(()) };
        Ok((plan.game.clone(), replay_battle(&records, &plan.game, watch)?))
    }

    fn draw(&self, event: BattleEvent, game: &Game, output: &Output) -> Result<()> {
        let name = |side: usize| match [&self.first, &self.second][side] {
            name if self.first == self.second => format!("{name} ({})", side + 1),
            name => name.clone(),
        };
        output.show(match event {
            BattleEvent::Started { number, games, piles } => {
                format!("Game {} of {games}: {game}\n{}\n", number + 1, game.rules().notation().draw(piles))
            }
            BattleEvent::Moved { side, placed, gives_up_win } => {
                if std::io::stdout().is_terminal() {
                    std::thread::sleep(Duration::from_millis(self.delay));
                }
                let remark = if gives_up_win { " That gives up a won position." } else { "" };
                format!(
                    "{} {}.{remark}\n{}\n",
                    name(side),
                    placed.as_predicate("s"),
                    game.rules().notation().draw(&placed.result)
                )
            }
            BattleEvent::Won { side } => format!("{} wins.\n\n", name(side)),
        })
    }
}

fn describe(agents: [&str; 2], result: &battle::Battle) -> String {
    let mut rows = vec![
        ["", "wins", "moving first", "moving second", "won games thrown away"].map(str::to_owned).to_vec(),
    ];
    for (side, name) in agents.into_iter().enumerate() {
        let (wins, starting) = (result.wins[side], result.wins_when_starting[side]);
        let of =
            |won: u64, starter: usize| format!("{} of {}", count(won), count(result.games_started[starter]));
        let blunders = result.blunders.map_or_else(|| "unknown".to_owned(), |blunders| count(blunders[side]));
        rows.push(vec![
            name.to_owned(),
            count(wins),
            of(starting, side),
            of(wins - starting, 1 - side),
            blunders,
        ]);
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

fn blunder_moves(game: &Game, agents: [&str; 2], result: &battle::Battle) -> String {
    let sides = agents.into_iter().zip(result.blunder_moves.iter().flatten());
    let tables = sides.filter(|(_, moves)| !moves.is_empty()).map(|(name, moves)| {
        let mut rows = vec![["position", "moved to", "should move to", "games"].map(str::to_owned).to_vec()];
        rows.extend(moves.iter().map(|blunder| {
            let position = game.rules().shown_text(&blunder.position);
            vec![
                position,
                blunder.losing_move.shown_result(),
                blunder.winning_move.shown_result(),
                count(blunder.games),
            ]
        }));
        format!("\nThe moves by which {name} most often threw a won game away:\n{}", text::columns(&rows))
    });
    tables.collect()
}
