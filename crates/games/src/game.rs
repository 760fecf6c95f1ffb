//! A game: a start position, its rules and its play convention.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};

use crate::action::Move;
use crate::error::{Error, Result, bad_input, require};
use crate::index::graph::Id;
use crate::index::listing::{self, Budget, Watcher};
use crate::index::numbering::Index;
use crate::index::position_count::Size;
use crate::limits::{MAX_LISTED_MOVES, MAX_PILE, MAX_PILES, MAX_SOLVED_PILES};
use crate::play::Play;
use crate::position::Position;
use crate::rules::catalog::{Catalog, without_checksums};
use crate::rules::handle::Rules;
use crate::space::Root;
use crate::text;

const DEFAULT_MEMORY_BYTES: f64 = (4u64 << 30) as f64;
/// A simulation on the piles loses about the time that adding this many moves to a graph takes.
const MOVES_A_SIMULATION: f64 = 4.0;
const SIMULATIONS_BEFORE_COUNTING: f64 = 1_000.0;
/// Where only listing a board tells its size, that is tried after this many simulations, which take as long.
const SIMULATIONS_BEFORE_LISTING: f64 = 2e6;
const MAX_PLAYED_STICKS: u64 = 1_000_000;
const MAX_PLAYED_STICKS_WITH_SPLITS: u64 = 10_000;

/// A start position and the rules to play it by. Clones are cheap and share one index.
#[derive(Clone, Deserialize)]
#[serde(try_from = "GameSettings")]
pub struct Game(Arc<Shared>);

#[derive(PartialEq)]
struct Setup {
    piles: Vec<u64>,
    play: Play,
    rules: Rules,
}

/// A game as a config or a request has it, for a [`Catalog`] to read.
#[derive(Deserialize)]
pub struct GameSettings {
    piles: Option<Value>,
    position: Option<String>,
    play: Play,
    pub rules: String,
}

struct Shared {
    setup: Setup,
    size: OnceLock<Size>,
    index: OnceLock<Result<Index, Size>>,
    /// For a board past the quick limits, once something has needed its positions listed.
    large_index: OnceLock<Index>,
    /// The most memory that an attempt at that has found too little. It also keeps two threads from trying at once.
    too_little_memory: Mutex<f64>,
    /// The simulations that searches have asked for while there was no move graph.
    simulations_on_piles: AtomicU64,
    rules_checksum: OnceLock<Option<String>>,
    most_moves: OnceLock<u64>,
    watcher: OnceLock<std::panic::AssertUnwindSafe<Box<Watcher>>>,
}

impl Game {
    /// A game on up to 1,000 piles, each of up to 2^63 - 1 sticks.
    pub fn new(piles: &[u64], play: Play, rules: Rules) -> Result<Self> {
        require!(piles.len() <= MAX_PILES, "{} piles are too many; the limit is {MAX_PILES}", piles.len());
        Self::to_solve(piles, play, rules)
    }

    /// A game on the position that a text gives in the notation of `rules`, such as `3,4,5` in Nim.
    pub fn from_position(position: &str, play: Play, rules: Rules) -> Result<Self> {
        Self::new(&rules.read(position)?, play, rules)
    }

    /// The start as a text that [`Game::from_position`] reads.
    pub fn position(&self) -> String {
        self.rules().text(self.piles())
    }

    /// The start as a terminal draws it.
    pub fn picture(&self) -> String {
        self.rules().notation().draw(self.piles())
    }

    /// The start for a sentence or a table.
    #[doc(hidden)]
    pub fn shown_board(&self) -> String {
        self.rules().shown(self.piles())
    }

    /// What a config holds of it, which also names stored work.
    #[doc(hidden)]
    pub fn settings(&self) -> Value {
        json!({ "piles": self.rules().setting(self.piles()), "play": self.play(), "rules": self.rules().stored_name() })
    }

