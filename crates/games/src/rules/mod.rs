//! The games. Each is a file that exports a `GAME`, and a line in the list below.

pub mod carried;
mod component;
pub mod description;
pub(super) mod handle;
pub mod heaps;
mod lists;
mod lowering;
mod move_range;
mod part_move;
pub mod registry;
pub(super) mod ruleset;
pub mod sum;
mod tabulated;
pub(crate) mod text_rules;
pub mod texts;

macro_rules! games {
    ($($game:ident,)*) => {
        $(pub mod $game;)*
        static OTHER_GAMES: &[&description::Description] = &[$(&$game::GAME),*];
    };
}

// The heap games are always there, because `Rules` has a fast path for them.
games! {
    wythoff,
    moore,
    chomp,
    notakto,
    sprouts,
    cram,
    file,
    custom,
}
