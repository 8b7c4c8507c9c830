//! The engines' threads, which stay awake from one round of work to the next.
//!
//! A round takes some 100 µs, and so does waking a thread. Left to itself, rayon lets its threads
//! sleep in the short gaps between rounds, and a second core then gains nothing. Threads that spin
//! instead would starve other work, so they are never those of rayon's global pool.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rayon_core::{ThreadPool, ThreadPoolBuilder, Yield};

/// A thread that has had nothing to do for this long is not needed, and may sleep.
const PATIENCE: Duration = Duration::from_micros(500);
const MOST_THREADS: usize = 256;

/// `None` if the system would start no threads. The work is then done by the caller alone.
#[derive(Clone)]
pub(super) struct Pool(Option<Arc<ThreadPool>>);

impl Pool {
    /// A new pool of so many threads, or else the one that all engines share, with one a core.
    pub(super) fn new(threads: Option<NonZeroUsize>) -> Pool {
        /// With the process that started it, since its threads do not survive a fork.
        static SHARED: Mutex<Option<(u32, Pool)>> = Mutex::new(None);
        let start = |threads: usize| {
            let builder = ThreadPoolBuilder::new().num_threads(threads.min(MOST_THREADS));
            Pool(builder.thread_name(|index| format!("lifekit-{index}")).build().ok().map(Arc::new))
        };
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        // After a fork the lock may be held for ever, so it is not waited for.
        let Some(mut shared) = SHARED.try_lock().ok().filter(|_| threads.is_none()) else {
            return start(threads.map_or_else(cores, usize::from));
        };
        // Dropping the parent's pool would try to wake threads that are not there.
        std::mem::forget(shared.take_if(|(process, _)| *process != std::process::id()));
        shared.get_or_insert_with(|| (std::process::id(), start(cores()))).1.clone()
    }

    pub(super) fn threads(&self) -> usize {
        self.0.as_ref().map_or(1, |pool| pool.current_num_threads())
    }

    /// Runs `work`, which is told the number of threads, with the others standing by for [`share`].
    pub(super) fn run<T: Send>(&self, work: impl FnOnce(usize) -> T + Send) -> T {
        let Some(pool) = &self.0 else { return work(1) };
        pool.install(|| {
            let (leader, busy) = (pool.current_thread_index(), Arc::new(AtomicBool::new(true)));
            let still_busy = Arc::clone(&busy);
            pool.spawn_broadcast(move |thread| {
                if Some(thread.index()) != leader {
                    help_while(|| still_busy.load(Ordering::Relaxed));
                }
            });
            let result = work(pool.current_num_threads());
            busy.store(false, Ordering::Relaxed);
            result
        })
    }
}

/// Does the jobs here and on the threads that stand by. It must be called from within
/// [`Pool::run`].
///
/// Each thread tries the job of its own number first. So it gets the same tiles round after round,
/// and finds them in its cache.
pub(super) fn share(jobs: Vec<impl FnOnce() + Send>) {
    let jobs: Vec<_> = jobs.into_iter().map(|job| Mutex::new(Some(job))).collect();
    let (helpers, count) = (&AtomicUsize::new(jobs.len().saturating_sub(1)), jobs.len());
    let do_one = &|| {
        let own = rayon_core::current_thread_index().unwrap_or(0);
        let job = (own..own + count).find_map(|index| jobs[index % count].lock().ok()?.take());
        job.into_iter().for_each(|job| job());
    };
    rayon_core::in_place_scope(|scope| {
        for _ in 1..count {
            scope.spawn(move |_| {
                do_one();
                helpers.fetch_sub(1, Ordering::Relaxed);
            });
        }
        do_one();
        help_while(|| helpers.load(Ordering::Relaxed) > 0);
    });
}

fn help_while(is_needed: impl Fn() -> bool) {
    let mut last_job = Instant::now();
    while is_needed() && last_job.elapsed() < PATIENCE {
        match rayon_core::yield_now() {
            Some(Yield::Executed) => last_job = Instant::now(),
            _ => std::thread::yield_now(),
        }
    }
}
