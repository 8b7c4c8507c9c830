//! Guessing what HashLife's cells would cost on tiles, without putting them there.
//!
//! A square of 64 x 64 cells is about a tile. Some of those that are not empty are run for eight
//! generations, which tells how many tiles would be awake and what a visit to one costs.

use foldhash::HashMap;

use super::reading::{Listing, Placed, Reader};
use super::root::Root;
use super::table::Id;
use crate::engine::kernel::{Plane, Workspace};

const LEVEL: u8 = 6;
/// The most squares that are run.
const MOST_SAMPLES: u64 = 256;
/// The tiles that are visited for each square that changes: a tile is smaller, and wakes its neighbours.
const VISITS_A_SQUARE: f64 = 1.6;
/// Among more tiles than this, a visit waits for memory and takes twice as long.
const CACHED_SQUARES: f64 = 10_000.0;
/// The work of counting at a node, of reading a square, and of making a tile and waking it.
const COUNT_WORK: u64 = 30;
const READ_WORK: u64 = 1000;
const TILE_WORK: f64 = 3000.0;

#[derive(Clone, Copy)]
pub(in crate::engine) struct Survey {
    /// The least and the most work that a generation is likely to take on tiles.
    pub pace: [f64; 2],
    /// The work of moving the cells there.
    pub moving: f64,
    /// The work of finding that out.
    pub work: u64,
}

impl Reader<'_> {
    /// The squares of 64 x 64 in a node that are not empty.
    pub(super) fn squares(self, node: (Id, u8), sums: &mut HashMap<Id, u128>) -> u128 {
        self.sum(node, LEVEL, &|_| 1, sums)
    }

    /// Runs as many squares as about `budget` pays for, but at least a few.
    pub(super) fn survey(self, root: Root, odd: bool, budget: u64) -> Survey {
        let (Listing(layers), mut sums) = (Listing::of(root), HashMap::default());
        let all: u128 = layers.iter().map(|it| self.squares((it.id, it.level), &mut sums)).sum();
        let (mut workspace, mut dearest) = (self.leaves.kernel.workspace(), 0);
        let (mut samples, mut strips, mut round, mut work) = (0_u64, 0, 0, 0);
        while u128::from(samples) < all.min(MOST_SAMPLES.into()) && (samples < 16 || work < budget)
        {
            // Multiples of the golden ratio are evenly spread, however many there are.
            let rank = ((samples as f64 * 0.618_033_988_749_895).fract() * all as f64) as u128;
            let square = self.square_at(rank.min(all - 1), layers.clone(), &mut sums);
            let (its_strips, its_round) = self.run_alone(square, &mut workspace, odd);
            (samples, strips, round) = (samples + 1, strips + its_strips, round + its_round);
            dearest = its_round.max(dearest);
            work += READ_WORK + 2 * its_round + std::mem::take(&mut workspace.memo_work);
        }
        let (all, scale) = (all as f64, all as f64 / samples.max(1) as f64);
        // One sample more or less may have been awake by chance.
        let chance = dearest.max(self.leaves.kernel.work(1, 32, 4));
        let visits = VISITS_A_SQUARE * scale * if all > CACHED_SQUARES { 2.0 } else { 1.0 };
        let pace = |round: u64| (20.0 + all / 24.0 + visits * round as f64) / 4.0;
        Survey {
            pace: [round.saturating_sub(chance), round + chance].map(pace),
            moving: TILE_WORK * all + 20.0 * strips as f64 * scale,
            work: work + COUNT_WORK * sums.len() as u64,
        }
    }

    /// The square that has so many others before it among those in `parts`.
    fn square_at(self, mut rank: u128, parts: Vec<Placed>, sums: &mut HashMap<Id, u128>) -> Placed {
        let mut holder = parts[0];
        for part in parts {
            holder = part;
            match rank.checked_sub(self.squares((part.id, part.level), sums)) {
                Some(rest) => rank = rest,
                None => break,
            }
        }
        if holder.level == LEVEL {
            holder
        } else {
            self.square_at(rank, self.quarters(holder).collect(), sums)
        }
    }

    /// The strips of a square, and the work of a round on it, which is 0 if it would sleep.
    fn run_alone(self, square: Placed, workspace: &mut Workspace, odd: bool) -> (u64, u64) {
        let (kernel, mut strips) = (&self.leaves.kernel, Vec::new());
        self.list(&mut Listing(vec![Placed { corner: (0, 0), ..square }]), &mut strips, usize::MAX);
        let mut start = vec![Plane::BLANK; kernel.planes];
        for strip in &strips {
            for (bit, plane) in start.iter_mut().enumerate() {
                let is_set = u64::from(kernel.encode(strip.state) >> bit & 1);
                plane.0[strip.y as usize] |= (strip.bits << strip.x) * is_set;
            }
        }
        let mut later = start.clone();
        kernel.evolve(&mut later, workspace, 8, odd);
        let has_changed = |&row: &usize| {
            start.iter().zip(&later).any(|(a, b)| (a.0[row] ^ b.0[row]) >> 8 << 16 != 0)
        };
        let rows = (8..56).find(has_changed).zip((8..56).rfind(has_changed));
        let visit = |(first, last): (usize, usize)| {
            let rows = (last - first + 24).next_multiple_of(16).min(64) as u64;
            kernel.work(1, rows, 4) + workspace.memo_work / 2
        };
        (strips.len() as u64, rows.map_or(0, visit))
    }
}
