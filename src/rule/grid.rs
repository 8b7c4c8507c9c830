//! Bounded grids: the `:T30,20` after a rule, and how the edges are joined.

use std::fmt;

use nom::character::complete::{char, digit0, digit1, one_of};
use nom::combinator::{all_consuming, opt, recognize};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::automaton::table::square;
use crate::geometry::{Orientation, REACH, Rect, Shift};

const LONGEST_SIDE: i64 = 2_000_000_000;

/// How the edges of a bounded grid are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Topology {
    /// They are not: everything outside the grid is dead.
    Plane,
    /// Each edge is joined to the opposite one.
    Torus,
    /// A Klein bottle whose top and bottom edges are joined with a twist.
    KleinHorizontal,
    /// A Klein bottle whose left and right edges are joined with a twist.
    KleinVertical,
    /// Both pairs of edges are joined with a twist.
    CrossSurface,
    /// The top edge is joined to the left one, and the right edge to the bottom one.
    Sphere,
}

/// A bounded grid, centred on the origin. It is shown as it follows the colon in a rule.
///
/// ```
/// use lifekit::{Rect, Rule, Topology};
///
/// let rule = Rule::new("B3/S23:T30,20");
/// let grid = rule.grid().unwrap();
/// assert_eq!(grid.topology(), Topology::Torus);
/// assert_eq!(grid.area(), Rect { x: -15, y: -10, width: 30, height: 20 });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    pub(crate) topology: Topology,
    /// 0 for an infinite side, like the height.
    pub(crate) width: i64,
    pub(crate) height: i64,
    /// How far right a cell moves as it leaves at the bottom and comes back at the top.
    pub(crate) shift_x: i64,
    /// How far down a cell moves as it leaves on the right and comes back on the left.
    pub(crate) shift_y: i64,
}

#[derive(Clone, Copy)]
struct Side<'a> {
    length: &'a str,
    twisted: bool,
    shift: Option<&'a str>,
}

fn side(input: &str) -> IResult<&str, Side<'_>> {
    (digit0, opt(char('*')), opt(recognize((one_of("+-"), digit1))))
        .map(|(length, twist, shift)| Side { length, twisted: twist.is_some(), shift })
        .parse(input)
}

fn number(digits: &str) -> Result<i64, String> {
    let value = if digits.is_empty() { Some(0) } else { digits.parse().ok() };
    value
        .filter(|value| (-LONGEST_SIDE..=LONGEST_SIDE).contains(value))
        .ok_or_else(|| "a grid's sides and shifts are at most 2,000,000,000".into())
}

impl Grid {
    /// Parses what follows the colon. A grid without a size, or one that is infinite both ways, is
    /// none. Under a range rule no side is infinite, and each grows to `least_side`.
    pub(super) fn parse(text: &str, least_side: Option<i64>) -> Result<Option<Grid>, String> {
        if ["", "T", "P"].iter().any(|sizeless| text.eq_ignore_ascii_case(sizeless)) {
            return Ok(None);
        }
        let (_, (letter, first, second)) =
            all_consuming((one_of("PTKCSptkcs"), side, opt(preceded(char(','), side))))
                .parse(text)
                .map_err(|_| "expected a grid like T30,20, P30,0, K30*,20, C30,20 or S30")?;
        let like_first = Side { twisted: false, shift: None, ..first };
        let second = second.filter(|side| !side.length.is_empty()).unwrap_or(like_first);
        let topology = match letter.to_ascii_uppercase() {
            'P' => Topology::Plane,
            'T' => Topology::Torus,
            'K' if first.twisted => Topology::KleinHorizontal,
            'K' => Topology::KleinVertical,
            'C' => Topology::CrossSurface,
            _ => Topology::Sphere,
        };
        let twists = u8::from(first.twisted) + u8::from(second.twisted);
        if twists > u8::from(letter.eq_ignore_ascii_case(&'K')) {
            return Err("only a Klein bottle has a twist, and only on one side".into());
        }
        let grid = Grid {
            topology,
            width: number(first.length)?,
            height: number(second.length)?,
            shift_x: number(first.shift.unwrap_or_default())?,
            shift_y: number(second.shift.unwrap_or_default())?,
        };
        let mut grid = grid.normalised()?;
        if let Some(least) = least_side {
            if !grid.can_turn() {
                return Err(
                    "the grid of a range rule is a plane, or a torus without a shift".into()
                );
            }
            (grid.width, grid.height) = (grid.width.max(least), grid.height.max(least));
        }
        Ok((grid.width != 0 || grid.height != 0).then_some(grid))
    }

