//! Runs a search on a game's own compact state, such as the dominoes that still fit on a Cram board. Texts and
//! standard forms are for keys and for people, and below its root a search needs neither.

use rayon::iter::Either;

use crate::playout::Playout;
use crate::position::Position;
use crate::rng::Rng;
use crate::rules::cram::{Cram, dominoes::Dominoes};
use crate::rules::handle::Rules;
use crate::rules::sprouts::{Sprouts, lands::Lands};
use crate::rules::texts::{GAMES_FOR_AN_ESTIMATE, Texts};
use crate::space::Space;

/// A search that can run on any state. It is called with the one that the game has.
pub trait CompactSearch {
    type Output;

    fn run<S: Space<Key = [u64; 2]>>(self, space: &S, root: S::State) -> Self::Output;
}

/// A space for the positions below one root.
pub(crate) trait Compact: Space<Key = [u64; 2]> + Sized {
    /// None if the position is too large for this state.
    fn of(root: &Position) -> Option<(Self, Self::State)>;

    /// What each move of the root leaves, in the order in which agents score them.
    fn options(&self, root: &Position, texts: &Texts) -> Vec<Self::State>;
}

/// The same space, in which the root has the moves that agents score. Below it, moves are numbered the game's own way.
struct Rooted<S: Space> {
    space: S,
    options: Vec<S::State>,
}

impl<S: Space<Key = [u64; 2]>> Space for Rooted<S> {
    /// None is the root.
    type State = Option<S::State>;
    type Key = [u64; 2];

    #[inline]
    fn key(state: &Self::State) -> [u64; 2] {
        state.as_ref().map_or([u64::MAX; 2], S::key)
    }

    #[inline]
    fn move_count(&self, state: &Self::State) -> usize {
        state.as_ref().map_or(self.options.len(), |state| self.space.move_count(state))
    }

    #[inline]
    fn after(&self, state: &Self::State, number: usize) -> Self::State {
        Some(
            state
                .as_ref()
                .map_or_else(|| self.options[number].clone(), |state| self.space.after(state, number)),
        )
    }

    #[inline]
    fn children<'a>(&'a self, state: &'a Self::State) -> impl DoubleEndedIterator<Item = Self::State> + 'a {
        match state {
            Some(state) => Either::Left(self.space.children(state).map(Some)),
            None => Either::Right(self.options.iter().cloned().map(Some)),
        }
    }

    #[inline]
    fn is_over(&self, state: &Self::State) -> bool {
        self.fewest_moves_left(state) == 0
    }

    #[inline]
    fn fewest_moves_left(&self, state: &Self::State) -> usize {
        state.as_ref().map_or(self.options.len().min(1), |state| self.space.fewest_moves_left(state))
    }

    #[inline]
    fn play_out(&self, state: Self::State, horizon: u64, rng: &mut Rng) -> Playout {
        self.space.play_out(state.expect("a search plays out only what lies below its root"), horizon, rng)
    }
}

/// Tries each compact state that the game has, smallest first, and returns from the function with what `$work` gives.
macro_rules! with_compact_state {
    (@[$($kind:ty),*], $position:expr, $space:ident, $root:pat_param, $work:expr) => {
        $(if let Some(($space, $root)) = <$kind>::of($position) {
            return Some($work);
        })*
    };
    ($texts:expr, $position:expr, |$space:ident, $root:pat_param| $work:expr) => {
        if $texts.is::<Cram>() {
            with_compact_state!(@[Dominoes<1>, Dominoes<2>, Dominoes<4>, Dominoes<32>], $position, $space, $root, $work);
        } else if $texts.is::<Sprouts>() {
            with_compact_state!(@[Lands], $position, $space, $root, $work);
        }
    };
}

impl Rules {
    /// Whether a search does better on the game's own state than on a list of the board's positions.
    #[doc(hidden)]
    pub fn has_compact_state(&self) -> bool {
        self.texts().is_some_and(|texts| texts.is::<Cram>() || texts.is::<Sprouts>())
    }

