//! Cropping, turning and moving whole patterns: the cells, the frame, the grid and the claims.

use super::metadata::Claims;
use super::model::Pattern;
use crate::error::{Result, Warning};
use crate::geometry::{Orientation, Rect, Shift};

/// A turn and a move, made in the order of the fields.
///
/// ```
/// use lifekit::{Orientation, Pattern, Rect, Transform};
///
/// let mut bar: Pattern = "3o!".parse()?;
/// let mut transform = Transform::default();
/// (transform.orientation, transform.shift) = (Orientation::Rotate90, (10, -4));
/// bar.transform(&transform)?;
/// assert_eq!(bar.cells.bounds(), Some(Rect { x: 10, y: -4, width: 1, height: 3 }));
/// # Ok::<(), lifekit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Transform {
    /// The turn. On the plane the top left corner stays in place. On a bounded grid the grid's
    /// middle does, and the grid turns too.
    pub orientation: Orientation,
    /// Where to put the top left corner.
    pub corner: Option<(i64, i64)>,
    /// How far to move, right and down.
    pub shift: (i64, i64),
}

impl Pattern {
    /// Keeps only the cells in `area`, which becomes the frame. If any are lost, so are the claims.
    ///
    /// ```
    /// let mut glider: lifekit::Pattern = "bo$2bo$3o!".parse()?;
    /// glider.crop(lifekit::Rect { x: 0, y: 2, width: 9, height: 9 })?;
    /// assert_eq!(glider.cells.population(), 3);
    /// # Ok::<(), lifekit::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the cells are too many to list.
    pub fn crop(&mut self, area: Rect) -> Result<()> {
        let inside = self.cells.cropped(area)?;
        if inside.population() != self.cells.population() {
            (self.cells, self.metadata.claims) = (inside, Claims::default());
        }
        self.frame = Some(area);
        Ok(())
    }

    /// Turns and moves the pattern. If it may now evolve differently, or cells have left its grid,
    /// there is a warning and its claims are dropped.
    ///
    /// # Errors
    ///
    /// If the cells are too many to list, or would pass the coordinate limit.
    pub fn transform(&mut self, transform: &Transform) -> Result<Vec<Warning>> {
        let Transform { orientation, corner, shift } = *transform;
        let mut warnings = Vec::new();
        if *transform == Transform::default() {
            return Ok(warnings);
        }
        let mut moves = vec![shift];
        if orientation != Orientation::Identity {
            moves.push(self.turn(orientation)?);
            let turned_rule = self.rule.with_grid_turned(orientation);
            let is_same_object = turned_rule.is_some() && orientation.is_symmetry_of(&self.rule);
            self.rule = turned_rule.unwrap_or_else(|| self.rule.clone());
            warnings.extend((!is_same_object).then(|| self.warning_of_turn(orientation)));
        }
        let bounds = self.cells.bounds();
        if let Some((x, y)) = corner {
            let to_corner = self.extent().shift_to(x, y)?;
            self.translate(to_corner)?;
            moves.push(to_corner);
        }
        self.translate(shift)?;
        warnings.extend(self.warning_of_moves(&moves));
        let is_nearer_an_edge = !self.rule.is_uniform() && self.cells.bounds() != bounds;
        warnings.extend(self.fit_to_grid()?);
        if is_nearer_an_edge || !warnings.is_empty() {
            self.metadata.claims = Claims::default();
        }
        Ok(warnings)
    }

    /// Takes the pattern off its bounded grid. A pattern of triangles moves right by one cell if they
    /// would point the other way on the plane.
    ///
    /// # Errors
    ///
    /// If the cells must move and are too many to list.
    pub fn move_to_plane(&mut self) -> Result<()> {
        self.translate((self.rule.is_upside_down(0, 0).into(), 0))?;
        self.rule = self.rule.unbounded();
        Ok(())
    }

    /// Puts the pattern on the plane, with its middle as near the origin as it can be while every
    /// triangle points as it did.
    ///
    /// # Errors
    ///
    /// If the cells are too many to list.
    pub fn centre_on_plane(&mut self) -> Result<()> {
        self.move_to_plane()?;
        let Rect { x, y, width, height } = self.cells.bounds().unwrap_or_default();
        let back = |first: i64, length: u64| -first.saturating_add_unsigned(length / 2);
        self.translate(self.rule.anchor((back(x, width), back(y, height))))
    }

    /// The warning for a turn that the rule or its grid does not allow.
    pub(crate) fn warning_of_turn(&self, orientation: Orientation) -> Warning {
        Warning::new(format!("{orientation}, it may evolve differently under {}", self.rule))
    }

    /// Warns if these moves together put the triangles of a triangular rule the other way up.
    pub(crate) fn warning_of_moves(&self, moves: &[Shift]) -> Option<Warning> {
        let flips = moves.iter().filter(|&&shift| self.rule.anchor(shift) != shift).count();
        (flips % 2 == 1).then(|| {
            Warning::new("its triangles now point the other way, so it may evolve differently; move it one more cell")
        })
    }

    /// Moves the cells and the frame.
    pub(crate) fn translate(&mut self, (dx, dy): Shift) -> Result<()> {
        self.cells = self.cells.translated(dx, dy)?;
        self.frame = self.frame.and_then(|frame| {
            Some(Rect { x: frame.x.checked_add(dx)?, y: frame.y.checked_add(dy)?, ..frame })
        });
        Ok(())
    }

    /// Turns the cells and the frame as [`Transform::orientation`] says, but not the grid.
    /// Gives how far they were moved back after turning about the origin.
    pub(crate) fn turn(&mut self, orientation: Orientation) -> Result<Shift> {
        let (before, after) = match self.rule.grid() {
            None => (self.extent(), self.extent()),
            Some(grid) => (grid.area(), grid.with_sides_turned(orientation).area()),
        };
        let back = orientation.area(before).shift_to(after.x, after.y)?;
        self.cells = self.cells.oriented(orientation)?;
        self.frame = Rect::around([self.frame]).map(|frame| orientation.area(frame));
        self.translate(back).map(|()| back)
    }
}
