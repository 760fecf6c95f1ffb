//! Runs the real program in a folder of its own.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Flags for an ensemble whose parts share no proofs, and whose table learns estimates.
pub const UNSHARED: &str = "--set ensemble.share_proofs=false --set mcts.proofs=false --set mcts.leaves=playout \
                            --set minimax.cutoff=zero";

pub struct Desk(tempfile::TempDir);

impl Desk {
    /// A new folder, holding the format 1 fixture as `old.zip`.
    pub fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        std::fs::copy(project("tests/fixtures/brain-v1.zip"), desk.path("old.zip")).unwrap();
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn copy_folder(&self, from: &Path, name: &str) {
        std::fs::create_dir_all(self.path(name)).unwrap();
        for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
            let inside = format!("{name}/{}", entry.file_name().display());
            if entry.path().is_dir() {
                self.copy_folder(&entry.path(), &inside)
            } else {
                self.write(&inside, std::fs::read(entry.path()).unwrap())
            }
        }
    }

    /// The arguments are split at spaces, and `~` stands for a space within one.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_nim-arena"));
        command
            .current_dir(self.0.path())
            .args(arguments.split_whitespace().map(|word| word.replace('~', " ")));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run_with_input(&self, arguments: &str, input: &str) -> Output {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap()
    }

    /// The stdout and stderr of a command that must succeed.
    pub fn succeed(&self, arguments: &str) -> (String, String) {
        let output = self.run_with_input(arguments, "");
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{arguments}: {stderr}");
        (String::from_utf8(output.stdout).unwrap(), stderr)
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.succeed(&format!("{arguments} --json")).0).unwrap()
    }

    /// Asserts exit 2, nothing on stdout, and a message with each of `words`.
    pub fn refuse(&self, arguments: &str, words: &[&str]) {
        let output = self.run_with_input(arguments, "");
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{arguments}: {stderr}");
        assert!(
            words.iter().all(|word| stderr.contains(word)),
            "{arguments} should mention {words:?}: {stderr}"
        );
    }
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

/// Polls until `done`, and gives up after a minute so that a fault cannot hang the suite.
pub fn wait_until(mut done: impl FnMut() -> bool) {
    let finished = (0..30_000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(2));
        done()
    });
    assert!(finished, "gave up waiting");
}

pub type Row = BTreeMap<String, String>;

pub fn sheet(desk: &Desk, name: &str) -> Vec<Row> {
    csv::Reader::from_path(desk.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
}
