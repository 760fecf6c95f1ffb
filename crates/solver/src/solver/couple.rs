//! A position beside a Nim pile (Lemoine and Viennot, "Nimbers are inevitable").
//!
//! A couple is lost just when the position's nimber is the pile's size. The nimbers of a sum's easier
//! components are found and XORed into the pile, so its hardest needs only an outcome.

use smallvec::SmallVec;

use super::entry::{Entry, NIMBERS, Proof};
use super::game::ComponentGame;
use super::table::Table;

/// Proof numbers saturate here, so that only a complete proof has an infinite one.
pub(super) const HUGE: f32 = 1e30;

// The first guesses at proof numbers, tuned on Sprouts and Cram together.

/// A win needs one option where a loss needs all, so it takes this share of the work.
const WIN_SHARE: f32 = 0.045;
/// A loss is less likely for each object in the pile, and for each smaller value that the nimber may have.
const PER_OBJECT: f32 = 0.7;
const PER_OPEN_VALUE: f32 = 0.45;
/// It is more likely for each value that the nimber is known not to have.
const PER_EXCLUDED_VALUE: f32 = 0.75;
/// The weight in a sum's numbers of the work to find its easier components' nimbers.
const PER_NIMBER: Proof = Proof { win: 0.4, loss: 8.0 };

/// A component whose nimber is not known.
#[derive(Clone)]
pub(super) struct Part<C> {
    pub component: C,
    difficulty: f32,
    /// A copy of the table's, so that eviction cannot undo a search's progress.
    pub entry: Entry,
}

impl<C> Part<C> {
    /// The proof numbers beside a pile: those of the last search, or else a guess.
    pub fn proof(&self, pile: u8) -> Proof {
        self.entry.proof(pile).unwrap_or_else(|| {
            let open_below = (!self.entry.excluded & ((1 << pile) - 1)).count_ones() as f32;
            let against = 1.0 + PER_OBJECT * f32::from(pile) + PER_OPEN_VALUE * open_below;
            let in_favour = 1.0 + PER_EXCLUDED_VALUE * self.entry.excluded.count_ones() as f32;
            Proof { win: 1.0 + WIN_SHARE * self.difficulty, loss: self.difficulty * against / in_favour }
        })
    }

    /// The least value that the nimber may have.
    pub fn candidate(&self) -> u8 {
        self.entry.excluded.trailing_ones() as u8
    }

    /// The estimated work left to find the nimber.
    fn nimber_work(&self) -> f32 {
        let proof = self.proof(self.candidate() % NIMBERS);
        proof.win.max(proof.loss)
    }
}

/// A sum of components and a Nim pile.
#[derive(Clone)]
pub(super) struct Couple<C> {
    /// The hardest first, once the couple is rated.
    pub parts: SmallVec<[Part<C>; 2]>,
    pub pile: u8,
    pub proof: Proof,
}

impl<C: Clone + Eq> Couple<C> {
    pub fn new(pile: u8) -> Self {
        Self { parts: SmallVec::new(), pile, proof: Proof::UNLIMITED }
    }

    /// Adds components, and moves into the pile those whose nimbers are known.
    #[inline]
    pub fn add<G: ComponentGame<Component = C>>(&mut self, components: &[C], game: &G, table: &Table<G>) {
        for component in components {
            let entry = table.get(component);
            if let Some(nimber) = entry.nimber {
                self.pile ^= nimber;
            } else if let Some(twin) = self.parts.iter().position(|part| part.component == *component) {
                // Two equal components cancel.
                self.parts.remove(twin);
            } else if !game.is_plainly_lost(component) {
                self.parts.push(Part { component: component.clone(), difficulty: 1.0, entry });
            }
        }
    }

    /// Whether the couple is lost, if that is known.
    pub fn is_lost(&self) -> Option<bool> {
        match &self.parts[..] {
            [] => Some(self.pile == 0),
            [only] if only.entry.excludes(self.pile) => Some(false),
            _ => None,
        }
    }

    /// Works out the proof numbers. It is apart from `add` because most couples never need them.
    pub fn rate(&mut self, game: &impl ComponentGame<Component = C>) {
        self.parts.iter_mut().for_each(|part| part.difficulty = game.difficulty(&part.component).min(HUGE));
        self.parts.sort_by(|a, b| b.difficulty.total_cmp(&a.difficulty));
        self.proof = self.estimate();
    }

    /// Takes in what has been found out about the parts.
    pub fn refresh<G: ComponentGame<Component = C>>(&mut self, table: &Table<G>) {
        self.parts.iter_mut().for_each(|part| part.entry.merge(table.get(&part.component)));
        self.update();
    }

    /// Moves the nimbers that have been found into the pile, and works out the proof numbers again.
    pub fn update(&mut self) {
        self.parts.retain(|part| part.entry.nimber.inspect(|nimber| self.pile ^= nimber).is_none());
        self.proof = self.estimate();
    }

    fn estimate(&self) -> Proof {
        match &self.parts[..] {
            [] if self.pile == 0 => Proof::LOST,
            [] => Proof::WON,
            [only] => only.proof(self.pile),
            [hardest, easier @ ..] => {
                let nimbers: f32 = easier.iter().map(Part::nimber_work).sum();
                Proof {
                    win: 1.0 + WIN_SHARE * hardest.difficulty + PER_NIMBER.win * nimbers,
                    loss: hardest.difficulty + PER_NIMBER.loss * nimbers,
                }
            }
        }
    }

    /// The pile to search the easiest part with, and the limit on that part that keeps the couple in its own.
    pub fn next_search(&self, limit: Proof) -> (u8, Proof) {
        let [_, .., easiest] = &self.parts[..] else { return (self.pile, limit) };
        let slack = ((limit.win - self.proof.win) / PER_NIMBER.win)
            .min((limit.loss - self.proof.loss) / PER_NIMBER.loss);
        let most = easiest.nimber_work() + slack;
        (easiest.candidate(), Proof { win: most, loss: most })
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.proof.loss == other.proof.loss
            && self.pile == other.pile
            && self
                .parts
                .iter()
                .map(|part| &part.component)
                .eq(other.parts.iter().map(|part| &part.component))
    }
}
