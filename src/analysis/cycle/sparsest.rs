//! A cycle in its phase of fewest cells, as lists of the smallest spaceships give it.

use super::phases::Cycle;
use crate::analysis::run::Runner;
use crate::error::Result;
use crate::geometry::{Orientation, Shift};
use crate::pattern::{CellSet, Pattern};

impl Cycle {
    /// The first phase with the fewest cells, and among those the smallest box, and how far it moves
    /// in a period. As far as its rule allows, it is turned to fly east, southeast or between them.
    ///
    /// There is none if it needs the edges of its grid, or is too large to study.
    pub(crate) fn sparsest(&self, runner: &Runner) -> Result<Option<(Pattern, Shift)>> {
        let runner = self.simplest_runner(runner)?;
        let Some(phases) = self.phases(&runner)?.filter(|_| !runner.is_bounded()) else {
            return Ok(None);
        };
        let size = |cells: &CellSet| {
            let bounds = cells.bounds().unwrap_or_default();
            (cells.population(), u128::from(bounds.width) * u128::from(bounds.height))
        };
        let mut best: Option<CellSet> = None;
        for (time, phase) in (self.start.time..).zip(phases.all()) {
            let phase = phase?;
            // A list has no generations or positions, so it must run from generation 0 at the origin.
            let corner = phase.bounds().unwrap_or_default();
            let is_fit =
                runner.parity(time) == 0 && !runner.rule.is_upside_down(corner.x, corner.y);
            if is_fit && best.as_ref().is_none_or(|best| size(&phase) < size(best)) {
                best = Some(phase);
            }
        }
        let moved = |turn: Orientation| turn.apply(self.shift.0, self.shift.1);
        let may_turn = |turn: &Orientation| {
            turn.is_symmetry_of(&runner.rule) && runner.rule.apgcode_states().is_some()
        };
        // Of equals the last wins, so the first of the orientations does.
        let turn =
            Orientation::ALL.into_iter().filter(may_turn).rev().max_by_key(|&turn| moved(turn));
        let turn = turn.unwrap_or(Orientation::Identity);
        let Some(cells) = best else { return Ok(None) };
        let pattern = Pattern { rule: runner.rule.clone(), ..Pattern::new(cells.oriented(turn)?) };
        Ok(Some((pattern, moved(turn))))
    }
}
