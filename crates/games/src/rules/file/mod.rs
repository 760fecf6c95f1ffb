//! A game that a file lists state by state, as `docs/games.md` describes.

pub(super) mod reading;

use std::path::Path;
use std::sync::Arc;

use super::catalog::{self, Catalog};
use super::description::{Description, Named};
use super::handle::Rules;
use super::notation::PartMove;
use super::states::{States, unquoted, written};
use super::text_rules::TextRules;
use super::texts::Texts;
use crate::error::{Result, bad_input, require};
use crate::outputs::Outputs;
use crate::text;

pub(super) static GAME: Description = Description {
    names: &["file"],
    detail: Some("PATH"),
    make: open,
    board: "",
    notation: "Give the names of states, with + between them. The default is the file's start.",
    units: ["most moves left", "states"],
    most_in_browser: [1_000, 100],
    ..Description::BASE
};

pub struct GameFile {
    path: String,
    pub states: Arc<States>,
}

pub(super) fn rules(path: &str, states: Arc<States>) -> Rules {
    let identity = format!("file#{}", states.checksum);
    let file = GameFile { path: catalog::split_checksum(path).0.to_owned(), states };
    Rules::new(&GAME, (format!("file:{path}"), Arc::new(Texts::new(&identity, Arc::new(file)))))
}

/// The states of the game file that `rules` are, if they are one.
pub(super) fn states_of(rules: &Rules) -> Option<Arc<States>> {
    Some(Arc::clone(&rules.texts()?.downcast::<GameFile>()?.states))
}

/// The checksum in `PATH#CHECKSUM` finds a game that is known, and the path is opened only if there is none.
fn open(typed: &str, catalog: &Catalog) -> Result<Named> {
    let (path, checksum) = catalog::split_checksum(typed);
    let states = match checksum.and_then(|checksum| catalog.file(checksum)) {
        Some(known) => known,
        None => Arc::new(reading::read(&catalog.read_file(path)?)?),
    };
    require!(
        checksum.is_none_or(|checksum| checksum == states.checksum),
        "the game has changed since this was stored; put the old file back, or leave out the # and what follows it"
    );
    Ok(rules(typed, states).named())
}

/// An author's text with no character that a terminal would obey.
fn harmless(line: &str) -> String {
    line.replace(char::is_control, " ")
}

impl Rules {
    /// The game that `lines` list, as a game file does. It is also written to `path`, if that is given and is no file
    /// of someone else's. Until the same `name` is defined again, the rules' text means them in this program.
    pub fn from_game_lines(name: &str, lines: &str, path: Option<&Path>) -> Result<Self> {
        let states = reading::read(lines.as_bytes())?;
        if let Some(path) = path {
            let (outputs, file_name) = Outputs::of_file(path)?;
            outputs.stream(file_name, |file| states.write(file))?;
            outputs.update()?;
        }
        let path = path.map_or_else(|| text::slug(name), |path| path.display().to_string());
        let rules = rules(&format!("{path}#{}", states.checksum), Arc::new(states));
        catalog::define(&format!("file:{name}"), &rules);
        Ok(rules)
    }
}

impl TextRules for GameFile {
    fn read(&self, typed: &str) -> Result<Vec<String>> {
        let known = |part: &str| {
            let spellings = [written(&unquoted(part)), written(part)];
            spellings.into_iter().find(|name| self.states.numbers.contains_key(&**name)).ok_or_else(|| {
                let nearest = text::nearest(part, self.states.names.iter().take(10_000).map(|name| &**name));
                let (part, game) = (text::quote(part), text::quote(&self.states.title));
                bad_input!(
                    "{part} is not a state of {game}; {}give states' names with + between them",
                    text::did_you_mean(nearest)
                )
            })
        };
        let parts =
            text::split_outside_brackets(typed, '+', &['"']).into_iter().map(known).collect::<Result<_>>();
        parts.or_else(|cause| known(typed).map(|whole| vec![whole]).or(Err(cause)))
    }

    fn options(&self, component: &str) -> Vec<Vec<String>> {
        self.states.named_options(component)
    }

    fn size(&self, component: &str) -> u64 {
        self.states.states[self.states.number(component)].height
    }

    fn most_parts(&self, component: &str) -> u64 {
        self.states.states[self.states.number(component)].width.into()
    }

    fn move_cost(&self, _: &str) -> u64 {
        10
    }

    fn moves(&self, part: &str) -> Vec<PartMove> {
        let words = self.states.shown(part).map_or(&[][..], |shown| &shown.moves);
        let worded = |(number, leaves): (usize, Vec<String>)| {
            let left = if leaves.is_empty() { "nothing".to_owned() } else { leaves.join("+") };
            let plain = || ("move", format!("from {part} to {left}"));
            let (verb, words) = words.get(number).map_or_else(plain, |words| ("", harmless(words)));
            PartMove { verb, words, leaves, picks: Vec::new() }
        };
        self.options(part).into_iter().enumerate().map(worded).collect()
    }

    fn draw(&self, part: &str) -> Vec<String> {
        let picture = self.states.shown(part).and_then(|shown| shown.picture.as_deref());
        picture.unwrap_or(part).lines().map(harmless).collect()
    }

    fn features(&self, component: &str) -> Vec<f32> {
        self.states.shown(component).map_or_else(Vec::new, |shown| shown.features.clone())
    }

    fn board(&self) -> Option<String> {
        Some(self.states.names(&self.states.start).join("+"))
    }

    fn stored_name(&self) -> Option<String> {
        Some(format!("file:{}#{}", self.path, self.states.checksum))
    }
}
