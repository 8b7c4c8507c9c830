//! The kernel that tiles and HashLife share: some generations of a 64 x 64 square of cells.
//!
//! A row of cells is a `u64`, with the leftmost cell in the lowest bit, and a vector register holds
//! several rows. Shifting a row lines each cell up with a neighbour, so a few bitwise adders count
//! the neighbours of every cell in the register at once:
//!
//! ```text
//!   row << 1 ─┐                     sums of the row above ─┐
//!   row      ─┼─ full adder ─ sums ────────────────────────┼─ two full adders ─ total ─ rule
//!   row >> 1 ─┘                     sums of the row below ─┘
//! ```
//!
//! Nothing is known beyond the square, so after `n` generations only the cells at least `n` from
//! its edge are right. The engines overlap their squares by that much.
//!
//! A cell's state is spread over planes. Plane 0 has the live cells. Under Generations the others
//! count a dying cell's age in binary; under History they are the higher bits of its state.

mod circuit;
mod inputs;
mod logic;
pub(super) mod vector;

use std::cell::RefCell;
use std::sync::Arc;

use logic::{Logic, three_rows};
use vector::{Backend, Job, SELECT, Vector};

use crate::rule::table::{Table, bit_at};
use crate::rule::{Automaton, Family};

/// The live cells, and up to eight bits of age.
pub(super) const MAX_PLANES: usize = 9;

/// The rows that are skipped together where they are blank.
const BAND: usize = 8;

/// One bit of each cell of a square.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Plane(pub [u64; 64]);

impl Plane {
    const BLANK: Plane = Plane([0; 64]);

    #[inline(always)]
    pub(super) fn get<V: Vector>(&self, index: usize) -> V {
        V::load(&self.0[index * V::LANES..])
    }

    #[inline(always)]
    pub(super) fn set<V: Vector>(&mut self, index: usize, rows: V) {
        rows.store(&mut self.0[index * V::LANES..]);
    }

    /// Fills `vectors` with the rows from `top` on.
    #[inline(always)]
    fn load<V: Vector>(&self, top: usize, vectors: &mut [V]) {
        let rows = &self.0[top..top + vectors.len() * V::LANES];
        for (index, vector) in vectors.iter_mut().enumerate() {
            *vector = V::load(&rows[index * V::LANES..]);
        }
    }

    #[inline(always)]
    fn store<V: Vector>(&mut self, top: usize, vectors: &[V]) {
        let rows = &mut self.0[top..top + vectors.len() * V::LANES];
        for (index, vector) in vectors.iter().enumerate() {
            vector.store(&mut rows[index * V::LANES..]);
        }
    }

    /// A bit for each band of rows that has a cell in it.
    #[inline(always)]
    fn occupied_bands<V: Vector>(&self) -> u32 {
        let mut bands = 0;
        for band in 0..64 / BAND {
            let mut rows = V::splat(0);
            for index in 0..BAND / V::LANES {
                rows = rows.or(self.get(band * BAND / V::LANES + index));
            }
            bands |= u32::from(rows.any()) << band;
        }
        bands
    }
}

/// The square that one thread is working on, and its scratch space.
pub(super) struct Workspace {
    pub planes: Vec<Plane>,
    signals: Vec<Plane>,
}

/// A rule, compiled.
#[derive(Clone)]
pub(super) struct Kernel {
    /// For even and for odd generations.
    logic: [Arc<Logic>; 2],
    family: Family,
    neighbours: u16,
    pub alternates: bool,
    pub planes: usize,
    pub backend: Backend,
}

/// Analysis starts many small universes under one rule, and compiling it can take milliseconds.
fn compiled(table: Table) -> Arc<Logic> {
    thread_local!(static RECENT: RefCell<Vec<(Table, Arc<Logic>)>> = const { RefCell::new(Vec::new()) });
    RECENT.with_borrow_mut(|recent| {
        if let Some((_, logic)) = recent.iter().find(|(known, _)| *known == table) {
            return Arc::clone(logic);
        }
        recent.truncate(7);
        recent.insert(0, (table, Arc::new(Logic::new(table))));
        Arc::clone(&recent[0].1)
    })
}

impl Kernel {
    pub(super) fn new(automaton: &Automaton, backend: Backend) -> Kernel {
        let planes = match automaton.family {
            Family::TwoState | Family::Generations(2) => 1,
            Family::Generations(states) => 2 + (states - 2).ilog2() as usize,
            Family::History => 3,
        };
        Kernel {
            logic: automaton.phases.map(compiled),
            family: automaton.family,
            neighbours: automaton.neighbours.mask(),
            alternates: automaton.alternates(),
            planes,
            backend,
        }
    }

    pub(super) fn workspace(&self) -> Workspace {
        let mut signals = vec![Plane::BLANK; self.logic[0].signals().max(self.logic[1].signals())];
        if let Some(constant_one) = signals.get_mut(1) {
            *constant_one = Plane([!0; 64]);
        }
        Workspace { planes: vec![Plane::BLANK; self.planes], signals }
    }

    /// The work of filling a square, advancing it and reading it back.
    pub(super) fn work(&self, generations: u32) -> u64 {
        let planes = self.planes as u64;
        25 * planes + u64::from(generations) * (self.logic[0].work() + 7 * (planes - 1))
    }

    /// A state's bit in each plane.
    pub(super) fn encode(&self, state: u8) -> u16 {
        match (self.family, u16::from(state)) {
            (Family::Generations(_), state @ 2..) => (state - 1) << 1,
            (_, state) => state,
        }
    }

