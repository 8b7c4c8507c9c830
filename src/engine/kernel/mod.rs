//! The kernel that tiles and HashLife share. It advances a 64 x 64 square by a few generations.
//!
//! A row of cells is a `u64`, with the leftmost cell in the lowest bit, and a vector register holds
//! several rows. Shifting a row lines each cell up with a neighbour, so a circuit of bitwise gates
//! decides every cell in the register at once. [`life`] has the circuit for Life. Any other
//! two-state table gets a [`circuit`] of its own, which becomes a [`program`] in machine code.
//!
//! The rows are dealt out so that each lane holds consecutive ones: with eight lanes, the first
//! vector has rows 0, 8, 16 and so on, and the second 1, 9, 17. The rows above a vector are then
//! simply the vector before it, and only the first and last need their lanes moved.
//!
//! Nothing is known beyond the square, so after `n` generations only the cells at least `n` from
//! its edge are right. The engines overlap their squares by that much.
//!
//! A cell's state is spread over bit planes. Plane 0 has the live cells. Under Generations the
//! other planes count a dying cell's age in binary; under History they are the higher bits of its
//! state. Under a rule table the planes are simply the bits of the state, and [`memo`] steps them.

pub(super) mod bytes;
mod circuit;
pub(super) mod cpu;
mod life;
pub(super) mod memo;
mod plane;
mod program;

use std::sync::Arc;

use circuit::first_circuit;
use cpu::{Backend, Job, Vector};
pub(super) use life::advance_side_by_side;
use memo::Memo;
pub(super) use plane::{Plane, deal, gather};
use program::{Program, Recipe};

use crate::rule::table::Table;
use crate::rule::{Bits, Family, Lookup};

/// One plane for the live cells, and up to eight for the bits of a dying cell's age.
pub(super) const MAX_PLANES: usize = 9;

/// Where the rows to advance come from, and where they go.
pub(super) trait Window {
    fn fill<V: Vector>(&self, plane: usize, rows: &mut [V]);
    fn take<V: Vector>(&mut self, plane: usize, rows: &[V]);
}

impl Window for [Plane] {
    #[inline(always)]
    fn fill<V: Vector>(&self, plane: usize, rows: &mut [V]) {
        self[plane].load(rows);
    }

    #[inline(always)]
    fn take<V: Vector>(&mut self, plane: usize, rows: &[V]) {
        self[plane].store(rows);
    }
}

/// One thread's scratch space.
pub(super) struct Workspace {
    /// Those of the cells come first.
    planes: Vec<Plane>,
    /// The work of the [`Memo`] since this was last taken, which depends on the cells.
    pub memo_work: u64,
}

/// A rule that looks at nine cells, compiled.
#[derive(Clone)]
pub(super) struct Kernel {
    method: Method,
    pub alternates: bool,
    pub planes: usize,
    /// Whether the planes above the first count a dying cell's age.
    has_ages: bool,
    /// The work of a generation on a square, without that of a [`Memo`].
    generation_work: u64,
    pub backend: Backend,
}

#[derive(Clone)]
enum Method {
    Life,
    Program(Arc<Program>),
    /// The planes hold the bits of each state, and the cells are stepped one by one.
    Memo(Arc<Memo>),
}

impl Kernel {
    pub(super) fn of_bits(bits: &Bits, family: Family, backend: Backend) -> Kernel {
        let planes = match family {
            Family::Generations(states @ 3..) => 2 + (states - 2).ilog2() as usize,
            Family::History => 3,
            _ => 1,
        };
        let (alternates, neighbours) = (bits.alternates(), bits.neighbours.mask());
        let (method, generation_work) = if planes == 1 && bits.phases == [Table::life(); 2] {
            (Method::Life, 8)
        } else {
            let tables = bits.phases[..=usize::from(alternates)].iter();
            let circuits: Vec<_> = tables.copied().map(first_circuit).collect();
            let recipe = |circuit| Recipe { circuit, family, neighbours, planes };
            let program = Program::new(&circuits.iter().map(recipe).collect::<Vec<_>>(), backend);
            let work = (circuits[0].cost() + 8 * (planes - 1)) as u64;
            (Method::Program(program.into()), work)
        };
        let has_ages = matches!(family, Family::Generations(_));
        Kernel { method, alternates, planes, has_ages, generation_work, backend }
    }

    pub(super) fn of_lookup(lookup: &Arc<Lookup>, backend: Backend) -> Kernel {
        let planes = 1 + (lookup.states - 1).ilog2() as usize;
        let method = Method::Memo(Memo::new(lookup, backend).into());
        Kernel { method, alternates: false, planes, has_ages: false, generation_work: 100, backend }
    }