    #[doc(hidden)]
    pub fn serialize_settings<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.settings().serialize(out)
    }

    /// A game that is only solved, and so may have more piles.
    #[doc(hidden)]
    pub fn to_solve(piles: &[u64], play: Play, rules: Rules) -> Result<Self> {
        let most = Self::most_solved_piles(&rules);
        require!(!piles.is_empty(), "there are no piles; give at least one, such as 1,3,5,7");
        require!(piles.len() <= most, "{} piles are too many; the limit is {most}", piles.len());
        require!(piles.iter().all(|&pile| pile <= MAX_PILE), "a pile is too large; the limit is {MAX_PILE}");
        rules.ruleset().admit(piles)?;
        Ok(Self(Arc::new(Shared {
            setup: Setup { piles: piles.to_vec(), play, rules },
            size: OnceLock::new(),
            index: OnceLock::new(),
            large_index: OnceLock::new(),
            too_little_memory: Mutex::new(0.0),
            simulations_on_piles: AtomicU64::new(0),
            rules_checksum: OnceLock::new(),
            most_moves: OnceLock::new(),
            watcher: OnceLock::new(),
        })))
    }

    #[doc(hidden)]
    pub fn most_solved_piles(rules: &Rules) -> usize {
        if rules.is_heap_game() { MAX_SOLVED_PILES } else { MAX_PILES }
    }

    /// The same rules and convention on another board.
    #[doc(hidden)]
    pub fn with_piles(&self, piles: &[u64]) -> Result<Self> {
        Self::new(piles, self.play(), self.rules().clone())
    }

    /// The piles to play `rules` on when none are given: these, unless they are Nim's default or mean nothing there.
    #[doc(hidden)]
    pub fn piles_for(&self, rules: &Rules) -> Result<Vec<u64>> {
        let carries_over =
            !rules.is_textual() && !self.rules().is_textual() && self.piles() != Self::default().piles();
        if rules == self.rules() || carries_over { self.piles_in(rules) } else { rules.default_board() }
    }

    /// The same board for other rules. Only the rules that gave out a hash know its text.
    fn piles_in(&self, rules: &Rules) -> Result<Vec<u64>> {
        if rules.is_textual() { rules.read(&self.position()) } else { Ok(self.piles().to_vec()) }
    }

    /// For a program's own rules, a hash of every move that the board reaches.
    #[doc(hidden)]
    pub fn rules_checksum(&self) -> Option<&str> {
        self.0.rules_checksum.get_or_init(|| self.rules().ruleset().checksum(&self.start())).as_deref()
    }

    /// The piles at the start, in the order given.
    pub fn piles(&self) -> &[u64] {
        &self.0.setup.piles
    }

    /// Who wins when the moves run out.
    pub fn play(&self) -> Play {
        self.0.setup.play
    }

    /// What a move may do.
    pub fn rules(&self) -> &Rules {
        &self.0.setup.rules
    }

    /// The position at the start.
    pub fn start(&self) -> Position {
        self.rules().position_of(self.piles())
    }

    /// Whether the player to move has no legal move.
    pub fn is_over(&self, position: &Position) -> bool {
        self.rules().is_over(position)
    }

    /// The legal moves, in the order that an agent scores them: the largest pile first, and in each
    /// pile the largest take first, then no split before the most uneven split. Equal piles give one
    /// set of moves. Other games than heap games have orders of their own. More than 100,000 is an error.
    pub fn moves(&self, position: &Position) -> Result<Vec<Move>> {
        if !self.rules().piles_are_sizes() && position.components().is_empty() {
            self.rules().ruleset().admit(position.piles())?;
            require!(
                self.rules().position_of(position.piles()).components().is_empty(),
                "in {}, take a position from `game.with_piles(piles)?.start()`, which knows the rules",
                self.rules()
            );
        }
        let mut moves = Vec::with_capacity(self.listed_move_count(position)?);
        moves.extend(self.rules().moves(position));
        Ok(moves)
    }

    #[doc(hidden)]
    pub fn listed_move_count(&self, position: &Position) -> Result<usize> {
        let moves = self.rules().move_count(position);
        require!(
            moves <= u128::from(MAX_LISTED_MOVES),
            "the piles are too large to list or search: {} moves, and the limit is {}. Use smaller piles; \
             `solve` takes larger ones, as do the agents that neither search nor have a table",
            text::big_count(moves as f64),
            text::count(MAX_LISTED_MOVES)
        );
        Ok(moves as usize)
    }

    /// The legal move, if there is exactly one.
    #[doc(hidden)]
    pub fn only_move(&self, position: &Position) -> Option<Move> {
        (self.rules().move_count(position) == 1).then(|| self.rules().nth_move(position, 0))?
    }

    /// How many moves are left, if neither player has a choice from here to the end. None if it cannot tell.
    #[doc(hidden)]
    pub fn forced_moves(&self, position: &Position) -> Option<u64> {
        self.only_move(position)?;
        if self.rules().is_nim() {
            return Some(position.piles().len() as u64);
        }
        let index = self.attempted_index().ok()?;
        let (graph, mut id, mut moves) = (index.graph()?, index.id(position)?, 0);
        while let &[child] = graph.children_of(id) {
            (id, moves) = (child, moves + 1);
        }
        index.is_over(id).then_some(moves)
    }

    /// For each of a position's piles, its size and its features, which are what a network can read. Only a game of texts
    /// has features, and as many for each component.
    pub fn components(&self, position: &Position) -> Vec<(u64, Vec<f32>)> {
        let Some(texts) = self.rules().texts() else {
            return position.piles().iter().map(|&pile| (pile, Vec::new())).collect();
        };
        let read =
            |part: Position| (self.rules().size(&part) as u64, texts.rules().features(part.texts()[0]));
        position.summands().map(read).collect()
    }

    /// Whether some line of play from the start leads to a position. It says yes if it cannot tell.
    #[doc(hidden)]
    pub fn reach(&self) -> impl Fn(&Position) -> bool {
        let start = self.start();
        move |position| match self.rules().reaches_all_below() {
            true => {
                let (board, piles) = (start.piles(), position.piles());
                piles.len() <= board.len() && piles.iter().zip(board).all(|(pile, bound)| pile <= bound)
            }
            false => self.index().map_or(true, |index| index.id(position).is_some()),
        }
    }

    /// No position that the board reaches has more moves than this.
    #[doc(hidden)]
    pub fn most_moves(&self) -> u64 {
        *self
            .0
            .most_moves
            .get_or_init(|| self.rules().ruleset().most_moves(&self.start()).try_into().unwrap_or(u64::MAX))
    }

    /// How much the start position can reach. Nim is counted without building anything large.
    #[doc(hidden)]
    pub fn size(&self) -> Size {
        let count = || match self.rules().reaches_all_below() {
            true => Index::count(self.rules(), &self.start()),
            false => self.attempted_index().map_or_else(|&found| found, Index::size),
        };
        self.0.large_index.get().map_or_else(|| *self.0.size.get_or_init(count), Index::size)
    }

    /// During a long listing, `watcher` gets how many positions are done and how many are found, and None at its end.
    #[doc(hidden)]
    pub fn watch_listing(&self, watcher: impl Fn(Option<[u64; 2]>) + Send + Sync + 'static) {
        let _ = self.0.watcher.set(std::panic::AssertUnwindSafe(Box::new(watcher)));
    }

    fn build_index(&self, budget: Budget) -> Result<Index, Size> {
        let watcher: &Watcher = self.0.watcher.get().map_or(&|_| (), |watcher| &*watcher.0);
        let index = match self.rules().reaches_all_below() {
            true => Index::rank(self.rules(), &self.start(), self.size()),
            false => Index::list(self.rules(), &self.start(), budget, watcher),
        };
        watcher(None);
        index
    }

    fn quick_index(&self) -> Result<&Index, &Size> {
        self.0.index.get_or_init(|| self.build_index(Budget::Quick)).as_ref()
    }

    fn attempted_index(&self) -> Result<&Index, &Size> {
        self.0.large_index.get().map_or_else(|| self.quick_index(), Ok)
    }

    /// Whether the board can be indexed within the quick limits. For Nim that is known without building anything.
    #[doc(hidden)]
    pub fn can_be_indexed(&self) -> bool {
        self.size().exact && self.size().positions <= f64::from(Id::MAX) && self.0.large_index.get().is_none()
    }

    /// Lists a board that is past the quick limits, if `bytes` of memory are enough. From then on it has an index.
    #[doc(hidden)]
    pub fn list_within(&self, bytes: f64) {
        let Some(Err(&found)) = (!self.rules().reaches_all_below()).then(|| self.attempted_index()) else {
            return;
        };
        let mut too_little = self.0.too_little_memory.lock().unwrap_or_else(PoisonError::into_inner);
        if bytes <= *too_little || self.0.large_index.get().is_some() {
            return;
        }
        let (rules, start) = (self.rules(), self.start());
        match listing::may_fit(rules, &start, bytes, found).then(|| self.build_index(Budget::Bytes(bytes))) {
            Some(Ok(index)) => drop(self.0.large_index.set(index)),
            _ => *too_little = bytes,
        }
    }

    /// The index, at any cost up to the default memory limit.
    #[doc(hidden)]
    pub fn needed_index(&self) -> Result<&Index> {
        self.list_within(DEFAULT_MEMORY_BYTES);
        self.index()
    }

    /// The dense index, built on first use.
    #[doc(hidden)]
    pub fn index(&self) -> Result<&Index> {
        self.attempted_index().map_err(|&size| {
            let too_little = *self.0.too_little_memory.lock().unwrap_or_else(PoisonError::into_inner);
            let cause = Index::limit_passed(self.rules(), &self.start(), size, too_little);
            bad_input!("{self} is too large to index: {cause}. Use fewer or smaller piles")
        })
    }

    /// The index of a game that something has been trained on, which proves that it has one.
    #[doc(hidden)]
    pub fn built_index(&self) -> &Index {
        self.index().expect("a board that was trained on has an index")
    }

    /// Refuses a game that could last too long to play out. Nim, Wythoff's game and Moore's are short even on huge piles,
    /// because the agents that can play those take many sticks at a time.
    #[doc(hidden)]
    pub fn check_playable(&self) -> Result<()> {
        require!(!self.is_over(&self.start()), "{self} has no first move; use larger piles");
        self.check_parts()?;
        let is_short = self.rules().reaches_all_below() && !self.rules().notation().keeps_order();
        let unit = self.rules().description().units[0];
        let most = if self.rules().can_split() && !self.rules().is_textual() {
            MAX_PLAYED_STICKS_WITH_SPLITS
        } else {
            MAX_PLAYED_STICKS
        };
        require!(
            is_short || self.rules().size(&self.start()) <= most.into(),
            "{self} would take too many moves to play out: it has {} {unit}, and the limit is {} {unit}. `solve` and `eval` take more",
            text::big_count(self.rules().size(&self.start()) as f64),
            text::count(most)
        );
        Ok(())
    }

    /// Refuses a board whose play may lead to positions that are too large to hold.
    #[doc(hidden)]
    pub fn check_parts(&self) -> Result<()> {
        let most = self.rules().texts().map_or(0, |texts| texts.most_parts(&self.start()));
        require!(
            most <= MAX_PILES as u64,
            "play in {self} can leave {} parts side by side, and the limit is {}; start from a smaller position",
            text::count(most),
            text::count(MAX_PILES as u64)
        );
        Ok(())
    }

    /// Where a search of `position` starts: in the move graph if the board is small enough for one.
    #[doc(hidden)]
    pub fn root<'a>(&'a self, position: &'a Position) -> Root<'a> {
        let node = || {
            let index = self.size().fits_graph().then(|| self.index().ok())??;
            Some(Root::Node(index.graph()?, index.id(position)?))
        };
        node().unwrap_or(Root::Piles(position))
    }

    /// The same for a search that gives one result on either. It builds the graph only once the simulations so far
    /// would have repaid it, so one short search of a new board does not wait for that. A game that has a compact
    /// state is searched on that.
    #[doc(hidden)]
    pub fn root_for<'a>(&'a self, position: &'a Position, simulations: u64) -> Root<'a> {
        let is_repaid = || {
            let so_far =
                (self.0.simulations_on_piles.fetch_add(simulations, Ordering::Relaxed) + simulations) as f64;
            match self.rules() {
                // Counting the board is itself a noticeable part of a short search.
                _ if so_far < SIMULATIONS_BEFORE_COUNTING => false,
                rules if rules.is_nim() => so_far * MOVES_A_SIMULATION >= self.size().moves,
                // Counting their moves would itself take long, and each is slower to add than one of Nim's.
                rules if rules.reaches_all_below() => {
                    so_far >= Size::of_nim(&self.start()).positions * self.most_moves() as f64 / 2.0
                }
                rules => so_far >= SIMULATIONS_BEFORE_LISTING / if rules.is_textual() { 100.0 } else { 1.0 },
            }
        };
        let has_graph = !self.rules().has_compact_state() && (self.0.index.get().is_some() || is_repaid());
        if has_graph { self.root(position) } else { Root::Piles(position) }
    }
}

