//! Proving that a generation consists of objects that never meet again.
//!
//! Each piece repeats when it is alone, and stays within an octagon that moves with it. If no two
//! octagons ever come close enough for their cells to share a neighbour, every piece is alone for ever.

use std::ops::RangeInclusive;
use std::rc::Rc;

use super::shapes::{Shape, Shapes};
use crate::analysis::fate::{Octagon, Track, meetings};
use crate::analysis::kind::Kind;
use crate::analysis::object::census::Census;
use crate::analysis::runner::{Frame, Runner};
use crate::error::Result;
use crate::geometry::Shift;
use crate::pattern::CellSet;
use crate::pattern::components::{Groups, Span, cells_of, spans, within_reach};

/// Cells that do not repeat alone may be part of an object with gaps in it. They are joined with
/// whatever lies this much further off, in multiples of the rule's range.
const SLACKS: [u64; 3] = [2, 6, 18];
/// With more pieces than this that do not repeat, the cells are taken to be still active.
const MOST_UNKNOWN: usize = 32;
/// So they are after this many rounds of joining, or a rake would take in its stream ship by ship.
const MOST_ROUNDS: usize = 12;

/// Cells that lie close together.
struct Piece {
    origin: Shift,
    /// `Err` holds the cells of a piece that does not repeat alone.
    shape: Result<Rc<Shape>, Vec<Span>>,
    octagon: Octagon,
}

/// A generation, cut into pieces that repeat alone as far as that can be done.
pub(super) struct Ash {
    pieces: Vec<Piece>,
    pub time: u64,
}

impl Piece {
    fn new(runner: &Runner, shapes: &mut Shapes, mut spans: Vec<Span>) -> Result<Piece> {
        let origin = runner.rule.anchor((spans[0].left, spans[0].y));
        spans.iter_mut().for_each(|span| *span = span.relative_to(origin));
        let shape = shapes.get(runner, &spans)?.ok_or(spans);
        let octagon = match &shape {
            Ok(shape) => shape.motion.octagon,
            Err(spans) => {
                let each = spans.iter().map(|span| Octagon::of_area(span.bounds()));
                each.fold(Octagon::EMPTY, Octagon::union)
            }
        };
        Ok(Piece { origin, shape, octagon: octagon.moved(origin) })
    }

    /// Its cells after so many generations, which may be negative.
    fn spans_after(&self, elapsed: i64) -> impl Iterator<Item = Span> {
        let (spans, (dx, dy)) = match &self.shape {
            Ok(shape) => {
                let period = shape.phases.len() as i64;
                let (laps, phase) = (elapsed.div_euclid(period), elapsed.rem_euclid(period));
                (&shape.phases[phase as usize], (laps * shape.shift.0, laps * shape.shift.1))
            }
            Err(spans) => (spans, (0, 0)),
        };
        let back = (-self.origin.0 - dx, -self.origin.1 - dy);
        spans.iter().map(move |span| span.relative_to(back))
    }

    fn track(&self, born: u64) -> Option<Track> {
        let velocity = self.shape.as_ref().ok()?.motion.velocity;
        Some(Track { octagon: self.octagon, velocity, born })
    }
}

impl Ash {
    /// Cuts up a frame, whose time must be even.
    pub(super) fn of(runner: &Runner, shapes: &mut Shapes, frame: &Frame) -> Result<Ash> {
        let spans = spans(&frame.cells)?;
        let groups = within_reach(&spans, 2 * runner.range).gather(spans);
        let mut ash = Ash { pieces: Vec::with_capacity(groups.len()), time: frame.time };
        let mut unknown = 0;
        for group in groups {
            let piece = Piece::new(runner, shapes, group)?;
            unknown += usize::from(piece.shape.is_err());
            ash.pieces.push(piece);
            if unknown > MOST_UNKNOWN {
                return Ok(ash);
            }
        }
        for slack in SLACKS {
            let mut rounds = 0;
            while ash.join_neighbours(runner, shapes, slack)? {
                rounds += 1;
                if rounds >= MOST_ROUNDS && !ash.repeats() {
                    return Ok(ash);
                }
            }
            if ash.repeats() {
                break;
            }
        }
        Ok(ash)
    }

