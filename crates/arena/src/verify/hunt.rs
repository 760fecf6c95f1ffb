//! Looks for errors on a board that is too large to check in full.

use foldhash::HashSet;

use super::findings::Findings;
use super::steering;
use super::verifier::Verifier;
use crate::positions::candidates::{Candidates, Strategy};
use crate::positions::source::PositionSource;
use games::error::Result;
use games::{Game, Position};

/// The most times that a counterexample is replaced by a smaller one nearby.
const SHRINKING_ROUNDS: u64 = 64;

pub(super) struct Hunt<'a, 'b> {
    verifier: &'a Verifier<'b>,
    candidates: Candidates<'a>,
    budget: u64,
    /// The fingerprints of the positions that were checked.
    pub seen: HashSet<u64>,
}

impl<'a, 'b> Hunt<'a, 'b> {
    pub fn new(verifier: &'a Verifier<'b>, budget: u64) -> Result<Self> {
        let candidates = Candidates::new(verifier.game, &verifier.oracle, verifier.seed)?;
        Ok(Self { verifier, candidates, budget, seen: HashSet::default() })
    }

    pub fn try_strategies(&mut self, findings: &mut Findings) -> Result<()> {
        let (verifier, budget) = (self.verifier, self.budget);
        for strategy in Strategy::all(verifier.game) {
            findings.begin(strategy.name());
            check(verifier, self.candidates.of(strategy, budget, &mut self.seen), findings)?;
        }
        findings.begin("sample");
        let sample = PositionSource::draws(verifier.game, &verifier.oracle, budget as usize, verifier.seed);
        let drawn = (0..sample.count).map_while(|number| sample.position(number)).map(|at| (at, false));
        check(verifier, self.candidates.among(drawn, budget, &mut self.seen), findings)?;
        steering::play(verifier, budget, &mut self.seen, findings)
    }

    /// Looks near the smallest counterexample for a smaller one, for as long as that finds any.
    pub fn shrink(&mut self, findings: &mut Findings) -> Result<()> {
        let mut last = None;
        for round in 0..SHRINKING_ROUNDS {
            let smallest = findings.smallest.as_ref().map(|(position, _)| position.clone());
            let Some(position) = smallest.filter(|position| last.as_ref() != Some(position)) else { break };
            if round == 0 {
                findings.begin("shrinking");
            }
            let nearby = smaller(self.verifier.game, &position);
            check(
                self.verifier,
                self.candidates.among(nearby, self.budget.div_ceil(16), &mut self.seen),
                findings,
            )?;
            last = Some(position);
        }
        Ok(())
    }
}

fn check(
    verifier: &Verifier,
    mut positions: impl Iterator<Item = Position>,
    findings: &mut Findings,
) -> Result<()> {
    loop {
        let wave = Vec::from_iter(positions.by_ref().take(verifier.wave()));
        if wave.is_empty() {
            return Ok(());
        }
        for (position, answer) in wave.iter().zip(verifier.ask_all(&wave)?) {
            findings.record(position, &answer, true);
        }
    }
}

/// Positions like `position` with fewer sticks, each with whether a move leads to it: all its piles halved, the
/// same taken from two of its piles, one pile removed or halved, and what each move leaves.
fn smaller<'a>(game: &'a Game, position: &'a Position) -> impl Iterator<Item = (Position, bool)> + 'a {
    let piles = position.piles();
    let reduced = move |slots: &[usize], take: u64| {
        let mut piles = piles.to_vec();
        slots.iter().for_each(|&slot| piles[slot] = piles[slot].saturating_sub(take));
        Position::new(&piles)
    };
    let halved = Position::new(&Vec::from_iter(piles.iter().map(|pile| pile / 2)));
    let singles = (0..piles.len())
        .flat_map(move |slot| [piles[slot], piles[slot] / 2].map(|take| reduced(&[slot], take)));
    let pairs = (1..piles.len()).flat_map(move |gap| (gap..piles.len()).map(move |slot| [slot - gap, slot]));
    let from_both = pairs.flat_map(move |pair| {
        let powers = (0..=piles[pair[1]].ilog2()).rev().map(|power| 1 << power);
        [u64::MAX].into_iter().chain(powers).map(move |take| reduced(&pair, take))
    });
    let children = game.rules().moves(position).map(|action| (position.after(action), true));
    let reduced = [halved].into_iter().chain(singles).chain(from_both);
    reduced.take_while(|_| !game.rules().is_textual()).map(|near| (near, false)).chain(children)
}
