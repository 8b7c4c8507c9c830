//! The Herschel: a reaction that conduits pass along, and that explodes if nothing takes it.

use crate::analysis::likeness::{Match, Needle};
use crate::analysis::run::sets::remainder;
use crate::analysis::run::{Frame, Runner};
use crate::analysis::scene::{Lane, Piece, Scene, Shapes};
use crate::error::Result;
use crate::geometry::{Orientation, Shift};
use crate::pattern::CellSet;
use crate::rule::Lattice;

/// Its standard phase, heading east.
const CELLS: [Shift; 7] = [(0, 0), (0, 1), (2, 1), (0, 2), (1, 2), (2, 2), (2, 3)];
/// It is known in so many phases. At first it may be mixed with sparks that soon die.
const PHASES_KNOWN: u64 = 12;
/// It can be taken away up to this age. A conduit may need it to run so long, to remove a block.
pub(super) const OLDEST: u64 = 48;
/// What becomes a Herschel alone within so many generations counts as one.
const LONGEST_LEAD: u64 = 8;

/// One Herschel. Its standard phase is turned about the origin, and then moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Herschel {
    orientation: Orientation,
    shift: Shift,
    /// When it has that phase.
    pub time: i64,
}

/// What a Herschel does under one rule.
pub(super) struct Herschels<'a> {
    runner: &'a Runner<'a>,
    phases: Vec<CellSet>,
    /// The same without the glider that it sends out, in the phases that have that.
    bodies: Vec<Option<CellSet>>,
    needle: Needle,
}

impl<'a> Herschels<'a> {
    /// `None` under a rule in which those seven cells are no such reaction.
    pub(super) fn under(shapes: &'a Shapes<'a>) -> Result<Option<Herschels<'a>>> {
        let runner = &shapes.runner;
        let plain = runner.rule.without_marks();
        let is_like_life = plain.bits().is_some_and(|bits| !bits.has_b0())
            && plain.states() == Some(2)
            && plain.lattice() == Lattice::Square;
        if !is_like_life {
            return Ok(None);
        }
        let start = Frame { cells: CellSet::from_cells(CELLS)?, time: 0 };
        let mut run = runner.run(&start)?;
        let phases = (0..=OLDEST).map(|time| Ok(run.frame_at(time)?.cells));
        let phases: Vec<CellSet> = phases.collect::<Result<_>>()?;
        if phases[PHASES_KNOWN as usize].population() <= CELLS.len() as u128 {
            return Ok(None);
        }
        let needle =
            Needle::in_phases(&runner.pattern(&start), PHASES_KNOWN, runner.context.options)?;
        let last = Scene::of(shapes, &Frame { cells: phases[OLDEST as usize].clone(), time: 0 })?;
        let ships: Vec<&Piece> = last.pieces.iter().filter(|piece| piece.is_ship()).collect();
        let body = |(phase, age): (&CellSet, i128)| {
            remainder(phase, &shapes.cells_after(ships.iter().copied(), age - i128::from(OLDEST))?)
        };
        let bodies = phases.iter().zip(0..).map(body).collect::<Result<_>>()?;
        Ok(Some(Herschels { runner, phases, bodies, needle }))
    }

    /// The Herschels in a frame that touch no other cell.
    pub(super) fn in_frame(&self, frame: &Frame) -> Result<Vec<Herschel>> {
        self.runner.context.spend_on(&frame.cells, 300)?;
        let pattern = self.runner.pattern(frame);
        let herschel = |found: Result<Match>| {
            let (found, time) = (found?, frame.time as i64);
            let (orientation, age) = (found.relation.orientation, found.relation.generations);
            let own = orientation.area(self.phases[age as usize].bounds().unwrap_or_default());
            let shift = own.shift_to(found.area.x, found.area.y)?;
            Ok(Herschel { orientation, shift, time: time - age as i64 })
        };
        self.needle.matches(&pattern)?.map(herschel).collect()
    }

    /// The Herschel that some cells are, or soon become when they are alone.
    pub(super) fn made_by(&self, cells: &CellSet) -> Result<Option<Herschel>> {
        let mut run = self.runner.run(&Frame { cells: cells.clone(), time: 0 })?;
        for time in 0..=LONGEST_LEAD {
            let frame = run.frame_at(time)?;
            for herschel in self.in_frame(&frame)? {
                if self.cells_at(herschel, time)? == frame.cells {
                    return Ok(Some(herschel));
                }
            }
        }
        Ok(None)
    }

    /// The cells that one would have at a time if it were alone. It must be no older than [`OLDEST`].
    pub(super) fn cells_at(&self, herschel: Herschel, time: u64) -> Result<CellSet> {
        herschel.put(&self.phases[herschel.age_at(time)])
    }

    /// The same without its glider, if that has come out by then.
    pub(super) fn body_at(&self, herschel: Herschel, time: u64) -> Result<Option<CellSet>> {
        self.bodies[herschel.age_at(time)].as_ref().map(|body| herschel.put(body)).transpose()
    }
}

impl Herschel {
    fn age_at(self, time: u64) -> usize {
        (time as i64 - self.time) as usize
    }

    /// Turns and moves cells of the standard Herschel to where this one has them.
    fn put(self, cells: &CellSet) -> Result<CellSet> {
        cells.oriented(self.orientation)?.translated(self.shift.0, self.shift.1)
    }

    pub(super) fn lane(self) -> Result<Option<Lane>> {
        let cells = CellSet::from_cells(CELLS)?.oriented(self.orientation)?;
        Ok(Lane::through(&[cells], self.orientation.apply(1, 0))?
            .map(|lane| lane.moved(self.shift)))
    }

    /// The name of a conduit from this Herschel to another: where that heads as seen from this one,
    /// an `x` if it is mirrored, and the delay.
    pub(super) fn conduit_to(self, other: Herschel) -> String {
        let is_turn = |turn: &Orientation| turn.then(self.orientation) == other.orientation;
        let letters = match Orientation::ALL.into_iter().find(is_turn).unwrap_or_default() {
            Orientation::Identity => "F",
            Orientation::FlipY => "Fx",
            Orientation::Rotate90 => "R",
            Orientation::Transpose => "Rx",
            Orientation::Rotate180 => "B",
            Orientation::FlipX => "Bx",
            Orientation::Rotate270 => "L",
            Orientation::AntiTranspose => "Lx",
        };
        format!("{letters}{}", other.time - self.time)
    }
}
