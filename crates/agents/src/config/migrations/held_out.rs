//! `net.held_out`, which was `training.held_out` for a network alone. A stored run moves it there as it is read. A stored
//! study keeps it, since its cells may differ in their learners, and its runs' names were made from it.

use serde_json::{Value, json};

use crate::config::settings::{Config, LearnerKind};
use crate::config::value_kind::ValueKind;
use games::error::{Result, bad_input};
use games::text;

const KEY: &str = "net.held_out";

/// The key and its value in clean form, if `typed` is that key.
pub(in crate::config) fn read(typed: &str, value: &Value) -> Option<Result<(&'static str, f64)>> {
    let is_the_key = text::fold(typed).replace('-', "_") == KEY;
    is_the_key.then(|| Ok((KEY, ValueKind::Number(0.0, 0.9).read(KEY, value)?.as_f64().unwrap_or(0.0))))
}

/// Refuses the key in anything but stored work. Every config that 0.1 wrote out has it as 0, which means nothing.
pub fn refuse_in(tree: &Value) -> Result<()> {
    let is_used = |(key, value): &(String, Value)| {
        text::fold(key).replace('-', "_").ends_with(KEY) && ![json!(0), json!(0.0)].contains(value)
    };
    match crate::config::flatten(tree).iter().any(is_used) {
        true => Err(bad_input!("{KEY} is no longer a setting; write training.held_out").of_setting(KEY)),
        false => Ok(()),
    }
}

impl Config {
    pub(in crate::config) fn held_out_share(&self) -> f64 {
        let former = self.net.former_held_out.filter(|_| self.training.learner == LearnerKind::Net);
        self.training.held_out.max(former.unwrap_or(0.0))
    }

    pub(in crate::config) fn without_former_keys(mut self) -> Self {
        self.training.held_out = self.held_out_share();
        self.net.former_held_out = None;
        self
    }
}
