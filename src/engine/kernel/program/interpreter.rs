//! Runs instructions without machine code. A register is a whole plane, so that looking at an
//! instruction takes little time beside doing it.

use crate::engine::kernel::circuit::gate::{AND, Gate, OR, XOR};
use crate::engine::kernel::cpu::{Direction, Instruction, Step};
use crate::engine::kernel::plane::Plane;

/// Advances the first `rows`. `planes` holds so many slots, and then the registers.
pub(super) fn run(instructions: &[Instruction], planes: &mut [Plane], slots: usize, rows: usize) {
    for &Instruction { step, target } in instructions {
        let target = slots + target;
        match step {
            Step::Zero => planes[target] = Plane::BLANK,
            Step::Load(slot) => planes[target] = planes[slot],
            Step::Store(slot, from) => planes[slot] = planes[slots + from],
            Step::Move(Direction::West, from) => {
                combine(planes, rows, target, [slots + from; 2], |a, _| a << 1)
            }
            Step::Move(Direction::East, from) => {
                combine(planes, rows, target, [slots + from; 2], |a, _| a >> 1)
            }
            Step::Move(direction, from) => {
                let (Plane(from), Plane(to)) = (planes[slots + from], &mut planes[target]);
                match direction {
                    Direction::North => to[1..].copy_from_slice(&from[..63]),
                    _ => to[..63].copy_from_slice(&from[1..]),
                }
            }
            Step::Gate(Gate { inputs: [_, first, second], table }) => {
                let from = [slots + first, slots + second];
                match table {
                    AND => combine(planes, rows, target, from, |a, b| a & b),
                    OR => combine(planes, rows, target, from, |a, b| a | b),
                    XOR => combine(planes, rows, target, from, |a, b| a ^ b),
                    _ => combine(planes, rows, target, from, |a, b| a & !b),
                }
            }
        }
    }
}

/// Any of the three planes may be the same, so a run of rows is read whole before it is written.
#[inline(always)]
fn combine(
    planes: &mut [Plane],
    rows: usize,
    to: usize,
    [first, second]: [usize; 2],
    join: impl Fn(u64, u64) -> u64,
) {
    const RUN: usize = 8;
    for run in 0..rows.min(64) / RUN {
        let (first, second) =
            (planes[first].0.as_chunks::<RUN>().0[run], planes[second].0.as_chunks::<RUN>().0[run]);
        planes[to].0.as_chunks_mut::<RUN>().0[run] =
            std::array::from_fn(|row| join(first[row], second[row]));
    }
}
