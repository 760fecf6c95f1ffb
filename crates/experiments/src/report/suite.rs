//! Writes the suite's results as JSON, CSV, tables, a figure and a page.

use maud::{PreEscaped, html};
use serde_json::json;

use super::canvas::Picture;
use super::grid::{ShareGrid, ShareRow};
use super::table::{TextTable, escape_markdown};
use super::{latex_table, page, sheet, study};
use crate::statistics::SIGNIFICANCE;
use crate::suite::entrants::{Entrant, EntrantKind};
use crate::suite::protocol::EPISODES;
use crate::suite::results::{RowComparison, SuiteResults, TaskResults, TaskScore};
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
    let hint = entrant.uses.get("hint").filter(|hint| *hint != "none").map(|_| "hint");
    let caveat = if entrant.uses.is_empty() { entrant.caveat.as_deref() } else { hint };
    caveat.iter().fold(entrant.name.clone(), |name, caveat| format!("{name} ({caveat})"))
}

fn edition(results: &SuiteResults) -> String {
    format!("{}{}", results.size, if results.development { ", development split" } else { "" })
}

/// What it learned from, the time of an answer, its search and its hint. The figures are its largest on any task.
fn uses(results: &SuiteResults, entrant: &Entrant) -> [String; 4] {
    let scores = || results.tasks.iter().filter_map(|task| task.scores.get(&entrant.name));
    let declared = |key: &str| entrant.uses.get(key).cloned().unwrap_or_else(|| "not declared".to_owned());
    let most = |figure: fn(&TaskScore) -> Option<u64>| scores().filter_map(figure).max().map(count);
    let opponents = std::collections::BTreeSet::from_iter(scores().flat_map(|score| &score.opponents));
    let training = match (most(|score| score.episodes), most(|score| score.rows)) {
        (Some(episodes), _) if opponents.is_empty() => format!("{episodes} episodes"),
        (Some(episodes), _) => format!("{episodes} episodes against {}", text::join(opponents, ", ")),
        (_, Some(rows)) => format!("{rows} solved rows"),
        _ if entrant.kind.learns() && !entrant.uses.contains_key("training") => "not counted".to_owned(),
        _ => declared("training"),
    };
    let time =
        match scores().filter_map(|score| score.seconds_per_answer).reduce(f64::max).map(|time| 1e3 * time) {
            Some(time) if time < 0.01 => "<0.01 ms".to_owned(),
            Some(time) if time < 10.0 => format!("{time:.2} ms"),
            Some(time) => format!("{} ms", count(time.round() as u64)),
            None => "not timed".to_owned(),
        };
    [training, time, declared("search"), declared("hint")]
}

const USES: [&str; 4] = ["training", "an answer", "search", "hint"];

pub fn uses_table(results: &SuiteResults, is_shown: fn(&Entrant) -> bool) -> TextTable {
    let row = |entrant: &Entrant| [&[entrant.name.clone()][..], &uses(results, entrant)].concat();
    TextTable {
        caption: "What each row used, at the most on any task. An outside model's search and hint are as its user declared."
            .to_owned(),
        header: ["entrant"].into_iter().chain(USES).map(str::to_owned).collect(),
        rows: results.entrants.iter().filter(|entrant| is_shown(entrant)).map(row).collect(),
    }
}

fn comparisons_table(results: &SuiteResults) -> TextTable {
    let row =
        |RowComparison { entrant, against, task, difference, interval, seeds, p_value }: &RowComparison| {
            let [difference, low, high] =
                [*difference, interval[0], interval[1]].map(|share| format!("{:+.1}", 100.0 * share));
            let seeds = seeds.map_or_else(String::new, count);
            let verdict = if *p_value < SIGNIFICANCE { "yes" } else { "no" }.to_owned();
            let p_value = if *p_value < 0.001 { "below 0.001".to_owned() } else { format!("{p_value:.3}") };
            vec![
                entrant.clone(),
                against.clone(),
                task.clone(),
                format!("{difference} [{low}, {high}]"),
                seeds,
                p_value,
                verdict,
            ]
        };
    TextTable {
        caption: "Paired differences in points, with their 95% intervals. Over eight tasks, a learner needs nine seeds for significance."
            .to_owned(),
        header: ["entrant", "against", "task", "difference", "seeds", "p", "significant"].map(str::to_owned).to_vec(),
        rows: results.comparisons.iter().map(row).collect(),
    }
}

