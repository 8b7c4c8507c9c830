//! The line along which a spaceship flies.

use super::shapes::{Piece, Shapes};
use crate::analysis::run::arithmetic::gcd;
use crate::analysis::run::{Context, Runner};
use crate::engine::EngineOptions;
use crate::error::Result;
use crate::geometry::{Direction, Shift};
use crate::pattern::components::spans;
use crate::pattern::{CellSet, Pattern};

/// The longest period, and the most cells, of a ship whose lane is found without a search.
const QUICK: (u64, u128) = (128, 1000);

/// A direction, and one of the lines that run that way.
///
/// The lines are numbered by `x - y` to the southeast or northwest, by `x + y` to the southwest or
/// northeast, by `y` to the east or west, and by `x` to the north or south. A ship's lane is the
/// middle one of the lines that it sweeps. Of two middle ones, it is the one on the ship's left.
///
/// ```
/// let glider = "bo$2bo$3o!".parse()?;
/// let lane = lifekit::signals::Lane::of(&glider, &Default::default())?.unwrap();
/// assert_eq!((lane.direction().to_string(), lane.number), ("southeast".into(), 0));
/// assert_eq!(lane.moved((5, 2)).number, 3);
/// # Ok::<(), lifekit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lane {
    direction: Direction,
    /// The least step along the line that does not go up, nor straight to the right.
    step: Shift,
    /// Which line.
    pub number: i128,
}

impl Lane {
    /// The lane of a pattern that is one small spaceship, or several that fly together.
    ///
    /// # Errors
    ///
    /// If it cannot be run.
    pub fn of(pattern: &Pattern, engine: &EngineOptions) -> Result<Option<Lane>> {
        let context = Context::new(engine);
        let (runner, start) = Runner::new(pattern, &context)?;
        if start.cells.population() > QUICK.1 {
            return Ok(None);
        }
        let shapes = Shapes::new(&runner);
        let piece = shapes.piece(spans(&start.cells)?, 0);
        if shapes.repeats_within(&piece.shape, QUICK.0)? {
            Lane::of_piece(&shapes, &piece)
        } else {
            Ok(None)
        }
    }

    /// The lane of a piece that repeats, if it moves.
    pub(crate) fn of_piece(shapes: &Shapes, piece: &Piece) -> Result<Option<Lane>> {
        let phases = (0..piece.orbit().period).map(|time| shapes.cells_after([piece], time.into()));
        Lane::through(&phases.collect::<Result<Vec<_>>>()?, piece.orbit().shift)
    }

    /// The lane of something that has these phases and heads this way.
    pub(crate) fn through(phases: &[CellSet], (dx, dy): Shift) -> Result<Option<Lane>> {
        let Some(direction) = Direction::of((dx, dy)) else { return Ok(None) };
        let numbers_rise_leftward = dy > 0 || dy == 0 && dx < 0;
        let unit = gcd(dx.unsigned_abs(), dy.unsigned_abs()) as i64
            * if numbers_rise_leftward { 1 } else { -1 };
        let lane = Lane { direction, step: (dx / unit, dy / unit), number: 0 };
        let (mut least, mut most) = (i128::MAX, i128::MIN);
        for phase in phases {
            for number in phase.cells()?.map(|cell| lane.number_at((cell.x, cell.y))) {
                (least, most) = (least.min(number), most.max(number));
            }
        }
        let number = (least + most + i128::from(numbers_rise_leftward)).div_euclid(2);
        Ok(Some(Lane { number, ..lane }))
    }

    /// Which way it leads.
    pub fn direction(self) -> Direction {
        self.direction
    }

    /// The number of the line that runs the same way through a cell.
    pub fn number_at(self, (x, y): (i64, i64)) -> i128 {
        i128::from(x) * i128::from(self.step.1) - i128::from(y) * i128::from(self.step.0)
    }

    /// The lane of the same ship, moved right and down.
    #[must_use]
    pub fn moved(self, shift: (i64, i64)) -> Lane {
        Lane { number: self.number + self.number_at(shift), ..self }
    }

    /// Whether the other runs the same way or the opposite one, so that their numbers compare.
    pub fn is_parallel_to(self, other: Lane) -> bool {
        self.step == other.step
    }
}
