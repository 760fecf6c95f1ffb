//! From the app's JSON files to a config and a table.

use std::collections::BTreeMap;
use std::io::{Read, Seek};
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::entries::{self, ImportedEntries};
use super::{board, exploration};
use crate::brain::state::Brain;
use crate::brain::zip_file::ZipReader;
use agents::config::Config;
use agents::learners::table::TableLearner;
use games::error::{Error, Result, bad_input, require};

const MAX_FILE_BYTES: u64 = 256 << 20;

#[derive(Deserialize)]
struct AppAgent {
    q_table: BTreeMap<String, Value>,
    epsilon: f64,
    wins: Value,
    losses: Value,
    games_played: Value,
    mcts_simulations: Option<f64>,
    minimax_depth: Option<f64>,
}

pub(in crate::brain) fn is_from_the_app(archive: &ZipReader<impl Read + Seek>) -> bool {
    let has = |file| !archive.folders_with(file).is_empty();
    has("config.json") && (has("agent1.json") || has("agent2.json"))
}

pub fn is_saved_by_the_app(path: &Path) -> bool {
    ZipReader::from_file(path).is_ok_and(|archive| is_from_the_app(&archive))
}

fn read<T: DeserializeOwned>(archive: &mut ZipReader<impl Read + Seek>, file: &str) -> Result<T> {
    let folder = archive.folders_with(file).into_iter().next();
    let folder = folder.ok_or_else(|| bad_input!("this ZIP has no {file}; save it from the app again"))?;
    archive.read_json(&format!("{folder}{file}"), MAX_FILE_BYTES)
}

/// Agent `number` as a brain that has not been measured.
pub fn convert(path: &Path, number: u64) -> Result<(Brain, ImportedEntries)> {
    let mut zip = ZipReader::from_file(path)?;
    require!(
        is_from_the_app(&zip),
        "this is not a ZIP from the Streamlit app, which holds config.json, agent1.json and agent2.json; \
         a brain from `train` needs no import"
    );
    let (settings, agent): (Value, AppAgent) =
        (read(&mut zip, "config.json")?, read(&mut zip, &format!("agent{number}.json"))?);
    let history = history(&settings["training_history"], number);
    let mut config = config(&settings, &agent, number, &history)?;
    // Only the agent that moves first has seen the start position, so the other's table is evidence too.
    let other: Option<AppAgent> = read(&mut zip, &format!("agent{}.json", 3 - number)).ok();
    let keys = other.iter().chain([&agent]).flat_map(|agent| agent.q_table.keys());
    let stated = config.game().piles().to_vec();
    let trained_on =
        board::trained_on(&stated, &Vec::from_iter(keys.filter_map(|key| entries::read_key(key))));
    if let Some(piles) = &trained_on {
        config.set_value("game.piles", &json!(piles))?;
    }
    let mut brain = Brain::untrained(&config)?;
    let learner = brain.learner.downcast_mut::<TableLearner>().expect("the config asks for a table");
    let entries = entries::place(&agent.q_table, Arc::make_mut(&mut learner.table));
    brain.totals.episodes = config.training.episodes.unwrap_or(0);
    let mut imported = json!({
        "agent": number,
        "games_played": agent.games_played,
        "wins": agent.wins,
        "losses": agent.losses,
        "epsilon": agent.epsilon,
        "entries": entries,
        "history": history,
    });
    if trained_on.is_some() {
        imported["stated_piles"] = json!(stated);
    }
    brain.imported = Some(Arc::new(imported));
    Ok((brain, entries))
}

fn config(settings: &Value, agent: &AppAgent, number: u64, history: &[Value]) -> Result<Config> {
    // The app's agent is the textbook ensemble, as version 0.1's was.
    let mut config = Config::implied();
    let mut copy = |key: &str, from: &str, value: &Value| {
        require!(!value.is_null(), "it has no `{from}`; save it from the app again");
        config.set_value(key, value).map_err(|cause: Error| cause.within(from))
    };
    copy("game.piles", "piles", &settings["piles"])?;
    copy("training.episodes", "games_played", &agent.games_played)?;
    for (key, from) in [("q.learning_rate", format!("lr{number}")), ("q.discount", format!("gamma{number}"))]
    {
        copy(key, &from, &settings[&from])?;
    }
    let (from, games) = (format!("epsilon_decay{number}"), agent.games_played.as_f64().unwrap_or(0.0));
    if !settings[&from].is_null() {
        copy("training.epsilon_decay", &from, &settings[&from])?;
    }
    let schedule = exploration::schedule(agent.epsilon, games, settings[&from].as_f64(), history);
    copy("training.epsilon_decay", "epsilon", &json!(schedule.decay))?;
    copy("training.epsilon_start", "epsilon", &json!(schedule.start))?;
    // The app turns a search off with a budget of 0.
    for (weight, key, from, budget) in [
        ("ensemble.mcts", "mcts.simulations", "mcts_simulations", agent.mcts_simulations.unwrap_or(50.0)),
        ("ensemble.minimax", "minimax.depth", "minimax_depth", agent.minimax_depth.unwrap_or(3.0)),
    ] {
        copy(if budget == 0.0 { weight } else { key }, from, &json!(budget))?;
    }
    config.merge(&json!({
        "game.play": "misere",
        "q.table": "state-action",
        "ensemble": { "teach": false, "trust_proofs": false },
        "training": { "starts": "initial", "epsilon_floor": exploration::FLOOR },
    }))?;
    Ok(config)
}

/// The app's parallel lists, as rows about one agent.
fn history(lists: &Value, number: u64) -> Vec<Value> {
    let row = |(place, episodes): (usize, &Value)| {
        let own = |name: &str| &lists[format!("agent{number}_{name}")][place];
        json!({ "episodes": episodes, "wins": own("wins"), "epsilon": own("epsilon"), "table_entries": own("q_size") })
    };
    lists["episode"].as_array().into_iter().flatten().enumerate().map(row).collect()
}
