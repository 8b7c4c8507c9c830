//! Taking the census of a range of soups on every core.
//!
//! Each worker takes the next few soups and sends back their census. The caller gets these in
//! order, so wherever it stops, it has the census of one whole range.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use foldhash::HashMap;

use super::census::{Census, CensusEntry, KEPT, Lifespan};
use super::hashsoup::SoupSymmetry;
use super::ranges::SoupRange;
use crate::analysis::{CensusTaker, Remains};
use crate::engine::EngineOptions;
use crate::error::{Error, Result};
use crate::rule::Rule;

/// A worker takes as many soups at a time as need about this long.
const BATCH_TIME: Duration = Duration::from_millis(20);
const TICK: Duration = Duration::from_millis(50);

/// A search of Catagolue's soups under one rule and symmetry.
///
/// ```
/// use std::ops::ControlFlow;
/// use lifekit::{Census, Rule, SoupRange, SoupSearch};
///
/// let (rule, symmetry) = (Rule::life(), "C1".parse()?);
/// let range = SoupRange { root: "k_example".into(), start: 0, count: 100 };
/// let mut census = Census::new(&rule, symmetry);
/// SoupSearch::new(&rule, symmetry)?.run(&range, &Default::default(), |more| {
///     census.merge(more).map(ControlFlow::Continue)
/// })?;
/// assert_eq!(census.soups(), 100);
/// assert!(matches!(census.finds()[0].0, "xs4_33" | "xp2_7"));
/// # Ok::<(), lifekit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SoupSearch {
    /// The census of no soups, which has the rule and the symmetry.
    blank: Census,
}

/// What the workers share.
struct Queue<'a> {
    range: &'a SoupRange,
    next: AtomicU64,
    is_stopped: AtomicBool,
}

impl SoupSearch {
    /// A History or Super rule is searched as the plain rule underneath.
    ///
    /// # Errors
    ///
    /// If the rule cannot be run, or its objects have no apgcodes.
    pub fn new(rule: &Rule, symmetry: SoupSymmetry) -> Result<SoupSearch> {
        rule.check_runnable()?;
        let rule = rule.without_marks();
        let reason = match rule.apgcode_states() {
            _ if rule.grid().is_some() => "soups are searched on the plane, not on a bounded grid",
            None => {
                "a search counts apgcodes, which only two-state and Generations rules on squares or hexagons have"
            }
            Some(_) => return Ok(SoupSearch { blank: Census::new(&rule, symmetry) }),
        };
        Err(Error::Invalid(format!("cannot search the rule {rule}: {reason}")))
    }

    /// Tells `consume` the census of the first few soups of a range, then of the next few, and so on
    /// until it breaks. While soups take long, it is told a census of none some times a second.
    ///
    /// Of `engine` it takes the threads and the memory. The results depend on neither.
    ///
    /// # Errors
    ///
    /// The first error of `consume`, or if the machine has too little memory for a soup.
    pub fn run<E: From<Error>>(
        &self,
        range: &SoupRange,
        engine: &EngineOptions,
        mut consume: impl FnMut(&Census) -> Result<ControlFlow<()>, E>,
    ) -> Result<(), E> {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let workers = engine.threads.map_or(cores, usize::from).min(cores);
        let max_memory = engine.memory_limit() / workers as u64;
        let queue = &Queue { range, next: range.start.into(), is_stopped: false.into() };
        thread::scope(|scope| {
            let (sender, results) = mpsc::sync_channel(4 * workers);
            for sender in vec![sender; workers] {
                scope.spawn(move || {
                    if let Err(error) = self.work(queue, max_memory, &sender) {
                        _ = sender.send(Err(error));
                    }
                });
            }
            let (mut early, mut next) = (BTreeMap::new(), range.start);
            let mut pass_on = || loop {
                match results.recv_timeout(TICK) {
                    Ok(result) => early.extend([result?]),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return Ok(()),
                }
                let mut ready = self.census_of(range, next..next);
                while let Some(more) = early.remove(&next) {
                    ready.merge(&more)?;
                    next += Census::soups(&more);
                }
                if consume(&ready)?.is_break() {
                    return Ok(());
                }
            };
            let outcome = pass_on();
            queue.is_stopped.store(true, Ordering::Relaxed);
            outcome
        })
    }

    /// A census of these numbers, with nothing in it yet.
    fn census_of(&self, range: &SoupRange, numbers: Range<u64>) -> Census {
        let mut census = self.blank.clone();
        let (start, count) = (numbers.start, numbers.end - numbers.start);
        census.ranges.push(SoupRange { root: range.root.clone(), start, count });
        census
    }

    /// Sends each batch's census with the number of its first soup.
    fn work(
        &self,
        queue: &Queue,
        max_memory: u64,
        results: &SyncSender<Result<(u64, Census)>>,
    ) -> Result<()> {
        let progress = |_| match queue.is_stopped.load(Ordering::Relaxed) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        let (mut taker, mut records) =
            (CensusTaker::new(self.blank.rule(), Some(max_memory))?, Records::default());
        let mut size = 1;
        while let Some(numbers) = queue.take(size) {
            let (began, first) = (Instant::now(), numbers.start);
            let (mut census, mut finds) =
                (self.census_of(queue.range, numbers.clone()), HashMap::default());
            for number in numbers {
                if progress(0).is_break() {
                    return Ok(());
                }
                let id = format!("{}{number}", queue.range.root);
                let remains = taker.remains(
                    &self.blank.symmetry().cells(&id)?,
                    records.min_lifespan(),
                    &progress,
                )?;
                count(&mut finds, &remains, &id);
                if let Some(settles_at) = remains.settles_at {
                    records.add(settles_at);
                    census.longest.push(Lifespan { id, settles_at });
                }
            }
            census.finds = finds.into_iter().collect();
            results.send(Ok((first, census))).map_err(|_| Error::Cancelled)?;
            size =
                if began.elapsed() < BATCH_TIME { size + size / 2 + 1 } else { size.div_ceil(2) };
        }
        Ok(())
    }
}

impl Queue<'_> {
    /// The next numbers: so many, or all that are left.
    fn take(&self, size: u64) -> Option<Range<u64>> {
        let after = |first: u64| first.saturating_add(size).min(self.range.end());
        let step = |first| (first < self.range.end()).then(|| after(first));
        let first = self.next.fetch_update(Ordering::Relaxed, Ordering::Relaxed, step).ok()?;
        Some(first..after(first))
    }
}

/// The longest lives among one worker's soups. All of those come before its next soup, so that must
/// beat one of them to be among the longest of the search.
#[derive(Default)]
struct Records(Vec<u64>);

impl Records {
    fn min_lifespan(&self) -> u64 {
        self.0.get(KEPT - 1).map_or(0, |last| last + 1)
    }

    fn add(&mut self, settles_at: u64) {
        self.0.insert(self.0.partition_point(|&other| other > settles_at), settles_at);
        self.0.truncate(KEPT);
    }
}

fn count(finds: &mut HashMap<String, CensusEntry>, remains: &Remains, id: &str) {
    let objects = remains.objects().filter_map(|(it, count)| Some((it.apgcode.as_ref()?, *count)));
    for (code, count) in objects.chain(remains.codes.iter().map(|code| (code, 1))) {
        let find = match finds.get_mut(code) {
            Some(find) => find,
            None => finds.entry(code.clone()).or_default(),
        };
        find.count += count;
        if find.samples.len() < KEPT && find.samples.last().is_none_or(|last| last != id) {
            find.samples.push(id.to_owned());
        }
    }
}
