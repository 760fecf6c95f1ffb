//! The ratings of runs' snapshots against the episodes that they had played.

use super::canvas::Picture;
use super::chart::{Chart, Line, MAX_LINES, Scale};
use crate::tournament::plan::TournamentPlan;
use crate::tournament::results::Standing;
use games::error::Result;
use games::outputs::Outputs;
use games::text;

const NAME: &str = "rating-by-episodes";
/// The episodes get a logarithmic axis if half of the snapshots lie within this share of a linear one.
const CROWDED: f64 = 0.125;

/// One run's snapshots, in the order of their episodes.
pub(super) struct RatingCurve<'a> {
    pub run: &'a str,
    pub snapshots: Vec<(u64, &'a Standing)>,
}

/// A curve for each run that has two or more snapshots in the tournament.
pub(super) fn curves<'a>(plan: &'a TournamentPlan, standings: &'a [Standing]) -> Vec<RatingCurve<'a>> {
    let mut curves = Vec::<RatingCurve>::new();
    for agent in &plan.agents {
        let standing = standings.iter().find(|standing| standing.agent == agent.name && standing.is_rated());
        let Some((snapshot, standing)) = agent.snapshot.as_ref().zip(standing) else { continue };
        let point = (snapshot.episodes, standing);
        match curves.iter_mut().find(|curve| curve.run == snapshot.run) {
            Some(curve) => curve.snapshots.push(point),
            None => curves.push(RatingCurve { run: &snapshot.run, snapshots: vec![point] }),
        }
    }
    curves.retain(|curve| curve.snapshots.len() > 1);
    curves.iter_mut().for_each(|curve| curve.snapshots.sort_by_key(|&(episodes, _)| episodes));
    curves
}

/// Draws the curves, if there are any.
pub(super) fn save(
    plan: &TournamentPlan,
    standings: &[Standing],
    y_title: &str,
    outputs: &Outputs,
) -> Result<()> {
    let curves = curves(plan, standings);
    if curves.is_empty() {
        return Ok(());
    }
    let mut episodes = Vec::from_iter(
        curves.iter().flat_map(|curve| &curve.snapshots).map(|&(episodes, _)| episodes as f64),
    );
    episodes.sort_by(f64::total_cmp);
    let last = episodes[episodes.len() - 1];
    let is_log = episodes[episodes.len() / 2] < CROWDED * last;
    let is_drawn = |episodes: u64| episodes > 0 || !is_log;
    let first = episodes.iter().copied().find(|&episodes| is_drawn(episodes as u64)).unwrap_or(0.0);
    let line = |curve: &RatingCurve| {
        let drawn = || curve.snapshots.iter().filter(|&&(episodes, _)| is_drawn(episodes));
        Line {
            band: drawn().map(|(_, standing)| standing.interval).collect(),
            ..Line::new(curve.run, drawn().map(|&(episodes, standing)| (episodes as f64, standing.elo)))
        }
    };
    // The other agents are level lines, as is episode 0 where the axis has no place for it.
    let is_on_a_curve = |standing: &Standing| {
        let mut points = curves.iter().flat_map(|curve| &curve.snapshots);
        points.any(|&(episodes, drawn)| is_drawn(episodes) && drawn.agent == standing.agent)
    };
    let levels =
        standings.iter().filter(|standing| standing.is_rated() && !is_on_a_curve(standing)).map(|standing| {
            let ends = [(first, standing.elo), (last, standing.elo)];
            match plan.anchor.as_ref() == Some(&standing.agent) {
                true => Line::reference(&standing.agent, ends),
                false => Line::new(&standing.agent, ends),
            }
        });
    let mut lines = Vec::from_iter(curves.iter().map(line).chain(levels));
    let left_out = match lines.len().saturating_sub(MAX_LINES) {
        0 => String::new(),
        left_out => format!("; {left_out} more lines are not drawn"),
    };
    lines.truncate(MAX_LINES);
    let chart = Chart {
        title: "Rating during training, with 95% intervals".to_owned(),
        subtitle: format!("{}, {} games a pairing{left_out}", plan.game, text::count(plan.games)),
        x: ("episodes".to_owned(), if is_log { Scale::Log } else { Scale::Linear }),
        y: (y_title.to_owned(), Scale::Linear),
        lines,
    };
    chart.save_all(outputs, NAME)
}
