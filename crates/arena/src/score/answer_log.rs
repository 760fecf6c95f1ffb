//! The log of an evaluation: a JSON line for each answer, written as soon as it is given. The answers to any further
//! checks go to a second file, so that the first can be averaged as it stands.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use agents::config::migrations::added_keys;
use games::error::{Error, Result, bad_input, require};
use games::outputs::Outputs;
use games::{Game, Play};
use games::{files, text};

const MAX_BYTES: u64 = 1 << 30;

/// What became of one question.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Answer {
    pub piles: Vec<u64>,
    /// An outside agent's own words.
    pub answer: Option<String>,
    /// The piles after its move, or after a losing one of its tied moves.
    pub result: Option<Vec<u64>>,
    /// How many moves it may play, and how many of those lose. An illegal answer counts as one that loses.
    pub tied_moves: usize,
    pub losing_moves: usize,
    /// Why the answer is not a legal move, if it is not.
    pub problem: Option<String>,
    /// Whether one of our agents used chance beyond breaking its tie.
    pub random: bool,
}

#[derive(Serialize, Deserialize)]
struct Row {
    agent: String,
    play: Play,
    rules: String,
    #[serde(flatten)]
    answer: Answer,
    position: String,
    score: f64,
    illegal: bool,
    seed: Option<u64>,
    version: Option<String>,
    /// Why it was asked, unless it is one of the scored positions.
    check: Option<String>,
    /// Set on the last row of an evaluation that came to its end.
    finished: bool,
}

/// Whose answers a log is to hold.
#[derive(Clone)]
pub(super) struct Author {
    pub name: String,
    /// What the user stated. Nothing else says that a model is still the same.
    pub version: Option<String>,
    pub seed: u64,
}

pub(super) struct AnswerLog {
    path: PathBuf,
    file: File,
    author: Author,
    game: Game,
    /// Each with whether this call has yet to count it as reused.
    known: HashMap<Vec<u64>, (Answer, bool)>,
    /// The last row, and where it starts.
    last: Option<(u64, Row)>,
    pub reused: u64,
    /// Whether the stored answers may be taken for this agent's.
    pub is_confirmed: bool,
    /// What the rows that are now appended are for.
    pub check: Option<String>,
    of_checks: Option<Box<Self>>,
}

impl AnswerLog {
    /// Goes on from an unfinished evaluation, or from any of a stated version. The rows of another make way.
    pub fn open(path: &Path, author: Author, game: &Game) -> Result<Self> {
        let mut log = Self::lock(path, author.clone(), game)?;
        let may_go_on = log.read()?;
        let mut of_checks = Self::lock(&path.with_extension("checks.jsonl"), author, game)?;
        let may_go_on = of_checks.read()? && may_go_on && log.last.is_some();
        log.known.extend(of_checks.known.drain());
        log.of_checks = Some(Box::new(of_checks));
        if !may_go_on {
            log.start_again()?;
        }
        Ok(log)
    }

    /// Empties the log, and keeps a copy of what it held.
    pub fn start_again(&mut self) -> Result<()> {
        let mut own = Vec::from_iter([&*self].into_iter().chain(self.of_checks.as_deref()));
        own.retain(|own| own.last.is_some());
        let names = own.iter().map(|own| Ok(Outputs::of_file(&own.path)?.1.to_owned()));
        Outputs::of_file(&self.path)?.0.keep_copies(&names.collect::<Result<Vec<_>>>()?)?;
        own.iter().try_for_each(|own| own.cut(0))?;
        self.of_checks.iter_mut().for_each(|of_checks| of_checks.last = None);
        (self.known, self.last) = Default::default();
        self.is_confirmed = true;
        Ok(())
    }

    /// Whether its rows are of the first format, which does not mark the end of an evaluation.
    pub fn may_be_finished(&self) -> bool {
        self.last.as_ref().is_some_and(|(_, row)| row.seed.is_none())
    }

    fn lock(path: &Path, author: Author, game: &Game) -> Result<Self> {
        files::prepare_folder(files::folder_of(path))?;
        let file = File::options().read(true).append(true).create(true).open(path);
        let log = Self {
            file: file.map_err(|cause| unusable(path, cause))?,
            path: path.to_owned(),
            is_confirmed: author.version.is_some(),
            author,
            game: game.clone(),
            known: HashMap::new(),
            last: None,
            reused: 0,
            check: None,
            of_checks: None,
        };
        let shown = path.display();
        require!(
            !matches!(log.file.try_lock(), Err(TryLockError::WouldBlock)),
            "another evaluation is writing to {shown}; wait for it, or choose another log"
        );
        require!(
            log.length()? <= MAX_BYTES,
            "{shown} is past the limit of {} for a log",
            text::bytes(MAX_BYTES as f64)
        );
        Ok(log)
    }

