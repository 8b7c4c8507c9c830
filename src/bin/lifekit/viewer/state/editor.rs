//! The editor's keys, its cursor and its selection.

use crossterm::event::{Event, KeyCode};
use lifekit::{Grid, Rect};

use super::building::Landmark;
use super::keys::Key;
use super::{Mode, Viewer};
use crate::process::words::grouped;
use crate::viewer::camera::{Point, nearest_coordinate};
use crate::viewer::solving::Wish;
use crate::viewer::stamp::{Stamp, StampJob};
use crate::viewer::world::{Change, Command, Edit, Purpose};

/// The steps that the cursor takes with Shift.
const LEAP: i128 = 8;

pub struct Editor {
    pub cursor: Point,
    pub tool: Tool,
    /// The state that is drawn.
    pub state: u8,
    pub mark: Option<Box<Landmark>>,
}

pub enum Tool {
    Pencil,
    /// Everything between a corner and the cursor.
    Selection {
        corner: Point,
        /// Where copies of it are, if they have just been sought.
        copies: Vec<Rect>,
    },
    Stamp(Stamp),
}

impl Tool {
    pub(super) fn selecting_from(corner: Point) -> Tool {
        Tool::Selection { corner, copies: Vec::new() }
    }
}

impl Editor {
    pub fn at(cursor: Point) -> Editor {
        Editor { cursor, tool: Tool::Pencil, state: 1, mark: None }
    }

    pub fn stamp(&self) -> Option<&Stamp> {
        if let Tool::Stamp(stamp) = &self.tool { Some(stamp) } else { None }
    }

    pub fn selection(&self) -> Option<Rect> {
        match self.tool {
            Tool::Selection { corner, .. } => Some(Rect::spanning(corner, self.cursor)),
            _ => None,
        }
    }
}

impl Viewer {
    /// Handles a key in the editor. Returns false if the editor is closed or does not use that key.
    pub(super) fn press_in_editor(&mut self, key: Key) -> bool {
        let Mode::Editing(editor) = &mut self.mode else { return false };
        let (cursor, state) = (editor.cursor, editor.state);
        if let Tool::Selection { copies, .. } = &mut editor.tool
            && !matches!(key, Key::Char('z' | 'Z' | 'f' | 'i' | 's' | 't' | '?'))
        {
            copies.clear();
        }
        if let Some(((right, down), far)) = key.direction() {
            self.stop_auto_camera();
            let cells = self.camera.cells_per_pixel() * if far { LEAP } else { 1 };
            let moved =
                |from: i64, way: i8| nearest_coordinate(i128::from(from) + i128::from(way) * cells);
            self.move_cursor((moved(cursor.0, right), moved(cursor.1, down)));
            return true;
        }
        match (&editor.tool, key) {
            (Tool::Pencil, Key::Escape) => self.mode = Mode::Paused,
            (_, Key::Escape) | (Tool::Selection { .. }, Key::Char('v')) => {
                editor.tool = Tool::Pencil
            }
            (Tool::Pencil, Key::Char(' ')) => self.edit(Edit::Toggle(cursor, state)),
            (Tool::Pencil, Key::Char('c')) => self.edit(Edit::Clear),
            (Tool::Pencil, Key::Char(digit @ '1'..='9')) => self.choose_state(digit as u8 - b'0'),
            (Tool::Pencil, Key::Char('>')) => self.choose_state(state.saturating_add(1)),
            (Tool::Pencil, Key::Char('<')) => self.choose_state((state - 1).max(1)),
            (Tool::Selection { .. }, Key::Char('x')) => self.lift(Purpose::Cut),
            (Tool::Selection { .. }, Key::Char('y' | 'c')) => self.lift(Purpose::Copy),
            (Tool::Selection { .. }, Key::Char('m')) => self.lift(Purpose::Move),
            (Tool::Selection { .. }, Key::Char('d') | Key::Delete | Key::Backspace) => {
                self.erase_selection()
            }
            (Tool::Selection { .. }, Key::Char('r')) => self.fill_selection(),
            (&Tool::Selection { corner, .. }, Key::Char('/')) => {
                self.link.ask_and_wait(Command::FindCopies(Rect::spanning(corner, cursor)))
            }
            (Tool::Selection { .. }, Key::Char('i')) => self.identify_selection(),
            (Tool::Selection { .. }, Key::Char('@')) => self.lift(Purpose::Spell),
            (Tool::Selection { .. }, Key::Char('S')) => self.lift(Purpose::Solve(Wish::StillLife)),
            (Tool::Selection { .. }, Key::Char('B')) => self.lift(Purpose::Solve(Wish::Parent)),
            (Tool::Selection { .. }, Key::Char(step @ ('n' | 'b'))) => {
                // The key comes again once the selection has become a stamp.
                self.lift(Purpose::Move);
                self.receive(Event::Key(KeyCode::Char(step).into()));
            }
            (Tool::Selection { .. }, Key::Char(' ')) => {}
            (Tool::Pencil, Key::Char('@' | 'S' | 'B')) => {
                self.notify("select something first, with v or V")
            }
            (_, Key::Char('w')) => self.toggle_foresight(),
            (_, Key::Char('M')) => self.toggle_mark(),
            (Tool::Pencil, Key::Char('/')) => {
                self.notify("select something to find first, with v or V")
            }
            (_, Key::Char('v')) => editor.tool = Tool::selecting_from(cursor),
            (_, Key::Char('V')) => {
                editor.tool = Tool::Pencil;
                self.link.ask_and_wait(Command::FindObject(cursor));
            }
            (_, Key::Char('P')) => match self.clipboard.clone() {
                Some(pattern) => self.make_stamp(StampJob::Take(Box::new(pattern.into()))),
                None => self.notify("nothing has been copied yet; v selects"),
            },
            _ => return self.press_with_stamp(key),
        }
        true
    }

