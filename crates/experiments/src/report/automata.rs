//! The picture of the automaton that `explain` finds in a brain: its states on a ring, with an arrow for each way on.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use plotters::prelude::{Color, DrawingBackend, WHITE};
use plotters::style::text_anchor::HPos;

use super::canvas::{COLOURS, Drawn, FAINT_INK, GRID, HEADING, INK, Pen, Picture, Point};
use arena::explain::automaton::LearnedAutomaton;
use games::{Game, text};

const STATE_RADIUS: f64 = 17.0;
/// Room for the loops and their labels.
const BORDER: f64 = 110.0;
const MAX_COLUMNS_NAMED: usize = 8;

pub struct StateDiagram<'a> {
    pub game: &'a Game,
    pub automaton: &'a LearnedAutomaton,
}

fn toward((x, y): Point, angle: f64, length: f64) -> Point {
    (x + length * libm::cos(angle), y + length * libm::sin(angle))
}

fn angle(from: Point, to: Point) -> f64 {
    libm::atan2(to.1 - from.1, to.0 - from.0)
}

fn circle(centre: Point, radius: f64) -> impl Iterator<Item = Point> {
    (0..=40).map(move |step| toward(centre, TAU * f64::from(step) / 40.0, radius))
}

impl StateDiagram<'_> {
    /// Those from which a position can be lost, depth first, so that neighbours on the ring tend to be joined.
    fn states(&self) -> Vec<usize> {
        let (transitions, mut order, mut open) = (self.automaton.law.live_transitions(), Vec::new(), vec![0]);
        while let Some(state) = open.pop() {
            if !order.contains(&state) {
                order.push(state);
                open.extend(transitions.iter().rev().filter(|[from, ..]| *from == state).map(|[.., to]| to));
            }
        }
        order
    }

    fn ring_radius(&self) -> f64 {
        match self.states().len() {
            1 => 0.0,
            states => (27.0 * states as f64).clamp(140.0, 700.0),
        }
    }

    fn label(&self, columns: &[usize]) -> String {
        let digits = |&column: &usize| text::join(self.automaton.law.columns.digits(column), "");
        match columns.len() {
            ..=MAX_COLUMNS_NAMED => text::join(columns.iter().map(digits), " "),
            count => format!("{count} columns"),
        }
    }
}

impl Picture for StateDiagram<'_> {
    fn size(&self) -> (f64, f64) {
        let side = 2.0 * (self.ring_radius() + BORDER);
        ((side + 160.0).max(680.0), HEADING + side + 44.0)
    }

    fn draw<B: DrawingBackend>(&self, pen: &Pen<B>) -> Drawn<B> {
        let (LearnedAutomaton { law, proved, .. }, (width, height)) = (self.automaton, self.size());
        let title = format!(
            "The brain's automaton over {} digits, {}",
            law.columns.numeration.name(),
            if *proved { "proved" } else { "not proved" }
        );
        pen.heading(&title, &self.game.to_string(), 24.0)?;
        let (states, centre) = (self.states(), (width / 2.0, HEADING + BORDER + self.ring_radius()));
        let outward = |state: usize| {
            TAU * (0.5
                + states.iter().position(|&own| own == state).unwrap_or(0) as f64 / states.len() as f64)
        };
        let place = |state| toward(centre, outward(state), self.ring_radius());
        let arrow = |line: &[Point]| {
            let (tip, back) = (line[line.len() - 1], angle(line[line.len() - 1], line[line.len() - 2]));
            pen.stroke(line, FAINT_INK, 1.2, false)?;
            pen.fill(
                [tip, toward(tip, back - 0.35, 11.0), toward(tip, back + 0.35, 11.0)].into_iter(),
                FAINT_INK.into(),
            )
        };
        let is_clear = |state: usize, (x, y): &Point| {
            libm::hypot(x - place(state).0, y - place(state).1) >= STATE_RADIUS
        };
        let (mut joined, mut labels) = (BTreeMap::<_, Vec<usize>>::new(), Vec::new());
        law.live_transitions()
            .into_iter()
            .for_each(|[from, column, to]| joined.entry([from, to]).or_default().push(column));
        for ([from, to], columns) in joined {
            let (start, end) = (place(from), place(to));
            // A cubic curve. It bends to one side, so that the arrow back does not cover it.
            let (handles, turn) = match (from == to, outward(from) + if from == 0 { TAU / 4.0 } else { 0.0 })
            {
                (true, away) => ([toward(start, away - 0.55, 90.0), toward(start, away + 0.55, 90.0)], away),
                _ => (
                    [
                        toward(start, angle(start, end) + 0.4, 60.0),
                        toward(end, angle(end, start) - 0.4, 60.0),
                    ],
                    0.0,
                ),
            };
            let at = |t: f64| {
                let weights =
                    [(1.0 - t).powi(3), 3.0 * t * (1.0 - t).powi(2), 3.0 * t * t * (1.0 - t), t.powi(3)];
                let points = [start, handles[0], handles[1], end].into_iter().zip(weights);
                points.fold((0.0, 0.0), |sum, ((x, y), weight)| (sum.0 + weight * x, sum.1 + weight * y))
            };
            let line = (0..=200).map(|step| at(f64::from(step) / 200.0));
            arrow(&Vec::from_iter(line.filter(|point| is_clear(from, point) && is_clear(to, point))))?;
            labels
                .push((self.label(&columns), if from == to { toward(at(0.5), turn, 12.0) } else { at(0.4) }));
        }
        arrow(&[toward(place(0), TAU / 2.0, 55.0), toward(place(0), TAU / 2.0, STATE_RADIUS)])?;
        pen.text("start", toward(place(0), TAU / 2.0, 60.0), 14.0, FAINT_INK, HPos::Right)?;
        for (words, (x, y)) in labels {
            let half = 2.0 + 3.6 * words.len() as f64;
            pen.rectangle((x - half, y - 8.0), (x + half, y + 8.0), WHITE.mix(0.9))?;
            pen.text(&words, (x, y), 14.0, INK, HPos::Center)?;
        }
        for &state in &states {
            pen.fill(circle(place(state), STATE_RADIUS), WHITE.into())?;
            pen.fill(
                circle(place(state), STATE_RADIUS),
                if law.lost[state] { COLOURS[1].mix(0.45) } else { GRID.mix(0.6) },
            )?;
            pen.stroke(&Vec::from_iter(circle(place(state), STATE_RADIUS)), INK, 1.0, false)?;
            pen.text(&state.to_string(), place(state), 14.0, INK, HPos::Center)?;
        }
        pen.text(
            "Each label is one digit of each pile. Read the highest digits first.",
            (24.0, height - 38.0),
            14.0,
            FAINT_INK,
            HPos::Left,
        )?;
        pen.text(
            "The mover loses if the digits end in a coloured state, and wins if they have no arrow.",
            (24.0, height - 18.0),
            14.0,
            FAINT_INK,
            HPos::Left,
        )
    }
}
