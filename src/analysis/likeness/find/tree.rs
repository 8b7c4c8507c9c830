//! Looking for forms in a quadtree, without listing its cells.
//!
//! A match whose top left corner is in one square lies within that square and the three to its east
//! and south, if the squares are large enough. So the work is done once for each distinct such
//! *block* of four, and a large block has matches only if one of four smaller ones has.

use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::form::Form;
use super::rows::{self, Hit};
use crate::error::Result;
use crate::pattern::rows::RowsBuilder;
use crate::pattern::strip::Strip;
use crate::pattern::tree::{EMPTY, LEAF_LEVEL, NodeId, Tree, quarter_corner, root_corner};

/// Four squares of one level, in row order.
type Block = [NodeId; 4];

/// Gives the hits one by one, as there may be more than could ever be listed.
pub(super) struct TreeHits<'a> {
    forms: &'a [Form],
    tree: Arc<Tree>,
    /// The level at which cells are listed.
    base: u8,
    /// The hits in each block of that level, from its corner.
    listed: HashMap<Block, Rc<[Hit]>>,
    /// Whether each larger block has any.
    has_hits: HashMap<Block, bool>,
    /// The blocks that are still to be gone through, with their levels and corners.
    stack: Vec<(Block, u8, (i128, i128))>,
    pending: Vec<Hit>,
}

impl<'a> TreeHits<'a> {
    /// `None` if a form is as large as the tree.
    pub(super) fn new(forms: &'a [Form], tree: Arc<Tree>) -> Option<TreeHits<'a>> {
        let side = forms.iter().map(|form| form.bounds.width.max(form.bounds.height)).max()?;
        let base = side.checked_add(2)?.checked_next_power_of_two()?.ilog2().max(6) as u8;
        let ((x, y), length) = (root_corner(tree.level), 1_i128 << tree.level);
        let around = |quarter: usize| {
            let mut block = [EMPTY; 4];
            block[quarter] = tree.root;
            (
                block,
                tree.level,
                (x - length * (quarter as i128 & 1), y - length * (quarter as i128 >> 1)),
            )
        };
        let (stack, listed, has_hits) =
            ((0..4).map(around).collect(), HashMap::default(), HashMap::default());
        (base < tree.level).then_some(TreeHits {
            forms,
            tree,
            base,
            listed,
            has_hits,
            stack,
            pending: Vec::new(),
        })
    }

    /// The four blocks of the next level down that start in a block's first square.
    fn smaller(&self, block: Block) -> [Block; 4] {
        let [nw, ne, sw, se] = block.map(|id| self.tree.quarters(id));
        [
            nw,
            [nw[1], ne[0], nw[3], ne[2]],
            [nw[2], nw[3], sw[0], sw[1]],
            [nw[3], ne[2], sw[1], se[0]],
        ]
    }

    fn is_worth_entering(&mut self, block: Block, level: u8) -> Result<bool> {
        if block == [EMPTY; 4] {
            return Ok(false);
        } else if level == self.base {
            return Ok(!self.hits_in(block)?.is_empty());
        } else if let Some(&known) = self.has_hits.get(&block) {
            return Ok(known);
        }
        let mut has_hits = false;
        for smaller in self.smaller(block) {
            has_hits = has_hits || self.is_worth_entering(smaller, level - 1)?;
        }
        self.has_hits.insert(block, has_hits);
        Ok(has_hits)
    }

    fn hits_in(&mut self, block: Block) -> Result<Rc<[Hit]>> {
        if let Some(hits) = self.listed.get(&block) {
            return Ok(Rc::clone(hits));
        }
        let (side, mut strips) = (1_i64 << self.base, Vec::new());
        // A match that starts in the first square ends this far into the others at most.
        let end = side
            + self.forms.iter().map(|it| it.bounds.width.max(it.bounds.height)).max().unwrap_or(0)
                as i64;
        for (quarter, id) in block.into_iter().enumerate() {
            self.list(
                id,
                self.base,
                quarter_corner((0, 0), self.base + 1, quarter),
                end,
                &mut strips,
            );
        }
        let mut cells = RowsBuilder::unlimited();
        strips.into_iter().try_for_each(|strip| cells.push(strip))?;
        let mut hits = rows::hits(self.forms, &cells.finish()?.into())?;
        // Its neighbours must be in the block too, so a match starts a cell in.
        hits.retain(|&(form, (dx, dy))| {
            let bounds = self.forms[form].bounds;
            (1..=side).contains(&bounds.x.wrapping_add(dx))
                && (1..=side).contains(&bounds.y.wrapping_add(dy))
        });
        Ok(Rc::clone(self.listed.entry(block).or_insert(hits.into())))
    }

    /// Lists the cells of a square, at least up to the row and column `end`.
    fn list(&self, id: NodeId, level: u8, corner: (i128, i128), end: i64, strips: &mut Vec<Strip>) {
        if id == EMPTY || corner.0.max(corner.1) > end.into() {
        } else if level > LEAF_LEVEL {
            for (quarter, id) in self.tree.quarters(id).into_iter().enumerate() {
                self.list(id, level - 1, quarter_corner(corner, level, quarter), end, strips);
            }
        } else {
            for (state, bits) in self.tree.layers(id) {
                let rows =
                    (corner.1 as i64..).zip(bits.to_le_bytes()).filter(|&(_, bits)| bits != 0);
                strips.extend(rows.map(|(y, bits)| Strip {
                    x: corner.0 as i64,
                    y,
                    bits: bits.into(),
                    state,
                }));
            }
        }
    }

    fn refill(&mut self) -> Result<()> {
        while self.pending.is_empty()
            && let Some((block, level, corner)) = self.stack.pop()
        {
            if !self.is_worth_entering(block, level)? {
            } else if level == self.base {
                let moved = |&(form, (dx, dy)): &Hit| {
                    (form, (dx.wrapping_add(corner.0 as i64), dy.wrapping_add(corner.1 as i64)))
                };
                self.pending = self.hits_in(block)?.iter().rev().map(moved).collect();
            } else {
                let smaller = self.smaller(block).into_iter().enumerate().rev();
                self.stack.extend(
                    smaller.map(|(quarter, it)| {
                        (it, level - 1, quarter_corner(corner, level, quarter))
                    }),
                );
            }
        }
        Ok(())
    }
}

impl Iterator for TreeHits<'_> {
    type Item = Result<Hit>;

    fn next(&mut self) -> Option<Result<Hit>> {
        self.refill().map(|()| self.pending.pop()).transpose()
    }
}
