//! Takes positions lightest first, and keeps each that some context tells apart from all those kept before it. A
//! context is a set of further piles. The positions that are kept are the monoid's elements.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::evidence::{Evidence, Weighing, key};
use games::monoid::algebra::{Monoid, Word, with_pile};

pub(super) const MAX_ORDER: usize = 256;
/// The lightest contexts are the ones that fit on the board beside most positions.
const MAX_CONTEXTS: usize = 10_000;

/// The monoid of the first `piles` piles. If there is none, the error has the position that the evidence lacks.
pub fn read(evidence: &Evidence, piles: usize, weighing: Weighing) -> Result<Monoid, Option<Word>> {
    let beside = evidence.beliefs(piles, weighing).map(|belief| belief.key);
    let contexts = Vec::from_iter([key(&[])].into_iter().chain(beside).take(MAX_CONTEXTS));
    let beliefs_beside = |word: &Word| {
        let own = key(word);
        Vec::from_iter(contexts.iter().map(|context| evidence.is_lost(own.wrapping_add(*context))))
    };
    let has_moves = |&pile: &usize| !evidence.piles.options[pile].is_empty();

    let mut kept: Vec<(Word, Vec<Option<bool>>)> = Vec::new();
    let mut elements = HashMap::<Word, usize>::default();
    let mut waiting = BTreeSet::from([([0, 0], Word::new())]);
    while let Some((_, word)) = waiting.pop_first() {
        // If a part of it is like a lighter position, then so is the whole.
        let rewritten = (0..word.len()).find_map(|place| {
            let part = [&word[..place], &word[place + 1..]].concat();
            let lighter = &kept[elements[&part]].0;
            (*lighter != part).then(|| elements[&with_pile(lighter, word[place])])
        });
        let element = match rewritten {
            Some(element) => element,
            None => {
                let own = beliefs_beside(&word);
                if own[0].is_none() {
                    return Err(Some(word));
                }
                let likeness = |(element, (_, other)): (usize, &(Word, Vec<_>))| {
                    Some((agreement(&own, other)?, element))
                };
                let likest =
                    kept.iter().enumerate().rev().filter_map(likeness).max_by_key(|&(agreed, _)| agreed);
                likest.map(|(_, element)| element).unwrap_or_else(|| {
                    let larger = (0..piles).filter(has_moves).map(|pile| with_pile(&word, pile));
                    waiting.extend(larger.map(|word| (evidence.weight(&word, weighing), word)));
                    kept.push((word.clone(), own));
                    kept.len() - 1
                })
            }
        };
        elements.insert(word, element);
        if kept.len() > MAX_ORDER {
            return Err(None);
        }
    }

    let action = |pile: usize| {
        let after = |(element, (word, _)): (usize, &(Word, _))| {
            if has_moves(&pile) { elements[&with_pile(word, pile)] } else { element }
        };
        Vec::from_iter(kept.iter().enumerate().map(after))
    };
    let actions = Vec::from_iter((0..piles).map(action));
    // Scant evidence can merge positions so that the order of adding piles matters.
    for (pile, own) in actions.iter().enumerate() {
        for (other_pile, other) in actions[..pile].iter().enumerate() {
            if let Some(element) = (0..kept.len()).find(|&element| own[other[element]] != other[own[element]])
            {
                return Err(Some(with_pile(&with_pile(&kept[element].0, pile), other_pile)));
            }
        }
    }
    let is_losing = |element: usize| kept[element].1[0] == Some(true);
    Ok(Monoid::generated(0, piles, |element, pile| actions[pile][element], is_losing).reduced())
}

/// In how many contexts both are lost, which is rare, and in how many both are known. None if one tells them apart.
fn agreement(one: &[Option<bool>], other: &[Option<bool>]) -> Option<(usize, usize)> {
    let mut known = one.iter().zip(other).filter_map(|(one, other)| one.zip(*other));
    known.try_fold((0, 0), |(lost, all), (one, other)| {
        (one == other).then_some((lost + usize::from(one), all + 1))
    })
}
