//! Cells as a quadtree whose equal squares are shared: what macrocell files and HashLife hold.
//!
//! A node of level `n` is a square of side 2^n. As in a macrocell file, the root's south-east
//! quarter starts at (0, 1).

use std::hash::BuildHasher;

use foldhash::fast::RandomState;

use super::index::Index;
use super::rows::{Block, MAX_CELLS, Rows, RowsBuilder};
use crate::error::{Limit, Result};
use crate::geometry::{Rect, coordinate};
use crate::pattern::raster::Raster;
use crate::pattern::strip::Strip;

/// An index into a tree's nodes.
pub(crate) type NodeId = u32;

/// The empty square of every level.
pub(crate) const EMPTY: NodeId = 0;
pub(crate) const LEAF_LEVEL: u8 = 3;
/// The deepest root that coordinates can need.
pub(crate) const MAX_LEVEL: u8 = 64;
/// Roots are never smaller, so that HashLife can take them as they are.
const MIN_ROOT_LEVEL: u8 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    /// The cells of one state in an 8 x 8 square. `rest` links to the leaf for its lower states.
    Leaf { bits: u64, state: u8, rest: NodeId },
    /// Quarters in the order north-west, north-east, south-west, south-east.
    Branch { level: u8, quarters: [NodeId; 4] },
}

/// The top left corner of a root of this level.
pub(crate) fn root_corner(level: u8) -> (i128, i128) {
    let half = 1_i128 << (level - 1);
    (-half, 1 - half)
}

/// The top left corner of one quarter of the square that has this `corner` and `level`.
pub(crate) fn quarter_corner(corner: (i128, i128), level: u8, quarter: usize) -> (i128, i128) {
    let half = 1_i128 << (level - 1);
    (corner.0 + half * (quarter as i128 & 1), corner.1 + half * (quarter as i128 >> 1))
}

#[derive(Debug)]
pub(crate) struct Tree {
    /// Children come before their parents.
    nodes: Vec<Node>,
    pub root: NodeId,
    pub level: u8,
    /// The limit on listing its cells, where the caller gives none.
    pub max_cells: u64,
    pub(in crate::pattern) population: u128,
    pub(in crate::pattern) bounds: Option<Rect>,
    pub(in crate::pattern) max_state: u8,
}

impl Tree {
    pub(crate) fn from_rows(rows: &Rows) -> Tree {
        let mut builder = TreeBuilder::with_capacity(rows.strips().len() * 4 / 3);
        // Squares of the current level as (row, column, node), counted from the root's centre.
        let mut squares: Vec<(i64, i64, NodeId)> = Vec::new();
        rows.for_each_block(1, |Block { x, y, bits, state }| {
            let (row, column) = ((y - 1) >> 3, x >> 3);
            let lower = squares.pop_if(|last| (last.0, last.1) == (row, column));
            squares.push((
                row,
                column,
                builder.leaf(bits, state, lower.map_or(EMPTY, |last| last.2)),
            ));
        });
        let central =
            |&(row, column, _): &(i64, i64, NodeId)| row == row >> 1 && column == column >> 1;
        let mut level = LEAF_LEVEL + 1;
        while level < MIN_ROOT_LEVEL || !squares.iter().all(central) {
            let parent = |square: &(i64, i64, NodeId)| (square.0 >> 1, square.1 >> 1);
            squares.sort_by_key(parent);
            let join = |siblings: &[_]| {
                let (row, column) = parent(&siblings[0]);
                (row, column, builder.branch(level, quarters_of(siblings, 0)))
            };
            squares = squares.chunk_by(|a, b| parent(a) == parent(b)).map(join).collect();
            level += 1;
        }
        let root = builder.branch(level, quarters_of(&squares, 1));
        let Rows { population, bounds, max_state, .. } = *rows;
        Tree {
            nodes: builder.nodes,
            root,
            level,
            max_cells: MAX_CELLS,
            population,
            bounds,
            max_state,
        }
    }

