//! The formula for a cycle in one box.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::CycleProblem;
use super::bearing::Bearing;
use crate::geometry::{Orientation, Rect};
use crate::solve::formula::Formula;
use crate::solve::layer::{Layer, Place, distances, places};
use crate::solve::search::{ALIVE, DEAD, Literal, Strategy, Variable};
use crate::solve::symmetry::{Group, first_alike, turned};

/// For how many of the first cells mirror images are ruled out. The clauses grow with its square.
const MOST_MIRRORED: usize = 64;

/// A place, and a generation from 0 to the last of the period.
type Cell = (Place, i64);

pub(super) struct Stage<'a> {
    problem: &'a CycleProblem,
    area: Rect,
    group: Group,
    bearing: Bearing,
    period: i64,
    formula: Formula,
    layers: Vec<Layer>,
    /// How far each place is from a template's live cells, if it has any.
    distances: HashMap<Place, u64>,
}

impl<'a> Stage<'a> {
    pub fn new(problem: &'a CycleProblem, area: Rect, group: Group) -> Stage<'a> {
        let mut formula = Formula::new();
        let mut layers: Vec<_> = (0..problem.cycle.period).map(|_| Layer::new(area)).collect();
        for place in places(area).filter(|&place| first_alike(group, place, area) == place) {
            let alike = group.iter().map(|&turn| turned(turn, place, area));
            let is_fixed = |value| {
                let mut templates = problem.template.iter();
                templates.any(|template| alike.clone().any(|it| template.fixed(it) == Some(value)))
            };
            for (generation, layer) in layers.iter_mut().enumerate() {
                let variable = match generation {
                    0 if is_fixed(true) => ALIVE,
                    0 if is_fixed(false) => DEAD,
                    _ => formula.variable(),
                };
                if variable == ALIVE && is_fixed(false) {
                    formula.any_of([]);
                }
                for place in alike.clone() {
                    layer.set(place, variable);
                }
            }
        }
        formula.cells = layers[0].cells();
        let bearing = Bearing::new(area, problem.cycle.displacement);
        let distances =
            distances(places(area).filter(|&place| layers[0].get(place) == ALIVE), area);
        Stage {
            distances,
            problem,
            area,
            group,
            bearing,
            period: layers.len() as i64,
            formula,
            layers,
        }
    }

    pub fn finish(mut self, keeps_phases: bool) -> (Formula, Strategy) {
        self.follow_rule();
        self.need_life_where(|_, _| true);
        self.rule_out_shorter_periods();
        if self.problem.template.is_none() {
            self.push_into_corner(keeps_phases);
            self.rule_out_mirror_images();
        }
        let mut order = self.place_rotor(keeps_phases);
        order.extend(self.sweep());
        (self.formula, Strategy::Sweep(order))
    }

    fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let generations = 0..self.period;
        places(self.area).flat_map(move |place| generations.clone().map(move |time| (place, time)))
    }

    /// The generation after the last is the first again, moved.
    fn variable(&self, ((x, y), time): Cell) -> Variable {
        let (dx, dy) = self.problem.cycle.displacement;
        match self.layers.get(time as usize) {
            Some(layer) => layer.get((x, y)),
            None => self.layers[0].get((x - dx, y - dy)),
        }
    }

    /// The places of the box when it has moved.
    fn moved_places(&self, (dx, dy): (i64, i64)) -> impl Iterator<Item = Place> + use<> {
        places(self.area).map(move |(x, y)| (x + dx, y + dy))
    }

    fn follow_rule(&mut self) {
        let near = self.area.widened(1);
        for time in 0..self.period {
            let is_last = time + 1 == self.period;
            let moved = self.moved_places(self.problem.cycle.displacement);
            let beyond = moved.take_while(|_| is_last).filter(|&(x, y)| !near.contains(x, y));
            for place in places(near).chain(beyond) {
                if first_alike(self.group, place, self.area) == place {
                    let (layer, next) =
                        (&self.layers[time as usize], self.variable((place, time + 1)));
                    let generation = self.problem.blank.parity() + time as u64;
                    self.formula.step(place, generation, |place| layer.get(place), next);
                }
            }
        }
    }

