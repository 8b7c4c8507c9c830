//! The library's errors and warnings as those of `lifekit/errors.py`.

use std::cell::RefCell;
use std::io::ErrorKind;

use lifekit::store::Unwritten;
use lifekit::{Error, Failure, Warning};
use pyo3::prelude::*;

/// An error that can be made without Python's lock: the name of its class, and its message.
pub struct Fault {
    class: &'static str,
    message: String,
}

pub type Outcome<T> = Result<T, Fault>;

impl Fault {
    pub fn new(class: &'static str, message: impl Into<String>) -> Fault {
        Fault { class, message: message.into() }
    }

    pub fn input(message: impl Into<String>) -> Fault {
        Fault::new("InputError", message)
    }

    /// A panic, which is a mistake in lifekit.
    pub fn of_panic(payload: &(dyn std::any::Any + Send)) -> Fault {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Fault::new("Error", format!("lifekit has a bug here, and stopped: {text}"))
    }

    fn of(error: &Error, message: String) -> Fault {
        let (class, advice) = match error {
            Error::Io(error) if error.kind() == ErrorKind::NotFound => ("MissingFileError", ""),
            // This is what a damaged archive gives.
            Error::Io(error)
                if matches!(
                    error.kind(),
                    ErrorKind::InvalidData | ErrorKind::InvalidInput | ErrorKind::UnexpectedEof
                ) =>
            {
                ("InputError", "")
            }
            Error::Io(_) => ("FileError", ""),
            Error::WouldLose { can_append: true, .. } => {
                ("OverwriteError", "; append=True adds to it, and force=True overwrites it")
            }
            Error::WouldLose { .. } => ("OverwriteError", "; force=True overwrites it"),
            Error::Limit(_) => ("LimitError", ""),
            Error::UnsupportedRule { .. } | Error::DifferentRules { .. } => ("RuleError", ""),
            Error::Cancelled | Error::BudgetSpent => ("Error", ""),
            _ => ("InputError", ""),
        };
        Fault { class, message: message + advice }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        Fault::of(&error, error.to_string())
    }
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Fault {
        Fault::of(&failure.error, failure.to_string())
    }
}

impl From<Unwritten> for Fault {
    fn from((Unwritten::Skipped(failure) | Unwritten::Fatal(failure)): Unwritten) -> Fault {
        failure.into()
    }
}

impl From<Fault> for PyErr {
    fn from(Fault { class, message }: Fault) -> PyErr {
        Python::attach(|py| {
            let error = py
                .import("lifekit.errors")
                .and_then(|errors| errors.call_method1(class, (message,)));
            error.map_or_else(|other| other, PyErr::from_value)
        })
    }
}

thread_local! {
    /// The warnings of work that runs without Python's lock, until it has that again.
    static PENDING: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

pub fn warn_about(source: &str, warning: &Warning) {
    warn_later([warning.about(source)]);
}

pub fn warn_of(warnings: Vec<Warning>) {
    warn_later(warnings.into_iter().map(|warning| warning.message));
}

pub fn warn_later(texts: impl IntoIterator<Item = String>) {
    PENDING.with_borrow_mut(|pending| pending.extend(texts));
}

pub fn take_warnings() -> Vec<String> {
    PENDING.take()
}

/// It fails if the user has made such warnings errors.
pub fn give_warnings(py: Python) -> PyResult<()> {
    for text in take_warnings() {
        let category = py.import("lifekit.errors")?.getattr("PatternWarning")?;
        py.import("warnings")?.call_method1("warn", (text, category))?;
    }
    Ok(())
}