    /// What steps the cells, if that is done one by one.
    pub(super) fn memo(&self) -> Option<&Arc<Memo>> {
        if let Method::Memo(memo) = &self.method { Some(memo) } else { None }
    }

    pub(super) fn workspace(&self) -> Workspace {
        let planes = match &self.method {
            Method::Program(program) => program.planes().max(self.planes),
            _ => self.planes,
        };
        Workspace { planes: vec![Plane::BLANK; planes], memo_work: 0 }
    }

    /// The work of advancing so many windows of so many rows in all, without that of a [`Memo`].
    pub(super) fn work(&self, windows: u64, rows: u64, generations: u32) -> u64 {
        let plane_work = if self.memo().is_some() { 128 } else { 4 } * self.planes as u64;
        // Rounding once for each 16 rows makes the sum the same, however the windows are shared out.
        12 * windows + rows / 16 * (plane_work + self.generation_work * u64::from(generations) / 4)
    }

    /// The most work that advancing a whole square takes, with that of a [`Memo`].
    pub(super) fn most_work(&self, generations: u32) -> u64 {
        let by_cells = if self.memo().is_some() { 8 * 64 * 64 * u64::from(generations) } else { 0 };
        self.work(1, 64, generations) + by_cells
    }

    /// Encodes a state for the planes: bit `i` of the result goes in plane `i`.
    pub(super) fn encode(&self, state: u8) -> u16 {
        let state = u16::from(state);
        if state > 1 && self.has_ages { (state - 1) << 1 } else { state }
    }

    /// Decodes a word of cells into a `(state, mask)` pair for each nonzero state in it. `word(i)`
    /// gives that word in plane `i`.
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
            let is_age = code > 1 && self.has_ages;
            Some((if is_age { (code >> 1) + 1 } else { code } as u8, cells))
        })
    }

    pub(super) fn is_life(&self) -> bool {
        matches!(self.method, Method::Life)
    }

    /// Advances a window of 16, 32, 48 or 64 rows. `odd` is the parity of the starting generation.
    #[inline(always)]
    pub(super) fn advance<V: Vector, const ROWS: usize>(
        &self,
        window: &mut (impl Window + ?Sized),
        workspace: &mut Workspace,
        generations: u32,
        odd: bool,
    ) {
        if self.is_life() {
            advance_life::<V, ROWS>(window, generations);
        } else {
            self.advance_planes::<V, ROWS>(window, workspace, generations, odd);
        }
    }

    /// As [`Kernel::advance`], for any rule but Life.
    #[inline(always)]
    pub(super) fn advance_planes<V: Vector, const ROWS: usize>(
        &self,
        window: &mut (impl Window + ?Sized),
        workspace: &mut Workspace,
        generations: u32,
        odd: bool,
    ) {
        let mut square = V::blank_square();
        let rows = &mut square.as_mut()[..ROWS / V::LANES];
        let is_dealt = matches!(&self.method, Method::Program(program) if program.is_dealt());
        for (index, plane) in workspace.planes[..self.planes].iter_mut().enumerate() {
            window.fill(index, rows);
            if is_dealt {
                deal(rows);
            }
            plane.store(rows);
        }
        if let Method::Program(program) = &self.method {
            for generation in usize::from(odd)..usize::from(odd) + generations as usize {
                program.run(generation, &mut workspace.planes, ROWS);
            }
        } else if let Some(memo) = self.memo() {
            workspace.memo_work += memo.evolve_planes(&mut workspace.planes, ROWS, generations);
        }
        for (index, plane) in workspace.planes[..self.planes].iter().enumerate() {
            plane.load(rows);
            if is_dealt {
                gather(rows);
            }
            window.take(index, rows);
        }
    }

    /// Advances a whole square.
    pub(super) fn evolve(
        &self,
        square: &mut [Plane],
        workspace: &mut Workspace,
        generations: u32,
        odd: bool,
    ) {
        self.backend.run(Evolve { kernel: self, square, workspace, generations, odd });
    }
}

/// As [`Kernel::advance`] for Life, whose rows stay in registers as far as they fit.
#[inline(always)]
pub(super) fn advance_life<V: Vector, const ROWS: usize>(
    window: &mut (impl Window + ?Sized),
    generations: u32,
) {
    let mut square = V::blank_square();
    let rows = &mut square.as_mut()[..ROWS / V::LANES];
    window.fill(0, rows);
    deal(rows);
    for _ in 0..generations {
        life::step(rows);
    }
    gather(rows);
    window.take(0, rows);
}

struct Evolve<'a> {
    kernel: &'a Kernel,
    square: &'a mut [Plane],
    workspace: &'a mut Workspace,
    generations: u32,
    odd: bool,
}

impl Job for Evolve<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        self.kernel.advance::<V, 64>(self.square, self.workspace, self.generations, self.odd);
    }
}
