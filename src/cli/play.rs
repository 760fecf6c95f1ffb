//! `nim-arena play`.

use std::io::BufRead;
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum, value_parser};
use serde::Serialize;
use serde_json::json;

use super::options::{GameFlags, heading};
use super::output::{Output, note};
use arena::live_game::LiveGame;
use arena::roster::agent_help;
use games::error::{Error, Result, bad_input};
use games::rng::Rng;
use games::text;
use games::{PlacedMove, Rules};
use solver::solve_with_progress;

const HINT_TIME: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, PartialEq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
enum Side {
    Human,
    Agent,
}

#[derive(Args)]
pub(super) struct PlayCommand {
    #[arg(help = agent_help())]
    agent: String,
    /// Who moves first
    #[arg(long, value_name = "SIDE", default_value = "human", ignore_case = true)]
    first: Side,
    /// How many games to play. An adaptive agent remembers your errors from one to the next
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
    games: u64,
    /// Seeds the agent
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    game: GameFlags,
}

fn help(rules: &Rules) -> String {
    format!("{}\nOr type moves, hint, undo, help or quit.\n", rules.description().typing)
}

/// The person's side of one game.
struct Prompt<'a, 'game> {
    live: &'a mut LiveGame<'game>,
    output: &'a Output,
}

impl PlayCommand {
    pub fn run(self, output: &Output) -> Result<()> {
        let (game, entrants) = self.game.with_agents([&self.agent], None)?;
        game.check_playable()?;
        output.show(format!("{}{}\n", heading(&game, &entrants), help(game.rules())))?;
        let [opponent] = entrants;
        if opponent.agent.adapts() && self.games == 1 {
            note(format!(
                "warning: {} adapts from one game to the next; play several with --games N",
                self.agent
            ));
        }
        let agent_starts = self.first == Side::Agent;
        let mut live = LiveGame::new(&game, opponent.agent, agent_starts);
        let mut rng = Rng::new(self.seed);
        let (mut winner, mut winners) = (None, Vec::new());
        for number in 1..=self.games {
            if number > 1 {
                output.show(format!("{}\n\nGame {number} of {}.\n", self.verdict(winner), self.games))?;
            }
            winner = Prompt { live: &mut live, output }.play(&self.agent, &mut rng)?;
            live = live.rematch(agent_starts);
            let Some(side) = winner else { break };
            winners.push(side);
        }
        output.finish(
            &json!({ "game": game, "agent": self.agent, "winner": winner, "winners": winners }),
            || {
                let won = winners.iter().filter(|&&side| side == Side::Human).count();
                match self.games {
                    1 => self.verdict(winner),
                    _ => format!("{}\nYou won {won} of {}.", self.verdict(winner), winners.len()),
                }
            },
        )
    }

    fn verdict(&self, winner: Option<Side>) -> String {
        match winner {
            Some(Side::Human) => "You win.".to_owned(),
            Some(Side::Agent) => format!("{} wins.", self.agent),
            None => "The game was left unfinished.".to_owned(),
        }
    }
}

impl Prompt<'_, '_> {
    /// Returns the winner, or none if the person leaves.
    fn play(&mut self, agents_name: &str, rng: &mut Rng) -> Result<Option<Side>> {
        self.output.show(format!("{}\n", self.drawing()))?;
        while self.live.agent_won().is_none() {
            let told = if self.live.is_agents_turn() {
                format!("{agents_name} {}", self.live.play_agents_move(rng)?.as_predicate("s"))
            } else {
                let Some(placed) = self.ask()? else { return Ok(None) };
                self.live.play_outside_move(&placed);
                format!("You {}", placed.as_predicate(""))
            };
            self.output.show(format!("{told}.\n{}\n", self.drawing()))?;
        }
        Ok(self.live.agent_won().map(|agent_won| if agent_won { Side::Agent } else { Side::Human }))
    }

    /// Asks until it has a legal move, or none if the person leaves.
    fn ask(&mut self) -> Result<Option<PlacedMove>> {
        loop {
            self.output.show("Your move: ")?;
            let mut line = Vec::new();
            let read = std::io::stdin().lock().read_until(b'\n', &mut line);
            if read.map_err(|cause| Error::Failed(format!("cannot read your move: {cause}")))? == 0 {
                return self.output.show("\n").map(|()| None);
            }
            let typed = String::from_utf8_lossy(&line);
            let reply = match text::fold(&typed).as_str() {
                "quit" | "q" | "exit" => return Ok(None),
                "hint" | "h" => {
                    self.hint().unwrap_or_else(|cause| format!("There is no hint yet: {cause}.\n"))
                }
                "moves" | "m" => {
                    self.list_moves().unwrap_or_else(|cause| format!("There is no list: {cause}.\n"))
                }
                "undo" | "u" => self.undo(),
                "help" | "?" | "" => help(self.live.game().rules()),
                _ => match self.parse_move(&typed) {
                    Ok(placed) => return Ok(Some(placed)),
                    Err(problem) => format!("That is not a move: {problem}.\nType moves for a list.\n"),
                },
            };
            self.output.show(reply)?;
        }
    }

    fn drawing(&self) -> String {
        self.live.game().rules().notation().draw(self.live.piles())
    }

    fn moves(&self) -> Result<Vec<PlacedMove>> {
        self.live.game().with_piles(self.live.piles())?.placed_moves()
    }

    fn list_moves(&self) -> Result<String> {
        Ok(self
            .moves()?
            .iter()
            .zip(1..)
            .map(|(placed, number)| format!("  #{number}: {placed}\n"))
            .collect::<String>()
            + "Type one's number, such as #1.\n")
    }

    fn parse_move(&self, typed: &str) -> Result<PlacedMove> {
        let Some(number) = typed.trim().strip_prefix('#').and_then(|number| number.parse::<usize>().ok())
        else {
            return PlacedMove::typed(self.live.piles(), self.live.game().rules(), typed.trim()).or_else(
                |cause| {
                    let is_its_line =
                        |placed: &PlacedMove| text::fold(&placed.to_string()) == text::fold(typed);
                    self.moves().unwrap_or_default().into_iter().find(is_its_line).ok_or(cause)
                },
            );
        };
        self.moves()?
            .into_iter()
            .nth(number.wrapping_sub(1))
            .ok_or_else(|| bad_input!("`moves` lists no #{number}"))
    }

    fn hint(&self) -> Result<String> {
        let now = self.live.game().with_piles(self.live.piles())?;
        let started = Instant::now();
        let solution =
            solve_with_progress(&now, |_| started.elapsed() < HINT_TIME).map_err(|cause| match cause {
                Error::Stopped => {
                    bad_input!("the position takes more than {} s to solve", HINT_TIME.as_secs())
                }
                other => other,
            })?;
        Ok(match solution.winning_moves.first() {
            Some(action) => format!("Hint: {action}.\n"),
            None => "Hint: every move loses against best play, so hope for a mistake.\n".to_owned(),
        })
    }

    fn undo(&mut self) -> String {
        if !self.live.undo() {
            return "There is no move of yours to undo.\n".to_owned();
        }
        format!("Your last move and the reply are undone.\n{}\n", self.drawing())
    }
}
