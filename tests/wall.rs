//! What is left of the wall once the compiler has kept `agents` from importing `solver`.

use std::path::Path;

use walkdir::WalkDir;

/// The files of the trainer and of a brain that may measure by the solution. The others handle what is learned.
const MEASURING: [&str; 3] = ["custom.rs", "learned_accuracy.rs", "measure.rs"];

/// The source files in `folder` that have any of `words`, without the tests.
fn mentions(folder: &str, words: &[&str]) -> Vec<String> {
    let entries = WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).sort_by_file_name();
    let files = entries.into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    let has_one = |path: &Path| {
        let text = std::fs::read_to_string(path).unwrap().to_lowercase();
        words.iter().any(|word| text.contains(word))
    };
    let names =
        files.filter(|file| has_one(file.path())).map(|file| file.file_name().to_string_lossy().into_owned());
    names.filter(|name| !name.ends_with("tests.rs")).collect()
}

#[test]
fn no_agent_imports_the_solution_or_works_it_out_for_itself() {
    let words = ["solver.workspace", "arena.workspace", "nim_sum", "nim-sum", "bouton", "sprague", "oracle"];
    assert_eq!([mentions("crates/games", &words), mentions("crates/agents", &words)].concat(), [""; 0]);
}

#[test]
fn in_the_trainer_only_the_measuring_meets_the_solution() {
    let words = ["solver::", "oracle", "answer_key"];
    assert_eq!(mentions("crates/arena/src/training", &words), MEASURING);
    assert_eq!(mentions("crates/arena/src/brain", &words), [""; 0]);
}