    fn repeats(&self) -> bool {
        self.pieces.iter().all(|piece| piece.shape.is_ok())
    }

    /// Joins the pieces that stay close enough to affect each other, and says whether there were any.
    fn join_neighbours(
        &mut self,
        runner: &Runner,
        shapes: &mut Shapes,
        slack: u64,
    ) -> Result<bool> {
        let (pieces, reach) = (&mut self.pieces, 2 * runner.range);
        pieces.sort_by_key(|piece| piece.octagon.rows().0);
        let mut groups = Groups::new(pieces.len());
        for (index, piece) in pieces.iter().enumerate() {
            let (near, far) = (piece.octagon.widened(reach), reach + slack * runner.range);
            let last_row = piece.octagon.rows().1 + i128::from(far);
            let later = (index + 1..).zip(&pieces[index + 1..]);
            for (place, other) in later.take_while(|(_, other)| other.octagon.rows().0 <= last_row)
            {
                let is_close = match (&piece.shape, &other.shape) {
                    (Ok(a), Ok(b)) => {
                        near.overlaps(&other.octagon) && a.motion.velocity == b.motion.velocity
                    }
                    _ => piece.octagon.widened(far).overlaps(&other.octagon),
                };
                if is_close {
                    groups.join(index, place);
                }
            }
        }
        if groups.count == pieces.len() {
            return Ok(false);
        }
        for mut group in groups.gather(std::mem::take(pieces)) {
            if group.len() > 1 {
                let mut spans: Vec<Span> = group.iter().flat_map(|it| it.spans_after(0)).collect();
                spans.sort_unstable();
                group = vec![Piece::new(runner, shapes, spans)?];
            }
            pieces.append(&mut group);
        }
        Ok(true)
    }

    /// Whether every piece repeats, and no two ever meet.
    pub(super) fn is_final(&self, runner: &Runner) -> bool {
        // Pieces of one velocity are apart already.
        let tracks: Option<Vec<Track>> = self.pieces.iter().map(|it| it.track(self.time)).collect();
        tracks.is_some_and(|mut tracks| meetings(&mut tracks, runner.range).next().is_none())
    }

    /// When its pieces would have passed close to each other, from an earlier time on.
    pub(super) fn meetings_since(&self, runner: &Runner, time: u64) -> Vec<RangeInclusive<u64>> {
        let tracks = self.pieces.iter().filter_map(|piece| piece.track(self.time));
        meetings(&mut tracks.map(|it| it.since(time)).collect::<Vec<_>>(), runner.range).collect()
    }

    /// Whether an earlier frame is these pieces already, in the phases and places that they had then.
    pub(super) fn describes(&self, cells: &CellSet, time: u64) -> Result<bool> {
        let elapsed = time as i64 - self.time as i64;
        let spans = || self.pieces.iter().flat_map(|piece| piece.spans_after(elapsed));
        let population: i64 = spans().map(|span| span.right - span.left + 1).sum();
        Ok(population as u128 == cells.population() && cells_of(spans())? == *cells)
    }

    /// What the pieces of final ash are together.
    pub(super) fn kind(&self) -> Kind {
        let motions = || self.pieces.iter().flat_map(|piece| &piece.shape).map(|it| &it.motion);
        match motions().next() {
            None => Kind::Empty,
            Some(first) if motions().any(|it| it.velocity != first.velocity) => Kind::Ash,
            Some(first) if first.velocity.shift != (0, 0) => Kind::Spaceship,
            Some(_) if motions().any(|it| it.period > 1) => Kind::Oscillator,
            Some(_) => Kind::StillLife,
        }
    }

    /// The census of each piece that repeats.
    pub(super) fn censuses(&self) -> impl Iterator<Item = Rc<Census>> {
        self.pieces.iter().flat_map(|piece| &piece.shape).map(|shape| Rc::clone(&shape.census))
    }
}
