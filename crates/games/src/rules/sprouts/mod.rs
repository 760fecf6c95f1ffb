//! Sprouts: a move joins two spots, or one to itself, by a curve that crosses nothing, and puts a new
//! spot on it. A spot has three lives, and each curve that ends at it takes one.
//!
//! The notation is GLOP's (Lemoine and Viennot, "Computer analysis of Sprouts with nimbers"). `+`
//! separates lands, `|` a land's regions, and `.` a region's boundaries. A boundary lists the live
//! spots met in walking around it. `0`, `1` and `2` have three, two and one lives. A small letter has
//! one life and is met twice in a boundary; a capital has one and lies in two regions. `0*3` is `0.0.0`.
//!
//! Every function but `read` takes a text that this module wrote, and finds no spots in any other.

mod canonical;
mod curve;
pub mod land;
pub(crate) mod lands;
mod layout;
mod notation;
mod simplify;
mod ties;

use std::ops::ControlFlow;

use canonical::Canonicaliser;
use curve::Curve;
use land::Land;
use layout::Layout;
pub use layout::{FIRST_LETTER, lives};
use notation::Written;

use super::component::hash;
use super::description::Description;
use super::notation::PartMove;
use super::text_rules::TextRules;
use super::texts::named;
use crate::error::{Result, require};
use crate::text::{join, quote};

pub(super) static GAME: Description = Description {
    names: &["sprouts"],
    make: |_, _| named("sprouts", Sprouts),
    board: "0*4",
    rule: "A move joins two spots, or one to itself, by a curve that crosses nothing, and puts a new spot on it. A spot takes three curve ends.",
    notation: "Use GLOP's notation, such as 0*4 for four spots, or 0.1a1a.AB|AB.",
    typing: "Type the numbers of two spots, and then of the boundaries that a loop encloses, such as `0 0 1`. With several\n\
             lands, type the part's number first.",
    units: ["lives", "lands"],
    drawing: "regions",
    most_in_browser: [18, 18],
    ..Description::BASE
};

const FEATURES: usize = 256;

pub struct Sprouts;

impl TextRules for Sprouts {
    fn read(&self, typed: &str) -> Result<Vec<String>> {
        read(typed)
    }

    fn components(&self, part: &str) -> Vec<String> {
        components(part)
    }

    fn options(&self, component: &str) -> Vec<Vec<String>> {
        options(component)
    }

    fn moves(&self, part: &str) -> Vec<PartMove> {
        moves(part)
    }

    fn size(&self, component: &str) -> u64 {
        size(component)
    }

    fn draw(&self, part: &str) -> Vec<String> {
        draw(part)
    }

    /// How many regions and boundaries of each shape it has, with the shapes hashed into buckets.
    fn features(&self, component: &str) -> Vec<f32> {
        let mut counts = vec![0.0; FEATURES];
        // Which letter a spot has says nothing of the shape.
        let shapes = component.replace(char::is_uppercase, "A").replace(char::is_lowercase, "a");
        for (salt, marks) in [(0, &['|'][..]), (1, &['|', '.'])] {
            shapes.split(marks).for_each(|shape| counts[hash(salt, shape) as usize % FEATURES] += 1.0);
        }
        counts
    }
}

/// The lands of a typed position, tidied, with the letters that they were given.
pub fn read(typed: &str) -> Result<Vec<String>> {
    let is_numbered = |(position, last): (&str, &str)| {
        !position.trim_end().ends_with(['.', '|', '+', '*', '}', ']'])
            && last.bytes().all(|digit| digit.is_ascii_digit())
    };
    require!(
        !typed.trim().rsplit_once(char::is_whitespace).is_some_and(is_numbered),
        "the number after the space in {} may be a nimber or more spots; leave out the one or the other, or give a \
         database's lines to `solve FILE`",
        quote(typed.trim())
    );
    // GLOP's files end every land with `]` and a position with `!`.
    let lands = typed.trim().trim_end_matches('!').trim_end().trim_end_matches(']');
    if lands.is_empty() {
        return Ok(Vec::new());
    }
    let tidy = |(index, part): (usize, &str)| {
        let land = part.parse().and_then(|land: Written| notation::check_moves(&land.layout).map(|()| land));
        Ok(land.map_err(|error| error.within(format!("part {index} of {}", quote(typed))))?.text())
    };
    lands.split(['+', ']']).enumerate().map(tidy).collect()
}

