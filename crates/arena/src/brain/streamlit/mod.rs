//! Converts a ZIP saved by the Streamlit app that this program replaces, as `docs/commands.md` describes.

mod board;
mod convert;
mod entries;
mod exploration;

pub(super) use convert::is_from_the_app;
pub use convert::{convert, is_saved_by_the_app};
pub use entries::ImportedEntries;
