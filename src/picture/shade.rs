//! What each pixel of a view shows: a state, how full it is, how old, or a fading trail.
//!
//! Ages are counted for pixels and not for cells, so their cost does not depend on the pattern.

use crate::geometry::Rect;
use crate::pattern::Raster;
use crate::rule::Rule;

/// The steps of density, of age and of a trail.
pub(super) const LEVELS: u8 = 16;
/// The frames after which a cell looks as old as any. A trail is gone sooner.
pub(super) const MEMORY: u8 = 64;
/// Zoomed out, a pixel is sampled up to 2 to this power times along each side.
const FINEST_SAMPLING: u32 = 2;
const MOST_SAMPLES: usize = 1 << 24;

/// What the colour of a cell tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Colouring {
    /// Its state.
    #[default]
    State,
    /// For how many frames it has been alive.
    Age,
    /// Its state, and if it is dead, how lately it was alive.
    Trail,
}

impl Colouring {
    /// How many earlier frames make a difference to the colours. After those, a cell looks as old as
    /// any, and a trail has gone.
    pub fn memory(self) -> u64 {
        if self == Colouring::State { 0 } else { MEMORY.into() }
    }
}

/// What one pixel shows. A [`Palette`](crate::Palette) gives it a colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shade {
    pub(super) state: u8,
    /// How sparse or how old a pixel with cells is. For an empty one, how faded its trail, from 1.
    pub(super) level: u8,
}

impl Shade {
    /// A cell of this state, with no past.
    pub fn of(state: u8) -> Shade {
        Shade { state, level: 0 }
    }

    /// The state of its cell, or of one of its cells. It is 0 if there is none.
    pub fn state(self) -> u8 {
        self.state
    }
}

/// A [`Shade`] for each pixel of a [`Raster`].
#[derive(Clone, Debug)]
pub struct Shades {
    area: Rect,
    zoom: u32,
    width: usize,
    pixels: Vec<Shade>,
}

impl Shades {
    /// The states that `draw` puts on a blank raster, with their density if it is zoomed out.
    pub fn new(mut raster: Raster, draw: impl FnOnce(&mut Raster)) -> Shades {
        let (area, zoom) = (raster.area(), raster.zoom());
        let (width, height) = (raster.width(), raster.height());
        let fits = |finer: &u32| (width * height) << (2 * finer) <= MOST_SAMPLES;
        let finer = (1..=FINEST_SAMPLING.min(zoom)).rfind(fits).unwrap_or(0);
        if finer > 0 {
            raster = raster.of_samples(finer);
        }
        draw(&mut raster);
        // At first a level counts the samples that have cells.
        let mut pixels = vec![Shade::default(); width * height];
        for (row, samples) in raster.rows().enumerate() {
            let pixels = &mut pixels[(row >> finer) * width..];
            for (column, &state) in samples.iter().enumerate().filter(|(_, state)| **state != 0) {
                let pixel = &mut pixels[column >> finer];
                pixel.state = if pixel.state == 0 { state } else { state.min(pixel.state) };
                pixel.level += LEVELS >> (2 * finer);
            }
        }
        pixels.iter_mut().for_each(|pixel| pixel.level = (LEVELS - pixel.level) % LEVELS);
        Shades { area, zoom, width, pixels }
    }

    /// The cells that it shows.
    pub fn area(&self) -> Rect {
        self.area
    }

    /// The pixel in this column and row, which is blank outside.
    pub fn get(&self, column: usize, row: usize) -> Shade {
        self.index(column, row).map_or_else(Shade::default, |index| self.pixels[index])
    }

    fn index(&self, column: usize, row: usize) -> Option<usize> {
        let index = row.checked_mul(self.width)?.checked_add(column)?;
        (column < self.width && index < self.pixels.len()).then_some(index)
    }

    /// How many columns and rows its corner is from that of another view at the same zoom.
    fn offset_from(&self, other: &Shades) -> Option<(isize, isize)> {
        let pixels = |ours: i64, theirs: i64| {
            isize::try_from((i128::from(ours) - i128::from(theirs)) >> self.zoom).ok()
        };
        let offset = pixels(self.area.x, other.area.x).zip(pixels(self.area.y, other.area.y));
        offset.filter(|_| self.zoom == other.zoom)
    }
}

/// Watches frame after frame, and adds ages or trails to each.
///
/// ```
/// use lifekit::{Colouring, Pattern, Raster, Shade, Shades, Universe, AgeTracker};
///
/// let blinker: Pattern = "$3o!".parse()?;
/// let mut universe = Universe::new(&blinker)?;
/// let mut tracker = AgeTracker::new(Colouring::Trail);
/// let mut look = |universe: &Universe| {
///     let shades = Shades::new(Raster::new(0, 0, 0, 3, 3), |raster| universe.draw(raster));
///     tracker.watch(shades, universe.rule(), true).get(0, 1)
/// };
/// assert_eq!(look(&universe), Shade::of(1));
/// universe.advance(1)?;
/// let trail = look(&universe);
/// assert!(trail.state() == 0 && trail != Shade::of(0));
/// # Ok::<(), lifekit::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct AgeTracker {
    colouring: Colouring,
    /// The last frame, and for how many frames each of its pixels had not changed.
    last: Option<(Shades, Vec<u8>)>,
    frames: u8,
}

