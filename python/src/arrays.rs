//! Cells to and from NumPy. They cross as plain bytes, which `lifekit/_arrays.py` checks and shapes.

use lifekit::{Cell, CellSet, Rect};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyByteArray;

use crate::calls::call;
use crate::errors::{Fault, Outcome};

/// The most bytes in an array.
const MOST_BYTES: u128 = 1 << 32;

fn helpers(py: Python<'_>) -> PyResult<Bound<'_, PyModule>> {
    py.import("lifekit._arrays")
}

/// An array of this shape, whose bytes start as 0 and are then set by `fill`.
fn array<'py>(
    py: Python<'py>,
    shape: &[u128],
    (dtype, size): (&str, u128),
    fill: impl FnOnce(&mut [u8]) -> Outcome<()> + Send,
) -> PyResult<Bound<'py, PyAny>> {
    let length = shape.iter().fold(size, |length, &side| length.saturating_mul(side));
    if length > MOST_BYTES || shape.iter().any(|&side| side > MOST_BYTES) {
        return Err(Fault::new("LimitError", "the array would pass the limit of 4 GiB").into());
    }
    let bytes = PyByteArray::new_with(py, length as usize, |bytes| call(py, |_| fill(bytes)))?;
    helpers(py)?.call_method1("shaped", (bytes, dtype, shape.to_vec()))
}

pub fn coordinates_of<'py>(py: Python<'py>, cells: &CellSet) -> PyResult<Bound<'py, PyAny>> {
    array(py, &[cells.population(), 2], ("int64", 8), |bytes| {
        let numbers = cells.cells()?.flat_map(|cell| [cell.x, cell.y]);
        for (slot, number) in bytes.as_chunks_mut().0.iter_mut().zip(numbers) {
            *slot = number.to_ne_bytes();
        }
        Ok(())
    })
}

pub fn grid_of<'py>(py: Python<'py>, cells: &CellSet, area: Rect) -> PyResult<Bound<'py, PyAny>> {
    array(py, &[area.height.into(), area.width.into()], ("uint8", 1), |bytes| {
        for Cell { x, y, state } in
            cells.cropped(area)?.cells()?.filter(|it| area.contains(it.x, it.y))
        {
            bytes[(y.abs_diff(area.y) * area.width + x.abs_diff(area.x)) as usize] = state;
        }
        Ok(())
    })
}

fn pairs(bytes: &[u8]) -> impl Iterator<Item = (i64, i64)> {
    let pairs = bytes.as_chunks::<8>().0.as_chunks().0.iter();
    pairs.map(|&[x, y]| (i64::from_ne_bytes(x), i64::from_ne_bytes(y)))
}

/// The state at each of some places.
pub fn states_at<'py>(cells: &CellSet, places: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let bytes: PyBackedBytes = helpers(places.py())?.call_method1("pairs", (places,))?.extract()?;
    array(places.py(), &[bytes.len() as u128 / 16], ("uint8", 1), |states| {
        for (state, (x, y)) in states.iter_mut().zip(pairs(&bytes)) {
            *state = cells.get(x, y);
        }
        Ok(())
    })
}

/// The states of a grid row by row, and its width.
pub fn grid_in(grid: &Bound<PyAny>) -> PyResult<(PyBackedBytes, usize)> {
    helpers(grid.py())?.call_method1("grid", (grid,))?.extract()
}

pub fn cells_in(places: &Bound<PyAny>, states: Option<&Bound<PyAny>>) -> PyResult<CellSet> {
    let (py, helpers) = (places.py(), helpers(places.py())?);
    let places: PyBackedBytes = helpers.call_method1("pairs", (places,))?.extract()?;
    let states: PyBackedBytes =
        helpers.call_method1("states", (states, places.len() / 16))?.extract()?;
    let cell = |((x, y), &state)| Cell { x, y, state };
    call(py, |_| Ok(CellSet::from_cells(pairs(&places).zip(states.iter()).map(cell))?))
}
