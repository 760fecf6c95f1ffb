//! The short way to write a game: its positions are sums of components, and each component is a text.
//!
//! Nothing is listed before play, and a component may have any size. `texts.rs` makes a `Ruleset` of it.

use std::any::Any;
use std::panic::RefUnwindSafe;

use super::notation::PartMove;
use crate::error::Result;

/// People see parts, which keep the shape that they were written in. Agents see the components of those parts.
pub trait TextRules: Any + Send + Sync + RefUnwindSafe {
    /// The parts of a typed position, which `+` joins. The other methods get only texts that this trait gave.
    fn read(&self, typed: &str) -> Result<Vec<String>>;

    /// The components that each move leaves in the place of this one, in any order.
    fn options(&self, component: &str) -> Vec<Vec<String>>;

    /// A measure whose sum over the components falls with every move. It is 0 only where there is no move.
    fn size(&self, component: &str) -> u64;

    /// The most components that it can fall into, for a game in which they may grow past any limit.
    fn most_parts(&self, _component: &str) -> u64 {
        1
    }

    /// About how long it takes to make one of its moves, in tenths of a microsecond. A board is listed only so far.
    fn move_cost(&self, component: &str) -> u64 {
        5 * self.size(component)
    }

    /// The independent components of a part. The more parts that share a text here, the less there is to learn.
    fn components(&self, part: &str) -> Vec<String> {
        vec![part.to_owned()]
    }

    /// The moves of a part in words. A move that is missing here is described by what it leaves.
    fn moves(&self, _part: &str) -> Vec<PartMove> {
        Vec::new()
    }

    /// Lines that show a part.
    fn draw(&self, part: &str) -> Vec<String> {
        vec![part.to_owned()]
    }

    /// As many numbers for every component, for a network to read in place of its name.
    fn features(&self, _component: &str) -> Vec<f32> {
        Vec::new()
    }

    /// The numbers that people know a component by, largest first, in a game whose piles are numbers.
    fn labels(&self, _component: &str) -> Option<Vec<u64>> {
        None
    }

    /// The default board, if it is not the description's.
    fn board(&self) -> Option<String> {
        None
    }

    /// The name that stored work has for these rules, if it is not their usual one.
    fn stored_name(&self) -> Option<String> {
        None
    }
}

/// Asserts that the methods of `rules` agree with each other on a part.
#[cfg(test)]
pub(super) fn check_agreement(rules: &dyn TextRules, part: &str) {
    use std::collections::BTreeSet;

    let sorted = |mut texts: Vec<String>| {
        texts.sort();
        texts
    };
    let components = rules.components(part);
    let mut expected = BTreeSet::new();
    for (index, component) in components.iter().enumerate() {
        assert_eq!(rules.read(component).unwrap(), [component.as_str()]);
        assert_eq!(rules.components(component), [component.as_str()]);
        for option in rules.options(component) {
            assert!(option.iter().map(|left| rules.size(left)).sum::<u64>() < rules.size(component));
            expected.insert(sorted([&components[..index], &option, &components[index + 1..]].concat()));
        }
    }
    let moves = rules.moves(part);
    let mut found = BTreeSet::new();
    for PartMove { leaves, .. } in &moves {
        assert_eq!(&rules.read(&leaves.join("+")).unwrap(), leaves);
        found.insert(sorted(leaves.iter().flat_map(|left| rules.components(left)).collect()));
    }
    assert_eq!(found, expected, "{part}");
    assert_eq!(BTreeSet::from_iter(moves.iter().map(|each| &each.words)).len(), moves.len());
    assert_eq!(BTreeSet::from_iter(moves.iter().map(|each| &each.picks)).len(), moves.len());
}
