//! A small set of winning positions of every size. A uniform sample has almost none that are small or nearly full.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::candidates::fingerprint;
use games::agent::Agent;
use games::agent::random::Random;
use games::error::{Result, require};
use games::parallel::Stop;
use games::rng::{Purpose, Rng, derive_seed, scramble};
use games::text;
use games::{Game, Position};
use solver::Oracle;

const MAX_SPLITTING_MOVES: u64 = 8;
const RANGES: u128 = 10;
const MAX_POSITIONS: u64 = 100_000;
/// A board with more positions is drawn from, this many times or until this many piles have been drawn.
const MAX_LISTED: f64 = 1_000_000.0;
const DRAWS: usize = 200_000;
const MAX_PILES_DRAWN: usize = 10_000_000;

/// The least and the most sticks of the range that `position` is in.
pub(crate) fn range_of(game: &Game, position: &Position) -> [u128; 2] {
    let all = game.rules().size(&game.start());
    let range = ((game.rules().size(position) * RANGES).div_ceil(all)).max(1);
    [(range - 1) * all / RANGES + 1, range * all / RANGES]
}

/// `count` different winning positions, taken from each range in turn, and whether the board has no others.
pub(crate) fn positions(
    game: &Game,
    oracle: &Oracle,
    count: u64,
    seed: u64,
    stop: &Stop,
) -> Result<(Vec<Position>, bool)> {
    require!(
        (1..=MAX_POSITIONS).contains(&count),
        "a stratified set has 1 to {} positions",
        text::count(MAX_POSITIONS)
    );
    let index =
        (game.size().is_within(MAX_LISTED) || !oracle.needs_no_index()).then(|| game.index()).transpose()?;
    let candidates: Box<dyn Iterator<Item = Position>> = match index {
        Some(index) => Box::new(index.ids().map(|id| index.position(id))),
        None => {
            let mut rng = Rng::stream(seed, Purpose::Sampling, 0);
            Box::new((0..DRAWS.min(MAX_PILES_DRAWN / game.piles().len())).map(move |_| draw(game, &mut rng)))
        }
    };
    let (mut ranges, mut seen) = (BTreeMap::<_, Vec<_>>::new(), HashSet::default());
    let salt = derive_seed(seed, Purpose::Sampling, 1);
    for position in candidates.filter(|position| !game.is_over(position) && oracle.mover_wins(position)) {
        stop.check()?;
        let rank = scramble(fingerprint(&position) ^ salt);
        if seen.insert(rank) {
            ranges.entry(range_of(game, &position)).or_default().push((rank, position));
        }
    }
    let mut in_turn = Vec::new();
    for mut range in ranges.into_values() {
        range.sort_unstable();
        in_turn.extend(range.into_iter().map(|(_, position)| position).take(count as usize).enumerate());
    }
    in_turn.sort_by_key(|(turn, _)| *turn);
    let is_whole = index.is_some() && seen.len() as u64 <= count;
    Ok((in_turn.into_iter().map(|(_, position)| position).take(count as usize).collect(), is_whole))
}

/// Each pile is drawn around one share of its size, so that every total is about as likely.
fn draw(game: &Game, rng: &mut Rng) -> Position {
    if !game.rules().piles_are_sizes() {
        return after_random_play(game, rng);
    }
    let share = rng.unit();
    let pile = |&most: &u64| {
        let reach = ((2.0 * share.min(1.0 - share) * most as f64).ceil() as u64).min(most);
        if share < 0.5 { rng.up_to(reach) } else { most - rng.up_to(reach) }
    };
    let piles = Vec::from_iter(game.piles().iter().map(pile));
    after_random_splits(game, game.rules().position_of(&piles), rng)
}

/// In a game whose moves can split a pile, the position a few random moves on.
pub(crate) fn after_random_splits(game: &Game, mut position: Position, rng: &mut Rng) -> Position {
    for _ in 0..if game.rules().can_split() { rng.up_to(MAX_SPLITTING_MOVES) } else { 0 } {
        position =
            Random.choose(game, &position, rng).map_or(position.clone(), |action| position.after(action));
    }
    position
}

/// Any position of a game between random players. Where piles are not sizes, only play shows what a board reaches.
pub fn after_random_play(game: &Game, rng: &mut Rng) -> Position {
    let line = |rng: &mut Rng, length: usize| {
        let next = |position: &Position| Some(position.after(Random.choose(game, position, rng).ok()?));
        std::iter::successors(Some(game.start()), next)
            .take(length)
            .enumerate()
            .last()
            .expect("a line has a start")
    };
    // The game is played twice, since all the positions of a long one may not fit in memory.
    let (mut again, (moves, _)) = (rng.clone(), line(rng, usize::MAX));
    line(&mut again, 1 + rng.below(moves + 1)).1
}
