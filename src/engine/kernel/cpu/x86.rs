//! Machine code for AVX2 and AVX-512. The workspace's address is in `rdi`.

use super::instruction::{Direction, Instruction, Step};
use crate::engine::kernel::circuit::gate::{AND, Gate, OR, XOR};

/// An instruction's opcode map, where 1 is `0F` and 3 is `0F 3A`, and its opcode.
type Opcode = (u8, u8);

const LOAD: Opcode = (1, 0x6f);
const STORE: Opcode = (1, 0x7f);
const ADD: Opcode = (1, 0xd4);
const SHIFT: Opcode = (1, 0x73);
const VPAND: Opcode = (1, 0xdb);
const VPANDN: Opcode = (1, 0xdf);
const VPOR: Opcode = (1, 0xeb);
const VPXOR: Opcode = (1, 0xef);
const VPERMQ: Opcode = (3, 0x00);
const VALIGNQ: Opcode = (3, 0x03);
const VPTERNLOG: Opcode = (3, 0x25);
const RDI: u8 = 7;
const RET: u8 = 0xc3;

#[derive(Clone, Copy)]
enum Operand {
    Register(u8),
    Slot(usize),
}

struct Assembler {
    code: Vec<u8>,
    /// Whether it is for AVX-512.
    is_wide: bool,
}

pub(super) fn assemble(instructions: &[Instruction], is_wide: bool) -> Vec<u8> {
    let mut assembler = Assembler { code: Vec::new(), is_wide };
    instructions.iter().for_each(|&instruction| assembler.instruction(instruction));
    assembler.code.push(RET);
    assembler.code
}

impl Assembler {
    fn instruction(&mut self, Instruction { step, target }: Instruction) {
        use Operand::{Register, Slot};
        let number = |register: usize| register.wrapping_sub(1) as u8;
        let to = number(target);
        match step {
            Step::Zero => self.emit(VPXOR, to, to, Register(to), None),
            Step::Load(slot) => self.emit(LOAD, to, 0, Slot(slot), None),
            Step::Store(slot, from) => self.emit(STORE, number(from), 0, Slot(slot), None),
            Step::Move(direction, from) => {
                let (from, last) = (number(from), Register(number(from)));
                match (direction, self.is_wide) {
                    (Direction::West, _) => self.emit(ADD, to, from, last, None),
                    (Direction::East, _) => self.emit(SHIFT, 2, to, last, Some(1)),
                    (Direction::North, true) => self.emit(VALIGNQ, to, from, last, Some(7)),
                    (Direction::South, true) => self.emit(VALIGNQ, to, from, last, Some(1)),
                    (Direction::North, false) => self.emit(VPERMQ, to, 0, last, Some(0x93)),
                    (Direction::South, false) => self.emit(VPERMQ, to, 0, last, Some(0x39)),
                }
            }
            Step::Gate(Gate { inputs: [0, first, second], table }) => {
                let (opcode, first, second) = match table {
                    AND => (VPAND, first, second),
                    OR => (VPOR, first, second),
                    XOR => (VPXOR, first, second),
                    _ => (VPANDN, second, first),
                };
                self.emit(opcode, to, number(first), Register(number(second)), None);
            }
            Step::Gate(gate) => {
                let Gate { inputs: [first, second, third], table } = gate.with_first(target);
                if first != target {
                    self.emit(LOAD, to, 0, Register(number(first)), None);
                }
                self.emit(VPTERNLOG, to, number(second), Register(number(third)), Some(table));
            }
        }
    }

    /// One instruction on whole vectors of 64-bit lanes. The manuals call its three operands
    /// `reg`, `vvvv` and `r/m`.
    fn emit(
        &mut self,
        (map, opcode): Opcode,
        reg: u8,
        vvvv: u8,
        rm: Operand,
        immediate: Option<u8>,
    ) {
        let base = if let Operand::Register(register) = rm { register } else { RDI };
        // The prefix holds the high bits of each register's number, inverted.
        let low = |register: u8, bit: u8, place: u8| (!register >> bit & 1) << place;
        let first = low(reg, 3, 7) | low(base, 4, 6) | low(base, 3, 5) | map;
        let second = (!vvvv & 15) << 3 | 0b101;
        match (self.is_wide, map, base) {
            (true, ..) => {
                self.code.extend([
                    0x62,
                    first | low(reg, 4, 4),
                    0x80 | second,
                    0x40 | low(vvvv, 4, 3),
                ]);
            }
            (false, 1, ..8) => self.code.extend([0xc5, low(reg, 3, 7) | second]),
            (false, ..) => self.code.extend([0xc4, first, 0x80 | second]),
        }
        let mode = |mode: u8| [opcode, mode << 6 | (reg & 7) << 3 | base & 7];
        match rm {
            Operand::Register(_) => self.code.extend(mode(3)),
            // AVX-512 counts a short offset in vectors.
            Operand::Slot(slot @ ..128) if self.is_wide => {
                self.code.extend(mode(1).into_iter().chain([slot as u8]));
            }
            Operand::Slot(slot) => {
                let offset = slot as u32 * if self.is_wide { 64 } else { 32 };
                self.code.extend(mode(2).into_iter().chain(offset.to_le_bytes()));
            }
        }
        self.code.extend(immediate);
    }
}
