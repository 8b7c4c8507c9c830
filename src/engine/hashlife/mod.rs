//! HashLife: a quadtree in which equal squares are one node, and each remembers its future.
//!
//! Nothing moves faster than a cell a generation, so a square of side `4n` decides its middle half
//! for `n` generations. That result is put together from the results of smaller squares: first of
//! nine that overlap, then of four made out of those.
//!
//! ```text
//!   ┌───┬───┬───┬───┐
//!   │ ┌─┴─┬─┴─┬─┴─┐ │      ┌───┬───┬───┐
//!   ├─┤ 1 │ 2 │ 3 ├─┤      │ ┌─┴─┬─┴─┐ │      ┌───┬───┐
//!   │ ├───┼───┼───┤ │      ├─┤ a │ b ├─┤      │ a │ b │
//!   ├─┤ 4 │ 5 │ 6 ├─┤  ->  │ ├───┼───┤ │  ->  ├───┼───┤
//!   │ ├───┼───┼───┤ │      ├─┤ c │ d ├─┤      │ c │ d │
//!   ├─┤ 7 │ 8 │ 9 ├─┤      │ └─┬─┴─┬─┘ │      └───┴───┘
//!   │ └─┬─┴─┬─┴─┬─┘ │      └───┴───┴───┘
//!   └───┴───┴───┴───┘
//! ```
//!
//! A run is a series of steps that are powers of two. They double as it goes, so that there is
//! always a recent whole generation to stop at.
//!
//! | module | job |
//! |---|---|
//! | [`table`], [`store`], [`room`] | the squares in memory, shared by all threads |
//! | [`step`], [`workers`] | the recursion, and the threads that run it |
//! | [`leaves`], [`squares`] | the smallest squares, which the kernel advances |
//! | [`streams`] | squares of spaceships, which need no recursion |
//! | [`root`], [`reading`], [`exchange`] | getting cells in and out |
//! | [`survey`] | what the cells would cost on tiles |

mod exchange;
mod leaves;
mod reading;
mod room;
mod root;
mod squares;
mod step;
mod store;
mod streams;
mod survey;
mod table;
#[cfg(test)]
mod tests;
mod workers;

use std::cell::{Cell, OnceCell};

use exchange::{Import, export};
use leaves::Leaves;
pub(super) use reading::Listing;
use reading::Reader;
use room::Collection;
use root::Root;
use step::{Halt, Order};
use store::{Maker, Store};
use streams::Layering;
pub(super) use survey::Survey;
use table::{EMPTY, Full};
use workers::Workers;

use super::interface::{Engine, EngineKind, STRIPS_AT_ONCE, Setup};
use super::kernel::Kernel;
use super::memory::MemoryCap;
use crate::error::{Limit, Result};
use crate::geometry::Rect;
use crate::pattern::strip::Strip;
use crate::pattern::tree::MAX_LEVEL;
use crate::pattern::{CellSet, Raster};

/// The work of putting a strip into the tree.
const STRIP_WORK: u64 = 80;
/// The work of counting the cells of a node, or of copying it out.
const READING_WORK: u64 = 100;

/// Every step costs a pass over the whole tree, so a run first tries to leap 2 to this power
/// generations. It gives that up after so many times the work of making the tree.
const LEAP: u8 = 14;
const LEAP_PATIENCE: u64 = 100;

pub(super) struct HashLife {
    workers: Workers,
    store: Store,
    collection: Option<Collection>,
    /// Whether the last collection dropped all results, and no step has been finished since.
    was_emptied: bool,
    root: Root,
    /// The root as a `CellSet`, once that has been asked for.
    exported: OnceCell<Option<CellSet>>,
    /// How many nodes the last pass over the root has visited.
    nodes_read: Cell<usize>,
    odd: bool,
    layering: Layering,
    /// The next step is of at most 2^`pace` generations.
    pace: u8,
    /// The work at which to give up the leap, while that is being tried.
    leap_until: Option<u64>,
    /// For how many more steps the pace stays down, after memory ran out.
    restraint: u32,
    max_memory: MemoryCap,
}

impl HashLife {
    pub(super) fn new(
        cells: &CellSet,
        kernel: &Kernel,
        setup: &Setup,
        odd: bool,
    ) -> Result<HashLife> {
        let (leaves, max_memory) = (Leaves::new(kernel), setup.max_memory);
        let mut hashlife = HashLife {
            store: Store::new(leaves.level(), leaves.words()).map_err(|_| max_memory.error())?,
            layering: Layering::default(),
            workers: Workers::new(leaves, setup),
            collection: None,
            was_emptied: false,
            root: Root::EMPTY,
            exported: OnceCell::new(),
            nodes_read: Cell::new(0),
            odd,
            pace: 0,
            leap_until: None,
            restraint: 0,
            max_memory,
        };
        hashlife.clear(odd);
        if cells.is_tree() {
            hashlife.import(cells)?;
        } else {
            cells.rows()?.strips().chunks(STRIPS_AT_ONCE).try_for_each(|it| hashlife.paint(it))?;
        }
        hashlife.exported = Some(cells.clone()).into();
        hashlife.leap_until = Some(LEAP_PATIENCE * hashlife.work());
        Ok(hashlife)
    }

