//! Results go to stdout, and progress and warnings go to stderr.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::atomic::{AtomicU64, Ordering};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use serde::Serialize;

use games::error::{Error, Result};
use games::text::count;

/// How often progress is logged where no bar can be drawn.
const LOG_SECONDS: u64 = 10;
/// A share is drawn as this many steps.
const PARTS: u64 = 1_000_000;

pub(super) struct Output {
    pub json: bool,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self { json }
    }

    /// Prints a command's result, as JSON or for people.
    pub fn finish(&self, result: &impl Serialize, for_people: impl FnOnce() -> String) -> Result<()> {
        let text = match self.json {
            true => serde_json::to_string(result)
                .map_err(|cause| Error::Failed(format!("cannot write JSON: {cause}")))?,
            false => for_people(),
        };
        self.write(text + "\n")
    }

    /// Prints a piece of a result that is too large to hold.
    pub fn write(&self, text: impl Display) -> Result<()> {
        written(write!(io::stdout(), "{text}"))
    }

    /// Prints something on the way to the result. With `--json` it goes to stderr.
    pub fn show(&self, text: impl Display) -> Result<()> {
        let mut out: Box<dyn Write> = if self.json { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
        written(write!(out, "{text}").and_then(|()| out.flush()))
    }
}

fn written(result: io::Result<()>) -> Result<()> {
    result.map_err(|cause| match cause.kind() {
        ErrorKind::BrokenPipe => Error::Stopped,
        _ => Error::Failed(format!("cannot write the output: {cause}")),
    })
}

/// A line on stderr. If that is closed there is nobody to tell.
pub(super) fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

pub(super) fn warn(warnings: impl IntoIterator<Item = impl Display>) {
    warnings.into_iter().for_each(|warning| note(format!("warning: {warning}")));
}

/// A bar on stderr, which draws only on a terminal.
pub(super) fn progress_bar(done: u64, total: u64, unit: &str) -> ProgressBar {
    let template = format!("{{bar:30}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left\n{{msg}}");
    let style = ProgressStyle::with_template(&template).expect("a valid template");
    let bar = ProgressBar::new(total).with_style(style).with_position(done);
    bar.reset_eta();
    bar
}

/// Shows progress on a terminal until it is dropped, and logs a line now and then elsewhere.
pub(super) struct Progress {
    bar: ProgressBar,
    unit: &'static str,
    logged: AtomicU64,
}

impl Progress {
    pub fn of(unit: &'static str) -> Self {
        Self { bar: progress_bar(0, 1, unit), unit, logged: AtomicU64::new(0) }
    }

    /// For work that is measured as a share, of which `done` is done already.
    pub fn of_share(done: f64) -> Self {
        let style = ProgressStyle::with_template("{bar:30} {percent}%, about {eta} left\n{msg}")
            .expect("a valid template");
        let bar = ProgressBar::new(PARTS).with_style(style).with_position((done * PARTS as f64) as u64);
        bar.reset_eta();
        Self { bar, unit: "", logged: AtomicU64::new(0) }
    }

    pub fn show_share(&self, done: f64, standing: impl FnOnce() -> String) {
        self.bar.set_position((done * PARTS as f64) as u64);
        if io::stderr().is_terminal() {
            self.bar.set_message(standing());
        } else if self.is_time_to_log() {
            let left = HumanDuration(self.bar.eta());
            note(format!("{:.0}% done, about {left} left: {}", 100.0 * done, standing().replace('\n', "; ")));
        }
    }

    fn is_time_to_log(&self) -> bool {
        let period = self.bar.elapsed().as_secs() / LOG_SECONDS;
        self.logged.fetch_max(period, Ordering::Relaxed) < period && !io::stderr().is_terminal()
    }

    pub fn show(&self, done: u64, total: Option<u64>) {
        match total {
            Some(total) => self.bar.set_length(total),
            None => self
                .bar
                .set_style(ProgressStyle::with_template("{human_pos} positions").expect("a valid template")),
        }
        self.bar.set_position(done);
        if self.is_time_to_log() {
            let of = total.map_or_else(String::new, |total| format!(" of {}", count(total)));
            let left =
                total.filter(|_| done > 0).map(|_| format!(", about {} left", HumanDuration(self.bar.eta())));
            note(format!("{}{of} {}{}", count(done), self.unit, left.unwrap_or_default()));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Shows how far any long listing of the game's positions has come. It finds more as it goes, so its estimate grows.
pub(super) fn watch_listing(game: &games::Game) {
    let progress = std::sync::Mutex::new(None);
    game.watch_listing(move |counts| match (counts, &mut *games::parallel::locked(&progress)) {
        (Some([done, found]), shown) => {
            shown.get_or_insert_with(|| Progress::of("positions listed")).show(done, Some(found))
        }
        (None, shown) => *shown = None,
    });
}