    /// None if the game has no compact state for `position`.
    #[doc(hidden)]
    pub fn search_compactly<W: CompactSearch>(&self, position: &Position, search: W) -> Option<W::Output> {
        let texts = self.texts()?;
        with_compact_state!(texts, position, |space, _| {
            let options = space.options(position, texts);
            search.run(&Rooted { space, options }, None)
        });
        None
    }
}

impl Texts {
    /// As [`Rules::search_compactly`], for work that has no use for the root's own order of moves.
    pub(crate) fn run_compactly<W: CompactSearch>(&self, position: &Position, work: W) -> Option<W::Output> {
        with_compact_state!(self, position, |space, root| work.run(&space, root));
        None
    }
}

/// One random game, of up to this many moves.
pub(crate) struct RandomGame<'a>(pub u64, pub &'a mut Rng);

impl CompactSearch for RandomGame<'_> {
    type Output = Playout;

    fn run<S: Space>(self, space: &S, root: S::State) -> Playout {
        space.play_out(root, self.0, self.1)
    }
}

/// The most moves that a position has in a few random games.
pub(crate) struct MostMoves;

impl CompactSearch for MostMoves {
    type Output = usize;

    fn run<S: Space>(self, space: &S, root: S::State) -> usize {
        let (mut most, mut rng) = (0, Rng::new(0));
        for _ in 0..GAMES_FOR_AN_ESTIMATE {
            let mut state = root.clone();
            while let count @ 1.. = space.move_count(&state) {
                most = most.max(count);
                state = space.after(&state, rng.below(count));
            }
        }
        most
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::{Game, Play, Unindexed};

    /// The lengths of all the games from a position, which no change of form may alter.
    fn lengths<S: Space>(space: &S, state: &S::State, known: &mut foldhash::HashMap<S::Key, u64>) -> u64 {
        if let Some(&lengths) = known.get(&S::key(state)) {
            return lengths;
        }
        let children = Vec::from_iter(space.children(state));
        assert_eq!(children.len(), space.move_count(state));
        assert!((0..children.len()).all(|at| S::key(&space.after(state, at)) == S::key(&children[at])));
        let all = children.iter().fold(0, |all, child| all | lengths(space, child, known) << 1).max(1);
        assert!(space.fewest_moves_left(state) <= all.trailing_zeros() as usize);
        known.insert(S::key(state), all);
        all
    }

    /// For each move, the lengths of the games that follow, after checking that playouts have just those.
    struct LengthsByMove;

    impl CompactSearch for LengthsByMove {
        type Output = Vec<u64>;

        fn run<S: Space>(self, space: &S, root: S::State) -> Vec<u64> {
            let (mut known, mut rng) = (Default::default(), Rng::new(1));
            let of_child = |child: S::State| {
                let all = lengths(space, &child, &mut known);
                let played =
                    BTreeSet::from_iter((0..300).map(|_| space.play_out(child.clone(), 99, &mut rng).moves));
                assert!(
                    played.iter().all(|moves| all >> moves & 1 == 1)
                        && (played.len() > 1 || all.count_ones() < 3)
                );
                assert_eq!(space.play_out(child, 0, &mut rng), Playout { moves: 0, is_finished: all == 1 });
                all
            };
            space.children(&root).map(of_child).collect()
        }
    }

    #[test]
    fn a_compact_state_has_the_games_of_the_texts_move_for_move() {
        for (rules, board) in [
            ("cram", "3x4"),
            ("cram", "2x3+2x3+1x4"),
            ("cram", "#../.../.#./..."),
            ("sprouts", "0*3"),
            ("sprouts", "0*2+0*2"),
            ("sprouts", "0.1a1a.AB|AB"),
        ] {
            let game = Game::from_position(board, Play::Normal, rules.parse().unwrap()).unwrap();
            let on_texts = LengthsByMove.run(game.rules(), Unindexed::new(&game.start()));
            assert_eq!(game.rules().search_compactly(&game.start(), LengthsByMove), Some(on_texts), "{game}");
        }
    }
}
