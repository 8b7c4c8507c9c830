//! Identifying patterns on every core, in their order, as they arrive, in bounded memory.
//!
//! ```text
//! reader --jobs--> workers
//!    '----tickets, in order----> the caller, who waits for each ticket's answer
//! ```

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex, RwLock};
use std::thread;
use std::time::{Duration, Instant};

use super::identify::{IdentifyOptions, identify_with};
use super::identity::Identity;
use super::quick_census::CensusTaker;
use crate::engine::EngineKind;
use crate::error::{Error, Limit, Result};
use crate::pattern::Pattern;

/// How far the reader may get ahead of the caller, in small patterns.
const WINDOW: u64 = 1024;
/// A pattern counts as one more for every so many cells, so that few large ones are held.
const CELLS_A_PATTERN: u128 = 1 << 16;
/// No pattern counts as more than this, so that there is work for many cores. An item whose size
/// is not known counts as this much.
const HEAVIEST: u64 = WINDOW / 16;
const TICK: Duration = Duration::from_millis(50);

/// What [`identify_all`] tells its caller.
#[derive(Debug)]
#[non_exhaustive]
pub enum BatchEvent<'a, T> {
    /// The next item, and what its pattern is if it has one.
    Done(T, Option<Result<Box<Identity>>>),
    /// A moment has passed: the time to show progress, flush output or give up. If an item is
    /// being waited for, it comes with the generation that its search has reached.
    Tick(Option<(&'a T, u64)>),
}

struct Job {
    pattern: Pattern,
    is_first: bool,
    generation: Arc<AtomicU64>,
    answer: SyncSender<Result<Box<Identity>>>,
}

/// The workers share the memory limit evenly. A pattern that needs more than its share is tried again
/// with all of it, while the others wait.
struct Memory {
    workers: u64,
    lock: RwLock<()>,
}

/// An item's place in the order.
struct Ticket<T> {
    item: T,
    weight: u64,
    search: Option<Pending>,
}

struct Pending {
    generation: Arc<AtomicU64>,
    answer: Receiver<Result<Box<Identity>>>,
}

/// Identifies many patterns on every core, and tells `consume` of each in order.
///
/// `open` gives the items on a thread of its own, so they may come from a slow or endless stream.
/// `pattern_of` finds the pattern in an item, if there is one to identify. The limit on memory
/// holds for all the searches together.
///
/// ```
/// use lifekit::{BatchEvent, Catalog, IdentifyOptions, identify_all};
///
/// let open = || ["pulsar", "glider"].map(|name| Catalog::builtin().find(name).ok());
/// let mut periods = Vec::new();
/// identify_all(open, |found| *found, &IdentifyOptions::default(), |event| {
///     if let BatchEvent::Done(_, Some(identity)) = event {
///         periods.extend(identity?.period);
///     }
///     Ok::<(), lifekit::Error>(())
/// })?;
/// assert_eq!(periods, [3, 4]);
/// # Ok::<(), lifekit::Error>(())
/// ```
///
/// # Errors
///
/// The first error of `consume`, which also stops the searches that are under way.
pub fn identify_all<T: Send, I: IntoIterator<Item = T>, E>(
    open: impl FnOnce() -> I + Send,
    pattern_of: impl Fn(&T) -> Option<&Pattern> + Send,
    options: &IdentifyOptions,
    consume: impl FnMut(BatchEvent<'_, T>) -> Result<(), E>,
) -> Result<(), E> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let workers = options.engine.threads.map_or(cores, usize::from).min(cores);
    let ((jobs, queue), (tickets, line)) = (mpsc::channel(), mpsc::channel());
    let (consumed, room) = mpsc::channel();
    let (queue, stop) = (&Mutex::new(queue), &AtomicBool::new(false));
    let memory = &Memory { workers: workers as u64, lock: RwLock::new(()) };
    thread::scope(|scope| {
        scope.spawn(move || read(open(), pattern_of, &jobs, &tickets, &room));
        for _ in 0..workers {
            let next = || queue.lock().ok()?.recv().ok();
            scope.spawn(move || {
                let mut taker = None;
                std::iter::from_fn(next)
                    .for_each(|job| work(job, options, memory, stop, &mut taker))
            });
        }
        let result = collect(line, consumed, consume);
        stop.store(true, Ordering::Relaxed);
        result
    })
}

/// Ends with the items, or as soon as nobody takes tickets. `room` brings back the weight of each
/// ticket that has been dealt with.
fn read<T>(
    items: impl IntoIterator<Item = T>,
    pattern_of: impl Fn(&T) -> Option<&Pattern>,
    jobs: &Sender<Job>,
    tickets: &Sender<Ticket<T>>,
    room: &Receiver<u64>,
) -> Option<()> {
    let mut held = 0;
    for (index, item) in items.into_iter().enumerate() {
        let (mut weight, mut search) = (HEAVIEST, None);
        if let Some(pattern) = pattern_of(&item) {
            weight = (1 + pattern.cells.population() / CELLS_A_PATTERN).min(HEAVIEST.into()) as u64;
            let (generation, (sender, answer)) = (Arc::default(), mpsc::sync_channel(1));
            search = Some(Pending { generation: Arc::clone(&generation), answer });
            let pattern = pattern.with_cells(pattern.cells.clone());
            jobs.send(Job { pattern, is_first: index == 0, generation, answer: sender }).ok()?;
        }
        tickets.send(Ticket { item, weight, search }).ok()?;
        held += weight;
        while held > WINDOW {
            held -= room.recv().ok()?;
        }
    }
    Some(())
}

fn work(
    job: Job,
    options: &IdentifyOptions,
    memory: &Memory,
    stop: &AtomicBool,
    taker: &mut Option<CensusTaker>,
) {
    let is_stopped = || stop.load(Ordering::Relaxed);
    if is_stopped() {
        return;
    }
    let mut options = options.clone();
    // The first pattern may be the only one, so it gets all threads. The others get one each.
    if !job.is_first {
        options.engine.threads = Some(NonZeroUsize::MIN);
    }
    let progress = |generation| {
        job.generation.store(generation, Ordering::Relaxed);
        if is_stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let search = |options: &IdentifyOptions| identify_with(&job.pattern, options, progress);
    let mut shared = options.clone();
    shared.engine.max_memory = Some(options.engine.memory_limit() / memory.workers);
    let mut identity = {
        let _beside_others = memory.lock.read();
        quick_census(&job.pattern, &shared, taker, &progress).map_or_else(|| search(&shared), Ok)
    };
    if matches!(
        identity,
        Ok(Identity { ran_out_of_memory: true, .. }) | Err(Error::Limit(Limit::Memory(_)))
    ) {
        let _alone = memory.lock.write();
        identity = search(&options);
    }
    // Nobody is waiting if the batch has been stopped.
    job.answer.send(identity.map(Box::new)).ok();
}

/// The kind and the census, if nothing else is wanted and they can be found the quick way. Whatever
/// goes wrong here is left for the full search to report.
fn quick_census(
    pattern: &Pattern,
    options: &IdentifyOptions,
    taker: &mut Option<CensusTaker>,
    progress: &dyn Fn(u64) -> ControlFlow<()>,
) -> Option<Identity> {
    let is_free = options.max_generations.is_none() && options.engine.engine == EngineKind::Auto;
    (options.census_only && is_free && CensusTaker::can_take(pattern)).then_some(())?;
    if taker.as_ref().is_none_or(|taker| *taker.rule() != pattern.rule) {
        *taker = CensusTaker::new(&pattern.rule, options.engine.max_memory).ok();
    }
    taker.as_mut()?.identity(&pattern.cells, progress).ok()?
}

fn collect<T, E>(
    line: Receiver<Ticket<T>>,
    consumed: Sender<u64>,
    mut consume: impl FnMut(BatchEvent<'_, T>) -> Result<(), E>,
) -> Result<(), E> {
    let mut last_tick = Instant::now();
    loop {
        if last_tick.elapsed() >= TICK {
            last_tick = Instant::now();
            consume(BatchEvent::Tick(None))?;
        }
        let Ticket { item, weight, search } = match line.recv_timeout(TICK) {
            Ok(ticket) => ticket,
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        };
        let mut identity = None;
        while let (Some(Pending { generation, answer }), None) = (&search, &identity) {
            match answer.recv_timeout(TICK) {
                Ok(found) => identity = Some(found),
                Err(RecvTimeoutError::Timeout) => {
                    consume(BatchEvent::Tick(Some((&item, generation.load(Ordering::Relaxed)))))?;
                }
                // The worker has panicked, and the end of the scope passes that on.
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
        }
        consume(BatchEvent::Done(item, identity))?;
        // The reader is gone once it has come to the end of the items.
        consumed.send(weight).ok();
    }
}
