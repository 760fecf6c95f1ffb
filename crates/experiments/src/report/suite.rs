//! Writes the suite's results as JSON, CSV, tables, a figure and a page.

use maud::{PreEscaped, html};
use serde_json::json;

use super::canvas::Picture;
use super::grid::ShareGrid;
use super::table::{TextTable, escape_markdown};
use super::{latex_table, page, sheet, study};
use crate::suite::entrants::Entrant;
use crate::suite::protocol::EPISODES;
use crate::suite::results::{SuiteResults, TaskResults, TaskScore};
use games::error::Result;
use games::outputs::Outputs;
use games::text::{self, as_text, count};

pub(crate) const FILES: [&str; 8] = [
    "summary.json",
    "scores.csv",
    "tables.md",
    "tables.tex",
    study::PAGE,
    "accuracy.svg",
    "accuracy.png",
    "accuracy.pdf",
];

/// In whole points. Only a perfect score reads 100.
fn points(share: f64) -> String {
    format!("{:.0}", if share < 1.0 { (100.0 * share).min(99.0) } else { 100.0 })
}

fn accuracy(score: &TaskScore) -> String {
    let marks = [(score.overlaps, "*"), (score.sorted_accuracy.is_some(), "+")];
    points(score.accuracy)
        + &String::from_iter(marks.iter().filter(|(applies, _)| *applies).map(|(_, mark)| *mark))
}

fn kind(entrant: &Entrant) -> String {
    json!(entrant.kind).as_str().unwrap_or_default().to_owned()
}

fn with_caveat(entrant: &Entrant) -> String {
    entrant.caveat.iter().fold(entrant.name.clone(), |name, caveat| format!("{name} ({caveat})"))
}

fn sampling(results: &SuiteResults) -> String {
    let is_exact = |task: &&TaskResults| task.scores.values().any(|score| score.exact);
    let most = results.tasks.iter().map(|task| task.positions).max().unwrap_or(0);
    match text::join(results.tasks.iter().filter(is_exact).map(|task| &task.name), " and ") {
        exact if exact.is_empty() => format!("samples of up to {most} positions"),
        exact => format!("all the positions of {exact}, and samples of up to {most} elsewhere"),
    }
}

fn by_task(results: &SuiteResults, caption: String, cell: impl Fn(&TaskScore) -> String) -> TextTable {
    let row = |entrant: &Entrant| {
        let cells =
            results.tasks.iter().map(|task| task.scores.get(&entrant.name).map_or("n/a".to_owned(), &cell));
        [with_caveat(entrant), kind(entrant)].into_iter().chain(cells).collect()
    };
    let header = ["entrant", "kind"].into_iter().chain(results.tasks.iter().map(|task| &*task.name));
    TextTable {
        caption,
        header: header.map(str::to_owned).collect(),
        rows: results.entrants.iter().map(row).collect(),
    }
}

/// The accuracy of each entrant on each task, under a row for chance.
pub fn main_table(results: &SuiteResults) -> TextTable {
    let scores = || results.tasks.iter().flat_map(|task| task.scores.values());
    let (overlaps, reordered) =
        (scores().any(|score| score.overlaps), scores().any(|score| score.sorted_accuracy.is_some()));
    let caption = format!(
        "Accuracy in percent on {} ({}, hash {}): {}.{}{}",
        results.suite,
        results.size,
        results.hash,
        sampling(results),
        if overlaps { " A star marks a brain that may have trained on some of them." } else { "" },
        if reordered {
            " A plus marks a score over random orders of the piles, which matter to that entrant."
        } else {
            ""
        }
    );
    let mut table = by_task(results, caption, accuracy);
    let chance = results.tasks.iter().map(|task| points(task.chance));
    table.rows.insert(0, ["chance".to_owned(), String::new()].into_iter().chain(chance).collect());
    table
}

fn further_tables(results: &SuiteResults) -> [TextTable; 4] {
    let games = results.tasks.iter().map(|task| task.games).max().unwrap_or(0);
    let interval = |score: &TaskScore| {
        score
            .interval
            .map_or("exact".to_owned(), |[low, high]| format!("{} to {}", points(low), points(high)))
    };
    let about = |task: &TaskResults| {
        vec![
            task.name.clone(),
            task.question.clone(),
            task.trained_on.clone(),
            task.tested_on.clone(),
            count(task.positions),
        ]
    };
    [
        by_task(
            results,
            format!(
                "The percentage of up to {games} won positions that it plays on to a win against perfect play."
            ),
            |score| points(score.carried_through),
        ),
        by_task(
            results,
            "The 95% interval of each sampled accuracy, over the positions and not over the seeds."
                .to_owned(),
            interval,
        ),
        by_task(
            results,
            "The smallest position in which it may play a legal move that loses.".to_owned(),
            |score| score.smallest_mistake.clone().unwrap_or_else(|| "none".to_owned()),
        ),
        TextTable {
            caption: "The tasks. No test position is one that training may show.".to_owned(),
            header: ["task", "question", "trained on", "tested on", "positions"].map(str::to_owned).to_vec(),
            rows: results.tasks.iter().map(about).collect(),
        },
    ]
}

