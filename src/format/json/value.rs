//! One JSON value, whose parts stay as their text until they are needed. That takes little memory,
//! and tells where each is for an error.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::error::{Error, Result};
use crate::format::notes::Notes;
use crate::format::options::ReadOptions;
use crate::format::text::Line;

pub(super) type Value<'a> = &'a RawValue;
pub(super) type Object<'a> = BTreeMap<String, Value<'a>>;

pub(super) struct Document<'a> {
    pub text: &'a str,
    pub first_line: u64,
    pub options: &'a ReadOptions,
    /// From the remarks above it, with the name of the variable that it was assigned to.
    pub notes: &'a Notes,
    /// Whether it was pasted from a program, with its innermost lists in round brackets.
    pub has_tuples: bool,
}

impl<'a> Document<'a> {
    pub(super) fn error_at(&self, offset: usize, message: impl Into<String>) -> Error {
        let (line, spot) = Line::around(self.text, self.first_line, offset);
        line.error(spot, message)
    }

    pub(super) fn error(&self, value: Value, message: impl Into<String>) -> Error {
        self.error_at(value.get().as_ptr().addr() - self.text.as_ptr().addr(), message)
    }

    pub(super) fn parse<T: Deserialize<'a>>(&self, value: Value<'a>, expected: &str) -> Result<T> {
        serde_json::from_str(value.get())
            .map_err(|_| self.error(value, format!("expected {expected}")))
    }
}

/// The value of the first of these keys that an object has, in any letter case, unless it is null.
pub(super) fn field<'a>(object: &Object<'a>, keys: &[&str]) -> Option<Value<'a>> {
    let of = |key: &&str| object.iter().find(|(name, _)| name.eq_ignore_ascii_case(key));
    keys.iter().find_map(of).map(|(_, &value)| value).filter(|value| value.get() != "null")
}
