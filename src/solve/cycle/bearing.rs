//! A box as a sweep sees it.

use crate::geometry::{Orientation, Rect, Shift};
use crate::solve::layer::Place;
use crate::solve::symmetry::turned;

/// The box turned so that a spaceship flies up, or up and to the left. A sweep starts in the top left
/// corner, because far fewer ways to start a spaceship work at its front than at its back.
#[derive(Clone, Copy)]
pub(super) struct Bearing {
    turn: Orientation,
    area: Rect,
    /// How far the spaceship moves to the left, and how far up.
    pub left: i64,
    pub up: i64,
}

impl Bearing {
    /// A box for something that stays in place is turned to be tall rather than wide.
    pub fn new(area: Rect, (dx, dy): Shift) -> Bearing {
        let bearings = Orientation::ALL.map(|turn| {
            let (dx, dy) = turn.apply(dx, dy);
            Bearing { turn, area, left: -dx, up: -dy }
        });
        let forward = bearings.into_iter().filter(|it| (0..=it.up).contains(&it.left));
        forward.min_by_key(|it| it.size_of(area).0).unwrap_or(bearings[0])
    }

    /// The width and height of an area in this view.
    pub fn size_of(self, area: Rect) -> (u64, u64) {
        self.turn.size(area.width, area.height)
    }

    /// The column and the row of a place, from 0.
    pub fn column_and_row(self, place: Place) -> (i64, i64) {
        let (x, y) = turned(self.turn, place, self.area);
        (x - self.area.x, y - self.area.y)
    }

    /// What a turn or flip in this view is in truth.
    pub fn true_turn(self, seen: Orientation) -> Orientation {
        self.turn.then(seen).then(self.turn.inverse())
    }

    /// What a move in this view is in truth.
    pub fn true_shift(self, (dx, dy): Shift) -> Shift {
        self.turn.inverse().apply(dx, dy)
    }
}
