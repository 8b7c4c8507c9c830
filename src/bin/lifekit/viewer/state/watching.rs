//! The keys that work outside the editor too: running, stepping, the camera, saving and so on.

use lifekit::{Colouring, Theme};

use super::keys::Key;
use super::{Dialog, Editor, Fit, Intent, Mode, PickerAction, Prompt, Viewer};
use crate::process::words::counted;
use crate::viewer::world::{Change, Command, Edit, Purpose};

/// The frames a second that `+` and `-` go through.
const SPEEDS: [u32; 13] = [1, 2, 3, 4, 6, 8, 12, 16, 20, 24, 30, 45, 60];
const ROOMY: usize = 100;
const LONGEST_STRIDE: u64 = 1 << 56;
/// The key presses that it takes to pan by a whole window: without Shift, and with it.
const PANS: (usize, usize) = (12, 2);

impl Viewer {
    pub(super) fn press_anywhere(&mut self, key: Key, is_repeat: bool) {
        if let Some(((right, down), far)) = key.direction() {
            let pixels = |side: usize| side.div_ceil(if far { PANS.1 } else { PANS.0 }) as i128;
            let (width, height) = self.camera.size;
            self.stop_auto_camera();
            return self
                .camera
                .pan(i128::from(right) * pixels(width), i128::from(down) * pixels(height));
        }
        let anchor = self.editor().map_or(self.camera.centre, |editor| editor.cursor);
        let is_working =
            !self.link.is_stepping && self.snapshot.as_ref().is_some_and(|snapshot| snapshot.busy);
        match key {
            Key::Char(' ') if matches!(self.mode, Mode::Running) || is_working => self.pause(),
            Key::Char(' ') | Key::Enter => self.mode = Mode::Running,
            Key::Char('n') => self.step(Command::Advance(1)),
            Key::Char('b') => self.step(Command::Back),
            Key::Char('+' | '=') => {
                self.speed.fps =
                    SPEEDS.into_iter().find(|&fps| fps > self.speed.fps).unwrap_or(self.speed.fps);
            }
            Key::Char('-' | '_') => {
                self.speed.fps =
                    SPEEDS.into_iter().rfind(|&fps| fps < self.speed.fps).unwrap_or(self.speed.fps);
            }
            Key::Char(']') => self.speed.stride = (self.speed.stride * 2).min(LONGEST_STRIDE),
            Key::Char('[') => {
                self.speed.stride = self.speed.stride.div_ceil(2);
                if self.link.is_stepping {
                    self.link.ask(Command::Halt);
                }
            }
            Key::Char('r') => {
                self.cancel_identify();
                self.framing.pending.get_or_insert(Fit::IfLost);
                self.link.change(Change::Restart);
            }
            Key::Char('e') => self.start_editing(),
            Key::Char('E') => {
                self.start_editing();
                self.edit(Edit::Clear);
            }
            Key::Char('p') => self.pick(PickerAction::Stamp),
            Key::Char('z') => self.zoom(anchor, -1),
            Key::Char('Z') => self.zoom(anchor, 1),
            Key::Char('f') if is_repeat => {
                self.stop_auto_camera();
                self.fit_all();
            }
            Key::Char('f') => self.link.ask(Command::FindAction),
            Key::Char('F') => self.toggle_following(),
            Key::Char('o') => self.pick(PickerAction::Open),
            Key::Char('.') | Key::PageDown => self.turn_to_neighbour(1),
            Key::Char(',') | Key::PageUp => self.turn_to_neighbour(-1),
            Key::Char(':') => self.dialog = Some(Dialog::Prompt(Prompt::default())),
            Key::Char('u') => self.link.change(Change::Undo),
            Key::Control('r') => self.link.change(Change::Redo),
            Key::Escape if is_working => self.pause(),
            Key::Char('i') => self.toggle_panel(),
            Key::Escape if self.display.shows_panel => self.toggle_panel(),
            Key::Char('a') => self.next_colouring(),
            Key::Char('t') => {
                self.display.look.theme =
                    if self.display.look.theme == Theme::Dark { Theme::Light } else { Theme::Dark };
            }
            Key::Char('s') => {
                self.display.style = self.display.style.next();
                self.notify(format!("style: {}", self.display.style.name()));
                self.reflow(false);
            }
            Key::Char('y') => self.link.ask(Command::Export(Purpose::CopyAll, None)),
            Key::Char('?') => self.dialog = Some(Dialog::Help { page: 0, over: None }),
            Key::Control('s') => self.save(None),
            Key::Char('q') => self.leave_for(Intent::Quit),
            _ => {}
        }
        // A narrow status line has no room for the speed.
        if matches!(key, Key::Char('+' | '=' | '-' | '_' | '[' | ']'))
            && self.display.window.0 < ROOMY
        {
            self.notify(format!(
                "{} a second, {} each",
                counted(self.speed.fps.into(), "frame"),
                counted(self.speed.stride.into(), "generation")
            ));
        }
    }

    fn toggle_panel(&mut self) {
        self.display.shows_panel = !self.display.shows_panel;
        self.reflow(false);
    }

    fn next_colouring(&mut self) {
        let (colouring, name) = match self.display.colouring {
            Colouring::State => (Colouring::Age, "age"),
            Colouring::Age => (Colouring::Trail, "trail"),
            _ => (Colouring::State, "state"),
        };
        self.display.colouring = colouring;
        self.link.ask(Command::Colour(colouring));
        self.notify(format!("colour: {name}"));
    }

    pub(super) fn pause(&mut self) {
        self.mode = Mode::Paused;
        self.link.ask(Command::Halt);
    }

    pub(super) fn step(&mut self, command: Command) {
        if matches!(self.mode, Mode::Running) {
            self.pause();
        }
        self.link.ask(command);
    }

    /// Puts the cursor in the middle of the window, near enough to see single cells.
    pub(super) fn start_editing(&mut self) {
        if self.editor().is_none() {
            self.pause();
            self.stop_auto_camera();
            self.camera.zoom = self.camera.zoom.min(0);
            self.mode = Mode::Editing(Editor::at(self.camera.centre));
            self.move_cursor(self.camera.centre);
        }
    }
}
