//! Cram for the solver: on bitboards where the components fit, and otherwise on texts.

use std::ops::ControlFlow;

use crate::solver::{ComponentGame, Control, Notation, Solve, Solver, TextGame, Visit, rough_exp2};
use games::Play;
use games::error::{Result, bad_input, require};
use games::rules::cram;
use games::rules::cram::bitboard;
use games::simd::widest;

/// The most cells of a component. Past it, the options along one line of play fill the memory.
const MAX_CELLS: u64 = 200;

/// A solver whose tables take at most `bytes`.
pub(crate) fn solver(bytes: usize) -> impl Solve {
    let on_texts = TextGame::new(cram::options, cram::size).with_strategy(is_mirrored);
    BySize {
        block: Solver::new(Cram, bytes),
        strip: Solver::new(Cram, bytes),
        thin_strip: Solver::new(Cram, bytes / 8),
        large: Solver::new(on_texts, bytes / 4),
    }
}

/// Gives a position to the first bitboard that holds each of its components, or else to the slower search on texts.
struct BySize {
    block: Solver<Cram<16>>,
    strip: Solver<Cram<32>>,
    thin_strip: Solver<Cram<64>>,
    large: Solver<TextGame>,
}

/// As [`Cram::is_plainly_lost`], on a board of any size.
fn is_mirrored(component: &str) -> bool {
    let (rows, width) = cram::rows(component);
    let turned = rows.iter().rev().map(|cells| cells.reverse_bits() >> (u128::BITS as usize - width));
    let is_centre_free = rows[rows.len() / 2] >> (width / 2) & 1 == 1;
    turned.eq(rows.iter().copied()) && (rows.len() % 2 + width % 2 == 0 || !is_centre_free)
}

impl BySize {
    fn choose(&self, components: &[&str]) -> Result<&dyn Solve> {
        for component in components {
            let cells = cram::size(component);
            require!(cells <= MAX_CELLS, "the solver takes up to {MAX_CELLS} connected cells, not {cells}");
        }
        let holds = |pack: fn(&str) -> Result<Option<u128>>| {
            components.iter().all(|one| matches!(pack(one), Ok(Some(_))))
        };
        Ok(match () {
            () if holds(bitboard::pack::<16>) => &self.block,
            () if holds(bitboard::pack::<32>) => &self.strip,
            () if holds(bitboard::pack::<64>) => &self.thin_strip,
            () => &self.large,
        })
    }
}

/// The components that mirroring does not settle, each with its place. In normal play the others count for nothing.
fn unsettled<'a>(components: &[&'a str], play: Play) -> (Vec<usize>, Vec<&'a str>) {
    components
        .iter()
        .copied()
        .enumerate()
        .filter(|(_, one)| play == Play::Misere || !is_mirrored(one))
        .unzip()
}

/// In a lone component, a move after which mirroring wins. It needs no search, so the board may have any size.
fn move_to_mirror(components: &[&str], play: Play) -> Option<Vec<String>> {
    let (&[only], Play::Normal) = (components, play) else { return None };
    let is_large = cram::size(only) > MAX_CELLS;
    is_large.then(|| cram::options(only).into_iter().find(|left| left.iter().all(|one| is_mirrored(one))))?
}

impl Solve for BySize {
    fn is_lost(&self, components: &[&str], play: Play, control: &Control) -> Result<bool> {
        let (_, components) = unsettled(components, play);
        Ok(move_to_mirror(&components, play).is_none()
            && self.choose(&components)?.is_lost(&components, play, control)?)
    }

    fn nimber(&self, component: &str, control: &Control) -> Result<u64> {
        if is_mirrored(component) { Ok(0) } else { self.choose(&[component])?.nimber(component, control) }
    }

