//! The names of the searches in stored work. `mcts` and `minimax` had other defaults in version 0.1, so a name from
//! then is given those settings when it is read, and a result from then never passes for one of today's searches.

use serde_json::Value;

use games::text;

/// Each search, with the settings in which version 0.1 differed.
const FIRST_DEFAULTS: [(&str, &str); 2] = [("mcts", "horizon=30,proofs=false"), ("minimax", "depth=10")];

/// The search that `name` is, its first defaults and its own settings.
fn split(name: &str) -> Option<(&str, &'static str, &str)> {
    let (search, options) = name.split_once(':').unwrap_or((name, ""));
    let (_, defaults) = FIRST_DEFAULTS.iter().find(|(known, _)| *known == text::fold(search))?;
    Some((search, defaults, options))
}

/// Whether the settings of a search leave nothing to the defaults that changed.
fn is_unchanged(defaults: &str, options: &str) -> bool {
    let is_set = |key: &str| text::fold(options).contains(key);
    defaults.split(',').filter_map(|default| default.split_once('=')).all(|(key, _)| is_set(key))
}

/// The name that now means what `name` meant in version 0.1.
pub fn upgraded(name: &str) -> String {
    match split(name) {
        Some((search, defaults, "")) => format!("{search}:{defaults}"),
        Some((search, defaults, options)) if !is_unchanged(defaults, options) => {
            format!("{search}:{defaults},{options}")
        }
        _ => name.to_owned(),
    }
}

/// Upgrades each agent that a plan from version 0.1 names under `key`.
pub fn upgrade_agents(key: &str, value: &mut Value) {
    let names_agents = key.ends_with("opponent") || matches!(key, "agents" | "custom_learners");
    match value {
        Value::String(name) if names_agents => {
            let (prefix, agent) =
                name.strip_prefix("agent:").map_or(("", &**name), |agent| ("agent:", agent));
            *name = format!("{prefix}{}", upgraded(agent));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| upgrade_agents(key, item)),
        Value::Object(inner) => inner
            .iter_mut()
            .for_each(|(own, value)| upgrade_agents(if names_agents { key } else { own }, value)),
        _ => {}
    }
}

/// What results of the agent are stored under. For an upgraded name, that is the name that it had.
pub fn identity(name: &str) -> String {
    let Some((search, defaults, options)) = split(name) else { return name.to_owned() };
    match options.strip_prefix(defaults) {
        Some("") => search.to_owned(),
        Some(own) if own.starts_with(',') => format!("{search}:{}", &own[1..]),
        _ if is_unchanged(defaults, options) => name.to_owned(),
        _ => format!("{name} (0.2)"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_upgraded_name_finds_its_old_results_and_the_same_name_typed_today_does_not() {
        for name in ["mcts", "MCTS:simulations=20", "mcts:proofs=true", "minimax", "minimax:cutoff=zero"] {
            assert_eq!(identity(&upgraded(name)), name);
            assert_ne!(identity(name), name);
        }
        for name in ["minimax:depth=3", "minimax:depth=100", "random", "q:mcts.zip"] {
            assert_eq!((upgraded(name), identity(name)), (name.to_owned(), name.to_owned()));
        }
    }
}
