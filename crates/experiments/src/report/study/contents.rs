//! Everything that a study's report shows, before it is put into any format.

use super::figures::{Figures, Series};
use super::findings::{self, Finding};
use super::tables::{self, NamedTable};
use crate::statistics::RESAMPLES;
use crate::study::analysis::StudyResults;
use crate::study::metrics::Metric;
use arena::brain::Measurement;
use arena::build_info;
use games::error::Result;
use games::text;

pub(super) struct Contents {
    pub name: String,
    pub findings: Vec<Finding>,
    /// The paragraphs that explain the tables.
    pub notes: Vec<String>,
    pub tables: Vec<NamedTable>,
    pub series: Vec<Series>,
}

type Curve = (&'static str, fn(&Measurement) -> Option<f64>);
const CURVES: [Curve; 3] = [
    ("acting_accuracy", |row| Some(row.acting_accuracy)),
    ("learned_accuracy", |row| Some(row.learned_accuracy)),
    ("held_out_accuracy", |row| row.held_out_accuracy),
];

impl Contents {
    /// `plotted` are the measures to plot against the grid, besides the usual ones.
    pub fn of(name: String, figures: &Figures, plotted: &[Metric]) -> Result<Self> {
        let (results, panels, plan) = (figures.results, figures.panels, figures.results.plan);
        let trains = plan.cells.iter().any(|cell| cell.config.training.episodes != Some(0));
        let headline = plan.headline_metrics();
        let of_learner = ["learned_accuracy", "episodes_to_threshold"].into_iter().filter(|_| trains);
        let usual = ["acting_accuracy"].into_iter().chain(of_learner).map(|name| plan.spec.metric(name));
        let mut metrics = Vec::<Metric>::new();
        for metric in [headline.clone(), usual.collect::<Result<_>>()?, plotted.to_vec()].concat() {
            if metrics.iter().all(|known| known.name != metric.name) {
                metrics.push(metric);
            }
        }
        let has_axes = plan.spec.grid.iter().any(|(_, values)| values.len() > 1);
        let against = |metric: &Metric| match has_axes {
            true => figures.against_axes(metric),
            false => vec![figures.by_variant(std::slice::from_ref(metric))],
        };
        let mut series = vec![figures.by_variant(&headline[..headline.len().min(2)])];
        series.extend(metrics.iter().skip(usize::from(!has_axes)).flat_map(against));
        for (name, read) in CURVES {
            series.push(figures.curves(&plan.spec.metric(name)?, read));
        }
        series.retain(|series| !series.figures.is_empty());
        let (findings, tables) = (findings::all(results, panels), tables::all(results, panels));
        Ok(Self { name, findings, notes: notes(results), tables, series })
    }
}

fn notes(results: &StudyResults) -> Vec<String> {
    let [finished, planned] =
        [results.finished_runs(), results.plan.run_count()].map(|runs| text::count(runs as u64));
    let builds = results.builds().into_iter().map(|(version, commit)| build_info::describe(version, commit));
    let run_by = match results.finished_runs() {
        0 => String::new(),
        _ => format!(", run by {}", text::join(builds, " and ")),
    };
    let reporter = build_info::describe(build_info::VERSION, build_info::COMMIT);
    let reused = match results.reused_runs() {
        0 => String::new(),
        runs => format!(
            ", of which {} of your own learners' were stored and not trained again",
            text::count(runs as u64)
        ),
    };
    let notes = [
        format!("{finished} of {planned} runs{reused}. Reported by nim-arena {reporter}{run_by}."),
        format!(
            "Figures are interquartile means over seeds, with 95% percentile bootstrap intervals from {} resamples, \
             which the plots show as bands or bars. A score reads 100.0% only if no error was found. One that is marked as sampled \
             is of some positions only, and an agent with no error in those may still lose every game. Acting accuracy is \
             that of the whole agent, and learned accuracy that of its table or network alone. A run that never converged, or never reached the \
             threshold, is censored: it counts as costing more than it spent, so a figure that it affects is given as \
             a bound, and drawn as an arrow. Chance is the score of a player who moves at random.",
            text::count(RESAMPLES as u64)
        ),
        "P(better) is the probability that a run beats a run of the cell that it is compared with. Its interval \
         resamples the seeds in pairs, where rliable resamples each side on its own. p is from an exact \
         sign test paired by seed, with Holm's correction over all the distinct comparisons of that measure. No \
         correction is made for looking at several measures."
            .to_owned(),
    ];
    let evaluated = results.plan.spec.evaluate.as_ref().map(|_| {
        "Small positions are those of the least size or the fewest piles. The blunder rate is the share of won games that the \
         agent threw away against perfect play. Unrefuted counts the runs in which `verify` found no error; it is \
         compared as a plain share of the runs, with none trimmed."
            .to_owned()
    });
    let own_games = results.plan.spec.evaluate.as_ref().and_then(|evaluate| evaluate.own_games).map(|games| {
        format!(
            "In {games} games against itself, an agent's own moves are the share of its moves in won positions that \
             keep the win, and its flawless games are the share in which all of them do."
        )
    });
    notes.into_iter().chain(evaluated).chain(own_games).collect()
}
