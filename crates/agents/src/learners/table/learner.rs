//! The table as a [`Learner`].

use std::io::{self, BufReader, BufWriter};
use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::bytes;
use super::self_play::TablePlay;
use super::state::TableLearner;
use super::update::Update;
use crate::config::{Config, plain};
use crate::ensemble::LearnedVoter;
use crate::learners::label::Label;
use crate::learners::learner::{Learner, LearnerCounts, MemoryNeed, SelfPlay};
use crate::learners::storage::{EntryReader, EntryWriter};
use crate::learners::teaching::positions_taught;
use crate::proofs::{OPEN, Proofs};
use crate::q::{Algorithm, QAgent};
use crate::table::{Entry, Table, TableLayout};
use crate::values::ValueFunction;
use games::error::{Result, require};
use games::text;

/// The table, and then any halves.
const ENTRIES: [&str; 3] = ["table.bin", "table-a.bin", "table-b.bin"];
const PROOFS: &str = "proofs.bin";
const BUFFER_BYTES: usize = 1 << 16;

fn table_count(config: &Config) -> usize {
    if config.q.algorithm == Algorithm::DoubleQ { 3 } else { 1 }
}

impl TableLearner {
    /// From the table, and then any halves.
    fn assemble(tables: impl Iterator<Item = Result<(Table, Vec<(Entry, f32)>)>>) -> Result<Self> {
        let single = |(table, undo)| Self {
            table: Arc::new(table),
            undo,
            proved_in_round: Vec::new(),
            halves: Vec::new(),
        };
        let mut halves = tables.map(|table| table.map(single)).collect::<Result<Vec<_>>>()?;
        let whole = halves.remove(0);
        Ok(Self { halves, ..whole })
    }
}

impl Learner for TableLearner {
    fn label(_: &Config) -> Label {
        Label::Table
    }

    fn memory(config: &Config) -> Result<MemoryNeed> {
        let (game, layout) = (&config.game, config.q.table);
        game.list_within(config.memory_limit());
        require!(
            layout == TableLayout::Afterstate || game.size().counts_moves || !game.size().exact,
            "a state-action table for {} takes up to a million positions; use q.table = \"afterstate\"",
            game.rules()
        );
        let (mut bytes, mut alternative) =
            (table_count(config) as f64 * Table::bytes_needed(game, layout), "");
        if config.keeps_proofs() {
            // Two bits a position, for the table and for each of a few threads.
            bytes += game.size().positions;
        }
        // A round holds its updates until it ends, and a search tree can give many.
        let tree_nodes = positions_taught(config) - 1.0;
        if tree_nodes > 0.0 {
            let entries_a_node =
                if layout == TableLayout::Afterstate { 1.0 } else { game.most_moves() as f64 };
            let moves_a_round = config.round_size() as f64 * game.rules().level(&game.start()) as f64;
            bytes += size_of::<Update>() as f64 * moves_a_round * tree_nodes * entries_a_node;
            alternative = " or a smaller training.round_size";
        }
        Ok(MemoryNeed { bytes, noun: format!("{} table", plain(&json!(layout))), alternative })
    }

    fn untrained(config: &Config) -> Result<Self> {
        let mut learner = Self::assemble(
            (0..table_count(config))
                .map(|_| Ok((Table::untrained(&config.game, config.q.table)?, Vec::new()))),
        )?;
        let positions = config.game.index()?.len();
        Arc::make_mut(&mut learner.table).proofs = config.keeps_proofs().then(|| Proofs::open(positions));
        Ok(learner)
    }

    fn read(config: &Config, archive: &mut dyn EntryReader, _: &Map<String, Value>) -> Result<Self> {
        let mut learner = Self::assemble(ENTRIES[..table_count(config)].iter().map(|name| {
            let (size, contents) = archive.open(name)?;
            let (values, undo) = bytes::read(config, size, BufReader::with_capacity(BUFFER_BYTES, contents))?;
            Ok((Table::from_values(&config.game, config.q.table, values)?, undo))
        }))?;
        if config.keeps_proofs() {
            let positions = config.game.index()?.len();
            let stored = archive.read_all(PROOFS, bytes::most_proof_bytes(positions))?;
            let (proofs, in_round) = bytes::read_proofs(&stored, positions)?;
            (Arc::make_mut(&mut learner.table).proofs, learner.proved_in_round) = (Some(proofs), in_round);
        }
        Ok(learner)
    }

