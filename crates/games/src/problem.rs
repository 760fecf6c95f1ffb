//! What was wrong with an input, in parts that each front end puts in its own terms.

use std::fmt;

/// The content of `Error::Input`. Make one from a text with `into()`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// What is wrong, with any advice that is the same in every front end.
    pub cause: String,
    /// The dotted key of the setting that is at fault, if one is.
    pub setting: Option<String>,
    /// The ways to mend it, of which any one will do.
    pub fixes: Vec<Fix>,
}

/// A way to mend a [`Problem`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fix {
    /// Something that is done outside the program, such as "move it".
    Do(&'static str),
    /// Write somewhere else.
    AnotherOutput,
    /// Continue the run that is there.
    Resume,
    /// Replace what is there.
    Replace,
    /// Change some settings.
    Set {
        /// What that does, such as "start a new run".
        purpose: &'static str,
        /// Each key with its value.
        settings: Vec<(&'static str, String)>,
    },
}

impl Fix {
    /// For a file that is in the way.
    #[doc(hidden)]
    pub const MAKE_ROOM: [Self; 2] = [Self::Do("move it"), Self::AnotherOutput];

    #[doc(hidden)]
    pub fn set(purpose: &'static str, key: &'static str, value: &str) -> Self {
        Self::Set { purpose, settings: vec![(key, value.to_owned())] }
    }
}

/// How one front end says each [`Fix`]. It has None for one that it does not offer.
pub struct Terms {
    pub another_output: &'static str,
    pub resume: Option<&'static str>,
    pub replace: Option<&'static str>,
    pub setting: fn(&str, &str) -> String,
    pub between_settings: &'static str,
}

impl Terms {
    /// For a caller in Rust.
    pub const LIBRARY: Self = Self {
        another_output: "choose another folder or name",
        resume: Some("resume that run"),
        replace: Some("ask for it to be replaced"),
        setting: |key, value| format!("{key} = {value}"),
        between_settings: " and ",
    };

    pub fn word(&self, fix: &Fix) -> Option<String> {
        match fix {
            Fix::Do(action) => Some((*action).to_owned()),
            Fix::AnotherOutput => Some(self.another_output.to_owned()),
            Fix::Resume => self.resume.map(str::to_owned),
            Fix::Replace => self.replace.map(str::to_owned),
            Fix::Set { purpose, settings } => {
                let each = Vec::from_iter(settings.iter().map(|(key, value)| (self.setting)(key, value)));
                Some(format!("{purpose} with {}", each.join(self.between_settings)))
            }
        }
    }
}

impl Problem {
    /// The fixes as one clause, if any of them is offered.
    #[doc(hidden)]
    pub fn hint(&self, terms: &Terms) -> Option<String> {
        let mut worded = Vec::from_iter(self.fixes.iter().filter_map(|fix| terms.word(fix)));
        let last = worded.pop()?;
        Some(if worded.is_empty() { last } else { format!("{}, or {last}", worded.join(", ")) })
    }

    pub(crate) fn worded(&self, terms: &Terms) -> String {
        self.hint(terms).map_or_else(|| self.cause.clone(), |hint| format!("{}; {hint}", self.cause))
    }
}

impl<T: Into<String>> From<T> for Problem {
    fn from(cause: T) -> Self {
        Self { cause: cause.into(), setting: None, fixes: Vec::new() }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.worded(&Terms::LIBRARY))
    }
}
