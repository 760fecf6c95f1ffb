//! Scores an agent question by question, in a fixed order: in batches, in any order of the piles, and with a log.

use super::accuracy::{EvalOptions, Evaluation, OnIllegal, OrderCheck, Orders};
use super::answer_log::{Answer, AnswerLog};
use super::scorer::{Choice, LosingChoice, Tally};
use crate::agents::Agent;
use crate::agents::outside::checked_replies;
use crate::agents::respondent::{Reply, illegal};
use crate::arena::positions::candidates::fingerprint;
use crate::arena::positions::source::PositionSource;
use crate::error::{Result, bad_input, require};
use crate::game::{Game, Move, PlacedMove, Position};
use crate::parallel::Stop;
use crate::rng::{Purpose, Rng, derive_seed};
use crate::text;

const MAX_BATCH: usize = 100_000;
const MAX_ORDERS: usize = 2_000_000;
/// The most other orders that the check of the order tries, and the most of those that it asks about again.
const PROBES: usize = 200;
const REPEATS: usize = 20;

struct Question {
    /// That of its position in the source, which selects the agent's random stream.
    number: usize,
    piles: Vec<u64>,
}

struct Questioner<'a> {
    agent: Box<dyn Agent + 'a>,
    game: &'a Game,
    source: &'a PositionSource<'a>,
    options: &'a EvalOptions,
    log: Option<AnswerLog>,
    stop: &'a Stop,
}

/// Whether an evaluation needs this, in place of scoring the positions in parallel.
pub(crate) fn is_needed(agent: &dyn Agent, options: &EvalOptions) -> bool {
    agent.respondent().is_some() || options.log.is_some() || options.orders != Orders::Sorted
}

pub(crate) fn score(
    agent: &dyn Agent,
    game: &Game,
    source: &PositionSource,
    options: &EvalOptions,
    stop: &Stop,
    progress: impl Fn(usize, usize),
) -> Result<Evaluation> {
    require!(
        (1..=MAX_BATCH).contains(&options.batch),
        "a batch has 1 to {} positions",
        text::count(MAX_BATCH as u64)
    );
    let mut questions = questions(game, source, options)?;
    let log = options.log.as_ref().map(|(path, name)| AnswerLog::open(path, name, game)).transpose()?;
    let mut questioner = Questioner { agent: dyn_clone::clone_box(agent), game, source, options, log, stop };
    let (mut tally, mut pairs, mut probes) = (Tally::default(), Pairs::default(), Vec::new());
    let is_outside = agent.respondent().is_some();
    let probes_order =
        is_outside && options.check_order && options.orders == Orders::Sorted && options.log.is_none();
    let (mut sorted_score, mut last_number) = (0.0, None);
    while let batch @ [.., last] = Vec::from_iter(questions.by_ref().take(options.batch)).as_slice() {
        for (question, answer) in batch.iter().zip(questioner.ask(batch)?) {
            let is_first_order = last_number.replace(question.number) != Some(question.number);
            questioner.record(&answer, &mut tally)?;
            if is_first_order {
                sorted_score = answer.score();
            } else {
                pairs.add(sorted_score, answer.score());
            }
            if probes_order {
                questioner.offer_probe(&mut probes, question, answer.score());
            }
        }
        progress(last.number + 1, source.count);
    }
    let order_check = match options.orders {
        _ if probes_order => questioner.check_order(probes)?,
        _ => pairs.result(pairs.changed() > 0).filter(|_| is_outside),
    };
    Ok(Evaluation { order_check, ..tally.finish(game, source, options)? })
}

/// Where a position is asked in several orders, the sorted one comes first.
fn questions<'a>(
    game: &'a Game,
    source: &'a PositionSource,
    options: &'a EvalOptions,
) -> Result<impl Iterator<Item = Question> + 'a> {
    let positions = || (0..source.count).filter_map(|number| Some((number, source.position(number)?)));
    if options.orders == Orders::All {
        let most = MAX_ORDERS.min(50 * MAX_ORDERS / game.piles().len());
        positions().try_fold(most, |left, (_, position)| left.checked_sub(game.all_orders(&position, left)?.len())).ok_or_else(|| {
            bad_input!(
                "these positions have more than {} orders; use a smaller sample, or one random order of each",
                text::count(most as u64)
            )
        })?;
    }
    let orders_of = move |position: &Position| match options.orders {
        Orders::Sorted => vec![game.arrange(position)],
        Orders::Random => vec![game.random_order(position, &mut stream_of(position, options.seed))],
        Orders::All => {
            let (sorted, all) =
                (game.arrange(position), game.all_orders(position, MAX_ORDERS).unwrap_or_default());
            [sorted.clone()].into_iter().chain(all.into_iter().filter(|order| *order != sorted)).collect()
        }
    };
    Ok(positions().flat_map(move |(number, position)| {
        orders_of(&position).into_iter().map(move |piles| Question { number, piles })
    }))
}

/// It depends on the position and not on its place in a sample, so a larger sample can reuse a log.
fn stream_of(position: &Position, seed: u64) -> Rng {
    Rng::new(derive_seed(seed, Purpose::Sampling, fingerprint(position)))
}

/// A position in its sorted order and in another, with its score in the sorted one.
struct Probe {
    /// The probes of the lowest ranks are kept, which makes them a random sample.
    rank: u64,
    orders: [Question; 2],
    sorted_score: f64,
}

