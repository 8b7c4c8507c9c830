//! One generation of a rule on a whole square, as machine code that is written when the rule is loaded.
//!
//! ```text
//!   circuit ── generation ── steps ── registers ── instructions ─┬─ machine code
//!                                                                └─ interpreter
//! ```
//!
//! The code has only loads, stores, shifts and gates, and touches nothing but the workspace. The
//! interpreter stands in where the CPU has no vectors, or the system lets no program make code.

mod generation;
mod interpreter;
mod registers;
mod steps;

use generation::Generation;
pub(super) use generation::Recipe;
use registers::allocate;

use super::circuit::shrink;
use super::cpu::{Backend, Instruction, Machine, MachineCode};
use super::plane::Plane;

const INTERPRETER_REGISTERS: usize = 24;

/// A window's height is a multiple of this.
const ROW_STEP: usize = 16;

/// The code for each phase of a rule: for even generations, and for odd ones if those differ.
///
/// The two kinds lay out the rows differently, so all phases are of one kind.
pub(super) enum Program {
    /// For each height of window, on rows that have been dealt out to the lanes.
    Machine(Vec<Vec<MachineCode>>),
    /// With the number of slots.
    Interpreted(Vec<(Vec<Instruction>, usize)>),
}

impl Program {
    pub(super) fn new(phases: &[Recipe], backend: Backend) -> Program {
        let interpreted = |&recipe: &Recipe| {
            let circuit = &shrink(recipe.circuit.clone(), false);
            let steps = Generation::steps(Recipe { circuit, ..recipe }, 1, 1, false);
            allocate(steps, INTERPRETER_REGISTERS, recipe.planes)
        };
        let compiled =
            phases.iter().map(|&recipe| Program::in_machine_code(recipe, Machine::of(backend)?));
        match compiled.collect() {
            Some(phases) => Program::Machine(phases),
            None => Program::Interpreted(phases.iter().map(interpreted).collect()),
        }
    }

    fn in_machine_code(recipe: Recipe, machine: Machine) -> Option<Vec<MachineCode>> {
        let (lanes, is_ternary) = (machine.lanes(), machine.is_ternary());
        let (circuit, stride) = (&shrink(recipe.circuit.clone(), is_ternary), 64 / lanes);
        let for_height = |rows: usize| {
            let steps =
                Generation::steps(Recipe { circuit, ..recipe }, rows / lanes, stride, is_ternary);
            MachineCode::new(
                machine,
                &allocate(steps, machine.registers(), recipe.planes * stride).0,
            )
        };
        (ROW_STEP..=64).step_by(ROW_STEP).map(for_height).collect()
    }

    /// The planes of workspace that it needs, those of the cells included.
    pub(super) fn planes(&self) -> usize {
        let most = match self {
            Program::Machine(phases) => phases.iter().flatten().map(MachineCode::planes).max(),
            Program::Interpreted(phases) => {
                phases.iter().map(|(_, slots)| slots + 1 + INTERPRETER_REGISTERS).max()
            }
        };
        most.unwrap_or(0)
    }

    pub(super) fn is_dealt(&self) -> bool {
        matches!(self, Program::Machine(_))
    }

    /// Advances at least the first so many rows from this generation to the next.
    #[inline(always)]
    pub(super) fn run(&self, generation: usize, planes: &mut [Plane], rows: usize) {
        match self {
            Program::Machine(phases) => {
                phases[generation & (phases.len() - 1)][rows / ROW_STEP - 1].run(planes)
            }
            Program::Interpreted(phases) => {
                let (instructions, slots) = &phases[generation & (phases.len() - 1)];
                interpreter::run(instructions, planes, *slots, rows)
            }
        }
    }
}
