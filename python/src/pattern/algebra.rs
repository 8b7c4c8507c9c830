//! Moving, combining, cropping and comparing patterns, as lifelib does.

use std::hash::{DefaultHasher, Hash, Hasher};

use lifekit::{CellSet, EngineOptions, Orientation, Rect, Transform};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PySlice, PyTuple};

use super::Pattern;
use crate::arguments::{self, Several, Whole};
use crate::arrays;
use crate::calls::call;
use crate::errors::{Fault, Outcome};
use crate::reading::Given;

/// Coordinates lie within this of the origin.
const REACH: i64 = 1 << 62;

#[pymethods]
impl Pattern {
    /// Move it right by x and down by y, as `pattern(x, y)` does.
    fn shift(&self, py: Python, x: Whole<i64>, y: Whole<i64>) -> PyResult<Pattern> {
        self.placed(py, Orientation::Identity, (x.0, y.0))
    }

    /// Turn or flip it about the origin, as `pattern("rot90")` does.
    ///
    /// The names are lifelib's: rot90 or rccw, rot180 or flip, rot270 or rcw, flip_x, flip_y, transpose or
    /// swap_xy, swap_xy_flip and identity.
    ///
    /// >>> Pattern("3o!").transform("rcw").bounding_box
    /// [0, 0, 1, 3]
    fn transform(&self, py: Python, tfm: &str) -> PyResult<Pattern> {
        self.placed(py, arguments::orientation(tfm)?, (0, 0))
    }

    /// Move it so that the middle of its box is at the origin.
    fn centre(&self, py: Python) -> PyResult<Pattern> {
        self.placed(py, Orientation::Identity, to_centre(&self.value.cells))
    }

    /// The groups of cells that touch at a side or a corner, in reading order.
    ///
    /// With a `halo`, two cells are in one group if the step between them is a cell of that pattern.
    ///
    /// >>> len(Pattern("bi-block").components()), len(Pattern("bi-block").components("5o$5o$5o!"))
    /// (2, 1)
    #[pyo3(signature = (halo=None))]
    fn components(&self, py: Python, halo: Option<Given>) -> PyResult<Vec<Pattern>> {
        call(py, |engine| {
            let groups = match halo {
                Some(halo) => {
                    self.value.cells.components_within(&self.halo(halo, engine)?, &engine.cancel)?
                }
                None => self.value.cells.components(0)?,
            };
            let bare = self.with_cells(CellSet::default())?;
            groups.into_iter().map(|cells| bare.with_cells(cells)).collect()
        })
    }

    /// A cell for each shift that puts all of `live` on cells in the same states, and none of `dead` on any.
    ///
    /// With a `halo`, the dead cells are those within that of the live ones.
    ///
    /// >>> Pattern("4o!").match("3o!").coords().tolist()
    /// [[0, 0], [1, 0]]
    #[pyo3(signature = (live, dead=None, halo=None))]
    fn r#match(
        &self,
        py: Python,
        live: Given,
        dead: Option<Given>,
        halo: Option<Given>,
    ) -> PyResult<Pattern> {
        call(py, |engine| {
            let cells_of =
                |given: Given| given.beside(&self.value, engine).map(|it| it.value.cells);
            let live = cells_of(live)?;
            let dead = match halo {
                Some(halo) => live.stamped(&self.halo(halo, engine)?, &engine.cancel)?,
                None => dead.map(cells_of).transpose()?.unwrap_or_default(),
            };
            self.with_cells(self.value.cells.places_of(&live, &dead, &engine.cancel)?)
        })
    }

    /// A copy of the other pattern for each cell of this one, moved by that cell's coordinates.
    ///
    /// >>> Pattern("o4bo!").convolve(Pattern("block")).population
    /// 8
    fn convolve(&self, py: Python, other: Given) -> PyResult<Pattern> {
        call(py, |engine| {
            let other = other.beside(&self.value, engine)?;
            other.with_cells(self.value.cells.stamped(&other.value.cells, &engine.cancel)?)
        })
    }

    /// A hash of the cells that ignores their position. It may change from one release to the next.
    fn digest(&self, py: Python) -> PyResult<u64> {
        call(py, |_| digest_of(&self.value.cells))
    }

    /// As `digest`, but it ignores their orientation too.
    fn octodigest(&self, py: Python) -> PyResult<u64> {
        let least = |least: u64, turn| Ok(least.min(digest_of(&self.value.cells.oriented(turn)?)?));
        call(py, |_| Orientation::ALL.into_iter().try_fold(u64::MAX, least))
    }

    #[pyo3(signature = (*args))]
    fn __call__(&self, py: Python, args: &Bound<PyTuple>) -> PyResult<Pattern> {
        let (name, Whole(x), Whole(y)): (&str, Whole<i64>, Whole<i64>) = match args.len() {
            0 => return Ok(self.clone()),
            1 => (args.extract::<(&str,)>()?.0, Whole(0), Whole(0)),
            2 => args.extract().map(|(x, y)| ("identity", x, y))?,
            3 => args.extract()?,
            _ => {
                return Err(PyTypeError::new_err(
                    "expected (x, y), (\"rot90\") or (\"rot90\", x, y)",
                ));
            }
        };
        self.placed(py, arguments::orientation(name)?, (x, y))
    }

    fn __getitem__<'py>(
        &self,
        py: Python<'py>,
        key: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        if let Ok(pair) = key.cast::<PyTuple>() {
            if let Ok((columns, rows)) = pair.extract::<(Bound<PySlice>, Bound<PySlice>)>() {
                return Ok(Bound::new(py, self.cropped(&columns, &rows)?)?.into_any());
            }
            let Several([x, y]) = pair.extract()?;
            return Ok(self.value.cells.get(x, y).into_pyobject(py)?.into_any());
        }
        match key.extract::<Whole<i128>>() {
            Err(_) if key.len().is_ok() => arrays::states_at(&self.value.cells, key),
            count => Ok(Bound::new(py, self.advance(py, count?)?)?.into_any()),
        }
    }

    fn __add__(&self, py: Python, other: &Pattern) -> PyResult<Pattern> {
        self.__or__(py, other)
    }

    fn __or__(&self, py: Python, other: &Pattern) -> PyResult<Pattern> {
        self.combined(py, other, CellSet::union)
    }

    fn __and__(&self, py: Python, other: &Pattern) -> PyResult<Pattern> {
        self.combined(py, other, CellSet::intersection)
    }

    fn __sub__(&self, py: Python, other: &Pattern) -> PyResult<Pattern> {
        self.combined(py, other, CellSet::difference)
    }

    fn __xor__(&self, py: Python, other: &Pattern) -> PyResult<Pattern> {
        self.combined(py, other, CellSet::symmetric_difference)
    }

    fn __eq__(&self, other: &Pattern) -> bool {
        self.value.is_same(&other.value)
    }

    fn __hash__(&self) -> u64 {
        self.fingerprint()
    }

    fn __le__(&self, py: Python, other: &Pattern) -> PyResult<bool> {
        self.is_subset(py, other)
    }

    fn __lt__(&self, py: Python, other: &Pattern) -> PyResult<bool> {
        Ok(self.population() < other.population() && self.is_subset(py, other)?)
    }

    fn __ge__(&self, py: Python, other: &Pattern) -> PyResult<bool> {
        other.__le__(py, self)
    }

    fn __gt__(&self, py: Python, other: &Pattern) -> PyResult<bool> {
        other.__lt__(py, self)
    }
}

