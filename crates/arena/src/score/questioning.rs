//! Scores an agent question by question, in a fixed order: in batches, in any order of the piles, and with a log.

use super::accuracy::{EvalOptions, Evaluation, OnIllegal, OrderCheck, Orders};
use super::answer_log::{Answer, AnswerLog};
use super::order_check::{Pairs, Probes};
use super::scorer::{Choice, LosingChoice, Tally};
use crate::positions::candidates::fingerprint;
use crate::positions::source::PositionSource;
use agents::outside::checked_replies;
use games::agent::Agent;
use games::agent::respondent::{Reply, illegal};
use games::error::{Result, bad_input, require};
use games::parallel::Stop;
use games::rng::{Purpose, Rng, derive_seed};
use games::text;
use games::{Game, Move, PlacedMove, Position};

const MAX_BATCH: usize = 100_000;
const MAX_ORDERS: usize = 2_000_000;
/// A quarter of a log's questions are asked again before it is trusted, within these bounds.
const CONFIRMATIONS: [usize; 2] = [3, 20];

struct Question {
    /// That of its position in the source, which selects the agent's random stream.
    number: usize,
    piles: Vec<u64>,
}

pub(super) struct Questioner<'a> {
    pub agent: Box<dyn Agent + 'a>,
    pub game: &'a Game,
    pub source: &'a PositionSource<'a>,
    pub options: &'a EvalOptions,
    pub log: Option<&'a mut AnswerLog>,
    pub stop: &'a Stop,
}

/// Whether an evaluation needs this, in place of scoring the positions in parallel.
pub(super) fn is_needed(agent: &dyn Agent, options: &EvalOptions) -> bool {
    agent.respondent().is_some() || options.log.is_some() || options.orders.first() != Orders::Sorted
}

/// Whether the positions have no more than `most` orders between them.
pub(super) fn has_few_orders(game: &Game, source: &PositionSource, most: usize) -> bool {
    let mut positions = (0..source.count).filter_map(|number| source.position(number));
    positions
        .try_fold(most, |left, position| left.checked_sub(game.all_orders(&position, left)?.len()))
        .is_some()
}

pub(super) fn check(options: &EvalOptions) -> Result<()> {
    require!(
        (1..=MAX_BATCH).contains(&options.batch),
        "a batch has 1 to {} positions",
        text::count(MAX_BATCH as u64)
    );
    Ok(())
}

/// Where a position is asked in several orders, the sorted one comes first.
fn questions<'a>(
    game: &'a Game,
    source: &'a PositionSource,
    options: &'a EvalOptions,
) -> impl Iterator<Item = Question> + 'a {
    let orders_of = move |position: &Position| match options.orders {
        Orders::Auto | Orders::Sorted => vec![game.arrange(position)],
        Orders::Random => vec![game.random_order(position, &mut stream_of(position, options.seed))],
        Orders::All => {
            let (sorted, all) =
                (game.arrange(position), game.all_orders(position, MAX_ORDERS).unwrap_or_default());
            [sorted.clone()].into_iter().chain(all.into_iter().filter(|order| *order != sorted)).collect()
        }
    };
    let positions = (0..source.count).filter_map(|number| Some((number, source.position(number)?)));
    positions.flat_map(move |(number, position)| {
        orders_of(&position).into_iter().map(move |piles| Question { number, piles })
    })
}

/// Up to `count` of `items`, evenly spread, from the last one back.
fn spread<T>(items: Vec<T>, count: usize) -> impl Iterator<Item = T> {
    let step = (items.len() / count).max(1);
    items.into_iter().rev().step_by(step).take(count)
}

/// It depends on the position and not on its place in a sample, so a larger sample can reuse a log.
fn stream_of(position: &Position, seed: u64) -> Rng {
    Rng::new(derive_seed(seed, Purpose::Sampling, fingerprint(position)))
}

