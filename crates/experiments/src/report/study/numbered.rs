//! The `plots` folder, which keeps the numbered names that scripts for the first release ask for.

use rayon::prelude::*;

use super::figures::{Figures, Series};
use crate::report::canvas::Picture;
use games::error::Result;
use games::outputs::Outputs;

pub(super) fn write(figures: &Figures, drawn: &[Series], outputs: &Outputs) -> Result<()> {
    let plan = figures.results.plan;
    let numeric = plan
        .spec
        .grid
        .iter()
        .filter(|(_, values)| values.len() >= 3 && values.iter().all(|value| value.is_number()));
    let longest = numeric.max_by_key(|(_, values)| values.len());
    let trains = plan.cells.iter().any(|cell| cell.config.training.episodes != Some(0));
    for kind in ["learned", "acting"] {
        let curves = drawn.iter().find(|series| series.name == format!("{kind}-accuracy-vs-episodes"));
        let curves = curves.map_or(&[][..], |series| &series.figures);
        let metric = plan.spec.metric(&format!("{kind}_accuracy"))?;
        let sweeps = longest.filter(|_| trains || kind == "acting");
        let sweeps = sweeps
            .map_or_else(Vec::new, |(key, values)| figures.against(&metric, key, values, false).figures);
        for (name, drawn) in [(kind.to_owned(), curves), (format!("{kind}-sweep"), &sweeps)] {
            drawn.par_iter().enumerate().try_for_each(|(place, figure)| {
                figure.chart.save_as(&["svg", "png"], outputs, &format!("plots/{name}-{}", place + 1))
            })?;
        }
    }
    Ok(())
}
