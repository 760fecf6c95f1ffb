//! A move as a person sees it.

/// A move in one part of a position, in the orientation in which the part was written.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PartMove {
    /// Such as `cover`.
    pub verb: &'static str,
    /// What follows the verb, such as `row 0, columns 1 and 2`. No two moves of a part have the same.
    pub words: String,
    /// The parts that replace this one.
    pub leaves: Vec<String>,
    /// The numbers that a person clicks or types to choose it.
    pub picks: Vec<u32>,
}

#[cfg(test)]
pub(super) mod tests {
    use std::collections::BTreeSet;

    use super::PartMove;
    use crate::error::Result;

    /// The functions of a game whose positions are texts.
    pub(crate) struct Rules {
        pub read: fn(&str) -> Result<Vec<String>>,
        pub components: fn(&str) -> Vec<String>,
        pub options: fn(&str) -> Vec<Vec<String>>,
        pub moves: fn(&str) -> Vec<PartMove>,
        pub size: fn(&str) -> u64,
    }

    impl Rules {
        /// Asserts that the functions agree with each other on a part.
        pub fn check(&self, part: &str) {
            let sorted = |mut texts: Vec<String>| {
                texts.sort();
                texts
            };
            let components = (self.components)(part);
            let mut expected = BTreeSet::new();
            for (index, component) in components.iter().enumerate() {
                assert_eq!((self.read)(component).unwrap(), [component.as_str()]);
                assert_eq!((self.components)(component), [component.as_str()]);
                for option in (self.options)(component) {
                    assert!(
                        option.iter().map(|left| (self.size)(left)).sum::<u64>() < (self.size)(component)
                    );
                    expected
                        .insert(sorted([&components[..index], &option, &components[index + 1..]].concat()));
                }
            }
            let moves = (self.moves)(part);
            let mut found = BTreeSet::new();
            for PartMove { leaves, .. } in &moves {
                assert_eq!(&(self.read)(&leaves.join("+")).unwrap(), leaves);
                found.insert(sorted(leaves.iter().flat_map(|left| (self.components)(left)).collect()));
            }
            assert_eq!(found, expected, "{part}");
            assert_eq!(BTreeSet::from_iter(moves.iter().map(|each| &each.words)).len(), moves.len());
            assert_eq!(BTreeSet::from_iter(moves.iter().map(|each| &each.picks)).len(), moves.len());
        }
    }
}
