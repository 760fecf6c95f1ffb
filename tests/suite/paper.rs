//! Sweeps, and what a study gives to a paper: findings, figures, LaTeX and the seeds that it needs.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Desk, number, sheet};

const STUDY: &str = r#"
seeds = 7
[base]
game.piles = [2, 3, 4]
ensemble = { mcts = 0, minimax = 0 }
measure = { games = 2, sample = 10 }
[variants]
short = { training.episodes = 2 }
long = { training.episodes = 300 }
longer = { training.episodes = 400 }
"#;

fn desk_with(top: &str) -> Desk {
    let desk = Desk::new();
    desk.write("s.toml", format!("{top}\n{STUDY}"));
    desk
}

fn summary(desk: &Desk) -> Value {
    serde_json::from_slice(&desk.read("studies/s/summary.json")).unwrap()
}

fn planned(desk: &Desk, flags: &str) -> Value {
    desk.json(&format!("study --dry-run {flags}"))["plan"].clone()
}

#[test]
fn a_grid_on_the_command_line_is_the_same_study_as_one_in_a_file() {
    let desk = Desk::new();
    desk.write("listed.toml", "seeds = [4, 5]\n[grid]\nq.discount = [0.9, 0.99]\nminimax.depth = [1, 2, 3]");
    desk.write("ranges.toml", "seeds = '4..5'\n[grid]\nq.discount = [0.9, 0.99]\nminimax.depth = '1..3'");
    desk.write("training.toml", "[q]\ndiscount = 0.5");
    let expected = planned(&desk, "--config listed.toml");
    assert_eq!(expected.as_array().unwrap().len(), 12);
    for flags in [
        "--config ranges.toml",
        "--config ranges.toml --grid minimax.depth=range(1,4)",
        "--grid q.discount=0.9,0.99 --grid minimax.depth=1..3 --grid seed=4,5",
        "--config training.toml --grid q.discount=0.9,0.99 --grid minimax.depth=1..3 --seeds 4..5",
    ] {
        assert_eq!(planned(&desk, flags), expected, "{flags}");
    }
    desk.refuse("study --grid q.discount=0.9 --grid q.discount=0.5", &["twice"]);
    desk.refuse("study --grid q.discount=0.9,7", &["--grid", "`7`"]);
}

#[test]
fn a_list_given_to_set_points_to_the_grid() {
    let desk = desk_with("");
    for command in ["train", "study --config s.toml"] {
        for setting in [
            "q.discount=0.9,0.99",
            "minimax.depth=1..5",
            "game.piles=[[1,2],[3]]",
            "game.play=[normal,misere]",
        ] {
            desk.refuse(&format!("{command} --set {setting}"), &["study --grid"]);
        }
    }
    desk.succeed("study --config s.toml --dry-run --set game.piles=3,4 --set measure.thresholds=0.5,0.9");
}

#[test]
fn the_seeds_that_a_study_is_told_it_needs_are_the_fewest_that_give_a_significant_result() {
    let desk = desk_with("");
    // Two comparisons, so that all of n seeds agreeing has p = 2 * 2 / 2^n.
    let power = &desk.json("study --config s.toml --seeds 6 --dry-run")["power"];
    assert_eq!((&power["seeds_needed"], &power["seeds_needed_with_one_against"]), (&json!(7), &json!(10)));
    assert!(desk.succeed("study --config s.toml --seeds 6 --dry-run").0.contains("at least 7 seeds"));
    for (seeds, p_value, is_enough) in [(6, 4.0 / 64.0, false), (7, 4.0 / 128.0, true)] {
        desk.succeed(&format!("study --config s.toml --seeds {seeds}"));
        assert!((number(&summary(&desk)["comparisons"][0]["p_holm"]) - p_value).abs() < 1e-12);
        let page = desk.text("studies/s/report.html");
        assert_eq!(page.contains("Too few seeds"), !is_enough);
        assert_eq!(page.contains("long is better than short on"), is_enough);
    }
}

