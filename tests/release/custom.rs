//! Rules, agents and learners that a client defines, and the released brains for such rules.

use std::sync::Arc;

use nim_arena::{
    Agent, Brain, Config, CustomLearner, Decision, Error, EvalOptions, Game, OnIllegal, OrderCheck, Orders,
    Play, Position, Recipe, Reply, Respondent, Result, Rng, Rules, Study, Training, evaluate, load_agent,
    outside_agent, solve, train,
};

use crate::program::Workspace;

/// Implements only what an agent must.
#[derive(Clone)]
struct Greedy;

impl Agent for Greedy {
    fn decide(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Decision> {
        Decision::from_scores(
            game.moves(position)?.iter().map(|one| one.take() as f32 / 100.0).collect(),
            rng,
        )
    }
}

#[test]
fn custom_rules_open_their_released_brains() -> Result<()> {
    let level = Rules::custom("level", |piles: &[u64]| {
        Ok(vec![piles.iter().map(|pile| pile - 1).collect(), piles[..piles.len() - 1].to_vec()])
    })?;
    let halves = Rules::custom_sum("halves", |pile: u64| Ok(vec![vec![pile - 1], vec![pile / 2, pile / 3]]))?;
    assert_eq!(solve(&Game::new(&[2], Play::Normal, halves.clone())?)?.nim_value, Some(0));
    let workspace = Workspace::new();
    for (rules, name) in [(level, "custom"), (halves, "custom-net")] {
        let brain = Brain::load(workspace.path(&format!("brain-v1-{name}.zip")))?;
        assert_eq!(brain.config().game().rules(), &rules);
        crate::stored::assert_scores_as_recorded(&brain);
    }
    Ok(())
}

/// Takes two from the first pile that it is shown, whether or not it can.
struct TakesTwo;

impl Respondent for TakesTwo {
    fn answer(&self, game: &Game, questions: &[Vec<u64>]) -> Result<Vec<Reply>> {
        let reply = |piles: &Vec<u64>| {
            let found = Game::new(piles, game.play(), game.rules().clone())?.find_move(0, 2, 0);
            Ok(Reply::new("two".to_owned(), found.map(|placed| placed.step()).map_err(|why| why.to_string())))
        };
        questions.iter().map(reply).collect()
    }
}

#[test]
fn a_respondent_is_scored_in_every_order_with_a_log() -> Result<()> {
    let (agent, game, workspace) = (
        outside_agent(Arc::new(TakesTwo)),
        Game::new(&[2, 3], Play::Normal, Rules::nim())?,
        Workspace::new(),
    );
    assert!(agent.respondent().is_some() && Greedy.respondent().is_none());
    let mut options = EvalOptions::default();
    assert_eq!((options.orders, options.on_illegal), (Orders::Auto, OnIllegal::Stop));
    assert!(
        matches!(evaluate(&*agent, &game, &options), Err(Error::Illegal { piles, .. }) if piles.contains(&1))
    );

    (options.on_illegal, options.check_order, options.batch) = (OnIllegal::Wrong, true, 2usize);
    let checked = evaluate(&*agent, &game, &options)?;
    let order_check = checked.order_check.unwrap();
    let OrderCheck { orders, sorted_accuracy, other_accuracy, changed, matters, .. } = order_check;
    assert!(checked.illegal > 0u64 && orders >= changed && changed > 0u64);
    assert!(sorted_accuracy < 1f64 && other_accuracy < 1f64 && matters == order_check.warning().is_some());

    options.log = Some((workspace.path("asked.jsonl"), Recipe::identity("cmd:two")?));
    for orders in [Orders::All, Orders::Random] {
        (options.orders, options.check_order) = (orders, false);
        assert_eq!(evaluate(&*agent, &game, &options)?.orders, orders);
    }
    assert!(workspace.path("asked.jsonl").is_file());
    Ok(())
}

/// Plays perfectly once it has trained at all.
struct Sudden(u64);

impl CustomLearner for Sudden {
    fn train(&mut self, episodes: u64) -> Result<()> {
        self.0 += episodes;
        Ok(())
    }

    fn agent(&self, game: &Game) -> Result<Box<dyn Agent>> {
        if self.0 == 0 { Ok(Box::new(Greedy)) } else { load_agent("optimal", game) }
    }
}

#[test]
fn a_study_takes_a_custom_learner() -> Result<()> {
    let workspace = Workspace::new();
    let mut study = Study::from_file(workspace.path("configs-v1/study-small.toml"))?;
    study.add_learner("sudden", "1", |_: &Game, _: u64| Ok(Box::new(Sudden(0))))?;
    let cells = study.run(workspace.path("study"))?.cells;
    let sudden = cells.iter().find(|cell| cell.variant == "sudden").unwrap();
    assert_eq!(sudden.estimates["learned_accuracy"].value, Some(1.0));
    Ok(())
}

#[test]
fn a_brain_trains_and_resumes_against_a_custom_opponent() -> Result<()> {
    let mut config = Config::default();
    config.set_all(&[("game.piles", "2,3"), ("training.episodes", "10"), ("measure.games", "2")])?;
    config.set_opponent("greedy", Box::new(Greedy))?;
    let mut longer = Training::resume_against(train(&config)?, 20u64, "greedy", Box::new(Greedy))?;
    while longer.step()? {}
    assert_eq!((longer.episodes(), longer.warnings()), (20, Vec::<String>::new()));
    Ok(())
}
