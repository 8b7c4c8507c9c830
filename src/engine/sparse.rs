//! The sparse engine: the definition that every faster engine is tested against.
//!
//! It keeps a map of the cells. Each of them tells the places around it that it is there; the rule
//! then picks the next generation out of the places that heard of anything.

use std::collections::hash_map::IntoIter;
use std::sync::Arc;

use foldhash::HashMap;

use super::interface::{Engine, EngineKind};
use super::memory::MemoryCap;
use crate::error::Result;
use crate::geometry::Rect;
use crate::pattern::strip::Strip;
use crate::pattern::{Cell, CellSet, Raster};
use crate::rule::table::{Nine, index_at, square};
use crate::rule::{Automaton, Definition, Family, Range, Rule};

type Place = (i64, i64);

/// What a place that hears of a cell costs at the peak of a step, and the work of telling it or
/// of deciding it.
const BYTES_A_PLACE: u128 = 150;
const WORK_A_PLACE: u64 = 8;

/// What a place has been told: the states of the nine cells around it or, under a range rule, its own
/// state and the count of its neighbours.
#[derive(Clone, Copy, Default)]
struct Heard {
    nine: Nine,
    count: i64,
}

/// The two halves of a generation, each with what is left to do and what has been done.
enum Step {
    Telling(IntoIter<Place, u8>, HashMap<Place, Heard>),
    Deciding(IntoIter<Place, Heard>, HashMap<Place, u8>),
}

pub(super) struct Sparse {
    rule: Rule,
    /// The state of each cell that is not in state 0.
    cells: HashMap<Place, u8>,
    under_way: Option<Step>,
    odd: bool,
    max_memory: MemoryCap,
    work: u64,
}

impl Sparse {
    pub(super) fn new(
        cells: &CellSet,
        rule: &Rule,
        odd: bool,
        max_memory: MemoryCap,
    ) -> Result<Self> {
        let mut engine = Sparse {
            rule: rule.clone(),
            cells: HashMap::default(),
            under_way: None,
            odd,
            max_memory,
            work: 0,
        };
        engine.check_memory(3 * cells.population())?;
        engine.cells.extend(cells.cells()?.map(|Cell { x, y, state }| ((x, y), state)));
        Ok(engine)
    }

    /// Takes a generation further until the work reaches `max_work`, and gives whether it is done.
    fn step(&mut self, max_work: u64) -> Result<bool> {
        let definition = Arc::clone(self.rule.definition()?);
        let neighbours: Vec<_> = match &definition.automaton {
            Automaton::Range(range) => range.shape.neighbours().collect(),
            _ => Vec::new(),
        };
        let side = 2 * self.rule.range().map_or(1, u64::from) + 1;
        let mut step = self
            .under_way
            .take()
            .unwrap_or_else(|| Step::Telling(self.cells.clone().into_iter(), HashMap::default()));
        while self.work < max_work {
            match &mut step {
                Step::Telling(cells, heard) => match cells.next() {
                    Some(cell) => {
                        match &definition.automaton {
                            Automaton::Range(range) => {
                                self.tell_range(cell, range, &neighbours, heard)
                            }
                            _ => self.tell_nine(cell, heard),
                        }
                        self.work += side * side * WORK_A_PLACE;
                        self.check_memory(heard.len() as u128)?;
                    }
                    None => {
                        step = Step::Deciding(std::mem::take(heard).into_iter(), HashMap::default())
                    }
                },
                Step::Deciding(places, next) => {
                    let Some((place, heard)) = places.next() else {
                        (self.cells, self.odd) = (std::mem::take(next), !self.odd);
                        return Ok(true);
                    };
                    let state = decide(&self.rule, &definition, heard, self.odd);
                    next.extend((state != 0).then_some((place, state)));
                    self.work += WORK_A_PLACE;
                }
            }
        }
        self.under_way = Some(step);
        Ok(false)
    }

    /// Tells the nine places around a cell of it, and on a grid those around its ghosts.
    fn tell_nine(&self, ((x, y), state): (Place, u8), heard: &mut HashMap<Place, Heard>) {
        let grid = self.rule.grid();
        for (x, y) in grid.into_iter().flat_map(|grid| grid.ghosts(x, y)).chain([(x, y)]) {
            for (dx, dy) in square() {
                if grid.is_none_or(|grid| grid.contains(x - dx, y - dy)) {
                    heard.entry((x - dx, y - dy)).or_default().nine[index_at(dx, dy)] = state;
                }
            }
        }
    }

