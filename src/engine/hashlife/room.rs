//! Making room in the store: it grows while memory lasts, and after that drops what is not in use.
//!
//! Both take long in a large store, so they are done a piece at a time. No square moves, and so the
//! pattern can be read in between.

use std::io;

use super::store::{Layers, NO_STEP, Store};
use super::table::{Id, MOST_BLOCKS};
use crate::engine::memory::MemoryCap;

/// A table with fewer blocks than this grows fourfold, and a larger one doubles.
const SMALL_TABLE: usize = 1000;
/// The work of visiting a node that is to be kept.
const KEEP_WORK: u64 = 60;

/// Grows the tables that have run out, and gives whether there was the memory for that.
pub(super) fn grow(store: &mut Store, max_memory: MemoryCap) -> bool {
    [true, false].into_iter().all(|is_nodes| {
        let all_bytes = store.bytes();
        let table = if is_nodes { &mut store.nodes } else { &mut store.leaves };
        let (blocks, bytes) = (table.blocks(), table.bytes_for(table.blocks()));
        // Half of what is left stays free for the other table, until there is little to share.
        let fits = |&more: &usize| {
            let growth = table.bytes_for(blocks + more) - bytes;
            let spared = if more > blocks / 8 { growth } else { 0 };
            blocks + more <= MOST_BLOCKS && max_memory.allows(all_bytes + growth + spared)
        };
        let most = if blocks < SMALL_TABLE { 3 * blocks } else { blocks };
        let mut sizes = [most, blocks / 2, blocks / 4, blocks / 8, blocks.div_ceil(16)].into_iter();
        !table.has_run_out() || sizes.find(fits).is_some_and(|it| table.grow(blocks + it).is_ok())
    })
}

/// Garbage collection that is under way.
pub(super) struct Collection {
    /// Whether the nodes that stay keep their results, and so those squares stay too.
    pub keeps_results: bool,
    /// The nodes to keep that have not been visited yet.
    stack: Vec<Id>,
}

impl Collection {
    /// Starts to drop all that `root` does not need.
    pub(super) fn start(store: &mut Store, root: Layers, keeps_results: bool) -> io::Result<Self> {
        store.nodes.clear_index(store.nodes.blocks())?;
        store.leaves.clear_index(store.leaves.blocks())?;
        store.nodes.free_all();
        store.leaves.free_all();
        let stack = root.into_iter().filter(|&id| store.nodes.keep(id)).collect();
        Ok(Collection { keeps_results, stack })
    }

    pub(super) fn is_done(&self) -> bool {
        self.stack.is_empty()
    }

    /// Goes on until it is done or `budget` is spent, and gives the work.
    pub(super) fn go_on(&mut self, store: &mut Store, budget: u64) -> u64 {
        let mut work = 0;
        while work <= budget
            && let Some(id) = self.stack.pop()
        {
            let node = store.node(id);
            node.set_notes(0);
            if !self.keeps_results {
                node.remember(NO_STEP, Layers::default());
            }
            let holds_leaves = node.level() == store.leaf_level + 1;
            for below in node.quarters().into_iter().chain(node.result()) {
                if holds_leaves {
                    store.leaves.keep(below);
                } else if store.nodes.keep(below) {
                    store.fetch_node(below);
                    self.stack.push(below);
                }
            }
            work += KEEP_WORK;
        }
        work
    }
}
