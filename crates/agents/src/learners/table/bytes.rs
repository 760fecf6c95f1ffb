//! A table's entries in a brain. Each length is checked before anything is allocated for it.
//!
//! `table.bin` is little-endian: a u64 count and that many f32 values, where negative zero is an entry that was never
//! updated. Then come a u64 count and that many pairs of a u32 entry and its earlier f32 value, which let a run that
//! ended in mid-round resume.
//!
//! `proofs.bin` is little-endian too: u64 words with a bit for each position that is proved, lowest bit first, and then
//! as many for each that is proved lost. The u32 positions that an unfinished round has proved follow.
//!
//! Positions are all that the board reaches, each written with its largest pile first, in dictionary order. For `[2,2]`
//! that gives `[]`, `[1]`, `[1,1]`, `[2]`, `[2,1]`, `[2,2]`. An `afterstate` table has each position's value to the
//! player who just moved there. A `state-action` table has an entry for each move of each position. Moves on the
//! largest pile come first, then those that take the most, then no split before the splits from the most uneven.

use std::io::{self, Read, Write};

use bincode::config::{self, Config as Encoding};

use crate::config::Config;
use crate::learners::storage::damaged;
use crate::learners::teaching::positions_taught;
use crate::proofs::{OPEN, Proof, ProofBits, Proofs};
use crate::table::{Entry, Table};
use games::Id;
use games::error::Result;
use games::text;

type Undo = Vec<(Entry, f32)>;

fn encoding() -> impl Encoding {
    config::standard().with_little_endian().with_fixed_int_encoding()
}

pub(super) fn write(values: &[f32], undo: &[(Entry, f32)], out: &mut impl Write) -> io::Result<()> {
    bincode::encode_into_std_write((values, undo), out, encoding()).map(drop).map_err(|cause| match cause {
        bincode::error::EncodeError::Io { inner, .. } => inner,
        other => io::Error::other(other.to_string()),
    })
}

fn next<T: bincode::Decode<()>>(source: &mut impl Read) -> Result<T> {
    bincode::decode_from_std_read(source, encoding()).map_err(|cause| match cause {
        bincode::error::DecodeError::Io { inner, .. } => damaged(format!("table.bin: {inner}")),
        other => damaged(format!("table.bin: {other}")),
    })
}

fn next_value(source: &mut impl Read) -> Result<f32> {
    let value: f32 = next(source)?;
    // Rounding may leave a value a hair outside [-1, 1], never more.
    if value.abs() <= 1.001 { Ok(value) } else { Err(damaged(format!("table.bin holds the value {value}"))) }
}

/// `size` is what the archive says that `source` holds.
pub(super) fn read(config: &Config, size: u64, mut source: impl Read) -> Result<(Vec<f32>, Undo)> {
    let (game, layout) = (config.game(), config.q.table);
    let entries = Table::entries_needed(game, layout) as u64;
    // An episode updates at most every move of every position that it passes through or searches, and a
    // proof writes each entry once.
    let most_undone = config.round_size() as f64
        * (game.rules().level(&game.start()) as f64 + 1.0)
        * (game.most_moves() as f64 + 1.0)
        * positions_taught(config)
        + entries as f64;
    let undone = size.checked_sub(16 + 4 * entries).filter(|rest| rest % 8 == 0).map(|rest| rest / 8);
    let undone = undone.filter(|&undone| undone as f64 <= most_undone).ok_or_else(|| {
        damaged(format!(
            "table.bin has {} bytes, which does not fit a table of {} entries",
            text::count(size),
            text::count(entries)
        ))
    })?;
    let expect_length = |source: &mut _, expected: u64| match next::<u64>(source)? {
        length if length == expected => Ok(()),
        length => Err(damaged(format!("table.bin gives a length of {length} where {expected} belongs"))),
    };
    expect_length(&mut source, entries)?;
    let mut values = Table::allocate(game, layout)?;
    for _ in 0..entries {
        values.push(next_value(&mut source)?);
    }
    expect_length(&mut source, undone)?;
    let mut undo = Undo::new();
    for _ in 0..undone {
        match next::<Entry>(&mut source)? {
            entry if u64::from(entry) < entries => undo.push((entry, next_value(&mut source)?)),
            entry => return Err(damaged(format!("table.bin names entry {entry} of {entries}"))),
        }
    }
    // Reading to the end also makes the ZIP reader compare the checksum.
    match source.read(&mut [0]) {
        Ok(0) => Ok((values, undo)),
        Ok(_) => Err(damaged("table.bin has bytes past its end")),
        Err(cause) => Err(damaged(format!("table.bin: {cause}"))),
    }
}

pub(super) fn write_proofs(proofs: &Proofs, in_round: &[(Id, Proof)]) -> Vec<u8> {
    let ProofBits { proved, lost } = proofs.bits();
    let words = proved.iter().chain(lost).flat_map(|word| word.to_le_bytes());
    words.chain(in_round.iter().flat_map(|(id, _)| id.to_le_bytes())).collect()
}

pub(super) fn most_proof_bytes(positions: usize) -> u64 {
    (16 * positions.div_ceil(64) + 4 * positions) as u64
}

/// The proofs, and those of them that the open round made.
pub(super) fn read_proofs(stored: &[u8], positions: usize) -> Result<(Proofs, Vec<(Id, Proof)>)> {
    let misfit =
        || damaged(format!("proofs.bin does not fit a board of {} positions", text::count(positions as u64)));
    let words = positions.div_ceil(64);
    let (planes, ids) = stored.split_at_checked(16 * words).ok_or_else(misfit)?;
    let mut proved = Vec::from_iter(planes.as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes)));
    let lost = proved.split_off(words);
    let is_past_the_end = proved[words - 1].leading_zeros() < (64 * words - positions) as u32;
    if is_past_the_end
        || ids.len() % 4 != 0
        || proved.iter().zip(&lost).any(|(proved, lost)| lost & !proved != 0)
    {
        return Err(misfit());
    }
    let proofs = Proofs::from_bits(ProofBits { proved, lost }, positions);
    let ids = ids.as_chunks().0.iter().map(|&bytes| Id::from_le_bytes(bytes));
    let in_round = Vec::from_iter(ids.map(|id| (id, proofs.get(id))));
    if in_round.iter().any(|&(_, proof)| proof == OPEN) { Err(misfit()) } else { Ok((proofs, in_round)) }
}
