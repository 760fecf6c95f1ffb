//! Jobs as a SLURM job array, with their report as a dependent job.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::store::Plan;
use super::store::Store;
use games::error::{Error, Result, bad_input, require};
use games::outputs::Outputs;
use games::rules::catalog;
use games::{files, text};

pub struct SlurmRequest {
    /// The command that starts the program, if that is not this executable.
    pub launcher: Option<Vec<OsString>>,
    pub runs_per_task: usize,
    /// The cluster's `MaxArraySize`.
    pub max_tasks: usize,
    /// How many tasks may run at once.
    pub max_running: Option<u32>,
    pub cpus: u16,
    pub sbatch_options: Vec<String>,
}

/// The work to queue.
pub struct ArrayWork {
    /// The contents of its plan, and the command and flag that take that file.
    pub plan: String,
    pub command: &'static str,
    pub jobs: usize,
    games: Vec<games::Game>,
}

impl ArrayWork {
    pub fn new(plan: &impl Plan, command: &'static str) -> Self {
        Self { plan: plan.to_stored(), command, jobs: plan.jobs().count(), games: plan.games() }
    }
}

pub struct Scripts {
    pub submit: PathBuf,
    pub tasks: usize,
    /// Whether the user's own `--array` chooses which of the tasks run.
    pub has_own_array: bool,
}

/// What `sbatch` answered.
#[derive(Default)]
pub struct Submission {
    /// The array and the report, or neither after `--test-only`.
    pub jobs: Vec<String>,
    /// Where they are queued, if `--clusters` chose.
    pub cluster: Option<String>,
    pub messages: String,
}

/// Starts the line of the script's stderr that names the cluster.
const CLUSTER_PREFIX: &str = "cluster: ";
/// The short options of `sbatch` that take no value, and so can share a dash with others.
const SWITCHES: &str = "HOQsvW";

/// The user's options for `sbatch`, as shell words for each job.
#[derive(Default)]
struct SbatchOptions {
    array: String,
    report: String,
    has_own_array: bool,
    test_only: bool,
}

impl SbatchOptions {
    fn sort(typed: &[String]) -> Result<Self> {
        let mut options = Self::default();
        for word in typed {
            require!(
                word.starts_with('-'),
                "{} is not an option of sbatch; write each as one word, such as --qos=short",
                text::quote(word)
            );
            for option in unbundle(word) {
                // It would hide the job ids, and `--parsable` prints nothing else.
                if is_option(&option, "-Q", "--qui", "--quiet") {
                    continue;
                }
                let is_array = is_option(&option, "-a", "--ar", "--array");
                options.has_own_array |= is_array;
                options.test_only |= is_option(&option, "--test-only", "--te", "--test-only");
                let quoted = format!(" {}", quote(&option)?);
                options.array += &quoted;
                if !is_array && !is_option(&option, "-d", "--dep", "--dependency") {
                    options.report += &quoted;
                }
            }
        }
        Ok(options)
    }
}

/// `-vQa0-3` as `-v`, `-Q` and `-a0-3`.
fn unbundle(word: &str) -> Vec<String> {
    let letters = &word[1..];
    let rest = letters.trim_start_matches(|letter| SWITCHES.contains(letter));
    let switches = letters[..letters.len() - rest.len()].chars().map(|letter| format!("-{letter}"));
    switches.chain((!rest.is_empty()).then(|| format!("-{rest}"))).collect()
}

/// `sbatch` takes any abbreviation of a long option from `shortest` up.
fn is_option(word: &str, short: &str, shortest: &str, long: &str) -> bool {
    let name = word.split_once('=').map_or(word, |(name, _)| name);
    word.starts_with(short) || name.starts_with(shortest) && long.starts_with(name)
}

/// Writes the plan and the scripts into the work's folder. The jobs have their own copy of the plan, so
/// neither editing the config nor running other work in the folder changes what is queued.
pub fn write_scripts(work: &ArrayWork, store: &Store, request: &SlurmRequest) -> Result<Scripts> {
    let options = SbatchOptions::sort(&request.sbatch_options)?;
    require!(
        !options.has_own_array || request.max_running.is_none(),
        "sbatch's --array would replace --max-running; leave it out, or end it with %N in place of --max-running"
    );
    let tasks = work.jobs.div_ceil(request.runs_per_task).min(request.max_tasks);
    let located = |cause| Error::Failed(format!("cannot find the full path for the scripts: {cause}"));
    let own = || std::env::current_exe().map(|path| vec![path.into()]).map_err(located);
    let words = request.launcher.clone().map_or_else(own, Ok)?;
    let program = words.iter().map(|word| quote_path(word.as_ref())).collect::<Result<Vec<_>>>()?.join(" ");
    let full = std::path::absolute(&store.folder).map_err(located)?;
    let (folder, out) = (full.join("slurm"), quote_path(&full)?);
    let contents = &work.plan;
    let extension = store.plan_path().extension().unwrap_or_default().display().to_string();
    let frozen_name = format!("plan-{}.{extension}", files::checksum(contents));
    let frozen = folder.join(&frozen_name);
    let (plan_file, current_plan) =
        (quote_path(&frozen)?, quote_path(&std::path::absolute(store.plan_path()).map_err(located)?)?);
    let submit = submit_script(&folder, &options)?;
    let is_frozen_plan = |entry: std::fs::DirEntry| entry.file_name().to_string_lossy().starts_with("plan-");
    let was_queued = folder.read_dir().into_iter().flatten().flatten().any(is_frozen_plan);
    let outputs = Outputs::new(&folder, "slurm").trusting_unrecorded(was_queued);
    outputs.add(&frozen_name, || Ok(contents.as_str()))?;
    catalog::copies(&work.games).into_iter().try_for_each(|(name, copy)| outputs.add(&name, || Ok(copy)))?;
    let job = |name: &str, directives: &str, first: &str, command: &str| {
        format!(
            "#!/bin/sh\n#SBATCH --job-name=nim-arena-{name}\n{directives}#SBATCH --nodes=1\n#SBATCH --ntasks=1\n\
             #SBATCH --cpus-per-task={}\n#SBATCH --requeue\n#SBATCH --open-mode=append\n\n\
             # Finished runs are kept, so a job that is pre-empted and requeued goes on where it was.\n\
             {first}exec {program} {command} --threads \"${{SLURM_CPUS_PER_TASK:-1}}\"\n",
            request.cpus
        )
    };
    let throttle = request.max_running.map_or(String::new(), |most| format!("%{most}"));
    let array = job(
        "array",
        &format!("#SBATCH --array=0-{}{throttle}\n#SBATCH --output=task-%a.log\n", tasks - 1),
        "",
        &format!("{} {plan_file} --out {out} --shard \"$SLURM_ARRAY_TASK_ID/{tasks}\"", work.command),
    );
    let report = job(
        "report",
        "#SBATCH --output=report.log\n",
        &format!("cp {plan_file} {current_plan}.new && mv {current_plan}.new {current_plan}\n"),
        &format!("report {out}"),
    );
    let scripts = [("array.sbatch", array), ("report.sbatch", report), ("submit.sh", submit)];
    outputs.check(scripts.iter().map(|(name, _)| name))?;
    store.adopt(contents, &work.games)?;
    scripts.into_iter().try_for_each(|(name, script)| outputs.add(name, || Ok(script)))?;
    // Jobs that are still queued need their own plans.
    outputs.update()?;
    Ok(Scripts {
        submit: store.folder.join("slurm").join("submit.sh"),
        tasks,
        has_own_array: options.has_own_array,
    })
}