    /// Requires a live cell among some, which are picked by their column and row, and their generation.
    fn need_life_where(&mut self, is_picked: impl Fn((i64, i64), i64) -> bool) {
        let picked =
            self.cells().filter(|&(it, time)| is_picked(self.bearing.column_and_row(it), time));
        self.formula
            .any_of(picked.map(|cell| Literal::alive(self.variable(cell))).collect::<Vec<_>>());
    }

    /// The primes by which the period and the move can be divided, to give a shorter cycle.
    fn shortening_primes(&self) -> Vec<i64> {
        let (dx, dy) = self.problem.cycle.displacement;
        let numbers = [self.period / self.problem.stride() as i64, dx, dy];
        let mut primes: Vec<i64> = Vec::new();
        for factor in (2..=self.period).filter(|factor| numbers.iter().all(|it| it % factor == 0)) {
            if primes.iter().all(|prime| factor % prime != 0) {
                primes.push(factor);
            }
        }
        primes
    }

    fn rule_out_shorter_periods(&mut self) {
        let (dx, dy) = self.problem.cycle.displacement;
        for prime in self.shortening_primes() {
            let (time, dx, dy) = (self.period / prime, dx / prime, dy / prime);
            let pair =
                |(x, y)| (self.variable(((x - dx, y - dy), 0)), self.variable(((x, y), time)));
            let pairs = self.moved_places((0, 0)).chain(self.moved_places((dx, dy))).map(pair);
            let pairs: BTreeSet<_> = pairs.filter(|(a, b)| a != b).collect();
            let differences: Vec<_> =
                pairs.into_iter().map(|(a, b)| self.formula.difference(a, b)).collect();
            self.formula.any_of(differences);
        }
    }

    /// Makes the search first choose the row in which an oscillator's rotor starts, and gives the variables
    /// for that. It would otherwise try every rotor anew below each of countless still lifes. Around a
    /// template's live cells, rings take the place of rows.
    fn place_rotor(&mut self, keeps_phases: bool) -> Vec<Variable> {
        let Some(prime) =
            self.shortening_primes().first().copied().filter(|_| self.bearing.up == 0)
        else {
            return Vec::new();
        };
        let is_free = self.problem.template.is_none();
        // Any phase can be the first, so let it be one at which the rotor's first row loses a cell.
        let phases =
            if is_free && !keeps_phases { self.problem.stride() as i64 } else { self.period };
        let mut rows = BTreeMap::<i64, Vec<(i64, Variable, Variable)>>::new();
        for (place, time) in self.cells() {
            let later = self.variable((place, (time + self.period / prime) % self.period));
            let row = self
                .distances
                .get(&place)
                .map_or(self.bearing.column_and_row(place).1, |&it| it as i64);
            rows.entry(row).or_default().push((time, self.variable((place, time)), later));
        }
        // Upside down, a rotor that starts in the lower half starts in the upper one.
        let flips = is_free
            && self.group.len() == 1
            && self.problem.allows(self.bearing.true_turn(Orientation::FlipY));
        let count = if flips { rows.len().div_ceil(2) } else { rows.len() };
        // Each is true if the rotor starts below its row.
        let mut choices = vec![ALIVE];
        for cells in rows.into_values().take(count) {
            let (reaches, passes) = (choices[choices.len() - 1], self.formula.variable());
            self.formula.any_of([Literal::dead(passes), Literal::alive(reaches)]);
            let mut starts_here = vec![Literal::dead(reaches), Literal::alive(passes)];
            for (time, now, later) in cells {
                self.formula.any_of([
                    Literal::dead(passes),
                    Literal::dead(now),
                    Literal::alive(later),
                ]);
                starts_here.extend(
                    (time < phases)
                        .then(|| self.formula.both(Literal::alive(now), Literal::dead(later))),
                );
            }
            self.formula.any_of(starts_here);
            choices.push(passes);
        }
        self.formula.any_of(choices.last().copied().map(Literal::dead));
        choices
    }