fn written(part: &str) -> Written {
    part.parse().unwrap_or_default()
}

/// The lands of one part, as the search writes them.
pub fn lands(part: &str) -> Result<Vec<Land>> {
    Ok(Canonicaliser::default().lands(&part.parse::<Written>()?.layout).to_vec())
}

fn texts(lands: &[Land]) -> Vec<String> {
    let mut texts = Vec::from_iter(lands.iter().map(|land| Written::new(land.layout()).text()));
    texts.sort_unstable();
    texts
}

/// The lands that have a move, simplified and sorted. The ways to write a land have one text.
pub fn components(part: &str) -> Vec<String> {
    texts(&Canonicaliser::default().exact_lands(&written(part).layout))
}

/// The components that each move leaves, sorted and without repeats.
pub fn options(component: &str) -> Vec<Vec<String>> {
    let before = written(component).layout;
    let mut after = Layout::default();
    let mut canonicaliser = Canonicaliser::default();
    let mut options = Vec::new();
    let _ = before.for_each_curve(false, |_| true, &mut |curve| {
        before.play(curve, &mut after);
        options.push(texts(&canonicaliser.exact_lands(&after)));
        ControlFlow::Continue(())
    });
    options.sort_unstable();
    options.dedup();
    options
}

/// Every move on the part as it is written. The picks are the two spots, then the boundaries that a
/// loop encloses, as `draw` numbers them. Of equal boundaries, a loop encloses the first few.
pub(crate) fn moves(part: &str) -> Vec<PartMove> {
    let before = written(part).layout;
    let mut moves = Vec::new();
    let _ = before.for_each_curve(true, |_| true, &mut |curve| {
        moves.push(describe(&before, curve));
        ControlFlow::Continue(())
    });
    moves.sort_unstable_by(|a, b| a.picks.cmp(&b.picks));
    moves
}

fn describe(before: &Layout, curve: Curve) -> PartMove {
    let [from, to] = curve.ends;
    let boundaries = before.boundaries(curve.region).enumerate();
    let enclosed = boundaries.filter(|(index, _)| curve.enclosed >> index & 1 == 1);
    let enclosed = Vec::from_iter(enclosed.map(|(_, boundary)| boundary));
    let ends = if from == to { format!("spot {from} to itself") } else { format!("spots {from} and {to}") };
    let words = match &enclosed[..] {
        [] => ends,
        [only] => format!("{ends}, enclosing boundary {only}"),
        [most @ .., last] => format!("{ends}, enclosing boundaries {} and {last}", join(most, ", ")),
    };
    let mut after = Layout::default();
    let mut simple = Layout::default();
    before.play(curve, &mut after);
    after.simplify(false, &mut simple);
    PartMove {
        verb: "join",
        words,
        leaves: simple.lands().into_iter().map(|land| Written::new(land).text()).collect(),
        picks: curve.ends.into_iter().chain(enclosed).map(|number| number as u32).collect(),
    }
}

/// The number of lives.
pub(crate) fn size(component: &str) -> u64 {
    written(component).layout.lives() as u64
}

/// A line for each boundary, under its region, with the number of each spot after its symbol.
pub(crate) fn draw(part: &str) -> Vec<String> {
    let land = written(part);
    let mut lines = Vec::new();
    for region in land.layout.regions() {
        lines.push(format!("region {region}"));
        for boundary in land.layout.boundaries(region) {
            let mut line = format!("  boundary {boundary}:");
            for place in land.layout.places(boundary) {
                line.push(' ');
                land.write_spot(land.layout.spots[place], &mut line);
                line += &format!("[{place}]");
            }
            lines.push(line);
        }
    }
    lines
}

#[cfg(test)]
pub(crate) mod tests;
