//! What the two ways of remembering outcomes have in common.

pub(super) trait Outcomes {
    /// Writes the next state of at least the `due` cells of some rows of 64, and gives the work.
    /// `around` starts one cell before the row above them, and ends one after the row below.
    fn step(&self, around: &[u8], due: &[u64], next: &mut [u8]) -> u64;
}
