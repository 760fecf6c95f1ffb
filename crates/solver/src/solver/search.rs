//! Depth-first proof-number search (Nagai, 2002) over couples, with the 1 + ε trick (Pawlewicz and Lew,
//! 2007). A couple's number for a win is the least of its options' numbers for a loss, and its number for
//! a loss is the sum of theirs for a win. The search stays in an option until another looks cheaper.
//!
//! Threads search the same couple, share the table, and steer away from each other's positions.
//! Nimbers must be below 64, and a game must end within 1,000 moves.

use std::hash::Hash;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};

use super::control::Control;
use super::couple::{Couple, HUGE, Part};
use super::entry::{NIMBERS, Proof};
use super::game::ComponentGame;
use super::table::{Table, hash};
use games::error::{Error, Result, bad_input, require};

/// The longest line of play, which a thread's stack must hold.
const MAX_DEPTH: usize = 1000;
/// Positions expanded between looks at the control and at the other threads' results.
const POLL_INTERVAL: u64 = 32;
/// How many of the options before it an option is compared with. A repeat that is missed costs little.
const REPEAT_WINDOW: usize = 256;
/// 1 + ε: the search leaves an option once it looks this many times as costly as the next best.
const OVERSHOOT: f32 = 1.8;
/// The share by which each other thread in an option adds to its cost.
const CROWDING: f32 = 0.5;
/// A search may always raise a proof number by this factor, so that it cannot return with nothing done.
const LEAST_GROWTH: f32 = 1.1;

pub(super) fn check_pile(pile: u8) -> Result<()> {
    require!(
        pile < NIMBERS,
        "a component has a nimber of {NIMBERS} or more, which is past the solver's limit"
    );
    Ok(())
}

/// What the threads of one query share.
pub(super) struct Team {
    done: AtomicBool,
    /// The threads within each component, by its hash.
    busy: [AtomicU8; 4096],
}

impl Team {
    pub fn new() -> Self {
        Self { done: AtomicBool::new(false), busy: [const { AtomicU8::new(0) }; _] }
    }

    fn busy(&self, component: impl Hash) -> &AtomicU8 {
        &self.busy[hash(component) as usize % self.busy.len()]
    }
}

/// Why a search unwinds.
enum Interruption {
    Failed(Box<Error>),
    /// The quota is spent, or another thread has finished the query.
    Retired,
    /// Another thread has solved the couple at this depth of the path.
    Overtaken(usize),
}

impl From<Error> for Interruption {
    fn from(error: Error) -> Self {
        Self::Failed(error.into())
    }
}

/// One thread's search.
pub(super) struct Search<'a, G: ComponentGame> {
    game: &'a G,
    table: &'a Table<G>,
    control: &'a Control<'a>,
    team: Option<&'a Team>,
    /// The thread retires once it has expanded this many positions.
    quota: u64,
    expanded: u64,
    path: Vec<(G::Component, u8)>,
    /// A stack of the undecided options of each couple on the path.
    options: Vec<Couple<G::Component>>,
}

impl<'a, G: ComponentGame> Search<'a, G> {
    pub fn new(
        game: &'a G,
        table: &'a Table<G>,
        control: &'a Control,
        team: Option<&'a Team>,
        quota: u64,
    ) -> Self {
        Self { game, table, control, team, quota, expanded: 0, path: Vec::new(), options: Vec::new() }
    }

    /// Whether the root is lost, or nothing if this thread retired.
    pub fn run(mut self, mut root: Couple<G::Component>) -> Option<Result<bool>> {
        let mut outcome = self.poll();
        while outcome.is_ok() && !root.proof.is_complete() {
            outcome = self.advance(&mut root, Proof::UNLIMITED);
        }
        self.control.record(self.expanded % POLL_INTERVAL);
        self.team.inspect(|team| team.done.store(true, Relaxed));
        match outcome {
            Ok(()) => Some(Ok(root.proof == Proof::LOST)),
            Err(Interruption::Failed(error)) => Some(Err(*error)),
            Err(_) => None,
        }
    }

    fn poll(&self) -> Result<(), Interruption> {
        self.control.check()?;
        if self.expanded >= self.quota || self.team.is_some_and(|team| team.done.load(Relaxed)) {
            return Err(Interruption::Retired);
        }
        let is_solved = |(component, pile): &(G::Component, u8)| {
            self.table.get(component).proof(*pile).is_some_and(Proof::is_complete)
        };
        let overtaken = self.team.and_then(|_| self.path.iter().position(is_solved));
        overtaken.map_or(Ok(()), |depth| Err(Interruption::Overtaken(depth)))
    }

