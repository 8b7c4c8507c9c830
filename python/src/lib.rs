//! The compiled part of the Python package. It only converts values and calls the library.
//!
//! The doc comments on what Python sees are its docstrings, and `lifekit/_lifekit.pyi` has its types.

mod arguments;
mod arrays;
mod calls;
mod errors;
mod iterators;
mod making;
mod pattern;
mod reading;
mod records;
mod writing;

#[pyo3::pymodule]
mod _lifekit {
    #[pymodule_export]
    use super::calls::set_limits;
    #[pymodule_export]
    use super::iterators::Patterns;
    #[pymodule_export]
    use super::making::{Solutions, collide, search, solve};
    #[pymodule_export]
    use super::pattern::Pattern;
    #[pymodule_export]
    use super::reading::{read, sweep};
    #[pymodule_export]
    use super::writing::write;

    #[pymodule_export]
    #[expect(non_upper_case_globals, reason = "Python's name for it")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
