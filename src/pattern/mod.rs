//! Patterns: cells, with their rule, their generation and what is said of them.

mod cells;
pub(crate) mod index;
mod orientation;
mod raster;
mod rect;
pub(crate) mod rows;
mod soup;
pub(crate) mod tree;

pub use cells::{Cell, CellSet};
pub use orientation::Orientation;
pub use raster::Raster;
pub use rect::Rect;
pub(crate) use rect::{REACH, coordinate};

use crate::error::{Result, Warning};
use crate::rule::{Family, Rule};

/// Cells under a rule, at a generation, with a name and other notes.
///
/// ```
/// let glider: lifekit::Pattern = "#N Glider\nbo$2bo$3o!".parse()?;
/// assert_eq!(glider.metadata.name.as_deref(), Some("Glider"));
/// assert_eq!(glider.cells.population(), 5);
/// assert!(glider.rule.is_life());
/// # Ok::<(), lifekit::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Pattern {
    /// The cells that are not dead.
    pub cells: CellSet,
    /// The rule. [`Pattern::change_rule`] also fits the cells to a new one.
    pub rule: Rule,
    /// How many generations have gone by.
    pub generation: u64,
    /// The name, the author and the like.
    pub metadata: Metadata,
    /// The box that the file's header or rows declare, blank margin included.
    pub frame: Option<Rect>,
    /// Whether the source gave no position, so that a bounded grid takes it in its middle.
    pub(crate) floating: bool,
}

/// What a file says of its pattern.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Metadata {
    /// The pattern's name.
    pub name: Option<String>,
    /// Who found it.
    pub author: Option<String>,
    /// Free text, a line each.
    pub comments: Vec<String>,
    /// Other names by which a library finds it.
    pub aliases: Vec<String>,
    /// Words by which a library groups it.
    pub tags: Vec<String>,
    /// What a library says that it does.
    pub claims: Claims,
    /// A library's other keys, in order, each with its value as TOML text.
    pub(crate) extra: Vec<(String, String)>,
    /// A library's `#` comments in and above its entry.
    pub(crate) remarks: Vec<String>,
}

/// What a library says that a pattern does. Nothing here is known to be true.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Claims {
    /// What it is or becomes, such as `oscillator`.
    pub kind: Option<String>,
    /// Its period.
    pub period: Option<u64>,
    /// Its speed, such as `c/4 diagonal`.
    pub speed: Option<String>,
    /// Its apgcode.
    pub apgcode: Option<String>,
}

impl Metadata {
    /// The year in which it was found, if its library has a number under `year`.
    pub fn year(&self) -> Option<i32> {
        self.extra.iter().find(|(key, _)| key == "year")?.1.parse().ok()
    }
}

impl Pattern {
    /// These cells under Life, at generation 0, with no name.
    pub fn new(cells: CellSet) -> Pattern {
        Pattern { cells, ..Pattern::default() }
    }

    /// Puts the pattern under another rule, and says what that cost.
    ///
    /// States that mean nothing under the new rule become live or dead cells. On a bounded grid, a
    /// pattern whose source gave no position moves to the middle, and cells outside are dropped.
    ///
    /// # Errors
    ///
    /// If the cells must move and are too many to list.
    pub fn change_rule(&mut self, rule: Rule) -> Result<Vec<Warning>> {
        let (old, states) = (&self.rule, rule.states().unwrap_or(256));
        let keeps_states = !matches!(
            (old.family(), rule.family()),
            (_, Some(Family::TwoState))
                | (Some(Family::Generations(_)), Some(Family::History))
                | (Some(Family::History), Some(Family::Generations(_)))
        );
        let cells =
            self.cells.map_states(|state| match keeps_states && u16::from(state) < states {
                true => state,
                false => old.is_alive(state).into(),
            })?;
        let mut warnings = Vec::new();
        if cells != self.cells {
            let message =
                format!("states that {rule} does not have were folded into live and dead cells");
            warnings.push(Warning::new(message));
        }
        if rule != self.rule {
            self.metadata.claims = Claims::default();
        }
        (self.cells, self.rule) = (cells, rule);
        warnings.extend(self.fit_to_grid()?);
        Ok(warnings)
    }

    /// Places the pattern on its rule's grid as Golly does, and drops the cells outside.
    pub(crate) fn fit_to_grid(&mut self) -> Result<Option<Warning>> {
        let Some(grid) = self.rule.grid().copied() else {
            return Ok(None);
        };
        if self.floating {
            let area = self.frame.or(self.cells.bounds()).unwrap_or_default();
            let (x, y) = area.placement_on(&grid);
            let (dx, dy) = (x - area.x, y - area.y);
            self.cells = self.cells.translated(dx, dy)?;
            self.frame = self.frame.and_then(|frame| frame.translated(dx, dy).ok());
            self.floating = false;
        }
        let inside = self.cells.cropped(Rect::of_grid(&grid))?;
        let lost = self.cells.population() - inside.population();
        self.cells = inside;
        Ok((lost > 0).then(|| {
            Warning::new(format!(
                "{lost} of the cells fall outside the grid {grid} and were dropped"
            ))
        }))
    }
}
