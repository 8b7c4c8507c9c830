//! The library's JSON records as the classes of `lifekit/records.py`.

use std::sync::LazyLock;

use lifekit::report::{Findings, Summary};
use lifekit::source::Sources;
use lifekit::{Catalog, Identity, Names, Pattern};
use pyo3::prelude::*;
use serde::Serialize;

/// The names of the libraries in `LIFEKIT_PATH` and of the catalogue.
pub static NAMES: LazyLock<Names> = LazyLock::new(|| match Sources::default().named_patterns() {
    Ok(patterns) => Names::new(&*patterns.leak()),
    Err(_) => Names::new(Catalog::builtin().patterns()),
});

/// A record on its way to Python: the name of its class, and the JSON objects with its fields.
pub struct Record(&'static str, Vec<String>);

impl Record {
    pub fn new(class: &'static str, fields: &impl Serialize) -> Record {
        Record(class, Vec::new()).and(fields)
    }

    fn and(mut self, fields: &impl Serialize) -> Record {
        self.1.extend(serde_json::to_string(fields).ok());
        self
    }

    /// The record with what it says in a sentence.
    pub fn saying(self, words: impl ToString) -> Record {
        self.and(&serde_json::json!({ "text": words.to_string() }))
    }

    pub fn verdict(pattern: &Pattern, identity: &Identity) -> Record {
        let summary = Summary::new("", None, None, pattern);
        Record::new("Verdict", &summary)
            .and(&Findings::new(identity, &NAMES, None))
            .saying(identity)
    }
}

impl<'py> IntoPyObject<'py> for Record {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.import("lifekit.records")?.getattr(self.0)?.call_method1("_from_json", (self.1,))
    }
}
