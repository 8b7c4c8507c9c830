//! What the viewer looks like: its state in, a [`Frame`] out.

mod canvas;
mod frame;
mod glyphs;
mod help;
mod list;
mod palette;
mod panel;
mod status;
mod text;

use lifekit::Rect;

pub use self::frame::Frame;

use self::canvas::{Canvas, Mark, Pixel};
use self::frame::{Pen, width_of};
use self::palette::Role;
use self::text::{draw_field, wrapped};
use super::state::{Dialog, Editor, Intent, Tool, Viewer};
use super::world::Snapshot;

/// The most rows that a notice covers.
const NOTICE_ROWS: usize = 3;

pub fn render(viewer: &Viewer) -> Frame {
    let mut frame = Frame::blank(viewer.display.window);
    if viewer.is_too_small() {
        let text = if viewer.display.window.0 < 16 { "too small" } else { "window too small" };
        for (row, line) in wrapped(text, viewer.display.window.0).iter().enumerate() {
            frame.print((0, row), line, Pen::PLAIN);
        }
        return frame;
    }
    if let Some(Dialog::Picker(picker) | Dialog::Help { over: Some(picker), .. }) = &viewer.dialog {
        list::draw(viewer, picker, &mut frame);
    } else {
        frame = picture(viewer, true);
        draw_message(viewer, &mut frame);
    }
    if let Some(Dialog::Help { page, .. }) = viewer.dialog {
        help::draw(page, viewer.display.look, &mut frame);
    }
    frame
}

/// The text to leave on the screen at the end.
pub fn last_picture(viewer: &Viewer) -> String {
    if viewer.is_too_small() { String::new() } else { picture(viewer, false).coloured_text() }
}

/// The cells and the status line, with no dialog or notice. Unless it is `live`, the status line
/// leaves out the key hints, mode, speed and cursor.
pub fn picture(viewer: &Viewer, live: bool) -> Frame {
    let mut frame = Frame::blank(viewer.display.window);
    if let Some(snapshot) = &viewer.snapshot {
        draw_cells(viewer, snapshot, &mut frame);
        panel::draw(viewer, snapshot, &mut frame);
    }
    status::draw(viewer, live, &mut frame);
    frame
}

fn draw_cells(viewer: &Viewer, snapshot: &Snapshot, frame: &mut Frame) {
    let mut canvas = Canvas::new(viewer.camera, &snapshot.photo, &snapshot.rule);
    if let Some(editor) = viewer.editor() {
        mark_tool(viewer, editor, &mut canvas);
        // Without colour, the terminal's own cursor marks the editing position.
        if !viewer.display.style.has_colour(viewer.display.look)
            && viewer.camera.shows(editor.cursor)
        {
            let (column, row) = viewer.camera.pixel_of(editor.cursor);
            frame.cursor = Some(viewer.display.style.character((column as usize, row as usize)));
        }
    }
    viewer.display.style.draw(
        &canvas,
        (&snapshot.rule, snapshot.colouring),
        viewer.display.look,
        frame,
        (0, 0),
    );
}

fn mark_tool(viewer: &Viewer, editor: &Editor, canvas: &mut Canvas) {
    if viewer.camera.zoom < 0 {
        canvas.chequer();
    }
    if let Some(forecast) = viewer.foresight.forecast() {
        canvas.overlay(&forecast.cells, (0, 0), |pixel, _| pixel.mark = Mark::Found);
    }
    if let Some(mark) = &editor.mark {
        canvas.mark(Rect::spanning(mark.place, mark.place), Mark::Selected);
    }
    if let Tool::Selection { corner, copies } = &editor.tool {
        for &place in copies {
            canvas.mark(place, Mark::Found);
        }
        canvas.mark(Rect::spanning(*corner, editor.cursor), Mark::Selected);
    }
    canvas.mark(Rect::spanning(editor.cursor, editor.cursor), Mark::Cursor);
    if let Tool::Stamp(stamp) = &editor.tool {
        if let Some(area) = stamp.lifted_from {
            canvas.erase(area);
        }
        canvas.overlay(&stamp.cells, editor.cursor, |pixel, shade| {
            *pixel = Pixel { shade, mark: Mark::Stamp }
        });
    }
}

/// Puts the prompt or the question, and any notice, above the status line.
fn draw_message(viewer: &Viewer, frame: &mut Frame) {
    let ((columns, rows), look) = (viewer.display.window, viewer.display.look);
    let mut bottom = rows - 1;
    let message = match &viewer.dialog {
        Some(Dialog::Prompt(prompt)) => {
            bottom -= 1;
            let label = if prompt.is_file_name() { " Save as: " } else { " :" };
            draw_field(frame, bottom, label, &prompt.field, look.pen(Role::Text), look);
            let advice = Some((prompt.advice(columns - 2), Role::Hint));
            prompt.mistake.clone().map(|text| (text, Role::Mistake)).or(advice)
        }
        Some(Dialog::Overwrite(saving, _)) => {
            Some((format!("{} exists. Overwrite it? y/n", saving.path.display()), Role::Question))
        }
        Some(Dialog::Unsaved(intent)) => {
            let action = if matches!(intent, Intent::Quit) { "Quit" } else { "Open" };
            let text = format!("There are unsaved edits. {action} anyway? y/n, or s to save them");
            Some((text, Role::Question))
        }
        Some(Dialog::Picker(_) | Dialog::Help { .. }) | None => None,
    };
    let notice = viewer.notice.as_ref().map(|notice| (notice.text.clone(), Role::Notice));
    let aids = viewer.aids().into_iter().map(|line| (line, Role::Hint));
    for (text, role) in message.into_iter().chain(aids).chain(notice) {
        let mut lines = match width_of(&text) <= columns - 2 {
            true => Vec::from_iter((!text.is_empty()).then_some(text)),
            false => wrapped(&text, columns - 2),
        };
        lines.truncate(NOTICE_ROWS.min(bottom));
        for line in lines.iter().rev() {
            bottom -= 1;
            frame.print((0, bottom), &format!(" {line} "), look.pen(role));
        }
    }
}
