//! `nim-arena play`.

use std::io::BufRead;

use clap::Args;
use serde_json::json;

use super::options::{AGENT_HELP, Entrant, GameFlags, heading};
use super::output::Output;
use super::sticks;
use crate::error::{Error, Result, bad_input, require};
use crate::game::{Game, Move, PlacedMove, Position, parse_numbers};
use crate::rng::Rng;
use crate::text::{self, keywords};
use crate::theory::solve;

keywords! {
    enum Side {
        Human = "human",
        Agent = "agent",
    }
}

#[derive(Args)]
pub(super) struct Play {
    #[arg(help = AGENT_HELP)]
    agent: String,
    /// Who moves first: human or agent
    #[arg(long, value_name = "SIDE", default_value_t = Side::Human)]
    first: Side,
    /// Seeds the agent
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    game: GameFlags,
}

const HELP: &str = "Type a pile and how many to take, such as `1 3`. Or: hint, undo, help, quit.\n";

struct Sitting<'a> {
    game: &'a Game,
    output: &'a Output,
    piles: Vec<u64>,
    /// The piles before each of the person's moves.
    earlier: Vec<Vec<u64>>,
}

impl Play {
    pub fn run(self, output: &Output) -> Result<()> {
        let (game, mut entrants) = self.game.with_agents([&self.agent])?;
        require!(!game.is_over(&game.start()), "{game} has no first move; use larger piles");
        output.show(format!("{}{HELP}\n{}\n", heading(&game, &entrants), sticks::draw(game.piles())))?;
        let mut sitting = Sitting { game: &game, output, piles: game.piles().to_vec(), earlier: Vec::new() };
        let winner = sitting.play(&mut entrants[0], self.first, &mut Rng::new(self.seed))?;
        output.finish(&json!({ "game": game, "agent": self.agent, "winner": winner }), || match winner {
            Some(Side::Human) => "You win.".to_owned(),
            Some(Side::Agent) => format!("{} wins.", self.agent),
            None => "The game was left unfinished.".to_owned(),
        })
    }
}

impl Sitting<'_> {
    /// The winner, or none if the person leaves.
    fn play(&mut self, opponent: &mut Entrant, mut mover: Side, rng: &mut Rng) -> Result<Option<Side>> {
        let other = |side| if side == Side::Human { Side::Agent } else { Side::Human };
        while !self.game.is_over(&Position::new(&self.piles)) {
            let (who, placed) = if mover == Side::Human {
                let Some(placed) = self.ask()? else { return Ok(None) };
                self.earlier.push(self.piles.clone());
                ("You take".to_owned(), placed)
            } else {
                let step = opponent.agent.choose(self.game, &Position::new(&self.piles), rng)?;
                (
                    format!("{} takes", opponent.name),
                    PlacedMove::first(&self.piles, step).expect("built-in agents move legally"),
                )
            };
            self.output.show(format!(
                "{who} {} from pile {}.\n{}\n",
                placed.take,
                placed.pile,
                sticks::draw(&placed.result)
            ))?;
            (self.piles, mover) = (placed.result, other(mover));
        }
        Ok(Some(if self.game.play().end_value() > 0 { mover } else { other(mover) }))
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
                "hint" | "h" => self.hint()?,
                "undo" | "u" => self.undo(),
                "help" | "?" | "" => HELP.to_owned(),
                _ => match self.parse_move(&typed) {
                    Ok(placed) => return Ok(Some(placed)),
                    Err(problem) => format!("That is not a move: {problem}.\n{HELP}"),
                },
            };
            self.output.show(reply)?;
        }
    }

    fn parse_move(&self, typed: &str) -> Result<PlacedMove> {
        let &[pile, take] = parse_numbers(typed)?.as_slice() else {
            return Err(bad_input!("it needs two numbers"));
        };
        let size = usize::try_from(pile).ok().and_then(|pile| self.piles.get(pile));
        let &size = size.ok_or_else(|| bad_input!("the piles are numbered 0 to {}", self.piles.len() - 1))?;
        require!(size > 0, "pile {pile} is empty");
        require!((1..=size).contains(&take), "take 1 to {size} from pile {pile}");
        Ok(PlacedMove::at(&self.piles, pile as usize, Move::leaving(size, size - take, 0)))
    }

    fn hint(&self) -> Result<String> {
        let now = Game::new(&self.piles, self.game.play(), self.game.rules().clone())?;
        Ok(match solve(&now)?.winning_moves.first() {
            Some(step) => format!("Hint: {step}.\n"),
            None => "Hint: every move loses against best play, so hope for a mistake.\n".to_owned(),
        })
    }

    fn undo(&mut self) -> String {
        let Some(piles) = self.earlier.pop() else {
            return "There is no move of yours to undo.\n".to_owned();
        };
        self.piles = piles;
        format!("Your last move and the reply are undone.\n{}\n", sticks::draw(&self.piles))
    }
}
