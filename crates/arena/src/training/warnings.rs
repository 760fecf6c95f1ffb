//! What a researcher should know of a run that works, but may not mean what it seems to.

use std::collections::{BTreeSet, HashSet};

use super::sources;
use crate::brain::{Brain, Measurement};
use crate::roster::other_game;
use agents::config::{Config, FROM_KEY, describe_inert};
use agents::learners::kinds;
use games::text;

/// A warning if the brain that `config` starts from learned another game.
fn source_warning(config: &Config) -> Option<String> {
    let from = &config.training.from;
    // A resume does not need the source, which may be gone or replaced by now.
    let source = Brain::peek(from.path().filter(|_| sources::checked(FROM_KEY, from).is_ok())?).ok()?;
    other_game(source.config.game(), config.game()).map(|problem| format!("{FROM_KEY}: {problem}"))
}

/// What is doubtful in the configs of a study or an evolution, which varies the keys in `varied`. A setting
/// is inert only if it has an effect in none of them.
pub fn shared_warnings<'a>(
    configs: impl IntoIterator<Item = &'a Config, IntoIter: Clone>,
    varied: impl Iterator<Item = String>,
) -> Vec<String> {
    let (configs, mut keys) = (configs.into_iter(), BTreeSet::from_iter(varied));
    let changed = configs.clone().take(1).flat_map(|config| config.differences(&Config::default()));
    keys.extend(changed.map(|(key, ..)| key));
    let reason = |key: &str| configs.clone().try_fold("", |_, config| config.why_inert(key));
    let mut warnings = describe_inert(keys.into_iter().filter_map(|key| Some((reason(&key)?, key))));
    let mut seen = HashSet::new();
    let is_new = |config: &&Config| {
        let game = config.game();
        seen.insert((config.training.from.to_string(), game.rules().to_string(), game.play()))
    };
    warnings.extend(configs.filter(is_new).filter_map(source_warning));
    warnings
}

/// What is doubtful in a run that has been started or resumed.
pub fn warnings_at_start(brain: &Brain) -> Vec<String> {
    let mut warnings = brain.config.warnings();
    warnings.extend(source_warning(&brain.config));
    if brain.inherited.saw_held_out && brain.config.held_out().0 > 0.0 {
        warnings.push(format!(
            "{FROM_KEY} may have trained on this run's held-out positions, so they are not scored; for that, give \
             both runs the same seed and training.held_out"
        ));
    }
    warnings
}

/// What is doubtful in a run that has ended.
pub fn warnings_at_end(brain: &Brain) -> Vec<String> {
    let last = brain.history.last().filter(|_| brain.converged() == Some(false));
    last.and_then(|last| unfinished_curriculum(&brain.config, last)).into_iter().collect()
}

/// A warning if the run that ended with the measurement `last` did not get through its curriculum.
pub fn unfinished_curriculum(config: &Config, last: &Measurement) -> Option<String> {
    if !config.training.starts.is_curriculum() || last.episodes == 0 {
        return None;
    }
    let (share, advice) = kinds::curriculum_reached(config, last.episodes, last.curriculum);
    (share < 1.0).then(|| {
        format!(
            "the curriculum ended unfinished: it reached {} of the way, and no episode started from \
             the larger positions; {advice}",
            text::percent(share)
        )
    })
}
