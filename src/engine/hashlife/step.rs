//! The recursion: the middle of a square, some generations on.

use super::store::{EMPTY, Id, LEAF_LEVEL, Sheet, Store};
use crate::engine::kernel::vector::{Job, SELECT, Vector};
use crate::engine::kernel::{Kernel, MAX_PLANES, Workspace};

/// The work of finding the dozen nodes that one result needs.
const NODE_WORK: u64 = 200;
const LEAF_WORK: u64 = 50;

/// Why a step was given up. Its results so far are remembered, so the next try gets further.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Halt {
    OutOfWork,
    OutOfMemory,
}

/// One step of 2^`exponent` generations.
pub(super) struct Step<'a> {
    pub store: &'a mut Store,
    pub kernel: &'a Kernel,
    pub workspace: &'a mut Workspace,
    pub exponent: u8,
    /// Whether it starts at an odd generation of a rule to which that matters. Every part of a
    /// step of two or more then does too.
    pub odd: bool,
    pub work: u64,
    pub max_work: u64,
    pub max_memory: u64,
}

impl Step<'_> {
    /// The middle half of a node after this step, or after a quarter of its side if that is less.
    #[inline(always)]
    pub(super) fn result(&mut self, id: Id, level: u8) -> Result<Id, Halt> {
        let step = self.exponent.min(level - 2) | u8::from(self.odd) << 7;
        let node = self.store.node(id);
        if node.step == step || id == EMPTY {
            return Ok(node.result);
        }
        let result = self.compute(node.quarters, level)?;
        self.store.remember(id, step, result);
        Ok(result)
    }

    fn compute(&mut self, quarters: [Id; 4], level: u8) -> Result<Id, Halt> {
        if level == LEAF_LEVEL + 1 {
            return Ok(self.leaf_result(quarters, 1 << self.exponent.min(level - 2)));
        }
        if self.work >= self.max_work {
            return Err(Halt::OutOfWork);
        }
        if self.store.bytes() > self.max_memory {
            return Err(Halt::OutOfMemory);
        }
        self.work += NODE_WORK;
        // Nine overlapping squares of half the side. Finding them all before looking into any lets
        // their cache misses overlap.
        let [nw, ne, sw, se] = quarters.map(|id| self.store.quarters(id));
        let mut nine = [
            quarters[0],
            self.store.join(level - 1, [nw[1], ne[0], nw[3], ne[2]]),
            quarters[1],
            self.store.join(level - 1, [nw[2], nw[3], sw[0], sw[1]]),
            self.store.join(level - 1, [nw[3], ne[2], sw[1], se[0]]),
            self.store.join(level - 1, [ne[2], ne[3], se[0], se[1]]),
            quarters[2],
            self.store.join(level - 1, [sw[1], se[0], sw[3], se[2]]),
            quarters[3],
        ];
        for id in &mut nine {
            *id = self.result(*id, level - 1)?;
        }
        let groups = [0, 1, 3, 4].map(|at| [nine[at], nine[at + 1], nine[at + 3], nine[at + 4]]);
        let mut four = [EMPTY; 4];
        if self.exponent >= level - 2 {
            for (id, group) in four.iter_mut().zip(groups) {
                *id = self.store.join(level - 1, group);
            }
            for id in &mut four {
                *id = self.result(*id, level - 1)?;
            }
        } else {
            four = groups.map(|group| self.middle(group, level - 1));
        }
        Ok(self.store.join(level - 1, four))
    }

    /// The middle half of the square of this level that has these quarters, as it is.
    fn middle(&mut self, quarters: [Id; 4], level: u8) -> Id {
        if level == LEAF_LEVEL + 1 {
            return self.leaf_result(quarters, 0);
        }
        let inner =
            std::array::from_fn(|quarter| self.store.quarters(quarters[quarter])[3 - quarter]);
        self.store.join(level - 1, inner)
    }

    fn leaf_result(&mut self, leaves: [Id; 4], generations: u32) -> Id {
        if leaves == [EMPTY; 4] {
            return EMPTY;
        }
        self.work += LEAF_WORK + self.kernel.work(generations);
        self.kernel.backend.run(LeafResult { step: self, leaves, generations })
    }
}

struct LeafResult<'a, 'b> {
    step: &'a mut Step<'b>,
    leaves: [Id; 4],
    generations: u32,
}

impl Job for LeafResult<'_, '_> {
    type Output = Id;

    #[inline(always)]
    fn run<V: Vector>(self) -> Id {
        let LeafResult { step: Step { store, kernel, workspace, odd, .. }, leaves, generations } =
            self;
        let (low, sixteen) = (V::splat(0xffff_ffff), 16 / V::LANES);
        for (plane, square) in workspace.planes.iter_mut().enumerate() {
            for half in 0..2 {
                let (west, east) = (
                    &store.sheets(leaves[2 * half])[plane],
                    &store.sheets(leaves[2 * half + 1])[plane],
                );
                for index in 0..sixteen {
                    let (west, east) = (
                        V::load(&west.0[index * V::LANES..]),
                        V::load(&east.0[index * V::LANES..]),
                    );
                    square.set(
                        2 * half * sixteen + index,
                        V::ternary::<SELECT>(low, west, east.shl(32)),
                    );
                    square.set(
                        (2 * half + 1) * sixteen + index,
                        V::ternary::<SELECT>(low, west.shr(32), east),
                    );
                }
            }
        }
        kernel.evolve::<V>(workspace, generations, *odd);
        let mut sheets = [Sheet::BLANK; MAX_PLANES];
        for (sheet, square) in sheets.iter_mut().zip(&workspace.planes) {
            for index in 0..sixteen {
                let (upper, lower): (V, V) =
                    (square.get(sixteen + index), square.get(2 * sixteen + index));
                V::ternary::<SELECT>(low, upper.shr(16), lower.shl(16))
                    .store(&mut sheet.0[index * V::LANES..]);
            }
        }
        store.leaf(&sheets[..kernel.planes])
    }
}
