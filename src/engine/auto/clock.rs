//! What an engine's work has cost.

use std::time::Instant;

/// Measures one piece of work, in nanoseconds.
///
/// Counted work can be out by several times on a given pattern and machine, so it is the real time
/// that chooses the engine. Only where the work itself must repeat exactly does the count stand in.
pub(super) struct Stopwatch(Option<Instant>);

impl Stopwatch {
    pub(super) fn start(is_repeatable: bool) -> Stopwatch {
        Stopwatch((!is_repeatable).then(Instant::now))
    }

    /// The time so far, in which this much work was done.
    pub(super) fn time(&self, work: f64) -> f64 {
        self.0.map_or(work, |start| start.elapsed().as_nanos() as f64)
    }
}
