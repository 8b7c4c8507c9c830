//! The way in which something travels, as a point of the compass.

use std::cmp::Ordering;
use std::fmt;

use super::rect::Shift;

/// Clockwise from the top of the screen.
const POINTS: [&str; 16] = [
    "north",
    "north-northeast",
    "northeast",
    "east-northeast",
    "east",
    "east-southeast",
    "southeast",
    "south-southeast",
    "south",
    "south-southwest",
    "southwest",
    "west-southwest",
    "west",
    "west-northwest",
    "northwest",
    "north-northwest",
];

/// A point of the compass, with north at the top. Shown, it is a word such as `southeast`. Every
/// oblique course has the point between two others, such as `south-southeast`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Direction(usize);

impl Direction {
    /// The direction of a shift to the right and down, unless that is no move.
    pub(crate) fn of((dx, dy): Shift) -> Option<Direction> {
        let from_vertical = match dx.unsigned_abs().cmp(&dy.unsigned_abs()) {
            _ if (dx, dy) == (0, 0) => return None,
            _ if dx == 0 => 0,
            _ if dy == 0 => 4,
            Ordering::Less => 1,
            Ordering::Equal => 2,
            Ordering::Greater => 3,
        };
        let if_eastward = if dy > 0 { 8 - from_vertical } else { from_vertical };
        Some(Direction(if dx < 0 { 16 - if_eastward } else { if_eastward }))
    }

    /// The angle between two directions in degrees, from 0 to 180, unless just one of them is oblique.
    pub fn angle_to(self, other: Direction) -> Option<u16> {
        let points = self.0.abs_diff(other.0).min(16 - self.0.abs_diff(other.0)) as u16;
        points.is_multiple_of(2).then_some(points / 2 * 45)
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(POINTS[self.0])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shifts_round_the_compass_give_each_point_in_turn() {
        let quarter = [(0, -1), (1, -2), (3, -3), (5, -1)];
        let turned = |shift: Shift, turns| (0..turns).fold(shift, |(dx, dy), _| (-dy, dx));
        let all = (0..4).flat_map(|turns| quarter.map(|shift| Direction::of(turned(shift, turns))));
        assert!(all.eq((0..16).map(|point| Some(Direction(point)))));
        assert_eq!(Direction::of((1, 1)).unwrap().to_string(), "southeast");
        assert_eq!(Direction::of((0, 0)), None);
    }
}
