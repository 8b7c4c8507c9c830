//! Calling the library: without Python's lock, within the user's limits, and with an ear for Ctrl-C.

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use lifekit::{Cancel, EngineOptions};
use pyo3::prelude::*;

use crate::arguments::Whole;
use crate::errors::{Fault, Outcome, give_warnings, take_warnings};

/// Taking Python's lock may mean waiting for another thread, so it is not done more often.
pub const BETWEEN_SIGNAL_CHECKS: Duration = Duration::from_millis(50);

/// 0 stands for the default.
static THREADS: AtomicUsize = AtomicUsize::new(0);
static MAX_MEMORY: AtomicU64 = AtomicU64::new(0);

/// Limit the threads, and the bytes of memory, that each later call may use.
///
/// By default a large job uses every core, and up to half of the machine's memory. No result depends on
/// the threads.
///
/// >>> lifekit.set_limits(threads=1, max_memory=2**30)
/// >>> lifekit.set_limits()
#[pyfunction]
#[pyo3(signature = (*, threads=None, max_memory=None))]
pub fn set_limits(threads: Option<Whole<NonZeroUsize>>, max_memory: Option<Whole<u64>>) {
    THREADS.store(threads.map_or(0, |threads| threads.0.get()), Relaxed);
    MAX_MEMORY.store(max_memory.map_or(0, |bytes| bytes.0), Relaxed);
}

/// A panic has been reported by then, so what it left behind need not be refused.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Watches one piece of work, which may take several calls, as an iterator does.
#[derive(Clone, Default)]
pub struct Watch(Arc<Watched>);

#[derive(Default)]
struct Watched {
    is_stopped: AtomicBool,
    /// The thread of the call under way, and when it next asks for signals. Python gives them to no other.
    caller: Mutex<Option<(ThreadId, Instant)>>,
    /// What a handler of a signal has raised.
    raised: Mutex<Option<PyErr>>,
}

impl Watched {
    fn is_stopped(&self) -> bool {
        let is_due = |(caller, time): &mut (ThreadId, Instant)| {
            let is_due = Instant::now() >= *time && *caller == thread::current().id();
            if is_due {
                *time = Instant::now() + BETWEEN_SIGNAL_CHECKS;
            }
            is_due
        };
        let is_due = locked(&self.caller).as_mut().is_some_and(is_due);
        if is_due && let Some(Err(error)) = Python::try_attach(|py| py.check_signals()) {
            *locked(&self.raised) = Some(error);
            self.is_stopped.store(true, Relaxed);
        }
        self.is_stopped.load(Relaxed)
    }
}

impl Watch {
    /// The options under which the library heeds this watch.
    pub fn engine(&self) -> EngineOptions {
        let (mut options, watched) = (EngineOptions::default(), Arc::clone(&self.0));
        options.threads = NonZeroUsize::new(THREADS.load(Relaxed));
        options.max_memory = Some(MAX_MEMORY.load(Relaxed)).filter(|&bytes| bytes > 0);
        options.cancel = Cancel::when(move || watched.is_stopped());
        options
    }

    pub fn stop(&self) {
        self.0.is_stopped.store(true, Relaxed);
    }

    pub fn has_stopped(&self) -> bool {
        self.0.is_stopped.load(Relaxed)
    }

    pub fn call<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce() -> Outcome<T> + Send,
    ) -> PyResult<T> {
        *locked(&self.0.caller) =
            Some((thread::current().id(), Instant::now() + BETWEEN_SIGNAL_CHECKS));
        let outcome = py.detach(|| catch_unwind(AssertUnwindSafe(work)));
        let raised = locked(&self.0.raised).take();
        if let Some(error) = raised {
            take_warnings();
            return Err(error);
        }
        give_warnings(py)?;
        Ok(outcome.unwrap_or_else(|panic| Err(Fault::of_panic(&*panic)))?)
    }
}

/// Does one piece of work in one call.
pub fn call<T: Send>(
    py: Python,
    work: impl FnOnce(&EngineOptions) -> Outcome<T> + Send,
) -> PyResult<T> {
    let watch = Watch::default();
    watch.call(py, || work(&watch.engine()))
}

/// The options with a time after which the work stops.
pub fn within_time(engine: &EngineOptions, time: Option<Duration>) -> EngineOptions {
    let (mut engine, start) = (engine.clone(), Instant::now());
    engine.cancel = engine.cancel.or(move || time.is_some_and(|time| start.elapsed() >= time));
    engine
}
