//! Threads that stay awake from one round to the next.
//!
//! A round takes some 100 µs, and so does waking a thread. Left to itself, rayon lets its threads
//! sleep in the short gaps between rounds, and a second core then gains nothing.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder, Yield};

use crate::error::Result;

/// A thread that has had nothing to do for this long is not needed, and may sleep.
const PATIENCE: Duration = Duration::from_micros(500);
const MOST_THREADS: usize = 256;

/// Runs on rayon's current pool, or on one of its own if the threads are limited.
pub(super) struct Crew(Option<ThreadPool>);

impl Crew {
    pub(super) fn new(threads: Option<NonZeroUsize>) -> Result<Crew> {
        let pool = |threads: NonZeroUsize| {
            ThreadPoolBuilder::new().num_threads(threads.get().min(MOST_THREADS)).build()
        };
        Ok(Crew(threads.map(pool).transpose().map_err(std::io::Error::other)?))
    }

    /// Runs `work`, which is told the number of threads, with the others standing by for [`share`].
    pub(super) fn on_duty<T: Send>(&self, work: impl FnOnce(usize) -> T + Send) -> T {
        let lead = || {
            let (leader, busy) = (rayon::current_thread_index(), Arc::new(AtomicBool::new(true)));
            let still_busy = Arc::clone(&busy);
            rayon::spawn_broadcast(move |thread| {
                if Some(thread.index()) != leader {
                    help_while(|| still_busy.load(Ordering::Relaxed));
                }
            });
            let result = work(rayon::current_num_threads());
            busy.store(false, Ordering::Relaxed);
            result
        };
        match &self.0 {
            Some(pool) => pool.install(lead),
            None => rayon::scope(|_| lead()),
        }
    }
}

/// Does the first job here, and offers the others to the threads that stand by.
pub(super) fn share(jobs: Vec<impl FnOnce() + Send>) {
    let left = &AtomicUsize::new(jobs.len().saturating_sub(1));
    rayon::in_place_scope(|scope| {
        let mut jobs = jobs.into_iter();
        let own = jobs.next();
        for job in jobs {
            scope.spawn(move |_| {
                job();
                left.fetch_sub(1, Ordering::Relaxed);
            });
        }
        own.into_iter().for_each(|job| job());
        help_while(|| left.load(Ordering::Relaxed) > 0);
    });
}

fn help_while(is_needed: impl Fn() -> bool) {
    let mut last_job = Instant::now();
    while is_needed() && last_job.elapsed() < PATIENCE {
        match rayon::yield_now() {
            Some(Yield::Executed) => last_job = Instant::now(),
            _ => std::thread::yield_now(),
        }
    }
}
