//! Finding things on the board: the action, an object, and copies of a selection.

use lifekit::{Error, IdentifyOptions, Needle, Pattern, Rect, Result, identify};

use super::World;
use crate::viewer::camera::Point;
use crate::viewer::edit_limit::check_size;

/// An object is sought within so many cells of the cursor.
const OBJECT_REACH: u64 = 256;
const MOST_COPIES: usize = 100_000;
/// A selection is sought in every phase if it is this small, and repeats within so many generations.
const MOST_CELLS_RUN: u128 = 2000;
const LONGEST_PERIOD: u64 = 256;
/// While following, the action is found again after a frame for every so many cells.
const CELLS_A_FRAME: u128 = 4096;

/// The action as it was last found, and for how many more frames that will do.
#[derive(Default)]
pub struct Action(Option<Rect>, u128);

impl World {
    pub(super) fn find_action(&mut self) -> Option<Rect> {
        let area = self.board.pattern().map_or(self.board.bounds(), |pattern| pattern.action());
        self.action = Action(area, self.board.population() / CELLS_A_FRAME);
        area
    }

    /// The action, perhaps as it was some frames ago.
    pub(super) fn recent_action(&mut self, bounds: Option<Rect>) -> Option<Rect> {
        match &mut self.action {
            _ if self.camera.pace.is_some() => bounds,
            Action(_, 0) => self.find_action(),
            Action(area, frames) => {
                *frames = (*frames - 1).min(64);
                *area
            }
        }
    }

    /// The cells in an area, on the plane.
    pub(super) fn part(&mut self, area: Rect) -> Result<Pattern> {
        let mut part = Pattern::new(self.board.region(area)?);
        (part.rule, part.generation) = (
            self.board.rule().unbounded(),
            self.board.generation() % 2 * u64::from(self.board.rule().alternates()),
        );
        Ok(part)
    }

    pub(super) fn find_object(&mut self, (x, y): Point) -> Result<Vec<Rect>> {
        let around = self.part(Rect::spanning((x, y), (x, y)).widened(OBJECT_REACH))?;
        let object = around.object_at(x, y)?.and_then(|cells| cells.bounds());
        Ok(vec![object.ok_or_else(|| Error::Invalid("there is no cell near the cursor".into()))?])
    }

    /// In reading order.
    pub(super) fn find_copies(&mut self, area: Rect) -> Result<Vec<Rect>> {
        let part = self.part(area)?;
        check_size(part.cells.population())?;
        let mut options = IdentifyOptions::default();
        (options.max_generations, options.engine) =
            (Some(LONGEST_PERIOD), self.settings.engine.clone());
        let is_small = part.cells.population() <= MOST_CELLS_RUN;
        let identity = is_small.then(|| identify(&part, &options).ok()).flatten();
        let (needle, whole) = (
            Needle::with_options(&part, identity.as_ref(), &options.engine)?,
            self.board.pattern()?,
        );
        let places = needle.matches(&whole)?.take(MOST_COPIES).map(|found| Ok(found?.area));
        let mut places = places.collect::<Result<Vec<Rect>>>()?;
        places.sort_by_key(|place| (place.y, place.x));
        if places.is_empty() {
            return Err(Error::Invalid("those cells stand alone nowhere, not even here".into()));
        }
        Ok(places)
    }
}
