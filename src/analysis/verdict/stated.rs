//! Checking a period that someone has stated, however long it is.

use crate::analysis::cycle::Cycle;
use crate::analysis::run::arithmetic::prime_factors;
use crate::analysis::run::{DEFAULT_BUDGET, Frame, Run, Runner};
use crate::error::Result;

/// A pattern has exploded once it has so many times its first population, and so many cells more.
const EXPLODED: (u128, u128) = (16, 1 << 20);

/// The cycle of a frame at time 0, if it is back after `stated` generations. Unless the check
/// `is_patient`, it ends for a pattern that explodes.
///
/// A shorter period divides `stated` divided by some prime. The run passes those times anyway, so a
/// true period costs one run, and a multiple little more.
pub(super) fn cycle(
    runner: &Runner,
    start: &Frame,
    stated: u64,
    is_patient: bool,
) -> Result<Option<Cycle>> {
    let mut found: Option<Cycle> = None;
    'shorter: loop {
        let multiple = found.as_ref().map_or(stated, |cycle| cycle.period);
        let mut run = runner.fastest_run(start, multiple)?;
        let shorter = prime_factors(multiple).into_iter().rev().map(|prime| multiple / prime);
        for period in shorter.chain(found.is_none().then_some(stated)) {
            if !period.is_multiple_of(runner.table_count) {
                continue;
            } else if !reaches(runner, &mut run, period, (!is_patient).then_some(start))? {
                return Ok(found);
            }
            if let Some(shift) = run.shift_at(period, &start.cells)? {
                found = Some(Cycle { start: start.clone(), period, shift });
                if period < multiple {
                    continue 'shorter;
                }
            }
        }
        return Ok(found);
    }
}

/// Runs to a time, and gives `false` if the cells have exploded on the way from `start`. That is
/// looked at after each few seconds of work.
fn reaches(runner: &Runner, run: &mut Run, time: u64, start: Option<&Frame>) -> Result<bool> {
    let most_cells = start.map(|start| EXPLODED.0 * start.cells.population() + EXPLODED.1);
    while runner.context.within(DEFAULT_BUDGET, || run.report_until(time))?.is_none() {
        if most_cells.is_some_and(|most| run.population().is_ok_and(|now| now > most)) {
            return Ok(false);
        }
    }
    Ok(true)
}
