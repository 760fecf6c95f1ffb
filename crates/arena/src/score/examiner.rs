//! Scores one agent on one set of positions after another, with one log for them all.

use foldhash::HashSet;

use super::accuracy::{EvalOptions, Evaluation, OnIllegal, Orders, Sampling, SmallPositions};
use super::answer_log::{AnswerLog, Author};
use super::questioning::{self, Questioner};
use super::scorer::{Choice, score_positions};
use crate::interval::wilson;
use crate::positions::candidates::{Candidates, Strategy};
use crate::positions::source::PositionSource;
use games::Game;
use games::agent::Agent;
use games::error::Result;
use games::parallel::{Stop, Workers};
use solver::Oracle;

const SMALL_FOR_INSTANT_AGENTS: u64 = 20_000;
const SMALL_FOR_SEARCHES: u64 = 2_000;

pub struct Examiner<'a> {
    agent: &'a dyn Agent,
    pub game: &'a Game,
    stop: &'a Stop,
    log: Option<AnswerLog>,
}

impl<'a> Examiner<'a> {
    pub fn new(agent: &'a dyn Agent, game: &'a Game, options: &EvalOptions, stop: &'a Stop) -> Result<Self> {
        questioning::check(options)?;
        let version = agent.respondent().and_then(|respondent| respondent.version()).map(str::to_owned);
        let log = options.log.as_ref().map(|(path, name)| {
            AnswerLog::open(path, Author { name: name.clone(), version, seed: options.seed }, game)
        });
        Ok(Self { agent, game, stop, log: log.transpose()? })
    }

    /// How many answers the log has saved so far.
    pub fn reused(&self) -> u64 {
        self.log.as_ref().map_or(0, |log| log.reused)
    }

    /// Ends the log's evaluation. Returns how many answers it saved.
    pub fn finish(self) -> Result<u64> {
        let reused = self.reused();
        self.log.map_or(Ok(()), AnswerLog::finish).map(|()| reused)
    }

    /// What the log calls the questions from now on.
    pub(super) fn label(&mut self, check: Option<&str>) {
        self.log.iter_mut().for_each(|log| log.check = check.map(str::to_owned));
    }

    fn questioner<'b>(
        &'b mut self,
        source: &'b PositionSource<'b>,
        options: &'b EvalOptions,
    ) -> Questioner<'b> {
        let (agent, log) = (dyn_clone::clone_box(self.agent), self.log.as_mut());
        Questioner { agent, game: self.game, source, options, log, stop: self.stop }
    }

    /// With [`Orders::Auto`], an agent to which the order matters is scored again, over all orders.
    pub fn score(
        &mut self,
        source: &PositionSource,
        options: &EvalOptions,
        progress: &(impl Fn(usize, usize) + Sync),
    ) -> Result<Evaluation> {
        let (game, stop) = (self.game, self.stop);
        if !questioning::is_needed(self.agent, options) {
            let workers = Workers::new(dyn_clone::clone_box(self.agent));
            return score_positions(game, source, options, &workers, progress, |agent, position, rng| {
                stop.check()?;
                Choice::of(&mut **agent, game, position, rng)
            });
        }
        let sorted = self.questioner(source, options).score(progress)?;
        if options.orders != Orders::Auto || !sorted.order_check.as_ref().is_some_and(|check| check.matters) {
            return Ok(sorted);
        }
        let is_whole = sorted.exact && questioning::has_few_orders(game, source, options.most_orders);
        let orders = if is_whole { Orders::All } else { Orders::Random };
        // An agent that counts on the order may well answer illegally in another.
        let options = EvalOptions { orders, on_illegal: OnIllegal::Wrong, ..options.clone() };
        let over_orders = self.questioner(source, &options).score(progress)?;
        Ok(Evaluation {
            exact: is_whole,
            sampling: (!is_whole).then(|| source.sampling.unwrap_or(Sampling::Positions)),
            interval: (!is_whole).then(|| wilson(over_orders.accuracy, over_orders.positions)),
            sorted_accuracy: Some(sorted.accuracy),
            order_check: sorted.order_check,
            ..over_orders
        })
    }

    /// Whether the agent gives the answers that the log holds, to some of them.
    pub fn confirms_log(&mut self, source: &PositionSource, options: &EvalOptions) -> Result<bool> {
        self.questioner(source, options).confirm_log()
    }

    /// What the agent's moves leave in `count` of the positions, by which to know the same model again.
    pub fn spot_check(
        &mut self,
        source: &PositionSource,
        options: &EvalOptions,
        count: usize,
    ) -> Result<Vec<Option<Vec<u64>>>> {
        self.questioner(source, options).spot_check(count)
    }

    /// Scores the positions with the fewest sticks and piles. An agent that is not instant gets at most `most` of them.
    pub(super) fn score_small_positions(
        &mut self,
        oracle: &Oracle,
        most: u64,
        options: &EvalOptions,
    ) -> Result<Option<SmallPositions>> {
        let game = self.game;
        let budget = if self.agent.is_instant_on(game) {
            SMALL_FOR_INSTANT_AGENTS
        } else {
            most.min(SMALL_FOR_SEARCHES)
        };
        let (candidates, strategies) = (Candidates::new(game, oracle, options.seed)?, Strategy::small(game));
        let (mut positions, mut seen) = (Vec::new(), HashSet::default());
        for &strategy in strategies {
            positions.extend(candidates.of(strategy, budget / strategies.len() as u64, &mut seen));
        }
        positions.retain(|position| options.exclude.as_ref().is_none_or(|board| !board.reach()(position)));
        if positions.is_empty() {
            return Ok(None);
        }
        positions.sort_by_key(|position| (game.rules().size(position), position.piles().len()));
        let source = PositionSource::listed(game, oracle, positions);
        self.label(Some("small"));
        let Evaluation { accuracy, positions, wrong_positions, mistakes, strata, .. } =
            self.score(&source, options, &|_, _| ())?;
        Ok(Some(SmallPositions { accuracy, positions, wrong_positions, mistakes, strata }))
    }
}

impl Evaluation {
    /// The options for further positions, once this has settled whether the order matters.
    pub(super) fn options_for_more(&self, options: &EvalOptions) -> EvalOptions {
        let settled = EvalOptions { check_order: false, ..options.clone() };
        match self.sorted_accuracy {
            Some(_) => EvalOptions { orders: Orders::Random, on_illegal: OnIllegal::Wrong, ..settled },
            None => settled,
        }
    }
}