    pub(super) fn edit(&mut self, edit: Edit) {
        self.cancel_identify();
        self.link.change(Change::Edit(edit));
    }

    /// Moves the cursor as near to a cell as the grid allows, and the camera after it.
    pub(super) fn move_cursor(&mut self, (mut x, mut y): Point) {
        if let Some(grid) =
            self.snapshot.as_ref().and_then(|snapshot| snapshot.rule.grid().map(Grid::area))
        {
            (x, y) = (x.clamp(grid.x, grid.right()), y.clamp(grid.y, grid.bottom()));
        }
        if let Mode::Editing(editor) = &mut self.mode {
            editor.cursor = (x, y);
            if let Tool::Stamp(Stamp { cells, .. }) = &editor.tool
                && let Some(bounds) = cells.bounds()
            {
                let corner = |dx: i64, dy: i64| (x.saturating_add(dx), y.saturating_add(dy));
                let (first, last) =
                    (corner(bounds.x, bounds.y), corner(bounds.right(), bounds.bottom()));
                self.camera.reveal_if_it_fits(Rect::spanning(first, last));
            }
            self.camera.reveal((x, y));
        }
    }

    pub(super) fn take_tool(&mut self, tool: Tool) {
        if let Mode::Editing(editor) = &mut self.mode {
            editor.tool = tool;
        }
    }

    fn choose_state(&mut self, state: u8) {
        let states =
            self.snapshot.as_ref().and_then(|snapshot| snapshot.rule.states()).unwrap_or(256);
        match &mut self.mode {
            Mode::Editing(editor) if u16::from(state) < states => editor.state = state,
            _ => self.notify(format!("this rule has no state {state}")),
        }
    }

    /// Asks the world for the selected cells.
    fn lift(&mut self, purpose: Purpose) {
        let area = self.editor().and_then(Editor::selection);
        self.link.ask_and_wait(Command::Export(purpose, area));
    }

    pub(super) fn erase_selection(&mut self) {
        if let Some(area) = self.editor().and_then(Editor::selection) {
            self.edit(Edit::Erase(area));
            self.take_tool(Tool::Pencil);
        }
    }

    fn fill_selection(&mut self) {
        if let Some((state, area)) = self.editor().and_then(|it| Some((it.state, it.selection()?)))
        {
            let seed = self.next_seed();
            self.edit(Edit::Fill(area, state, seed));
        }
    }

    /// Selects the object that was found, or the next of the selection's copies.
    pub(super) fn select_among(&mut self, places: Vec<Rect>) {
        let next = self.editor().and_then(Editor::selection).map(|area| {
            let is_selected = |place: &Rect| area.intersection(*place) == Some(*place);
            places.iter().position(is_selected).map_or(0, |own| (own + 1) % places.len())
        });
        let Some(&place) = places.get(next.unwrap_or(0)) else { return };
        match (next, places.len()) {
            (None, _) => {}
            (Some(_), 1) => self.notify("it is nowhere else"),
            (Some(next), count) => {
                self.notify(format!("{} of {}; / goes on", grouped(next + 1), grouped(count)))
            }
        }
        self.take_tool(Tool::Selection { corner: (place.x, place.y), copies: places });
        self.camera.reveal_if_it_fits(place.widened(2));
        self.move_cursor((place.right(), place.bottom()));
    }
}
