//! From stored runs to estimates and comparisons.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::Serialize;

use super::metrics::Metric;
use super::plan::{RunName, StudyPlan, StudyRun};
use super::power::Power;
use super::record::RunRecord;
use crate::jobs::store::{Jobs, Store};
use crate::statistics::{self, Contrast, Estimate, Observation, Paired};
use arena::brain::Measurement;
use arena::training::schedule::is_measured_at;
use arena::training::warnings::unfinished_curriculum;

/// One cell's results.
pub struct CellResults {
    /// By seed, in the plan's order.
    pub records: Vec<Option<RunRecord>>,
    /// The finished runs that never reached the threshold.
    pub censored: usize,
    /// For each of the metrics that any finished run has, by its name.
    estimates: Vec<(Cow<'static, str>, Estimate)>,
}

impl CellResults {
    pub fn finished(&self) -> impl Iterator<Item = &RunRecord> {
        self.records.iter().flatten()
    }

    /// How many runs have converged. None if none had a test of that.
    pub fn converged(&self) -> Option<usize> {
        let tested = Vec::from_iter(self.finished().filter_map(|record| record.converged));
        (!tested.is_empty()).then(|| tested.into_iter().filter(|&converged| converged).count())
    }

    pub fn estimate(&self, metric: &str) -> Option<Estimate> {
        self.named_estimates().find_map(|(name, estimate)| (name == metric).then_some(estimate))
    }

    /// The estimates that there are, by their metrics' names.
    pub fn named_estimates(&self) -> impl Iterator<Item = (&str, Estimate)> {
        self.estimates.iter().map(|(name, estimate)| (&**name, *estimate))
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Comparison {
    /// The places of the two cells in the study.
    pub cell: usize,
    pub baseline_cell: usize,
    pub metric: Cow<'static, str>,
    pub contrast: Contrast,
    /// The seeds that both have finished.
    pub seeds: usize,
    #[serde(flatten)]
    pub paired: Paired,
    /// Adjusted over all the study's distinct comparisons of this metric.
    pub p_holm: f64,
}

pub struct StudyResults<'a> {
    pub plan: &'a StudyPlan,
    /// By cell.
    pub outcomes: Vec<CellResults>,
    /// By cell, and then by metric.
    pub comparisons: Vec<Comparison>,
    pub missing: Vec<RunName<'a>>,
}

impl<'a> StudyResults<'a> {
    pub fn gather(plan: &'a StudyPlan, store: &Store) -> Self {
        let metrics = plan.spec.metrics();
        let outcomes: Vec<CellResults> =
            (0..plan.cells.len()).into_par_iter().map(|cell| outcome(plan, &metrics, cell, store)).collect();
        let records = outcomes.iter().flat_map(|outcome| &outcome.records);
        let missing = plan.runs().zip(records).filter(|(_, record)| record.is_none());
        let missing = missing.map(|(run, _)| plan.name(run, store.failure(&plan.id(run)))).collect();
        let compared = metrics
            .iter()
            .filter(|metric| metric.always_compared || plan.spec.primary.as_deref() == Some(&metric.name));
        let mut comparisons: Vec<_> =
            compared.flat_map(|metric| compare_all(plan, &outcomes, metric)).collect();
        comparisons.sort_by_key(|comparison| comparison.cell);
        Self { plan, outcomes, comparisons, missing }
    }

    pub fn finished_runs(&self) -> usize {
        self.plan.run_count() - self.missing.len()
    }

    /// The plan's warnings, and one for each of the first few cells in which a curriculum ended unfinished.
    pub fn warnings(&self) -> Vec<String> {
        const MAX_CELLS_NAMED: usize = 10;
        let unfinished = self.plan.cells.iter().zip(&self.outcomes).filter_map(|(cell, outcome)| {
            let problem = |record: &RunRecord| {
                unfinished_curriculum(
                    &cell.config,
                    record.history.last().filter(|_| record.converged != Some(true))?,
                )
            };
            let problems = Vec::from_iter(outcome.finished().filter_map(problem));
            let (first, runs) = (problems.first()?, outcome.finished().count());
            Some(format!("`{cell}`, in {} of {runs} runs: {first}", problems.len()))
        });
        self.plan.warnings().into_iter().chain(unfinished.take(MAX_CELLS_NAMED)).collect()
    }

    /// How many runs of the calling program's own learners were stored, and not trained in this call.
    pub fn reused_runs(&self) -> usize {
        let of_cell = |(cell, outcome): (_, &CellResults)| {
            outcome.finished().filter(|record| self.plan.is_reused(cell, record)).count()
        };
        self.plan.cells.iter().zip(&self.outcomes).map(of_cell).sum()
    }

    /// The version and the commit of each program that made runs.
    pub fn builds(&self) -> BTreeSet<(&str, Option<&str>)> {
        let records = self.outcomes.iter().flat_map(CellResults::finished);
        records.map(|record| (record.version.as_str(), record.commit.as_deref())).collect()
    }

    /// Going by the seeds that have finished.
    pub fn power(&self) -> Option<Power> {
        Power::of(self.plan, self.comparisons.iter().map(|comparison| comparison.seeds).max()?)
    }

    pub fn comparisons_of<'r>(&'r self, metric: &'r Metric) -> impl Iterator<Item = &'r Comparison> + Clone {
        self.comparisons.iter().filter(|comparison| comparison.metric == metric.name)
    }

