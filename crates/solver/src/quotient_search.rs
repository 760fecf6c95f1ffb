//! Extends a misère quotient by one pile, after Plambeck and Siegel: guess, find the first position that the guess is
//! wrong about, give that position an element of its own, and guess again.

use crate::monoid_proof::{Budget, OutOfBudget, first_failure, option_elements};
use games::monoid::algebra::{Element, Monoid, Word};

/// The largest quotient, whose multiplication table takes 64 MiB.
pub const MAX_ORDER: usize = 4_096;
/// The largest guess before its equal elements are merged.
const MAX_UNREDUCED_ORDER: usize = 200_000;

/// The quotient of no piles at all.
pub(super) fn trivial() -> Monoid {
    Monoid::generated(0, 0, |identity, _| identity, |_| false)
}

/// `known` is proved for all the piles in `options` but the last.
pub(super) fn extend(
    known: &Monoid,
    options: &[Vec<Word>],
    budget: &mut Budget,
) -> Result<Monoid, OutOfBudget> {
    let (pile, order) = (known.piles(), known.order());
    budget.spend(2 * order * order + options.iter().map(|moves| 100 + 20 * moves.len()).sum::<usize>())?;
    let (table, left) = (known.table(), option_elements(known, &options[pile]));
    let guess = |own: Element| {
        let add_pile = |element: Element, added| match added == pile {
            true => table[own as usize][element as usize],
            false => known.add_pile(element, added),
        };
        Monoid::generated(0, pile + 1, add_pile, |element| known.is_losing(element))
    };
    if left.is_empty() {
        return Ok(guess(0));
    }
    if let Some(twin) = (0..pile).rev().find(|&other| option_elements(known, &options[other]) == left) {
        return Ok(guess(known.add_pile(0, twin)));
    }

    // Most piles have an element that is already there, and few elements are worth a proof.
    let has_winning_move =
        |&rest: &Element| left.iter().any(|&to| known.is_losing(table[to as usize][rest as usize]));
    let won_beside = Vec::from_iter(known.elements().filter(has_winning_move));
    let is_won_there =
        |&own: &Element| won_beside.iter().all(|&rest| !known.is_losing(table[own as usize][rest as usize]));
    for candidate in known.elements().filter(is_won_there).map(guess) {
        budget.spend(300 * order)?;
        let holds_beside = |rest| {
            let word = [vec![pile], known.word(rest)].concat();
            candidate.is_losing(candidate.add_piles(0, &word)) == follows_as_lost(&candidate, options, &word)
        };
        if known.elements().all(holds_beside) && first_failure(&candidate, options, false, budget)?.is_none()
        {
            return Ok(candidate);
        }
    }

    let mut monoid = counting(&guess(0), pile, 2, budget)?;
    loop {
        budget.spend(3_000 * monoid.order())?;
        for element in monoid.elements() {
            monoid.losing[element as usize] = follows_as_lost(&monoid, options, &monoid.word(element));
        }
        monoid = monoid.reduced();
        if monoid.order() > MAX_ORDER {
            return Err(OutOfBudget);
        }
        let Some(failure) = first_failure(&monoid, options, false, budget)? else { return Ok(monoid) };
        // Once it is the first position of its element, the next pass puts it right and keeps all before it.
        loop {
            let earlier = monoid.word(monoid.add_piles(0, &failure));
            let copies = |word: &Word, pile: usize| word.iter().filter(|&&other| other == pile).count();
            let is_short_of = |&&pile: &&usize| copies(&earlier, pile) < copies(&failure, pile);
            let Some(&pile) = failure.iter().find(is_short_of) else { break };
            monoid = counting(&monoid, pile, copies(&failure, pile) + 1, budget)?;
        }
    }
}

/// Whether the position has moves, and the monoid calls none of them winning.
fn follows_as_lost(monoid: &Monoid, options: &[Vec<Word>], word: &[usize]) -> bool {
    let has_winning_move = |place: usize| {
        let rest = monoid.add_piles(monoid.add_piles(0, &word[..place]), &word[place + 1..]);
        options[word[place]].iter().any(|option| monoid.is_losing(monoid.add_piles(rest, option)))
    };
    word.iter().any(|&pile| !options[pile].is_empty()) && !(0..word.len()).any(has_winning_move)
}

/// A finer monoid, which also counts the copies of `pile`: exactly below `exact`, and from there as odd or even.
fn counting(monoid: &Monoid, pile: usize, exact: usize, budget: &mut Budget) -> Result<Monoid, OutOfBudget> {
    let most = monoid.order() * (exact + 2);
    budget.spend(if most > MAX_UNREDUCED_ORDER { usize::MAX } else { 300 * most })?;
    let add_pile = |(element, copies): (Element, usize), added| {
        let copies = copies + usize::from(added == pile);
        (monoid.add_pile(element, added), if copies == exact + 2 { exact } else { copies })
    };
    Ok(Monoid::generated((0, 0), monoid.piles(), add_pile, |(element, _)| monoid.is_losing(element)))
}
