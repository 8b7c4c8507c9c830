//! What the keys mean.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

/// A key press, reduced to the keys and modifiers that the viewer uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Char(char),
    Control(char),
    /// An arrow, and whether Shift is down.
    Arrow(Direction, bool),
    Enter,
    Escape,
    Tab,
    Backspace,
    Delete,
    PageUp,
    PageDown,
    Home,
    End,
}

/// A unit step `(dx, dy)`, positive to the right and down.
pub type Direction = (i8, i8);

pub const LEFT: Direction = (-1, 0);
pub const RIGHT: Direction = (1, 0);
pub const UP: Direction = (0, -1);
pub const DOWN: Direction = (0, 1);

impl Key {
    /// The keys that an event stands for. A Unix terminal sends Escape followed quickly by a key as
    /// Alt with that key, so such an event is split back into two.
    pub fn of(event: KeyEvent) -> impl Iterator<Item = Key> {
        let held = |modifier| event.modifiers.contains(modifier);
        let (control, alt) = (held(KeyModifiers::CONTROL), held(KeyModifiers::ALT));
        let arrow = |direction| Some(Key::Arrow(direction, held(KeyModifiers::SHIFT)));
        let key = match event.code {
            // Windows also sends releases, and AltGr as Ctrl and Alt.
            _ if event.is_release() => None,
            KeyCode::Char('j') if control => Some(Key::Enter),
            KeyCode::Char('h') if control => Some(Key::Backspace),
            KeyCode::Char(letter) if control && !alt => {
                Some(Key::Control(letter.to_ascii_lowercase()))
            }
            KeyCode::Char(symbol) => Some(Key::Char(symbol)),
            KeyCode::Left => arrow(LEFT),
            KeyCode::Right => arrow(RIGHT),
            KeyCode::Up => arrow(UP),
            KeyCode::Down => arrow(DOWN),
            KeyCode::Enter => Some(Key::Enter),
            KeyCode::Tab => Some(Key::Tab),
            KeyCode::Esc => Some(Key::Escape),
            KeyCode::Backspace => Some(Key::Backspace),
            KeyCode::Delete => Some(Key::Delete),
            KeyCode::PageUp => Some(Key::PageUp),
            KeyCode::PageDown => Some(Key::PageDown),
            KeyCode::Home => Some(Key::Home),
            KeyCode::End => Some(Key::End),
            _ => None,
        };
        let escaped = cfg!(unix) && alt && matches!(key, Some(Key::Char(_)));
        escaped.then_some(Key::Escape).into_iter().chain(key)
    }

    /// The direction of an arrow or of `hjkl`, and whether Shift asks for a long move.
    pub fn direction(self) -> Option<(Direction, bool)> {
        let letter = match self {
            Key::Arrow(direction, far) => return Some((direction, far)),
            Key::Char(letter) => letter,
            _ => return None,
        };
        let letters = [('h', LEFT), ('j', DOWN), ('k', UP), ('l', RIGHT)];
        let (_, direction) =
            letters.into_iter().find(|(own, _)| own.eq_ignore_ascii_case(&letter))?;
        Some((direction, letter.is_uppercase()))
    }
}

/// The keys as `?` shows them, by heading.
pub const HELP: [(&str, &[(&str, &str)]); 8] = [
    (
        "Running",
        &[
            ("space", "pause, resume"),
            ("n b", "one generation on, back"),
            ("+ -", "faster, slower"),
            ("] [", "more, fewer gens a frame"),
            ("r", "start again"),
            ("e E", "edit; clear and edit"),
            ("q Ctrl-C", "quit"),
        ],
    ),
    (
        "Looking",
        &[
            ("hjkl", "pan (or arrows, drag)"),
            ("z Z", "zoom in, out (or wheel)"),
            ("f", "fit the action; again: all"),
            ("F", "follow the action"),
            ("i", "information panel"),
            ("a", "colour by state, age, trail"),
            ("t", "dark or light theme"),
            ("s", "next style"),
        ],
    ),
    (
        "Files",
        &[
            ("o", "open a pattern from a list"),
            (". ,", "next, previous in that list"),
            ("y", "copy as RLE"),
            ("Ctrl-S", "save"),
            ("Ctrl-Z", "suspend"),
        ],
    ),
    (
        "At the prompt that : opens",
        &[
            (":go N", "go to generation N"),
            (":rule R", "change the rule"),
            (":open S", "open a file, folder or name"),
            (":soup D", "random cells of density D"),
            (":save F", "save as file F"),
            ("tab ↑ ↓", "complete; earlier, later"),
        ],
    ),
    (
        "Editing",
        &[
            ("hjkl", "move (or arrows; HJKL far)"),
            ("space", "toggle (or click, drag)"),
            ("1-9 < >", "the state to draw"),
            ("c", "clear"),
            ("u Ctrl-R", "undo, redo"),
            ("p P", "stamp; stamp the last copy"),
            ("v V", "select; select this object"),
            ("enter esc", "run; back to paused"),
        ],
    ),
    (
        "Selecting",
        &[
            ("x y m", "cut, copy, move"),
            ("d", "delete"),
            ("r", "fill at random"),
            ("/", "find the next like it"),
            ("i", "say what it is"),
            ("S B", "make still; find a parent"),
        ],
    ),
    (
        "Stamping",
        &[
            ("r R", "turn right, left"),
            ("f F", "flip across, down"),
            ("n b", "next, previous phase"),
            ("space", "stamp"),
            ("enter", "stamp and finish"),
        ],
    ),
    (
        "Building",
        &[
            ("w", "show what it will become"),
            ("M", "measure from here"),
            ("n b", "step a selection on, back"),
            ("@", "copy as NAME@X,Y"),
        ],
    ),
];