/// What the table does not show of an entrant.
pub fn remarks(results: &SuiteResults) -> impl Iterator<Item = (&Entrant, String)> {
    type Remark = (&'static str, fn(&TaskScore) -> Option<String>);
    const REMARKS: [Remark; 3] = [
        ("gave illegal answers, which count as wrong", |score| {
            (score.illegal > 0).then(|| count(score.illegal))
        }),
        ("depends on the order of the piles, and in the sorted one alone scores", |score| {
            score.sorted_accuracy.map(text::percent)
        }),
        ("had stored answers, which were not asked for again", |score| {
            (score.reused > 0).then(|| count(score.reused))
        }),
    ];
    let of_scores = REMARKS.into_iter().flat_map(move |(remark, figure)| {
        results.entrants.iter().filter_map(move |entrant| {
            let figures = results.tasks.iter().filter_map(|task| {
                Some(format!("{} in {}", figure(task.scores.get(&entrant.name)?)?, task.name))
            });
            let figures = Some(text::join(figures, ", ")).filter(|figures| !figures.is_empty())?;
            Some((entrant, format!("{} {remark}: {figures}.", entrant.name)))
        })
    });
    skips(results).chain(of_scores)
}

/// Why cells are empty, each reason once.
fn skips(results: &SuiteResults) -> impl Iterator<Item = (&Entrant, String)> {
    results.entrants.iter().filter_map(|entrant| {
        let skipped = Vec::from_iter(
            results.tasks.iter().filter_map(|task| Some((&task.name, task.skipped.get(&entrant.name)?))),
        );
        let (first, reason) = skipped.first()?;
        Some((
            entrant,
            format!(
                "{} skips {}. On {first}: {reason}.",
                entrant.name,
                text::join(skipped.iter().map(|(task, _)| task), ", ")
            ),
        ))
    })
}

fn figure(results: &SuiteResults) -> ShareGrid {
    let row = |entrant: &Entrant| {
        let cells = results
            .tasks
            .iter()
            .map(|task| task.scores.get(&entrant.name).map(|score| (score.accuracy, accuracy(score))));
        let marks = entrant.caveat.as_deref().unwrap_or("").replace("looks one move ahead", "lookahead");
        let marks = [kind(entrant).replace("fixed", "fixed agent"), marks]
            .into_iter()
            .filter(|mark| !["", "rewards"].contains(&&**mark));
        (marks.fold(entrant.name.clone(), |name, mark| format!("{name}, {mark}")), cells.collect())
    };
    let chance = (
        "chance".to_owned(),
        results.tasks.iter().map(|task| Some((task.chance, points(task.chance)))).collect(),
    );
    ShareGrid {
        title: format!("Accuracy in percent on {} ({})", results.suite, results.size),
        subtitle: sampling(results),
        columns: results.tasks.iter().map(|task| task.name.clone()).collect(),
        rows: [chance].into_iter().chain(results.entrants.iter().map(row)).collect(),
    }
}

pub(crate) fn write(results: &SuiteResults, outputs: &Outputs) -> Result<()> {
    outputs.add_json("summary.json", results)?;
    let rows = results.entrants.iter().flat_map(|entrant| {
        results.tasks.iter().filter_map(move |task| {
            let score = task.scores.get(&entrant.name)?;
            let row = json!({
                "entrant": as_text(&entrant.name), "kind": entrant.kind, "caveat": entrant.caveat.as_deref().map(as_text),
                "task": task.name, "accuracy": score.accuracy, "exact": score.exact, "positions": task.positions,
                "low": score.interval.map(|[low, _]| low), "high": score.interval.map(|[_, high]| high), "chance": task.chance,
                "seeds": score.seeds, "carried_through": score.carried_through, "illegal": score.illegal, "overlaps": score.overlaps,
                "smallest_mistake": score.smallest_mistake.as_deref().map(as_text),
                "sorted_accuracy": score.sorted_accuracy, "reused": score.reused,
            });
            row.as_object().cloned()
        })
    });
    sheet::save(outputs, "scores.csv", rows)?;
    let (main, further, figure) = (main_table(results), further_tables(results), figure(results));
    let method = format!(
        "A fixed entrant is only scored. A learner is trained anew for each task and seed: from the rewards of {} episodes \
         or, if it is supervised, from the solved positions of the training board. Nothing checks what a program of one's own has seen.",
        count(EPISODES)
    );
    let missing = results.missing.iter().map(|job| format!("Missing: {job}"));
    let notes =
        Vec::from_iter([method].into_iter().chain(remarks(results).map(|(_, remark)| remark)).chain(missing));
    let markdown = [&main]
        .into_iter()
        .chain(&further)
        .map(TextTable::markdown)
        .chain(notes.iter().map(|note| escape_markdown(note) + "\n"));
    outputs.add("tables.md", || Ok(text::join(markdown, "\n")))?;
    let latex = [(&main, "tab:suite-accuracy"), (&further[0], "tab:suite-games")]
        .map(|(table, label)| latex_table::table(table, label));
    outputs.add("tables.tex", || Ok(format!("% Needs the booktabs package.\n{}", latex.join("\n"))))?;
    figure.save_all(outputs, "accuracy")?;
    let body = html! {
        h1 { "Suite: " (results.suite) }
        // plotters has escaped the text inside the SVG.
        figure.wide { div role="img" aria-label=(figure.title) { (PreEscaped(figure.svg()?)) } }
        @for table in [&main].into_iter().chain(&further) { (table.html()) }
        h2 { "Method" }
        @for note in &notes { p { (note) } }
    };
    outputs.add(study::PAGE, || Ok(page::document("Suite", body)))
}
