//! Where the variables of a generation lie on the plane.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::search::{DEAD, Variable};
use crate::geometry::Rect;
use crate::rule::table::square;

pub(super) type Place = (i64, i64);

/// The variables of one generation. Outside its area all cells are dead.
pub(super) struct Layer {
    area: Rect,
    variables: Vec<Variable>,
}

impl Layer {
    /// All its cells start as dead ones.
    pub fn new(area: Rect) -> Layer {
        Layer { area, variables: vec![DEAD; (area.width * area.height) as usize] }
    }

    fn index(&self, (x, y): Place) -> Option<usize> {
        let index = || (y - self.area.y) * self.area.width as i64 + x - self.area.x;
        self.area.contains(x, y).then(|| index() as usize)
    }

    pub fn get(&self, place: Place) -> Variable {
        self.index(place).map_or(DEAD, |index| self.variables[index])
    }

    pub fn set(&mut self, place: Place, variable: Variable) {
        if let Some(index) = self.index(place) {
            self.variables[index] = variable;
        }
    }

    pub fn cells(&self) -> Vec<(Place, Variable)> {
        places(self.area).zip(self.variables.iter().copied()).collect()
    }
}

/// The places of an area, in row order.
pub(super) fn places(area: Rect) -> impl Iterator<Item = Place> + Clone {
    (area.y..=area.bottom()).flat_map(move |y| (area.x..=area.right()).map(move |x| (x, y)))
}

/// For each place of an area, how many king's moves away the nearest of some places is.
pub(super) fn distances(from: impl Iterator<Item = Place>, area: Rect) -> HashMap<Place, u64> {
    let mut queue: VecDeque<_> = from.map(|place| (place, 0)).collect();
    let mut distances: HashMap<_, _> = queue.iter().copied().collect();
    while let Some(((x, y), distance)) = queue.pop_front() {
        for (x, y) in square().map(|(dx, dy)| (x + dx, y + dy)) {
            if area.contains(x, y) && !distances.contains_key(&(x, y)) {
                distances.insert((x, y), distance + 1);
                queue.push_back(((x, y), distance + 1));
            }
        }
    }
    distances
}
