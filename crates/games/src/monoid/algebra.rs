//! A finite commutative monoid in which each pile has an element, and some elements are losing.

use std::hash::Hash;

use foldhash::HashMap;

/// Elements are numbered in the dictionary order of their first positions, so the identity is 0.
pub type Element = u32;

/// A position, as the numbers of its piles with the largest first. Every move leads to an earlier word.
pub type Word = Vec<usize>;

pub fn with_pile(word: &[usize], pile: usize) -> Word {
    let (larger, others) = word.split_at(word.partition_point(|&other| other >= pile));
    [larger, &[pile], others].concat()
}

#[derive(Clone)]
pub struct Monoid {
    /// What adding a pile does to each element. Piles with the same element share a row.
    actions: Vec<Vec<Element>>,
    action_of_pile: Vec<usize>,
    /// For each element, the largest pile of its first position, and the element of the rest.
    origins: Vec<(usize, Element)>,
    pub losing: Vec<bool>,
}

impl Monoid {
    /// Everything that `piles` piles make of `identity`. The order in which they are added must not matter.
    pub fn generated<K: Copy + Eq + Hash>(
        identity: K,
        piles: usize,
        add_pile: impl Fn(K, usize) -> K,
        is_losing: impl Fn(K) -> bool,
    ) -> Self {
        let (mut keys, mut origins) = (vec![identity], vec![(0, 0)]);
        let mut elements = HashMap::from_iter([(identity, 0)]);
        let (mut distinct, mut rows, mut action_of_pile) = (Vec::new(), HashMap::default(), Vec::new());
        for pile in 0..piles {
            let own = add_pile(identity, pile);
            action_of_pile.push(*rows.entry(own).or_insert_with(|| {
                distinct.push(pile);
                distinct.len() - 1
            }));
            let mut next = if elements.contains_key(&own) { keys.len() } else { 0 };
            while let Some(key) = keys.get(next).map(|&key| add_pile(key, pile)) {
                elements.entry(key).or_insert_with(|| {
                    keys.push(key);
                    origins.push((pile, next as Element));
                    keys.len() as Element - 1
                });
                next += 1;
            }
        }
        let action = |pile| keys.iter().map(|&key| elements[&add_pile(key, pile)]).collect();
        let actions = distinct.into_iter().map(action).collect();
        Self { actions, action_of_pile, origins, losing: keys.into_iter().map(is_losing).collect() }
    }

    pub fn order(&self) -> usize {
        self.losing.len()
    }

    pub fn elements(&self) -> std::ops::Range<Element> {
        0..self.order() as Element
    }

    /// How many piles have an element.
    pub fn piles(&self) -> usize {
        self.action_of_pile.len()
    }

    #[inline]
    pub fn add_pile(&self, element: Element, pile: usize) -> Element {
        self.actions[self.action_of_pile[pile]][element as usize]
    }

    pub fn add_piles(&self, element: Element, piles: &[usize]) -> Element {
        piles.iter().fold(element, |element, &pile| self.add_pile(element, pile))
    }

    #[inline]
    pub fn is_losing(&self, element: Element) -> bool {
        self.losing[element as usize]
    }

    /// The first position that has this element.
    pub fn word(&self, mut element: Element) -> Word {
        let mut word = Word::new();
        while element != 0 {
            let (pile, rest) = self.origins[element as usize];
            word.push(pile);
            element = rest;
        }
        word
    }

    /// The multiplication table.
    pub fn table(&self) -> Vec<Vec<Element>> {
        let mut rows = vec![Vec::from_iter(self.elements())];
        for &(pile, rest) in &self.origins[1..] {
            let action = &self.actions[self.action_of_pile[pile]];
            rows.push(rows[rest as usize].iter().map(|&element| action[element as usize]).collect());
        }
        rows
    }

    /// Merges the elements that no further piles tell apart, by Moore's partition refinement.
    pub fn reduced(&self) -> Self {
        let mut classes = Vec::from_iter(self.losing.iter().map(|&losing| Element::from(losing)));
        let (mut numbers, mut count) = (HashMap::default(), 0);
        loop {
            for action in &self.actions {
                numbers.clear();
                let split = |(&class, &next): (&Element, &Element)| {
                    let fresh = numbers.len() as Element;
                    *numbers.entry((class, classes[next as usize])).or_insert(fresh)
                };
                classes = classes.iter().zip(action).map(split).collect();
            }
            if std::mem::replace(&mut count, numbers.len()) == numbers.len() {
                break;
            }
        }
        let mut members = vec![0; count.max(2)];
        self.elements().rev().for_each(|element| members[classes[element as usize] as usize] = element);
        let add_pile = |element, pile| members[classes[self.add_pile(element, pile) as usize] as usize];
        Self::generated(0, self.piles(), add_pile, |element| self.is_losing(element))
    }
}
