//! Plots of a game's Sprague-Grundy values, and of the rule that `explain` finds in a brain.

use plotters::prelude::{Color, DrawingBackend};
use plotters::style::text_anchor::HPos;

use super::axis::Scale;
use super::canvas::{COLOURS, Drawn, FAINT_INK, GRID, INK, Pen, Picture};
use super::chart::{Chart, Line, Style};
use agents::laws::alike::Likeness;
use arena::explain::moment::Moment;
use games::text;
use games::{Game, Rules};

pub fn grundy_plot(rules: &Rules, values: &[u64], verdict: &str) -> Chart {
    let points = values.iter().enumerate().map(|(pile, &value)| (pile as f64, value as f64));
    Chart {
        title: format!("Sprague-Grundy values of {rules}, normal play"),
        subtitle: verdict.to_owned(),
        x: ("pile size".to_owned(), Scale::Linear),
        y: ("Sprague-Grundy value".to_owned(), Scale::Linear),
        lines: vec![Line { style: Style::Dots, ..Line::new("value", points) }],
    }
}

pub fn fit_in_training(game: &Game, seed: u64, moments: &[Moment]) -> Chart {
    let shown = || moments.iter().filter(|moment| moment.episodes > 0);
    let line = |name: &str, value: fn(&Moment) -> f64| {
        Line::new(name, shown().map(|moment| (moment.episodes as f64, value(moment))))
    };
    let mut lines = vec![
        line("fit of the best rule (50% is chance)", |moment| moment.fit),
        line("learned accuracy", |moment| moment.learned_accuracy),
    ];
    let last_rule = moments.last().and_then(|moment| moment.rule.as_ref());
    if let Some(settled) = moments
        .iter()
        .rev()
        .take_while(|moment| last_rule.is_some() && moment.rule.as_ref() == last_rule)
        .last()
    {
        let episodes = settled.episodes as f64;
        lines.push(Line::reference(
            format!("final rule from episode {}", text::count(settled.episodes)),
            [(episodes, 0.0), (episodes, 1.0)],
        ));
    }
    Chart {
        title: "Fit of the best rule during training".to_owned(),
        subtitle: format!("{game}, seed {seed}"),
        x: ("episodes".to_owned(), Scale::Log),
        y: ("fit and accuracy".to_owned(), Scale::Share),
        lines,
    }
}

pub struct AdditionTable<'a> {
    pub game: &'a Game,
    pub likeness: &'a Likeness,
}

const MARGIN: f64 = 24.0;
const TOP: f64 = 66.0;
const CELL: f64 = 34.0;

impl Picture for AdditionTable<'_> {
    fn size(&self) -> (f64, f64) {
        let side = CELL * (self.likeness.classes.len() + 1) as f64;
        ((side + 2.0 * MARGIN).max(560.0), TOP + side + 44.0)
    }

    fn draw<B: DrawingBackend>(&self, pen: &Pen<B>) -> Drawn<B> {
        pen.heading("How the brain adds piles", &self.game.to_string(), MARGIN)?;
        let Likeness { classes, addition } = self.likeness;
        let centre = |row: usize, column: usize| {
            (MARGIN + CELL * (column as f64 + 0.5), TOP + CELL * (row as f64 + 0.5))
        };
        pen.text("+", centre(0, 0), 17.0, FAINT_INK, HPos::Center)?;
        for (row, (class, sums)) in classes.iter().zip(addition).enumerate() {
            for at in [centre(row + 1, 0), centre(0, row + 1)] {
                pen.text(&class[0].to_string(), at, 17.0, FAINT_INK, HPos::Center)?;
            }
            for (column, sum) in sums.iter().enumerate() {
                let at = centre(row + 1, column + 1);
                let class = sum.and_then(|sum| classes.iter().position(|class| class[0] == sum));
                let colour = class.map_or(GRID.mix(0.4), |class| {
                    COLOURS[class % COLOURS.len()].mix([0.35, 0.18, 0.5][class / COLOURS.len() % 3])
                });
                pen.square(at, CELL - 2.0, colour)?;
                sum.iter().try_for_each(|sum| pen.text(&sum.to_string(), at, 17.0, INK, HPos::Center))?;
            }
        }
        let note = "Each cell is the single pile that the two act most like, or blank if none is known.";
        pen.text(note, (MARGIN, self.size().1 - 22.0), 14.0, FAINT_INK, HPos::Left)
    }
}