    /// One more than the greatest node id.
    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn quarters(&self, id: NodeId) -> [NodeId; 4] {
        quarters(&self.nodes, id)
    }

    /// The cells of a leaf as `(state, bits)`, the highest state first.
    pub(crate) fn layers(&self, id: NodeId) -> impl Iterator<Item = (u8, u64)> {
        layers(&self.nodes, id)
    }

    pub(in crate::pattern) fn get(&self, x: i64, y: i64) -> u8 {
        let mut raster = Raster::new(x, y, 0, 1, 1);
        self.draw(&mut raster);
        raster.get(0, 0)
    }

    pub(in crate::pattern) fn draw(&self, raster: &mut Raster) {
        self.draw_node(self.root, self.level, root_corner(self.level), raster);
    }

    fn draw_node(&self, id: NodeId, level: u8, corner: (i128, i128), raster: &mut Raster) {
        if id == EMPTY || !raster.needs_detail(corner, 1 << level) {
            return;
        }
        if level > LEAF_LEVEL {
            for (quarter, child) in self.quarters(id).into_iter().enumerate() {
                self.draw_node(child, level - 1, quarter_corner(corner, level, quarter), raster);
            }
            return;
        }
        for (state, bits) in self.layers(id) {
            for (row, bits) in (0..).zip(bits.to_le_bytes()) {
                let (x, y) = (corner.0 as i64, corner.1 as i64 + row);
                raster.paint(Strip { x, y, bits: bits.into(), state });
            }
        }
    }

    /// Lists the cells.
    pub(in crate::pattern) fn expand(&self, max_cells: u64) -> Result<Rows> {
        if self.population > max_cells.into() {
            return Err(Limit::Cells(max_cells).into());
        }
        let mut rows = RowsBuilder::new(max_cells);
        let (left, top) = root_corner(self.level);
        self.expand_band(&[(left as i64, self.root)], self.level, top, &mut rows)?;
        rows.finish()
    }

    /// Lists the cells of a horizontal band of nodes, each given with its left edge. Working a band
    /// at a time makes the strips come out in row order.
    fn expand_band(
        &self,
        band: &[(i64, NodeId)],
        level: u8,
        top: i128,
        rows: &mut RowsBuilder,
    ) -> Result<()> {
        // Count the band's own memory against the limit, as it can exceed that of its strips.
        rows.check_room(band.len() as u64 * 4)?;
        if level == LEAF_LEVEL {
            let blocks = band.iter().flat_map(|&(x, id)| {
                self.layers(id).map(move |(state, bits)| Block { x, y: top as i64, bits, state })
            });
            return rows.push_band(&blocks.collect::<Vec<_>>());
        }
        let half = 1_u64 << (level - 1);
        for (west, top) in [(0, top), (2, top + i128::from(half))] {
            let halves = band.iter().flat_map(|&(x, id)| {
                let quarters = self.quarters(id);
                [(x, quarters[west]), (x.wrapping_add_unsigned(half), quarters[west + 1])]
            });
            let halves: Vec<_> = halves.filter(|&(_, id)| id != EMPTY).collect();
            if !halves.is_empty() {
                self.expand_band(&halves, level - 1, top, rows)?;
            }
        }
        Ok(())
    }

    pub(in crate::pattern) fn map_states(&self, change: impl Fn(u8) -> u8) -> Result<Tree> {
        let mut builder = TreeBuilder::with_capacity(self.len());
        let mut changed = vec![EMPTY; self.len()];
        for (id, node) in self.nodes.iter().enumerate().skip(1) {
            changed[id] = match *node {
                Node::Leaf { .. } => {
                    let layers =
                        self.layers(id as NodeId).map(|(state, bits)| (change(state), bits));
                    builder.layered(&mut layers.collect())
                }
                Node::Branch { level, quarters } => {
                    builder.branch(level, quarters.map(|child| changed[child as usize]))
                }
            };
        }
        let mut tree = builder.finish(changed[self.root as usize], self.level)?;
        tree.max_cells = self.max_cells;
        Ok(tree)
    }

