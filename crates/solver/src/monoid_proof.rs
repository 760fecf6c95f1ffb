//! Checks a monoid against a game's moves, for positions with any number of piles.
//!
//! By induction the monoid is right everywhere if it is right about finished games, if no move joins two losing
//! positions, and if every other position has a move to a losing one. The last is a finite search, because all that
//! matters about a position is its element and the elements that its moves lead to.

use games::monoid::algebra::{Element, Monoid, Word, with_pile};

/// The work that may still be done, in steps of about a nanosecond. It is counted so that no result depends on a clock.
pub struct Budget(pub u64);

pub struct OutOfBudget;

impl Budget {
    pub fn spend(&mut self, steps: usize) -> Result<(), OutOfBudget> {
        self.0 = self.0.checked_sub(steps as u64).ok_or(OutOfBudget)?;
        Ok(())
    }
}

/// A set of elements.
#[derive(Clone)]
struct Set(Vec<u64>);

impl Set {
    /// The places in `row` whose element passes the test.
    fn of_places(row: &[Element], test: impl Fn(Element) -> bool) -> Self {
        let bits =
            |chunk: &[Element]| chunk.iter().rev().fold(0, |bits, &at| bits << 1 | u64::from(test(at)));
        Self(row.chunks(64).map(bits).collect())
    }

    fn has(&self, element: Element) -> bool {
        self.0[element as usize / 64] >> (element % 64) & 1 == 1
    }

    fn extend(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own |= other);
    }

    fn is_within(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(own, other)| own & !other == 0)
    }
}

/// A position in the search.
struct Visit {
    word: Word,
    element: Element,
    is_over: bool,
    /// The elements beside which it is losing, or has a move of its own to a losing position.
    settled_beside: Set,
}

/// The elements that the moves of a pile leave in its place, in order.
pub(crate) fn option_elements(monoid: &Monoid, options: &[Word]) -> Vec<Element> {
    let mut elements = Vec::from_iter(options.iter().map(|option| monoid.add_piles(0, option)));
    elements.sort_unstable();
    elements.dedup();
    elements
}

/// The first position in dictionary order that the monoid is wrong about, or None if it is proved.
/// `options` has what each pile's moves leave of it.
pub fn first_failure(
    monoid: &Monoid,
    options: &[Vec<Word>],
    finished_is_lost: bool,
    budget: &mut Budget,
) -> Result<Option<Word>, OutOfBudget> {
    let (order, options) = (monoid.order(), &options[..monoid.piles()]);
    budget
        .spend(3 * order * order + options.iter().map(|moves| 10 * moves.len() + 2 * order).sum::<usize>())?;
    let table = monoid.table();
    let losing_beside =
        Vec::from_iter(table.iter().map(|row| Set::of_places(row, |at| monoid.is_losing(at))));
    let left = Vec::from_iter(options.iter().map(|options| option_elements(monoid, options)));

    let joins_two_losing = |pile: usize| {
        let own = &losing_beside[monoid.add_pile(0, pile) as usize];
        let joins = |&rest: &Element| {
            own.has(rest) && left[pile].iter().any(|&to| losing_beside[to as usize].has(rest))
        };
        monoid.elements().find(joins).map(|rest| with_pile(&monoid.word(rest), pile))
    };
    let joined = (0..options.len()).filter_map(joins_two_losing).min();

    if monoid.is_losing(0) != finished_is_lost {
        return Ok(Some(Word::new()));
    }
    let mut visits = vec![Visit {
        word: Word::new(),
        element: 0,
        is_over: true,
        settled_beside: losing_beside[0].clone(),
    }];
    let mut visits_of_element = vec![Vec::new(); order];
    visits_of_element[0].push(0);
    for (pile, left) in left.iter().enumerate() {
        let (with_own, mut next) = (&table[monoid.add_pile(0, pile) as usize], 0);
        while let Some(rest) = visits.get(next) {
            let (element, is_over) = (with_own[rest.element as usize], rest.is_over && left.is_empty());
            let mut settled_beside = Set::of_places(with_own, |at| rest.settled_beside.has(at));
            for &to in left {
                settled_beside.extend(&losing_beside[table[rest.element as usize][to as usize] as usize]);
            }
            let rivals: &mut Vec<usize> = &mut visits_of_element[element as usize];
            budget.spend(100 + order + 5 * (left.len() + rivals.len()))?;
            // Whatever would fail with this position in it fails sooner with such a rival in its place.
            let mut rival_visits = rivals.iter().map(|&rival| &visits[rival]);
            if rival_visits
                .any(|rival| rival.is_over == is_over && rival.settled_beside.is_within(&settled_beside))
            {
                if next == 0 {
                    break;
                }
            } else {
                let word = with_pile(&rest.word, pile);
                if joined.as_ref().is_some_and(|joined| *joined <= word) {
                    return Ok(joined);
                }
                if if is_over {
                    monoid.is_losing(element) != finished_is_lost
                } else {
                    !settled_beside.has(0)
                } {
                    return Ok(Some(word));
                }
                rivals.push(visits.len());
                visits.push(Visit { word, element, is_over, settled_beside });
            }
            next += 1;
        }
    }
    Ok(joined)
}

#[cfg(test)]
mod tests {
    use super::*;
    use games::Rules;
    use games::monoid::piles::NumberedPiles;
    use games::rng::Rng;

    fn is_lost(options: &[Vec<Word>], word: &[usize], finished_is_lost: bool) -> bool {
        let after = |place: usize| {
            let rest = [&word[..place], &word[place + 1..]].concat();
            options[word[place]].iter().map(move |option| [&rest[..], option].concat())
        };
        let mut children = (0..word.len()).flat_map(after).peekable();
        match children.peek() {
            None => finished_is_lost,
            Some(_) => !children.any(|child| is_lost(options, &child, finished_is_lost)),
        }
    }

    #[test]
    fn a_shuffled_monoid_fails_just_where_brute_force_first_disagrees() {
        let (mut piles, mut rng, mut proved) = (NumberedPiles::default(), Rng::new(1), 0);
        (0..4).for_each(|size| piles.push(&Rules::nim(), size));
        let counts = (0..27)
            .map(|counts| [vec![3; counts / 9], vec![2; counts / 3 % 3], vec![1; counts % 3]].concat());
        let words = Vec::from_iter(counts);
        for _ in 0..300 {
            let (elements, losing) = ([0, rng.below(4), rng.below(4), rng.below(4)], 1 << rng.below(4));
            let finished_is_lost = rng.below(2) == 0;
            let monoid =
                Monoid::generated(0, 4, |sum, pile| sum ^ elements[pile], |sum| losing >> sum & 1 == 1);
            let is_wrong = |word: &&Word| {
                monoid.is_losing(monoid.add_piles(0, word)) != is_lost(&piles.options, word, finished_is_lost)
            };
            let failure =
                first_failure(&monoid, &piles.options, finished_is_lost, &mut Budget(u64::MAX)).ok().unwrap();
            assert_eq!(failure.as_ref(), words.iter().find(is_wrong));
            proved += usize::from(failure.is_none());
        }
        assert!((1..100).contains(&proved));
    }
}
