//! How soon a circuit can take a second spaceship.

use super::passage::Passage;
use crate::analysis::run::Frame;
use crate::analysis::run::sets::consists_of;
use crate::analysis::scene::Piece;
use crate::error::Result;
use crate::pattern::CellSet;

/// A ship that leaves is followed across the lane of those that come in for at most so long.
const LONGEST_CROSSING: u64 = 1 << 14;

impl Passage<'_> {
    /// The gaps are tried one by one, down from one at which the two ships cannot affect each other.
    pub(super) fn repeat_time(&self) -> Result<Option<u64>> {
        let ([ship], 1, true) = (&self.ships_in[..], self.inputs.len(), self.is_restored) else {
            return Ok(None);
        };
        let (period, mut least) = (self.circuit.fixed.period, None);
        let has_passers_by = self.circuit.ships.len() > 1;
        let first = self.circuit.shapes.cells_after([ship], 0)?;
        let start = match has_passers_by {
            true => self.circuit.fixed.at(&self.circuit.shapes.runner, 0)?.union(&first)?,
            false => self.circuit.start.cells.clone(),
        };
        for gap in (1..=self.safe_gap(ship).div_ceil(period)).rev().map(|laps| laps * period) {
            if !(self.can_follow(ship, gap)? && self.works_twice(&start, ship, gap)?) {
                break;
            }
            least = Some(gap);
        }
        Ok(least)
    }

    /// A gap at which the second ship arrives after all has settled, and after the first one's outputs
    /// have crossed its lane.
    fn safe_gap(&self, ship: &Piece) -> u64 {
        let (lane, end) = (ship.course(0).track_behind(), self.end.time);
        let crossing =
            |out: &Piece| lane.meeting(&out.course(end), self.circuit.shapes.runner.range);
        let last = self
            .ships_out
            .iter()
            .filter_map(crossing)
            .map(|(_, last)| last.min(end + LONGEST_CROSSING))
            .max();
        // By then the second ship must not have come as far as the crossing.
        last.map_or(end, |last| 2 * last)
    }

    /// Whether two ships can fly at this gap, as they must have to come from far away.
    fn can_follow(&self, ship: &Piece, gap: u64) -> Result<bool> {
        let (shapes, period) = (self.circuit.shapes, ship.orbit().period);
        let both = |time: u64| {
            let at = |delay: u64| shapes.cells_after([ship], i128::from(time) - i128::from(delay));
            at(0).and_then(|first| Ok([first, at(gap)?]))
        };
        let [first, second] = both(0)?;
        let later =
            shapes.runner.evolve(&Frame { cells: first.union(&second)?, time: 0 }, period)?;
        consists_of(&later.cells, &both(period)?)
    }

    /// Whether a second ship, so many generations behind the first, gives the same outputs again.
    fn works_twice(&self, start: &CellSet, ship: &Piece, gap: u64) -> Result<bool> {
        let (shapes, end) = (self.circuit.shapes, self.end.time + gap);
        let (runner, second) = (&shapes.runner, shapes.cells_after([ship], -i128::from(gap))?);
        let mut frame = Frame { cells: start.union(&second)?, time: 0 };
        if frame.cells.population() < start.population() + second.population() {
            return Ok(false);
        }
        let both = |delay| self.takings.iter().map(move |it| (it.after.time + delay, &it.cells));
        let mut takings: Vec<_> = both(0).chain(both(gap)).collect();
        takings.sort_by_key(|&(time, _)| time);
        for (time, herschel) in takings {
            frame = Frame { cells: runner.evolve(&frame, time)?.cells.difference(herschel)?, time };
        }
        let outputs = |elapsed: u64| shapes.cells_after(&self.ships_out, elapsed.into());
        let expected = [self.circuit.fixed.at(runner, end)?, outputs(gap)?, outputs(0)?];
        consists_of(&runner.evolve(&frame, end)?.cells, &expected)
    }
}