    /// Returns whether this call may go on from the rows.
    fn read(&mut self) -> Result<bool> {
        let (path, game, author) = (&self.path, &self.game, &self.author);
        let (shown, unusable) = (path.display(), |cause| unusable(path, cause));
        let own_start = format!(r#"{{"agent":{},"play":""#, serde_json::json!(author.name));
        let (mut reader, mut start, mut line, mut may_go_on) =
            (BufReader::new(&self.file), 0, Vec::new(), true);
        for number in 1.. {
            start += line.len() as u64;
            line.clear();
            reader.read_until(b'\n', &mut line).map_err(unusable)?;
            let (text, is_last) =
                (encoding_rs::UTF_8.decode_with_bom_removal(&line).0, !line.ends_with(b"\n"));
            let is_cut_short = || {
                is_last
                    && files::starts_like(&text, &own_start)
                    && serde_json::from_str::<serde::de::IgnoredAny>(&text).is_err()
            };
            match added_keys::LOG_ROW.parse::<Row>(&*text).ok().filter(|row| row.answer.is_sound()) {
                Some(row) => {
                    require!(
                        row.agent == author.name
                            && row.play == game.play()
                            && (row.rules == game.rules().stored_name() || game.rules().is_named(&row.rules)),
                        "{shown} holds the answers of {} in {}, {} play; choose another log for this agent and game",
                        text::quote(&row.agent),
                        row.rules,
                        row.play.name()
                    );
                    may_go_on &= !row.finished
                        && row.version == author.version
                        && row.seed.is_none_or(|seed| seed == author.seed);
                    self.known.insert(row.answer.piles.clone(), (row.answer.clone(), true));
                    self.last = Some((start, row));
                    (&self.file).write_all(if is_last { b"\n" } else { b"" }).map_err(unusable)?;
                }
                // A row that a crash cut short is asked again.
                None if is_cut_short() => self.cut(start)?,
                None if text.trim().is_empty() => {}
                None => {
                    return Err(bad_input!(
                        "line {number} of {shown} is not a row of an evaluation's log; choose another file"
                    ));
                }
            }
            if is_last {
                break;
            }
        }
        Ok(may_go_on)
    }

    fn length(&self) -> Result<u64> {
        Ok(self.file.metadata().map_err(|cause| unusable(&self.path, cause))?.len())
    }

    fn cut(&self, length: u64) -> Result<()> {
        self.file.set_len(length).map_err(|cause| Error::writing(&self.path, cause))
    }

    pub fn peek(&self, piles: &[u64]) -> Option<&Answer> {
        self.known.get(piles).map(|(answer, _)| answer)
    }

    /// The stored answer, in place of asking.
    pub fn reuse(&mut self, piles: &[u64]) -> Option<Answer> {
        let (answer, is_uncounted) = self.known.get_mut(piles)?;
        self.reused += u64::from(std::mem::take(is_uncounted));
        Some(answer.clone())
    }

    /// Whether the stored answer is the one that was just given.
    pub fn agrees_with(&mut self, fresh: &Answer) -> bool {
        self.known.get_mut(&fresh.piles).is_none_or(|(stored, is_uncounted)| {
            *is_uncounted = false;
            (&stored.result, stored.losing_moves) == (&fresh.result, fresh.losing_moves)
        })
    }

    pub fn of_another_model(&self) -> Error {
        bad_input!(
            "{} holds the unfinished work of another model, since this one answers otherwise. Remove the file to \
             start again. A model that plays at random can be resumed only if its version was stated",
            self.path.display()
        )
    }

    pub fn append(&mut self, answer: &Answer) -> Result<()> {
        self.known.insert(answer.piles.clone(), (answer.clone(), false));
        let row = Row {
            agent: self.author.name.clone(),
            play: self.game.play(),
            rules: self.game.rules().stored_name(),
            position: self.game.rules().text(&answer.piles),
            score: answer.score(),
            illegal: answer.problem.is_some(),
            answer: answer.clone(),
            seed: Some(self.author.seed),
            version: self.author.version.clone(),
            check: self.check.clone(),
            finished: false,
        };
        match &mut self.of_checks {
            Some(of_checks) if row.check.is_some() => of_checks.write(row),
            _ => self.write(row),
        }
    }

    fn write(&mut self, row: Row) -> Result<()> {
        let line = serde_json::to_string(&row).expect("a row is plain data") + "\n";
        self.last = Some((self.length()?, row));
        self.file.write_all(line.as_bytes()).map_err(|cause| Error::writing(&self.path, cause))
    }

    /// From now on only a stated version can reuse the rows.
    pub fn finish(mut self) -> Result<()> {
        let Some((start, row)) = self.last.take().filter(|_| self.author.version.is_none()) else {
            return Ok(());
        };
        self.cut(start)?;
        self.write(Row { finished: true, ..row })
    }
}

impl Drop for AnswerLog {
    fn drop(&mut self) {
        if let Some(unused) = self.of_checks.take().filter(|of_checks| of_checks.last.is_none()) {
            let _ = std::fs::remove_file(&unused.path);
        }
    }
}

fn unusable(path: &Path, cause: io::Error) -> Error {
    bad_input!("cannot use {} as a log: {cause}", path.display())
}

impl Answer {
    /// The share of its moves that win.
    pub fn score(&self) -> f64 {
        1.0 - self.losing_moves as f64 / self.tied_moves as f64
    }

    fn is_sound(&self) -> bool {
        self.losing_moves <= self.tied_moves && self.tied_moves > 0
    }
}