    fn import(&mut self, cells: &CellSet) -> Result<()> {
        let tree = cells.tree();
        let mut import = Import { tree: &tree, ids: vec![EMPTY; tree.len()] };
        self.workers.work += 60 * tree.len() as u64;
        loop {
            let leaves = self.workers.leaves();
            let id = import.node(&mut Maker::new(&self.store), leaves, tree.root, tree.level);
            if let Ok(id) = id {
                self.root = Root { layers: [id, EMPTY], level: tree.level };
                return Ok(());
            } else if !room::grow(&mut self.store, self.max_memory) {
                return Err(self.max_memory.error());
            }
            self.tidy(u64::MAX)?;
        }
    }

    /// Starts again with no cells, but with all the results that it remembers.
    pub(super) fn clear(&mut self, odd: bool) {
        self.set_root(Root::EMPTY);
        // The first step is the one that four leaves take in one go.
        (self.odd, self.pace, self.leap_until) = (odd, self.store.leaf_level - 1, None);
    }

    /// Sets the cells of some strips.
    pub(super) fn paint(&mut self, strips: &[Strip]) -> Result<()> {
        self.workers.work += STRIP_WORK * strips.len() as u64;
        self.change_root(|root, maker, leaves| root.painted(maker, leaves, strips))
    }

    /// About the work of painting so many strips.
    pub(super) fn painting_work(strips: u64) -> f64 {
        (STRIP_WORK * strips) as f64
    }

    /// The squares of 64 x 64 cells that are not empty.
    pub(super) fn squares(&self) -> u128 {
        let (Root { layers, level }, mut sums) = (self.root, foldhash::HashMap::default());
        layers.map(|id| self.reader().squares((id, level), &mut sums)).iter().sum()
    }

    /// What the cells would cost on tiles, with the threads that HashLife has.
    pub(super) fn survey(&self) -> Survey {
        let survey = self.reader().survey(self.root, self.odd, self.work() / 64);
        let shared = |pace: f64| pace / self.workers.threads.speed_up((4.0 * pace) as u64);
        Survey { pace: survey.pace.map(shared), ..survey }
    }

    pub(super) fn set_max_memory(&mut self, max_memory: MemoryCap) {
        self.max_memory = max_memory;
    }

    /// Starts to list the cells, which [`HashLife::list`] goes on with.
    pub(super) fn listing(&self) -> Listing {
        Listing::of(self.root)
    }

    /// Adds some more cells to `strips`, and gives whether any are left.
    pub(super) fn list(&self, listing: &mut Listing, strips: &mut Vec<Strip>) -> bool {
        self.reader().list(listing, strips, STRIPS_AT_ONCE)
    }

    /// The generations of the step that would be taken next toward `generations`. Taking the small
    /// steps first means that each size is used once, and results are kept for only one size.
    pub(super) fn next_step(&self, generations: u64) -> u64 {
        let longest = if self.leap_until.is_some() { LEAP } else { self.pace };
        1 << generations.trailing_zeros().min(longest.into())
    }

    pub(super) fn bytes(&self) -> u64 {
        self.store.bytes()
    }

