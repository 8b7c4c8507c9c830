//! The neighbourhoods of range rules: how much each cell around the centre counts.

use super::lattice::Lattice;

/// A neighbourhood of any size.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shape {
    pub(in crate::rule) range: i64,
    pub(in crate::rule) figure: Figure,
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::rule) enum Figure {
    Moore,
    VonNeumann,
    Circle,
    Euclidean,
    Checkerboard,
    AlignedCheckerboard,
    Cross,
    Saltire,
    Star,
    Hash,
    Hexagon,
    Asterisk,
    Tripod,
    Triangles,
    Gaussian,
    /// The weights of the whole square, in row order.
    Listed(Vec<i8>, Lattice),
}

impl Shape {
    pub(crate) fn lattice(&self) -> Lattice {
        match self.figure {
            Figure::Hexagon | Figure::Asterisk | Figure::Tripod => Lattice::Hexagonal,
            Figure::Triangles => Lattice::Triangular,
            Figure::Listed(_, lattice) => lattice,
            _ => Lattice::Square,
        }
    }

    /// How far it reaches across and down.
    pub(crate) fn reach(&self) -> (i64, i64) {
        (self.range * if self.figure == Figure::Triangles { 2 } else { 1 }, self.range)
    }

    /// The offsets within its reach, in row order.
    fn offsets(&self) -> impl Iterator<Item = (i64, i64)> {
        let (across, down) = self.reach();
        (-down..=down).flat_map(move |dy| (-across..=across).map(move |dx| (dx, dy)))
    }

    /// The offset and weight of each neighbour. The centre is none.
    pub(crate) fn neighbours(&self) -> impl Iterator<Item = ((i64, i64), i64)> {
        let weighed = self.offsets().map(|(dx, dy)| ((dx, dy), self.weight(dx, dy)));
        weighed.filter(|&(offset, weight)| offset != (0, 0) && weight != 0)
    }

    /// The figure's weight at an offset. At the centre that is only what the figure has there: the
    /// rule says whether the centre counts.
    pub(crate) fn weight(&self, dx: i64, dy: i64) -> i64 {
        let (range, x, y) = (self.range, dx.abs(), dy.abs());
        if x > self.reach().0 || y > range {
            return 0;
        }
        i64::from(match &self.figure {
            Figure::Moore => true,
            Figure::VonNeumann => x + y <= range,
            Figure::Circle => x * x + y * y <= range * range + range,
            Figure::Euclidean => x * x + y * y <= range * range,
            Figure::Checkerboard => (x + y) % 2 == 1,
            Figure::AlignedCheckerboard => (x + y) % 2 == 0,
            Figure::Cross => x == 0 || y == 0,
            Figure::Saltire => x == y,
            Figure::Star => x == 0 || y == 0 || x == y,
            Figure::Hash => x == 1 || y == 1,
            Figure::Hexagon => (dx - dy).abs() <= range,
            Figure::Asterisk => x == 0 || y == 0 || dx == dy,
            Figure::Tripod => (dx == 0 || dy == 0) && dx + dy < 0 || dx == dy && dx >= 0,
            Figure::Triangles => x + y <= 2 * range + i64::from(dy < 0),
            Figure::Gaussian => return (range + 1 - x) * (range + 1 - y),
            Figure::Listed(weights, _) => {
                return weights[((dy + range) * (2 * range + 1) + dx + range) as usize].into();
            }
        })
    }

    /// Whether moving each neighbour to where `turn` says gives the same shape.
    pub(super) fn is_unchanged_by(&self, turn: impl Fn(i64, i64) -> (i64, i64)) -> bool {
        // Any other turn would also have to move the pattern, to keep its triangles pointing right.
        let suits_lattice = self.lattice() != Lattice::Triangular || turn(0, 1) == (0, 1);
        suits_lattice
            && self.neighbours().all(|((dx, dy), weight)| {
                let (dx, dy) = turn(dx, dy);
                self.weight(dx, dy) == weight
            })
    }

    /// Whether every cell has the same neighbours under both.
    pub(super) fn counts_like(&self, other: &Shape) -> bool {
        let is_triangular = |shape: &Shape| shape.lattice() == Lattice::Triangular;
        self == other
            || is_triangular(self) == is_triangular(other)
                && self.neighbours().eq(other.neighbours())
    }
}