    fn winning_option(
        &self,
        components: &[&str],
        play: Play,
        control: &Control,
    ) -> Result<Option<(usize, Vec<String>)>> {
        let (places, components) = unsettled(components, play);
        let found = match move_to_mirror(&components, play) {
            Some(left) => Some((0, left)),
            None => self.choose(&components)?.winning_option(&components, play, control)?,
        };
        Ok(found.map(|(moved, left)| (places[moved], left)))
    }
}

#[derive(Clone)]
struct Cram<const ROW: u32>;

impl<const ROW: u32> ComponentGame for Cram<ROW> {
    type Component = u128;

    fn for_each_option(&self, &cells: &u128, visit: impl Visit<u128>) -> ControlFlow<()> {
        bitboard::for_each_option::<ROW>(cells, visit)
    }

    fn difficulty(&self, &cells: &u128) -> f32 {
        widest(
            #[inline(always)]
            || 1.0 + rough_exp2(log_work::<ROW>(cells)),
        )
    }

    /// The second player answers each move with its image under a half turn, if no domino meets its own.
    fn is_plainly_lost(&self, &cells: &u128) -> bool {
        let ends = cells.ilog2() + cells.trailing_zeros();
        let is_free = |cell: u32| cells >> cell & 1 == 1;
        !is_free(ends / 2)
            && cells.reverse_bits() >> cells.leading_zeros() == cells >> cells.trailing_zeros()
            && (ends % 2 == 1 || !is_free(ends / 2 + ROW / 2))
    }

    fn heap_bytes(_: &u128) -> usize {
        0
    }
}

impl<const ROW: u32> Notation for Cram<ROW> {
    fn read(&self, component: &str) -> Result<Vec<u128>> {
        let cells = bitboard::pack::<ROW>(component)?
            .ok_or_else(|| bad_input!("the board is too large for a bitboard"))?;
        Ok(bitboard::components::<ROW>(cells))
    }

    fn options(&self, component: &str) -> Vec<Vec<String>> {
        cram::options(component)
    }
}

/// The logarithm of the work that a canonical component takes. The weights were tuned on random boards.
#[inline(always)]
fn log_work<const ROW: u32>(cells: u128) -> f32 {
    let across = cells & cells >> 1;
    let moves = across.count_ones() + (cells & cells >> ROW).count_ones();
    let squares = bitboard::squares::<ROW>(cells);
    let moves_in_squares = (squares | squares << ROW).count_ones() + (squares | squares << 1).count_ones();
    let height = cells.ilog2() / ROW + 1;
    let width = bitboard::columns::<ROW>(cells).ilog2() + 1;
    // The gaps between columns that at least one, two and three dominoes cross.
    let [one, two, three] = (0..u128::BITS).step_by(ROW as usize).fold([0; 3], |[one, two, three], shift| {
        let row = (across >> shift) as u64 & u64::MAX >> (u64::BITS - ROW);
        [one | row, two | one & row, three | two & row]
    });
    // How many columns from the nearer end the most central of these gaps is.
    let depth = |gaps: u64| {
        let folded = gaps | gaps.reverse_bits() >> (u64::BITS - width) >> 1;
        u64::BITS - (folded & ((1 << (width / 2)) - 1)).leading_zeros()
    };
    // The dark cells of a chessboard.
    let dark = const { (u128::MAX / 3) ^ (u128::MAX / ((1 << ROW) + 1)) };
    let terms = [
        (0.48, moves),
        (0.13, moves - moves_in_squares),
        (-0.15, cells.count_ones()),
        (-0.12, bitboard::in_squares::<ROW>(cells).count_ones()),
        // A domino covers a cell of each colour, so a surplus of one shortens the game.
        (-0.165, (cells & dark).count_ones().abs_diff((cells & !dark).count_ones())),
        (0.112, height * width),
        // A narrow neck near the middle will soon cut the board in two.
        (-0.058, height * depth(one & !two)),
        (-0.08, height * depth(one & !three)),
    ];
    terms.into_iter().fold(2.0, |sum, (weight, count)| sum + weight * count as f32)
}