    fn reader(&self) -> Reader<'_> {
        Reader { store: &self.store, leaves: self.workers.leaves() }
    }

    fn set_root(&mut self, root: Root) {
        (self.root, self.exported, self.was_emptied) = (root, OnceCell::new(), false);
    }

    /// Makes a change that is no step, with as much room as it needs.
    fn change_root(
        &mut self,
        change: impl Fn(Root, &mut Maker, &Leaves) -> Result<Root, Full>,
    ) -> Result<()> {
        loop {
            self.tidy(u64::MAX)?;
            let changed = change(self.root, &mut Maker::new(&self.store), self.workers.leaves());
            match changed {
                Ok(root) => break self.set_root(root),
                Err(Full) => self.make_room(0)?,
            }
        }
        Ok(())
    }

    /// The root after 2^`exponent` generations.
    fn step(&mut self, exponent: u8, budget: u64) -> Result<Root, Halt> {
        // The cells must lie in the middle quarter, at least a step from the edge of the result.
        let level = (exponent + 3).max(self.root.level + 2);
        let layers = self.root.padded(&mut Maker::new(&self.store), level)?.layers;
        self.workers.work += 20 * u64::from(level - self.root.level);
        let odd = self.odd && self.workers.leaves().kernel.alternates;
        let order = Order { exponent, odd, is_layered: self.layering.is_on() };
        let (outcome, tally) = self.workers.step(&self.store, (layers, level), order, budget);
        self.layering.note(tally, self.work(), outcome.is_ok());
        let layers = outcome?;
        let (mut root, maker) = (Root { layers, level: level - 1 }, &mut Maker::new(&self.store));
        if self.layering.is_due_to_end(self.work()) {
            root = root.merged(maker, self.workers.leaves())?;
            self.layering = Layering::default();
        }
        Ok(root.trimmed(maker)?)
    }

    /// Starts to make room for a step that ran out of it. If memory is used up, later steps are
    /// shorter for a while.
    fn make_room(&mut self, exponent: u8) -> Result<()> {
        if room::grow(&mut self.store, self.max_memory) {
            return Ok(());
        } else if self.was_emptied && exponent == 0 {
            return Err(self.max_memory.error());
        }
        (self.pace, self.restraint) = (exponent.saturating_sub(1).min(self.pace), 16);
        self.leap_until = None;
        self.start_collecting(exponent > 0)
    }

    fn start_collecting(&mut self, keeps_results: bool) -> Result<()> {
        let collection = Collection::start(&mut self.store, self.root.layers, keeps_results);
        self.collection = Some(collection.map_err(|_| self.max_memory.error())?);
        self.was_emptied = !keeps_results;
        Ok(())
    }

    /// Goes on making room until the work reaches `max_work`, and gives whether that is finished.
    fn tidy(&mut self, max_work: u64) -> Result<bool> {
        while let Some(mut collection) = self.collection.take() {
            let budget = max_work.saturating_sub(self.work());
            self.workers.work += collection.go_on(&mut self.store, budget);
            if !collection.is_done() {
                self.collection = Some(collection);
                return Ok(false);
            }
            let load = self.store.nodes.load().max(self.store.leaves.load());
            if collection.keeps_results && load > 0.5 {
                self.start_collecting(false)?;
            }
        }
        if !self.store.is_indexed() {
            self.workers.index(&self.store, max_work.saturating_sub(self.work()));
        }
        Ok(self.store.is_indexed())
    }
}

impl Engine for HashLife {
    fn kind(&self) -> EngineKind {
        EngineKind::HashLife
    }

    fn advance(&mut self, generations: u64, budget: u64) -> Result<u64> {
        let (max_work, mut done) = (self.work().saturating_add(budget.max(50_000)), 0);
        while done < generations && self.work() < max_work && self.tidy(max_work)? {
            self.leap_until.take_if(|until| self.workers.work >= *until);
            let exponent = self.next_step(generations - done).ilog2() as u8;
            let root = match self.step(exponent, max_work.saturating_sub(self.work())) {
                Ok(root) => root,
                Err(Halt::OutOfWork) => continue,
                Err(Halt::OutOfRoom) if done > 0 => break,
                Err(Halt::OutOfRoom) => {
                    self.make_room(exponent)?;
                    continue;
                }
            };
            // Only the largest roots can hold a cell that is out of range.
            let leaves = self.workers.leaves();
            if root.level >= MAX_LEVEL - 1 && export(&self.store, leaves, root).is_none() {
                return if done == 0 { Err(Limit::Coordinates.into()) } else { Ok(done) };
            }
            self.set_root(root);
            self.odd ^= exponent == 0;
            done += 1 << exponent;
            self.restraint = self.restraint.saturating_sub(1);
            if exponent >= self.pace && self.restraint == 0 {
                self.pace = (exponent + 1).min(Order::LONGEST);
            }
            self.leap_until.take_if(|_| exponent == LEAP);
        }
        Ok(done)
    }

    fn work(&self) -> u64 {
        self.workers.work
    }

    fn population(&self) -> u128 {
        let (population, nodes) = match self.exported.get() {
            Some(Some(cells)) => (cells.population(), 0),
            _ => self.reader().population(self.root),
        };
        self.nodes_read.set(nodes);
        population
    }

    fn reading_work(&self) -> u64 {
        READING_WORK * self.nodes_read.take() as u64
    }

    fn bounds(&self) -> Option<Rect> {
        self.cells().ok()?.bounds()
    }

    fn cells(&self) -> Result<CellSet> {
        let cells = self.exported.get_or_init(|| {
            let cells = export(&self.store, self.workers.leaves(), self.root);
            self.nodes_read.set(cells.as_ref().map_or(0, |cells| cells.tree().len()));
            cells
        });
        Ok(cells.clone().ok_or(Limit::Coordinates)?)
    }

    fn set(&mut self, x: i64, y: i64, state: u8) -> Result<()> {
        self.paint(&[Strip { x, y, bits: 1, state }])
    }

    fn draw(&self, raster: &mut Raster) {
        self.reader().draw(self.root, raster);
    }
}
