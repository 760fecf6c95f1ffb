//! `nim-arena import`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::options::heading;
use super::output::{Output, note};
use super::train::describe_summary;
use arena::brain;
use arena::brain::streamlit::ImportedEntries;
use arena::training::costs::Costs;
use arena::training::import_streamlit;
use arena::training::summary::Summary;
use experiments::workflows::run_folder;
use games::error::{Result, require};
use games::files;
use games::text::{self, count};

#[derive(Args)]
pub(super) struct ImportCommand {
    /// A ZIP that the Streamlit app saved; it is only read
    zip: PathBuf,
    /// The brain to write: a .zip file, or a folder in which `train --resume` can continue
    #[arg(long, value_name = "BRAIN")]
    out: PathBuf,
    /// Which of the app's two agents to convert
    #[arg(long, value_name = "1|2", default_value_t = 1)]
    agent: u64,
    /// Replace that brain if it exists
    #[arg(long)]
    force: bool,
}

impl ImportCommand {
    pub fn run(self, output: &Output) -> Result<()> {
        let is_file = self.out.extension().is_some_and(|kind| kind.eq_ignore_ascii_case("zip"));
        let path = if is_file { self.out.clone() } else { self.out.join(brain::FILE_NAME) };
        if let Ok(existing) = path.canonicalize() {
            let shown = path.display();
            require!(
                self.zip.canonicalize().ok() != Some(existing),
                "{shown} is the source; choose another --out"
            );
            require!(
                self.force,
                "{shown} already exists; add --force to replace it, or choose another --out"
            );
        }
        let (brain, entries) = import_streamlit(&self.zip, self.agent)?;
        files::prepare_folder(files::folder_of(&path))?;
        if path.ends_with(brain::FILE_NAME) {
            run_folder::install(&brain, files::folder_of(&path))?
        } else {
            brain.save(&path)?
        }
        let summary = Summary::of(&brain, &Costs::default()).expect("an import is measured");
        if let Some(stated) = brain.imported.as_ref().and_then(|imported| imported.get("stated_piles")) {
            note(format!(
                "warning: the file names the piles {stated}, which the app's sidebar showed when it was saved, \
                 but its tables were trained on {}; the brain is for those",
                text::list(summary.game.piles())
            ));
        }
        let placed = entries.certain + entries.assumed;
        let result = json!({
            "brain": path.display().to_string(),
            "game": summary.game,
            "agent": self.agent,
            "episodes": brain.episodes(),
            "learned_accuracy": summary.last.learned_accuracy,
            "acting_accuracy": summary.last.acting_accuracy,
        "acting_sample": summary.last.acting().sample,
            "placed": placed,
            "left_out": entries.total - placed,
            "entries": entries,
        });
        output.finish(&result, || {
            format!(
                "{}Of the {} entries in agent {}'s table, {} were placed and {} left out:\n{}\n{}\nThe brain is {}",
                heading(&summary.game, &[]),
                count(entries.total),
                self.agent,
                count(placed),
                count(entries.total - placed),
                describe(entries),
                describe_summary(&summary),
                path.display()
            )
        })
    }
}

fn describe(entries: ImportedEntries) -> String {
    let rows = [
        ("placed: only one move fits the key", entries.certain),
        ("placed: several fit, and it was read on the sorted piles", entries.assumed),
        ("left out: several fit, and the app did not save which pile it was", entries.ambiguous),
        ("left out: not a move of this board", entries.impossible),
        ("left out: an unreadable key, or a value outside ±50", entries.unreadable),
    ];
    let rows = rows.into_iter().filter(|&(_, entries)| entries > 0);
    text::columns(&Vec::from_iter(rows.map(|(why, entries)| vec![why.to_owned(), count(entries)])))
}
