//! One generation of a range rule on a window of cells.

use std::num::Wrapping;

use super::bitmap::{Bitmap, in_any_state, in_state};
use super::stencil::Stencil;
use super::sums::{Sum, Sums, Weights, each, ring_rows};
use crate::engine::kernel::cpu::{Backend, Job, Vector};
use crate::geometry::{Rect, Shift};
use crate::pattern::strip::low_bits;
use crate::rule::{Counts, Lattice, Range};

/// Every other cell of a row, from the first.
const EVEN: u64 = u64::MAX / 3;

/// The first and last count of each stretch.
type Stretches = Vec<(i64, i64)>;

/// A range rule, compiled.
pub(in crate::engine) struct Counter {
    /// How far a cell sees across and down.
    pub(super) reach: Shift,
    pub(super) alternates: bool,
    /// One, or among triangles one for each way up.
    stencils: Vec<Stencil>,
    state_weights: Vec<i64>,
    /// Whether state 1 weighs 1 and every other nothing.
    is_plain: bool,
    /// For even and for odd generations, the counts at which a dead and a live cell live.
    outcomes: [[Stretches; 2]; 2],
    precision: Precision,
    backend: Backend,
}

/// How many bits the sums have. Under a wide range, sums of 32 bits are too many for the cache.
#[derive(Clone, Copy, PartialEq)]
enum Precision {
    /// Every count fits in 16 bits.
    Short,
    /// Only the step from a count to one that is up to so many rows below it does. So the counts are
    /// followed down from above the window, where they are 0.
    ShortSteps(i64),
    /// 32 bits.
    Long,
}

/// The cells that one step reads and writes, and its scratch space.
#[derive(Default)]
pub(super) struct Window {
    /// The cells to step, which then become their next generation.
    pub stepped: Bitmap,
    /// Those cells with the rule's reach around them.
    pub seen: Bitmap,
    /// Those of them that are in state 1.
    live: Bitmap,
    short: Sums<Wrapping<u16>>,
    long: Sums<Wrapping<u32>>,
    /// Under [`Precision::ShortSteps`], the whole counts of the latest row.
    followed: Vec<[Wrapping<u32>; 64]>,
}

impl Counter {
    pub(in crate::engine) fn new(range: &Range, backend: Backend) -> Counter {
        let (shape, state_weights) = (&range.shape, range.state_weights.clone());
        let ways_up: &[i64] = if shape.lattice() == Lattice::Triangular { &[1, -1] } else { &[1] };
        let stencil = |&way: &i64| Stencil::new(shape.reach(), |dx, dy| shape.weight(dx, way * dy));
        // A figure is simpler with its centre, so a live cell's count has that in it.
        let stretches = |[dead, live]: &[Counts; 2]| {
            [(dead, 0), (live, shape.weight(0, 0) * state_weights[1])].map(|(counts, own)| {
                counts.stretches().iter().map(|(first, last)| (first + own, last + own)).collect()
            })
        };
        let stencils: Vec<Stencil> = ways_up.iter().map(stencil).collect();
        let heaviest = state_weights.iter().map(|weight| weight.abs()).max().unwrap_or(0);
        let steepness = stencils.iter().map(|it| it.steepness * heaviest).fold(1, i64::max);
        let precision = match i64::from(i16::MAX) / steepness {
            _ if range.possible.1 - range.possible.0 <= u16::MAX.into() => Precision::Short,
            0 => Precision::Long,
            rows => Precision::ShortSteps(rows),
        };
        Counter {
            reach: shape.reach(),
            alternates: range.alternates,
            stencils,
            is_plain: (0..)
                .zip(&state_weights)
                .all(|(state, &weight)| weight == i64::from(state == 1)),
            outcomes: range.phases.each_ref().map(stretches),
            precision,
            state_weights,
            backend,
        }
    }

    /// The work of stepping the cells of a window of this size.
    pub(super) fn work(&self, cells: u64) -> u64 {
        let passes: usize = self.stencils.iter().map(|stencil| stencil.cost() + 8).sum();
        let aging = 20 * (self.planes() - 1);
        300 + cells * (passes * self.sum_bytes() + aging) as u64 / 100
    }

    /// The memory that a window on this area takes.
    pub(super) fn bytes(&self, seen: Rect) -> u64 {
        let sums = (ring_rows(self.reach) * self.sum_bytes()) as u64;
        seen.width * (sums + 3 * seen.height * self.planes() as u64 / 8)
    }

    fn sum_bytes(&self) -> usize {
        if self.precision == Precision::Long { 4 } else { 2 }
    }

    /// The bits in a state.
    pub(super) fn planes(&self) -> usize {
        self.last_state().ilog2() as usize + 1
    }

    fn last_state(&self) -> u8 {
        (self.state_weights.len() - 1) as u8
    }

