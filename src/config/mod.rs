//! Typed settings, their keys and limits, and the sweep files that studies and evolutions share.

mod beside;
mod grid_values;
mod identity;
mod inert;
mod keys;
mod named_file;
mod opponent;
mod overrides;
pub(crate) mod presets;
mod proving;
mod schema;
mod settings;
pub(crate) mod stored_names;
pub(crate) mod sweep;
mod toml_text;
mod value_kind;

pub(crate) use grid_values::{expand_ranges, is_several_values, parse_grid_values};
pub(crate) use identity::STORED_HEADER;
pub(crate) use inert::describe_inert;
pub(crate) use keys::{flatten, plain, recognise, split_assignment, split_options};
pub(crate) use named_file::NamedFile;
pub(crate) use opponent::{OPPONENT_KEY, Opponent};
pub(crate) use overrides::clean_setting;
pub(crate) use schema::all_keys;
pub use settings::Config;
pub(crate) use settings::{FROM_KEY, GivenGame, LearnerKind, StartOrder};
pub(crate) use toml_text::{parse_text, parse_value, read_file};
pub(crate) use value_kind::ValueKind;
