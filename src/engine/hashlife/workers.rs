//! The threads that take a step, and the choice of how many.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::leaves::Leaves;
use super::step::{Halt, Lists, Order, OwnLevel, Signals, Step, Tally};
use super::store::{Layers, Maker, Store};
use crate::engine::interface::Setup;
use crate::engine::pool::share;
use crate::engine::threads::Threads;

/// One thread starts each step alone, and calls the others once it has done this much work.
const WORK_ALONE: u64 = 300_000;
/// No other thread is started until this much work has been done in all.
const FIRST_SHARING: u64 = 3_000_000;
/// The threads must find so many times as many results together as the busiest finds by itself.
const LEAST_GAIN: f64 = 1.25;
/// The work of putting a word of an entry into a new index.
const INDEX_WORK: u64 = 3;

/// What one thread keeps from step to step.
struct Worker {
    leaves: Leaves,
    lists: Vec<Lists>,
}

pub(super) struct Workers {
    all: Vec<Worker>,
    pub threads: Threads,
    /// The work of the busiest thread in each try, added up. It stands for the time taken.
    pub work: u64,
    /// The work at which to try sharing again, after it gained too little.
    next_sharing: u64,
}

impl Workers {
    pub(super) fn new(leaves: Leaves, setup: &Setup) -> Workers {
        // Threads repeat some of each other's work, and how much depends on their timing.
        let threads = Threads::new(setup);
        let may_share = threads.may_share() && !setup.is_repeatable;
        let next_sharing = if may_share { FIRST_SHARING } else { u64::MAX };
        Workers { all: vec![Worker { leaves, lists: Vec::new() }], threads, work: 0, next_sharing }
    }

    pub(super) fn leaves(&self) -> &Leaves {
        &self.all[0].leaves
    }

    /// Runs a job on one thread or on all, and gives what each made of it. The job is told the
    /// number of its thread.
    fn run<T: Send>(
        &mut self,
        threads: usize,
        job: impl Fn(usize, &mut Worker) -> T + Sync,
    ) -> Vec<T> {
        if threads == 1 {
            return vec![job(0, &mut self.all[0])];
        }
        while self.all.len() < threads {
            self.all.push(Worker { leaves: Leaves::new(&self.leaves().kernel), lists: Vec::new() });
        }
        let (mut outcomes, job): (Vec<_>, _) = ((0..threads).map(|_| None).collect(), &job);
        let parts = self.all.iter_mut().zip(&mut outcomes).enumerate();
        let parts = parts.map(|(at, (worker, outcome))| move || *outcome = Some(job(at, worker)));
        self.threads.pool().run(|_| share(parts.collect()));
        outcomes.into_iter().flatten().collect()
    }

    /// Goes on with the indexes that must be built again, until about `budget` is spent.
    pub(super) fn index(&mut self, store: &Store, budget: u64) {
        let is_large = store.bytes() > 4 << 20 && self.next_sharing != u64::MAX;
        let threads = if is_large { self.threads.pool().threads() } else { 1 };
        let works = self.run(threads, |_, _| {
            let mut work = 0;
            for table in [&store.nodes, &store.leaves] {
                while work <= budget
                    && let Some(words) = table.index_some()
                {
                    work += INDEX_WORK * words;
                }
            }
            work
        });
        self.work += works.into_iter().max().unwrap_or(0);
    }

    /// Tries to find the result of a square, until about `budget` is spent. It also gives what one
    /// thread has done.
    pub(super) fn step(
        &mut self,
        store: &Store,
        square: (Layers, u8),
        order: Order,
        budget: u64,
    ) -> (Result<Layers, Halt>, Tally) {
        let end = self.work.saturating_add(budget);
        let alone = WORK_ALONE.max(self.next_sharing.saturating_sub(self.work));
        match self.try_on(1, store, square, order, alone.min(budget)) {
            (Err(Halt::OutOfWork), _) if self.work < end => {
                let threads = self.threads.pool().threads();
                self.try_on(threads, store, square, order, end - self.work)
            }
            outcome => outcome,
        }
    }

    fn try_on(
        &mut self,
        threads: usize,
        store: &Store,
        (layers, level): (Layers, u8),
        order: Order,
        budget: u64,
    ) -> (Result<Layers, Halt>, Tally) {
        let own_levels = (0..threads).map(|_| OwnLevel::default()).collect();
        let signals = &Signals { stop: AtomicBool::new(false), own_levels };
        let levels = usize::from(level - store.leaf_level);
        let tries = self.run(threads, |thread, Worker { leaves, lists }| {
            let (maker, tally, mut layers) = (Maker::new(store), Tally::default(), layers);
            let mut step = Step { maker, leaves, order, signals, thread, budget, tally };
            lists.resize_with(lists.len().max(levels), Lists::default);
            let squares = &mut layers[..=usize::from(order.is_layered)];
            let outcome = step.results(squares, &mut lists[..levels]).map(|()| layers);
            signals.stop.store(true, Relaxed);
            (outcome, step.tally)
        });
        let tallies = || tries.iter().map(|(_, tally)| tally);
        let work = tallies().map(|it| it.work).max().unwrap_or(0);
        self.work += work;
        let found: u64 = tallies().map(|it| it.results - it.repeats).sum();
        let busiest = tallies().map(|it| it.results).max().unwrap_or(0);
        if threads > 1 && (found as f64) < LEAST_GAIN * busiest as f64 {
            self.next_sharing = self.work + 8 * work;
        }
        let halt = if store.has_run_out() { Halt::OutOfRoom } else { Halt::OutOfWork };
        (tries.iter().find_map(|(outcome, _)| outcome.ok()).ok_or(halt), tries[0].1)
    }
}
