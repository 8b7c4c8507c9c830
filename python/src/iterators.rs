//! Long results, as Python iterators that make each item when it is asked for.

use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};

use lifekit::Cancel;
use pyo3::prelude::*;

use crate::calls::{BETWEEN_SIGNAL_CHECKS, Watch, locked};
use crate::errors::{Fault, Outcome, take_warnings, warn_later};
use crate::pattern::Pattern;

/// How many patterns a reader may be ahead.
const READ_AHEAD: usize = 16;

/// An iterator over patterns, each of which is made only when it is needed.
///
/// After an error in one pattern of a source, `next` can go on to the others. Ctrl-C ends it.
#[pyclass(frozen, subclass, module = "lifekit")]
pub struct Patterns {
    items: Mutex<Box<dyn Iterator<Item = Outcome<Pattern>> + Send>>,
    watch: Watch,
}

impl Patterns {
    /// The items must heed the `watch`.
    pub fn new(
        watch: Watch,
        items: impl Iterator<Item = Outcome<Pattern>> + Send + 'static,
    ) -> Patterns {
        Patterns { items: Mutex::new(Box::new(items)), watch }
    }
}

#[pymethods]
impl Patterns {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&self, py: Python) -> PyResult<Option<Pattern>> {
        if self.watch.has_stopped() {
            // Just ending would pass for a whole result, or for a proof.
            return Err(
                Fault::new("Error", "this iterator was interrupted, and cannot go on").into()
            );
        }
        // `list` and `sum` do not look for signals between items.
        py.check_signals()?;
        self.watch.call(py, || locked(&self.items).next().transpose())
    }
}

impl Drop for Patterns {
    fn drop(&mut self) {
        self.watch.stop();
    }
}

/// The items of an iterator that cannot move between threads, as Python's objects may. It gets a
/// thread of its own, once the first item is asked for.
pub fn from_own_thread<I: Iterator<Item = Outcome<Pattern>>>(
    cancel: Cancel,
    open: impl FnOnce() -> I + Send + 'static,
) -> impl Iterator<Item = Outcome<Pattern>> + Send {
    let (sender, receiver) = mpsc::sync_channel(READ_AHEAD);
    let mut work =
        Some(move || open().try_for_each(|item| sender.send((item, take_warnings())).ok()));
    let (mut reader, mut process) = (None, 0);
    std::iter::from_fn(move || {
        if let Some(work) = work.take() {
            match std::thread::Builder::new().spawn(work) {
                Ok(thread) => (reader, process) = (Some(thread), std::process::id()),
                Err(error) => return Some(Err(lifekit::Error::from(error).into())),
            }
        }
        if process != std::process::id() {
            // Its thread is not in this process, and so can be neither waited for nor let go.
            let text = "this iterator was started before the fork; make a list of it first";
            std::mem::forget(reader.take()?);
            return Some(Err(Fault::new("Error", text)));
        }
        loop {
            match receiver.recv_timeout(BETWEEN_SIGNAL_CHECKS) {
                Ok((item, warnings)) => break Some(item).inspect(|_| warn_later(warnings)),
                Err(RecvTimeoutError::Timeout) if cancel.check().is_ok() => {}
                Err(RecvTimeoutError::Timeout) => break None,
                Err(RecvTimeoutError::Disconnected) => {
                    break reader.take()?.join().err().map(|panic| Err(Fault::of_panic(&*panic)));
                }
            }
        }
    })
}
