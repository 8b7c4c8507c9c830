//! One search on every core, with the same results on any number of them.
//!
//! The search is split into *branches*, each with its own values for a few variables. In a *round*
//! every branch does the same amount of work. How and when it is split depends only on the work
//! that has been done, and never on the threads or the clock.

use std::mem;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::formula::Formula;
use super::layer::Place;
use super::search::{
    ALIVE, Halt, Implications, SHARED_BYTES_A_VARIABLE, Search, Strategy, Variable,
};
use crate::engine::EngineOptions;
use crate::error::{Error, Limit, Result};
use crate::pattern::CellSet;
use crate::pipeline::{self, Event, Task, Worker};

/// The work of a branch in one round, which takes about 10 ms.
const TURN: u64 = 60_000;
/// What it costs to check a solution, as a share of a turn.
const SOLUTION_WORK: u64 = TURN / 100;
const MOST_BRANCHES: usize = 64;
/// A split is made only once a branch has had so many turns, and one more for every so many variables.
/// The halves of a sweep have little to teach each other, so it can be split sooner.
const TURNS_A_SWEEP: u64 = 8;
const TURNS_A_BRANCH: u64 = 32;
const VARIABLES_A_TURN: u64 = 200;
/// More branches are not worth more memory than this.
const MOST_BYTES: u64 = 1 << 30;

struct Branch {
    search: Search,
    /// The part of the whole search that it is thought to be.
    share: f64,
}

pub(super) struct Pool {
    branches: Vec<Branch>,
    cells: Vec<(Place, Variable)>,
    shared_bytes: u64,
    /// How many turns its branches have had.
    pub turns: u64,
    turns_a_branch: u64,
    /// The best partial result: its score, and its true variables.
    partial: (u64, Vec<Variable>),
}

impl Pool {
    pub fn new(mut formula: Formula, strategy: Strategy, implications: &Arc<Implications>) -> Pool {
        let cells = mem::take(&mut formula.cells);
        let shared_bytes = SHARED_BYTES_A_VARIABLE * u64::from(formula.variables);
        let least_turns =
            if matches!(strategy, Strategy::Sweep(_)) { TURNS_A_SWEEP } else { TURNS_A_BRANCH };
        let turns_a_branch = least_turns + u64::from(formula.variables) / VARIABLES_A_TURN;
        let branches =
            vec![Branch { search: Search::new(formula, strategy, implications), share: 1.0 }];
        Pool { branches, cells, shared_bytes, turns: 0, turns_a_branch, partial: (0, Vec::new()) }
    }

    pub fn is_exhausted(&self) -> bool {
        self.branches.is_empty()
    }

    pub fn share_done(&self) -> f64 {
        (1.0 - self.branches.iter().map(|branch| branch.share).sum::<f64>()).max(0.0)
    }

    /// The live cells of the best partial result.
    pub fn partial(&self) -> Result<CellSet> {
        let is_alive =
            |variable| variable == ALIVE || self.partial.1.binary_search(&variable).is_ok();
        live_cells(&self.cells, is_alive)
    }

    /// Gives each branch a turn, in which it finds at most `most` solutions. Each goes through `judge` on
    /// its worker's thread, and is then added to `found`. After an error the pool is of no more use.
    pub fn run_round<T: Send>(
        &mut self,
        options: &EngineOptions,
        max_bytes: u64,
        most: u64,
        judge: impl Fn(CellSet, &EngineOptions) -> Result<T> + Sync,
        found: &mut Vec<T>,
    ) -> Result<()> {
        if self.bytes() > max_bytes {
            return Err(Limit::Memory(options.memory_limit()).into());
        }
        self.split(max_bytes.min(MOST_BYTES));
        let (waiting, cells) = (mem::take(&mut self.branches), &self.cells);
        self.turns += waiting.len() as u64;
        let tasks =
            || waiting.into_iter().map(|branch| Task { item: (), job: Some(branch), weight: 1 });
        let work = |worker: &Worker<Branch, _>| {
            worker.serve(|mut branch: Branch| {
                let mut solutions = Vec::new();
                let halt = take_turn(&mut branch.search, most, |search| {
                    let cells = live_cells(cells, |variable| search.is_alive(variable))?;
                    solutions.push(judge(cells, &worker.options)?);
                    Ok(())
                });
                (branch, solutions, halt)
            });
        };
        pipeline::in_order(options, tasks, work, |event| {
            if let Event::Done((), Some((mut branch, solutions, halt))) = event {
                found.extend(solutions);
                let (score, mut alive) = branch.search.take_partial();
                if score > self.partial.0 {
                    alive.sort_unstable();
                    self.partial = (score, alive);
                }
                if halt? != Halt::Exhausted {
                    self.branches.push(branch);
                }
            }
            options.cancel.check()?;
            Ok::<_, Error>(ControlFlow::Continue(()))
        })
    }

    pub fn bytes(&self) -> u64 {
        self.shared_bytes + self.branches.iter().map(|it| it.search.bytes()).sum::<u64>()
    }

    /// Splits the largest branches, until there are as many as the work so far calls for.
    fn split(&mut self, max_bytes: u64) {
        let wanted = (1 << (self.turns / self.turns_a_branch).max(1).ilog2()).min(MOST_BRANCHES);
        let mut bytes = self.bytes();
        while self.branches.len() < wanted {
            let by_share = |a: &(usize, &mut Branch), b: &(usize, &mut Branch)| {
                a.1.share.total_cmp(&b.1.share)
            };
            let Some((index, branch)) = self.branches.iter_mut().enumerate().max_by(by_share)
            else {
                return;
            };
            bytes += branch.search.bytes();
            // Branches grow as they learn, so room is left for that.
            if bytes > max_bytes / 3 {
                return;
            }
            let Some(mut later) = branch.search.split() else { return };
            let sizes = [&mut branch.search, &mut later].map(Search::estimate_size);
            let part = (sizes[1] / (sizes[0] + sizes[1]).max(1e-9)).clamp(0.02, 0.98);
            let share = branch.share * part;
            branch.share -= share;
            self.branches.insert(index + 1, Branch { search: later, share });
        }
    }
}

fn take_turn(
    search: &mut Search,
    most: u64,
    mut on_solution: impl FnMut(&Search) -> Result<()>,
) -> Result<Halt> {
    let mut max_work = search.work() + TURN;
    for _ in 0..most {
        match search.run(max_work) {
            Halt::Solution => on_solution(search)?,
            halt => return Ok(halt),
        }
        max_work = max_work.saturating_sub(SOLUTION_WORK);
    }
    Ok(Halt::Pause)
}

fn live_cells(cells: &[(Place, Variable)], is_alive: impl Fn(Variable) -> bool) -> Result<CellSet> {
    CellSet::from_cells(cells.iter().filter(|cell| is_alive(cell.1)).map(|cell| cell.0))
}
