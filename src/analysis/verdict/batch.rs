//! Identifying patterns on every core, in their order, as they arrive, in bounded memory.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, RwLock};

use super::identify::{IdentifyOptions, inquire};
use super::identity::{Cutoff, Identity};
use super::soups::CensusTaker;
use crate::analysis::run::Context;
use crate::engine::{EngineKind, EngineOptions};
use crate::error::{Error, Limit, Result};
use crate::pattern::Pattern;
use crate::pipeline::{self, Event, Task, WINDOW, Worker};

/// A pattern weighs one more for every so many cells, so that few large ones are held at once.
const CELLS_A_WEIGHT: u128 = 1 << 16;
/// No pattern weighs more than this, so that there is work for many cores. An item whose size is
/// not known weighs this much.
const HEAVIEST: u64 = WINDOW / 16;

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

/// Says whether a pattern is worth identifying in full, from just its kind, period and census.
///
/// For a small pattern that settles, such as a soup or a collision, those three take far less time
/// than the rest. If the answer is no, its [`Identity`] has only them.
#[derive(Clone)]
pub struct Sieve(Arc<dyn Fn(&Identity) -> bool + Send + Sync>);

impl Sieve {
    /// A sieve that asks `is_wanted`.
    pub fn new(is_wanted: impl Fn(&Identity) -> bool + Send + Sync + 'static) -> Sieve {
        Sieve(Arc::new(is_wanted))
    }

    /// For whoever needs nothing but the census.
    pub fn census_only() -> Sieve {
        Sieve::new(|_| false)
    }

    pub(crate) fn passes(&self, identity: &Identity) -> bool {
        self.0(identity)
    }
}

impl fmt::Debug for Sieve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sieve").finish_non_exhaustive()
    }
}

struct Job {
    pattern: Pattern,
    stated_period: Option<u64>,
    is_first: bool,
    /// How far its search has come.
    generation: Arc<AtomicU64>,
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
/// The first error of `consume`, which also stops the searches that are under way. Once the
/// options cancel, each pattern comes with that error, so `consume` should pass it on.
pub fn identify_all<T: Send, I: IntoIterator<Item = T>, E>(
    open: impl FnOnce() -> I + Send,
    pattern_of: impl Fn(&T) -> Option<&Pattern> + Send,
    options: &IdentifyOptions,
    consume: impl FnMut(BatchEvent<'_, T>) -> Result<(), E>,
) -> Result<(), E> {
    Batch { options, memory: RwLock::default() }.run(open, pattern_of, consume)
}

struct Batch<'a> {
    options: &'a IdentifyOptions,
    /// A worker reads this lock while it keeps to its share of the memory, and writes it to have all.
    memory: RwLock<()>,
}

impl Batch<'_> {
    fn run<T: Send, I: IntoIterator<Item = T>, E>(
        &self,
        open: impl FnOnce() -> I + Send,
        pattern_of: impl Fn(&T) -> Option<&Pattern> + Send,
        mut consume: impl FnMut(BatchEvent<'_, T>) -> Result<(), E>,
    ) -> Result<(), E> {
        let task = move |(index, item): (usize, T)| {
            let generation = Arc::<AtomicU64>::default();
            let job = pattern_of(&item).map(|pattern| Job {
                pattern: pattern.with_cells(pattern.cells.clone()),
                stated_period: self.options.period_to_try(pattern),
                is_first: index == 0,
                generation: Arc::clone(&generation),
            });
            let cells = job.as_ref().map_or(u128::MAX, |job| job.pattern.cells.population());
            let weight = (1 + cells / CELLS_A_WEIGHT).min(HEAVIEST.into()) as u64;
            Task { item: (item, generation), job, weight }
        };
        let tasks = || open().into_iter().enumerate().map(task);
        pipeline::in_order(
            &self.options.engine,
            tasks,
            |worker| self.work(worker),
            |event| {
                consume(match event {
                    Event::Done((item, _), identity) => BatchEvent::Done(item, identity),
                    Event::Tick(awaited) => BatchEvent::Tick(
                        awaited
                            .map(|(item, generation)| (item, generation.load(Ordering::Relaxed))),
                    ),
                })
                .map(ControlFlow::Continue)
            },
        )
    }

    fn work(&self, worker: &Worker<Job, Result<Box<Identity>>>) {
        let (context, whole) = (Context::new(&worker.options), &self.options.engine);
        let is_usual = self.options.max_generations.is_none() && whole.engine == EngineKind::Auto;
        let sieve = self.options.sieve.as_ref().filter(|_| is_usual);
        let mut taker: Option<CensusTaker> = None;
        worker.serve(|Job { pattern, stated_period, is_first, generation }| {
            worker.options.cancel.check()?;
            let beside_others = self.memory.read();
            if let Some(sieve) = sieve
                && stated_period.is_none()
                && CensusTaker::can_take(&pattern)
            {
                if taker.as_ref().is_none_or(|taker| *taker.rule() != pattern.rule) {
                    taker = CensusTaker::new(&pattern.rule, &context).ok();
                }
                // Whatever goes wrong here is left for the full search to report.
                if let Some(Ok(Some(found))) = taker.as_mut().map(|it| it.identity(&pattern.cells))
                    && !sieve.passes(&found)
                {
                    return Ok(found.into());
                }
            }
            let search = |max_memory| {
                // The first pattern may be the only one, so it gets all threads.
                let threads = if is_first { whole.threads } else { worker.options.threads };
                let options = EngineOptions { threads, max_memory, ..worker.options.clone() };
                let context = Context::reporting(&options, |reached| {
                    generation.store(reached, Ordering::Relaxed);
                    ControlFlow::Continue(())
                });
                inquire(&context, &pattern, self.options, stated_period).map(Box::new)
            };
            match search(worker.options.max_memory) {
                Ok(found) if found.cutoff != Some(Cutoff::Memory) => Ok(found),
                Ok(_) | Err(Error::Limit(Limit::Memory(_)))
                    if worker.options.memory_limit() < whole.memory_limit() =>
                {
                    drop(beside_others);
                    let _alone = self.memory.write();
                    search(whole.max_memory)
                }
                outcome => outcome,
            }
        });
    }
}