    /// Splits one word of each plane into `(state, cells)`.
    pub(super) fn layers(&self, word: impl Fn(usize) -> u64) -> impl Iterator<Item = (u8, u64)> {
        let mut left = (0..self.planes).fold(0, |all, plane| all | word(plane));
        std::iter::from_fn(move || {
            let first = (left != 0).then(|| left.trailing_zeros())?;
            let (code, cells) =
                (0..self.planes).fold((0_u16, left), |(code, cells), plane| match word(plane) {
                    bits if bits >> first & 1 == 1 => (code | 1 << plane, cells & bits),
                    bits => (code, cells & !bits),
                });
            left &= !cells;
            let is_age = matches!(self.family, Family::Generations(_)) && code > 1;
            Some((if is_age { (code >> 1) + 1 } else { code } as u8, cells))
        })
    }

    /// Advances the workspace's square from a generation that is `odd` or not.
    #[inline(always)]
    pub(super) fn evolve(&self, workspace: &mut Workspace, generations: u32, odd: bool) {
        self.backend.run(Evolve { kernel: self, workspace, generations, odd });
    }
}

struct Evolve<'a> {
    kernel: &'a Kernel,
    workspace: &'a mut Workspace,
    generations: u32,
    odd: bool,
}

impl Job for Evolve<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Evolve { kernel, workspace: Workspace { planes, signals }, generations, odd } = self;
        let mut lives = V::blank_square();
        // With one plane and one table, the cells stay in registers throughout.
        let in_one_go = kernel.planes == 1 && !kernel.alternates;
        if in_one_go && generations as usize <= BAND {
            // A lone glider, the commonest thing that stays awake, needs only half of the rows.
            let bands = planes[0].occupied_bands::<V>();
            let first = bands.trailing_zeros().saturating_sub(1).min(4);
            if bands == 0 {
                return;
            } else if first == 4 || bands >> (first + 3) == 0 {
                let (top, half) = (first as usize * BAND, &mut lives.as_mut()[..32 / V::LANES]);
                planes[0].load(top, half);
                kernel.logic[0].apply(half, generations, signals);
                return planes[0].store(top, half);
            }
        }
        let (rounds, each) = if in_one_go { (1, generations) } else { (generations, 1) };
        for round in 0..rounds {
            planes[0].load(0, lives.as_mut());
            kernel.logic[usize::from(odd ^ (round % 2 == 1))].apply(lives.as_mut(), each, signals);
            match kernel.family {
                Family::Generations(states @ 3..) => age::<V>(planes, &lives, states),
                Family::History => mark::<V>(planes, &lives, kernel.neighbours),
                _ => planes[0].store(0, lives.as_ref()),
            }
        }
    }
}

#[inline(always)]
fn and_not<V: Vector>(cells: V, excluded: V) -> V {
    cells.and(excluded.xor(V::splat(!0)))
}

/// Finishes a generation under Generations, given where the table says that a cell lives.
#[inline(always)]
fn age<V: Vector>(planes: &mut [Plane], lives: &V::Square, states: u16) {
    let [alive, ages @ ..] = planes else { return };
    let (mut dying, mut oldest) = (V::blank_square(), V::blank_square());
    oldest.as_mut().fill(V::splat(!0));
    for (bit, plane) in ages.iter().enumerate() {
        let differs = V::splat(if (states - 2) >> bit & 1 == 1 { 0 } else { !0 });
        for index in 0..64 / V::LANES {
            dying.as_mut()[index] = dying.as_ref()[index].or(plane.get(index));
            oldest.as_mut()[index] = oldest.as_ref()[index].and(differs.xor(plane.get(index)));
        }
    }
    // One is added to the age of every cell that is dying or has just stopped living.
    let mut carry = dying;
    for (index, carry) in carry.as_mut().iter_mut().enumerate() {
        let (lives, dying) = (lives.as_ref()[index], *carry);
        *carry = dying.or(and_not(alive.get(index), lives));
        alive.set(index, and_not(lives, dying));
    }
    for plane in ages {
        for (index, carry) in carry.as_mut().iter_mut().enumerate() {
            let bit: V = plane.get(index);
            plane.set(index, and_not(bit.xor(*carry), oldest.as_ref()[index]));
            *carry = carry.and(bit);
        }
    }
}

/// Finishes a generation under History, given where the table says that a cell lives.
#[inline(always)]
fn mark<V: Vector>(planes: &mut [Plane], lives: &V::Square, neighbours: u16) {
    let [ones, twos, fours] = planes else { return };
    let mut walls = V::blank_square();
    for (index, walls) in walls.as_mut().iter_mut().enumerate() {
        *walls = twos.get::<V>(index).and(fours.get(index));
    }
    for index in 0..64 / V::LANES {
        let mut walled = V::splat(0);
        for (dy, rows) in (-1..).zip(three_rows(walls.as_ref(), index)) {
            for (dx, cells) in (-1..).zip([rows.shl(1), rows, rows.shr(1)]) {
                walled = walled.or(cells.and(V::splat(if neighbours & bit_at(dx, dy) != 0 {
                    !0
                } else {
                    0
                })));
            }
        }
        let (alive, two, four): (V, V, V) = (ones.get(index), twos.get(index), fours.get(index));
        let wall = walls.as_ref()[index];
        let lives = and_not(lives.as_ref()[index], alive.and(walled).or(wall));
        let marked = four.or(alive.and(two));
        let starter = alive.and(four);
        ones.set(index, lives);
        twos.set(
            index,
            V::ternary::<SELECT>(
                lives,
                and_not(marked, starter),
                and_not(alive.or(two), marked).or(wall),
            ),
        );
        fours.set(index, V::ternary::<SELECT>(lives, starter, marked));
    }
}
