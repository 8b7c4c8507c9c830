//! Text in aligned columns.

use std::io::{self, Write};

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::process::words::safe;

/// A longer path, name or apgcode pushes its own row along, and no other.
const WIDEST_COLUMN: usize = 64;

#[derive(Clone, Copy)]
pub struct Column {
    pub heading: &'static str,
    pub is_number: bool,
}

impl Column {
    pub const fn text(heading: &'static str) -> Column {
        Column { heading, is_number: false }
    }

    pub const fn number(heading: &'static str) -> Column {
        Column { heading, is_number: true }
    }
}

/// The widths that fit the headings and these rows, up to a limit.
pub fn widths(columns: &[Column], rows: &[Vec<String>]) -> Vec<usize> {
    let widest = |(index, column): (usize, &Column)| {
        let cells = rows.iter().map(|row| safe(&row[index]).width());
        cells.fold(column.heading.len(), usize::max).min(WIDEST_COLUMN)
    };
    columns.iter().enumerate().map(widest).collect()
}

/// One line of a table, safe for a terminal. A cell that is too wide pushes the others along.
pub fn line(columns: &[Column], widths: &[usize], cells: &[impl AsRef<str>]) -> String {
    let padded = columns.iter().zip(widths).zip(cells).map(|((column, width), cell)| {
        let cell = safe(cell.as_ref());
        let padding = " ".repeat(width.saturating_sub(cell.width()));
        if column.is_number { format!("{padding}{cell}") } else { format!("{cell}{padding}") }
    });
    padded.collect::<Vec<_>>().join("  ").trim_end().to_owned()
}

/// Writes a whole table, with its lines cut off at `max_width` if there is one.
pub fn write(
    out: &mut impl Write,
    columns: &[Column],
    rows: &[Vec<String>],
    max_width: Option<usize>,
) -> io::Result<()> {
    let widths = widths(columns, rows);
    let headings = columns.iter().map(|column| column.heading.to_owned()).collect();
    for row in std::iter::once(&headings).chain(rows) {
        writeln!(out, "{}", clipped(line(columns, &widths, row), max_width.unwrap_or(usize::MAX)))?;
    }
    Ok(())
}

/// The text, ending in `…` if it had to be cut to fit.
pub fn clipped(text: String, max_width: usize) -> String {
    if text.width() <= max_width {
        return text;
    }
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used < max_width
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_very_long_cell_is_kept_whole_and_widens_only_its_own_row() {
        let code = "3x".repeat(5000);
        let rows = [["xs4_33", "first"], [&code, "second"]].map(|row| row.map(String::from).into());
        let mut out = Vec::new();
        write(&mut out, &[Column::text("apgcode"), Column::text("soup")], &rows, None).unwrap();
        let expected = format!("{:64}  soup\n{:64}  first\n{code}  second\n", "apgcode", "xs4_33");
        assert_eq!(String::from_utf8(out).unwrap(), expected);
    }
}
