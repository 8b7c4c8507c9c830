//! Whether two sets of cells affect each other in the next generation.

use foldhash::{HashMap, HashSet};

use crate::analysis::sets::consists_of;
use crate::engine::{EngineOptions, Universe};
use crate::error::Result;
use crate::geometry::{Rect, Shift};
use crate::pattern::{CellSet, Pattern};
use crate::rule::Rule;
use crate::rule::table::{Table, bit_at};

/// Some cells, and what they show to each place that can see them.
#[derive(Debug)]
pub(super) struct Presence {
    pub cells: CellSet,
    /// Under a table of nine cells, which of a place's nine are among them. Otherwise just 1.
    seen_from: HashMap<Shift, u16>,
    /// The same as a list, and the box around those places.
    places: Vec<(Shift, u16)>,
    area: Rect,
}

impl Presence {
    pub(super) fn of(cells: CellSet, rule: &Rule) -> Result<Presence> {
        let (range, has_table) = (rule.range().map_or(1, i64::from), table(rule, 0).is_some());
        let mut seen_from = HashMap::default();
        for cell in cells.cells()? {
            for (dx, dy) in (-range..=range).flat_map(|dy| (-range..=range).map(move |dx| (dx, dy)))
            {
                let shown = if has_table { bit_at(dx, dy) } else { 1 };
                *seen_from.entry((cell.x - dx, cell.y - dy)).or_default() |= shown;
            }
        }
        let places = seen_from.iter().map(|(&place, &shown)| (place, shown)).collect();
        let area = cells.bounds().unwrap_or_default().widened(range as u64);
        Ok(Presence { cells, seen_from, places, area })
    }
}

/// The table that decides a cell of a generation, if the rule has two states and nine cells.
fn table(rule: &Rule, parity: u64) -> Option<&Table> {
    rule.bits().filter(|_| rule.states() == Some(2)).map(|bits| &bits.phases[parity as usize])
}

/// The test for one generation. A table decides it place by place, and otherwise the cells are run.
pub(super) struct Contact<'a> {
    rule: &'a Rule,
    parity: u64,
    table: Option<&'a Table>,
    engine: &'a EngineOptions,
}

impl<'a> Contact<'a> {
    pub(super) fn new(rule: &'a Rule, parity: u64, engine: &'a EngineOptions) -> Contact<'a> {
        Contact { rule, parity, table: table(rule, parity), engine }
    }

    /// Whether a place that sees this of each may do other than each alone would have it do.
    fn may_differ(&self, ours: u16, theirs: u16) -> bool {
        self.table.is_none_or(|table| {
            let lives = |cells| u8::from(table.contains(cells));
            ours & theirs != 0 || lives(ours | theirs) != lives(ours) + lives(theirs)
        })
    }

    /// Whether they affect each other, with the second moved by `offset`.
    pub(super) fn affects(
        &self,
        ours: &Presence,
        theirs: &Presence,
        offset: Shift,
    ) -> Result<bool> {
        let (dx, dy) = offset;
        let differs_at = |&((x, y), shown): &(Shift, u16)| {
            ours.seen_from.get(&(x + dx, y + dy)).is_some_and(|&own| self.may_differ(own, shown))
        };
        if ours.area.intersection(theirs.area.translated(dx, dy)?).is_none()
            || !theirs.places.iter().any(differs_at)
        {
            return Ok(false);
        } else if self.table.is_some() {
            return Ok(true);
        }
        let (ours, theirs) = (&ours.cells, &theirs.cells.translated(dx, dy)?);
        let both = ours.union(theirs)?;
        Ok(both.population() < ours.population() + theirs.population()
            || !consists_of(&self.next(&both)?, &[self.next(ours)?, self.next(theirs)?])?)
    }

    /// The offsets of the second at which they affect each other, in reading order.
    pub(super) fn offsets(&self, ours: &Presence, theirs: &Presence) -> Result<Vec<Shift>> {
        let mut near = HashSet::default();
        for &((x, y), own) in &ours.places {
            self.engine.cancel.check()?;
            let differing = theirs.places.iter().filter(|&&(_, shown)| self.may_differ(own, shown));
            near.extend(differing.map(|&(place, _)| (x - place.0, y - place.1)));
        }
        let mut offsets = Vec::new();
        for offset in near.into_iter().filter(|&offset| self.rule.anchor(offset) == offset) {
            if self.table.is_some() || self.affects(ours, theirs, offset)? {
                offsets.push(offset);
            }
        }
        offsets.sort_unstable_by_key(|&(x, y)| (y, x));
        Ok(offsets)
    }

    /// The next generation of some cells.
    pub(super) fn next(&self, cells: &CellSet) -> Result<CellSet> {
        let pattern = Pattern {
            rule: self.rule.clone(),
            generation: self.parity,
            ..Pattern::new(cells.clone())
        };
        let mut universe = Universe::with_options(&pattern, self.engine)?;
        universe.advance(1)?;
        universe.cells()
    }
}
