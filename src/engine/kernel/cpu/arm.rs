//! Machine code for NEON. The workspace's address is in `x0`.

use super::instruction::{Direction, Instruction, Step};
use crate::engine::kernel::circuit::gate::{AND, Gate, OR, XOR};

const LDR: u32 = 0x3dc0_0000;
const STR: u32 = 0x3d80_0000;
const ADD: u32 = 0x4ee0_8400;
const USHR_BY_ONE: u32 = 0x6f7f_0400;
const EXT_BY_EIGHT: u32 = 0x6e00_4000;
const VAND: u32 = 0x4e20_1c00;
const BIC: u32 = 0x4e60_1c00;
const ORR: u32 = 0x4ea0_1c00;
const EOR: u32 = 0x6e20_1c00;
const RET: u32 = 0xd65f_03c0;

pub(super) fn assemble(instructions: &[Instruction]) -> Vec<u8> {
    instructions.iter().map(encode).chain([RET]).flat_map(u32::to_le_bytes).collect()
}

fn encode(&Instruction { step, target }: &Instruction) -> u32 {
    // A function must leave v8 to v15 as it found them, so the registers count from v16 round to v7.
    let number = |register: usize| (register as u32 + 15) % 32;
    let of_two =
        |code, first, second| code | number(second) << 16 | number(first) << 5 | number(target);
    match step {
        Step::Zero => of_two(EOR, target, target),
        Step::Load(slot) => LDR | (slot as u32) << 10 | number(target),
        Step::Store(slot, from) => STR | (slot as u32) << 10 | number(from),
        Step::Move(Direction::West, from) => of_two(ADD, from, from),
        Step::Move(Direction::East, from) => USHR_BY_ONE | number(from) << 5 | number(target),
        Step::Move(Direction::North | Direction::South, from) => of_two(EXT_BY_EIGHT, from, from),
        Step::Gate(Gate { inputs: [_, first, second], table }) => match table {
            AND => of_two(VAND, first, second),
            OR => of_two(ORR, first, second),
            XOR => of_two(EOR, first, second),
            _ => of_two(BIC, first, second),
        },
    }
}