/// Chance and any floor, by task.
fn levels(results: &SuiteResults) -> impl Iterator<Item = (&str, Vec<f64>)> {
    let floors: Option<Vec<_>> = results.tasks.iter().map(|task| task.floor).collect();
    let chance = results.tasks.iter().map(|task| task.chance).collect();
    [("chance", chance)].into_iter().chain(floors.map(|floors| ("floor (the best control)", floors)))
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

/// The accuracy of each entrant on each task, under chance and the floor.
pub fn main_table(results: &SuiteResults) -> TextTable {
    let scores = || results.tasks.iter().flat_map(|task| task.scores.values());
    let (overlaps, reordered) =
        (scores().any(|score| score.overlaps), scores().any(|score| score.sorted_accuracy.is_some()));
    let caption = format!(
        "Accuracy in percent on {} ({}, hash {}): {}.{}{}",
        results.suite,
        edition(results),
        results.hash,
        sampling(results),
        if overlaps { " A star marks an entrant that may have trained on some of them." } else { "" },
        if reordered {
            " A plus marks a score over random orders of the piles, which matter to that entrant."
        } else {
            ""
        }
    );
    let mut table = by_task(results, caption, accuracy);
    let row = |(name, shares): (&str, Vec<f64>)| {
        [name.to_owned(), String::new()].into_iter().chain(shares.into_iter().map(points)).collect()
    };
    table.rows.splice(..0, levels(results).map(row));
    table
}

fn further_tables(results: &SuiteResults) -> Vec<TextTable> {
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
    let is_current = results.is_of_current_protocol();
    let over =
        if is_current { "the positions and the seeds" } else { "the positions and not over the seeds" };
    let mut tables = vec![
        by_task(
            results,
            format!(
                "The percentage of up to {games} won positions that it plays on to a win against perfect play."
            ),
            |score| points(score.carried_through),
        ),
        by_task(results, format!("The 95% interval of each sampled accuracy, over {over}."), interval),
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
    ];
    let current = [uses_table(results, |_| true), comparisons_table(results)];
    tables.splice(1..1, current.into_iter().filter(|table| is_current && !table.rows.is_empty()));
    tables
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
    let is_current = results.is_of_current_protocol();
    let row = |entrant: &Entrant| {
        let score = |task: &TaskResults| {
            task.scores.get(&entrant.name).map(|score| (score.accuracy, accuracy(score)))
        };
        let is_told = entrant.kind == EntrantKind::Supervised;
        ShareRow {
            name: if is_current {
                entrant.name.clone()
            } else {
                with_caveat(entrant) + if is_told { ", supervised" } else { "" }
            },
            cells: results.tasks.iter().map(score).collect(),
            notes: if is_current { uses(results, entrant).into() } else { Vec::new() },
            is_highlighted: !entrant.is_shipped(),
        }
    };
    let level = |(name, shares): (&str, Vec<f64>)| ShareRow {
        name: name.to_owned(),
        cells: shares.into_iter().map(|share| Some((share, points(share)))).collect(),
        ..ShareRow::default()
    };
    ShareGrid {
        title: format!("Accuracy in percent on {} ({})", results.suite, edition(results)),
        subtitle: sampling(results),
        columns: results.tasks.iter().map(|task| task.name.clone()).collect(),
        notes: if is_current { USES.into_iter().zip([25, 11, 17, 16]).collect() } else { Vec::new() },
        rows: levels(results).map(level).chain(results.entrants.iter().map(row)).collect(),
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
                "sorted_accuracy": score.sorted_accuracy, "reused": score.reused, "floor": task.floor,
                "episodes": score.episodes, "rows": score.rows, "seconds_per_answer": score.seconds_per_answer,
                "search": entrant.uses.get("search").map(|words| as_text(words)),
                "hint": entrant.uses.get("hint").map(|words| as_text(words)),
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
    let uses = results.is_of_current_protocol().then(|| (&further[1], "tab:suite-uses"));
    let labelled = [(&main, "tab:suite-accuracy"), (&further[0], "tab:suite-games")].into_iter().chain(uses);
    let latex = Vec::from_iter(labelled.map(|(table, label)| latex_table::table(table, label)));
    outputs.add("tables.tex", || Ok(format!("% Needs the booktabs package.\n{}", latex.join("\n"))))?;
    figure.save_all(outputs, "accuracy")?;
    let body = html! {
        h1 { "Suite: " (results.suite) }
        // plotters has escaped the text inside the SVG.
        figure.wide.roomy { div role="img" aria-label=(figure.title) { (PreEscaped(figure.svg()?)) } }
        (figure.html())
        @for table in [&main].into_iter().chain(&further) { (table.html()) }
        h2 { "Method" }
        @for note in &notes { p { (note) } }
    };
    outputs.add(study::PAGE, || Ok(page::document("Suite", body)))
}
