//! Which program made a result. None of this may go into a brain, whose bytes depend on its config and seed alone.

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
/// Ends in `-modified` if the sources had uncommitted changes. None for a build from outside a git checkout.
pub const COMMIT: Option<&str> = option_env!("NIM_ARENA_COMMIT");

/// Such as `0.2.0 (commit c76b88f01234)`.
pub fn describe(version: &str, commit: Option<&str>) -> String {
    commit.map_or_else(|| version.to_owned(), |commit| format!("{version} (commit {commit})"))
}
