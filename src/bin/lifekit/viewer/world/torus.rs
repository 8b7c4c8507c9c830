//! The torus that is as large as the window.

use lifekit::{Grid, Pattern, Result};

use crate::viewer::camera::Size;

/// The dead cells added along an axis when the torus has to grow to fit a pattern.
const GAP: u64 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Torus {
    size: (u64, u64),
    /// Whether it must not shrink with the window, because it holds edits or a large pattern.
    pub never_shrinks: bool,
}

impl Torus {
    pub fn new(window: Size) -> Torus {
        Torus { size: (window.0 as u64, window.1 as u64), never_shrinks: false }
    }

    /// Centres the pattern, and enlarges the torus if the pattern does not fit.
    pub fn receive(&mut self, pattern: &mut Pattern) -> Result<()> {
        pattern.centre_on_plane()?;
        let bounds = pattern.cells.bounds().unwrap_or_default();
        // A pattern of triangles may lie a cell to the left of the middle.
        let width = bounds.width.max(2 * bounds.x.unsigned_abs());
        for (side, needed) in [(&mut self.size.0, width), (&mut self.size.1, bounds.height)] {
            if needed > *side {
                (*side, self.never_shrinks) = (needed + GAP, true);
            }
        }
        Ok(())
    }

    pub fn resized(self, window: Size) -> Torus {
        let (width, height) = Torus::new(window).size;
        let least = if self.never_shrinks { self.size } else { (0, 0) };
        Torus { size: (width.max(least.0), height.max(least.1)), ..self }
    }

    /// The pattern on this torus, with the cells that fit.
    pub fn wrap(self, pattern: Pattern) -> Result<Pattern> {
        let rule = pattern.rule.on_torus(self.size.0, self.size.1);
        let cells = rule
            .grid()
            .map(Grid::area)
            .map_or(Ok(pattern.cells.clone()), |grid| pattern.cells.cropped(grid));
        let mut wrapped = Pattern::new(cells?);
        (wrapped.rule, wrapped.generation) = (rule, pattern.generation);
        wrapped.metadata = pattern.metadata;
        Ok(wrapped)
    }
}
