//! A client of the released library, which uses every public name with its released type.

// A later version may prefer other names, but these must go on working.
#![allow(deprecated)]

use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;

use nim_arena::{
    Agent, Analysis, Battle, BattleOptions, Brain, Config, Coverage, Decision, Error, EvalOptions,
    Evaluation, Game, ImportedEntries, Measurement, Mistake, Move, Outcome, PlacedMove, Play, Position,
    Recipe, Result, Rng, Rules, Sampling, ScoredMove, Solution, Training, analyze, battle, evaluate,
    import_streamlit, load_agent, solve, train,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::program::{Workspace, tests_folder};

/// Compiles only if each type has all of the traits.
macro_rules! implement {
    ($($kind:ty),+ => $($traits:tt)+) => {{
        fn check<T: $($traits)+>() {}
        $(check::<$kind>();)+
    }};
}
pub(crate) use implement;

fn _types_keep_their_traits() {
    implement!(
        Analysis, Battle, BattleOptions, Brain, Config, Coverage, Decision, Error, EvalOptions, Evaluation, Game,
        ImportedEntries, Measurement, Mistake, Move, Outcome, PlacedMove, Play, Position, Rng, Rules, Sampling,
        ScoredMove, Solution => Debug + Clone + Send + Sync + 'static
    );
    implement!(Recipe, Box<dyn Agent> => Clone + Send + Sync);
    implement!(Training => Send);
    implement!(Coverage, ImportedEntries, Move, Outcome, Play, Sampling => Copy + Eq);
    implement!(Error, PlacedMove, Rules => Eq);
    implement!(Battle, Config, Evaluation, Game, Measurement, Mistake => PartialEq);
    implement!(Move, Play, Position => Hash);
    implement!(Position => Ord);
    implement!(BattleOptions, Config, Coverage, EvalOptions, Game, ImportedEntries => Default);
    implement!(Error, Game, PlacedMove, Play, Position, Rules => Display);
    implement!(Play, Recipe, Rules => FromStr<Err = Error>);
    implement!(Play, Rules => TryFrom<String> + Into<String>);
    implement!(Game, Measurement, Play, Rules => Serialize + DeserializeOwned);
    implement!(
        Analysis, Battle, Config, Evaluation, ImportedEntries, Mistake, Outcome, PlacedMove, Sampling, ScoredMove,
        Solution => Serialize
    );
    implement!(Error => std::error::Error);
}

/// Implements only what an agent must.
#[derive(Clone)]
pub struct Greedy;

impl Agent for Greedy {
    fn decide(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Decision> {
        Decision::from_scores(
            game.moves(position)?.iter().map(|one| one.take() as f32 / 100.0).collect(),
            rng,
        )
    }
}

/// Implements all that an agent may. It resigns by an error once it has seen a move.
#[derive(Clone)]
struct Watcher(Option<Move>);

impl Agent for Watcher {
    fn decide(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Decision> {
        if self.0.is_some() {
            Err(Error::Failed("seen".to_owned()))
        } else {
            Greedy.decide(game, position, rng)
        }
    }

    fn choose(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Move> {
        Ok(game.moves(position)?[self.decide(game, position, rng)?.choice()])
    }

    fn is_instant(&self) -> bool {
        true
    }

    fn adapts(&self) -> bool {
        true
    }

    fn observe(&mut self, _: &Game, _: &Position, seen: Move) {
        self.0 = Some(seen);
    }
}

pub fn normal(piles: &[u64]) -> Game {
    Game::new(piles, Play::Normal, Rules::nim()).unwrap()
}

#[test]
fn games_list_place_and_solve_their_moves() -> Result<()> {
    let game = Game::new(&[2, 5], "normal".parse()?, "kayles".parse()?)?;
    assert_eq!(
        (game.piles(), game.play(), game.rules().to_string()),
        (&[2, 5][..], Play::Normal, "kayles".into())
    );
    let (start, split): (Position, PlacedMove) = (game.start(), game.find_move(1, 1, 1)?);
    assert_eq!((split.pile, split.take, &split.result), (1usize, 1u64, &vec![2u64, 1, 3]));
    let made: Move = split.step();
    assert_eq!((made.size(), made.take(), made.parts().sum::<u64>()), (5u64, 1u64, 4));
    assert_eq!(start.after(made), Position::new(&[3, 1, 2]));
    assert_eq!(start.piles().iter().sum::<u64>(), 7);
    assert_eq!(game.place(made).map(|placed| placed.step()), Some(made));
    assert!(game.moves(&start)?.contains(&made) && game.placed_moves()?.iter().any(|one| one.step() == made));
    assert!(!game.is_over(&start) && game.is_over(&Position::new(&[])));
    assert!(matches!(game.find_move(0, 3, 0), Err(Error::Input(_))));
    assert_eq!(Game::default(), Game::new(&[1, 3, 5, 7], Play::Misere, Rules::nim())?);

    let Solution { outcome, winning_moves, complete, pile_values, nim_value, explanation, .. } =
        solve(&normal(&[3, 4, 5]))?;
    let wins = match outcome {
        Outcome::Win => true,
        Outcome::Loss => false,
    };
    assert!(wins && complete && !String::is_empty(&explanation));
    assert_eq!((pile_values, nim_value), (Some(vec![3u64, 4, 5]), Some(2u64)));
    assert_eq!(winning_moves[0].result, [1, 4, 5]);
    Ok(())
}

#[test]
fn an_outside_agent_is_asked_analysed_and_evaluated() -> Result<()> {
    let (game, mut rng) = (normal(&[1, 3]), Rng::new(1));
    assert!(rng.below(3usize) < 3usize && (0.0..1.0f64).contains(&rng.unit()));
    let decision = Greedy.decide(&game, &game.start(), &mut rng)?;
    assert_eq!((decision.scores()[decision.choice()], decision.tied()), (0.03f32, &[decision.choice()][..]));
    assert_eq!(Vec::<(&str, &[f32])>::from_iter(decision.components()), []);
    assert_eq!(Greedy.choose(&game, &game.start(), &mut rng)?.take(), 3);

    let Analysis { chosen, moves, search_nodes, .. } = analyze(&mut Greedy, &game, &mut rng)?;
    assert_eq!((chosen.map(|placed| placed.take), search_nodes), (Some(3), 0u64));
    let ScoredMove { placed, score, components, .. } = moves.iter().find(|scored| scored.optimal).unwrap();
    assert_eq!((placed.take, *score, components), (2, 0.02f32, &BTreeMap::<String, f32>::new()));

    let mut options = EvalOptions::default();
    assert_eq!(options.coverage, Coverage::Auto);
    (options.seed, options.coverage, options.mistakes) = (2u64, Coverage::Exact, 5usize);
    let Evaluation { accuracy, positions, exact, sampling, interval, wrong_positions, mistakes, .. } =
        evaluate(&Greedy, &game, &options)?;
    // It wins with one pile of 1, 2 or 3, and goes wrong at [1,2] and [1,3].
    assert_eq!((accuracy, positions, wrong_positions, exact), (0.6f64, 5u64, 2u64, true));
    assert_eq!((sampling, interval), (None, None::<[f64; 2]>));
    let Mistake { piles, share, losing_move, winning_move, .. } = &mistakes[0];
    assert_eq!((piles, *share, losing_move.take, winning_move.take), (&vec![1u64, 2], 0.0f64, 2, 1));
    options.coverage = Coverage::Sample(20u64);
    assert_eq!(evaluate(&Greedy, &normal(&[9, 9, 9]), &options)?.sampling, Some(Sampling::Positions));
    assert_eq!(serde_json::json!(Sampling::PileSizes), "pile_sizes");
    Ok(())
}

#[test]
fn agents_battle_and_an_adaptive_one_sees_the_moves() -> Result<()> {
    let (game, mut options) = (normal(&[2, 2]), BattleOptions::default());
    (options.games, options.seed) = (6u64, 2u64);
    let optimal: Box<dyn Agent> = load_agent("optimal", &game)?;
    let Battle { games, wins, games_started, wins_when_starting, win_rate, interval, moves_per_game, .. } =
        battle(&*optimal, &*optimal.clone(), &game, &options)?;
    assert_eq!((games, wins, games_started, wins_when_starting), (6u64, [3u64; 2], [3u64; 2], [0u64; 2]));
    assert!(win_rate == 0.5f64 && interval[0] < 0.5f64 && moves_per_game >= 2.0f64);
    assert!(matches!(battle(&Watcher(None), &*optimal, &game, &options), Err(Error::Failed(_))));
    Ok(())
}

#[test]
fn a_brain_is_trained_stopped_resumed_saved_and_read() -> Result<()> {
    let workspace = Workspace::new();
    let mut config = Config::from_file(workspace.path("configs-v1/table.toml"))?;
    config.set("training.episodes", "40")?;
    assert!(config.to_toml().contains("episodes = 40") && config.game().piles() == [2, 3, 6]);
    let mut training = Training::start(&config)?;
    while training.step()? {}
    assert_eq!((training.episodes(), training.goal(), training.history()[0].episodes), (40u64, 40u64, 0));
    let mut longer = Training::resume(training.into_brain(), 90u64)?;
    while longer.step()? {}
    longer.into_brain().save(workspace.path("saved.zip"))?;
    let brain = Brain::load(workspace.path("saved.zip"))?;
    let whole = train(brain.config())?;
    let values: Vec<(Position, Option<f32>)> = brain.values().collect();
    assert!(!values.is_empty() && values == Vec::from_iter(whole.values()));
    assert_eq!(
        (brain.episodes(), brain.learner(), brain.history()),
        (90u64, "table".to_owned(), whole.history())
    );
    assert!(
        brain.opponent().is_none() && Brain::load(workspace.path("run-v1-finished"))?.opponent().is_some()
    );

    let last: &Measurement = brain.history().last().unwrap();
    let accuracy = |agent: Box<dyn Agent>| evaluate(&*agent, config.game(), &EvalOptions::default());
    assert_eq!(accuracy(brain.learned_agent())?.accuracy, last.learned_accuracy);
    assert_eq!(accuracy(brain.agent())?.positions, last.acting_positions);
    let shares: [f64; 4] = [last.acting_accuracy, last.win_rate_random, last.win_rate_optimal, last.epsilon];
    let counts: [u64; 3] = [last.episodes, last.table_entries, last.moves];
    assert!(shares.iter().all(|share| (0.0..=1.0).contains(share)) && !counts.contains(&0));
    assert!(last.acting_exact && last.moves_per_game > 1.0f64);
    assert_eq!([last.held_out_accuracy, last.consistency, last.curriculum], [None::<f64>; 3]);
    assert_eq!([last.weight_q, last.weight_mcts, last.weight_minimax], [None::<f64>; 3]);

    let mut stopped = Training::start(&config)?;
    std::thread::spawn(stopped.stopper()).join().unwrap();
    assert_eq!(stopped.step(), Err(Error::Stopped));
    Ok(())
}

#[test]
fn an_imported_brain_plays_by_recipe() -> Result<()> {
    let (brain, entries) = import_streamlit(tests_folder().join("fixtures/streamlit-app.zip"), 1u64)?;
    let ImportedEntries { total, certain, assumed, ambiguous, impossible, unreadable, .. } = entries;
    assert_eq!([total, certain + assumed, ambiguous, impossible, unreadable], [7u64, 5, 0, 1, 1]);
    let game = brain.config().game().clone();
    for recipe in [Recipe::whole(brain.clone()), Recipe::learned(brain)] {
        assert_eq!((recipe.home(), recipe.brain().map(Brain::episodes)), (Some(&game), Some(10)));
        assert!(recipe.warning(&game).is_none() && recipe.warning(&normal(&[1, 3, 5])).is_some());
        assert_eq!(recipe.agent(&game)?.choose(&game, &Position::new(&[1]), &mut Rng::new(1))?.take(), 1);
    }
    assert!("mcts:simulations=5".parse::<Recipe>()?.home().is_none());
    Ok(())
}
