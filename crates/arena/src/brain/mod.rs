//! A trained agent with its config and history, the ZIP archive that holds one, and import.

mod archive;
mod knowledge;
mod measurement;
mod state;
pub mod streamlit;
mod zip_file;

pub use archive::load_config;
pub use archive::read_history;
pub use archive::{BrainHeader, FILE_NAME, file_of, is_brain, peek as peek_file, read as read_file};
pub use knowledge::Knowledge;
pub use measurement::Measurement;
pub use state::Brain;
pub(crate) use state::{Inherited, SelfTest};
