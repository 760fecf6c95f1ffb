//! Pictures of the monoid that `explain --monoid` finds in a brain.

use plotters::prelude::{Color, DrawingBackend};
use plotters::style::text_anchor::HPos;

use super::axis::Scale;
use super::canvas::{COLOURS, Drawn, FAINT_INK, GRID, INK, Pen, Picture};
use super::chart::{Chart, Line};
use arena::explain::moment::LawMoment;
use arena::explain::monoid::LearnedMonoid;
use games::Game;

pub fn order_in_training(game: &Game, seed: u64, moments: &[LawMoment], [law, unit]: [&str; 2]) -> Chart {
    let points = |proved: bool| {
        let shown = moments.iter().filter(move |moment| moment.episodes > 0 && moment.proved == proved);
        shown.map(|moment| (moment.episodes as f64, moment.order as f64))
    };
    Chart {
        title: format!("Size of the {law} found during training"),
        subtitle: format!("{game}, seed {seed}"),
        x: ("episodes".to_owned(), Scale::Log),
        y: (unit.to_owned(), Scale::Linear),
        lines: vec![
            Line::new("not proved (0 if none is found)", points(false)),
            Line::new("proved", points(true)),
        ],
    }
}

pub struct MultiplicationTable<'a> {
    pub game: &'a Game,
    pub monoid: &'a LearnedMonoid,
}

const MARGIN: f64 = 24.0;
const TOP: f64 = 66.0;
/// A larger table is drawn smaller, without the elements' names.
const MAX_NAMED_ORDER: usize = 48;

impl MultiplicationTable<'_> {
    /// A cell's width and height.
    fn cell(&self) -> (f64, f64) {
        let longest = self.monoid.presentation.elements.iter().map(|name| name.chars().count()).max();
        match self.monoid.order <= MAX_NAMED_ORDER {
            true => (14.0 + 7.0 * longest.unwrap_or(1).max(2) as f64, 26.0),
            false => (6.0, 6.0),
        }
    }
}

impl Picture for MultiplicationTable<'_> {
    fn size(&self) -> (f64, f64) {
        let (cells, (width, height)) = ((self.monoid.order + 1) as f64, self.cell());
        ((cells * width + 2.0 * MARGIN).max(620.0), TOP + cells * height + 44.0)
    }

    fn draw<B: DrawingBackend>(&self, pen: &Pen<B>) -> Drawn<B> {
        let (LearnedMonoid { order, proved, presentation, table, .. }, (width, height)) =
            (self.monoid, self.cell());
        let title =
            format!("The brain's monoid of order {order}, {}", if *proved { "proved" } else { "not proved" });
        pen.heading(&title, &self.game.to_string(), MARGIN)?;
        let centre = |row: usize, column: usize| {
            (MARGIN + width * (column as f64 + 0.5), TOP + height * (row as f64 + 0.5))
        };
        let label = |name: &str, at, ink| {
            if *order <= MAX_NAMED_ORDER { pen.text(name, at, 14.0, ink, HPos::Center) } else { Ok(()) }
        };
        label("×", centre(0, 0), FAINT_INK)?;
        for (row, (name, products)) in presentation.elements.iter().zip(table).enumerate() {
            label(name, centre(row + 1, 0), FAINT_INK)?;
            label(name, centre(0, row + 1), FAINT_INK)?;
            for (column, &product) in products.iter().enumerate() {
                let ((x, y), name) = (centre(row + 1, column + 1), &presentation.elements[product as usize]);
                let colour = if presentation.losing_elements.contains(name) {
                    COLOURS[1].mix(0.45)
                } else {
                    GRID.mix(0.4)
                };
                let (across, down) = (width / 2.0 - 1.0, height / 2.0 - 1.0);
                pen.rectangle((x - across, y - down), (x + across, y + down), colour)?;
                label(name, (x, y), INK)?;
            }
        }
        let note =
            "Each cell is the element of two positions together. The player to move loses the coloured ones.";
        pen.text(note, (MARGIN, self.size().1 - 22.0), 14.0, FAINT_INK, HPos::Left)
    }
}