impl AgeTracker {
    /// One that has seen nothing.
    pub fn new(colouring: Colouring) -> AgeTracker {
        AgeTracker { colouring, ..AgeTracker::default() }
    }

    /// Takes the next frame if `is_later`, and otherwise another view of the same one. What comes
    /// into view counts as having been there from the first frame.
    pub fn watch(&mut self, now: Shades, rule: &Rule, is_later: bool) -> Shades {
        if self.colouring == Colouring::State {
            return now;
        }
        let step = u8::from(is_later && self.last.is_some());
        self.frames = self.frames.saturating_add(step);
        let last = self.last.take();
        let last =
            last.as_ref().and_then(|(last, ages)| Some((now.offset_from(last)?, last, ages)));
        let mut ages = Vec::with_capacity(now.pixels.len());
        for (row, pixels) in now.pixels.chunks(now.width.max(1)).enumerate() {
            ages.extend(pixels.iter().enumerate().map(|(column, &pixel)| {
                let before = last.and_then(|((right, down), last, ages)| {
                    let (column, row) =
                        (column.checked_add_signed(right)?, row.checked_add_signed(down)?);
                    last.index(column, row).map(|index| (last.pixels[index], ages[index]))
                });
                match before {
                    Some((before, age)) if before == pixel => age.saturating_add(step),
                    // A cell that is rubbed out leaves no trail.
                    Some(_) if is_later || pixel.state != 0 => 0,
                    None if pixel.state != 0 => self.frames,
                    _ => u8::MAX,
                }
            }));
        }
        let shown = self.shown(now.clone(), &ages, rule);
        self.last = Some((now, ages));
        shown
    }

    fn shown(&self, mut shades: Shades, ages: &[u8], rule: &Rule) -> Shades {
        // The first frames of a life are told apart best.
        let level_of: [u8; 256] = std::array::from_fn(|age| {
            let share = (age as f64 + 1.0).log(MEMORY.into()).min(1.0);
            (share * f64::from(LEVELS - 1)).round() as u8
        });
        for (pixel, &age) in shades.pixels.iter_mut().zip(ages) {
            match (self.colouring, pixel.state) {
                (Colouring::Trail, 0) if age / 2 < LEVELS - 1 => pixel.level = 1 + age / 2,
                (Colouring::Age, 1..) if rule.is_alive(pixel.state) => {
                    pixel.level = level_of[usize::from(age)];
                }
                _ => {}
            }
        }
        shades
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::Pattern;

    fn seen(rle: &str, x: i64, zoom: u32) -> Shades {
        let pattern: Pattern = rle.parse().unwrap();
        Shades::new(Raster::new(x, 0, zoom, 4, 1), |raster| pattern.cells.draw(raster))
    }

    fn levels(shades: &Shades) -> Vec<u8> {
        shades.pixels.iter().map(|pixel| pixel.level).collect()
    }

    #[test]
    fn zoomed_out_a_pixel_tells_how_full_it_is() {
        assert_eq!(levels(&seen("9o$8o$4o$4o!", 0, 2)), [0, 8, 15, 0]);
        assert_eq!(levels(&seen("5o$3o!", 0, 1)), [0, 4, 12, 0]);
    }

    #[test]
    fn ages_stay_with_their_cells_when_the_view_moves() {
        let (mut tracker, life) = (AgeTracker::new(Colouring::Age), Rule::life());
        for frame in ["bo2bo!", "bo2bo!", "b2obo!"] {
            tracker.watch(seen(frame, 0, 0), &life, true);
        }
        assert_eq!(levels(&tracker.watch(seen("b4o!", 1, 0), &life, true)), [5, 3, 0, 5]);
        assert_eq!(levels(&tracker.watch(seen("b4o!", 1, 0), &life, false)), [5, 3, 0, 5]);
    }

    #[test]
    fn a_trail_fades_and_an_erasure_leaves_none() {
        let (mut tracker, life) = (AgeTracker::new(Colouring::Trail), Rule::life());
        tracker.watch(seen("3o!", 0, 0), &life, true);
        tracker.watch(seen("2o!", 0, 0), &life, false);
        let trails: Vec<_> =
            (0..32).map(|_| levels(&tracker.watch(seen("o!", 0, 0), &life, true))).collect();
        assert_eq!(
            [&trails[0], &trails[29], &trails[30]],
            [&[0, 1, 0, 0], &[0, 15, 0, 0], &[0; 4]]
        );
    }
}
