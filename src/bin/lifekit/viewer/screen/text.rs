//! Text that is wrapped, or being typed.

use super::frame::{Frame, Pen, shortened, width_of};
use super::palette::Role;
use crate::viewer::state::Field;
use crate::viewer::style::Look;

/// A row in which text is being typed. If it is too long, what is before the cursor shows.
pub fn draw_field(frame: &mut Frame, row: usize, label: &str, field: &Field, pen: Pen, look: Look) {
    let columns = frame.size().0;
    frame.fill((0, row), columns, pen);
    let start = frame.print((0, row), label, pen);
    let (before, after) = field.text().split_at(field.cursor());
    let ends = before.char_indices().rev().map(|(index, _)| &before[index..]);
    let shown = ends.take_while(|end| start + width_of(end) < columns).last().unwrap_or_default();
    let offer = if look.has_colour() { look.pen(Role::Notice) } else { Pen::PLAIN };
    let cursor = frame.print((start, row), shown, if field.is_offer() { offer } else { pen });
    frame.print((cursor, row), after, pen);
    frame.cursor = Some((cursor, row));
}

/// A text as lines of at most so many columns.
pub fn wrapped(text: &str, columns: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if width_of(line) + 1 + width_of(word) <= columns => {
                *line += &format!(" {word}")
            }
            _ => lines.push(shortened(word, columns)),
        }
    }
    lines
}
