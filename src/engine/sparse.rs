//! The sparse engine: the definition that every faster engine is tested against.
//!
//! It keeps a map of the cells. Each of them tells the places around it that it is there; the rule
//! then picks the next generation out of the places that heard of anything.

use foldhash::HashMap;

use super::interface::{Engine, EngineKind};
use super::memory::MemoryCap;
use crate::error::Result;
use crate::geometry::Rect;
use crate::pattern::strip::Strip;
use crate::pattern::{Cell, CellSet, Raster};
use crate::rule::table::{Nine, index_at, square};
use crate::rule::{Automaton, Bits, Family, Range, Rule};

type Place = (i64, i64);

/// What a place that hears of a cell costs at the peak of a step, and the work of telling it.
const BYTES_A_PLACE: u128 = 100;
const WORK_A_PLACE: u64 = 11;

pub(super) struct Sparse {
    rule: Rule,
    /// The state of each cell that is not in state 0.
    cells: HashMap<Place, u8>,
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
        let mut engine =
            Sparse { rule: rule.clone(), cells: HashMap::default(), odd, max_memory, work: 0 };
        engine.check_memory(3 * cells.population())?;
        engine.cells.extend(cells.cells()?.map(|Cell { x, y, state }| ((x, y), state)));
        Ok(engine)
    }

    fn step(&mut self) -> Result<()> {
        self.check_memory(3 * self.population())?;
        let definition = self.rule.definition()?;
        self.cells = match &definition.automaton {
            Automaton::Bits(bits) => {
                self.next_by(|nine| self.next_of_bits(bits, definition.family, nine))
            }
            Automaton::Lookup(lookup) => self.next_by(|nine| lookup.next_state(nine)),
            Automaton::Range(range) => self.next_of_range(range, definition.family)?,
        };
        self.cells.retain(|_, state| *state != 0);
        self.odd = !self.odd;
        Ok(())
    }

    /// The next generation under a rule that looks at nine cells.
    fn next_by(&self, next_state: impl Fn(Nine) -> u8) -> HashMap<Place, u8> {
        let (grid, mut seen) = (self.rule.grid(), HashMap::<Place, Nine>::default());
        for (&(x, y), &state) in &self.cells {
            let ghosts = grid.into_iter().flat_map(|grid| grid.ghosts(x, y));
            for (x, y) in ghosts.chain([(x, y)]) {
                for (dx, dy) in square() {
                    seen.entry((x - dx, y - dy)).or_default()[index_at(dx, dy)] = state;
                }
            }
        }
        seen.retain(|&(x, y), _| grid.is_none_or(|grid| grid.contains(x, y)));
        seen.into_iter().map(|(place, nine)| (place, next_state(nine))).collect()
    }

    fn next_of_bits(&self, bits: &Bits, family: Family, nine: Nine) -> u8 {
        let those = |is: fn(&Rule, u8) -> bool| {
            nine.into_iter()
                .fold(0, |all, state| all << 1 | u16::from(state != 0 && is(&self.rule, state)))
        };
        let lives = bits.phases[usize::from(self.odd)].contains(those(Rule::is_alive));
        next_state(family, nine[4], lives, those(Rule::is_wall) & bits.neighbours.mask() != 0)
    }

    fn next_of_range(&self, range: &Range, family: Family) -> Result<HashMap<Place, u8>> {
        let on_grid = |x, y| self.rule.grid().map_or(Some((x, y)), |grid| grid.seen_at(x, y));
        let neighbours: Vec<_> = range.shape.neighbours().collect();
        let mut counts: HashMap<Place, i64> = self.cells.keys().map(|&place| (place, 0)).collect();
        for (&(x, y), &state) in &self.cells {
            let own_weight = range.state_weights[usize::from(state)];
            for &((dx, dy), weight) in neighbours.iter().filter(|_| own_weight != 0) {
                // The cell that has this one at that offset, if it has the shape either way up.
                for (is_flipped, dy) in [(false, dy), (true, -dy)] {
                    let place = on_grid(x - dx, y - dy);
                    if let Some(place) =
                        place.filter(|&(x, y)| self.rule.is_upside_down(x, y) == is_flipped)
                    {
                        *counts.entry(place).or_default() += weight * own_weight;
                    }
                }
            }
            self.check_memory(counts.len() as u128)?;
        }
        let next = |(place, count)| {
            let state = self.cells.get(&place).copied().unwrap_or(0);
            let lives =
                range.phases[usize::from(self.odd)][usize::from(state == 1)].contains(count);
            (place, next_state(family, state, lives, false))
        };
        Ok(counts.into_iter().map(next).collect())
    }

    fn check_memory(&self, places: u128) -> Result<()> {
        self.max_memory.check(places.saturating_mul(BYTES_A_PLACE).try_into().unwrap_or(u64::MAX))
    }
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
        let (mut done, start) = (0, self.work);
        while done < generations && self.work - start < budget {
            let size = self.cells.len() as u64;
            if size == 0 {
                self.odd ^= (generations - done) % 2 == 1;
                return Ok(generations);
            }
            if let Err(error) = self.step() {
                return if done == 0 { Err(error) } else { Ok(done) };
            }
            let side = 2 * self.rule.range().map_or(1, u64::from) + 1;
            self.work += size * side * side * WORK_A_PLACE;
            done += 1;
        }
        Ok(done)
    }

    fn work(&self) -> u64 {
        self.work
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
