//! Gives the crate the commit that it is built from, as `NIM_ARENA_COMMIT`.

use std::path::Path;
use std::process::Command;

/// What the program is built from. A change elsewhere, such as in the docs, does not make a build modified.
const SOURCES: [&str; 6] =
    ["..", "../../src", "../../web/page", "../../configs", "../../Cargo.toml", "../../Cargo.lock"];

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").arg("--no-optional-locks").args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn commit() -> Option<String> {
    // A copy inside another project's repository must not take that project's commit.
    git(&["rev-parse", "--show-prefix"]).filter(|prefix| prefix == "crates/arena/")?;
    let moves_with_head = ["HEAD", "logs/HEAD"].map(|name| git(&["rev-parse", "--git-path", name]));
    // A commit alone does not rebuild a debug build, whose label still names the sources that it was built from.
    let is_release = std::env::var("PROFILE").is_ok_and(|profile| profile == "release");
    for path in moves_with_head.iter().flatten().filter(|_| is_release).map(String::as_str).chain(SOURCES) {
        if Path::new(path).exists() {
            println!("cargo::rerun-if-changed={path}");
        }
    }
    let changes = git(&[&["status", "--porcelain", "--"], &SOURCES[..]].concat())?;
    Some(git(&["rev-parse", "--short=12", "HEAD"])? + if changes.is_empty() { "" } else { "-modified" })
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if let Some(commit) = commit() {
        println!("cargo::rustc-env=NIM_ARENA_COMMIT={commit}");
    }
}
