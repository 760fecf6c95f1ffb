//! Nothing that learns or searches may know the solution.

use std::path::{Path, PathBuf};

use crate::support::project;

const BEHIND_THE_WALL: [&str; 15] = [
    "src/training/conditions.rs",
    "src/evolve/selection.rs",
    "src/arena/duel.rs",
    "src/game",
    "src/agents",
    "src/training/self_play.rs",
    "src/training/table_play.rs",
    "src/training/net",
    "src/training/starts.rs",
    "src/training/schedule.rs",
    "src/explain/alike.rs",
    "src/explain/beliefs.rs",
    "src/explain/family.rs",
    "src/explain/pile_values.rs",
    "src/explain/search.rs",
];
const FORBIDDEN: [&str; 10] = [
    "theory",
    "nim_sum",
    "nim-sum",
    "bouton",
    "oracle",
    "optimal",
    "crate::arena",
    "answer_key",
    "answerkey",
    "solve(",
];

fn sources(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

#[test]
fn the_agents_self_play_and_the_rule_search_never_name_the_theory() {
    for path in BEHIND_THE_WALL.iter().flat_map(|path| sources(&project(path))) {
        let source = std::fs::read_to_string(&path).unwrap().to_lowercase();
        for word in FORBIDDEN {
            assert!(!source.contains(word), "{} names {word}", path.display());
        }
    }
}