    /// Searches the couple's easiest part until it is decided or a proof number reaches its limit.
    fn advance(&mut self, couple: &mut Couple<G::Component>, limit: Proof) -> Result<(), Interruption> {
        let (pile, limit) = couple.next_search(limit);
        let Some(part) = couple.parts.last_mut() else { return Ok(()) };
        check_pile(pile)?;
        if self.path.len() >= MAX_DEPTH {
            return Err(bad_input!(
                "a game can last over {MAX_DEPTH} moves, which is past the solver's limit"
            )
            .into());
        }
        let Proof { win, loss } = part.proof(pile);
        let limit =
            Proof { win: limit.win.max(win * LEAST_GROWTH), loss: limit.loss.max(loss * LEAST_GROWTH) };
        let expanded = self.expanded;
        let stacked = self.options.len();
        let busy = self.team.map(|team| team.busy(&part.component));
        busy.inspect(|busy| _ = busy.fetch_add(1, Relaxed));
        self.path.push((part.component.clone(), pile));
        let outcome = self.search(part, pile, limit);
        self.path.pop();
        self.options.truncate(stacked);
        busy.inspect(|busy| _ = busy.fetch_sub(1, Relaxed));
        if matches!(outcome, Err(Interruption::Overtaken(depth)) if depth == self.path.len()) {
            couple.refresh(self.table);
            return Ok(());
        }
        part.entry.record(pile, outcome?);
        part.entry.work = (self.expanded - expanded).max(1).ilog2() as u8;
        self.table.merge(&part.component, part.entry);
        couple.update();
        Ok(())
    }

    /// The proof numbers of a component beside a pile, once they are complete or one reaches its limit.
    fn search(
        &mut self,
        part: &mut Part<G::Component>,
        pile: u8,
        limit: Proof,
    ) -> Result<Proof, Interruption> {
        self.expanded += 1;
        if self.expanded.is_multiple_of(POLL_INTERVAL) {
            self.control.record(POLL_INTERVAL);
            self.poll()?;
        }
        let first = self.options.len();
        if self.expand(part, pile).is_break() {
            return Ok(Proof::WON);
        }
        loop {
            let (proof, best, second) = self.select(&self.options[first..]);
            if proof.is_complete() || proof.win >= limit.win || proof.loss >= limit.loss {
                return Ok(proof);
            }
            let mut option = self.options.swap_remove(first + best);
            let before = option.proof;
            option.refresh(self.table);
            if option.proof == before {
                let win = limit.loss - proof.loss + before.win;
                self.advance(&mut option, Proof { win, loss: limit.win.min(second * OVERSHOOT) })?;
            }
            match option.proof {
                Proof::LOST => return Ok(Proof::WON),
                Proof::WON => {}
                _ => self.options.push(option),
            }
        }
    }

    /// Stacks the options that are not yet decided. It breaks at one that is known to be lost.
    fn expand(&mut self, part: &mut Part<G::Component>, pile: u8) -> ControlFlow<()> {
        let Self { game, table, .. } = *self;
        let options = &mut self.options;
        let first = options.len();
        game.for_each_option(&part.component, |components: &[G::Component]| {
            let mut option = Couple::new(pile);
            option.add(components, game, table);
            if option.parts.is_empty() {
                part.entry.excluded |= 1 << (option.pile ^ pile);
            }
            match option.is_lost() {
                Some(true) => return ControlFlow::Break(()),
                Some(false) => {}
                None => options.push(option),
            }
            ControlFlow::Continue(())
        })?;
        let mut next = first;
        while let Some((earlier, [option, ..])) = options.split_at_mut_checked(next) {
            option.rate(game);
            if earlier[first..].iter().rev().take(REPEAT_WINDOW).any(|other| other.is_same(option)) {
                options.swap_remove(next);
            } else {
                next += 1;
            }
        }
        for smaller in (0..pile).filter(|&smaller| !part.entry.excludes(smaller)) {
            options.push(Couple {
                parts: [part.clone()].into_iter().collect(),
                pile: smaller,
                proof: part.proof(smaller),
            });
        }
        ControlFlow::Continue(())
    }

    /// The proof numbers of a couple with these options, the option to search, and the cost of the next best.
    fn select(&self, options: &[Couple<G::Component>]) -> (Proof, usize, f32) {
        let mut proof = Proof::LOST;
        let mut best = 0;
        let [mut least, mut second] = [f32::INFINITY; 2];
        let lesser = |a: f32, b: f32| if a < b { a } else { b };
        for (index, option) in options.iter().enumerate() {
            proof.win = lesser(proof.win, option.proof.loss);
            proof.loss += option.proof.win;
            let cost = option.proof.loss * self.crowding(option);
            second = lesser(second, if cost < least { least } else { cost });
            best = if cost < least { index } else { best };
            least = lesser(least, cost);
        }
        proof.loss = proof.loss.min(HUGE);
        (proof, best, second)
    }

    /// How much less a thread wants an option because others are in it.
    fn crowding(&self, option: &Couple<G::Component>) -> f32 {
        let (Some(team), Some(part)) = (self.team, option.parts.last()) else { return 1.0 };
        1.0 + CROWDING * f32::from(team.busy(&part.component).load(Relaxed))
    }
}
