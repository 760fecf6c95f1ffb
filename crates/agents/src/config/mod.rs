//! Typed settings, their keys and limits, and the sweep files that studies and evolutions share.

mod beside;
mod grid_values;
mod inert;
mod keys;
pub mod migrations;
mod named_file;
mod opponent;
mod overrides;
mod own_network;
pub mod presets;
mod proving;
mod schema;
mod settings;
pub mod sweep;
mod toml_text;
mod value_kind;

pub use grid_values::{expand_ranges, is_several_values, parse_grid_values};
pub use inert::describe_inert;
pub use keys::{flatten, plain, recognise, split_assignment, split_options};
pub use migrations::STORED_HEADER;
pub use named_file::NamedFile;
pub use opponent::{OPPONENT_KEY, Opponent};
pub use overrides::clean_setting;
pub use schema::{all_keys, describe_key, with_first_key};
pub use settings::Config;
pub use settings::{FROM_KEY, GivenGame, LearnerKind, StartOrder};
pub use toml_text::{parse_text, parse_value, read_file};
pub use value_kind::ValueKind;
