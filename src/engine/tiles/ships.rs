//! Spaceships that have flown clear of everything else, and cost next to nothing until that changes.
//!
//! Such a ship is taken off the tiles and kept as its phases and where it was. Two things keep that
//! true. No two ships in flight can ever meet, which is checked when one joins them. And every so
//! often, a ship is put back if any cell lies near enough to reach it by the next time.

use std::sync::Arc;

use crate::geometry::{Rect, Shift};
use crate::pattern::strip::Strip;

/// A kind of spaceship, from one of its phases on, which has its top left at (0, 0).
pub(super) struct Flight {
    /// The cells in each generation of a period.
    pub phases: Vec<Vec<Strip>>,
    pub shift: Shift,
    /// The box around all the phases.
    pub bounds: Rect,
}

pub(super) struct Ship {
    flight: Arc<Flight>,
    /// When it was in its first phase, and where.
    time: u64,
    corner: Shift,
    /// Nothing on the tiles can reach it until this time.
    pub safe_until: u64,
    /// For how many generations it was last found to be safe.
    pub lookout: u64,
}

impl Ship {
    pub(super) fn new(flight: Arc<Flight>, time: u64, corner: Shift) -> Ship {
        Ship { flight, time, corner, safe_until: time, lookout: 0 }
    }

    /// Its phase at a time, and the corner from which that period began.
    fn at(&self, time: u64) -> (usize, Shift) {
        let (Flight { phases, shift, .. }, (x, y)) = (&*self.flight, self.corner);
        let (elapsed, period) = (time - self.time, phases.len() as u64);
        let laps = (elapsed / period) as i64;
        ((elapsed % period) as usize, (x + laps * shift.0, y + laps * shift.1))
    }

    pub(super) fn strips(&self, time: u64) -> impl Iterator<Item = Strip> {
        let (phase, (x, y)) = self.at(time);
        self.flight.phases[phase].iter().map(move |strip| Strip {
            x: x + strip.x,
            y: y + strip.y,
            ..*strip
        })
    }

    /// A box that holds it for all of the period that is under way at a time.
    pub(super) fn area(&self, time: u64) -> Rect {
        let (bounds, (_, (x, y))) = (self.flight.bounds, self.at(time));
        Rect { x: x + bounds.x, y: y + bounds.y, ..bounds }
    }

    /// Whether the two may come near enough to affect each other, at this time or any later one.
    pub(super) fn may_meet(&self, other: &Ship, time: u64) -> bool {
        // Each stays within a box that glides along at its speed.
        let glides = [self, other].map(|ship| {
            let Flight { phases, shift: (dx, dy), .. } = &*ship.flight;
            let area = ship.area(time).widened(dx.unsigned_abs().max(dy.unsigned_abs()) + 2);
            let axes = [(area.x, area.right(), *dx), (area.y, area.bottom(), *dy)];
            (axes, phases.len() as i128)
        });
        let [(own, own_period), (theirs, their_period)] = glides;
        let (mut from, mut until) = (0, i128::MAX);
        for ((first, last, shift), (their_first, their_last, their_shift)) in
            own.into_iter().zip(theirs)
        {
            // They overlap along this axis while `least <= speed * t <= most`.
            let speed = i128::from(shift) * their_period - i128::from(their_shift) * own_period;
            let gap = |a: i64, b: i64| (i128::from(a) - i128::from(b)) * own_period * their_period;
            let (least, most) = (gap(their_first, last), gap(their_last, first));
            let (least, most) = if speed < 0 { (-most, -least) } else { (least, most) };
            if most < 0 || speed == 0 && least > 0 {
                return false;
            } else if speed != 0 {
                (from, until) = (from.max(least / speed.abs()), until.min(most / speed.abs() + 1));
            }
        }
        from <= until
    }
}
