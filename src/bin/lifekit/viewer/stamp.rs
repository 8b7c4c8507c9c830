//! A stamp, and the work of making one or changing it.

use std::ops::ControlFlow;

use lifekit::signals::Lane;
use lifekit::source::SourceOptions;
use lifekit::{
    CellSet, EngineOptions, Error, Orientation, Pattern, Reader, Rect, Result, Rule, Universe,
};

use super::camera::{Point, middle};
use super::edit_limit::check_size;
use super::entry::Entry;
use super::solving::Wish;

/// Cells that move with the cursor, which is their (0, 0).
#[derive(Clone, Debug, Default)]
pub struct Stamp {
    pub cells: CellSet,
    /// If a selection is being moved, the area to erase when they are put down.
    pub lifted_from: Option<Rect>,
    /// Its lane with the cursor at the origin, if it is a spaceship.
    pub lane: Option<Lane>,
    /// How many generations it has been stepped on, less those that it has been stepped back.
    age: i64,
    /// The generations that it has been stepped on from.
    earlier: Vec<CellSet>,
}

#[derive(Clone, Debug)]
pub enum StampJob {
    Paste(String),
    Take(Box<Entry>),
    /// The cells of a selection.
    Lift(CellSet, Rect),
    /// What the solver makes of the pattern in a selection.
    Solve(Wish, Box<Pattern>, Rect),
    Turn(Stamp, Orientation),
    Advance(Stamp),
    Back(Stamp),
}

impl StampJob {
    /// The stamp for a board under this rule, with anything that the user should be told.
    pub fn run(self, rule: &Rule, sources: &SourceOptions) -> Result<(Stamp, Option<String>)> {
        let engine = &sources.read.engine;
        let (mut stamp, remark) = match self {
            StampJob::Paste(text) => {
                let first = Reader::new(text.as_bytes(), &sources.read)
                    .and_then(|mut records| records.next().unwrap_or(Err(Error::Empty)));
                let record = first.map_err(|error| {
                    Error::Invalid(format!("what was pasted is no pattern: {error}"))
                })?;
                let warning = record.warnings.first().map(ToString::to_string);
                centred(Entry { warning, ..record.pattern.into() }, rule)?
            }
            StampJob::Take(entry) => centred(*entry, rule)?,
            StampJob::Lift(cells, area) => (lifted(&cells, area)?, None),
            StampJob::Solve(wish, selected, area) => {
                let (cells, remark) = wish.grant(*selected, area, engine)?;
                (lifted(&cells, area)?, Some(remark))
            }
            StampJob::Turn(mut stamp, orientation) => {
                for phase in stamp.earlier.iter_mut().chain([&mut stamp.cells]) {
                    *phase = phase.oriented(orientation)?;
                }
                (stamp, None)
            }
            StampJob::Advance(stamp) => stamp.advanced(rule, engine)?.with_its_age(),
            StampJob::Back(stamp) => stamp.stepped_back(rule, engine)?.with_its_age(),
        };
        stamp.lane = Lane::of(&stamp.pattern(rule), engine).ok().flatten();
        Ok((stamp, remark))
    }
}

impl Stamp {
    /// Its cells under a rule, with the cursor at the origin.
    pub fn pattern(&self, rule: &Rule) -> Pattern {
        let mut pattern = Pattern::new(self.cells.clone());
        (pattern.rule, pattern.generation) = (rule.clone(), self.age.rem_euclid(2) as u64);
        pattern
    }

    /// The top left corner of its cells, with the cursor at a place.
    pub fn corner(&self, (x, y): Point) -> Point {
        let bounds = self.cells.bounds().unwrap_or_default();
        (x.saturating_add(bounds.x), y.saturating_add(bounds.y))
    }

    fn with_its_age(self) -> (Stamp, Option<String>) {
        let text = format!("the stamp is at its generation {}", self.age);
        (self, Some(text))
    }

    fn advanced(mut self, rule: &Rule, engine: &EngineOptions) -> Result<Stamp> {
        let mut universe = Universe::with_options(&self.pattern(rule), engine)?;
        universe.advance(1)?;
        check_size(universe.population())?;
        if universe.population() == 0 {
            return Err(Error::Invalid("a generation later it is dead".into()));
        }
        self.earlier.push(std::mem::replace(&mut self.cells, universe.cells()?));
        Ok(Stamp { age: self.age + 1, ..self })
    }

    fn stepped_back(mut self, rule: &Rule, engine: &EngineOptions) -> Result<Stamp> {
        let mut pattern = self.pattern(rule);
        match self.earlier.pop() {
            Some(cells) => pattern.cells = cells,
            None => drop(pattern.rewind(1, engine, |_| ControlFlow::Continue(()))?),
        }
        Ok(Stamp { cells: pattern.cells, age: self.age - 1, ..self })
    }
}

/// Cells that take the place of those in an area.
fn lifted(cells: &CellSet, area: Rect) -> Result<Stamp> {
    check_size(cells.population())?;
    let (x, y) = middle(area);
    Ok(Stamp { cells: cells.translated(-x, -y)?, lifted_from: Some(area), ..Stamp::default() })
}

fn centred(
    Entry { mut pattern, warning, .. }: Entry,
    rule: &Rule,
) -> Result<(Stamp, Option<String>)> {
    let own_rule = pattern.rule.unbounded();
    let foreign = (own_rule != *rule).then(|| format!("it is made for {own_rule}, not {rule}"));
    check_size(pattern.cells.population())?;
    pattern.change_rule(rule.clone())?;
    let (x, y) = middle(pattern.cells.bounds().unwrap_or_default());
    let stamp = Stamp { cells: pattern.cells.translated(-x, -y)?, ..Stamp::default() };
    Ok((stamp, warning.or(foreign).map(|text| format!("warning: {text}"))))
}
