//! The square that holds the whole pattern, and changes to it that are no steps.

use foldhash::HashMap;

use super::leaves::{Leaves, read};
use super::store::{Layers, Maker};
use super::table::{EMPTY, Full, Id};
use crate::pattern::strip::{Strip, low_bits};

#[derive(Clone, Copy)]
pub(super) struct Root {
    pub layers: Layers,
    pub level: u8,
}

/// Some cells in one row of one leaf. The coordinates are counted from the root's centre, which
/// is at (0, 1).
struct Piece {
    x: i64,
    y: i64,
    cells: u32,
    state: u8,
}

impl Root {
    /// No root is smaller, so that one is never a leaf.
    pub(super) const EMPTY: Root = Root { layers: [EMPTY; 2], level: 6 };

    /// The same cells in a square of at least this level.
    pub(super) fn padded(mut self, maker: &mut Maker, level: u8) -> Result<Root, Full> {
        while self.level < level {
            for id in &mut self.layers {
                let mut quarters = maker.quarters(*id);
                for (at, quarter) in quarters.iter_mut().enumerate() {
                    let mut inner = [EMPTY; 4];
                    inner[3 - at] = *quarter;
                    *quarter = maker.join(self.level, inner)?;
                }
                *id = maker.join(self.level + 1, quarters)?;
            }
            self.level += 1;
        }
        Ok(self)
    }

    /// The same cells in the smallest root.
    pub(super) fn trimmed(mut self, maker: &mut Maker) -> Result<Root, Full> {
        while self.level > Root::EMPTY.level {
            let mut inner = self.layers.map(|id| maker.quarters(id).map(|id| maker.quarters(id)));
            let middles = inner.each_mut().map(|inner| {
                std::array::from_fn(|quarter| std::mem::take(&mut inner[quarter][3 - quarter]))
            });
            if inner != [[[EMPTY; 4]; 4]; 2] {
                break;
            }
            self.level -= 1;
            self.layers =
                [maker.join(self.level, middles[0])?, maker.join(self.level, middles[1])?];
        }
        Ok(self)
    }

    /// The same cells, all in the first layer.
    pub(super) fn merged(self, maker: &mut Maker, leaves: &Leaves) -> Result<Root, Full> {
        let id = merge(maker, leaves, self.layers, self.level, &mut HashMap::default())?;
        Ok(Root { layers: [id, EMPTY], ..self })
    }

    /// The root with the cells of these strips set.
    pub(super) fn painted(
        self,
        maker: &mut Maker,
        leaves: &Leaves,
        strips: &[Strip],
    ) -> Result<Root, Full> {
        let (side, mut pieces, mut reach) = (1 << maker.leaf_level, Vec::new(), 0);
        for &Strip { x, y, bits, state } in strips {
            let (mut x, y, mut bits) = (x & -side, y - 1, u128::from(bits) << (x & (side - 1)));
            while bits != 0 {
                let cells = (bits as u64 & low_bits(side as u32)) as u32;
                if cells != 0 {
                    pieces.push(Piece { x, y, cells, state });
                    reach |= x.max(!x) | y.max(!y);
                }
                (x, bits) = (x + side, bits >> side);
            }
        }
        let Root { layers: [first, second], level } =
            self.padded(maker, (65 - reach.leading_zeros()) as u8)?;
        let first = paint(maker, leaves, (first, level), true, &mut pieces)?;
        if second == EMPTY {
            return Ok(Root { layers: [first, second], level });
        }
        pieces.iter_mut().for_each(|piece| piece.state = 0);
        Ok(Root {
            layers: [first, paint(maker, leaves, (second, level), true, &mut pieces)?],
            level,
        })
    }
}

/// A square with some pieces that lie in it set.
fn paint(
    maker: &mut Maker,
    leaves: &Leaves,
    (id, level): (Id, u8),
    is_root: bool,
    pieces: &mut [Piece],
) -> Result<Id, Full> {
    if level == maker.leaf_level {
        let mut leaf = read(maker, id);
        for &mut Piece { y, cells, state, .. } in pieces {
            leaves.paint(&mut leaf, y.rem_euclid(1 << level) as usize, cells, state);
        }
        return maker.make_leaf(&leaf[..leaves.words()]);
    }
    // At the root the bit that tells the halves apart is the sign, which is set in the first half.
    let half = |at: i64| (at >> (level - 1).min(63) & 1) as usize ^ usize::from(is_root);
    let quarter_of = |piece: &Piece| 2 * half(piece.y) + half(piece.x);
    pieces.sort_unstable_by_key(quarter_of);
    let mut quarters = maker.quarters(id);
    for pieces in pieces.chunk_by_mut(|a, b| quarter_of(a) == quarter_of(b)) {
        let quarter = &mut quarters[quarter_of(&pieces[0])];
        *quarter = paint(maker, leaves, (*quarter, level - 1), false, pieces)?;
    }
    maker.join(level, quarters)
}

fn merge(
    maker: &mut Maker,
    leaves: &Leaves,
    layers @ [first, second]: Layers,
    level: u8,
    merged: &mut HashMap<Layers, Id>,
) -> Result<Id, Full> {
    if first == EMPTY || second == EMPTY {
        return Ok(first | second);
    } else if level == maker.leaf_level {
        let mut leaf = read(maker, first);
        leaf.iter_mut().zip(maker.leaf(second)).for_each(|(all, more)| *all |= more);
        return maker.make_leaf(&leaf[..leaves.words()]);
    } else if let Some(&id) = merged.get(&layers) {
        return Ok(id);
    }
    let mut quarters = [EMPTY; 4];
    for (id, layers) in quarters.iter_mut().zip(maker.quarters_of_both(layers)) {
        *id = merge(maker, leaves, layers, level - 1, merged)?;
    }
    let id = maker.join(level, quarters)?;
    merged.insert(layers, id);
    Ok(id)
}
