//! MCTS as an agent, on whichever form of the board is fastest.

use super::leaf::LeafEvaluator;
use super::max_search::MaxSearch;
use super::search::{MctsStats, Search};
use super::settings::{Backup, Leaves, MctsSettings};
use crate::choosing::keep_most_resistant;
use crate::memory::{ByKey, Memory, NoMemory, Recall};
use crate::proofs::{LOST, OPEN, Proof};
use crate::values::{ValueFunction, values_on_graph};
use games::agent::decision::{Decision, best_moves};
use games::agent::{Agent, moves_to_score};
use games::error::{Result, require};
use games::rng::Rng;
use games::text;
use games::{CompactSearch, Game, Graph, Id, Links, Position, Root, Rules, Space, Unindexed};

/// Simulations times moves bounds the edges of a tree, at 24 bytes each.
const MAX_EDGES: u64 = 100_000_000;
/// With maximum backups an edge may have a whole position too.
const MAX_EDGES_WITH_POSITIONS: u64 = 10_000_000;

#[derive(Clone)]
pub struct Mcts {
    settings: MctsSettings,
    /// The fastest form, but it cannot tell which position a node is. None if that is needed.
    on_links: Option<Search<Links>>,
    on_graph: TreeSearch<Graph>,
    on_piles: TreeSearch<Rules>,
    /// Whether the trees are of the last decision.
    has_tree: bool,
    stats: MctsStats,
}

enum TreeSearch<S: Space> {
    Mean(Search<S>),
    Max(MaxSearch<S>),
}

impl<S: Space> Clone for TreeSearch<S> {
    fn clone(&self) -> Self {
        match self {
            Self::Mean(search) => Self::Mean(search.clone()),
            Self::Max(search) => Self::Max(search.clone()),
        }
    }
}

impl<S: Space> TreeSearch<S> {
    fn new(settings: MctsSettings) -> Self {
        match settings.backup {
            Backup::Mean => Self::Mean(Search::new(settings)),
            Backup::Max => Self::Max(MaxSearch::new(settings)),
        }
    }

    fn run(
        &mut self,
        space: &S,
        leaves: &LeafEvaluator<impl Fn(&S::State) -> f32>,
        root: S::State,
        memory: &mut impl Recall<S::State>,
        rng: &mut Rng,
        stats: &mut MctsStats,
    ) {
        match self {
            Self::Mean(search) => search.run(space, leaves, root, memory, rng, stats),
            Self::Max(search) => search.run(space, leaves, root, memory, rng, stats),
        }
    }

    fn for_each_backup(&self, visit: impl FnMut(&S::State, &[f32])) {
        match self {
            Self::Mean(search) => search.for_each_backup(visit),
            Self::Max(search) => search.for_each_backup(visit),
        }
    }
}

impl Mcts {
    pub fn new(settings: MctsSettings) -> Self {
        let is_plain = settings.leaves != Leaves::Learned && settings.backup == Backup::Mean;
        Self {
            settings,
            on_links: is_plain.then(|| Search::new(settings)),
            on_graph: TreeSearch::new(settings),
            on_piles: TreeSearch::new(settings),
            has_tree: false,
            stats: MctsStats::default(),
        }
    }

    /// The same search, with a tree that [`Mcts::for_each_backup`] can read.
    pub fn with_readable_tree(self) -> Self {
        Self { on_links: None, ..self }
    }

    pub fn check(&self, game: &Game) -> Result<()> {
        game.listed_move_count(&game.start())?;
        let moves = game.most_moves();
        let limit = if self.settings.backup == Backup::Max { MAX_EDGES_WITH_POSITIONS } else { MAX_EDGES };
        require!(
            self.settings.simulations.saturating_mul(moves) <= limit,
            "{game} is too large for MCTS with {} simulations: simulations times moves may be at most {}. \
             Use at most {} simulations, or smaller piles",
            text::count(self.settings.simulations),
            text::count(limit),
            text::count(limit / moves)
        );
        Ok(())
    }

    /// Textbook UCT, which proves nothing, leaves `memory` alone.
    pub fn search(
        &mut self,
        game: &Game,
        root: Root,
        learned: Option<&dyn ValueFunction>,
        memory: Option<&mut Memory>,
        rng: &mut Rng,
    ) {
        self.has_tree = true;
        let mut memory = memory.filter(|_| self.settings.proves());
        // Without ids or learned values, nothing needs the positions below the root.
        if let (Root::Piles(position), Some(_)) = (root, &self.on_links)
            && memory
                .as_ref()
                .is_none_or(|memory| game.rules().has_compact_state() && memory.numbered(root).is_none())
        {
            let known = memory.as_mut().map(|memory| memory.known_moves(game, position));
            let search = OnCompactState { mcts: self, game, known, rng };
            let searched = match game.rules().has_compact_state() {
                true => game.rules().search_compactly(position, search),
                false => game.rules().search_small_piles(position, search),
            };
            if searched.is_some() {
                self.has_tree = false;
                return memory
                    .into_iter()
                    .for_each(|memory| memory.record_moves(game, position, self.proofs()));
            }
        }
        if let Some(memory) = memory {
            return self.search_with(game, root, learned, memory, rng);
        }
        let playouts = self.leaves(game, None::<fn(&_) -> f32>);
        if let (Root::Node(graph, id), Some(search)) = (root, &mut self.on_links)
            && let Some((links, link)) = graph.links(id)
        {
            return search.run(links, &playouts, link, &mut NoMemory, rng, &mut self.stats);
        }
        self.search_with(game, root, learned, &mut NoMemory, rng);
    }

