//! The log of an evaluation: a JSON line for each position, written as soon as it is answered.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, bad_input, require};
use crate::game::{Game, Play, Rules};
use crate::{files, text};

const MAX_BYTES: u64 = 1 << 30;
const START_OF_A_ROW: &str = r#"{"agent":"#;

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
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub random: bool,
}

#[derive(Serialize, Deserialize)]
struct Row {
    agent: String,
    play: Play,
    rules: String,
    #[serde(flatten)]
    answer: Answer,
    #[serde(default)]
    position: String,
    score: f64,
    illegal: bool,
}

pub(crate) struct AnswerLog {
    path: PathBuf,
    file: File,
    agent: String,
    game: Game,
    earlier: HashMap<Vec<u64>, Answer>,
}

impl AnswerLog {
    /// Reads what an earlier evaluation of the same agent in the same game left there.
    pub fn open(path: &Path, agent: &str, game: &Game) -> Result<Self> {
        files::prepare_folder(files::folder_of(path))?;
        let (shown, unusable) = (path.display(), |cause: io::Error| {
            bad_input!("cannot use {} as a log: {cause}", path.display())
        });
        let file = File::options().read(true).append(true).create(true).open(path).map_err(unusable)?;
        require!(
            !matches!(file.try_lock(), Err(TryLockError::WouldBlock)),
            "another evaluation is writing to {shown}; wait for it, or choose another log"
        );
        let size = file.metadata().map_err(unusable)?.len();
        require!(
            size <= MAX_BYTES,
            "{shown} is past the limit of {} for a log",
            text::bytes(MAX_BYTES as f64)
        );
        let (mut earlier, mut reader, mut read, mut line) =
            (HashMap::new(), BufReader::new(&file), 0, Vec::new());
        for number in 1.. {
            read += line.len() as u64;
            line.clear();
            reader.read_until(b'\n', &mut line).map_err(unusable)?;
            let (text, is_last) =
                (encoding_rs::UTF_8.decode_with_bom_removal(&line).0, !line.ends_with(b"\n"));
            match serde_json::from_str::<Row>(&text).ok().filter(|row| row.answer.is_sound()) {
                Some(row) => {
                    require!(
                        row.agent == agent
                            && row.play == game.play()
                            && (row.rules == game.rules().stored_name()
                                || row.rules.parse().is_ok_and(|rules: Rules| rules == *game.rules())),
                        "{shown} holds the answers of {} in {}, {} play; choose another log for this agent and game",
                        text::quote(&row.agent),
                        row.rules,
                        row.play.name()
                    );
                    earlier.insert(row.answer.piles.clone(), row.answer);
                    (&file).write_all(if is_last { b"\n" } else { b"" }).map_err(unusable)?;
                }
                // A row that a crash cut short is asked again.
                None if is_last && files::starts_like(&text, START_OF_A_ROW) => {
                    file.set_len(read).map_err(unusable)?
                }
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
        Ok(Self { path: path.to_owned(), file, agent: agent.to_owned(), game: game.clone(), earlier })
    }

    pub fn find(&self, piles: &[u64]) -> Option<&Answer> {
        self.earlier.get(piles)
    }

    pub fn append(&mut self, answer: &Answer) -> Result<()> {
        let row = Row {
            agent: self.agent.clone(),
            play: self.game.play(),
            rules: self.game.rules().stored_name(),
            position: self.game.rules().text(&answer.piles),
            score: answer.score(),
            illegal: answer.problem.is_some(),
            answer: answer.clone(),
        };
        let line = serde_json::to_string(&row).expect("a row is plain data") + "\n";
        self.file.write_all(line.as_bytes()).map_err(|cause| Error::writing(&self.path, cause))
    }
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
