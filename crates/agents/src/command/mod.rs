//! Any program as an agent. It reads a JSON object a line, and answers each with one, as `docs/models.md` says.

mod process;

use std::io::Write;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use serde_json::{Value, json};

use self::process::Process;
use games::agent::reply_text;
use games::agent::respondent::{Reply, Respondent};
use games::error::{Error, Result, bad_input};
use games::text;
use games::{Game, PlacedMove, Rules};

const FORMS: &str = r#"{"id": 7, "pile": 0, "take": 1}, {"id": 7, "result": [0, 4, 5]}, {"id": 7, "position": "0,4,5"} or {"id": 7, "text": "I play [0 1]"}"#;

/// How long a program has for each answer, and to end once its input has, unless it is given a timeout.
const TIMEOUT: Duration = Duration::from_secs(30);
const GRACE: Duration = Duration::from_secs(5);

pub struct CommandAgent {
    command: String,
    timeout: Option<Duration>,
    version: Option<String>,
    state: Mutex<State>,
}

enum State {
    NotStarted,
    Running {
        process: Process,
        asked: u64,
    },
    /// It is not started again, so that a hang costs one time limit and no more.
    Failed(Error),
}

impl CommandAgent {
    /// The program starts at the first question, and is ended when this is dropped.
    pub fn new(command: &str, timeout: Option<Duration>, version: Option<String>) -> Self {
        Self { command: command.to_owned(), timeout, version, state: Mutex::new(State::NotStarted) }
    }

    /// How long it has to end once its input has, since it may have a model to save.
    fn grace(&self) -> Duration {
        self.timeout.map_or(GRACE, |timeout| timeout.max(GRACE))
    }

    /// The error is a sentence about the program.
    fn exchange(&self, state: &mut State, game: &Game, questions: &[Vec<u64>]) -> Result<Vec<Reply>, String> {
        if matches!(state, State::NotStarted) {
            let process = Process::start(&self.command, self.grace())
                .map_err(|cause| format!("could not start: {cause}"))?;
            *state = State::Running { process, asked: 0 };
        }
        let State::Running { process, asked } = state else { unreachable!("a failed program is not asked") };
        let timeout = self.timeout.unwrap_or(TIMEOUT);
        let rules = game.rules();
        let first_id = *asked + 1;
        for (number, piles) in questions.iter().enumerate() {
            *asked += 1;
            let mut request = json!({ "id": *asked, "piles": piles, "play": game.play(), "rules": game.rules(), "position": rules.text(piles) });
            if rules.is_textual() {
                request.as_object_mut().map(|fields| fields.shift_remove("piles"));
                let position = rules.position_of(piles);
                let first = |action| Some(PlacedMove::first(piles, rules, action)?.position());
                request["options"] = rules.moves(&position).filter_map(first).collect();
            }
            if questions.len() > 1 {
                request["more"] = json!(questions.len() - 1 - number);
            }
            process.send(request.to_string());
        }
        let mut replies = vec![None; questions.len()];
        for _ in questions {
            let waiting = replies.iter().position(Option::is_none).unwrap_or(0);
            let line = process
                .receive(timeout)
                .map_err(|problem| problem.describe(&rules.shown(&questions[waiting]), timeout))?;
            let as_text = |text: &str| json!({ "id": first_id + waiting as u64, "text": text });
            // Any other line must show that it is an answer, and not something that the program printed on the way.
            let names_a_move = || match rules.is_textual() {
                true => rules.read(&line).is_ok(),
                false => reply_text::move_numbers(&line).is_ok(),
            };
            let answer = match serde_json::from_str(&line) {
                Ok(Value::Object(fields)) => Some(Value::Object(fields)),
                Ok(Value::String(text)) => Some(as_text(&text)),
                _ => names_a_move().then(|| as_text(&line)),
            };
            let answer = answer.ok_or_else(|| {
                let line = text::quote(&line);
                format!("wrote {line}, which is not a JSON object or a move. Answer {FORMS}, and print anything else to stderr")
            })?;
            let number =
                whole(&answer["id"]).and_then(|id| id.checked_sub(first_id)).map(|number| number as usize);
            let number = number
                .filter(|&number| replies.get(number).is_some_and(Option::is_none))
                .ok_or_else(|| {
                    format!(
                        "wrote {}, whose id is not that of an open question; copy each request's id",
                        text::quote(&line)
                    )
                })?;
            let action = read_move(&answer, &questions[number], game.rules());
            replies[number] =
                Some(Reply::new(line, action.map(|placed| placed.step()).map_err(|cause| cause.to_string())));
        }
        Ok(replies.into_iter().flatten().collect())
    }
}

impl Drop for CommandAgent {
    fn drop(&mut self) {
        let grace = self.grace();
        if let Ok(State::Running { process, .. }) = self.state.get_mut()
            && !process.close(grace)
        {
            let _ = writeln!(
                std::io::stderr(),
                "warning: the program {} was still running {} s after its input ended, and was killed; if it needs \
                 longer, write cmd:timeout=600:COMMAND",
                text::quote(&self.command),
                grace.as_secs_f64()
            );
        }
    }
}

impl Respondent for CommandAgent {
    fn answer(&self, game: &Game, questions: &[Vec<u64>]) -> Result<Vec<Reply>> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if let State::Failed(error) = &*state {
            return Err(error.clone());
        }
        self.exchange(&mut state, game, questions).map_err(|problem| {
            let error = Error::Failed(format!("the program {} {problem}", text::quote(&self.command)));
            *state = State::Failed(error.clone());
            error
        })
    }

    fn version(&self) -> Option<&str> {
        self.version.as_deref()
    }
}

/// Some languages write every number as a float, or as text.
fn whole(value: &Value) -> Option<u64> {
    let from_float =
        || value.as_f64().filter(|n| n.fract() == 0.0 && (0.0..9e15).contains(n)).map(|n| n as u64);
    value.as_u64().or_else(from_float).or_else(|| value.as_str()?.trim().parse().ok())
}

fn read_move(answer: &Value, piles: &[u64], rules: &Rules) -> Result<PlacedMove> {
    let form = || bad_input!("answer {FORMS}, in whole numbers");
    if let Some(position) = answer["position"].as_str() {
        return PlacedMove::leaving(piles, rules, &rules.read(position)?);
    }
    if let Some(result) = answer["result"].as_array() {
        let result: Option<Vec<u64>> = result.iter().map(whole).collect();
        return PlacedMove::leaving(piles, rules, &result.ok_or_else(form)?);
    }
    if let Some(text) = answer["text"].as_str().filter(|_| answer["pile"].is_null()) {
        return reply_text::read_move(text, piles, rules);
    }
    let [pile, take] = ["pile", "take"].map(|field| whole(&answer[field]).ok_or_else(form));
    let part = if answer["part"].is_null() { 0 } else { whole(&answer["part"]).ok_or_else(form)? };
    PlacedMove::find(piles, rules, [pile?, take?, part])
}