impl Pattern {
    fn combined(
        &self,
        py: Python,
        other: &Pattern,
        by: fn(&CellSet, &CellSet) -> lifekit::Result<CellSet>,
    ) -> PyResult<Pattern> {
        call(py, |_| {
            Ok(Pattern::new(
                self.value.combined(&other.value, by)?,
                self.folder.clone().or(other.folder.clone()),
            ))
        })
    }

    /// Turns it about the origin, or on a bounded grid about that grid's middle, and then moves it.
    fn placed(&self, py: Python, orientation: Orientation, shift: (i64, i64)) -> PyResult<Pattern> {
        let mut transform = Transform::default();
        (transform.orientation, transform.shift) = (orientation, shift);
        if orientation != Orientation::Identity && self.value.rule.grid().is_none() {
            let turned = self.value.cells.bounds().map(|bounds| orientation.area(bounds));
            transform.corner = turned.map(|area| (area.x, area.y));
        }
        call(py, |_| self.changed(|pattern| Ok(pattern.transform(&transform)?)))
    }

    fn cropped(&self, columns: &Bound<PySlice>, rows: &Bound<PySlice>) -> PyResult<Pattern> {
        let span = |slice: &Bound<PySlice>| -> PyResult<(i64, u64)> {
            let end = |name, missing| -> PyResult<i64> {
                let value: Option<Whole<i128>> = slice.getattr(name)?.extract()?;
                Ok(value
                    .map_or(missing, |it| it.0.clamp((-REACH).into(), (REACH + 1).into()) as i64))
            };
            if !slice.getattr("step")?.is_none() {
                return Err(Fault::input("a slice of a pattern has no step").into());
            }
            let (start, stop) = (end("start", -REACH)?, end("stop", REACH + 1)?);
            Ok((start, stop.max(start).abs_diff(start)))
        };
        let ((x, width), (y, height)) = (span(columns)?, span(rows)?);
        call(columns.py(), |_| match width.min(height) {
            0 => self.with_cells(CellSet::default()),
            _ => self.with_cells(self.value.cells.cropped(Rect { x, y, width, height })?),
        })
    }

    /// A halo that is given as text lies around the origin.
    fn halo(&self, halo: Given, engine: &EngineOptions) -> Outcome<CellSet> {
        let is_text = matches!(halo, Given::Source(_));
        let cells = halo.beside(&self.value, engine)?.value.cells;
        let (dx, dy) = if is_text { to_centre(&cells) } else { (0, 0) };
        Ok(cells.translated(dx, dy)?)
    }

    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (&self.value.cells, &self.value.rule).hash(&mut hasher);
        hasher.finish()
    }

    fn is_subset(&self, py: Python, other: &Pattern) -> PyResult<bool> {
        Ok(other.combined(py, self, CellSet::union)?.value.cells == other.value.cells)
    }
}

fn to_centre(cells: &CellSet) -> (i64, i64) {
    let Rect { x, y, width, height } = cells.bounds().unwrap_or_default();
    (-x - (width / 2) as i64, -y - (height / 2) as i64)
}

fn digest_of(cells: &CellSet) -> Outcome<u64> {
    let mut hasher = DefaultHasher::new();
    for cell in cells.at_origin()?.cells()? {
        cell.hash(&mut hasher);
    }
    Ok(hasher.finish())
}
