//! A monoid in words: its generators and relations, and its name if it is a familiar one.

use serde::Serialize;

use super::algebra::{Element, Monoid, with_pile};
use crate::text;

#[derive(Debug, Clone, Serialize)]
pub struct Presentation {
    pub name: Option<String>,
    pub generators: Vec<PileElement>,
    /// Each rewrites its left side as its right, and together they bring every product to one of `elements`.
    pub relations: Vec<String>,
    pub elements: Vec<String>,
    pub losing_elements: Vec<String>,
    pub piles: Vec<PileElement>,
}

#[derive(Debug, Clone, Serialize)]
pub struct PileElement {
    pub pile: u64,
    pub element: String,
}

impl Presentation {
    pub fn new(monoid: &Monoid, sizes: &[u64]) -> Self {
        let is_first = |word: &[usize]| monoid.word(monoid.add_piles(0, word)) == word;
        let generators = Vec::from_iter((0..monoid.piles()).filter(|&pile| is_first(&[pile])));
        let spelled = |word: &[usize]| {
            let power = |run: &[usize]| {
                letter(generators.partition_point(|&pile| pile < run[0])) + &exponent(run.len())
            };
            if word.is_empty() {
                "1".to_owned()
            } else {
                word.chunk_by(|a, b| a == b).rev().map(power).collect()
            }
        };
        let elements = Vec::from_iter(monoid.elements().map(|element| spelled(&monoid.word(element))));
        let named = |element: Element| elements[element as usize].clone();

        let products = |element| {
            let word = monoid.word(element);
            generators.iter().map(move |&pile| with_pile(&word, pile))
        };
        let is_relation = |word: &Vec<usize>| {
            !is_first(word)
                && (0..word.len()).all(|place| is_first(&[&word[..place], &word[place + 1..]].concat()))
        };
        let mut left_sides = Vec::from_iter(monoid.elements().flat_map(products).filter(is_relation));
        left_sides.sort_unstable();
        left_sides.dedup();
        let of_pile =
            |pile: usize| PileElement { pile: sizes[pile], element: named(monoid.add_pile(0, pile)) };
        Self {
            name: familiar_name(monoid),
            generators: generators.iter().copied().map(of_pile).collect(),
            relations: left_sides
                .iter()
                .map(|word| format!("{} = {}", spelled(word), named(monoid.add_piles(0, word))))
                .collect(),
            losing_elements: monoid
                .elements()
                .filter(|&element| monoid.is_losing(element))
                .map(named)
                .collect(),
            piles: (0..monoid.piles()).map(of_pile).collect(),
            elements,
        }
    }

    /// Each part's title and items.
    pub fn parts(&self) -> [(&'static str, Vec<String>); 4] {
        let of_piles = |piles: &[PileElement]| {
            piles.iter().map(|of| format!("[{}] = {}", of.pile, of.element)).collect()
        };
        [
            ("Generators", of_piles(&self.generators)),
            ("Relations", self.relations.clone()),
            ("Losing elements", self.losing_elements.clone()),
            ("Each pile's element", of_piles(&self.piles[1..])),
        ]
    }
}

/// a to z, and then a′ and so on.
fn letter(number: usize) -> String {
    format!("{}{}", char::from(b'a' + (number % 26) as u8), "′".repeat(number / 26))
}

fn exponent(power: usize) -> String {
    let raised = |digit: char| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize - '0' as usize);
    if power == 1 { String::new() } else { power.to_string().chars().filter_map(raised).collect() }
}

fn familiar_name(monoid: &Monoid) -> Option<String> {
    let (table, order) = (monoid.table(), monoid.order());
    let square = |element: Element| table[element as usize][element as usize];
    let losing = Vec::from_iter(monoid.elements().filter(|&element| monoid.is_losing(element)));
    let digits =
        |group: usize| format!("{} binary digit{}", group.ilog2(), if group == 2 { "" } else { "s" });
    if order > 1 && monoid.elements().all(|element| square(element) == 0) {
        return Some(format!("the group of XOR on {}", digits(order)));
    }
    // Misère Nim has the two elements of piles of 1, and apart from them a group in which each is its own inverse.
    let &[odd_ones, zero] = losing.as_slice() else { return None };
    let is_in_group =
        |&element: &Element| square(element) == zero && table[zero as usize][element as usize] == element;
    let group = monoid.elements().filter(is_in_group).count();
    (square(odd_ones) == 0 && group >= 4 && group + 2 == order).then(|| {
        let limit = text::count(group as u64);
        format!("the monoid of misère Nim with piles below {limit}: XOR on {}, and two more elements for piles of 1", digits(group))
    })
}
