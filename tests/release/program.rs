//! Runs the program in a copy of the fixtures.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

pub fn tests_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests")
}

pub struct Workspace(tempfile::TempDir);

impl Workspace {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        copy_folder(&tests_folder().join("fixtures"), folder.path());
        Self(folder)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The command may have a shell's quotes, and end in `< FILE`.
    pub fn run(&self, command: &str) -> Output {
        let mut program = Command::new(env!("CARGO_BIN_EXE_nim-arena"));
        let (flags, source) = command.split_once(" < ").unwrap_or((command, ""));
        if !source.is_empty() {
            program.stdin(File::open(self.path(source)).unwrap());
        }
        program.current_dir(self.0.path()).args(shlex::split(flags).unwrap()).output().unwrap()
    }

    /// The JSON of a command, or its message if it fails.
    pub fn json(&self, command: &str) -> Result<Value, String> {
        let output = self.run(&format!("--json {command}"));
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into_owned());
        }
        serde_json::from_slice(&output.stdout).map_err(|cause| cause.to_string())
    }
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let copy = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &copy);
        } else {
            fs::copy(entry.path(), copy).unwrap();
        }
    }
}
