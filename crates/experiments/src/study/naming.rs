//! Finding one run of a study from the words that name it.

use super::plan::{StudyPlan, StudyRun};
use crate::jobs::store::Jobs;
use agents::config::{clean_setting, parse_value, split_assignment};
use games::error::{Result, bad_input};
use games::text;

impl StudyPlan {
    /// The run with this id, or the only one that fits a name such as `hybrid q.discount=0.9 seed=3`. The variant and
    /// any setting may be left out where that leaves no doubt.
    pub fn find_run(&self, typed: &str) -> Result<StudyRun> {
        let typed = typed.trim();
        let id = typed.trim_end_matches(".json");
        if id.starts_with("run-")
            && let Some(run) = self.runs().find(|&run| self.id(run) == id)
        {
            return Ok(run);
        }
        let example = self.name(StudyRun { cell: self.cells.len() - 1, seed: self.spec.seeds[0] }, None);
        let unknown = || {
            bad_input!(
                "the study has no run {}; give an id from its runs.csv, or a name such as `{example}`",
                text::quote(typed)
            )
        };
        let named = |name: &&str| {
            let rest = typed.get(name.len()..).filter(|rest| rest.is_empty() || rest.starts_with(' '));
            rest.is_some() && typed[..name.len()].eq_ignore_ascii_case(name)
        };
        let variant = (self.spec.variants.iter().map(|(name, _)| name.as_str()).filter(named))
            .max_by_key(|name| (name.len(), typed.starts_with(name)));
        let settings = assignments(&typed[variant.map_or(0, str::len)..])
            .iter()
            .map(|assignment| {
                let (key, value) = split_assignment(assignment).map_err(|_| unknown())?;
                clean_setting(key, &parse_value(value))
            })
            .collect::<Result<Vec<_>>>()?;
        let (seeds, settings): (Vec<_>, Vec<_>) = settings.into_iter().partition(|(key, _)| key == "seed");
        let fitting_cells = Vec::from_iter(self.cells.iter().map(|cell| {
            variant.is_none_or(|name| name == cell.variant)
                && settings.iter().all(|(key, value)| {
                    let mut changed = cell.config.clone();
                    changed.set_value(key, value).is_ok()
                        && changed.get_value(key) == cell.config.get_value(key)
                })
        }));
        let fits =
            |run: &StudyRun| fitting_cells[run.cell] && seeds.iter().all(|(_, seed)| *seed == run.seed);
        match Vec::from_iter(self.runs().filter(fits)).as_slice() {
            [] => Err(unknown()),
            &[run] => Ok(run),
            runs => Err(bad_input!(
                "{} fits {} runs; name one in full, such as `{}`",
                text::quote(typed),
                text::count(runs.len() as u64),
                self.name(runs[0], None)
            )),
        }
    }
}

/// Splits `a=1 b=[1, 2]` before each word that has a `=`.
fn assignments(typed: &str) -> Vec<String> {
    let mut found = Vec::<String>::new();
    for word in typed.split_whitespace() {
        match found.last_mut().filter(|_| !word.contains('=')) {
            Some(last) => *last += &format!(" {word}"),
            None => found.push(word.to_owned()),
        }
    }
    found
}
