//! Piles drawn as sticks.

use crate::text;

/// Larger piles are cut short, and their count says the rest.
const MAX_DRAWN: u64 = 50;

/// A line for each pile, with its sticks in fives.
pub(super) fn draw(piles: &[u64]) -> String {
    let number_width = piles.len().saturating_sub(1).to_string().len();
    let size_width = piles.iter().max().map_or(1, |largest| largest.to_string().len());
    let line = |(pile, &size): (usize, &u64)| {
        let drawn = size.min(MAX_DRAWN);
        let fives = (0..drawn).step_by(5).map(|first| "|".repeat((drawn - first).min(5) as usize));
        let more = if size > drawn { " ..." } else { "" };
        let line =
            format!("  pile {pile:>number_width$}: {size:>size_width$}  {}{more}", text::join(fives, " "));
        format!("{}\n", line.trim_end())
    };
    piles.iter().enumerate().map(line).collect()
}
