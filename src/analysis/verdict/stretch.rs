//! Proving that a pattern is a stretcher: two ends that draw apart, with a wick between them.
//!
//! ```text
//!   now              [back]-=-=-=-=-=-[front]
//!   a period later    [back]-=-=-=-=-=-=-=-[front]
//! ```
//!
//! From one side, the later generation is the earlier one moved as the back moves. From the other
//! it is moved as the front does. Where both hold, the wick repeats along its length. If that
//! stretch is longer than anything can travel from both ends in a period, more wick would make no
//! difference to either end, and so every later period does the same. Two wicks may also grow out
//! of a middle that stays.

use std::ops::Range;

use crate::analysis::run::{Frame, Runner};
use crate::error::Result;
use crate::geometry::{Orientation, Rect, Shift};
use crate::pattern::CellSet;
use crate::pattern::components::{Span, spans};

const LONGEST_PERIOD: u64 = 1024;
/// The most periods that are tried on the cells.
const MOST_TRIES: usize = 48;
const MOST_CELLS: u128 = 1 << 18;
const LONGEST_WICK: u64 = 1 << 20;

#[derive(Clone, Debug)]
pub(super) struct Stretcher {
    pub start: Frame,
    pub period: u64,
    /// The turn after which the wick runs downward.
    turn: Orientation,
    /// How far each piece then moves in a period, from the top down.
    shifts: Vec<Shift>,
}

impl Stretcher {
    pub(super) fn of(runner: &Runner, start: &Frame) -> Result<Option<Stretcher>> {
        if start.cells.population() > MOST_CELLS {
            return Ok(None);
        }
        let longest = LONGEST_PERIOD.min(start.time / 4);
        let Some(step) = period_of_bounds(runner, start, longest)? else { return Ok(None) };
        let (turns, mut run) =
            ([Orientation::Identity, Orientation::Transpose], runner.run(start)?);
        let earlier = [Rows::of(&start.cells, turns[0])?, Rows::of(&start.cells, turns[1])?];
        for period in (step..=longest).step_by(step as usize).take(MOST_TRIES) {
            let later = run.frame_at(start.time + period)?.cells;
            runner.context.spend_on(&later, 100)?;
            for (turn, earlier) in turns.into_iter().zip(&earlier) {
                let later = Rows::of(&later, turn)?;
                let Some([top, bottom]) = earlier.shifts_of_ends(&later) else { continue };
                for shifts in [vec![top, bottom], vec![top, (0, 0), bottom]] {
                    let stretcher = Stretcher { start: start.clone(), period, turn, shifts };
                    if stretcher.is_proved(runner, earlier, &later) {
                        return Ok(Some(stretcher));
                    }
                }
            }
        }
        Ok(None)
    }

    fn is_proved(&self, runner: &Runner, earlier: &Rows, later: &Rows) -> bool {
        let light = (2 * self.period * runner.range) as i64;
        let is_move = |&shift: &Shift| {
            let shift = self.turn.apply(shift.0, shift.1);
            runner.rule.anchor(shift) == shift
        };
        self.shifts.iter().all(is_move)
            && self.wicks(earlier, later).all(|(rows, growth)| {
                growth > 0
                    && rows.end - rows.start >= light + 2 * growth
                    && rows.clone().any(|y| !later.row(y).is_empty())
            })
    }

    /// Between each two pieces, the rows of `later` that both account for, and how many rows the
    /// wick gains.
    fn wicks(&self, earlier: &Rows, later: &Rows) -> impl Iterator<Item = (Range<i64>, i64)> {
        let Range { start, end } = later.extent();
        let mut from = start;
        self.shifts.windows(2).enumerate().map(move |(index, pair)| {
            let differs = |shift: Shift| move |&y: &i64| !later.has(earlier, y, shift);
            from = (from..end).find(differs(pair[0])).unwrap_or(end);
            let is_last = index + 2 == self.shifts.len();
            let above = (start..if is_last { end } else { from }).rfind(differs(pair[1]));
            (above.map_or(start, |y| y + 1)..from, pair[1].1 - pair[0].1)
        })
    }

    /// Whether its ends are already at work in a frame, however short the wick: every cell of a
    /// period later then comes from one of them.
    pub(super) fn runs_in(&self, runner: &Runner, frame: &Frame) -> Result<bool> {
        let later = runner.evolve(frame, frame.time + self.period)?.cells;
        let moved = self.shifts().map(|(dx, dy)| frame.cells.translated(dx, dy));
        let moved = moved.collect::<Result<Vec<CellSet>>>()?;
        let in_any = moved.iter().try_fold(CellSet::default(), |all, it| all.union(it))?;
        let in_all = moved.iter().try_fold(in_any.clone(), |all, it| all.intersection(it))?;
        Ok(later.difference(&in_any)?.is_empty() && in_all.difference(&later)?.is_empty())
    }

    /// How far each piece moves in a period.
    pub(super) fn shifts(&self) -> impl Iterator<Item = Shift> {
        self.shifts.iter().map(|&(dx, dy)| self.turn.apply(dx, dy))
    }

    /// How far the faster end moves in a period.
    pub(super) fn displacement(&self) -> Shift {
        self.shifts().max_by_key(|&(dx, dy)| (dx.abs().max(dy.abs()), dx, dy)).unwrap_or_default()
    }
}

/// The shortest period with which the edges of the bounding box move. The pattern's is a multiple.
fn period_of_bounds(runner: &Runner, start: &Frame, longest: u64) -> Result<Option<u64>> {
    let (mut run, mut edges) = (runner.run(start)?, Vec::new());
    for elapsed in 0..=2 * longest {
        let bounds = run.bounds_at(start.time + elapsed)?;
        if bounds.width.max(bounds.height) > LONGEST_WICK {
            return Ok(None);
        }
        edges.push([bounds.x, bounds.y, bounds.right(), bounds.bottom()]);
    }
    let steps: Vec<_> =
        edges.windows(2).map(|it| [0, 1, 2, 3].map(|edge| it[1][edge] - it[0][edge])).collect();
    let repeats = |&period: &u64| steps.iter().zip(&steps[period as usize..]).all(|(a, b)| a == b);
    Ok((1..=longest).filter(|period| period.is_multiple_of(runner.table_count)).find(repeats))
}

/// The spans of each row.
struct Rows {
    spans: Vec<Span>,
    bounds: Rect,
}

impl Rows {
    fn of(cells: &CellSet, turn: Orientation) -> Result<Rows> {
        let cells = cells.oriented(turn)?;
        Ok(Rows { spans: spans(&cells)?, bounds: cells.bounds().unwrap_or_default() })
    }

    fn extent(&self) -> Range<i64> {
        self.bounds.y..self.bounds.y + self.bounds.height as i64
    }

    fn row(&self, y: i64) -> &[Span] {
        let rest = &self.spans[self.spans.partition_point(|span| span.y < y)..];
        &rest[..rest.partition_point(|span| span.y == y)]
    }

    /// Whether one of its rows is what `earlier` has there once it is moved.
    fn has(&self, earlier: &Rows, y: i64, shift: Shift) -> bool {
        self.row(y)
            .iter()
            .map(|span| span.relative_to(shift))
            .eq(earlier.row(y - shift.1).iter().copied())
    }

    /// How far its first span and its last have moved in `later`.
    fn shifts_of_ends(&self, later: &Rows) -> Option<[Shift; 2]> {
        let shift = |from: &Span, to: &Span| (to.left - from.left, to.y - from.y);
        Some([
            shift(self.spans.first()?, later.spans.first()?),
            shift(self.spans.last()?, later.spans.last()?),
        ])
    }
}
