//! A child process that is spoken to in lines, and that ends with all its own children.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

const MAX_LINE_BYTES: u64 = 1 << 20;
/// How often a silent program is looked at, and how long one that has failed or ended is waited for.
const POLL: Duration = Duration::from_millis(50);
const MOMENT: Duration = Duration::from_secs(1);

pub(super) struct Process {
    child: Child,
    /// Kills the child and all that it started when its own input closes, as that does however this process ends.
    guard: Option<Child>,
    /// Threads do the writing and the reading, so that a program that does neither cannot block this one.
    requests: Option<Sender<String>>,
    lines: Receiver<Vec<u8>>,
}

pub(super) enum NoAnswer {
    TimedOut,
    Ended(Option<ExitStatus>),
    LineTooLong,
    UsedTerminal,
}

/// It is told the child's id and its grace in tenths of a second. Unless it is then told to go ahead, this process has
/// died, and the child has that long to save its work. A process may leave its group, as under `timeout` or `setsid`, but it still has the variable `$1`, which Linux shows.
#[cfg(unix)]
const GUARD: &str = r#"trap '' TTIN TTOU TSTP HUP; echo; read child left
read _ || while [ "$((left -= 1))" -gt 0 ] && kill -0 "$child"; do sleep 0.1; done
for file in $(grep -lsa "$1=" /proc/[0-9]*/environ); do file=${file#/proc/}; kill -s KILL "${file%/environ}"; done
kill -s KILL 0"#;

#[cfg(unix)]
fn shell(line: &str) -> io::Result<(Command, Option<Child>)> {
    use std::os::unix::process::CommandExt;
    let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
    let mark = format!("NIM_ARENA_AGENT_{}_{now}", std::process::id());
    let mut guard = Command::new("/bin/sh");
    guard
        .args(["-c", GUARD, "guard", &mark])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut guard = guard.process_group(0).spawn()?;
    // Its first line says that the program can no longer suspend it.
    guard.stdout.take().expect("it was piped").read_exact(&mut [0])?;
    let mut command = Command::new("/bin/sh");
    command.args(["-c", line]).env(mark, "1").process_group(guard.id() as i32);
    Ok((command, Some(guard)))
}

/// The system suspends a background process that reads the terminal, with all its group.
#[cfg(unix)]
fn is_waiting_for_terminal(child: &Child) -> bool {
    use rustix::process::{Pid, Signal, WaitId, WaitIdOptions as Options, waitid};
    let status =
        waitid(WaitId::Pid(Pid::from_child(child)), Options::STOPPED | Options::NOHANG | Options::NOWAIT);
    let signal = status.ok().flatten().and_then(|status| status.stopping_signal());
    [Signal::TTIN, Signal::TTOU].iter().any(|for_terminal| signal == Some(for_terminal.as_raw()))
}

#[cfg(windows)]
fn is_waiting_for_terminal(_: &Child) -> bool {
    false
}

#[cfg(windows)]
fn shell(line: &str) -> io::Result<(Command, Option<Child>)> {
    use std::os::windows::process::CommandExt;
    let mut command = Command::new("cmd");
    command.arg("/C").raw_arg(line);
    Ok((command, None))
}

fn tell(guard: &mut Option<Child>, line: &str) -> io::Result<()> {
    guard.iter_mut().flat_map(|guard| &mut guard.stdin).try_for_each(|input| writeln!(input, "{line}"))
}

impl Process {
    pub fn start(line: &str, grace: Duration) -> io::Result<Self> {
        let (mut command, mut guard) = shell(line)?;
        // Python holds back what it prints to a pipe, which would look like a hang.
        let mut child =
            command.env("PYTHONUNBUFFERED", "1").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        tell(&mut guard, &format!("{} {}", child.id(), grace.as_millis() / 100))?;
        let (mut input, output) = child.stdin.take().zip(child.stdout.take()).expect("both were piped");
        let ((requests, to_write), (read, lines)) = (mpsc::channel::<String>(), mpsc::sync_channel(16));
        std::thread::spawn(move || to_write.iter().try_for_each(|line| input.write_all(line.as_bytes())));
        std::thread::spawn(move || {
            let mut output = BufReader::new(output);
            let next_line = || {
                let mut line = Vec::new();
                let length = output.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).ok()?;
                (length > 0).then_some(line)
            };
            std::iter::from_fn(next_line).try_for_each(|line| read.send(line))
        });
        Ok(Self { child, guard, requests: Some(requests), lines })
    }

    /// If the program has ended, [`Process::receive`] says so.
    pub fn send(&self, line: String) {
        let _ = self.requests.as_ref().map(|requests| requests.send(line + "\n"));
    }

    /// The next line that is not blank.
    pub fn receive(&mut self, timeout: Duration) -> Result<String, NoAnswer> {
        let mut deadline = Instant::now() + timeout;
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            match self.lines.recv_timeout(left.min(POLL)) {
                Ok(bytes) if bytes.len() as u64 == MAX_LINE_BYTES => return Err(NoAnswer::LineTooLong),
                Ok(bytes) => match encoding_rs::UTF_8.decode_with_bom_removal(&bytes).0.trim() {
                    "" => {}
                    line => return Ok(line.to_owned()),
                },
                Err(RecvTimeoutError::Disconnected) => return Err(NoAnswer::Ended(self.wait(MOMENT))),
                Err(_) if is_waiting_for_terminal(&self.child) => return Err(NoAnswer::UsedTerminal),
                // A child of the program may keep its output open after it has ended.
                Err(_) if self.wait(Duration::ZERO).is_some() => {
                    deadline = deadline.min(Instant::now() + MOMENT)
                }
                Err(_) => {}
            }
        }
        Err(self.wait(Duration::ZERO).map_or(NoAnswer::TimedOut, |status| NoAnswer::Ended(Some(status))))
    }

    /// Closes its input, and says whether it then ended by itself within `grace`.
    pub fn close(&mut self, grace: Duration) -> bool {
        self.requests = None;
        self.wait(grace).is_some()
    }

    fn wait(&mut self, longest: Duration) -> Option<ExitStatus> {
        let began = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if began.elapsed() < longest => std::thread::sleep(Duration::from_millis(2)),
                ended => return ended.ok().flatten(),
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.close(MOMENT);
        let _ = tell(&mut self.guard, "now");
        let _ = self.guard.as_mut().map(Child::wait);
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl NoAnswer {
    pub fn describe(&self, position: &str, timeout: Duration) -> String {
        match self {
            Self::TimedOut => format!(
                "gave no answer for {position} within {} s. It must end each answer with a newline and flush it; if \
                 it is only slow, allow more time, as in cmd:timeout=600:COMMAND",
                timeout.as_secs_f64()
            ),
            Self::Ended(Some(status)) => {
                format!(
                    "ended ({status}) before it answered for {position}; it must keep answering until its input ends"
                )
            }
            Self::Ended(None) => format!("closed its output before it answered for {position}"),
            Self::UsedTerminal => {
                "prompted on the terminal, which an agent cannot use; give it any password or key \
                                   in an environment variable or a file"
                    .to_owned()
            }
            Self::LineTooLong => "wrote a line of more than 1 MiB; end each answer with a newline".to_owned(),
        }
    }
}
