//! The class `Pattern`, and what can be said of one at a glance. Its other methods are in the modules.

mod algebra;
mod analysis;
mod exchange;

use std::num::NonZeroU64;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use lifekit::{CellSet, Identity, Warning};
use pyo3::prelude::*;

use crate::arguments::{Several, Whole};
use crate::calls::call;
use crate::errors::{Outcome, warn_of};
use crate::reading::{Given, Reading};

/// Cells under a rule: an immutable value that can be hashed and pickled.
///
/// The source is anything that the program takes: a file, a name, RLE, an apgcode, `soup:16x16` and so on.
/// It may also be another pattern. `rule` overrides its rule, `pick` takes one of several by name, `format`
/// names the file's format, and `width` dithers a photo to so many cells across.
///
/// >>> glider = Pattern("glider")
/// >>> glider[4] == glider(1, 1)
/// True
/// >>> (glider + Pattern("block")(6, 8))[100].population
/// 0
#[pyclass(frozen, mapping, module = "lifekit")]
#[derive(Clone, Default)]
pub struct Pattern {
    pub value: lifekit::Pattern,
    /// Where its file was. A rule file there must be found again after pickling.
    folder: Option<Arc<Path>>,
    identity: OnceLock<Arc<Identity>>,
}

impl Pattern {
    pub fn new(mut value: lifekit::Pattern, folder: Option<Arc<Path>>) -> Pattern {
        // Equal patterns should behave alike, and a frame would move with the cells unseen.
        value.frame = None;
        Pattern { value, folder, identity: OnceLock::new() }
    }

    pub fn derived(&self, value: lifekit::Pattern) -> Pattern {
        Pattern::new(value, self.folder.clone())
    }

    pub fn changed(
        &self,
        change: impl FnOnce(&mut lifekit::Pattern) -> Outcome<Vec<Warning>>,
    ) -> Outcome<Pattern> {
        let mut value = self.value.clone();
        warn_of(change(&mut value)?);
        Ok(self.derived(value))
    }

    /// Other cells under its rule, without its notes.
    fn with_cells(&self, cells: CellSet) -> Outcome<Pattern> {
        self.changed(|pattern| {
            pattern.metadata = Default::default();
            Ok(pattern.set_cells(cells)?)
        })
    }
}

#[pymethods]
impl Pattern {
    #[new]
    #[pyo3(signature = (source=None, rule=None, *, pick=None, format=None, width=None))]
    fn open(
        py: Python,
        source: Option<Given>,
        rule: Option<String>,
        pick: Option<String>,
        format: Option<String>,
        width: Option<Whole<NonZeroU64>>,
    ) -> PyResult<Pattern> {
        let source =
            source.map_or_else(|| Py::new(py, Pattern::default()).map(Given::Pattern), Ok)?;
        call(py, |engine| {
            source.open(&Reading { pick, format, width, ..Reading::under(rule) }, engine)
        })
    }

    /// The number of cells that are not dead.
    #[getter]
    pub(super) fn population(&self) -> u128 {
        self.value.cells.population()
    }

    /// The smallest box around the cells as [x, y, width, height], or None if there are none.
    #[getter]
    fn bounding_box(&self) -> Option<[i128; 4]> {
        self.value
            .cells
            .bounds()
            .map(|it| [it.x.into(), it.y.into(), it.width.into(), it.height.into()])
    }

    /// The first cell in reading order as [x, y], or [0, 0] if there is none.
    #[getter]
    fn firstcell(&self, py: Python) -> PyResult<[i64; 2]> {
        call(py, |_| Ok(self.value.cells.cells()?.next().map_or([0, 0], |cell| [cell.x, cell.y])))
    }

    /// The rule as Golly spells it, such as "B3/S23".
    #[getter]
    fn rule(&self) -> &str {
        self.value.rule.as_str()
    }

    /// How many generations have gone by.
    #[getter]
    fn generation(&self) -> u64 {
        self.value.generation
    }

    /// The name that its source gave it, if any. `identify().known_as` looks one up.
    #[getter]
    fn name(&self) -> Option<&str> {
        self.value.metadata.name.as_deref()
    }

    /// Who found it, if its source says.
    #[getter]
    fn author(&self) -> Option<&str> {
        self.value.metadata.author.as_deref()
    }

    /// Its comments, a line each.
    #[getter]
    fn comments(&self) -> Vec<String> {
        self.value.metadata.comments.clone()
    }

    /// The same cells with another name, author or comments. An empty one removes it.
    ///
    /// >>> Pattern("3o!").with_notes(name="Bar").name
    /// 'Bar'
    #[pyo3(signature = (*, name=None, author=None, comments=None))]
    fn with_notes(
        &self,
        name: Option<String>,
        author: Option<String>,
        comments: Option<Vec<String>>,
    ) -> Pattern {
        let mut copy = self.clone();
        let notes = &mut copy.value.metadata;
        for (slot, text) in [(&mut notes.name, name), (&mut notes.author, author)] {
            *slot = text.or(slot.take()).filter(|text| !text.is_empty());
        }
        notes.comments = comments.unwrap_or(std::mem::take(&mut notes.comments));
        copy
    }

    /// The same as `bounding_box`.
    fn getrect(&self) -> Option<[i128; 4]> {
        self.bounding_box()
    }

    /// The same as `rule`.
    fn getrule(&self) -> &str {
        self.rule()
    }

    /// Whether it has no cells.
    fn empty(&self) -> bool {
        self.value.cells.is_empty()
    }

    /// Whether it has any cells.
    pub(super) fn nonempty(&self) -> bool {
        !self.empty()
    }

    fn __contains__(&self, place: Several<i64, 2>) -> bool {
        self.value.cells.get(place.0[0], place.0[1]) != 0
    }

    fn __bool__(&self) -> bool {
        self.nonempty()
    }

    pub(super) fn __repr__(&self) -> String {
        let name = self.name().map(|name| format!(" {name:?}")).unwrap_or_default();
        let place = self
            .bounding_box()
            .map(|[x, y, width, height]| format!(" in {width} x {height} at ({x}, {y})"));
        let (population, place, rule) = (self.population(), place.unwrap_or_default(), self.rule());
        format!("<Pattern{name}: population {population}{place}, {rule}>")
    }
}