#[test]
fn named_comparisons_and_a_primary_measure_decide_what_is_tested() {
    let desk = desk_with("primary = 'Episodes'\ncomparisons = [['longer', 'long']]");
    desk.succeed("study --config s.toml");
    desk.succeed("report studies/s");
    let rows = sheet(&desk, "studies/s/comparisons.csv");
    assert!(rows.iter().all(|row| row["variant"] == "longer" && row["baseline"] == "long"));
    let primary = rows.iter().find(|row| row["metric"] == "episodes").unwrap();
    let [ratio, p_value] = ["effect_value", "p_holm"].map(|column| primary[column].parse::<f64>().unwrap());
    assert!((ratio - 4.0 / 3.0).abs() < 1e-12 && (p_value - 2.0 / 128.0).abs() < 1e-12);
    let found = &summary(&desk)["findings"][0];
    assert!(found["statement"].as_str().unwrap().starts_with("The primary measure, episodes: "), "{found}");
    assert!(found["details"][0].as_str().unwrap().contains("longer is worse than long on 7 of 7 seeds"));
    for (top, words) in [
        ("primary = 'learnd_accuracy'", &["primary", "`learned_accuracy`"][..]),
        ("primary = 'unrefuted'", &["not a measure"]),
        ("comparisons = [['long', 'lnog']]", &["`lnog`", "`short`"]),
        ("comparisons = [['long', 'long']]", &["itself"]),
        ("comparisons = 'long'", &["pairs"]),
    ] {
        desk_with(top).refuse("study --config s.toml", words);
    }
}

#[test]
fn variants_that_play_different_games_are_never_put_under_the_name_of_one() {
    let desk = Desk::new();
    let variants = "a = { game.piles = [2, 3] }\nb = { game = { rules = 'kayles', piles = [4] } }";
    desk.write("s.toml", format!("seeds = 2\n[base]\ntraining.episodes = 8\n[variants]\n{variants}"));
    for (grid, figure) in [("", "variant"), ("--grid q.discount=0.8,0.9", "q-discount")] {
        desk.succeed(&format!("study --config s.toml {grid}"));
        let tables = desk.text("studies/s/tables.md");
        assert!(
            ["several games", "a (nim on [2,3]", "b (kayles on [4]"]
                .iter()
                .all(|words| tables.contains(words))
        );
        let plot = desk.text(&format!("studies/s/figures/learned-accuracy-vs-{figure}.svg"));
        assert!(plot.contains("several games") && !plot.contains("\nnim on"));
    }
}

#[test]
fn figures_are_named_for_what_they_show_and_only_outdated_ones_are_removed() {
    let desk = desk_with("");
    let exists = |name: &str| desk.path(&format!("studies/s/figures/{name}")).exists();
    desk.succeed("study --config s.toml --seeds 2 --grid game.piles=[2,3],[2,3,4]");
    desk.succeed("report studies/s --plot moves-per-game");
    desk.refuse("report studies/s --plot speed", &["`speed`", "cpu_seconds"]);
    let plot = desk.text("studies/s/figures/learned-accuracy-vs-board-size.svg");
    assert!(
        ["chance", "\nlearned accuracy\n", "positions on the board"].iter().all(|words| plot.contains(words))
    );
    assert!(
        exists("learned-accuracy-vs-episodes-piles-2-3-4.pdf") && exists("moves-per-game-vs-board-size.png")
    );
    desk.write("studies/s/figures/mine.pdf", "mine");
    desk.succeed("study --config s.toml --seeds 2");
    assert!(exists("mine.pdf") && exists("moves-per-game-vs-variant.pdf"));
    assert!(!exists("learned-accuracy-vs-board-size.svg"));
    let page = desk.text("studies/s/report.html");
    for link in page.split("href=\"").skip(1).map(|rest| rest.split('"').next().unwrap()) {
        let leads_somewhere = match link.strip_prefix('#') {
            Some(id) => page.contains(&format!("id=\"{id}\"")),
            None => desk.path(&format!("studies/s/{link}")).exists(),
        };
        assert!(leads_somewhere, "{link}");
    }
}

#[test]
fn runs_and_reports_record_the_commit() {
    let desk = desk_with("");
    desk.succeed("study --config s.toml --seeds 1");
    let commit = json!(arena::build_info::COMMIT);
    assert_eq!((&summary(&desk)["commit"], &summary(&desk)["run_commits"]), (&commit, &json!([commit])));
    assert_eq!(sheet(&desk, "studies/s/runs.csv")[0]["commit"], commit.as_str().unwrap_or(""));
}