    /// Tells a cell's own place of its state, and adds to the count of each place that sees it.
    fn tell_range(
        &self,
        ((x, y), state): (Place, u8),
        range: &Range,
        neighbours: &[(Place, i64)],
        heard: &mut HashMap<Place, Heard>,
    ) {
        let on_grid = |x, y| self.rule.grid().map_or(Some((x, y)), |grid| grid.seen_at(x, y));
        heard.entry((x, y)).or_default().nine[4] = state;
        let own_weight = range.state_weights[usize::from(state)];
        for &((dx, dy), weight) in neighbours.iter().filter(|_| own_weight != 0) {
            // The cell that has this one at that offset, if it has the shape either way up.
            for (is_flipped, dy) in [(false, dy), (true, -dy)] {
                let place = on_grid(x - dx, y - dy);
                if let Some(place) =
                    place.filter(|&(x, y)| self.rule.is_upside_down(x, y) == is_flipped)
                {
                    heard.entry(place).or_default().count += weight * own_weight;
                }
            }
        }
    }

    fn check_memory(&self, places: u128) -> Result<()> {
        self.max_memory.check(places.saturating_mul(BYTES_A_PLACE).try_into().unwrap_or(u64::MAX))
    }
}

fn decide(rule: &Rule, definition: &Definition, Heard { nine, count }: Heard, odd: bool) -> u8 {
    let those = |is: fn(&Rule, u8) -> bool| {
        nine.into_iter().fold(0, |all, state| all << 1 | u16::from(state != 0 && is(rule, state)))
    };
    let (lives, walled) = match &definition.automaton {
        Automaton::Lookup(lookup) => return lookup.next_state(nine),
        Automaton::Bits(bits) => (
            bits.phases[usize::from(odd)].contains(those(Rule::is_alive)),
            those(Rule::is_wall) & bits.neighbours.mask() != 0,
        ),
        Automaton::Range(range) => {
            (range.phases[usize::from(odd)][usize::from(nine[4] == 1)].contains(count), false)
        }
    };
    next_state(definition.family, nine[4], lives, walled)
}

/// What becomes of the middle of a square, under a rule whose cells see no further than that.
pub(crate) fn next_of_nine(rule: &Rule, definition: &Definition, nine: Nine, odd: bool) -> u8 {
    let count = match &definition.automaton {
        // Such a place hears of nothing, and so is never decided.
        _ if nine == [0; 9] => return 0,
        Automaton::Range(range) => {
            let weight_at = |(dx, dy)| range.state_weights[usize::from(nine[index_at(dx, dy)])];
            range.shape.neighbours().map(|(place, weight)| weight * weight_at(place)).sum()
        }
        _ => 0,
    };
    decide(rule, definition, Heard { nine, count }, odd)
}

/// What a cell becomes, given whether the rule's table has it alive and whether a wall is near.
fn next_state(family: Family, state: u8, lives: bool, walled: bool) -> u8 {
    match (family, state) {
        (Family::History, 0 | 2) if lives => 1,
        (Family::History, 4) if lives => 3,
        (Family::History, 1 | 3 | 5) if lives && !walled => state,
        (Family::History, 1) => 2,
        (Family::History, 3 | 5) => 4,
        (Family::History, _) => state,
        (_, 0 | 1) if lives => 1,
        (Family::Generations(states), 1..) => ((u16::from(state) + 1) % states) as u8,
        _ => 0,
    }
}

impl Engine for Sparse {
    fn kind(&self) -> EngineKind {
        EngineKind::Sparse
    }

    fn advance(&mut self, generations: u64, budget: u64) -> Result<u64> {
        let (mut done, max_work) = (0, self.work.saturating_add(budget));
        while done < generations {
            if self.cells.is_empty() {
                self.odd ^= (generations - done) % 2 == 1;
                return Ok(generations);
            }
            match self.step(max_work) {
                Ok(true) => done += 1,
                Err(error) if done == 0 => return Err(error),
                _ => break,
            }
        }
        Ok(done)
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn reading_work(&self) -> u64 {
        10 * self.cells.len() as u64
    }

    fn population(&self) -> u128 {
        self.cells.len() as u128
    }

    fn bounds(&self) -> Option<Rect> {
        self.cells.keys().map(|&place| Rect::spanning(place, place)).reduce(Rect::union)
    }

    fn cells(&self) -> Result<CellSet> {
        CellSet::from_cells(self.cells.iter().map(|(&(x, y), &state)| Cell { x, y, state }))
    }

    fn set(&mut self, x: i64, y: i64, state: u8) -> Result<()> {
        self.under_way = None;
        self.cells.remove(&(x, y));
        self.cells.extend((state != 0).then_some(((x, y), state)));
        Ok(())
    }

    fn draw(&self, raster: &mut Raster) {
        for (&(x, y), &state) in &self.cells {
            raster.paint(Strip { x, y, bits: 1, state });
        }
    }
}