    /// Whether both hold the same cells. The time depends on the nodes, not on the population.
    pub(in crate::pattern) fn same_cells(&self, other: &Tree) -> bool {
        self.level == other.level
            && self.same_node(self.root, other, other.root, &mut vec![EMPTY; self.len()])
    }

    fn same_node(
        &self,
        id: NodeId,
        other: &Tree,
        other_id: NodeId,
        matched: &mut [NodeId],
    ) -> bool {
        if id == EMPTY || other_id == EMPTY {
            return id == other_id;
        }
        if matched[id as usize] == other_id {
            return true;
        }
        matched[id as usize] = other_id;
        match self.nodes[id as usize] {
            Node::Leaf { .. } => self.layers(id).eq(other.layers(other_id)),
            Node::Branch { quarters, .. } => (quarters.into_iter().zip(other.quarters(other_id)))
                .all(|(ours, theirs)| self.same_node(ours, other, theirs, matched)),
        }
    }
}

fn quarters(nodes: &[Node], id: NodeId) -> [NodeId; 4] {
    match nodes[id as usize] {
        Node::Branch { quarters, .. } => quarters,
        Node::Leaf { .. } => [EMPTY; 4],
    }
}

fn layers(nodes: &[Node], mut id: NodeId) -> impl Iterator<Item = (u8, u64)> {
    std::iter::from_fn(move || match nodes[id as usize] {
        Node::Leaf { bits, state, rest } => {
            id = rest;
            Some((state, bits))
        }
        Node::Branch { .. } => None,
    })
}

/// Sorts up to four squares into quarters, by the parity of their row and column plus `offset`.
fn quarters_of(squares: &[(i64, i64, NodeId)], offset: i64) -> [NodeId; 4] {
    let mut quarters = [EMPTY; 4];
    for &(row, column, id) in squares {
        quarters[(((row + offset) & 1) * 2 + ((column + offset) & 1)) as usize] = id;
    }
    quarters
}

/// Makes nodes, each at most once.
pub(crate) struct TreeBuilder {
    nodes: Vec<Node>,
    ids: Index,
    hasher: RandomState,
}

