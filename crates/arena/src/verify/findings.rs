//! What a verification has found so far.

use super::report::Attempt;
use crate::score::scorer::{Choice, LosingChoice};
use games::agent::Agent;
use games::{Move, Position, Rules};

pub(super) struct Answer {
    pub choice: Choice,
    /// Whether the player to move wins with perfect play.
    pub is_won: bool,
    /// Set if the position is won, and the agent may play a losing move.
    pub error: Option<LosingChoice>,
    /// The order of the piles in which an outside agent made that error, unless it is the usual one.
    pub shown: Option<Vec<u64>>,
    /// Whether an outside agent's move depends on the order, or on chance.
    pub varies: bool,
    /// Why the agent might also play other moves here.
    pub doubt: Option<&'static str>,
}

pub(super) struct Findings<'a> {
    pub tried: Vec<Attempt>,
    /// The counterexample with the fewest sticks, and then the fewest piles.
    pub smallest: Option<(Position, LosingChoice)>,
    /// The order of its piles in which an outside agent errs there, unless it is the usual one.
    pub shown: Option<Vec<u64>>,
    /// Whether an outside agent played several moves in one position. Nothing then says how likely each is in a game.
    pub varies: bool,
    /// Why the agent might play other moves than those that were checked.
    pub doubt: Option<&'static str>,
    /// The chance that the best exploiting opponent beats it from the start, when it has the winning side.
    pub loss_chance: Option<f64>,
    /// The moves of such a game, up to and including the agent's error.
    pub line: Option<Vec<Move>>,
    rules: &'a Rules,
    progress: &'a dyn Fn(u64),
}

impl<'a> Findings<'a> {
    pub fn new(agent: &dyn Agent, rules: &'a Rules, progress: &'a dyn Fn(u64)) -> Self {
        let doubt =
            agent.adapts().then_some("the agent adapts to its opponent, and was checked before it had");
        Self {
            tried: Vec::new(),
            smallest: None,
            shown: None,
            varies: false,
            doubt,
            loss_chance: None,
            line: None,
            rules,
            progress,
        }
    }

    pub fn checked(&self) -> u64 {
        self.tried.iter().map(|attempt| attempt.positions).sum()
    }

    /// The counterexample's piles, as they must be shown to the agent.
    pub fn counterexample(&self) -> Option<(Vec<u64>, LosingChoice)> {
        let (position, error) = self.smallest.as_ref()?;
        Some((self.shown.clone().unwrap_or_else(|| self.rules.written(position)), *error))
    }

    /// What is recorded from now on counts toward `strategy`.
    pub fn begin(&mut self, strategy: &str) {
        self.tried.push(Attempt { strategy: strategy.to_owned(), positions: 0, wrong_positions: 0 });
    }

    /// Takes in an answer, and counts it if its position is won and new.
    pub fn record(&mut self, position: &Position, answer: &Answer, is_new: bool) {
        self.doubt = self.doubt.or(answer.doubt);
        self.varies |= answer.varies;
        if answer.is_won && is_new {
            let attempt = self.tried.last_mut().expect("a strategy has begun");
            attempt.positions += 1;
            attempt.wrong_positions += u64::from(answer.error.is_some());
            if attempt.positions.is_multiple_of(256) {
                (self.progress)(self.checked());
            }
        }
        if let Some(error) = answer.error
            && self
                .smallest
                .as_ref()
                .is_none_or(|(smallest, _)| size(self.rules, position) < size(self.rules, smallest))
        {
            (self.smallest, self.shown) = (Some((position.clone(), error)), answer.shown.clone());
        }
    }
}

fn size<'a>(rules: &Rules, position: &'a Position) -> (u128, usize, &'a Position) {
    (
        if rules.is_textual() { rules.size(position) } else { position.sticks() },
        position.piles().len(),
        position,
    )
}