impl Questioner<'_> {
    fn ask(&mut self, questions: &[Question]) -> Result<Vec<Answer>> {
        self.stop.check()?;
        let logged = Vec::from_iter(
            questions.iter().map(|question| self.log.as_ref()?.find(&question.piles).cloned()),
        );
        let open = Vec::from_iter(
            questions.iter().zip(&logged).filter(|(_, old)| old.is_none()).map(|(new, _)| new),
        );
        let fresh: Vec<Answer> = match self.agent.respondent() {
            _ if open.is_empty() => Vec::new(),
            Some(respondent) => {
                let shown = Vec::from_iter(open.iter().map(|question| question.piles.clone()));
                let replies = checked_replies(respondent, self.game, &shown)?;
                shown.into_iter().zip(replies).map(|(piles, reply)| self.judge(piles, reply)).collect()
            }
            None => open.into_iter().map(|question| self.ask_inside(question)).collect::<Result<_>>()?,
        };
        if let Some(log) = &mut self.log {
            fresh.iter().try_for_each(|answer| log.append(answer))?;
        }
        let mut fresh = fresh.into_iter();
        Ok(logged.into_iter().filter_map(|old| old.or_else(|| fresh.next())).collect())
    }

    fn judge(&self, piles: Vec<u64>, Reply { text, action }: Reply) -> Answer {
        let wins =
            action.as_ref().is_ok_and(|&action| self.source.oracle.move_wins(&Position::new(&piles), action));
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
        let (game, position) = (self.game, Position::new(piles));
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
            (Position::new(&answer.piles), [answer.losing_moves, answer.tied_moves]);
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
            let shown = if self.options.orders == Orders::Sorted {
                self.game.rules().written(&position)
            } else {
                answer.piles.clone()
            };
            tally.mistakes.push(LosingChoice { action, losing, tied }.mistake_in(&self.source.oracle, shown));
        }
        Ok(())
    }

    fn offer_probe(&self, probes: &mut Vec<Probe>, sorted: &Question, sorted_score: f64) {
        let position = Position::new(&sorted.piles);
        let mut rng = stream_of(&position, self.options.seed);
        let rank = rng.up_to(u64::MAX - 1);
        if probes.get(PROBES - 1).is_some_and(|last| last.rank < rank) {
            return;
        }
        if let Some(other) =
            (0..8).map(|_| self.game.random_order(&position, &mut rng)).find(|order| *order != sorted.piles)
        {
            let orders = [sorted.piles.clone(), other].map(|piles| Question { number: sorted.number, piles });
            probes.insert(
                probes.partition_point(|probe| probe.rank < rank),
                Probe { rank, orders, sorted_score },
            );
            probes.truncate(PROBES);
        }
    }

    /// An agent that plays at random also changes its results, but does not repeat them when it is asked again.
    fn check_order(&mut self, probes: Vec<Probe>) -> Result<Option<OrderCheck>> {
        let (mut pairs, mut changed) = (Pairs::default(), Vec::new());
        for batch in probes.chunks(self.options.batch) {
            let others = batch.iter().map(|probe| Question {
                number: probe.orders[1].number,
                piles: probe.orders[1].piles.clone(),
            });
            for (probe, other) in batch.iter().zip(self.ask(&Vec::from_iter(others))?) {
                pairs.add(probe.sorted_score, other.score());
                changed.extend((probe.sorted_score != other.score()).then(|| (probe, other.score())));
            }
        }
        let mut is_repeated = !changed.is_empty();
        for (probe, other_score) in changed.into_iter().take(REPEATS) {
            for (order, score) in probe.orders.iter().zip([probe.sorted_score, other_score]) {
                is_repeated = is_repeated && self.ask(std::slice::from_ref(order))?[0].score() == score;
            }
        }
        Ok(pairs.result(is_repeated || pairs.is_one_sided()))
    }
}

fn result_of(game: &Game, piles: &[u64], action: Move) -> Option<Vec<u64>> {
    PlacedMove::first(piles, game.rules(), action).map(|placed| placed.result)
}

/// Scores in the sorted order of a position and in another.
#[derive(Default)]
struct Pairs {
    count: u64,
    sums: [f64; 2],
    /// How often the sorted order did better, and how often the other did.
    better: [u64; 2],
}

impl Pairs {
    fn add(&mut self, sorted: f64, other: f64) {
        self.count += 1;
        self.sums = [self.sums[0] + sorted, self.sums[1] + other];
        self.better =
            [self.better[0] + u64::from(sorted > other), self.better[1] + u64::from(other > sorted)];
    }

    fn changed(&self) -> u64 {
        self.better[0] + self.better[1]
    }

    /// McNemar's test at 1%.
    fn is_one_sided(&self) -> bool {
        self.better[0].abs_diff(self.better[1]) as f64 > 2.58 * (self.changed() as f64).sqrt()
    }

    fn result(&self, matters: bool) -> Option<OrderCheck> {
        let [sorted_accuracy, other_accuracy] = self.sums.map(|sum| sum / self.count as f64);
        let (orders, changed) = (self.count, self.changed());
        (orders > 0).then_some(OrderCheck { orders, sorted_accuracy, other_accuracy, changed, matters })
    }
}
