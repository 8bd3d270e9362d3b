//! Running the two programs.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Output, Stdio};

pub const BRAIN: &str = env!("CARGO_BIN_EXE_pbrain-fivefold");
pub const TOOL: &str = env!("CARGO_BIN_EXE_fivefold");

/// An argument that starts with `--` is split at its spaces, so that options read as they are typed.
pub fn spawn(program: &str, arguments: &[&str]) -> Child {
    let mut command = Command::new(program);
    for argument in arguments {
        command.args(argument.split(|c| c == ' ' && argument.starts_with("--")));
    }
    command.env_remove("RUST_LOG");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

pub fn run(program: &str, arguments: &[&str], input: &[u8]) -> Output {
    let mut child = spawn(program, arguments);
    let mut stdin = child.stdin.take().unwrap();
    let input = input.to_vec();
    std::thread::spawn(move || stdin.write_all(&input));
    child.wait_with_output().unwrap()
}

/// The output of a run that must succeed and say nothing on standard error.
pub fn stdout(output: Output) -> String {
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

pub fn tool(arguments: &[&str]) -> String {
    stdout(run(TOOL, arguments, b""))
}

pub fn answer(arguments: &[&str]) -> serde_json::Value {
    serde_json::from_str(&tool(&[arguments, &["--json"]].concat())).unwrap()
}

/// The output and the messages of a run that must succeed.
pub fn warned(arguments: &[&str]) -> (String, String) {
    let output = run(TOOL, arguments, b"");
    assert!(output.status.success(), "{output:?}");
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

pub fn path(folder: &tempfile::TempDir, name: &str) -> String {
    folder.path().join(name).to_str().unwrap().to_owned()
}

/// The message of a run that must fail with status 1.
pub fn tool_error(arguments: &[&str]) -> String {
    let output = run(TOOL, arguments, b"");
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

pub fn piped(input: &str) -> String {
    stdout(run(BRAIN, &[], input.as_bytes()))
}

/// The engine as a host holds it.
pub struct Hosted {
    pub child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Hosted {
    pub fn new() -> Self {
        let mut child = spawn(BRAIN, &[]);
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        Self { child, lines }
    }

    pub fn send(&mut self, text: &str) {
        self.child.stdin.as_mut().unwrap().write_all(format!("{text}\n").as_bytes()).unwrap();
    }

    /// The next line, or `None` once the engine has exited.
    pub fn line(&mut self) -> Option<String> {
        self.lines.next().map(Result::unwrap)
    }

    /// The next line that is not a message.
    pub fn reply(&mut self) -> Option<String> {
        std::iter::from_fn(|| self.line()).find(|line| !line.starts_with("MESSAGE"))
    }
}

impl Drop for Hosted {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Whether `text` is `pattern`, in which each `…` stands for any text.
pub fn matches(pattern: &str, text: &str) -> bool {
    match pattern.split_once('…') {
        None => pattern == text,
        Some((head, tail)) => text.strip_prefix(head).is_some_and(|rest| {
            (0..=rest.len()).any(|at| rest.get(at..).is_some_and(|end| matches(tail, end)))
        }),
    }
}

#[track_caller]
pub fn assert_matches(pattern: &str, text: &str) {
    assert!(matches(pattern, text), "{text}\nis not\n{pattern}");
}

#[track_caller]
pub fn assert_refused(arguments: &[&str], cause: &str) {
    assert_matches(&format!("…{cause}…"), &tool_error(arguments));
}
