//! Games between two agents. They take turns to move first, since the starting position decides a game between good
//! players.

use std::sync::atomic::{AtomicU64, Ordering};

use serde::Serialize;

use crate::blunders::{Blunder, Blunders, Referee};
use crate::duel::GameRecord;
use crate::game_loop::{Finished, play_one, play_until_forced, take_turn};
use crate::interval::wilson;
use agents::outside::pool_for;
use games::agent::Agent;
use games::error::{Result, require};
use games::parallel::Workers;
use games::rng::Rng;
use games::text;
use games::{Game, Move, PlacedMove, Position};
use solver::Oracle;

const MAX_GAMES: u64 = 1_000_000_000;

/// The options of [`battle`].
#[derive(Debug, Clone)]
pub struct BattleOptions {
    /// How many games to play. The first agent starts the first game, the third, and so on.
    pub games: u64,
    /// Seeds both agents' randomness.
    pub seed: u64,
}

impl Default for BattleOptions {
    fn default() -> Self {
        Self { games: 1_000, seed: 1 }
    }
}

/// The result of [`battle`]. Each pair of counts is the first agent's, then the second's.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Battle {
    /// How many games were played.
    pub games: u64,
    /// The games that each won.
    pub wins: [u64; 2],
    /// The games that each started.
    pub games_started: [u64; 2],
    /// The games that each started and won.
    pub wins_when_starting: [u64; 2],
    /// The first agent's share of the wins.
    pub win_rate: f64,
    /// Wilson's 95% interval for that share.
    pub interval: [f64; 2],
    /// The mean length of a game, counting both players' moves.
    pub moves_per_game: f64,
    /// The games that each lost after being to move in a won position. None if the board cannot be solved.
    pub blunders: Option<[u64; 2]>,
    /// The five moves by which each most often did so.
    pub blunder_moves: Option<[Vec<Blunder>; 2]>,
}

#[derive(Default)]
struct Score {
    /// `wins[starter][winner]`.
    wins: [[u64; 2]; 2],
    moves: u64,
    blunders: Blunders,
}

impl Score {
    fn record(&mut self, number: u64, finished: Finished, referee: Referee) {
        self.blunders.record(number, 1 - finished.winner, referee);
        self.wins[finished.starter][finished.winner] += 1;
        self.moves += finished.moves;
    }

    fn merged(mut self, other: Self) -> Self {
        self.wins
            .as_flattened_mut()
            .iter_mut()
            .zip(other.wins.as_flattened())
            .for_each(|(sum, part)| *sum += part);
        self.moves += other.moves;
        self.blunders.add(other.blunders);
        self
    }

    fn result(&self, oracle: Option<&Oracle>) -> Battle {
        let wins = [0, 1].map(|side| self.wins[0][side] + self.wins[1][side]);
        let games = wins[0] + wins[1];
        let win_rate = wins[0] as f64 / games as f64;
        Battle {
            games,
            wins,
            games_started: self.wins.map(|started| started[0] + started[1]),
            wins_when_starting: [self.wins[0][0], self.wins[1][1]],
            win_rate,
            interval: wilson(win_rate, games),
            moves_per_game: self.moves as f64 / games as f64,
            blunders: oracle.map(|_| self.blunders.games),
            blunder_moves: oracle.map(|oracle| self.blunders.commonest(oracle)),
        }
    }
}

impl BattleOptions {
    #[doc(hidden)]
    pub fn check(&self, game: &Game) -> Result<()> {
        require!(
            (1..=MAX_GAMES).contains(&self.games),
            "a battle must have 1 to {} games",
            text::count(MAX_GAMES)
        );
        game.check_playable()
    }
}

/// Plays two agents against each other from the start of `game`, on the current rayon pool.
pub fn battle(first: &dyn Agent, second: &dyn Agent, game: &Game, options: &BattleOptions) -> Result<Battle> {
    battle_with_progress([first, second], game, options, &|_| ())
}

/// As [`battle`]. As each game starts, from any thread, `progress` gets how many started before it.
pub fn battle_with_progress(
    [first, second]: [&dyn Agent; 2],
    game: &Game,
    options: &BattleOptions,
    progress: &(dyn Fn(u64) + Sync),
) -> Result<Battle> {
    if let Some(pool) = pool_for(&[first, second])? {
        return pool.install(|| battle_with_progress([first, second], game, options, progress));
    }
    let agents = [first, second].map(dyn_clone::clone_box);
    if first.adapts() || second.adapts() {
        return watched_battle(agents, game, options, |event| {
            if let BattleEvent::Started { number, .. } = event {
                progress(number);
            }
            Ok(())
        });
    }
    let (start, started) = (game.start(), AtomicU64::new(0));
    let turn = |agents: &mut _, side, position: &Position, rng: &mut Rng| {
        if *position == start {
            progress(started.fetch_add(1, Ordering::Relaxed));
        }
        take_turn(agents, side, game, position, rng)
    };
    options.check(game)?;
    play_refereed(game, options, Oracle::if_quick(game).as_ref(), &Workers::new(agents), |_| None, turn)
}

