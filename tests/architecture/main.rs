//! The rules of `docs/architecture.md`: the order of the modules, no circles, and the wall.

mod imports;

use std::collections::{BTreeMap, BTreeSet};

use imports::Crate;

/// A module may import only from the rows above its own.
const ROWS: &[&[&str]] = &[
    &["error", "text", "rng", "clock", "files", "parallel", "simd", "build_info"],
    &["outputs", "game"],
    &["monoid"],
    &["agents"],
    &["config"],
    &["learners"],
    &["theory"],
    &["arena"],
    &["explain"],
    &["brain"],
    &["roster"],
    &["training"],
    &["experiments"],
    &["report"],
    &["workflows"],
    &["web"],
    &["cli"],
    &["lib"],
];

/// Where the exact answers are. The monoid's checker tells whether a guess at them is right.
const THE_SOLUTION: [&str; 2] = ["theory/", "monoid/proof.rs"];

/// The other files and folders that may know the exact solution. Every other file, and any new one, is inside the wall.
const OUTSIDE_THE_WALL: &[&str] = &[
    // They score agents.
    "arena/analysis.rs",
    "arena/battle.rs",
    "arena/blunders.rs",
    "arena/dataset.rs",
    "arena/own_games.rs",
    "arena/positions/",
    "arena/score/answer_key.rs",
    "arena/score/evaluation.rs",
    "arena/score/examiner.rs",
    "arena/score/questioning.rs",
    "arena/score/scorer.rs",
    "arena/score/splits.rs",
    "arena/trials.rs",
    "arena/value_map.rs",
    "arena/verify/",
    "explain/check.rs",
    "explain/explanation.rs",
    "explain/moment.rs",
    "explain/monoid/explanation.rs",
    "explain/wording.rs",
    "training/custom.rs",
    "training/learned_accuracy.rs",
    "training/measure.rs",
    // It offers `optimal` by name.
    "roster/",
    // They join learning to scoring, or to a named opponent, and learn nothing themselves.
    "training/import.rs",
    "training/in_memory.rs",
    "training/launch.rs",
    "training/sources.rs",
    "training/trainer.rs",
    "training/warnings.rs",
    "experiments/evolve/population.rs",
    "experiments/study/",
    "experiments/suite/",
    "experiments/tournament/",
    "report/",
    "workflows/",
    "web/",
    "cli/",
    "lib.rs",
];

/// No file inside the wall may work the answer out for itself either.
const WORDS_OF_THE_SOLUTION: [&str; 5] = ["nim_sum", "nim-sum", "bouton", "sprague", "oracle"];

fn reachable<'a>(imports: &BTreeMap<&'a str, BTreeSet<&'a str>>, file: &str) -> BTreeSet<&'a str> {
    let (mut found, mut open) = (BTreeSet::new(), Vec::from_iter(imports[file].iter().copied()));
    while let Some(next) = open.pop() {
        if found.insert(next) {
            open.extend(&imports[next]);
        }
    }
    found
}

fn is_outside_the_wall(file: &str) -> bool {
    THE_SOLUTION.iter().chain(OUTSIDE_THE_WALL).any(|exempt| file.starts_with(exempt))
}

#[test]
fn imports_are_followed_through_re_exports_and_module_names() {
    let source = Crate::read();
    let imports = source.imports();
    assert!(imports["training/measure.rs"].contains("theory/optimal.rs"));
    assert!(imports["training/launch.rs"].contains("learners/kinds.rs"));
    assert!(reachable(&imports, "training/trainer.rs").contains("theory/bouton.rs"));
}

#[test]
fn a_module_imports_only_from_the_rows_above_it() {
    let row = |file: &str| {
        let module = file.split(['/', '.']).next().unwrap();
        ROWS.iter().position(|row| row.contains(&module)).unwrap_or_else(|| panic!("give {module} a row"))
    };
    let (source, mut upward) = (Crate::read(), Vec::new());
    for (file, imported) in source.imports() {
        upward.extend(imported.into_iter().filter(|other| row(other) > row(file)).map(|other| (file, other)));
    }
    assert_eq!(upward, []);
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let source = Crate::read();
    let imports = source.imports();
    assert_eq!(
        Vec::from_iter(imports.keys().filter(|file| reachable(&imports, file).contains(*file))),
        [&""; 0]
    );
}

#[test]
fn nothing_inside_the_wall_reaches_or_names_the_solution() {
    let (source, mut breaches) = (Crate::read(), Vec::new());
    let imports = source.imports();
    for file in source.files().filter(|file| !is_outside_the_wall(&file.name)) {
        let (text, imported) = (file.text.to_lowercase(), imports[&*file.name].iter().copied());
        let named = WORDS_OF_THE_SOLUTION.into_iter().filter(|word| text.contains(word));
        breaches.extend(
            imported.filter(|other| is_outside_the_wall(other)).chain(named).map(|what| (&file.name, what)),
        );
    }
    assert_eq!(breaches, []);
}

#[test]
fn every_exemption_from_the_wall_is_needed() {
    let source = Crate::read();
    let imports = source.imports();
    for exempt in OUTSIDE_THE_WALL.iter().filter(|exempt| **exempt != "lib.rs") {
        let mut files = imports.keys().filter(|file| file.starts_with(exempt));
        let is_solution = |file: &&str| THE_SOLUTION.iter().any(|part| file.starts_with(part));
        let knows = |file: &&str| reachable(&imports, file).iter().any(is_solution);
        assert!(files.any(knows), "{exempt} can go inside the wall");
    }
}
