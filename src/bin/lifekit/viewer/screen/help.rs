//! The table of keys.

use super::frame::Frame;
use super::palette::Role;
use crate::viewer::state::HELP;
use crate::viewer::style::Look;

const KEY_WIDTH: usize = 10;
const COLUMN_WIDTH: usize = 38;
const TALLEST: usize = 21;

type Line = (&'static str, &'static str, Role);

/// Draws as many of the table's columns as fit, and leaves the others to further pages.
pub fn draw(page: usize, look: Look, frame: &mut Frame) {
    let (width, rows) = frame.size();
    // Leave three rows: the box's blank top row, its footer, and the status line.
    let height = TALLEST.min(rows - 3);
    let columns = columns(height);
    let across = (width / COLUMN_WIDTH).clamp(1, columns.len());
    let pages = columns.len().div_ceil(across);
    let box_width = (across * COLUMN_WIDTH + 2).min(width);
    let (left, top) = ((width - box_width) / 2, (rows - 3 - height) / 2);
    for row in top..top + height + 2 {
        frame.fill((left, row), box_width, look.pen(Role::Text));
    }
    let shown = columns.iter().skip(page % pages * across).take(across);
    for (column, lines) in (left + 2..).step_by(COLUMN_WIDTH).zip(shown) {
        for (row, &(key, meaning, role)) in (top + 1..).zip(lines) {
            frame.print((column, row), key, look.pen(role));
            frame.print((column + KEY_WIDTH, row), meaning, look.pen(Role::Text));
        }
    }
    let footer = match pages {
        1 => "esc closes this".to_owned(),
        _ => format!("page {} of {pages}; ↓ turns, esc closes", page % pages + 1),
    };
    frame.print((left + 2, top + height + 1), &footer, look.pen(Role::Faint));
    frame.cursor = None;
}

/// The lines in columns of a height. A heading starts a new column unless all its keys fit.
fn columns(height: usize) -> Vec<Vec<Line>> {
    let mut columns: Vec<Vec<Line>> = Vec::new();
    for (heading, keys) in HELP {
        let keys = keys.iter().map(|&(key, meaning)| (key, meaning, Role::Key));
        let lines: Vec<Line> = [(heading, "", Role::Faint)].into_iter().chain(keys).collect();
        match columns.last_mut().filter(|last| last.len() + lines.len() < height) {
            Some(last) => last.extend([("", "", Role::Text)].into_iter().chain(lines)),
            None => columns.extend(lines.chunks(height).map(<[Line]>::to_vec)),
        }
    }
    columns
}
