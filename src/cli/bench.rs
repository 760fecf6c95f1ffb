//! `nim-arena bench`.

use std::time::Duration;

use clap::Args;
use serde_json::{Map, Value, json};

use super::output::Output;
use experiments::workflows::bench;
use games::error::{Result, require};
use games::text;

#[derive(Args)]
pub(super) struct BenchCommand {
    /// How long to time each workload
    #[arg(long, default_value_t = 1.0)]
    seconds: f64,
    /// Run one workload; the signature then covers it alone
    #[arg(long, value_name = "WORKLOAD")]
    only: Option<String>,
}

impl BenchCommand {
    pub fn run(self, output: &Output) -> Result<()> {
        require!(
            (0.0..=3600.0).contains(&self.seconds),
            "--seconds is {}, but must be from 0 to 3600",
            self.seconds
        );
        let results = bench::run(Duration::from_secs_f64(self.seconds), self.only.as_deref())?;
        let workloads: Map<String, Value> =
            results.workloads.iter().map(|(name, rate)| ((*name).to_owned(), json!(rate))).collect();
        output.finish(
            &json!({ "signature": results.signature, "play": "misere", "workloads": workloads }),
            || {
                let mut rows =
                    vec![["workload", "board", "per second", "unit", "set-up"].map(str::to_owned).to_vec()];
                rows.extend(results.workloads.iter().map(|(name, rate)| {
                    let setup = match rate.setup_seconds {
                        0.0 => "included".to_owned(),
                        seconds => format!("{:.2} ms, once", seconds * 1e3),
                    };
                    vec![
                        (*name).to_owned(),
                        rate.board.clone(),
                        text::count(rate.per_second.round() as u64),
                        rate.unit.to_owned(),
                        setup,
                    ]
                }));
                format!("One thread, misère play.\n{}\nsignature {}", text::columns(&rows), results.signature)
            },
        )
    }
}
