//! The lanes that a square's cells lie on, and whether two layers' lanes come near each other.
//!
//! A lane is a line along which ships fly. Across a square of side `s` they are numbered from 0 to
//! `2s`: by `x - y + s` or `x + y` along the diagonals, and by `2x` or `2y` along the axes. A set of
//! lanes is a binary tree whose nodes lie in the store, so equal sets have equal ids. At the bottom,
//! the id of a set of 32 lanes is simply a bit for each.

use super::super::leaves::read;
use super::super::squares::place;
use super::super::step::{Halt, Step};
use super::super::store::{Layers, Maker, Store};
use super::super::table::{EMPTY, Full, Id};
use super::LOOK_WORK;
use crate::pattern::strip::ones;

/// The level given to the nodes of these trees.
const LANES: u8 = 255;
/// A set of 2 to this power lanes is a word.
const WORD: u8 = 5;

/// Between two of its moves a ship can stray by three cells from where it was, and two cells affect
/// each other from two apart. Eight cells are at most this many lanes.
const REACH: u32 = 16;

/// For each forward direction, by how many halves of a square's side the lanes of its four quarters
/// are numbered higher in it than in themselves.
const OFFSETS: [[usize; 4]; 4] = [[1, 2, 0, 1], [0, 1, 1, 2], [0, 2, 0, 2], [0, 0, 2, 2]];

impl Step<'_> {
    /// Whether two layers that fly in this direction and against it can ever affect each other.
    pub(super) fn may_meet(&mut self, layers: Layers, level: u8, way: usize) -> Result<bool, Halt> {
        let lanes = [self.lanes(layers[0], level, way)?, self.lanes(layers[1], level, way)?];
        Ok(are_near(&self.maker, level + 1, lanes))
    }

    /// The lanes of a square. Its notes keep them for one direction: bits 13 to 15 say which,
    /// counted from 1, and the set is above them.
    fn lanes(&mut self, id: Id, level: u8, way: usize) -> Result<Id, Halt> {
        let store = self.maker.store;
        if id == EMPTY {
            return Ok(EMPTY);
        } else if level == store.leaf_level {
            let lanes = lanes_of_leaf(&read(store, id), way);
            return Ok(join(&mut self.maker, [lanes as Id, (lanes >> 32) as Id])?);
        }
        let (node, mark) = (store.node(id), way as u64 + 1);
        let notes = node.notes();
        if notes >> 13 & 7 == mark {
            return Ok((notes >> 16) as Id);
        }
        let mut parts = [EMPTY; 4];
        for (quarter, offset) in node.quarters().into_iter().zip(OFFSETS[way]) {
            let halves = halves(store, self.lanes(quarter, level - 1, way)?);
            for (part, half) in parts[offset..].iter_mut().zip(halves) {
                *part = union(&mut self.maker, level - 1, [*part, half])?;
            }
        }
        let [a, b, c, d] = parts;
        let halves = [join(&mut self.maker, [a, b])?, join(&mut self.maker, [c, d])?];
        let lanes = join(&mut self.maker, halves)?;
        node.set_notes(notes & 0x1fff | mark << 13 | u64::from(lanes) << 16);
        self.spend(LOOK_WORK).map(|()| lanes)
    }
}

fn lanes_of_leaf(leaf: &[u64], way: usize) -> u64 {
    (0..32).fold(0, |lanes, y| {
        let (word, first) = place(0, y);
        let row = leaf[word] >> first & 0xffff_ffff;
        lanes
            | match way {
                0 => row << (32 - y),
                1 => row << y,
                2 => ones(row).fold(0, |lanes, x| lanes | 1 << (2 * x)),
                _ => u64::from(row != 0) << (2 * y),
            }
    })
}

fn halves(store: &Store, set: Id) -> [Id; 2] {
    let [low, high, ..] = store.quarters(set);
    [low, high]
}

fn join(maker: &mut Maker, [low, high]: [Id; 2]) -> Result<Id, Full> {
    maker.join(LANES, [low, high, EMPTY, EMPTY])
}

/// The union of two sets of 2^`level` lanes.
fn union(maker: &mut Maker, level: u8, [a, b]: [Id; 2]) -> Result<Id, Full> {
    if level == WORD || a == b || a == EMPTY || b == EMPTY {
        return Ok(a | b);
    }
    let (a, b) = (halves(maker, a), halves(maker, b));
    let halves = [union(maker, level - 1, [a[0], b[0]])?, union(maker, level - 1, [a[1], b[1]])?];
    join(maker, halves)
}

/// Whether a lane of one set is within [`REACH`] of a lane of the other.
fn are_near(store: &Store, level: u8, [a, b]: [Id; 2]) -> bool {
    if a == EMPTY || b == EMPTY {
        return false;
    } else if level == WORD {
        return (0..=REACH).any(|gap| a << gap & b != 0 || b << gap & a != 0);
    }
    let (a, b, level) = (halves(store, a), halves(store, b), level - 1);
    // The words on the two sides of the middle, where the first set's are the lower.
    let meet_in_the_middle = |low, high| {
        let word = |set, half: usize| (WORD..level).fold(set, |set, _| halves(store, set)[half]);
        word(low, 1).leading_zeros() + word(high, 0).trailing_zeros() < REACH
    };
    are_near(store, level, [a[0], b[0]])
        || are_near(store, level, [a[1], b[1]])
        || meet_in_the_middle(a[0], b[1])
        || meet_in_the_middle(b[0], a[1])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn only(maker: &mut Maker, level: u8, lane: u32) -> Id {
        if level == WORD {
            return 1 << (lane % 32);
        }
        let mut halves = [EMPTY; 2];
        halves[(lane >> (level - 1) & 1) as usize] = only(maker, level - 1, lane);
        join(maker, halves).ok().unwrap()
    }

    #[test]
    fn lanes_are_near_across_any_seam_of_the_tree() {
        let store = Store::new(5, 16).unwrap();
        let mut maker = Maker::new(&store);
        for (a, b) in (0..256).flat_map(|a| (0..256).map(move |b| (a, b))) {
            let sets = [a, b].map(|lane| only(&mut maker, 8, lane));
            assert_eq!(are_near(&store, 8, sets), a.abs_diff(b) <= REACH, "{a} and {b}");
        }
    }
}
