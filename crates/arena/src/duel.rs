//! Recorded games from seeded openings. Each agent moves first once in each opening.

use serde::{Deserialize, Serialize};

use crate::game_loop::{Finished, play_one, take_turn};
use games::agent::Agent;
use games::agent::random::Random;
use games::error::Result;
use games::parallel::Stop;
use games::rng::{Purpose, Rng};
use games::{Game, PlacedMove, Position};

/// One game. Sides are 0 for the first agent and 1 for the second.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GameRecord {
    /// The piles that it started from.
    pub opening: Vec<u64>,
    /// The same as a text, in a game whose piles mean nothing without it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<String>,
    pub starter: usize,
    pub winner: usize,
    /// Each move's pile, take, and the part that it split off.
    pub moves: Vec<[u64; 3]>,
    /// The piles after each move, in a game where those three numbers do not tell the moves apart.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub results: Vec<Vec<u64>>,
}

/// The board after up to as many random moves as it has piles, none of which ends the game.
fn opening(game: &Game, rng: &mut Rng) -> Result<Vec<u64>> {
    let mut piles = game.piles().to_vec();
    for _ in 0..rng.up_to(piles.len() as u64) {
        let position = game.rules().position_of(&piles);
        let action = Random.choose(game, &position, rng)?;
        if let Some(placed) =
            PlacedMove::first(&piles, game.rules(), action).filter(|_| !game.is_over(&position.after(action)))
        {
            piles = placed.result;
        }
    }
    Ok(piles)
}

/// Plays `games` games in order, so that an adaptive agent can learn from the earlier ones.
pub fn play<'a>(
    agents: [&'a dyn Agent; 2],
    game: &'a Game,
    games: u64,
    seed: u64,
    stop: &'a Stop,
) -> impl Iterator<Item = Result<GameRecord>> {
    let mut agents = agents.map(dyn_clone::clone_box);
    let one = move |number: u64| {
        let opening = opening(game, &mut Rng::stream(seed, Purpose::Opening, number / 2))?;
        let (mut piles, mut moves, mut results) = (opening.clone(), Vec::new(), Vec::new());
        let turn = |side, position: &Position, rng: &mut Rng| {
            stop.check()?;
            let action = take_turn(&mut agents, side, game, position, rng)?;
            let placed = PlacedMove::first(&piles, game.rules(), action).expect("a move that was checked");
            moves.push([placed.pile as u64, placed.take, action.both_parts()[0]]);
            piles = placed.result;
            results.extend((game.rules().heaps().is_none()).then(|| piles.clone()));
            Ok(action)
        };
        let Finished { starter, winner, .. } =
            play_one(game, game.rules().position_of(&opening), seed, number, turn)?;
        let position = game.rules().is_textual().then(|| game.rules().text(&opening));
        Ok(GameRecord { opening, position, starter, winner, moves, results })
    };
    (0..games).map(one)
}

impl GameRecord {
    pub fn board(&self, game: &Game) -> Result<Game> {
        game.with_piles(
            &self.position.as_ref().map_or(Ok(self.opening.clone()), |text| game.rules().read(text))?,
        )
    }

    /// Its moves, each checked, from the `game` that [`GameRecord::board`] gives.
    pub fn replay(&self, game: &Game) -> impl Iterator<Item = Result<PlacedMove>> {
        let mut piles = game.piles().to_vec();
        self.moves.iter().enumerate().map(move |(ply, &numbers)| {
            let placed = match self.results.get(ply) {
                Some(result) => PlacedMove::leaving(&piles, game.rules(), result)?,
                None => PlacedMove::find(&piles, game.rules(), numbers)?,
            };
            piles.clone_from(&placed.result);
            Ok(placed)
        })
    }

    /// How many moves it holds, counting its opening and any results as one for every three piles.
    pub fn size(&self) -> u64 {
        (self.moves.len() + (1 + self.results.len()) * self.opening.len().div_ceil(3)) as u64
    }
}
