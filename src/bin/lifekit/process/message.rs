//! Errors, warnings and notes on standard error.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use lifekit::store::Unwritten;
use lifekit::{Error, Failure, Limit, SyntaxError, Warning};
use unicode_width::UnicodeWidthStr;

use super::words::safe;
use super::{interrupt, progress};

/// A command line that makes no sense. It ends the program with status 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);

/// Whether to use colour on this stream.
pub fn wants_colour(stream: &impl IsTerminal) -> bool {
    let set = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    stream.is_terminal()
        && set("NO_COLOR").is_none()
        && set("TERM").is_none_or(|term| term != "dumb")
}

thread_local! {
    static HELD_BACK: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

/// Does a job while the viewer has the screen, and gives the messages that it would have printed.
pub fn held_back<T>(job: impl FnOnce() -> T) -> (T, Vec<String>) {
    HELD_BACK.set(Some(Vec::new()));
    (job(), HELD_BACK.take().unwrap_or_default())
}

fn say(label: &str, colour: u8, text: &str) {
    if HELD_BACK.with_borrow_mut(|held| held.as_mut().map(|all| all.push(text.into()))).is_some() {
        return;
    }
    let label = if wants_colour(&io::stderr()) {
        format!("\x1b[1;{colour}m{label}\x1b[0m")
    } else {
        label.into()
    };
    // There is nowhere left to report a failure to write here.
    progress::suspended(|| writeln!(io::stderr(), "{label}: {text}")).ok();
}

pub fn note(text: impl Display) {
    say("note", 36, &safe(&text.to_string()));
}

/// Tells of a rare find, with the command that shows it.
pub fn found(what: impl Display, command: impl Display) {
    say(
        "found",
        32,
        &format!("{}\n       {}", safe(&what.to_string()), safe(&command.to_string())),
    );
}

pub fn warning(source: &str, warning: &Warning) {
    say("warning", 33, &safe(&warning.about(source)));
}

pub fn warn(source: &str, text: impl Display) {
    warning(source, &Warning::new(text.to_string()));
}

pub fn warn_all(source: &str, warnings: &[Warning]) {
    for each in warnings {
        warning(source, each);
    }
}

/// The library's error behind any failures and contexts.
fn cause(error: &anyhow::Error) -> Option<&Error> {
    let failure = match error.downcast_ref() {
        Some(Unwritten::Skipped(failure) | Unwritten::Fatal(failure)) => Some(failure),
        None => error.downcast_ref::<Failure>(),
    };
    failure.map(|failure| &failure.error).or(error.downcast_ref())
}

/// Prints an error, with the spot in the file or the way past a limit.
pub fn report(error: impl Into<anyhow::Error>) {
    let error = &error.into();
    let mut text = safe(&format!("{error:#}")).into_owned();
    match cause(error) {
        Some(Error::Syntax(error)) => text += &spot(error),
        Some(Error::DifferentRules { .. }) => text += "; choose one with --rule",
        Some(Error::HoldsOnlyOne(_)) => {
            text += "; pick one with --pattern, or write into a folder/"
        }
        Some(Error::ForeignFormat(name)) if name.contains(" image") && !name.contains("SVG") => {
            text += "; save it as a PNG"
        }
        Some(Error::WouldLose { can_append: true, .. }) => {
            text += "; --append adds to it, and --force overwrites it"
        }
        Some(Error::WouldLose { .. }) => text += "; --force overwrites it",
        Some(Error::UnsupportedRule { needs_file: true, .. }) => {
            text += "\n  help: name the folder of its rule file with --rules or in LIFEKIT_RULES"
        }
        Some(Error::Limit(limit)) => {
            text.extend(remedy(*limit).map(|remedy| format!("\n  help: {remedy}")))
        }
        _ => {}
    }
    say("error", 31, &text);
}

fn spot(error: &SyntaxError) -> String {
    let indent = safe(&error.excerpt[..error.offset]).width();
    let (line, margin) = (error.line, " ".repeat(error.line.to_string().len()));
    format!("\n  {line} | {}\n  {margin} | {}^", safe(&error.excerpt), " ".repeat(indent))
}

fn remedy(limit: Limit) -> Option<&'static str> {
    Some(match limit {
        Limit::Input(_) => "raise it with --max-input",
        Limit::Output(_) => "write .rle or .mc instead, or raise it with --max-output",
        Limit::Cells(_) => "write .mc instead, or raise the limit with --max-cells",
        Limit::Nodes(_) => "raise it with --max-cells, which allows a node for every 256 cells",
        Limit::Memory(_) => "raise it with --max-memory",
        Limit::Library(_) => "give that entry fewer comments and keys",
        _ => return None,
    })
}

/// Reports the error that ended a command, and gives the exit status: `failure` for bad input.
pub fn conclude(error: anyhow::Error, failure: ExitCode) -> ExitCode {
    let io_error = match cause(&error) {
        Some(Error::Io(error)) => Some(error),
        _ => error.downcast_ref::<io::Error>(),
    };
    if let Some(status) = interrupt::status() {
        note("interrupted; no file was left half written");
        return status;
    }
    if io_error.is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    let status = if error.is::<Usage>() { ExitCode::from(2) } else { failure };
    report(error);
    status
}
