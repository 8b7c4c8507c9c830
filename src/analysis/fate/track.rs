//! Where a moving object can ever be, and until when two of them can meet.
//!
//! An object stays inside an octagon that moves at its mean velocity. Whether two octagons come
//! close is then a set of linear inequalities in time. If the second stands for a whole stream of
//! copies, the index of the copy is a second unknown.

use std::ops::RangeInclusive;

use crate::analysis::speed::Velocity;
use crate::error::Result;
use crate::geometry::{Rect, Shift};
use crate::pattern::CellSet;

/// The normals of the octagon's sides. Diagonal ones tell apart gliders on neighbouring lanes.
const AXES: [Shift; 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

/// The dot product of an axis and a point.
fn along(axis: Shift, (x, y): Shift) -> i128 {
    i128::from(axis.0) * i128::from(x) + i128::from(axis.1) * i128::from(y)
}

/// The most that [`along`] changes between a cell and one of its eight neighbours.
fn stride(axis: Shift) -> i128 {
    (axis.0.abs() + axis.1.abs()).into()
}

/// A bounding octagon: the minimum and maximum along each of the [`AXES`].
#[derive(Clone, Copy, Debug)]
pub(in crate::analysis) struct Octagon([(i128, i128); 4]);

impl Octagon {
    pub(in crate::analysis) const EMPTY: Octagon = Octagon([(i128::MAX / 2, i128::MIN / 2); 4]);

    /// The octagon around `cells`, moved back to where it was `elapsed` generations earlier at
    /// `velocity`, and rounded outward.
    pub(in crate::analysis) fn around(
        cells: &CellSet,
        velocity: Velocity,
        elapsed: u64,
    ) -> Result<Octagon> {
        let mut octagon = Octagon::EMPTY;
        for strip in cells.rows()?.strips() {
            for bit in [{ strip.bits }.trailing_zeros(), { strip.bits }.ilog2()] {
                octagon = octagon.union(Octagon::point((strip.x + i64::from(bit), strip.y)));
            }
        }
        Ok(octagon.moved_back(velocity, elapsed))
    }

    fn moved_back(self, velocity: Velocity, elapsed: u64) -> Octagon {
        self.adjusted(|axis| {
            let back = -along(axis, velocity.shift) * i128::from(elapsed);
            let period = i128::from(velocity.period);
            (back.div_euclid(period), -(-back).div_euclid(period))
        })
    }

    pub(in crate::analysis) fn union(self, other: Octagon) -> Octagon {
        Octagon(std::array::from_fn(|axis| {
            let (a, b) = (self.0[axis], other.0[axis]);
            (a.0.min(b.0), a.1.max(b.1))
        }))
    }

    pub(in crate::analysis) fn moved(self, shift: Shift) -> Octagon {
        self.adjusted(|axis| (along(axis, shift), along(axis, shift)))
    }

    pub(in crate::analysis) fn widened(self, margin: u64) -> Octagon {
        let margin = i128::from(margin);
        self.adjusted(|axis| (-margin * stride(axis), margin * stride(axis)))
    }

    /// All that it covers as it moves this way for ever.
    pub(in crate::analysis) fn swept(self, way: Shift) -> Octagon {
        const FAR: i128 = 1 << 100;
        self.adjusted(|axis| {
            (along(axis, way).signum().min(0) * FAR, along(axis, way).signum().max(0) * FAR)
        })
    }

    pub(in crate::analysis) fn of_area(area: Rect) -> Octagon {
        let corners =
            [area.x, area.right()].into_iter().flat_map(|x| [(x, area.y), (x, area.bottom())]);
        corners.map(Octagon::point).fold(Octagon::EMPTY, Octagon::union)
    }

    fn point(place: Shift) -> Octagon {
        Octagon(AXES.map(|axis| (along(axis, place), along(axis, place))))
    }

    pub(in crate::analysis) fn columns(&self) -> (i128, i128) {
        self.0[0]
    }

    pub(in crate::analysis) fn rows(&self) -> (i128, i128) {
        self.0[1]
    }

    pub(in crate::analysis) fn overlaps(&self, other: &Octagon) -> bool {
        self.0.iter().zip(&other.0).all(|(a, b)| a.0 <= b.1 && b.0 <= a.1)
    }

    pub(in crate::analysis) fn encloses(&self, other: &Octagon) -> bool {
        self.0.iter().zip(&other.0).all(|(a, b)| a.0 <= b.0 && b.1 <= a.1)
    }

    fn adjusted(self, change: impl Fn(Shift) -> (i128, i128)) -> Octagon {
        Octagon(std::array::from_fn(|axis| {
            let (low, high) = change(AXES[axis]);
            (self.0[axis].0 + low, self.0[axis].1 + high)
        }))
    }
}

/// An octagon that appears at the time `born` and then moves at `velocity`.
#[derive(Clone, Copy, Debug)]
pub(in crate::analysis) struct Track {
    pub octagon: Octagon,
    pub velocity: Velocity,
    pub born: u64,
}

impl Track {
    /// The same track, as if it had been there since an earlier time.
    pub(in crate::analysis) fn since(self, born: u64) -> Track {
        Track { octagon: self.octagon.moved_back(self.velocity, self.born - born), born, ..self }
    }
}

/// Endless copies of a track, such as a gun's gliders. Each appears `period` generations after the
/// one before, offset by `shift`.
#[derive(Clone, Copy, Debug)]
pub(in crate::analysis) struct Stream {
    pub period: u64,
    pub shift: Shift,
}

/// `(a, b, c)` stands for `a * first + b * second <= c`. Both `a` and `b` are whole numbers, so
/// rounding cannot make parallel lines cross.
type Inequality = (f64, f64, f64);

/// The time after which nothing new can happen between `a` and `b`, or any copy of `b`. It is
/// `None` if they are never close, and infinite if they keep meeting.
///
/// Close tracks of equal velocity stay close for ever. For them the result is the time at which the
/// last close one is born.
pub(in crate::analysis) fn last_encounter(
    a: &Track,
    b: &Track,
    copies: Option<Stream>,
    range: u64,
) -> Option<f64> {
    encounter(a, b, copies, range).map(|(_, last)| last)
}

/// The generations in which two of the tracks that differ in velocity may affect each other, and
/// the one after, in which that shows. All the tracks must be born at one time.
pub(in crate::analysis) fn meetings(
    tracks: &mut [Track],
    range: u64,
) -> impl Iterator<Item = RangeInclusive<u64>> {
    // Ships come first, as they are fewer.
    tracks.sort_unstable_by_key(|track| (track.velocity.shift == (0, 0), track.velocity));
    let meet = move |a: &Track, b: &Track| {
        encounter(a, b, None, range)
            .map(|(first, last)| first as u64..=(last as u64).saturating_add(1))
    };
    let (tracks, mut before) = (&*tracks, 0);
    tracks.chunk_by(|a, b| a.velocity == b.velocity).flat_map(move |fleet| {
        let octagon = fleet.iter().map(|it| it.octagon).fold(Octagon::EMPTY, Octagon::union);
        let (whole, others) = (Track { octagon, ..fleet[0] }, &tracks[..before]);
        before += fleet.len();
        let near = others.iter().filter(move |a| meet(a, &whole).is_some());
        near.flat_map(move |a| fleet.iter().filter_map(move |b| meet(a, b)))
    })
}

/// The first time at which the tracks are close, and the time of [`last_encounter`].
fn encounter(a: &Track, b: &Track, copies: Option<Stream>, range: u64) -> Option<(f64, f64)> {
    // Cells this far apart share a neighbour.
    let reach = 2 * i128::from(range);
    let Stream { period, shift } = copies.unwrap_or(Stream { period: 0, shift: (0, 0) });
    // The unknowns are the time since `b` was born and the number of its copy.
    let head_start = i128::from(b.born) - i128::from(a.born);
    let mut system = [(0.0, 0.0, 0.0); 12];
    system[8] = (-1.0, period as f64, 0.0);
    system[9] = (-1.0, 0.0, head_start as f64);
    system[10] = (0.0, -1.0, 0.0);
    system[11] = (0.0, if copies.is_some() { 0.0 } else { 1.0 }, 0.0);
    let [period_a, period_b] = [a, b].map(|track| track.velocity.period as f64);
    let scale = period_a * period_b;
    for (index, axis) in AXES.into_iter().enumerate() {
        let speed_a = along(axis, a.velocity.shift) as f64 * period_b;
        let speed_b = along(axis, b.velocity.shift) as f64 * period_a;
        let spacing = along(axis, shift) as f64 * scale - speed_b * period as f64;
        let (ours, theirs) = (a.octagon.0[index], b.octagon.0[index]);
        let room = |gap: i128| {
            let room = (reach * stride(axis) - gap) as f64;
            // Rounding must only ever bring tracks closer.
            (room + 0.25 + room.abs() * 1e-12) * scale
        };
        let lead = speed_a * head_start as f64;
        system[2 * index] = (speed_b - speed_a, spacing, room(theirs.0 - ours.1) + lead);
        system[2 * index + 1] = (speed_a - speed_b, -spacing, room(ours.0 - theirs.1) - lead);
    }
    let (first, last) = if a.velocity == b.velocity {
        let (first, last) = extremes(&system.map(|(time, copy, bound)| (copy, time, bound)))?;
        (first * period as f64, last * period as f64)
    } else {
        extremes(&system)?
    };
    let time = |since_born: f64| (b.born as f64 + since_born).max(a.born as f64);
    Some((time(first), time(last)))
}

/// The least and the greatest value of the first unknown, or `None` if there is no solution. The
/// second unknown is removed by Fourier-Motzkin elimination.
fn extremes(system: &[Inequality]) -> Option<(f64, f64)> {
    let (mut low, mut high) = (f64::NEG_INFINITY, f64::INFINITY);
    let mut require = |a: f64, c: f64| match a {
        0.0 if c < 0.0 => high = f64::NEG_INFINITY,
        0.0 => {}
        ..0.0 => low = low.max(c / a),
        _ => high = high.min(c / a),
    };
    for &(a, b, c) in system {
        if b == 0.0 {
            require(a, c);
        } else if b > 0.0 {
            for &(other_a, other_b, other_c) in system.iter().filter(|other| other.1 < 0.0) {
                require(other_a * b - a * other_b, other_c * b - c * other_b);
            }
        }
    }
    (low <= high && high > f64::NEG_INFINITY).then_some((low, high))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One cell that moves by `shift` every four generations.
    fn dot(place: Shift, shift: Shift) -> Track {
        let (cells, velocity) = (CellSet::from_cells([place]).unwrap(), Velocity::new(shift, 4));
        Track { octagon: Octagon::around(&cells, velocity, 0).unwrap(), velocity, born: 0 }
    }

    #[test]
    fn a_track_meets_only_what_lies_ahead_on_its_lane() {
        let meets = |place| last_encounter(&dot((0, 0), (1, 1)), &dot(place, (0, 0)), None, 1);
        assert_eq!(meets((1000, 1000)).map(f64::floor), Some(4008.0));
        assert!(meets((1004, 1000)).is_some());
        assert_eq!(meets((1005, 1000)), None);
        assert_eq!(meets((-1000, -1000)), None);
    }

    #[test]
    fn a_stream_meets_what_its_first_copy_misses() {
        let (glider, rake) = (dot((0, 0), (1, 1)), Some(Stream { period: 20, shift: (10, 0) }));
        let block = dot((500, 100), (0, 0));
        assert_eq!(last_encounter(&block, &glider, None, 1), None);
        assert!(last_encounter(&block, &glider, rake, 1).is_some_and(f64::is_finite));
        assert_eq!(last_encounter(&dot((500, -100), (0, 0)), &glider, rake, 1), None);
    }

    #[test]
    fn a_block_in_a_guns_stream_is_never_left_alone() {
        let gun = Some(Stream { period: 30, shift: (0, 0) });
        let last = last_encounter(&dot((900, 900), (0, 0)), &dot((0, 0), (1, 1)), gun, 1);
        assert_eq!(last, Some(f64::INFINITY));
    }
}