impl Default for Game {
    /// Misère Nim on `[1,3,5,7]`.
    fn default() -> Self {
        Self::new(&[1, 3, 5, 7], Play::Misere, Rules::nim()).expect("the default board is within the limits")
    }
}

impl PartialEq for Game {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.setup == other.0.setup
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Game({self})")
    }
}

impl fmt::Display for Game {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let piles = match self.piles().len() {
            ..=MAX_PILES => self.shown_board(),
            count => format!("{} piles", text::count(count as u64)),
        };
        write!(
            out,
            "{} on {}, {} play",
            without_checksums(&self.rules().to_string()),
            piles,
            self.play().name()
        )
    }
}

impl Serialize for Game {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut fields = out.serialize_map(None)?;
        if !self.rules().is_textual() {
            fields.serialize_entry("piles", self.piles())?;
        }
        fields.serialize_entry("play", &self.play())?;
        fields.serialize_entry("rules", self.rules())?;
        fields.serialize_entry("position", &self.position())?;
        fields.end()
    }
}

impl TryFrom<GameSettings> for Game {
    type Error = Error;
    fn try_from(settings: GameSettings) -> Result<Self> {
        Catalog::default().game(settings)
    }
}

impl Catalog {
    /// Given both, it takes the piles, which a client may have changed alone, unless they are hashes.
    pub fn game(&self, GameSettings { piles, position, play, rules }: GameSettings) -> Result<Game> {
        let rules = self.rules(&rules)?;
        let piles = match (piles, position) {
            (Some(piles), Some(_)) if !rules.is_textual() || piles.is_string() => {
                rules.read_setting(&piles)?
            }
            (_, Some(typed)) => rules.read(&typed)?,
            (Some(piles), None) => rules.read_setting(&piles)?,
            (None, None) => return Err(bad_input!("a game needs `piles` or a `position`")),
        };
        Game::new(&piles, play, rules)
    }
}
