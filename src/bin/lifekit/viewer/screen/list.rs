//! The list of patterns, with a preview of the chosen one.

use lifekit::Colouring;

use super::canvas::Canvas;
use super::frame::{Frame, shortened, width_of};
use super::palette::Role;
use super::status;
use super::text::{draw_field, wrapped};
use crate::process::words::grouped;
use crate::viewer::camera::{Camera, Size};
use crate::viewer::entry::Entry;
use crate::viewer::state::{Picker, PickerAction, Viewer};

const NAMES_WIDTH: usize = 48;
/// The fewest columns in which a preview is of any use.
const NARROWEST_PREVIEW: usize = 12;
/// The rows under the preview that describe the pattern.
const CAPTION_ROWS: usize = 4;

pub fn draw(viewer: &Viewer, picker: &Picker, frame: &mut Frame) {
    let (columns, rows, look) = (viewer.display.window.0, viewer.list_rows(), viewer.display.look);
    let width = Some(NAMES_WIDTH.min(columns / 2)).filter(|&width| width >= NARROWEST_PREVIEW);
    let width = width.unwrap_or(columns);
    for row in 1..=rows {
        frame.fill((0, row), columns, look.pen(Role::Text));
    }
    let shown = picker.matches().enumerate().skip(picker.first_shown(rows));
    for (row, (place, entry)) in (1..=rows).zip(shown) {
        let roles =
            if place == picker.chosen { [Role::Chosen; 2] } else { [Role::Text, Role::Faint] };
        let [pen, faint] = roles.map(|role| look.pen(role));
        frame.fill((0, row), width, pen);
        // A name that is only the file's is said once.
        let (name, file) = match entry.file_name().unwrap_or_default() {
            file if file.strip_prefix(entry.name()).is_some_and(|end| end.starts_with('.')) => {
                (file, String::new())
            }
            file => (entry.name().to_owned(), file),
        };
        let name =
            shortened(&name, (width - 2).saturating_sub(width_of(&file) + 1).max(width / 2 - 1));
        let end = frame.print((1, row), &name, pen);
        let file = shortened(&file, width.saturating_sub(end + 2));
        frame.print((width - 1 - width_of(&file), row), &file, faint);
    }
    if let Some(entry) = picker.choice().filter(|_| width < columns) {
        draw_preview(viewer, entry, frame, (width + 1, 1), (columns - width - 1, rows));
    }
    let (label, hint) = match picker.action {
        PickerAction::Open => (" Open: ", "type to search  ↑↓ choose  enter opens  esc closes"),
        PickerAction::Stamp => {
            (" Stamp: ", "type to search  ↑↓ choose  enter takes it  esc closes")
        }
    };
    let count = match picker.matches().len() {
        0 => "no match".to_owned(),
        count => format!("{} of {}", grouped(picker.chosen + 1), grouped(count)),
    };
    status::draw_bar(frame, &count, &[hint, "↑↓ enter esc"], look);
    draw_field(frame, 0, label, &picker.query, look.pen(Role::Bar), look);
}

fn draw_preview(viewer: &Viewer, entry: &Entry, frame: &mut Frame, corner: Size, size: Size) {
    let pattern = &entry.pattern;
    let caption_rows = CAPTION_ROWS.min(size.1 / 2);
    let picture_rows = size.1 - caption_rows;
    let bounds = pattern.cells.bounds().unwrap_or_default();
    let (pixels, is_hexagonal) =
        (viewer.display.style.pixels((size.0, picture_rows)), pattern.rule.is_hexagonal());
    let mut camera = Camera { size: pixels, is_hexagonal, ..Camera::default() };
    camera.fit(bounds);
    if (Camera { zoom: -2, ..camera }).shows_all(bounds) {
        camera.zoom = -1;
    }
    let photo = camera.shoot(|raster| pattern.cells.draw(raster));
    let canvas = Canvas::new(camera, &photo, &pattern.rule);
    viewer.display.style.draw(
        &canvas,
        (&pattern.rule, Colouring::State),
        viewer.display.look,
        frame,
        corner,
    );

    let metadata = &pattern.metadata;
    let facts = [
        metadata.claims.kind.as_ref().map(|kind| kind.replace('_', " ")),
        metadata
            .claims
            .period
            .filter(|&period| period > 1)
            .map(|period| format!("period {period}")),
        Some(format!("{} × {}", grouped(bounds.width), grouped(bounds.height))),
        Some(format!("population {}", grouped(pattern.cells.population()))),
        Some(pattern.rule.to_string()),
        metadata.author.clone(),
        metadata.year().map(|year| year.to_string()),
        entry.file.as_ref().map(|file| format!("in {}", file.display())),
    ];
    let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let comments = metadata.comments[..metadata.comments.len().min(CAPTION_ROWS)].join(" ");
    let lines =
        [(facts, Role::Text), (comments, Role::Faint)].into_iter().flat_map(|(text, role)| {
            wrapped(&text, size.0 - 1).into_iter().map(move |line| (line, role))
        });
    for (row, (line, role)) in (corner.1 + picture_rows..).zip(lines.take(caption_rows)) {
        frame.print((corner.0, row), &line, viewer.display.look.pen(role));
    }
}