    /// Any answer can be moved toward the corner where the sweep starts until it touches the box. A spaceship
    /// can also be taken at a later phase, for as long as that stays in the box. So only such answers are sought.
    fn push_into_corner(&mut self, keeps_phases: bool) {
        for (left, up) in [(0, 1), (1, 0), (1, 1)] {
            let (dx, dy) = self.bearing.true_shift((-left, -up));
            if self.group.iter().all(|turn| turn.apply(dx, dy) == (dx, dy)) {
                self.need_life_where(|(column, row), _| column < left || row < up);
            }
        }
        let (Bearing { left, up, .. }, stride) = (self.bearing, self.problem.stride() as i64);
        if up > 0 && !keeps_phases {
            self.need_life_where(|(column, row), time| {
                time < stride && (column < left || row < up)
            });
        }
    }

    /// Seeks only one of an answer and its mirror image: that in which the first live cell comes before
    /// its own image. The front row comes first, and goes from the outside in, so that one of the two still
    /// passes when it is pushed to the left.
    fn rule_out_mirror_images(&mut self) {
        let Bearing { left, up, .. } = self.bearing;
        let (width, height) = self.bearing.size_of(self.area);
        let seen = if left == 0 { Orientation::FlipX } else { Orientation::Transpose };
        let mirror = self.bearing.true_turn(seen);
        if self.group.len() > 1 || !self.problem.allows(mirror) || left != 0 && width != height {
            return;
        }
        let rank = |&(place, time): &Cell| {
            let (column, row) = self.bearing.column_and_row(place);
            (row * self.period + time * up, time, column)
        };
        let area = self.area;
        let image = |(place, time): Cell| (turned(mirror, place, area), time);
        let mut cells: Vec<Cell> =
            self.cells().filter(|&it| rank(&it) <= rank(&image(it))).collect();
        cells.sort_by_cached_key(rank);
        let mut earlier = Vec::new();
        for cell in cells.into_iter().take(MOST_MIRRORED) {
            earlier.push(Literal::alive(self.variable(cell)));
            let is_dead = Literal::dead(self.variable(image(cell)));
            self.formula.any_of(earlier.iter().copied().chain([is_dead]));
        }
    }

    /// Outward from a template's live cells. Otherwise along a line that starts in the corner, and that is
    /// slanted the more the wider the box is. It moves with a spaceship, so that each cell comes soon after its causes.
    fn sweep(&self) -> Vec<Variable> {
        let Bearing { left, up, .. } = self.bearing;
        let own = places(self.area).filter(|&it| first_alike(self.group, it, self.area) == it);
        let own =
            Rect::around(own.map(|place| Some(Rect::spanning(place, place)))).unwrap_or(self.area);
        let (width, height) = self.bearing.size_of(own);
        let (width, height) = (width as i128, height as i128);
        // A slope of 2/5 (width / height)² has been within a third of the best one in any box tried.
        let mut cells: Vec<Cell> = self.cells().collect();
        cells.sort_by_cached_key(|&(place, time)| {
            let (column, row) = self.bearing.column_and_row(place);
            let across = i128::from(column * self.period + time * left) * 2 * width * width;
            let along = i128::from(row * self.period + time * up) * 5 * height * height;
            let distance = self
                .distances
                .get(&place)
                .map(|&distance| distance as i64 * self.period + time * up);
            (distance, along + across, column, time)
        });
        let mut seen = HashSet::default();
        cells.into_iter().map(|cell| self.variable(cell)).filter(|&it| seen.insert(it)).collect()
    }
}