    fn normalised(mut self) -> Result<Grid, &'static str> {
        let finite = self.width != 0 && self.height != 0;
        let shifts = match self.topology {
            Topology::Torus => (true, true),
            other => (other == Topology::KleinHorizontal, other == Topology::KleinVertical),
        };
        // A shift by whole sides is none.
        self.shift_x %= if finite && shifts.0 { self.width } else { i64::MAX };
        self.shift_y %= if finite && shifts.1 { self.height } else { i64::MAX };
        match (self.topology, self.shift_x, self.shift_y) {
            (Topology::Plane | Topology::Torus, 0, 0) => {}
            _ if !finite => return Err("only a plane or an unshifted torus has infinite sides"),
            (Topology::Sphere, ..) if self.width != self.height => {
                return Err("a sphere's sides are equal");
            }
            (_, 0, 0) | (Topology::Torus, _, 0) | (Topology::Torus, 0, _) => {}
            // On a twisted edge every other shift is the same as one of 1, or of 0 if its length is odd.
            (Topology::KleinHorizontal, _, 0) => self.shift_x = 1 - self.width % 2,
            (Topology::KleinVertical, 0, _) => self.shift_y = 1 - self.height % 2,
            _ => return Err("a shift belongs on one side of a torus, or on a twisted side"),
        }
        Ok(self)
    }

    /// How its edges are joined.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// Its cells. An infinite side goes as far as coordinates do.
    pub fn area(&self) -> Rect {
        self.area_within(REACH)
    }

    /// Its cells that are no further than `reach` from the origin, along either axis.
    pub(crate) fn area_within(&self, reach: i64) -> Rect {
        let ((left, right), (top, bottom)) = (self.columns(), self.rows());
        Rect::spanning((left.max(-reach), top.max(-reach)), (right.min(reach), bottom.min(reach)))
    }

    /// Where Golly puts the top left of a box of this size that has no position: so that it is
    /// centred if it fits the grid, and otherwise in the grid's top left corner.
    pub(crate) fn placement(&self, size: Rect) -> (i64, i64) {
        let fits = |length: u64, side: i64| length > 0 && (side == 0 || length <= side as u64);
        if fits(size.width, self.width) && fits(size.height, self.height) {
            (-((size.width / 2) as i64), -((size.height / 2) as i64))
        } else {
            (-(self.width / 2), -(self.height / 2))
        }
    }

    /// The grid with its sides turned, whatever that does to the way in which they are joined.
    pub(crate) fn with_sides_turned(&self, orientation: Orientation) -> Grid {
        let (width, height) = orientation.size(self.width, self.height);
        Grid { width, height, ..*self }
    }

    /// Whether turning its sides leaves them joined as before: on a plane or an unshifted torus.
    pub(super) fn can_turn(&self) -> bool {
        matches!(self.topology, Topology::Plane | Topology::Torus)
            && (self.shift_x, self.shift_y) == (0, 0)
    }

    /// One value for all the spellings of a grid: `T10+3,10` is `T10-7,10`.
    pub(super) fn with_positive_shifts(&self) -> Grid {
        let (shift_x, shift_y) =
            (wrap(self.shift_x, 0, self.width), wrap(self.shift_y, 0, self.height));
        Grid { shift_x, shift_y, ..*self }
    }

    /// The first and last column; for an infinite side, those of an `i64`.
    fn columns(&self) -> (i64, i64) {
        span(self.width)
    }

    /// The first and last row; for an infinite side, those of an `i64`.
    fn rows(&self) -> (i64, i64) {
        span(self.height)
    }

    pub(crate) fn contains(&self, x: i64, y: i64) -> bool {
        let ((left, right), (top, bottom)) = (self.columns(), self.rows());
        (left..=right).contains(&x) && (top..=bottom).contains(&y)
    }

    /// Whether its top left cell has an odd x + y. Golly counts triangles from there.
    pub(super) fn has_odd_corner(&self) -> bool {
        (self.width / 2 + self.height / 2) % 2 == 1
    }

    /// The cell of the grid that is seen at a place, if copies of the grid are laid edge to edge.
    pub(crate) fn seen_at(&self, x: i64, y: i64) -> Option<(i64, i64)> {
        if self.contains(x, y) {
            return Some((x, y));
        } else if self.topology == Topology::Plane {
            return None;
        }
        let ((left, _), (top, _)) = (self.columns(), self.rows());
        let copy = |value: i64, first: i64, length: i64| match length {
            0 => 0,
            _ => (value - first).div_euclid(length),
        };
        let (across, down) = (copy(x, left, self.width), copy(y, top, self.height));
        let (x, y) = self.mirrored((x, y), (across, down));
        let (x, y) = match self.topology {
            Topology::Torus => (x + down * self.shift_x, y + across * self.shift_y),
            _ => (x, y),
        };
        let (x, y) = (wrap(x, left, self.width), wrap(y, top, self.height));
        Some(if self.is_transposed((across, down)) { (y, x) } else { (x, y) })
    }

    /// A place mirrored as the copy of the grid is that lies so many grids across and down.
    fn mirrored(&self, (x, y): Shift, (across, down): Shift) -> Shift {
        let (flips_x, flips_y) = match self.topology {
            Topology::Plane | Topology::Torus => (0, 0),
            Topology::KleinHorizontal => (down, 0),
            Topology::KleinVertical => (0, across),
            Topology::CrossSurface => (down, across),
            Topology::Sphere => (across, down),
        };
        // On a twisted edge the shift goes the way that Golly runs it. Golly's help shows the other.
        let mirror = |value, flips: i64, (first, last), shift| match flips % 2 {
            0 => value,
            _ => first + last - value - shift,
        };
        (
            mirror(x, flips_x, self.columns(), self.shift_x),
            mirror(y, flips_y, self.rows(), self.shift_y),
        )
    }

    /// Whether x and y are swapped in that copy of the grid.
    fn is_transposed(&self, (across, down): Shift) -> bool {
        self.topology == Topology::Sphere && (across + down) % 2 != 0
    }

    /// The places at which a cell is seen in the copies around the grid, up to `margin` cells out.
    pub(crate) fn images(&self, x: i64, y: i64, margin: u64) -> impl Iterator<Item = Shift> {
        // A shift can bring a second copy next to the grid.
        let copies = |length: i64| if length == 0 { 0..=0 } else { -2..=2 };
        let copies = copies(self.height)
            .flat_map(move |down| copies(self.width).map(move |across| (across, down)));
        let near = self.area().widened(margin);
        let image = move |copy @ (across, down): Shift| {
            let (x, y) =
                self.mirrored(if self.is_transposed(copy) { (y, x) } else { (x, y) }, copy);
            let (x, y) = match self.topology {
                Topology::Torus => (x - down * self.shift_x, y - across * self.shift_y),
                _ => (wrap(x, self.columns().0, self.width), wrap(y, self.rows().0, self.height)),
            };
            (x + across * self.width, y + down * self.height)
        };
        let is_joined = self.topology != Topology::Plane;
        copies
            .filter(move |&copy| is_joined && copy != (0, 0))
            .map(image)
            .filter(move |&(x, y)| near.contains(x, y))
    }

    /// The places just outside the grid at which a cell of it is seen. One may come twice.
    pub(crate) fn ghosts(&self, x: i64, y: i64) -> impl Iterator<Item = (i64, i64)> {
        let around = |(x, y): (i64, i64)| square().map(move |(dx, dy)| (x + dx, y + dy));
        let outside = move |&(x, y): &(i64, i64)| !self.contains(x, y);
        // Seeing is mutual. So the places are among the neighbours of the cells that this one sees
        // across an edge.
        around((x, y))
            .filter(outside)
            .filter_map(|(x, y)| self.seen_at(x, y))
            .flat_map(around)
            .filter(outside)
            .filter(move |&(ghost_x, ghost_y)| self.seen_at(ghost_x, ghost_y) == Some((x, y)))
    }
}