    /// `is_upside_down` speaks of the triangle at the origin.
    pub(super) fn step(&self, window: &mut Window, odd: bool, is_upside_down: bool) {
        let Window { stepped, seen, live, short, long, followed } = window;
        let weights = if self.is_plain {
            live.copy_live(seen);
            Weights::Plain(live)
        } else {
            Weights::ByState(seen, &self.state_weights)
        };
        let step = Step { counter: self, stepped, weights, followed, odd, is_upside_down };
        match self.precision {
            Precision::Short | Precision::ShortSteps(_) => self.backend.run((step, short)),
            Precision::Long => self.backend.run((step, long)),
        }
    }
}

struct Step<'a> {
    counter: &'a Counter,
    stepped: &'a mut Bitmap,
    weights: Weights<'a>,
    followed: &'a mut Vec<[Wrapping<u32>; 64]>,
    odd: bool,
    is_upside_down: bool,
}

impl<S: Sum> Job for (Step<'_>, &mut Sums<S>) {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let (Step { counter, stepped, weights, followed, odd, is_upside_down }, sums) = self;
        let (area, last_state) = (stepped.area(), counter.last_state());
        let (width, outcomes) = (area.width as usize, &counter.outcomes[usize::from(odd)]);
        let ((across, down), among_triangles) = (counter.reach, counter.stencils.len() == 2);
        let (runs_followed, rows_above, stride_above) = match counter.precision {
            Precision::ShortSteps(rows) => (width.div_ceil(64), 2 * down, rows),
            Precision::Short | Precision::Long => (0, 0, 1),
        };
        for (way_up, stencil) in (0..).zip(&counter.stencils) {
            sums.start(area.width + 2 * across as u64, counter.reach, stencil, weights);
            followed.clear();
            followed.resize(runs_followed, [Wrapping(0); 64]);
            let (rows, mut rows_summed) = (sums.rows_after_blank(rows_above as usize), 0);
            for (y, row) in (-rows_above..area.height as i64).zip(rows) {
                while rows_summed as i64 <= y + 2 * down {
                    rows_summed = sums.add_band(weights, &stencil.by_byte);
                }
                if y < 0 && y % stride_above != 0 {
                    continue;
                }
                let parity = (area.x ^ (area.y + y) ^ way_up ^ i64::from(is_upside_down)) & 1;
                let this_way_up = if among_triangles { EVEN << parity } else { !0 };
                for x in (0..width).step_by(64) {
                    let counts = sums.counts(row + x);
                    let (born, kept) = match followed.get_mut(x / 64) {
                        None => living::<V, S>(&counts, outcomes),
                        Some(whole) => {
                            follow(whole, &counts);
                            if y < 0 {
                                continue;
                            }
                            living::<V, _>(whole, outcomes)
                        }
                    };
                    let cells = this_way_up & low_bits((width - x).min(64) as u32);
                    evolve(stepped.words_mut(x, y as usize), cells, born, kept, last_state);
                }
            }
        }
    }
}

/// Moves each `whole` count to the nearest number that has the same low bits as the `next`.
#[inline(always)]
fn follow<S: Sum>(whole: &mut [Wrapping<u32>; 64], next: &[S; 64]) {
    each(|i| whole[i] += next[i].low_16_bits().wrapping_sub(whole[i].low_16_bits()) as i16 as u32);
}

/// The counts at which a dead cell is born, and those at which a live one is kept.
#[inline(always)]
fn living<V: Vector, S: Sum>(counts: &[S; 64], [births, survivals]: &[Stretches; 2]) -> (u64, u64) {
    (among::<V, S>(counts, births), among::<V, S>(counts, survivals))
}

/// A bit for each count that is in one of the stretches.
#[inline(always)]
fn among<V: Vector, S: Sum>(counts: &[S; 64], stretches: &[(i64, i64)]) -> u64 {
    let mut found = 0;
    for &(first, last) in stretches {
        let mut flags = [0; 64];
        each(|i| flags[i] = if counts[i] - S::of(first) <= S::of(last - first) { !0 } else { 0 });
        found |= V::top_bits(&flags);
    }
    found
}

/// Takes `cells` to their next states, given where a dead one is `born` and a live one is `kept`.
#[inline(always)]
fn evolve(words: &mut [u64], cells: u64, born: u64, kept: u64, last_state: u8) {
    if let [live] = words {
        *live ^= cells & (*live & !kept | !*live & born);
        return;
    }
    let (any, stays) = (in_any_state(words), in_state(words, 1) & kept);
    // A birth adds one to a state, just as ageing does.
    let mut carry = cells & (any | born) & !stays;
    let dies = carry & in_state(words, last_state);
    for word in words {
        (*word, carry) = ((*word ^ carry) & !dies, *word & carry);
    }
}
