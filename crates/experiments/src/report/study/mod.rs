//! Writes a study's results as JSON, CSV, tables, plots and an HTML page.

mod chance;
mod contents;
mod figures;
mod findings;
mod numbers;
mod page;
mod panels;
mod sheets;
mod summary;
mod tables;
mod variants;

use rayon::prelude::*;

use self::chance::Chance;
use self::contents::Contents;
use self::figures::{Figure, Figures};
use self::findings::Finding;
use self::summary::Drawn;
pub use self::summary::warnings;
use super::canvas::Picture;
use super::latex_table;
use super::table::escape_markdown;
use crate::study::analysis::StudyResults;
use crate::study::metrics::Metric;
use games::error::Result;
use games::outputs::Outputs;
use games::text;

pub const PAGE: &str = "report.html";

/// `plotted` are further measures to plot against the grid. Later reports in the folder go on plotting them.
pub(crate) fn write(results: &StudyResults, plotted: &[Metric], outputs: &Outputs) -> Result<()> {
    let folder = outputs.folder();
    let (earlier, spec) = (Drawn::last_time(folder), &results.plan.spec);
    let is_asked_for = |metric: &Metric| {
        plotted.iter().any(|asked| asked.name == metric.name)
            || earlier.plotted.iter().any(|name| *name == metric.name)
    };
    let plotted = Vec::from_iter(spec.metrics().into_iter().filter(is_asked_for));
    let figures = Figures { results, panels: &panels::panels(results.plan), chance: Chance::default() };
    let full_path = folder.canonicalize().unwrap_or_default();
    let name = full_path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let contents = Contents::of(name, &figures, &plotted)?;
    let all_figures = Vec::from_iter(contents.series.iter().flat_map(|series| &series.figures));
    let drawn = Drawn {
        plotted: plotted.iter().map(|metric| metric.name.to_string()).collect(),
        figures: all_figures.iter().map(|figure| figure.name.clone()).collect(),
        tables: contents.tables.iter().map(|table| table.name.clone()).collect(),
    };

    sheets::write(results, outputs)?;
    write_tables(results, &contents, outputs)?;
    let save = |figure: &&Figure| figure.chart.save_all(outputs, &format!("figures/{}", figure.name));
    all_figures.par_iter().try_for_each(save)?;
    summary::write(results, &contents.findings, &drawn, outputs)?;
    outputs.add(PAGE, || page::render(results, &contents))
}

/// The main figures and what was found, for a terminal.
pub fn overview(results: &StudyResults) -> String {
    let panels = panels::panels(results.plan);
    let findings = findings::all(results, &panels).into_iter().map(|finding| finding.statement + "\n");
    tables::overview(results, &panels) + &String::from_iter(findings)
}

fn write_tables(results: &StudyResults, contents: &Contents, outputs: &Outputs) -> Result<()> {
    let Contents { name, findings, notes, tables, .. } = contents;
    let warnings = Vec::from_iter(results.warnings().iter().map(|warning| format!("Warning: {warning}.")));
    let paragraph = |Finding { statement, details }: &Finding| {
        let list = details.iter().map(|detail| format!("\n- {}", escape_markdown(detail)));
        format!("{}\n{}", escape_markdown(statement), String::from_iter(list)).trim_end().to_owned()
    };
    let markdown = (findings.iter().map(paragraph).chain(warnings.iter().chain(notes).cloned()))
        .chain(tables.iter().map(|named| named.table.markdown().trim_end().to_owned()));
    outputs.add("tables.md", || Ok(text::join(markdown, "\n\n") + "\n"))?;

    let caveats = findings.iter().map(|finding| &finding.statement).chain(&warnings).chain(notes);
    let comments =
        String::from_iter(caveats.map(|line| format!("% {}\n", line.replace(char::is_control, " "))));
    let mut latex = format!("% Needs the booktabs package.\n{comments}");
    for named in tables {
        let table = latex_table::table(&named.table, &format!("tab:{}-{}", text::slug(name), named.name));
        latex += &format!("\n{table}");
        outputs.add(&format!("tables/{}.tex", named.name), || Ok(table))?;
    }
    outputs.add("tables.tex", || Ok(latex))
}