fn span(length: i64) -> (i64, i64) {
    match length {
        0 => (i64::MIN, i64::MAX),
        _ => (-(length / 2), length - 1 - length / 2),
    }
}

fn wrap(value: i64, first: i64, length: i64) -> i64 {
    match length {
        0 => value,
        _ => first + (value - first).rem_euclid(length),
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (letter, twist_x, twist_y) = match self.topology {
            Topology::Plane => ('P', "", ""),
            Topology::Torus => ('T', "", ""),
            Topology::KleinHorizontal => ('K', "*", ""),
            Topology::KleinVertical => ('K', "", "*"),
            Topology::CrossSurface => ('C', "", ""),
            Topology::Sphere => return write!(f, "S{}", self.width),
        };
        let signed = |shift: i64| if shift == 0 { String::new() } else { format!("{shift:+}") };
        write!(f, "{letter}{}{twist_x}{}", self.width, signed(self.shift_x))?;
        write!(f, ",{}{twist_y}{}", self.height, signed(self.shift_y))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grid(text: &str) -> Grid {
        Grid::parse(text, None).unwrap().unwrap()
    }

    /// The grid's cells lettered in row order, with the ring of places around them.
    fn lettered(text: &str) -> String {
        let grid = grid(text);
        let ((left, right), (top, bottom)) = (grid.columns(), grid.rows());
        let letter = |(x, y)| char::from(b'a' + ((y - top) * grid.width + x - left) as u8);
        let row = |y| (left - 1..=right + 1).map(move |x| grid.seen_at(x, y).map_or('.', letter));
        (top - 1..=bottom + 1).map(|y| row(y).collect()).collect::<Vec<String>>().join(" ")
    }

    #[test]
    fn edges_are_joined_as_in_golly() {
        assert_eq!(lettered("P2,2"), ".... .ab. .cd. ....");
        assert_eq!(lettered("T3,2"), "fdefd cabca fdefd cabca");
        assert_eq!(lettered("T4+1,2"), "ghefgh dabcda hefghe abcdab");
        assert_eq!(lettered("T2,3+1"), "defa fabc bcde defa fabc");
        assert_eq!(lettered("K3*,2"), "dfedf cabca fdefd acbac");
        assert_eq!(lettered("K2,3*"), "befa fabe dcdc befa fabe");
        assert_eq!(lettered("K4*+1,2"), "hgfehg dabcda hefghe dcbadc");
        assert_eq!(lettered("K2,4*+1"), "hghg fabe dcdc befa hghg fabe");
        assert_eq!(lettered("C3,2"), "afedc fabcd cdefa dcbaf");
        assert_eq!(lettered("S2"), "aacb aabc bcdd cbdd");
    }

    #[test]
    fn images_are_exactly_the_places_around_the_grid_that_show_a_cell() {
        for text in ["T5,4", "T5+2,4", "T4,5-3", "K4*+1,5", "K5,4*+1", "C4,5", "S5"] {
            let (grid, margin) = (grid(text), 4);
            let near = grid.area().widened(margin);
            let places = || {
                (near.y..=near.bottom()).flat_map(|y| (near.x..=near.right()).map(move |x| (x, y)))
            };
            for (x, y) in places().filter(|&(x, y)| grid.contains(x, y)) {
                let shows_it =
                    |&(a, b): &Shift| (a, b) != (x, y) && grid.seen_at(a, b) == Some((x, y));
                let mut images: Vec<Shift> = grid.images(x, y, margin).collect();
                images.sort_by_key(|&(x, y)| (y, x));
                assert_eq!(
                    images,
                    places().filter(shows_it).collect::<Vec<_>>(),
                    "{text} at {x}, {y}"
                );
            }
        }
    }

    #[test]
    fn ghosts_are_exactly_the_places_that_show_a_cell() {
        for text in
            ["T1,1", "T5+2,3", "T2,5-1", "K4*+1,3", "K3,4*+1", "K1*,2", "C4,3", "C1,1", "S4"]
        {
            let grid = grid(text);
            let ((left, right), (top, bottom)) = (grid.columns(), grid.rows());
            for (x, y) in
                (top - 1..=bottom + 1).flat_map(|y| (left - 1..=right + 1).map(move |x| (x, y)))
            {
                let (cell_x, cell_y) = grid.seen_at(x, y).unwrap();
                let listed = grid.ghosts(cell_x, cell_y).any(|ghost| ghost == (x, y));
                assert_eq!(listed, !grid.contains(x, y), "{text} at {x}, {y}");
            }
        }
    }
}
