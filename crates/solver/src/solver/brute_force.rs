//! Plain searches for the tests, which share no code with the rules or the solver.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

/// The nimber of a position, and whether it is lost in misère play.
pub(super) fn values<P: Clone + Eq + Hash>(
    position: &P,
    options: &impl Fn(&P) -> Vec<P>,
    known: &mut HashMap<P, (u64, bool)>,
) -> (u64, bool) {
    if let Some(&found) = known.get(position) {
        return found;
    }
    let below = BTreeSet::from_iter(options(position).iter().map(|option| values(option, options, known)));
    let nimber = (0..).find(|&value| below.iter().all(|&(nimber, _)| nimber != value)).unwrap();
    let found = (nimber, !below.is_empty() && below.iter().all(|&(_, is_lost)| !is_lost));
    known.insert(position.clone(), found);
    found
}

/// The options of a Cram drawing.
pub(super) fn cram_options(board: &str) -> Vec<String> {
    let stride = board.find('/').unwrap_or(board.len()) + 1;
    let is_free = |cell| board.as_bytes().get(cell) == Some(&b'.');
    let dominoes = (0..board.len()).flat_map(|cell| [[cell, cell + 1], [cell, cell + stride]]);
    let cover = |domino: [usize; 2]| {
        board.char_indices().map(|(cell, mark)| if domino.contains(&cell) { '#' } else { mark }).collect()
    };
    dominoes.filter(|domino| domino.iter().all(|&cell| is_free(cell))).map(cover).collect()
}

/// A Sprouts drawing with every spot and region kept, dead or not.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Drawing {
    lives: Vec<u8>,
    regions: Vec<Vec<Vec<usize>>>,
}

impl Drawing {
    pub fn new(spots: usize) -> Self {
        Self { lives: vec![3; spots], regions: vec![(0..spots).map(|spot| vec![spot]).collect()] }
    }

    pub fn options(&self) -> Vec<Self> {
        let mut options = Vec::new();
        for (index, region) in self.regions.iter().enumerate() {
            let places =
                region.iter().enumerate().flat_map(|(b, spots)| (0..spots.len()).map(move |i| (b, i)));
            let places = Vec::from_iter(places);
            for (number, &(b, i)) in places.iter().enumerate() {
                for &(c, j) in &places[number..] {
                    let mut lives = self.lives.clone();
                    let mut spend = |spot: usize| lives[spot].checked_sub(1).map(|left| lives[spot] = left);
                    if spend(region[b][i]).and(spend(region[c][j])).is_none() {
                        continue;
                    }
                    lives.push(1);
                    for replacement in self.redraw(region, (b, i), (c, j)) {
                        let mut regions = self.regions.clone();
                        regions.splice(index..=index, replacement);
                        options.push(Self { lives: lives.clone(), regions });
                    }
                }
            }
        }
        options
    }

    /// Each way in which a curve between two places replaces their region.
    fn redraw(
        &self,
        region: &[Vec<usize>],
        (b, i): (usize, usize),
        (c, j): (usize, usize),
    ) -> Vec<Vec<Vec<Vec<usize>>>> {
        let new = [self.lives.len()];
        let others =
            Vec::from_iter((0..region.len()).filter(|&k| k != b && k != c).map(|k| region[k].clone()));
        let around = |spots: &[usize], from: usize, to: usize| {
            if self.lives[spots[0]] == 3 { spots.to_vec() } else { [&spots[to..], &spots[..=from]].concat() }
        };
        if b != c {
            let joined = [&around(&region[b], i, i)[..], &new, &around(&region[c], j, j), &new].concat();
            return vec![vec![[others, vec![joined]].concat()]];
        }
        let sides = [[&region[b][i..=j], &new].concat(), [&around(&region[b], i, j)[..], &new].concat()];
        let share = |subset: usize| {
            let mut regions = sides.clone().map(|side| vec![side]);
            others.iter().enumerate().for_each(|(k, other)| regions[subset >> k & 1].push(other.clone()));
            regions.to_vec()
        };
        (0..1 << others.len()).map(share).collect()
    }

    /// The drawing in GLOP's notation, less only its dead spots.
    pub fn text(&self) -> String {
        let count = |spots: &[usize], spot| spots.iter().filter(|&&other| other == spot).count();
        let all = self.regions.concat().concat();
        let boundary = |spots: &Vec<usize>| {
            let symbol = |&spot: &usize| match (self.lives[spot], count(&all, spot), count(spots, spot)) {
                (0, ..) => None,
                (lives, 1, _) => Some(char::from(b'3' - lives)),
                (_, _, 1) => Some(char::from(b'A' + spot as u8)),
                _ => Some(char::from(b'a' + spot as u8)),
            };
            String::from_iter(spots.iter().filter_map(symbol))
        };
        let join = |texts: Vec<String>, mark| {
            Vec::from_iter(texts.into_iter().filter(|text| !text.is_empty())).join(mark)
        };
        join(
            self.regions.iter().map(|region| join(region.iter().map(boundary).collect(), ".")).collect(),
            "|",
        )
    }

    pub fn lives(&self) -> u8 {
        self.lives.iter().sum()
    }
}
