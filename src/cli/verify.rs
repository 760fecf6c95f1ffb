//! `nim-arena verify`.

use clap::Args;

use super::options::{GameFlags, heading};
use super::output::{Output, Progress};
use arena::roster::agent_help;
use arena::verify::report::{Exploit, Verdict, Verification};
use arena::verify::{VerifyOptions, verify_until};
use games::Game;
use games::error::Result;
use games::parallel::Stop;
use games::text::{self, count, percent};

/// A longer game is shown only this many moves to each side of the error.
const MOVES_SHOWN: usize = 12;

#[derive(Args)]
pub(super) struct VerifyCommand {
    #[arg(help = agent_help())]
    agent: String,
    /// How many positions each strategy of the hunt may try; a board of up to 75 times as many is checked in full
    /// [default: 100000, or 2000 for an agent that searches]
    #[arg(long, value_name = "N")]
    budget: Option<u64>,
    /// Seeds the hunt and the agent's searches
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    game: GameFlags,
}

impl VerifyCommand {
    pub fn run(self, output: &Output, stop: &Stop) -> Result<()> {
        let options = VerifyOptions { seed: self.seed, budget: self.budget };
        options.check().map_err(|cause| cause.within("--budget"))?;
        let (game, entrants) = self.game.with_agents([&self.agent], Some(stop))?;
        let found = {
            let progress = Progress::of("positions");
            verify_until(&*entrants[0].agent, &game, &options, stop, &|done| progress.show(done, None))?
        };
        output.finish(&entrants[0].about(&game, &found), || {
            let parts = [
                Some(verdict(&game, &self.agent, &found)),
                found.assumes.as_ref().map(|assumed| format!("This assumes that {assumed}.")),
                trials(&game, &self.agent, &found),
                win_chance(&found),
                Some(tried(&found)),
                found.exploit.as_ref().map(|exploit| exploiting_game(&game, exploit)),
            ];
            heading(&game, &entrants) + &text::join(parts.into_iter().flatten(), "\n")
        })
    }
}

fn verdict(game: &Game, agent: &str, found: &Verification) -> String {
    let checked = count(found.checked);
    match (&found.mistake, found.verdict) {
        (Some(mistake), _) => format!(
            "Refuted: at {}, {agent} {} to {}, which loses. Moving to {} wins.\nThat is the smallest counterexample{}.",
            game.rules().shown_text(&mistake.position),
            if mistake.share == 0.0 && found.trials.is_none() { "moves" } else { "may move" },
            game.rules().shown(&mistake.losing_move.result),
            game.rules().shown(&mistake.winning_move.result),
            if found.exhaustive { " on this board" } else { " that was found" }
        ),
        (None, Verdict::Proved) if found.exhaustive => {
            format!("Proved: {agent} plays a winning move in all {checked} winning positions.")
        }
        (None, Verdict::Proved) => format!(
            "Proved for games from the start: moving first or second, {agent} throws no won position away in any \
             line of play.\nPositions that its own play never reaches were not all checked."
        ),
        (None, _) => format!(
            "Unrefuted: {agent} made no error in {checked} winning positions.\nThat is no proof, because {}.",
            found.reason.as_deref().unwrap_or_default()
        ),
    }
}

fn trials(game: &Game, agent: &str, found: &Verification) -> Option<String> {
    let (trials, mistake) = found.trials.as_ref().zip(found.mistake.as_ref())?;
    let command = trials.seed.map(|seed| {
        let [agent, rules, position] = [agent, &game.rules().to_string(), &mistake.position].map(text::shell_word);
        format!("\nTo see it: nim-arena analyze {agent} --rules {rules} --play {} --position {position} --seed {seed}", game.play())
    });
    Some(trials.describe() + &command.unwrap_or_default())
}

fn win_chance(found: &Verification) -> Option<String> {
    Some(format!(
        "Moving {}, which is the winning side, it wins {} of games against the opponent that exploits it best.",
        if found.start_is_won { "first" } else { "second" },
        match found.win_chance? {
            chance if chance > 0.0 && chance < 0.001 => "under 0.1%".to_owned(),
            chance => percent(chance),
        }
    ))
}

fn tried(found: &Verification) -> String {
    let mut rows = vec![["tried", "winning positions", "wrong"].map(str::to_owned).to_vec()];
    rows.extend(found.tried.iter().map(|attempt| {
        vec![attempt.strategy.clone(), count(attempt.positions), count(attempt.wrong_positions)]
    }));
    text::columns(&rows)
}

fn exploiting_game(game: &Game, exploit: &Exploit) -> String {
    let from = if exploit.position == game.position() { "the start" } else { "the counterexample" };
    let mut lines =
        vec![format!("A game that it loses from {from}, {}:", game.rules().shown_text(&exploit.position))];
    for (number, placed) in exploit.moves.iter().enumerate() {
        let mover = if number % 2 == exploit.blunder % 2 { "agent" } else { "opponent" };
        let remark = if number == exploit.blunder { "  <- throws the win away" } else { "" };
        let left = Vec::from_iter(placed.result.iter().copied().filter(|&pile| pile > 0));
        match number.abs_diff(exploit.blunder) {
            ..=MOVES_SHOWN => lines.push(format!(
                "  {:>4}. {mover:<8} leaves {}{remark}",
                number + 1,
                game.rules().shown(&left)
            )),
            far if far == MOVES_SHOWN + 1 => lines.push("        ... (--json lists every move)".to_owned()),
            _ => {}
        }
    }
    lines.join("\n")
}
