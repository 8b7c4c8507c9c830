//! Reading the cells of HashLife's tree where they lie: counting, listing and drawing them.

use foldhash::HashMap;

use super::leaves::{Leaves, read};
use super::root::Root;
use super::store::Store;
use super::table::{EMPTY, Id};
use crate::pattern::Raster;
use crate::pattern::strip::Strip;
use crate::pattern::tree::{quarter_corner, root_corner};

/// A square at its place on the plane.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub id: Id,
    pub level: u8,
    pub corner: (i128, i128),
}

/// The squares whose cells have not been listed yet. The tree must not change until it is empty.
pub(in crate::engine) struct Listing(pub(super) Vec<Placed>);

impl Listing {
    pub(super) fn of(Root { layers, level }: Root) -> Listing {
        Listing(layers.map(|id| Placed { id, level, corner: root_corner(level) }).into())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub store: &'a Store,
    pub leaves: &'a Leaves,
}

impl Reader<'_> {
    /// Adds up a value over the squares of level `unit` that are not empty. `sums` keeps the sum
    /// for each node above them.
    pub(super) fn sum(
        self,
        (id, level): (Id, u8),
        unit: u8,
        value: &impl Fn(Id) -> u128,
        sums: &mut HashMap<Id, u128>,
    ) -> u128 {
        if id == EMPTY {
            return 0;
        } else if level == unit {
            return value(id);
        } else if let Some(&sum) = sums.get(&id) {
            return sum;
        }
        let quarters = self.store.quarters(id).into_iter();
        let sum = quarters.map(|quarter| self.sum((quarter, level - 1), unit, value, sums)).sum();
        sums.insert(id, sum);
        sum
    }

    /// The population, and how many nodes had to be visited for it.
    pub(super) fn population(self, root: Root) -> (u128, usize) {
        let (value, mut sums) =
            (|id| self.leaves.population(&read(self.store, id)).into(), HashMap::default());
        let count = |id| self.sum((id, root.level), self.store.leaf_level, &value, &mut sums);
        (root.layers.map(count).iter().sum(), sums.len())
    }

    /// Adds the cells of some more leaves to `strips`, until it has so many. Gives whether any are left.
    pub(super) fn list(
        self,
        Listing(left): &mut Listing,
        strips: &mut Vec<Strip>,
        most: usize,
    ) -> bool {
        while strips.len() < most
            && let Some(square) = left.pop()
        {
            self.open(square, left, |strip| strips.push(strip));
        }
        !left.is_empty()
    }

    pub(super) fn draw(self, root: Root, raster: &mut Raster) {
        let Listing(mut left) = Listing::of(root);
        while let Some(square) = left.pop() {
            if square.id != EMPTY && raster.needs_detail(square.corner, 1 << square.level) {
                self.open(square, &mut left, |strip| raster.paint(strip));
            }
        }
    }

    /// Visits the cells of a leaf, or adds the quarters of a node to `left`.
    fn open(self, square: Placed, left: &mut Vec<Placed>, mut visit: impl FnMut(Strip)) {
        let Placed { id, level, corner: (x, top) } = square;
        if level > self.store.leaf_level {
            return left.extend(self.quarters(square).rev());
        }
        self.leaves.for_each_row(&read(self.store, id), |row, bits, state| {
            visit(Strip { x: x as i64, y: top as i64 + row as i64, bits, state });
        });
    }

    /// Those that are not empty.
    pub(super) fn quarters(self, square: Placed) -> impl DoubleEndedIterator<Item = Placed> {
        let quarters = self.store.quarters(square.id).into_iter().enumerate();
        quarters.filter(|&(_, id)| id != EMPTY).map(move |(quarter, id)| Placed {
            id,
            level: square.level - 1,
            corner: quarter_corner(square.corner, square.level, quarter),
        })
    }
}