fn submit_script(folder: &Path, options: &SbatchOptions) -> Result<String> {
    let (task_log, report_log) = (log_option(folder, "task-%a.log")?, log_option(folder, "report.log")?);
    let array = format!("sbatch --parsable {task_log}{}", options.array);
    let report = format!("sbatch --parsable {report_log}{}", options.report);
    // The variable would overrule the array's range, and make an array of the report.
    let typed_in =
        std::env::current_dir().map_err(|cause| bad_input!("cannot find the working folder: {cause}"))?;
    let preamble = format!(
        "set -eu\nunset SBATCH_ARRAY_INX\n# Relative paths in the options start from where they were typed.\n\
         cd {} 2>/dev/null || cd {folder}\nscripts={folder}",
        quote_path(&typed_in)?,
        folder = quote_path(folder)?
    );
    if options.test_only {
        return Ok(format!(
            "#!/bin/sh\n# Has SLURM check the two jobs, and queues neither.\n\
             {preamble}\n{array} \"$scripts/array.sbatch\"\n{report} \"$scripts/report.sbatch\"\n"
        ));
    }
    Ok(format!(
        r#"#!/bin/sh
# Submits the array, and the report to follow it however its tasks end. Prints the two job ids.
{preamble}
# With --wait, sbatch fails if a task does, and the report is still wanted.
answer=$({array} "$scripts/array.sbatch") || [ -n "$answer" ]
array=${{answer%%;*}}
case $array in "" | *[!0-9]*) echo "sbatch gave no job id" >&2; exit 1 ;; esac
echo "$array"
# A job id means something only on the cluster that gave it.
set --
case $answer in *";"*) set -- --clusters="${{answer#*;}}"; echo "{CLUSTER_PREFIX}${{answer#*;}}" >&2 ;; esac
answer=$({report} "$@" --dependency="afterany:$array" "$scripts/report.sbatch")
echo "${{answer%%;*}}"
"#
    ))
}

/// SLURM reads a log's whole path as a pattern, in which `%%` is a percent sign. If the path has a backslash
/// it expands nothing and reads two backslashes as one, so the tasks then share a log.
fn log_option(folder: &Path, pattern: &str) -> Result<String> {
    let folder = utf8(folder)?;
    quote(&if folder.contains('\\') {
        format!("--output={}/{}", folder.replace('\\', r"\\"), pattern.replace("%a", "all"))
    } else {
        format!("--output={}/{pattern}", folder.replace('%', "%%"))
    })
}

pub fn submit(scripts: &Scripts) -> Result<Submission> {
    let script = scripts.submit.display();
    let output = Command::new("sh").arg("--").arg(&scripts.submit).stdin(Stdio::null()).output();
    let output = output.map_err(|cause| Error::Failed(format!("cannot run {script}: {cause}")))?;
    let jobs: Vec<String> = String::from_utf8_lossy(&output.stdout).lines().map(str::to_owned).collect();
    let messages = String::from_utf8_lossy(&output.stderr).trim().to_owned();
    if output.status.success() {
        let cluster = messages.lines().find_map(|line| line.strip_prefix(CLUSTER_PREFIX)).map(str::to_owned);
        let messages = text::join(messages.lines().filter(|line| !line.starts_with(CLUSTER_PREFIX)), "\n");
        return Ok(Submission { jobs, cluster, messages });
    }
    let advice = match jobs.first() {
        Some(array) => format!("The array is queued as job {array}; run `nim-arena report` when it ends"),
        None => format!("Nothing was queued. Fix that, or run `sh {script}` on a machine that has sbatch"),
    };
    Err(Error::Failed(format!("submitting failed: {messages}\n{advice}")))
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

pub fn quote_path(path: &Path) -> Result<String> {
    quote(utf8(path)?)
}

fn utf8(path: &Path) -> Result<&str> {
    path.to_str().ok_or_else(|| bad_input!("{} is not valid UTF-8; rename it", path.display()))
}
