//! Taking the census of a range of soups on every core.
//!
//! Each worker takes the next few soups and sends back their census. The caller gets these in
//! order, so wherever it stops, it has the census of one whole range.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use foldhash::HashMap;

use super::census::{Census, CensusEntry, KEPT, Lifespan};
use super::hashsoup::SoupSymmetry;
use super::ranges::SoupRange;
use crate::analysis::{CensusTaker, Context, Remains};
use crate::engine::EngineOptions;
use crate::error::{Error, Result};
use crate::pipeline::{self, Event, Task, Worker};
use crate::rule::Rule;

/// A worker takes as many soups at a time as need about this long.
const BATCH_TIME: Duration = Duration::from_millis(20);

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
    /// until it breaks. While it waits, it gets an empty census every 50 ms, so that it can stop.
    ///
    /// Of `engine` it takes the threads, the memory and the way to cancel. The results are the same
    /// with any number of threads, unless memory runs short.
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
        let (batch_size, mut next) = (&AtomicU64::new(1), range.start);
        let batches = std::iter::from_fn(move || {
            let first = Some(next).filter(|&first| first < range.end())?;
            next = first.saturating_add(batch_size.load(Ordering::Relaxed)).min(range.end());
            Some(Task { item: (), job: Some(first..next), weight: 1 })
        });
        let work = |worker: &Worker<_, _>| self.work(worker, range, batch_size);
        pipeline::in_order(
            engine,
            || batches,
            work,
            |event| match event {
                Event::Done((), Some(census)) => consume(&census?),
                _ => consume(&self.blank),
            },
        )
    }

    /// A census of these numbers, with nothing in it yet.
    fn census_of(&self, range: &SoupRange, numbers: Range<u64>) -> Census {
        let mut census = self.blank.clone();
        let (start, count) = (numbers.start, numbers.end - numbers.start);
        census.ranges.push(SoupRange { root: range.root.clone(), start, count });
        census
    }

    /// Takes the census of each batch that a worker gets, and sets how many soups the next ones have.
    fn work(
        &self,
        worker: &Worker<Range<u64>, Result<Census>>,
        range: &SoupRange,
        batch_size: &AtomicU64,
    ) {
        let context = Context::new(&worker.options);
        let (mut taker, mut records) = (None, Records::default());
        worker.serve(|numbers| {
            let taker = match &mut taker {
                Some(taker) => taker,
                None => taker.insert(CensusTaker::new(self.blank.rule(), &context)?),
            };
            let (began, size) = (Instant::now(), numbers.end - numbers.start);
            let (mut census, mut finds) =
                (self.census_of(range, numbers.clone()), HashMap::default());
            for number in numbers {
                worker.options.cancel.check()?;
                let id = format!("{}{number}", range.root);
                let remains =
                    taker.remains(&self.blank.symmetry().cells(&id)?, records.min_lifespan())?;
                count(&mut finds, &remains, &id);
                if remains.is_unsettled {
                    census.unsettled.count += 1;
                    census.unsettled.samples.push(id);
                } else if let Some(settles_at) = remains.settles_at {
                    records.add(settles_at);
                    census.longest.push(Lifespan { id, settles_at });
                }
            }
            census.finds = finds.into_iter().collect();
            let better = if began.elapsed() < BATCH_TIME { 2 * size } else { size.div_ceil(2) };
            batch_size.store(better, Ordering::Relaxed);
            // Merging puts the longest lives in order.
            let mut tidy = self.blank.clone();
            tidy.merge(&census).map(|()| tidy)
        });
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
