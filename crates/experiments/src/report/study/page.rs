//! A study's `report.html`.

use maud::{Markup, PreEscaped, html};

use super::contents::Contents;
use super::figures::Series;
use crate::report::canvas::{FORMATS, Picture};
use crate::report::page::document;
use crate::study::analysis::StudyResults;
use games::error::Result;

/// Beyond these limits, the page points to the files that hold the rest.
const MAX_ROWS: usize = 1_000;
const MAX_MISSING: usize = 200;

pub(super) fn render(results: &StudyResults, contents: &Contents) -> Result<String> {
    let Contents { name, findings, notes, tables, series } = contents;
    let table = |number: usize| {
        let named = &tables[number];
        html! {
            h3 id={ "table-" (named.name) } { "Table " (number + 1) ". " (named.title) }
            @if named.table.rows.len() <= MAX_ROWS {
                (named.table.html())
            } @else {
                p { "It has too many rows for this page. They are in tables.md, summary.csv and comparisons.csv." }
            }
            p.files { a href={ "tables/" (named.name) ".tex" } { "tables/" (named.name) ".tex" } }
        }
    };
    let plots = series.iter().map(plots).collect::<Result<Vec<_>>>()?;
    let missing = &results.missing;
    let body = html! {
        h1 { "Study: " (name) }
        h2 #findings { "What was found" }
        @for finding in findings {
            p { (finding.statement) }
            @if !finding.details.is_empty() { ul { @for detail in &finding.details { li { (detail) } } } }
        }
        @for warning in results.warnings() { p.missing { "Warning: " (warning) "." } }
        @if !missing.is_empty() {
            details.missing {
                summary { "Missing runs: " (missing.len()) }
                ul { @for run in missing.iter().take(MAX_MISSING) { li { (run) } } }
                @if missing.len() > MAX_MISSING { p { "summary.json lists the rest." } }
            }
        }
        (table_of_contents(contents))
        (table(0))
        h2 #plots { "Plots" }
        @for series in plots { (series) }
        h2 #tables { "Further tables" }
        @for number in 1..tables.len() { (table(number)) }
        h2 #method { "Method" }
        @for note in notes { p { (note) } }
        h2 #configs { "Configs" }
        p {
            "Each run uses the base config, changed by its variant, its point of the grid and its seed. "
            "To repeat the study, save this text and pass it to " code { "nim-arena study --config" } "."
        }
        pre { (results.plan.spec.to_toml()) }
    };
    Ok(document(&format!("Study {name}"), body))
}

fn table_of_contents(contents: &Contents) -> Markup {
    html! {
        h2 #contents { "Contents" }
        nav {
            div {
                "Tables"
                ol { @for named in &contents.tables { li { a href={ "#table-" (named.name) } { (named.title) } } } }
            }
            div {
                a href="#plots" { "Plots" }
                ul {
                    @for series in &contents.series {
                        li { a href={ "#" (series.name) } { (series.title) } }
                    }
                }
                a href="#method" { "Method" } " and " a href="#configs" { "configs" }
            }
        }
    }
}

fn plots(series: &Series) -> Result<Markup> {
    Ok(html! {
        h3 id=(series.name) { (series.title) }
        div.plots {
            @for figure in &series.figures {
                figure {
                    // plotters has escaped the text inside the SVG.
                    div role="img" aria-label={ (series.title) ": " (figure.chart.subtitle()) } {
                        div.roomy { (PreEscaped(figure.chart.svg()?)) }
                        div.narrow { p.files { (figure.chart.subtitle()) } (PreEscaped(figure.chart.narrow_svg()?)) }
                    }
                    figcaption.files {
                        "figures/" (figure.name)
                        @for format in FORMATS { " " a href={ "figures/" (figure.name) "." (format) } { "." (format) } }
                    }
                }
            }
        }
        @if series.left_out > 0 {
            p { (series.left_out) " more are not drawn. Their data is in curves.csv and summary.csv." }
        }
    })
}
