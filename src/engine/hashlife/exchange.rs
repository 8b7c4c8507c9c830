//! Converts between HashLife's store and the tree of a `CellSet`, node by node.

use foldhash::HashMap;

use super::leaves::{Leaves, read};
use super::root::Root;
use super::store::{Layers, Maker, Store};
use super::table::{EMPTY, Full, Id};
use crate::pattern::CellSet;
use crate::pattern::tree::{self, NodeId, Tree, TreeBuilder};

pub(super) struct Import<'a> {
    pub tree: &'a Tree,
    /// The id in the store of each node of the tree that has been seen.
    pub ids: Vec<Id>,
}

impl Import<'_> {
    pub(super) fn node(
        &mut self,
        maker: &mut Maker,
        leaves: &Leaves,
        node: NodeId,
        level: u8,
    ) -> Result<Id, Full> {
        if node == tree::EMPTY || self.ids[node as usize] != EMPTY {
            return Ok(self.ids[node as usize]);
        }
        let mut quarters = [EMPTY; 4];
        let id = if level == maker.leaf_level {
            let mut leaf = read(maker, EMPTY);
            self.paint(leaves, &mut leaf, node, level, (0, 0));
            maker.make_leaf(&leaf[..leaves.words()])?
        } else if level == tree::LEAF_LEVEL {
            // Here the store's leaves are smaller than the tree's.
            for (quarter, id) in quarters.iter_mut().enumerate() {
                let ((x, y), mut leaf) = (corner_of(quarter, level, (0, 0)), [0; 2]);
                for (state, cells) in self.tree.layers(node) {
                    let cells = |row: usize| (cells >> (8 * (y + row) + x) & 15) as u32;
                    (0..4).for_each(|row| leaves.paint(&mut leaf, row, cells(row), state));
                }
                *id = maker.make_leaf(&leaf)?;
            }
            maker.join(level, quarters)?
        } else {
            for (id, quarter) in quarters.iter_mut().zip(self.tree.quarters(node)) {
                *id = self.node(maker, leaves, quarter, level - 1)?;
            }
            maker.join(level, quarters)?
        };
        self.ids[node as usize] = id;
        Ok(id)
    }

    /// Puts the cells of a node into a leaf, with their corner at this place.
    fn paint(
        &self,
        leaves: &Leaves,
        leaf: &mut [u64],
        node: NodeId,
        level: u8,
        corner: (usize, usize),
    ) {
        if level == tree::LEAF_LEVEL {
            for (state, cells) in self.tree.layers(node) {
                for (row, cells) in (corner.1..).zip(cells.to_le_bytes()) {
                    leaves.paint(leaf, row, u32::from(cells) << corner.0, state);
                }
            }
        } else if node != tree::EMPTY {
            for (quarter, node) in self.tree.quarters(node).into_iter().enumerate() {
                self.paint(leaves, leaf, node, level - 1, corner_of(quarter, level, corner));
            }
        }
    }
}

/// The corner of one quarter of the square that has this level and corner.
fn corner_of(quarter: usize, level: u8, (x, y): (usize, usize)) -> (usize, usize) {
    (x + ((quarter % 2) << (level - 1)), y + ((quarter / 2) << (level - 1)))
}

/// The cells of a root, unless one is past the coordinate limit.
pub(super) fn export(store: &Store, leaves: &Leaves, root: Root) -> Option<CellSet> {
    let (tree, nodes) = (TreeBuilder::with_capacity(0), HashMap::default());
    let mut export = Export { store, leaves, tree, nodes, states: Vec::new() };
    let node = export.node(root.layers, root.level);
    export.tree.finish(node, root.level).ok().map(CellSet::from)
}

struct Export<'a> {
    store: &'a Store,
    leaves: &'a Leaves,
    tree: TreeBuilder,
    nodes: HashMap<(u8, Layers), NodeId>,
    /// Scratch space for the states of a block.
    states: Vec<(u8, u64)>,
}

impl Export<'_> {
    fn node(&mut self, layers: Layers, level: u8) -> NodeId {
        if layers == [EMPTY; 2] {
            return tree::EMPTY;
        }
        if let Some(&node) = self.nodes.get(&(level, layers)) {
            return node;
        }
        let store = self.store;
        let node = if level == store.leaf_level {
            let mut leaf = read(store, layers[0]);
            leaf.iter_mut().zip(store.leaf(layers[1])).for_each(|(all, more)| *all |= more);
            self.part_of_leaf(&leaf, level, (0, 0))
        } else if level == tree::LEAF_LEVEL {
            for (quarter, id) in store.quarters(layers[0]).into_iter().enumerate() {
                let corner = corner_of(quarter, level, (0, 0));
                self.leaves.add_layers(&read(store, id), corner, &mut self.states);
            }
            self.tree.layered(&mut self.states)
        } else {
            let quarters = store.quarters_of_both(layers).map(|it| self.node(it, level - 1));
            self.tree.branch(level, quarters)
        };
        self.nodes.insert((level, layers), node);
        node
    }

    fn part_of_leaf(&mut self, leaf: &[u64], level: u8, corner: (usize, usize)) -> NodeId {
        if level > tree::LEAF_LEVEL {
            let quarter =
                |quarter| self.part_of_leaf(leaf, level - 1, corner_of(quarter, level, corner));
            let quarters = std::array::from_fn(quarter);
            return self.tree.branch(level, quarters);
        }
        self.leaves.add_layers(leaf, corner, &mut self.states);
        self.tree.layered(&mut self.states)
    }
}
