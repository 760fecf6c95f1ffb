//! Any game of components, from its rules on texts.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::Notation;
use super::game::{ComponentGame, Visit};
use games::error::Result;

type Options = dyn Fn(&str) -> Vec<Vec<String>> + Send + Sync;

/// A game whose components are their canonical texts.
#[derive(Clone)]
pub(crate) struct TextGame {
    options: Arc<Options>,
    size: Arc<dyn Fn(&str) -> u64 + Send + Sync>,
    is_plainly_lost: fn(&str) -> bool,
}

impl TextGame {
    /// `options` gives the components that each move leaves, and every move lowers the total of `size`.
    pub fn new(
        options: impl Fn(&str) -> Vec<Vec<String>> + Send + Sync + 'static,
        size: impl Fn(&str) -> u64 + Send + Sync + 'static,
    ) -> Self {
        Self { options: Arc::new(options), size: Arc::new(size), is_plainly_lost: |_| false }
    }

    pub fn with_strategy(self, is_plainly_lost: fn(&str) -> bool) -> Self {
        Self { is_plainly_lost, ..self }
    }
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

    fn is_plainly_lost(&self, component: &String) -> bool {
        (self.is_plainly_lost)(component)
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