    fn search_with(
        &mut self,
        game: &Game,
        root: Root,
        learned: Option<&dyn ValueFunction>,
        memory: &mut (impl Recall<Id> + Recall<Unindexed>),
        rng: &mut Rng,
    ) {
        let learned = learned.filter(|_| self.settings.leaves == Leaves::Learned);
        match root {
            Root::Node(graph, id) => {
                let leaves = self.leaves(game, learned.map(|learned| values_on_graph(learned, game)));
                self.on_graph.run(graph, &leaves, id, memory, rng, &mut self.stats);
            }
            Root::Piles(position) => {
                let learned =
                    learned.map(|learned| move |state: &Unindexed| learned.value_of(&state.position));
                let leaves = self.leaves(game, learned);
                self.on_piles.run(
                    game.rules(),
                    &leaves,
                    Unindexed::new(position),
                    memory,
                    rng,
                    &mut self.stats,
                );
            }
        }
    }

    fn leaves<L>(&self, game: &Game, learned: Option<L>) -> LeafEvaluator<L> {
        let horizon = self.settings.horizon.unwrap_or(u64::MAX);
        LeafEvaluator { end_value: game.play().end_value() as f32, horizon, learned }
    }

    /// Takes `proofs` as its own, in place of a search.
    #[inline]
    pub fn adopt(&mut self, proofs: &[Proof]) {
        let MctsStats { scores, preferences, .. } = &mut self.stats;
        scores.clear();
        scores.extend(proofs.iter().map(|&proof| f32::from(proof)));
        preferences.clear();
        preferences
            .extend(scores.iter().map(|&score| if score == 0.0 { 0.0 } else { score * f32::INFINITY }));
        self.has_tree = false;
    }

    /// After a search of `root`, shows `visit` each position below it whose moves all have a score, with those scores.
    pub fn for_each_backup(&self, root: Root, mut visit: impl FnMut(Root, &[f32])) {
        match root {
            _ if !self.has_tree => {}
            Root::Node(graph, _) => {
                self.on_graph.for_each_backup(|&id, scores| visit(Root::Node(graph, id), scores))
            }
            Root::Piles(_) => {
                self.on_piles.for_each_backup(|state, scores| visit(Root::Piles(&state.position), scores))
            }
        }
    }

    /// Each move's backed-up value, 0 if it was never tried, and ±1 if it was proved.
    pub fn scores(&self) -> &[f32] {
        &self.stats.scores
    }

    /// What MCTS alone chooses by: visits, with proved wins above all and proved losses below. With maximum
    /// backups, the scores stand in place of the visits.
    pub fn preferences(&self) -> &[f32] {
        &self.stats.preferences
    }

    /// 1 or -1 for each move that the last search proved to win or lose, and 0 for the others.
    pub fn proofs(&self) -> impl Iterator<Item = Proof> {
        self.preferences()
            .iter()
            .map(|visits| if visits.is_infinite() { visits.signum() as Proof } else { OPEN })
    }

    pub fn take_nodes(&mut self) -> u64 {
        std::mem::take(&mut self.stats.nodes)
    }
}

impl Mcts {
    /// What MCTS alone chooses from, after a search of the same root.
    pub fn best_moves(&self, game: &Game, root: Root, tied: &mut Vec<usize>) {
        // The visits of moves that are all proved lost say only how soon each was refuted.
        if self.proofs().next().is_some() && self.proofs().all(|proof| proof == LOST) {
            *tied = (0..self.scores().len()).collect();
            return keep_most_resistant(game, root, tied);
        }
        best_moves(self.preferences(), tied);
    }
}

struct OnCompactState<'a> {
    mcts: &'a mut Mcts,
    game: &'a Game,
    /// What a shared memory has of the root's moves.
    known: Option<Vec<Proof>>,
    rng: &'a mut Rng,
}

impl CompactSearch for OnCompactState<'_> {
    type Output = ();

    fn run<S: Space<Key = [u64; 2]>>(self, space: &S, root: S::State) {
        let Self { mcts, game, known, rng } = self;
        let playouts = mcts.leaves(game, None::<fn(&S::State) -> f32>);
        let mut memory = known.map(|known| ByKey::new(space, &root, &known));
        Search::new(mcts.settings).run(space, &playouts, root, &mut memory, rng, &mut mcts.stats);
    }
}

impl Agent for Mcts {
    fn decide(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Decision> {
        self.check(game)?;
        moves_to_score(game, position)?;
        let (root, mut tied) = (game.root_for(position, self.settings.simulations), Vec::new());
        self.search(game, root, None, None, rng);
        self.best_moves(game, root, &mut tied);
        let mut decision = Decision::of_one("mcts", self.scores(), tied, rng);
        (decision.nodes, decision.proofs) = (self.take_nodes(), self.proofs().collect());
        Ok(decision)
    }
}
