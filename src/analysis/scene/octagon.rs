//! A bounding octagon. Unlike a box, it tells apart gliders on neighbouring lanes.

use crate::analysis::cycle::Velocity;
use crate::error::Result;
use crate::geometry::{Rect, Shift};
use crate::pattern::CellSet;

/// The directions at right angles to the octagon's sides.
pub(super) const AXES: [Shift; 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

/// The dot product of an axis and a point.
pub(super) fn along(axis: Shift, (x, y): Shift) -> i128 {
    i128::from(axis.0) * i128::from(x) + i128::from(axis.1) * i128::from(y)
}

/// The most that [`along`] changes between a cell and one of its eight neighbours.
pub(super) fn stride(axis: Shift) -> i128 {
    (axis.0.abs() + axis.1.abs()).into()
}

/// The minimum and maximum along each of the [`AXES`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Octagon(pub(super) [(i128, i128); 4]);

impl Octagon {
    pub(crate) const EMPTY: Octagon = Octagon([(i128::MAX / 4, i128::MIN / 4); 4]);

    pub(crate) fn around(cells: &CellSet) -> Result<Octagon> {
        let mut octagon = Octagon::EMPTY;
        for strip in cells.rows()?.strips() {
            for bit in [{ strip.bits }.trailing_zeros(), { strip.bits }.ilog2()] {
                octagon = octagon.union(Octagon::point((strip.x + i64::from(bit), strip.y)));
            }
        }
        Ok(octagon)
    }

    pub(crate) fn of_area(area: Rect) -> Octagon {
        let corners =
            [area.x, area.right()].into_iter().flat_map(|x| [(x, area.y), (x, area.bottom())]);
        corners.map(Octagon::point).fold(Octagon::EMPTY, Octagon::union)
    }

    fn point(place: Shift) -> Octagon {
        Octagon(AXES.map(|axis| (along(axis, place), along(axis, place))))
    }

    pub(crate) fn union(self, other: Octagon) -> Octagon {
        Octagon(std::array::from_fn(|axis| {
            let (a, b) = (self.0[axis], other.0[axis]);
            (a.0.min(b.0), a.1.max(b.1))
        }))
    }

    pub(super) fn moved(self, shift: Shift) -> Octagon {
        self.adjusted(|axis| (along(axis, shift), along(axis, shift)))
    }

    /// Where it was so many generations earlier at a velocity, rounded outward.
    pub(super) fn moved_back(self, velocity: Velocity, elapsed: u64) -> Octagon {
        self.adjusted(|axis| {
            let back = -along(axis, velocity.shift) * i128::from(elapsed);
            let period = i128::from(velocity.period);
            (back.div_euclid(period), -(-back).div_euclid(period))
        })
    }

    pub(crate) fn widened(self, margin: u64) -> Octagon {
        let margin = i128::from(margin);
        self.adjusted(|axis| (-margin * stride(axis), margin * stride(axis)))
    }

    /// All that it covers as it moves this way for ever.
    pub(crate) fn swept(self, way: Shift) -> Octagon {
        const FAR: i128 = 1 << 100;
        self.adjusted(|axis| {
            (along(axis, way).signum().min(0) * FAR, along(axis, way).signum().max(0) * FAR)
        })
    }

    pub(super) fn overlaps(&self, other: &Octagon) -> bool {
        self.0.iter().zip(&other.0).all(|(a, b)| a.0 <= b.1 && b.0 <= a.1)
    }

    pub(crate) fn encloses(&self, other: &Octagon) -> bool {
        self.0.iter().zip(&other.0).all(|(a, b)| a.0 <= b.0 && b.1 <= a.1)
    }

    /// The least and the greatest dot product of a direction with a point in it, or more than that.
    pub(super) fn shadow(&self, (x, y): (f64, f64)) -> (f64, f64) {
        // Any direction is the sum of a straight one and a diagonal one.
        let (straight, long, short) = if x.abs() >= y.abs() { (0, x, y) } else { (1, y, x) };
        let diagonal = if x * y >= 0.0 { 2 } else { 3 };
        let terms =
            [(straight, long - short.abs().copysign(long)), (diagonal, short.abs().copysign(x))];
        terms.into_iter().fold((0.0, 0.0), |(least, most), (axis, factor)| {
            let (low, high) = (float(self.0[axis].0) * factor, float(self.0[axis].1) * factor);
            (least + low.min(high), most + low.max(high))
        })
    }

    fn adjusted(self, change: impl Fn(Shift) -> (i128, i128)) -> Octagon {
        Octagon(std::array::from_fn(|axis| {
            let (low, high) = change(AXES[axis]);
            (self.0[axis].0 + low, self.0[axis].1 + high)
        }))
    }
}

/// As `number as f64`, but a CPU has an instruction for that only up to 64 bits.
pub(super) fn float(number: i128) -> f64 {
    #[cold]
    #[inline(never)]
    fn of_vast(number: i128) -> f64 {
        number as f64
    }
    i64::try_from(number).map_or_else(|_| of_vast(number), |number| number as f64)
}