impl TreeBuilder {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        let mut nodes = Vec::with_capacity(capacity + 1);
        nodes.push(Node::Branch { level: 0, quarters: [EMPTY; 4] });
        TreeBuilder { nodes, ids: Index::with_room_for(capacity), hasher: RandomState::default() }
    }

    fn intern(&mut self, node: Node) -> NodeId {
        let new = self.nodes.len() as NodeId;
        let id = self
            .ids
            .find_or_insert(self.hasher.hash_one(node), new, |id| self.nodes[id as usize] == node);
        if id == new {
            self.nodes.push(node);
            if self.ids.is_crowded_by(new) {
                self.ids.rebuild(self.nodes[1..].iter().map(|node| self.hasher.hash_one(node)));
            }
        }
        id
    }

    /// Adds cells in `state` to the leaf `rest`, whose states must all be lower.
    pub(crate) fn leaf(&mut self, bits: u64, state: u8, rest: NodeId) -> NodeId {
        if bits == 0 || state == 0 { rest } else { self.intern(Node::Leaf { bits, state, rest }) }
    }

    /// The leaf of these `(state, bits)`, in any order. It empties the list.
    pub(crate) fn layered(&mut self, layers: &mut Vec<(u8, u64)>) -> NodeId {
        layers.sort_unstable();
        let leaf = layers.chunk_by(|a, b| a.0 == b.0).fold(EMPTY, |rest, same_state| {
            let bits = same_state.iter().fold(0, |bits, layer| bits | layer.1);
            self.leaf(bits, same_state[0].0, rest)
        });
        layers.clear();
        leaf
    }

    pub(crate) fn branch(&mut self, level: u8, quarters: [NodeId; 4]) -> NodeId {
        if quarters == [EMPTY; 4] { EMPTY } else { self.intern(Node::Branch { level, quarters }) }
    }

    /// Finishes the tree under `root`, which must be above leaf level. The root is padded or
    /// trimmed to the smallest allowed level that holds the cells.
    pub(crate) fn finish(mut self, mut root: NodeId, mut level: u8) -> Result<Tree> {
        while level < MIN_ROOT_LEVEL {
            let old = quarters(&self.nodes, root);
            let padded = std::array::from_fn(|quarter| {
                let mut inner = [EMPTY; 4];
                inner[3 - quarter] = old[quarter];
                self.branch(level, inner)
            });
            level += 1;
            root = self.branch(level, padded);
        }
        while level > MIN_ROOT_LEVEL {
            let inner = quarters(&self.nodes, root).map(|id| quarters(&self.nodes, id));
            let central =
                |quarter: usize| (0..4).all(|i| i == 3 - quarter || inner[quarter][i] == EMPTY);
            if !(0..4).all(central) {
                break;
            }
            level -= 1;
            root = self.branch(level, std::array::from_fn(|quarter| inner[quarter][3 - quarter]));
        }
        if level > MAX_LEVEL {
            return Err(Limit::Coordinates.into());
        }
        drop(self.ids);
        let mut summaries: Vec<Summary> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            summaries.push(Summary::of(node, &summaries));
        }
        let Summary { population, max_state, edges } = summaries[root as usize];
        let (x, y) = root_corner(level);
        let corner = |at: usize| -> Result<_> {
            Ok((coordinate(x + i128::from(edges[at]))?, coordinate(y + i128::from(edges[at + 1]))?))
        };
        let bounds =
            if root == EMPTY { None } else { Some(Rect::spanning(corner(0)?, corner(2)?)) };
        Ok(Tree {
            nodes: self.nodes,
            root,
            level,
            max_cells: MAX_CELLS,
            population,
            bounds,
            max_state,
        })
    }
}

/// The population, highest state and bounds of one node.
#[derive(Clone, Copy)]
struct Summary {
    population: u128,
    max_state: u8,
    /// The first and last occupied column and row as left, top, right, bottom, within the node.
    edges: [u64; 4],
}

impl Summary {
    const NOTHING: Summary =
        Summary { population: 0, max_state: 0, edges: [u64::MAX, u64::MAX, 0, 0] };

    fn of(node: &Node, earlier: &[Summary]) -> Summary {
        match *node {
            Node::Leaf { bits, state, rest } => {
                let columns = bits.to_le_bytes().into_iter().fold(0, |all, row| all | row);
                let edges = [
                    columns.trailing_zeros(),
                    bits.trailing_zeros() / 8,
                    columns.ilog2(),
                    bits.ilog2() / 8,
                ];
                let own = Summary {
                    population: bits.count_ones().into(),
                    max_state: state,
                    edges: edges.map(u64::from),
                };
                own.with(earlier[rest as usize], 0, 0)
            }
            Node::Branch { level, quarters } => {
                let occupied = (0..).zip(quarters).filter(|&(_, id)| id != EMPTY);
                occupied.fold(Summary::NOTHING, |all, (quarter, id): (u64, _)| {
                    // The shift can overflow only for an oversized root that has been trimmed away,
                    // whose summary is never used.
                    let half = 1_u64.unbounded_shl(u32::from(level) - 1);
                    all.with(earlier[id as usize], half * (quarter & 1), half * (quarter >> 1))
                })
            }
        }
    }

    fn with(self, part: Summary, dx: u64, dy: u64) -> Summary {
        let ([left, top, right, bottom], edges) = (self.edges, part.edges);
        Summary {
            population: self.population.saturating_add(part.population),
            max_state: self.max_state.max(part.max_state),
            edges: [
                left.min(edges[0] + dx),
                top.min(edges[1] + dy),
                right.max(edges[2] + dx),
                bottom.max(edges[3] + dy),
            ],
        }
    }
}