/// What happens in a battle. Sides are 0 for the first agent and 1 for the second.
pub enum BattleEvent<'a> {
    Started { number: u64, games: u64, piles: &'a [u64] },
    Moved { side: usize, placed: &'a PlacedMove, gives_up_win: bool },
    Won { side: usize },
}

/// Plays the same games as [`battle`], but in order, and passes each event to `watch`.
pub fn watched_battle(
    mut agents: [Box<dyn Agent + '_>; 2],
    game: &Game,
    options: &BattleOptions,
    mut watch: impl FnMut(BattleEvent) -> Result<()>,
) -> Result<Battle> {
    options.check(game)?;
    let (mut score, oracle) = (Score::default(), Oracle::if_quick(game));
    for number in 0..options.games {
        let (mut piles, mut referee) = (game.piles().to_vec(), Referee::new(oracle.as_ref()));
        watch(BattleEvent::Started { number, games: options.games, piles: &piles })?;
        let finished = play_one(game, game.start(), options.seed, number, |side, position, rng| {
            let action = take_turn(&mut agents, side, game, position, rng)?;
            let placed = PlacedMove::first(&piles, game.rules(), action).expect("a move that was checked");
            watch(BattleEvent::Moved {
                side,
                placed: &placed,
                gives_up_win: referee.judge(side, position, action),
            })?;
            piles = placed.result;
            Ok(action)
        })?;
        watch(BattleEvent::Won { side: finished.winner })?;
        score.record(number, finished, referee);
    }
    Ok(score.result(oracle.as_ref()))
}

/// Shows recorded games to `watch` as a battle would, and adds up their results.
pub fn replay_battle(
    records: &[GameRecord],
    game: &Game,
    mut watch: impl FnMut(BattleEvent) -> Result<()>,
) -> Result<Battle> {
    let (mut score, games, oracle) = (Score::default(), records.len() as u64, Oracle::if_quick(game));
    for (record, number) in records.iter().zip(0..) {
        let board = record.board(game).map_err(|cause| cause.within("the record is damaged"))?;
        watch(BattleEvent::Started { number, games, piles: board.piles() })?;
        let (mut position, mut referee) = (board.start(), Referee::new(oracle.as_ref()));
        for (placed, mover) in record.replay(&board).zip(record.starter..) {
            let (placed, side) = (placed.map_err(|cause| cause.within("the record is damaged"))?, mover % 2);
            let gives_up_win = referee.judge(side, &position, placed.step());
            watch(BattleEvent::Moved { side, placed: &placed, gives_up_win })?;
            position = game.rules().position_of(&placed.result);
        }
        watch(BattleEvent::Won { side: record.winner })?;
        let finished =
            Finished { starter: record.starter, winner: record.winner, moves: record.moves.len() as u64 };
        score.record(number, finished, referee);
    }
    Ok(score.result(oracle.as_ref()))
}

/// A battle that counts no blunders. Once neither player has a choice, `forced` gives the number of moves left,
/// and they are not played out.
pub(crate) fn play_all<W: Clone + Send + Sync>(
    game: &Game,
    options: &BattleOptions,
    workers: &Workers<W>,
    forced: impl Fn(&Position) -> Option<u64> + Sync,
    choose: impl Fn(&mut W, usize, &Position, &mut Rng) -> Result<Move> + Sync,
) -> Result<Battle> {
    options.check(game)?;
    play_refereed(game, options, None, workers, forced, choose)
}

fn play_refereed<W: Clone + Send + Sync>(
    game: &Game,
    options: &BattleOptions,
    oracle: Option<&Oracle>,
    workers: &Workers<W>,
    forced: impl Fn(&Position) -> Option<u64> + Sync,
    choose: impl Fn(&mut W, usize, &Position, &mut Rng) -> Result<Move> + Sync,
) -> Result<Battle> {
    let games = options.games as usize;
    let scores = workers.map_blocks(0..games, games.div_ceil(256), |worker, block| {
        let mut score = Score::default();
        for number in block.map(|number| number as u64) {
            let mut referee = Referee::new(oracle);
            let turn = |side, position: &Position, rng: &mut Rng| {
                let action = choose(worker, side, position, rng)?;
                referee.judge(side, position, action);
                Ok(action)
            };
            let finished = play_until_forced(game, game.start(), options.seed, number, &forced, turn)?;
            score.record(number, finished, referee);
        }
        Ok(score)
    })?;
    Ok(scores.into_iter().fold(Score::default(), Score::merged).result(oracle))
}
