//! Python's values as the library's. One that is out of range is an `InputError`, like any bad input.

use std::num::{NonZeroU32, NonZeroU64, NonZeroUsize};
use std::time::Duration;

use lifekit::{Orientation, Rect};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::errors::{Fault, Outcome};

#[derive(Clone, Copy)]
pub struct Whole<T>(pub T);

macro_rules! whole_numbers {
    ($($type:ty: $range:literal),+) => {$(
        impl FromPyObject<'_, '_> for Whole<$type> {
            type Error = PyErr;

            fn extract(value: Borrowed<PyAny>) -> PyResult<Self> {
                value.extract().map(Whole).map_err(|error: PyErr| match error.is_instance_of::<PyTypeError>(value.py()) {
                    true => error,
                    false => Fault::input(format!("expected a whole number {}, not {}", $range, *value)).into(),
                })
            }
        }
    )+};
}

whole_numbers! {
    i64: "within ±2^62", i128: "within ±2^64", u64: "from 0 up, below 2^64",
    NonZeroU32: "from 1 up, below 2^32", NonZeroU64: "from 1 up, below 2^64", NonZeroUsize: "from 1 up"
}

/// Any sequence of so many values. A list will do where a tuple is meant.
pub struct Several<T, const N: usize>(pub [T; N]);

impl<'py, T, const N: usize> FromPyObject<'_, 'py> for Several<T, N>
where
    Whole<T>: for<'a> FromPyObject<'a, 'py, Error = PyErr>,
{
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let items = value.try_iter()?.take(N + 1).map(|item| Ok(item?.extract::<Whole<T>>()?.0));
        let items = items.collect::<PyResult<Vec<T>>>()?.try_into();
        Ok(Several(
            items.map_err(|_| Fault::input(format!("expected {N} numbers, not {}", *value)))?,
        ))
    }
}

/// A box as `(x, y, width, height)`.
pub fn area(Several([x, y, width, height]): Several<i64, 4>) -> Outcome<Rect> {
    let side = |first: i64, length: i64| {
        u64::try_from(length).ok().filter(|_| first.checked_add(length).is_some())
    };
    let (width, height) = side(x, width)
        .zip(side(y, height))
        .ok_or_else(|| Fault::input("expected a box as (x, y, width, height), within ±2^62"))?;
    Ok(Rect { x, y, width, height })
}

pub fn seconds(time: Option<f64>) -> Outcome<Option<Duration>> {
    let time =
        time.filter(|&time| time != f64::INFINITY).map(Duration::try_from_secs_f64).transpose();
    time.map_err(|_| Fault::input("expected a time in seconds, from 0 up"))
}

/// The value that goes by a name.
pub fn one_of<T: Copy>(name: &str, choices: &[(&str, T)]) -> Outcome<T> {
    let found = choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    found.map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
        Fault::input(format!("expected one of {}, not {name:?}", names.join(", ")))
    })
}

/// A turn by lifelib's name for it. Its `rot90` is anticlockwise on the screen.
pub fn orientation(name: &str) -> Outcome<Orientation> {
    use Orientation::{
        AntiTranspose, FlipX, FlipY, Identity, Rotate90, Rotate180, Rotate270, Transpose,
    };
    one_of(
        name,
        &[
            ("identity", Identity),
            ("rot90", Rotate270),
            ("rot180", Rotate180),
            ("rot270", Rotate90),
            ("rcw", Rotate90),
            ("rccw", Rotate270),
            ("flip", Rotate180),
            ("flip_x", FlipX),
            ("flip_y", FlipY),
            ("transpose", Transpose),
            ("swap_xy", Transpose),
            ("swap_xy_flip", AntiTranspose),
        ],
    )
}
