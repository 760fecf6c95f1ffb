//! A study as a SLURM job array, with its report as a dependent job.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::plan::Plan;
use super::store::{self, PLAN, Store};
use crate::error::{Error, Result, bad_input, require};
use crate::{files, text};

pub(crate) struct Request {
    pub runs_per_task: usize,
    /// The cluster's `MaxArraySize`.
    pub max_tasks: usize,
    pub cpus: u16,
    /// Passed on to both `sbatch` calls.
    pub sbatch_options: Vec<String>,
}

pub(crate) struct Scripts {
    pub submit: PathBuf,
    pub tasks: usize,
}

/// Writes the plan and the scripts into the study's folder. The jobs have their own copy of the plan, so
/// neither editing the config nor running another study in the folder changes what is queued.
pub(crate) fn write_scripts(plan: &Plan, store: &Store, request: &Request) -> Result<Scripts> {
    if let Some(option) = request.sbatch_options.iter().find(|option| !option.starts_with('-')) {
        return Err(bad_input!(
            "{} is not an option of sbatch; write each as one word, such as --qos=short",
            text::quote(option)
        ));
    }
    let tasks = plan.run_count().div_ceil(request.runs_per_task).min(request.max_tasks);
    let located = |cause| Error::Failed(format!("cannot find the full path for the scripts: {cause}"));
    let program = quote_path(&std::env::current_exe().map_err(located)?)?;
    let study = std::path::absolute(&store.folder).map_err(located)?;
    let (folder, out) = (study.join("slurm"), quote_path(&study)?);
    let contents = store::plan_file(plan);
    let frozen = folder.join(format!("plan-{}.toml", files::checksum(&contents)));
    let (plan_file, current_plan) = (quote_path(&frozen)?, quote_path(&study.join(PLAN))?);
    let options = request
        .sbatch_options
        .iter()
        .map(|option| Ok(format!(" {}", quote(option)?)))
        .collect::<Result<String>>()?;
    store.adopt(plan)?;
    files::prepare_folder(&folder)?;
    files::write(&frozen, contents)?;
    let job = |name: &str, directives: &str, first: &str, command: &str| {
        format!(
            "#!/bin/sh\n#SBATCH --job-name=nim-arena-{name}\n{directives}#SBATCH --nodes=1\n#SBATCH --ntasks=1\n\
             #SBATCH --cpus-per-task={}\n#SBATCH --requeue\n#SBATCH --open-mode=append\n\n\
             # Finished runs are kept, so a job that is pre-empted and requeued goes on where it was.\n\
             {first}exec {program} {command} --threads \"${{SLURM_CPUS_PER_TASK:-1}}\"\n",
            request.cpus
        )
    };
    let array = job(
        "array",
        &format!("#SBATCH --array=0-{}\n#SBATCH --output=task-%a.log\n", tasks - 1),
        "",
        &format!("ablate --config {plan_file} --out {out} --shard \"$SLURM_ARRAY_TASK_ID/{tasks}\""),
    );
    let submit = format!(
        "#!/bin/sh\n# Submits the array, and the report to follow it however its tasks end. Prints the two job ids.\n\
         set -eu\ncd {}\narray=$(sbatch --parsable{options} array.sbatch)\necho \"${{array%%;*}}\"\n\
         report=$(sbatch --parsable{options} --dependency=\"afterany:${{array%%;*}}\" report.sbatch)\n\
         echo \"${{report%%;*}}\"\n",
        quote_path(&folder)?
    );
    files::write(&folder.join("array.sbatch"), array)?;
    files::write(
        &folder.join("report.sbatch"),
        job(
            "report",
            "#SBATCH --output=report.log\n",
            &format!("cp {plan_file} {current_plan}\n"),
            &format!("report {out}"),
        ),
    )?;
    files::write(&folder.join("submit.sh"), submit)?;
    Ok(Scripts { submit: store.folder.join("slurm").join("submit.sh"), tasks })
}

/// Returns the ids of the array and of the report.
pub(crate) fn submit(scripts: &Scripts) -> Result<Vec<String>> {
    let script = scripts.submit.display();
    let output = Command::new("sh").arg("--").arg(&scripts.submit).stdin(Stdio::null()).output();
    let output = output.map_err(|cause| Error::Failed(format!("cannot run {script}: {cause}")))?;
    let jobs: Vec<String> = String::from_utf8_lossy(&output.stdout).lines().map(str::to_owned).collect();
    if output.status.success() {
        return Ok(jobs);
    }
    let advice = match jobs.first() {
        Some(array) => format!("The array is queued as job {array}; run `nim-arena report` when it ends"),
        None => format!("Nothing was queued. Fix that, or run `sh {script}` on a machine that has sbatch"),
    };
    Err(Error::Failed(format!(
        "submitting failed: {}\n{advice}",
        String::from_utf8_lossy(&output.stderr).trim()
    )))
}

/// One word to the shell, whatever it holds.
fn quote(word: &str) -> Result<String> {
    require!(
        !word.contains(char::is_control),
        "{} has a control character, which a job script cannot hold; rename it",
        text::quote(word)
    );
    Ok(text::shell_word(word))
}

pub(crate) fn quote_path(path: &Path) -> Result<String> {
    quote(path.to_str().ok_or_else(|| bad_input!("{} is not valid UTF-8; rename it", path.display()))?)
}
