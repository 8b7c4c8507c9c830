//! A pattern as arrays, text, files, pickles and what a notebook shows.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use lifekit::{Grid, Page};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyTuple, PyType};

use super::Pattern;
use crate::arguments::{self, Several};
use crate::arrays;
use crate::calls::{Watch, call, within_time};
use crate::errors::warn_of;
use crate::reading::{Reading, pickled, unpickled};
use crate::writing::Writing;

/// How long a notebook waits for the verdict that its player shows.
const VERDICT_PATIENCE: Duration = Duration::from_millis(500);

#[pymethods]
impl Pattern {
    /// Make a pattern of a two-dimensional array of states, indexed by row and then column.
    ///
    /// Its top left is at (0, 0), but a bounded grid takes it in its middle.
    ///
    /// >>> Pattern.from_numpy([[0, 1, 0], [0, 0, 1], [1, 1, 1]]).apgcode
    /// 'xq4_153'
    #[staticmethod]
    #[pyo3(signature = (array, rule=None))]
    fn from_numpy(array: &Bound<PyAny>, rule: Option<String>) -> PyResult<Pattern> {
        let (states, width) = arrays::grid_in(array)?;
        call(array.py(), |_| {
            let (value, warnings) =
                lifekit::Pattern::from_states(&states, width, Reading::under(rule).rule()?)?;
            warn_of(warnings);
            Ok(Pattern::new(value, None))
        })
    }

    /// Make a pattern of some (x, y) pairs. Its cells are in state 1, or else in one of `states` each.
    ///
    /// >>> Pattern.from_coords([(5, 0), (6, 0), (7, 0)]).bounding_box
    /// [5, 0, 3, 1]
    #[staticmethod]
    #[pyo3(signature = (coords, rule=None, *, states=None))]
    fn from_coords(
        coords: &Bound<PyAny>,
        rule: Option<String>,
        states: Option<&Bound<PyAny>>,
    ) -> PyResult<Pattern> {
        let (cells, mut empty) = (arrays::cells_in(coords, states)?, Pattern::default());
        call(coords.py(), |_| {
            empty.value.rule = Reading::under(rule).rule()?;
            empty.with_cells(cells)
        })
    }

    /// The (x, y) of each cell in reading order, as an array with two columns.
    ///
    /// >>> Pattern("bo$o!").coords().tolist()
    /// [[1, 0], [0, 1]]
    fn coords<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        arrays::coordinates_of(py, &self.value.cells)
    }

    /// The states in its bounding box, or in an `area` of (x, y, width, height), by row and then column.
    ///
    /// On a bounded grid the default is the whole grid.
    ///
    /// >>> Pattern("3o$o!").to_numpy().tolist()
    /// [[1, 1, 1], [1, 0, 0]]
    #[pyo3(signature = (area=None))]
    fn to_numpy<'py>(
        &self,
        py: Python<'py>,
        area: Option<Several<i64, 4>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let grid = self
            .value
            .rule
            .grid()
            .map(Grid::area)
            .filter(|it| it.width.max(it.height) <= u32::MAX.into());
        let area = area.map(arguments::area).transpose()?.or(grid).or(self.value.cells.bounds());
        arrays::grid_of(py, &self.value.cells, area.unwrap_or_default())
    }

    /// The pattern as RLE, with its header and notes.
    ///
    /// >>> print(Pattern("3o!").rle_string(), end="")
    /// x = 3, y = 1, rule = B3/S23
    /// 3o!
    fn rle_string(&self, py: Python) -> PyResult<String> {
        call(py, |_| Ok(self.value.to_rle()?))
    }

    /// What `save` would write in a format, such as "cells", "json", "png" or "html".
    ///
    /// >>> Pattern("3o!").to_bytes("cells")
    /// b'OOO\n'
    #[pyo3(signature = (format, **options))]
    fn to_bytes<'py>(
        &self,
        py: Python<'py>,
        format: &str,
        options: Option<&Bound<PyDict>>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let watch = Watch::default();
        let writing = Writing::new(Some(format), options, watch.engine())?;
        Ok(PyBytes::new(py, &watch.call(py, || writing.bytes(self))?))
    }

    /// Write it in the format that the file's extension names: text, a picture, a film or a page.
    ///
    /// The keywords are the program's flags: append, force, one_line, cell_size, grid, margin, theme, colour,
    /// area, frames and fps. A library that holds other patterns is overwritten only with `force`.
    ///
    /// >>> Pattern("gosper").save("gosper.gif", theme="dark")
    #[pyo3(signature = (filename, format=None, **options))]
    fn save(
        this: &Bound<Self>,
        filename: PathBuf,
        format: Option<&str>,
        options: Option<&Bound<PyDict>>,
    ) -> PyResult<()> {
        crate::writing::write(this.py(), filename, this.as_any(), format, options)
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.import("lifekit._arrays")?.call_method1("tuples", (self.coords(py)?,))
    }

    fn __reduce__<'py>(
        this: &Bound<'py, Self>,
    ) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyTuple>)> {
        let (py, Pattern { value, folder, .. }) = (this.py(), this.get());
        let text = PyBytes::new(py, &call(py, |_| pickled(value))?);
        let arguments = (text, &value.metadata.name, folder.as_deref().map(Path::as_os_str));
        Ok((this.get_type().getattr("_unpickle")?, arguments.into_pyobject(py)?))
    }

    #[classmethod]
    fn _unpickle(
        class: &Bound<PyType>,
        text: &[u8],
        name: Option<String>,
        folder: Option<PathBuf>,
    ) -> PyResult<Pattern> {
        call(class.py(), |_| unpickled(text, name, folder.map(Arc::from)))
    }

    fn _repr_png_<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        self.to_bytes(py, "png", None)
    }

    /// The player if a page can play the pattern, over a still picture.
    fn _repr_html_<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let page = call(py, |engine| {
            let (mut page, mut html) = (Page::new(engine), Vec::new());
            let verdict = || self.identity(&within_time(engine, Some(VERDICT_PATIENCE))).ok();
            let written = Page::check(&self.value).and_then(|()| page.add(&self.value, verdict()));
            Ok(written
                .and_then(|()| page.write(&mut html))
                .ok()
                .map(|()| String::from_utf8_lossy(&html).into_owned()))
        })?;
        py.import("lifekit._notebook")?
            .call_method1("player", (page, self._repr_png_(py)?, self.__repr__()))
    }
}
