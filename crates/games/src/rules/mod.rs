//! The games. Each is a file that exports a `GAME`, and a line in the list below.

pub mod catalog;
pub mod component;
pub mod description;
pub(super) mod encoding;
pub(super) mod handle;
pub mod heaps;
mod lowering;
mod move_range;
pub(super) mod notation;
pub mod registry;
pub(super) mod ruleset;
pub mod states;
pub mod sum;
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