fn run_tool(desk: &Desk, command: &str) -> String {
    let mut words = command.split(' ');
    let output = Command::new(words.next().unwrap()).args(words).current_dir(desk.path("")).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "{command}: {printed}");
    printed
}

#[test]
fn variants_that_never_search_do_not_differ_in_search_nodes() {
    let desk = desk_with("");
    desk.succeed("study --config s.toml");
    let rows = sheet(&desk, "studies/s/comparisons.csv");
    let of_nodes = Vec::from_iter(rows.iter().filter(|row| row["metric"] == "search_nodes_to_threshold"));
    assert!(!of_nodes.is_empty() && of_nodes.iter().all(|row| row["p_holm"].parse() == Ok(1.0)));
}

#[test]
fn a_name_that_the_font_lacks_is_warned_of() {
    let desk = Desk::new();
    desk.write("s.toml", format!("{STUDY}'字' = {{ training.episodes = 1 }}"));
    assert!(desk.succeed("study --config s.toml --seeds 1").1.contains("font"));
    assert!(desk.text("studies/s/figures/learned-accuracy-vs-episodes.svg").contains("[U+5B57]"));
}

#[test]
#[ignore = "needs pdflatex and poppler"]
fn the_tables_keep_every_row_in_one_column_or_two_and_the_figures_are_legible() {
    let desk = Desk::new();
    let awkward = format!("\"[a] 50% & $x_1$ #λ 字 a--b\" = {{}}\n{} = {{}}\n", "Wm".repeat(50));
    desk.write("s.toml", format!("{STUDY}{awkward}[evaluate]\nverify = true\nboards = ['1,3,...,9']\n"));
    // The second grid's tables are longer than a page.
    for (grid, cells) in [("q.discount=0.9", 1), ("q.discount=range(0.1,0.95,0.1)", 9)] {
        desk.succeed(&format!("study --config s.toml --seeds 2 --grid {grid}"));
        let listed = |key: &str| serde_json::from_value::<Vec<String>>(summary(&desk)[key].take()).unwrap();
        let references = String::from_iter(
            listed("tables").iter().map(|name| format!("Table \\ref{{tab:s-{name}}}.\n\n")),
        );
        let curve =
            listed("figures").into_iter().find(|name| name.starts_with("learned-accuracy-vs-episodes"));
        let figure = format!("studies/s/figures/{}.pdf", curve.unwrap());
        let source = desk.text("studies/s/tables.tex");
        let rows = source.lines().filter(|line| line.starts_with(r"\raggedright longer")).count();
        assert!(rows >= cells && !source.contains(r"\penalty"));
        for columns in ["onecolumn", "twocolumn"] {
            desk.write(
                "paper.tex",
                format!(
                    "\\documentclass[{columns}]{{article}}\\usepackage{{booktabs,graphicx}}\\begin{{document}}\n\
                     {references}\\onecolumn\\includegraphics{{{figure}}}\\{columns}\n\
                     \\input{{studies/s/tables.tex}}\\end{{document}}"
                ),
            );
            let log =
                [(); 2].map(|()| run_tool(&desk, "pdflatex -interaction=nonstopmode -halt-on-error paper"));
            let problems = ["Overfull", "undefined", "multiply defined", "too large", "pdfTeX warning"];
            assert!(problems.iter().all(|problem| !log[1].contains(problem)), "{}", log[1]);
            let words = run_tool(&desk, "pdftotext -layout paper.pdf -");
            assert!(words.matches("longer ").count() >= rows && words.contains("a--b"), "{words}");
        }
        let words = run_tool(&desk, &format!("pdftotext {figure} -"));
        assert!(
            words.contains("learned accuracy") && words.contains("chance") && !words.contains("against"),
            "{words}"
        );
        assert!(run_tool(&desk, &format!("pdfinfo {figure}")).contains(" 234 x "));
        for name in listed("figures") {
            let fonts = run_tool(
                &desk,
                &format!("pdftohtml -xml -stdout -noroundcoord -zoom 3 studies/s/figures/{name}.pdf"),
            );
            let thirds_of_points =
                fonts.split(" size=\"").skip(1).map(|rest| rest.split('"').next().unwrap());
            let smallest = thirds_of_points.map(|size| size.parse::<f64>().unwrap()).reduce(f64::min);
            assert!(smallest >= Some(21.0), "{name}: {smallest:?}");
        }
    }
}
