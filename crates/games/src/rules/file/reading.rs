//! Reads the lines of a game file, and checks that every game in it ends.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::error::{Error, Result, bad_input, require};
use crate::limits::MAX_PILES;
use crate::rng::scramble;
use crate::rules::component::hash;
use crate::rules::states::{Cycle, Shown, State, States, written};
use crate::text;

pub(crate) const MAX_BYTES: u64 = 1 << 30;
const MAX_LINE_BYTES: usize = 16 << 20;
const MAX_FEATURES: usize = 4_096;
const HEADER: &str = r#"{"game": "NAME", "start": ["STATE"]}"#;

#[derive(Deserialize)]
struct Line {
    game: Option<String>,
    start: Option<OneOrMore>,
    state: Option<Name>,
    options: Option<Vec<Vec<Name>>>,
    picture: Option<String>,
    moves: Option<Vec<String>>,
    features: Option<Vec<f32>>,
    /// The author's own keys.
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a state's name must be a text or a whole number")]
enum Name {
    Text(String),
    Number(i64),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "the start must be a list of states' names")]
enum OneOrMore {
    One(Name),
    More(Vec<Name>),
}

pub(crate) fn read(bytes: &[u8]) -> Result<States> {
    require!(bytes.len() as u64 <= MAX_BYTES, "a game file may have up to {}", text::bytes(MAX_BYTES as f64));
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    require!(!is_malformed, "this is not UTF-8 text; save the game file as UTF-8");
    let mut states = States::new();
    // The line that first names each state.
    let mut named_at = Vec::new();
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
        states.add(line, number).map_err(at_line(number))?;
        named_at.resize(states.names.len(), number);
    }
    require!(!states.start.is_empty(), "there is no header; add a line such as {HEADER}");
    if let Some(missing) = states.states.iter().position(|state| state.line == 0) {
        let name = text::quote(&states.names[missing]);
        return Err(at_line(named_at[missing])(bad_input!(
            "the state {name} is never defined; add a line for it"
        )));
    }
    states.check_features()?;
    states.sort().map_err(|Cycle { from, to }| {
        let [from_name, to_name] = [from, to].map(|state| text::quote(&states.names[state]));
        at_line(states.states[from].line)(bad_input!(
            "the move from {from_name} to {to_name} makes a cycle, and every game must end; remove it"
        ))
    })?;
    states.checksum = states.checksum();
    Ok(states)
}

fn at_line(number: usize) -> impl Fn(Error) -> Error {
    move |cause| cause.within(format!("line {number}"))
}

impl States {
    fn number_of(&mut self, name: Name) -> Result<u32> {
        let name = match name {
            Name::Text(name) => name,
            Name::Number(number) => number.to_string(),
        };
        if let Some(&known) = self.numbers.get(&*name).filter(|_| !name.starts_with('"')) {
            return Ok(known);
        }
        self.number_or_new(&written(&name))
    }

    fn add(&mut self, line: &str, number: usize) -> Result<()> {
        require!(
            line.len() <= MAX_LINE_BYTES,
            "a line may have up to {}",
            text::bytes(MAX_LINE_BYTES as f64)
        );
        let line: Line = serde_json::from_str(line).map_err(|cause| {
            let cause = cause.to_string().replace("at line 1 column", "at column");
            match cause.contains("expected a sequence") {
                true => bad_input!(
                    r#"{cause}; each option is a list of states, as in "options": [["a"], ["b", "c"], []]"#
                ),
                false => bad_input!("{cause}; each line must be one JSON object"),
            }
        })?;
        // A network would go without them in silence.
        if let Some(key) = line.others.keys().find(|key| ["feature", "features"].contains(&&*text::fold(key)))
        {
            return Err(bad_input!("{} is not a key of a game file; write \"features\"", text::quote(key)));
        }
        let (name, options) = match (line.state, line.options, line.start) {
            (Some(name), Some(options), None) => (name, options),
            (None, None, Some(start)) => {
                require!(self.start.is_empty(), "this is a second header; keep one");
                let start = match start {
                    OneOrMore::One(name) => vec![name],
                    OneOrMore::More(names) => names,
                };
                require!(
                    (1..=MAX_PILES).contains(&start.len()),
                    "the start has {} states; list from 1 to {MAX_PILES}",
                    start.len()
                );
                self.start = start.into_iter().map(|name| self.number_of(name)).collect::<Result<_>>()?;
                self.title = line.game.unwrap_or_else(|| "the game".to_owned());
                return Ok(());
            }
            _ => {
                return Err(bad_input!(
                    "a line needs a `state` and its `options`, or is the header, {HEADER}"
                ));
            }
        };
        let state = self.number_of(name)? as usize;
        let (name, earlier) = (text::quote(&self.names[state]), self.states[state].line);
        require!(earlier == 0, "the state {name} is already defined on line {earlier}; keep one");
        let shown = Shown {
            picture: line.picture,
            moves: line.moves.unwrap_or_default(),
            features: line.features.unwrap_or_default(),
        };
        require!(
            [0, options.len()].contains(&shown.moves.len()),
            "{name} has {} options and {} moves; give words for each option, or for none",
            options.len(),
            shown.moves.len()
        );
        require!(
            shown.features.len() <= MAX_FEATURES && shown.features.iter().all(|feature| feature.abs() <= 1e6),
            "a state may have up to {MAX_FEATURES} features, each from -1e6 to 1e6"
        );
        self.define(state, number, options, Self::number_of)?;
        self.states[state].shown = (shown != Shown::default()).then(|| Box::new(shown));
        Ok(())
    }

    fn check_features(&self) -> Result<()> {
        let length = |state: &State| state.shown.as_ref().map_or(0, |shown| shown.features.len());
        let mut live = self.states.iter().filter(|state| !state.options.is_empty());
        let first = live.next();
        match first.and_then(|first| Some((first, live.find(|state| length(state) != length(first))?))) {
            Some((first, other)) => Err(at_line(other.line)(bad_input!(
                "this state has {} features, and that on line {} has {}; give as many for every state that has a move",
                length(other),
                first.line,
                length(first)
            ))),
            None => Ok(()),
        }
    }

    /// Sums of hashes, so that no order changes it.
    fn checksum(&self) -> String {
        let names = Vec::from_iter(self.names.iter().map(|name| hash(1, name)));
        let sum = |hashes: &mut dyn Iterator<Item = u64>| scramble(hashes.fold(1, u64::wrapping_add));
        let of_state = |(number, state): (usize, &State)| {
            let options = sum(&mut self
                .options(number)
                .map(|option| sum(&mut option.iter().map(|&left| names[left as usize]))));
            let features = state.shown.iter().flat_map(|shown| &shown.features);
            features.fold(scramble(names[number] ^ options), |hash, feature| {
                scramble(hash ^ u64::from(feature.to_bits()))
            })
        };
        format!("{:016x}", sum(&mut self.states.iter().enumerate().map(of_state)))
    }
}
