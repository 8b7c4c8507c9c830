//! A record as a row of CSV.
//!
//! The `csv` crate's own serializer leaves no column for a field that JSON skips, so its rows would
//! not line up. This one does.

use std::fmt::{self, Display};

use serde::ser::{self, Impossible, Serialize};

/// Fields that are too long for a spreadsheet.
const ONLY_IN_JSON: [&str; 3] = ["comments", "rle", "false_claims"];

/// The headings and cells of one or more records, side by side.
///
/// Text that a spreadsheet would work out as a formula gets an apostrophe in front.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Row(Vec<(&'static str, String)>);

impl Row {
    /// A column for each field of a record. A field that is a list or a map gets an empty cell.
    pub fn of(record: &impl Serialize) -> Row {
        Row::default().and(record)
    }

    /// The row with the columns of one more record.
    #[must_use]
    pub fn and(mut self, record: &impl Serialize) -> Row {
        record.serialize(Columns(&mut self.0)).ok();
        self
    }

    /// The names of the columns.
    pub fn headings(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|(heading, _)| *heading)
    }

    /// The cells, which are empty where a field has no value.
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(_, cell)| cell.as_str())
    }
}

/// Serialises items as a list for JSON, and as their words with spaces between for a row.
pub(super) fn list_or_words<S: ser::Serializer, T: Serialize>(
    serializer: S,
    items: impl Iterator<Item = T>,
    word: impl Fn(&T) -> String,
) -> Result<S::Ok, S::Error> {
    match serializer.is_human_readable() {
        true => serializer.collect_seq(items),
        false => serializer.serialize_str(&items.map(|it| word(&it)).collect::<Vec<_>>().join(" ")),
    }
}

/// Implements methods of `Serializer` that all give one result.
macro_rules! methods {
    ($result:expr => $($name:ident($($type:ty),*) -> $output:ty;)+) => {
        $(fn $name(self, $(_: $type),*) -> Result<$output, fmt::Error> { $result })+
    };
}

/// Implements methods of `Serializer` that show their value as it is.
macro_rules! shown {
    ($($name:ident($type:ty))+) => {
        $(fn $name(self, value: $type) -> fmt::Result { self.fill(value) })+
    };
}

/// A struct adds columns, and any other value fills the cell of the last one.
struct Columns<'a>(&'a mut Vec<(&'static str, String)>);

impl Columns<'_> {
    fn fill(self, value: impl Display) -> fmt::Result {
        self.0.last_mut().ok_or(fmt::Error)?.1 = value.to_string();
        Ok(())
    }
}

type Unsupported = Impossible<(), fmt::Error>;

impl ser::Serializer for Columns<'_> {
    type Ok = ();
    type Error = fmt::Error;
    type SerializeStruct = Self;
    type SerializeSeq = Unsupported;
    type SerializeTuple = Unsupported;
    type SerializeTupleStruct = Unsupported;
    type SerializeTupleVariant = Unsupported;
    type SerializeMap = Unsupported;
    type SerializeStructVariant = Unsupported;

    /// This is how a value with parts learns that it must fit in one cell.
    fn is_human_readable(&self) -> bool {
        false
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Self, fmt::Error> {
        Ok(self)
    }

    fn serialize_str(self, text: &str) -> fmt::Result {
        let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
        self.fill(format_args!("{}{text}", if is_formula { "'" } else { "" }))
    }

    fn serialize_f64(self, value: f64) -> fmt::Result {
        self.fill(serde_json::Value::from(value))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> fmt::Result {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> fmt::Result {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        _: &str,
        value: &T,
    ) -> fmt::Result {
        value.serialize(self)
    }

    shown! {
        serialize_bool(bool) serialize_char(char) serialize_f32(f32)
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
        serialize_u128(u128)
    }

    methods! { Err(fmt::Error) =>
        serialize_none() -> ();
        serialize_unit() -> ();
        serialize_bytes(&[u8]) -> ();
        serialize_unit_struct(&str) -> ();
        serialize_unit_variant(&str, u32, &str) -> ();
        serialize_seq(Option<usize>) -> Unsupported;
        serialize_tuple(usize) -> Unsupported;
        serialize_tuple_struct(&str, usize) -> Unsupported;
        serialize_tuple_variant(&str, u32, &str, usize) -> Unsupported;
        serialize_map(Option<usize>) -> Unsupported;
        serialize_struct_variant(&str, u32, &str, usize) -> Unsupported;
    }
}

impl ser::SerializeStruct for Columns<'_> {
    type Ok = ();
    type Error = fmt::Error;

    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        key: &'static str,
        value: &T,
    ) -> fmt::Result {
        if !ONLY_IN_JSON.contains(&key) {
            self.0.push((key, String::new()));
            // The cell of a value that does not fit in one stays empty.
            value.serialize(Columns(self.0)).ok();
        }
        Ok(())
    }

    fn skip_field(&mut self, key: &'static str) -> fmt::Result {
        self.serialize_field(key, &())
    }

    fn end(self) -> fmt::Result {
        Ok(())
    }
}
