//! Where to look in a pattern: at its action, or at one of its objects.
//!
//! These are judgements for a camera or a cursor, and prove nothing.

use std::cmp::Reverse;
use std::num::NonZeroUsize;

use crate::analysis::run::{Context, Runner};
use crate::analysis::scene::Shapes;
use crate::engine::EngineOptions;
use crate::error::Result;
use crate::geometry::{Rect, Shift};
use crate::pattern::components::{Span, cells_of, spans, within_reach};
use crate::pattern::{CellSet, Pattern};

/// In a pattern of more cells, no spaceships are sought.
const MOST_CELLS: u128 = 1 << 19;
/// The most runs of cells and the longest period that are tried for one object.
const MOST_SPANS: usize = 512;
const LONGEST_PERIOD: u64 = 64;
/// The distances at which cells are tried as one object, in multiples of the rule's range.
const REACHES: [u64; 6] = [2, 3, 4, 6, 8, 12];

impl Pattern {
    /// The box around its cells, but for the spaceships that are flying away from the rest.
    ///
    /// ```
    /// let block_and_glider: lifekit::Pattern = "2o$2o20$21bo$22bo$20b3o!".parse()?;
    /// assert_eq!(block_and_glider.action().map(|area| area.width), Some(2));
    /// # Ok::<(), lifekit::Error>(())
    /// ```
    pub fn action(&self) -> Option<Rect> {
        let is_tried = self.rule.grid().is_none() && self.cells.population() <= MOST_CELLS;
        let found = is_tried.then(|| with_shapes(self, action).ok()).flatten();
        found.flatten().or(self.cells.bounds())
    }

    /// The object that has a cell at this place or beside it: the fewest cells around there that
    /// repeat by themselves, or failing that those that lie close together.
    ///
    /// ```
    /// let blinker_and_block: lifekit::Pattern = "3o4b2o$7b2o!".parse()?;
    /// let object = blinker_and_block.object_at(1, 1)?;
    /// assert_eq!(object.map(|cells| cells.population()), Some(3));
    /// # Ok::<(), lifekit::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the rule cannot be run, or the cells are too many to list.
    pub fn object_at(&self, x: i64, y: i64) -> Result<Option<CellSet>> {
        with_shapes(self, |shapes, spans| {
            let distance =
                |span: &Span| x.clamp(span.left, span.right).abs_diff(x).max(span.y.abs_diff(y));
            let nearest = spans.iter().min_by_key(|span| distance(span));
            let Some(nearest) = nearest.filter(|span| distance(span) <= 2) else { return Ok(None) };
            let around = |reach: u64| {
                let groups =
                    within_reach(&spans, reach * shapes.runner.range).gather(spans.clone());
                groups.into_iter().find(|group| group.contains(nearest)).unwrap_or_default()
            };
            let repeats = |group: &Vec<Span>| shift_of(shapes, group).is_some();
            let object = REACHES.into_iter().map(around).find(repeats);
            cells_of(object.unwrap_or_else(|| around(REACHES[0]))).map(Some)
        })
    }
}

fn with_shapes<T>(
    pattern: &Pattern,
    task: impl FnOnce(&Shapes, Vec<Span>) -> Result<T>,
) -> Result<T> {
    // Only small groups are run, and only briefly.
    let options = EngineOptions { threads: Some(NonZeroUsize::MIN), ..EngineOptions::default() };
    let context = Context::new(&options);
    let (runner, frame) = Runner::new(pattern, &context)?;
    task(&Shapes::new(&runner.unbounded()), spans(&frame.cells)?)
}

/// How far some cells move in a period, if they are seen to repeat alone.
fn shift_of(shapes: &Shapes, spans: &[Span]) -> Option<Shift> {
    let spans = Some(spans).filter(|spans| spans.len() <= MOST_SPANS)?;
    let piece = shapes.piece(spans.iter().copied(), 0);
    shapes.repeats_within(&piece.shape, LONGEST_PERIOD).ok()?.then(|| piece.orbit().shift)
}

/// It goes in from each side until it meets what is no ship, so most groups are never run.
fn action(shapes: &Shapes, spans: Vec<Span>) -> Result<Option<Rect>> {
    let bounds = |group: &[Span]| Rect::around(group.iter().map(|span| Some(span.bounds())));
    let groups = within_reach(&spans, 3 * shapes.runner.range).gather(spans);
    let mut groups: Vec<(Rect, &[Span])> =
        groups.iter().filter_map(|group| Some((bounds(group)?, &group[..]))).collect();
    let (mut core, mut ships) = (None, Vec::new());
    let sides: [fn(&Rect) -> i64; 4] = [|it| -it.x, |it| -it.y, Rect::right, Rect::bottom];
    for outward in sides {
        groups.sort_by_key(|(area, _)| Reverse(outward(area)));
        for &(area, group) in &groups {
            match shift_of(shapes, group) {
                Some(shift) if shift != (0, 0) => ships.push((area, shift)),
                _ => {
                    core = Rect::around([core, Some(area)]);
                    break;
                }
            }
        }
    }
    let Some(core) = core else { return Ok(None) };
    let is_leaving = |&(ship, (dx, dy)): &(Rect, Shift)| {
        dx < 0 && ship.right() < core.x
            || dx > 0 && ship.x > core.right()
            || dy < 0 && ship.bottom() < core.y
            || dy > 0 && ship.y > core.bottom()
    };
    Ok(Some(ships.iter().filter(|ship| !is_leaving(ship)).fold(core, |all, it| all.union(it.0))))
}

#[cfg(test)]
mod tests {
    use crate::{Catalog, Pattern, Universe};

    fn later(name: &str, generations: u64) -> Pattern {
        let mut universe = Universe::new(Catalog::builtin().find(name).unwrap()).unwrap();
        universe.advance(generations).unwrap();
        universe.pattern().unwrap()
    }

    #[test]
    fn escaping_ships_are_no_part_of_the_action() {
        let ash = later("r-pentomino", 5000).action().unwrap();
        assert_eq!((ash.width, ash.height), (109, 51));
        assert_eq!(later("gosper", 3000).action().unwrap().width, 36);
    }

    #[test]
    fn ships_alone_and_ships_on_their_way_in_are() {
        for rle in ["bo$2bo$3o!", "bo$2bo$3o30$31b2o$31b2o!", "x = 3, y = 1, rule = Unheard\n3o!"] {
            let pattern: Pattern = rle.parse().unwrap();
            assert_eq!(pattern.action(), pattern.cells.bounds(), "{rle}");
        }
    }

    #[test]
    fn an_object_is_whole_in_every_phase() {
        for generation in 0..15 {
            let pattern = later("pentadecathlon", generation);
            let cell = pattern.cells.cells().unwrap().next().unwrap();
            assert_eq!(pattern.object_at(cell.x, cell.y).unwrap().as_ref(), Some(&pattern.cells));
            assert_eq!(pattern.object_at(cell.x, cell.y - 3).unwrap(), None);
        }
    }
}
