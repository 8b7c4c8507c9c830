//! Functions that are written for this CPU while the program runs.
//!
//! They are safe to run because of how they are made. The only way to one is from [`Instruction`]s,
//! which can do nothing but load, store and combine vectors. Each register that they name is checked
//! to be one that a function may change, and the highest slot that they name says how much memory
//! the function must be given.

use memmap2::{Mmap, MmapMut};

use super::instruction::{Instruction, Step};
use super::vector::{Backend, Plane};

/// The most slots that an instruction can reach on any CPU.
const MOST_SLOTS: usize = if cfg!(target_arch = "aarch64") { 1 << 12 } else { 1 << 24 };

/// The vector instructions of a backend that this CPU has.
#[derive(Clone, Copy)]
pub(in crate::engine::kernel) struct Machine {
    lanes: usize,
    registers: usize,
    assemble: fn(&[Instruction]) -> Vec<u8>,
}

impl Machine {
    /// `None` for a backend without vectors.
    pub fn of(backend: Backend) -> Option<Machine> {
        match backend.lanes() {
            #[cfg(target_arch = "x86_64")]
            8 => Some(Machine {
                lanes: 8,
                registers: 32,
                assemble: |all| super::x86::assemble(all, true),
            }),
            #[cfg(target_arch = "x86_64")]
            4 => Some(Machine {
                lanes: 4,
                registers: 16,
                assemble: |all| super::x86::assemble(all, false),
            }),
            #[cfg(target_arch = "aarch64")]
            2 => Some(Machine { lanes: 2, registers: 24, assemble: super::arm::assemble }),
            _ => None,
        }
    }

    pub fn lanes(self) -> usize {
        self.lanes
    }

    pub fn registers(self) -> usize {
        self.registers
    }

    /// Whether it has gates of three inputs.
    pub fn is_ternary(self) -> bool {
        self.lanes == 8
    }

    /// How many slots an instruction needs, or `None` if it is not one that this machine has.
    fn slots_for(self, &Instruction { mut step, target }: &Instruction) -> Option<usize> {
        let is_register = |register: &usize| (1..=self.registers).contains(register);
        let is_sound = step.operands().iter().all(is_register)
            && (step.operands().len() < 3 || self.is_ternary())
            && (is_register(&target) || matches!(step, Step::Store(..)));
        match step {
            _ if !is_sound => None,
            Step::Load(slot) | Step::Store(slot, _) => (slot < MOST_SLOTS).then(|| slot + 1),
            _ => Some(0),
        }
    }
}

/// A function that takes the address of some planes, and touches no other memory.
pub(in crate::engine::kernel) struct MachineCode {
    memory: Mmap,
    planes: usize,
}

impl MachineCode {
    /// `None` if the machine lacks one of the instructions, or the system will not run the code.
    pub fn new(machine: Machine, instructions: &[Instruction]) -> Option<MachineCode> {
        let slots =
            instructions.iter().try_fold(0, |most, it| Some(machine.slots_for(it)?.max(most)))?;
        let code = (machine.assemble)(instructions);
        let mut memory = MmapMut::map_anon(code.len()).ok()?;
        memory.copy_from_slice(&code);
        let memory = memory.make_exec().ok()?;
        // SAFETY: these only bring the instruction cache up to date, with lines of any length.
        #[cfg(target_arch = "aarch64")]
        for line in memory.chunks(16).map(<[u8]>::as_ptr) {
            unsafe {
                std::arch::asm!("dc cvau, {0}", "dsb ish", "ic ivau, {0}", "dsb ish", "isb", in(reg) line);
            }
        }
        Some(MachineCode { memory, planes: slots.div_ceil(64 / machine.lanes) })
    }

    /// How many planes it must be given.
    pub fn planes(&self) -> usize {
        self.planes
    }

    #[inline(always)]
    pub fn run(&self, planes: &mut [Plane]) {
        #[cfg(target_arch = "x86_64")]
        type Function = unsafe extern "sysv64" fn(*mut Plane);
        #[cfg(not(target_arch = "x86_64"))]
        type Function = unsafe extern "C" fn(*mut Plane);
        // SAFETY: see the top of the file. Slicing checks that all its slots are there.
        unsafe {
            let function = std::mem::transmute::<*const u8, Function>(self.memory.as_ptr());
            function(planes[..self.planes].as_mut_ptr());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_needs_the_planes_of_its_slots_and_unsound_instructions_are_refused() {
        for machine in Backend::available().filter_map(Machine::of) {
            let copy = |from, to, register| {
                let (load, store) = (Step::Load(from), Step::Store(to, register));
                MachineCode::new(
                    machine,
                    &[load, store].map(|step| Instruction { step, target: register }),
                )
            };
            let code = copy(0, 2 * 64 / machine.lanes, 1).unwrap();
            let mut planes = [Plane([7; 64]), Plane([0; 64]), Plane([0; 64])];
            code.run(&mut planes);
            assert_eq!((code.planes(), planes[2].0[0], planes[2].0[63]), (3, 7, 0));
            assert!(copy(0, MOST_SLOTS, 1).is_none() && copy(usize::MAX, 0, 1).is_none());
            assert!(copy(0, 1, 0).is_none() && copy(0, 1, machine.registers + 1).is_none());
        }
    }
}