impl Questioner<'_> {
    pub fn score(mut self, progress: impl Fn(usize, usize)) -> Result<Evaluation> {
        let Self { game, source, options, .. } = self;
        let most = MAX_ORDERS.min(50 * MAX_ORDERS / game.piles().len());
        if options.orders == Orders::All && !has_few_orders(game, source, most) {
            return Err(bad_input!(
                "these positions have more than {} orders; use a smaller sample, or one random order of each",
                text::count(most as u64)
            ));
        }
        if let (false, Some(log)) = (self.confirm_log()?, &self.log) {
            return Err(log.of_another_model());
        }
        let mut questions = questions(game, source, options);
        let (mut tally, mut pairs, mut probes) =
            (Tally::default(), Pairs::default(), Probes::new(options.probes));
        let is_outside = self.agent.respondent().is_some();
        let probes_order = is_outside && options.check_order && options.orders.first() == Orders::Sorted;
        let (mut sorted_score, mut last_number) = (0.0, None);
        while let batch @ [.., last] = Vec::from_iter(questions.by_ref().take(options.batch)).as_slice() {
            for (question, answer) in batch.iter().zip(self.ask(batch)?) {
                let is_first_order = last_number.replace(question.number) != Some(question.number);
                self.record(&answer, &mut tally)?;
                if is_first_order {
                    sorted_score = answer.score();
                } else {
                    pairs.add(sorted_score, answer.score());
                }
                if probes_order {
                    let rng = stream_of(&Position::new(&question.piles), options.seed);
                    probes.offer(game, &question.piles, answer.score(), rng);
                }
            }
            progress(last.number + 1, source.count);
        }
        let order_check = match probes_order {
            true => self.check_order(&probes)?,
            false => pairs.result(pairs.changed() > 0).filter(|_| is_outside),
        };
        Ok(Evaluation { order_check, ..tally.finish(game, source, options)? })
    }

    fn check_order(&mut self, probes: &Probes) -> Result<Option<OrderCheck>> {
        // Only an outside agent is asked, which has no use for the number.
        let question = |piles: &[u64]| Question { number: 0, piles: piles.to_vec() };
        self.log.iter_mut().for_each(|log| log.check = Some("order".to_owned()));
        let mut scores = Vec::new();
        for batch in Vec::from_iter(probes.others().map(question)).chunks(self.options.batch) {
            scores.extend(self.ask(batch)?.iter().map(Answer::score));
        }
        probes.judge(scores, |piles| Ok(self.ask_afresh(&[&question(piles)])?[0].score()))
    }

    /// Asks some stored questions again, since the agent may not be the one that began the log. Says if it is.
    pub fn confirm_log(&mut self) -> Result<bool> {
        let Some(log) = self.log.as_deref().filter(|log| !log.is_confirmed) else { return Ok(true) };
        let all = || questions(self.game, self.source, self.options);
        let mut stored = Vec::from_iter(all().filter(|question| log.peek(&question.piles).is_some()));
        if log.may_be_finished() && stored.len() == all().count() {
            return self.log.iter_mut().try_for_each(|log| log.start_again()).map(|()| true);
        }
        // An illegal answer is what the user is the most likely to have mended.
        let is_illegal =
            |question: &Question| log.peek(&question.piles).is_some_and(|old| old.problem.is_some());
        if let Some(place) = stored.iter().position(is_illegal) {
            stored[place..].rotate_left(1);
        }
        let count = stored.len().div_ceil(4).clamp(CONFIRMATIONS[0], CONFIRMATIONS[1]);
        let chosen = Vec::from_iter(spread(Vec::from_iter(&stored), count));
        for batch in chosen.chunks(self.options.batch) {
            let fresh = self.ask_afresh(batch)?;
            let log = self.log.as_mut().expect("it was just read");
            if !fresh.iter().all(|answer| log.agrees_with(answer)) {
                return Ok(false);
            }
            log.is_confirmed = true;
        }
        Ok(true)
    }

    /// What its moves leave in a few of the positions, by which to know the same model again.
    pub fn spot_check(mut self, count: usize) -> Result<Vec<Option<Vec<u64>>>> {
        let chosen = Vec::from_iter(spread(questions(self.game, self.source, self.options).collect(), count));
        let answers =
            chosen.chunks(self.options.batch).map(|batch| self.ask(batch)).collect::<Result<Vec<_>>>()?;
        Ok(answers.into_iter().flatten().map(|answer| answer.result).collect())
    }

    /// Takes from the log what it has, and adds the rest to it.
    fn ask(&mut self, questions: &[Question]) -> Result<Vec<Answer>> {
        let logged =
            Vec::from_iter(questions.iter().map(|question| self.log.as_mut()?.reuse(&question.piles)));
        let open = questions.iter().zip(&logged).filter(|(_, old)| old.is_none()).map(|(new, _)| new);
        let fresh = self.ask_afresh(&Vec::from_iter(open))?;
        if let Some(log) = &mut self.log {
            fresh.iter().try_for_each(|answer| log.append(answer))?;
        }
        let mut fresh = fresh.into_iter();
        Ok(logged.into_iter().filter_map(|old| old.or_else(|| fresh.next())).collect())
    }

    fn ask_afresh(&mut self, questions: &[&Question]) -> Result<Vec<Answer>> {
        self.stop.check()?;
        match self.agent.respondent() {
            _ if questions.is_empty() => Ok(Vec::new()),
            Some(respondent) => {
                let shown = Vec::from_iter(questions.iter().map(|question| question.piles.clone()));
                let replies = checked_replies(respondent, self.game, &shown)?;
                Ok(shown.into_iter().zip(replies).map(|(piles, reply)| self.judge(piles, reply)).collect())
            }
            None => questions.iter().map(|question| self.ask_inside(question)).collect(),
        }
    }

    fn judge(&self, piles: Vec<u64>, Reply { text, action }: Reply) -> Answer {
        let wins = action.as_ref().is_ok_and(|&action| {
            self.source.oracle.move_wins(&self.game.rules().position_of(&piles), action)
        });
        Answer {
            result: action.as_ref().ok().and_then(|&action| result_of(self.game, &piles, action)),
            piles,
            answer: Some(text),
            tied_moves: 1,
            losing_moves: usize::from(!wins),
            problem: action.err(),
            random: false,
        }
    }

    fn ask_inside(&mut self, Question { number, piles }: &Question) -> Result<Answer> {
        let (game, position) = (self.game, self.game.rules().position_of(piles));
        let mut rng = Rng::stream(self.options.seed, Purpose::Scoring, *number as u64);
        let before = rng.clone();
        let choice = Choice::of(&mut *self.agent, game, &position, &mut rng)?;
        let is_random = choice.used_chance(before, rng);
        let LosingChoice { action, losing, tied } =
            match (choice.error(game, &self.source.oracle, &position), choice) {
                (Some(error), _) => error,
                (None, Choice::Played(action)) => LosingChoice { action, losing: 0, tied: 1 },
                (None, Choice::Tied(decision)) => LosingChoice {
                    action: decision.chosen_move(game, &position),
                    losing: 0,
                    tied: decision.tied().len(),
                },
            };
        let result = result_of(game, piles, action);
        Ok(Answer {
            piles: piles.clone(),
            answer: None,
            result,
            tied_moves: tied,
            losing_moves: losing,
            problem: None,
            random: is_random,
        })
    }

    fn record(&self, answer: &Answer, tally: &mut Tally) -> Result<()> {
        let (position, [losing, tied]) =
            (self.game.rules().position_of(&answer.piles), [answer.losing_moves, answer.tied_moves]);
        if let Some(problem) = &answer.problem {
            if self.options.on_illegal == OnIllegal::Stop {
                return Err(illegal(
                    self.game,
                    &answer.piles,
                    answer.answer.as_deref().unwrap_or_default(),
                    problem,
                ));
            }
            tally.illegal += 1;
        }
        tally.is_random |= answer.random;
        tally.record(self.game, self.source, self.options, &position, [losing, tied]);
        if let Some(result) =
            answer.result.as_ref().filter(|_| losing > 0 && tally.mistakes.len() < self.options.mistakes)
        {
            let action = PlacedMove::leaving(&answer.piles, self.game.rules(), result)?.step();
            let shown = if self.options.orders.first() == Orders::Sorted {
                self.game.rules().written(&position)
            } else {
                answer.piles.clone()
            };
            tally.mistakes.push(LosingChoice { action, losing, tied }.mistake_in(&self.source.oracle, shown));
        }
        Ok(())
    }
}

fn result_of(game: &Game, piles: &[u64], action: Move) -> Option<Vec<u64>> {
    PlacedMove::first(piles, game.rules(), action).map(|placed| placed.result)
}