    /// A run's rows, without those that only record reaching a threshold.
    pub fn scheduled_rows<'r>(&self, cell: usize, record: &'r RunRecord) -> Vec<&'r Measurement> {
        let (config, end) = (&self.plan.cells[cell].config, record.history.last().map(|row| row.episodes));
        record
            .history
            .iter()
            .filter(|row| Some(row.episodes) == end || is_measured_at(config, row.episodes))
            .collect()
    }

    /// A figure's estimate over the seeds, at each episode at which every run that was still going was measured. A run
    /// that has ended keeps its last figure.
    pub fn curve(&self, cell: usize, read: fn(&Measurement) -> Option<f64>) -> Vec<(u64, Estimate)> {
        let runs: Vec<_> =
            self.outcomes[cell].finished().map(|record| self.scheduled_rows(cell, record)).collect();
        let point = |episodes: u64| {
            let observe =
                |rows: &Vec<&Measurement>| match rows.binary_search_by_key(&episodes, |row| row.episodes) {
                    Ok(place) => read(rows[place]),
                    Err(place) => read(rows.last().filter(|_| place == rows.len())?),
                };
            let observations: Option<Vec<_>> =
                runs.iter().map(|rows| observe(rows).map(Observation::exact)).collect();
            Some((episodes, statistics::interquartile_mean(&observations?)))
        };
        let measured = BTreeSet::from_iter(runs.iter().flatten().map(|row| row.episodes));
        measured.into_par_iter().filter_map(point).collect()
    }
}

fn outcome(plan: &StudyPlan, metrics: &[Metric], cell: usize, store: &Store) -> CellResults {
    let records: Vec<_> =
        plan.spec.seeds.par_iter().map(|&seed| store.load(plan, StudyRun { cell, seed })).collect();
    let (finished, threshold) = (records.iter().flatten(), plan.spec.threshold);
    let estimate = |metric: &Metric| {
        let observations: Vec<_> = finished
            .clone()
            .filter_map(|record| metric.observe(&plan.cells[cell], record, threshold))
            .collect();
        let average = match metric.contrast {
            Contrast::DifferenceOfMeans => statistics::mean,
            _ => statistics::interquartile_mean,
        };
        let sample =
            finished.clone().filter_map(|record| metric.sample(record, &plan.cells[cell].other_games)).min();
        (!observations.is_empty())
            .then(|| (metric.name.clone(), Estimate { sample, ..average(&observations) }))
    };
    let estimates = metrics.par_iter().filter_map(estimate).collect();
    CellResults {
        censored: finished.filter(|record| record.crossing(threshold).is_none()).count(),
        estimates,
        records,
    }
}

fn compare_all(plan: &StudyPlan, outcomes: &[CellResults], metric: &Metric) -> Vec<Comparison> {
    let compare = |[cell, baseline_cell]: [usize; 2]| {
        let contrast = metric.contrast;
        let observe = |cell: usize, record: &Option<RunRecord>| {
            metric.observe(&plan.cells[cell], record.as_ref()?, plan.spec.threshold)
        };
        let pairs = outcomes[cell].records.iter().zip(&outcomes[baseline_cell].records);
        let (mut own, mut baseline): (Vec<_>, Vec<_>) = pairs
            .filter_map(|(own, baseline)| observe(cell, own).zip(observe(baseline_cell, baseline)))
            .unzip();
        // Runs that never search would not have looked at any more nodes by going on.
        if own.iter().chain(&baseline).all(|seen| seen.value == 0.0) && metric.is_count_of_nodes() {
            own.iter_mut().chain(&mut baseline).for_each(|seen| seen.censored = false);
        }
        (!own.is_empty()).then(|| {
            let mut paired = statistics::compare(&own, &baseline, contrast);
            paired.effect.sample = [cell, baseline_cell]
                .iter()
                .filter_map(|&cell| outcomes[cell].estimate(&metric.name)?.sample)
                .min();
            Comparison {
                cell,
                baseline_cell,
                metric: metric.name.clone(),
                contrast,
                seeds: own.len(),
                paired,
                p_holm: 1.0,
            }
        })
    };
    let mut comparisons: Vec<_> = plan.compared_cells().into_par_iter().filter_map(compare).collect();
    correct_for_multiplicity(plan, &mut comparisons);
    comparisons
}

/// Holm's correction over the distinct comparisons. Comparing an experiment with itself tests nothing, so such a
/// comparison keeps a p-value of 1.
fn correct_for_multiplicity(plan: &StudyPlan, comparisons: &mut [Comparison]) {
    let pair = |comparison: &Comparison| {
        [comparison.cell, comparison.baseline_cell].map(|cell| plan.cells[cell].same_as)
    };
    let mut distinct = BTreeMap::new();
    for comparison in comparisons.iter().filter(|comparison| pair(comparison)[0] != pair(comparison)[1]) {
        distinct.entry(pair(comparison)).or_insert(comparison.paired.p_value);
    }
    let adjusted = statistics::holm(&Vec::from_iter(distinct.values().copied()));
    distinct.values_mut().zip(adjusted).for_each(|(p_value, adjusted)| *p_value = adjusted);
    for comparison in comparisons {
        comparison.p_holm = distinct.get(&pair(comparison)).copied().unwrap_or(1.0);
    }
}
