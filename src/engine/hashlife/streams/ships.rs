//! Telling what flies in a 64 x 64 square, by comparing it with itself four generations later.
//!
//! No ship is known by its shape, so this holds for any rule that has ships of these speeds.

use crate::engine::kernel::cpu::{Backend, Job, Vector};
use crate::engine::kernel::{Plane, Window};

use super::super::squares::{FourLeaves, PLANE};

/// How far a glider or a lightweight spaceship moves in four generations: the four forward
/// directions, and then their opposites.
pub(super) const MOVES: [(i32, i32); 8] =
    [(1, 1), (-1, 1), (0, 2), (2, 0), (-1, -1), (1, -1), (0, -2), (-2, 0)];

/// A bit for each of [`MOVES`] that all the cells make. Above those is a bit for each forward move
/// that every cell seems to make, or else its opposite.
pub(in crate::engine::hashlife) type Directions = u16;

pub(super) const FORWARD: Directions = 0x0f;
pub(super) const BACKWARD: Directions = 0xf0;
pub(super) const BOTH_WAYS: Directions = 0xf00;
pub(super) const ANY: Directions = 0xfff;

/// The moves that account for all that is known of a square four generations after its `start`.
pub(in crate::engine::hashlife) fn directions_of(start: &Plane, later: &Plane) -> Directions {
    let (known, mut directions) = (!0 >> 8 << 4, 0);
    for (way, &(dx, dy)) in MOVES[..4].iter().enumerate() {
        let moved = |y: usize, sign: i32| {
            start.0[(y as i32 - sign * dy) as usize].rotate_left((sign * dx) as u32)
        };
        let mut misfits = [0; 3];
        for y in 4..60 {
            let (cells, forward, backward) = (later.0[y], moved(y, 1), moved(y, -1));
            misfits[0] |= cells ^ forward;
            misfits[1] |= cells ^ backward;
            misfits[2] |= cells & !forward & !backward;
        }
        for (kind, misfits) in misfits.into_iter().enumerate() {
            directions |= Directions::from(misfits & known == 0) << (4 * kind + way);
        }
    }
    directions
}

/// Moves the ships that fly backward from the leaf `first` to the leaf `second`. Both lie at the
/// middle of a square, 16 generations after its start.
pub(in crate::engine::hashlife) fn split_off_backward(
    backend: Backend,
    [start, later]: [&Plane; 2],
    first: &mut [u64],
    second: &mut [u64],
) {
    let ships = backend.run(BackwardShips { start, later });
    FourLeaves { leaves: &[], middle: second }.take(0, &ships.0);
    for (first, second) in first[..PLANE].iter_mut().zip(second) {
        (*first, *second) = (*first & !*second, *first & *second);
    }
}

/// Finds where those ships will be in the middle 32 rows. A cell counts as part of one if all within
/// two cells of it has made the same move. That depends on nothing far away, so the squares on both
/// sides of a ship agree about it.
struct BackwardShips<'a> {
    start: &'a Plane,
    later: &'a Plane,
}

impl Job for BackwardShips<'_> {
    type Output = Plane;

    #[inline(always)]
    fn run<V: Vector>(self) -> Plane {
        let (BackwardShips { start: Plane(start), later: Plane(later) }, mut ships) =
            (self, Plane::BLANK);
        for &(dx, dy) in &MOVES[4..] {
            // The rows that reach the middle in three more moves, and two more on each side.
            let (top, up) = ((14 - 3 * dy) as usize, -dy as usize);
            let mut misfits = [0; 36];
            for (row, misfits) in (top..).zip(&mut misfits) {
                let cells = later[row] ^ start[row + up].rotate_left(dx as u32);
                *misfits = cells | cells << 1 | cells >> 1 | cells << 2 | cells >> 2;
            }
            for row in 0..32 {
                let near = misfits[row..row + 5].iter().fold(0, |all, it| all | it);
                ships.0[16 + row] |= (later[top + 2 + row] & !near).rotate_left((3 * dx) as u32);
            }
        }
        ships
    }
}
