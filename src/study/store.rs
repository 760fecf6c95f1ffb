//! A study's folder: its plan, and a small file for each finished run. Any number of processes may
//! write to it at once.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::plan::Plan;
use super::spec::{FORMAT_VERSION, Spec};
use crate::error::{Result, require};
use crate::training::{Costs, Measurement};
use crate::{brain, files};

pub(crate) const PLAN: &str = "plan.toml";
const PLAN_HEADER: &str =
    "# The study in this folder, as nim-arena wrote it out. `ablate --config` takes this file too.\n";

/// A folder without a plan is not a study's, so it must hold neither a training run nor anything that a report would replace.
const IN_THE_WAY: [&str; 11] = [
    brain::FILE_NAME,
    "config.toml",
    "runs.csv",
    "curves.csv",
    "summary.csv",
    "comparisons.csv",
    "summary.json",
    "tables.md",
    "tables.tex",
    "report.html",
    "plots",
];

pub(super) fn plan_file(plan: &Plan) -> String {
    format!("{PLAN_HEADER}{}", plan.spec.to_toml())
}

/// What one run measured.
#[derive(Serialize, Deserialize)]
pub(crate) struct Record {
    pub format_version: u64,
    /// Of the program that made it.
    pub version: String,
    pub id: String,
    pub history: Vec<Measurement>,
    pub costs: Costs,
}

pub(crate) struct Store {
    pub folder: PathBuf,
}

impl Store {
    /// Names a folder without touching it.
    pub fn at(folder: &Path) -> Self {
        Self { folder: folder.to_owned() }
    }

    /// Makes `plan` the folder's study. The results of earlier plans stay, for whichever plan can use them.
    pub fn adopt(&self, plan: &Plan) -> Result<()> {
        let (path, folder) = (self.folder.join(PLAN), self.folder.display());
        let stored = files::read_text(&path, u32::MAX.into()).ok();
        let in_the_way = match &stored {
            Some(stored) => !stored.starts_with(PLAN_HEADER),
            None => IN_THE_WAY.iter().any(|name| self.folder.join(name).exists()),
        };
        require!(!in_the_way, "{folder} holds files that are not a study's; choose another --out");
        files::prepare_folder(&self.folder.join("runs"))?;
        let contents = plan_file(plan);
        if stored.as_ref() == Some(&contents) { Ok(()) } else { files::write(&path, contents) }
    }

    pub fn plan(&self) -> Result<Plan> {
        let path = self.folder.join(PLAN);
        require!(
            path.exists(),
            "{} has no {PLAN}; give the folder that `ablate` wrote to",
            self.folder.display()
        );
        Plan::new(Spec::from_file(&path)?)
    }

    fn path(&self, id: &str, kind: &str) -> PathBuf {
        self.folder.join("runs").join(format!("{id}.{kind}"))
    }

    /// None if the run has no whole record, in which case it is simply run again.
    pub fn record(&self, id: &str) -> Option<Record> {
        let record: Record = serde_json::from_slice(&fs::read(self.path(id, "json")).ok()?).ok()?;
        let costed = record.history.iter().all(|row| record.costs.at(row.episodes).is_some());
        (record.format_version == FORMAT_VERSION && record.id == id && !record.history.is_empty() && costed)
            .then_some(record)
    }

    pub fn failure(&self, id: &str) -> Option<String> {
        fs::read_to_string(self.path(id, "error")).ok()
    }

    pub fn save(&self, id: &str, result: &Result<Record>) -> Result<()> {
        match result {
            Ok(record) => {
                files::write_replaceable(
                    &self.path(id, "json"),
                    &serde_json::to_vec(record).expect("a record is plain data"),
                )?;
                // There is one only if an earlier attempt failed.
                let _ = fs::remove_file(self.path(id, "error"));
                Ok(())
            }
            Err(error) => files::write_replaceable(&self.path(id, "error"), error.to_string().as_bytes()),
        }
    }
}
