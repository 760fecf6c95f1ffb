//! Any game of components, from its rules on texts.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::game::{ComponentGame, Visit};
use super::{Notation, Solver};
use games::error::Result;

type Options = dyn Fn(&str) -> Vec<Vec<String>> + Send + Sync;

/// A game whose components are their canonical texts.
#[derive(Clone)]
pub(crate) struct TextGame {
    options: Arc<Options>,
    size: Arc<dyn Fn(&str) -> u64 + Send + Sync>,
}

/// A solver for a game that has no faster form. `options` gives the components that each move leaves,
/// and every move lowers the total of `size`.
pub(crate) fn text_solver(
    options: impl Fn(&str) -> Vec<Vec<String>> + Send + Sync + 'static,
    size: impl Fn(&str) -> u64 + Send + Sync + 'static,
    bytes: usize,
) -> Solver<TextGame> {
    Solver::new(TextGame { options: Arc::new(options), size: Arc::new(size) }, bytes)
}

impl ComponentGame for TextGame {
    type Component = String;

    fn for_each_option(&self, component: &String, mut visit: impl Visit<String>) -> ControlFlow<()> {
        (self.options)(component).iter().try_for_each(|option| visit(option))
    }

    fn difficulty(&self, component: &String) -> f32 {
        let size = (self.size)(component) as f32;
        1.0 + size * size
    }

    fn heap_bytes(component: &String) -> usize {
        component.len()
    }
}

impl Notation for TextGame {
    fn read(&self, component: &str) -> Result<Vec<String>> {
        Ok(vec![component.to_owned()])
    }

    fn options(&self, component: &str) -> Vec<Vec<String>> {
        (self.options)(component)
    }
}
