//! Several patterns on one plane.

use foldhash::HashMap;

use super::cells::CellSet;
use super::model::Pattern;
use super::storage::rows::RowsBuilder;
use super::strip::Strip;
use crate::error::{Error, Result, Warning};
use crate::geometry::Rect;

/// Makes one pattern of several, with a comment that credits each. It takes the rule and the
/// generation of the first.
///
/// ```
/// use lifekit::{Catalog, Merge};
///
/// let mut merge = Merge::default();
/// merge.add(Catalog::builtin().find("glider")?, None)?;
/// merge.add(Catalog::builtin().find("block")?, Some((8, 9)))?;
/// let collision = merge.finish()?;
/// assert_eq!(collision.cells.population(), 9);
/// assert!(collision.metadata.comments[1].ends_with("at 8,9"));
/// # Ok::<(), lifekit::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Merge {
    /// Without its cells.
    whole: Option<Pattern>,
    /// The cells so far, and which places they occupy, by row and first column.
    strips: Vec<Strip>,
    occupied: HashMap<(i64, i64), u64>,
}

impl Merge {
    /// Adds a pattern where it lies, or with its top left at `corner`. It warns of cells that fall
    /// on earlier ones or outside the grid.
    ///
    /// # Errors
    ///
    /// If its rule is not that of the first pattern, or its cells are too many to list.
    pub fn add(&mut self, part: &Pattern, corner: Option<(i64, i64)>) -> Result<Vec<Warning>> {
        let whole = self.whole.get_or_insert_with(|| part.with_cells(CellSet::default()));
        whole.check_can_join(part)?;
        let mut part = part.clone();
        let shift = corner.map_or(Ok((0, 0)), |(x, y)| part.extent().shift_to(x, y))?;
        part.translate(shift)?;
        let Rect { x, y, .. } = part.extent();
        let mut warnings = Vec::from_iter(part.fit_to_grid()?);
        warnings.extend(part.warning_of_moves(&[shift]));
        let mut shared = 0;
        for &strip in part.cells.rows()?.strips() {
            let occupied = self.occupied.entry(strip.place()).or_default();
            shared += u64::from((*occupied & strip.bits).count_ones());
            *occupied |= strip.bits;
            self.strips.push(strip);
        }
        if shared > 0 {
            warnings.push(Warning::new(format!("{shared} of its cells fall on earlier ones")));
        }
        let name = part.metadata.name.as_deref().unwrap_or("Untitled");
        let credit = part.metadata.author.map(|author| format!(" ({author})")).unwrap_or_default();
        whole.metadata.comments.push(format!("{name}{credit} at {x},{y}"));
        whole.frame = Rect::around([whole.frame, part.frame]);
        Ok(warnings)
    }

    /// The pattern that they make together.
    ///
    /// # Errors
    ///
    /// [`Error::Empty`] if none was added.
    pub fn finish(self) -> Result<Pattern> {
        let (whole, mut rows) = (self.whole.ok_or(Error::Empty)?, RowsBuilder::unlimited());
        self.strips.into_iter().try_for_each(|strip| rows.push(strip))?;
        Ok(Pattern { cells: rows.finish()?.into(), ..whole })
    }
}
