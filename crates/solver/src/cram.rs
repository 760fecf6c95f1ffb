//! Cram for the solver: on bitboards where the components fit, and otherwise on texts.

use std::ops::ControlFlow;

use crate::solver::{
    ComponentGame, Control, Notation, Solve, Solver, TextGame, Visit, rough_exp2, text_solver,
};
use games::Play;
use games::error::{Result, bad_input, require};
use games::rules::cram;
use games::rules::cram::bitboard::{self, ROW};
use games::simd::widest;

/// The most cells of a component. Past it, the options along one line of play fill the memory.
const MAX_CELLS: u64 = 200;

/// The dark cells of a chessboard.
const DARK: u128 = 0xaaaa_5555_aaaa_5555_aaaa_5555_aaaa_5555;

/// A solver whose tables take at most `bytes`.
pub(crate) fn solver(bytes: usize) -> impl Solve {
    BySize {
        small: Solver::new(Cram, bytes / 4 * 3),
        large: text_solver(cram::options, cram::size, bytes / 4),
    }
}

/// Leaves to the slower search on texts any position with a component that no bitboard holds.
struct BySize {
    small: Solver<Cram>,
    large: Solver<TextGame>,
}

impl BySize {
    fn choose(&self, components: &[&str]) -> Result<&dyn Solve> {
        let mut all_fit = true;
        for component in components {
            let cells = cram::size(component);
            require!(cells <= MAX_CELLS, "the solver takes up to {MAX_CELLS} connected cells, not {cells}");
            all_fit &= bitboard::pack(component)?.is_some();
        }
        Ok(if all_fit { &self.small } else { &self.large })
    }
}

impl Solve for BySize {
    fn is_lost(&self, components: &[&str], play: Play, control: &Control) -> Result<bool> {
        self.choose(components)?.is_lost(components, play, control)
    }

    fn nimber(&self, component: &str, control: &Control) -> Result<u64> {
        self.choose(&[component])?.nimber(component, control)
    }

    fn winning_option(
        &self,
        components: &[&str],
        play: Play,
        control: &Control,
    ) -> Result<Option<(usize, Vec<String>)>> {
        self.choose(components)?.winning_option(components, play, control)
    }
}

#[derive(Clone)]
struct Cram;

impl ComponentGame for Cram {
    type Component = u128;

    fn for_each_option(&self, &cells: &u128, visit: impl Visit<u128>) -> ControlFlow<()> {
        bitboard::for_each_option(cells, visit)
    }

    fn difficulty(&self, &cells: &u128) -> f32 {
        widest(
            #[inline(always)]
            || 1.0 + rough_exp2(log_work(cells)),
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

impl Notation for Cram {
    fn read(&self, component: &str) -> Result<Vec<u128>> {
        let cells =
            bitboard::pack(component)?.ok_or_else(|| bad_input!("the board is too large for a bitboard"))?;
        Ok(bitboard::components(cells))
    }

    fn options(&self, component: &str) -> Vec<Vec<String>> {
        cram::options(component)
    }
}

/// The logarithm of the work that a canonical component takes. The weights were tuned on random boards.
#[inline(always)]
fn log_work(cells: u128) -> f32 {
    let across = cells & cells >> 1;
    let moves = across.count_ones() + (cells & cells >> ROW).count_ones();
    let squares = bitboard::squares(cells);
    let moves_in_squares = (squares | squares << ROW).count_ones() + (squares | squares << 1).count_ones();
    let height = cells.ilog2() / ROW + 1;
    let width = bitboard::columns(cells).ilog2() + 1;
    // The gaps between columns that at least one, two and three dominoes cross.
    let [one, two, three] = (0..u128::BITS).step_by(ROW as usize).fold([0; 3], |[one, two, three], shift| {
        let row = (across >> shift) as u16;
        [one | row, two | one & row, three | two & row]
    });
    // How many columns from the nearer end the most central of these gaps is.
    let depth = |gaps: u16| {
        let folded = u32::from(gaps | gaps.reverse_bits() >> (ROW + 1 - width));
        u32::BITS - (folded & ((1 << (width / 2)) - 1)).leading_zeros()
    };
    let terms = [
        (0.48, moves),
        (0.13, moves - moves_in_squares),
        (-0.15, cells.count_ones()),
        (-0.12, bitboard::in_squares(cells).count_ones()),
        // A domino covers a cell of each colour, so a surplus of one shortens the game.
        (-0.165, (cells & DARK).count_ones().abs_diff((cells & !DARK).count_ones())),
        (0.112, height * width),
        // A narrow neck near the middle will soon cut the board in two.
        (-0.058, height * depth(one & !two)),
        (-0.08, height * depth(one & !three)),
    ];
    terms.into_iter().fold(2.0, |sum, (weight, count)| sum + weight * count as f32)
}
