//! What the mouse does.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};

use super::keys::Key;
use super::{Dialog, Gesture, Tool, Viewer};
use crate::viewer::camera::Size;
use crate::viewer::world::Edit;

impl Viewer {
    pub(super) fn on_mouse(&mut self, event: MouseEvent) {
        // Terminals count from 1, but some report a 0, which crossterm wraps round.
        let unwrapped = |place: u16| if place == u16::MAX { 0 } else { usize::from(place) };
        let place = (unwrapped(event.column), unwrapped(event.row));
        match &self.dialog {
            None if !self.is_too_small() => self.point_at_picture(event.kind, place),
            Some(Dialog::Picker(_)) => self.point_at_list(event.kind, place.1),
            _ => {}
        }
    }

    fn point_at_list(&mut self, kind: MouseEventKind, row: usize) {
        let rows = self.list_rows();
        let Some(Dialog::Picker(picker)) = &mut self.dialog else { return };
        let clicked = picker.first_shown(rows) + row.saturating_sub(1);
        let is_entry = (1..=rows).contains(&row) && clicked < picker.matches().len();
        match kind {
            MouseEventKind::ScrollUp => picker.move_by(-1),
            MouseEventKind::ScrollDown => picker.move_by(1),
            MouseEventKind::Down(_) if is_entry && clicked == picker.chosen => {
                self.press(Key::Enter)
            }
            MouseEventKind::Down(_) if is_entry => picker.chosen = clicked,
            _ => {}
        }
    }

    fn point_at_picture(&mut self, kind: MouseEventKind, place: Size) {
        let last = (self.display.window.0 - self.panel_width() - 1, self.display.window.1 - 2);
        if (place.0 > last.0 || place.1 > last.1) && matches!(kind, MouseEventKind::Down(_)) {
            return;
        }
        let pixel = self.pixel_under((place.0.min(last.0), place.1.min(last.1)));
        let cell = self.camera.cell_at(pixel);
        let editor = self.editor().map(|editor| (&editor.tool, editor.state));
        match (kind, editor, &self.gesture) {
            (MouseEventKind::ScrollUp, ..) => self.zoom(cell, -1),
            (MouseEventKind::ScrollDown, ..) => self.zoom(cell, 1),
            (MouseEventKind::Up(_), ..) => self.gesture = Gesture::None,
            (MouseEventKind::Moved, Some((Tool::Stamp(_), _)), _) => self.move_cursor(cell),
            (MouseEventKind::Down(MouseButton::Left), Some((tool, state)), _) => {
                let (draws, selects) =
                    (matches!(tool, Tool::Pencil), matches!(tool, Tool::Selection { .. }));
                self.move_cursor(cell);
                if draws {
                    self.gesture = Gesture::Stroke(cell);
                    self.edit(Edit::Toggle(cell, state));
                } else if selects {
                    self.take_tool(Tool::selecting_from(cell));
                } else {
                    self.put_stamp_down(false);
                }
            }
            (MouseEventKind::Drag(MouseButton::Left), Some(_), &Gesture::Stroke(from)) => {
                self.move_cursor(cell);
                self.gesture = Gesture::Stroke(cell);
                self.edit(Edit::Line(from, cell));
            }
            (MouseEventKind::Drag(MouseButton::Left), Some(_), _) => self.move_cursor(cell),
            (MouseEventKind::Down(_), ..) => self.gesture = Gesture::Drag(cell),
            (MouseEventKind::Drag(_), _, &Gesture::Drag(held)) => {
                self.stop_auto_camera();
                self.camera.pin(held, pixel);
            }
            _ => {}
        }
    }

    /// The pixel under the mouse. A terminal reports only the character, which may hold several
    /// pixels, so this picks the one at the same offset as the editor's cursor has in its own.
    fn pixel_under(&self, character: Size) -> Size {
        let (column, row) = self.display.style.pixels(character);
        let (across, down) = self.display.style.tile();
        let cursor = self.editor().map_or((0, 0), |editor| self.camera.pixel_of(editor.cursor));
        let within = |pixel: i128, pixels: usize| pixel.rem_euclid(pixels as i128) as usize;
        let last_column = self.camera.size.0 - 1;
        ((column + within(cursor.0, across)).min(last_column), row + within(cursor.1, down))
    }
}