    fn check_source(_: &Config, _: &Config) -> Result<()> {
        Ok(())
    }

    fn curriculum_reached(config: &Config, episodes: u64, _: Option<f64>) -> (f64, String) {
        let positions = config.game.size().positions - config.game.size().finished;
        let advice =
            format!("raise training.episodes to {}, one for each position", text::big_count(positions));
        (episodes as f64 / positions, advice)
    }

    fn inherit(&mut self, source: &dyn Learner) {
        let table = Arc::make_mut(&mut self.table);
        match source.downcast::<Self>() {
            Some(source) => table.inherit(&source.table),
            None => table.fill(|position| source.values().value_of(position)),
        }
        self.halves.iter_mut().for_each(|half| *Arc::make_mut(&mut half.table) = Table::clone(table));
        self.halves.iter_mut().for_each(|half| Arc::make_mut(&mut half.table).proofs = None);
        // A proof holds on any board of the same game.
        let (ours, theirs) = (self.table.clone(), source.values());
        let is_same_game =
            (ours.game().rules(), ours.game().play()) == (theirs.game().rules(), theirs.game().play());
        if let Some(proofs) = theirs.proofs().filter(|_| is_same_game) {
            let proof = |id| Some((id, proofs.get(theirs.index().id(&ours.index().position(id))?)));
            let shared =
                Vec::from_iter(ours.index().ids().filter_map(proof).filter(|&(_, proof)| proof != OPEN));
            drop(ours);
            self.prove(&shared, true);
        }
    }

    fn write(&self, _: &Config, archive: &mut dyn EntryWriter) -> io::Result<()> {
        for (Self { table, undo, .. }, name) in [self].into_iter().chain(&self.halves).zip(ENTRIES) {
            let entry = archive.start(name, size_of_val(table.values()) as u64)?;
            let mut entry = BufWriter::with_capacity(BUFFER_BYTES, entry);
            bytes::write(table.values(), undo, &mut entry)?;
            // Not `flush`, which would end a block of the compressed stream and so change its bytes.
            entry.into_inner().map_err(io::IntoInnerError::into_error)?;
        }
        let Some(proofs) = self.table.proofs() else { return Ok(()) };
        let stored = bytes::write_proofs(proofs, &self.proved_in_round);
        archive.start(PROOFS, stored.len() as u64)?.write_all(&stored)
    }

    fn self_play(&self, config: &Config) -> Result<Box<dyn SelfPlay>> {
        Ok(Box::new(TablePlay::new(config, &self.table)?))
    }

    fn values(&self) -> &dyn ValueFunction {
        &*self.table
    }

    fn shared_values(&self) -> Arc<dyn ValueFunction> {
        self.table.clone()
    }

    fn voter(&self, _: &Config) -> Box<dyn LearnedVoter> {
        Box::new(QAgent(self.table.clone()))
    }

    fn voter_at_round_start(&self, _: &Config) -> Box<dyn LearnedVoter> {
        let mut table = self.table.clone();
        self.undo.iter().rev().for_each(|&(entry, value)| Arc::make_mut(&mut table).set(entry, value));
        for &(id, _) in &self.proved_in_round {
            Arc::make_mut(&mut table).proofs.iter_mut().for_each(|proofs| proofs.set(id, OPEN));
        }
        Box::new(QAgent(table))
    }

    fn counts(&self) -> LearnerCounts {
        let table_capacity = self.table.values().len() as u64;
        LearnerCounts { table_entries: self.table.seen(), table_capacity, ..LearnerCounts::default() }
    }
}
