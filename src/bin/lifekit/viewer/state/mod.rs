//! The viewer as a pure state machine: [`Input`]s go in, and [`Effect`]s come out.
//!
//! It knows no clock, file, thread or terminal, and of the board only the latest [`Snapshot`].

mod answers;
mod building;
mod dialog;
mod editor;
mod field;
mod framing;
mod inquiry;
mod keys;
mod link;
mod mouse;
mod picker;
mod prompt;
mod saving;
mod stamp;
mod watching;

use std::path::PathBuf;
use std::time::Duration;

use crossterm::event::Event;
use lifekit::{Colouring, Pattern, Rule};

pub use self::dialog::{Dialog, Intent};
pub use self::editor::{Editor, Tool};
pub use self::field::Field;
pub use self::keys::HELP;
pub use self::picker::{Picker, PickerAction};
pub use self::prompt::Prompt;

use self::building::Foresight;
use self::dialog::Shelf;
use self::framing::{Fit, Framing};
use self::inquiry::Knowledge;
use self::keys::Key;
use self::link::{Awaited, Link, Wait};
use self::saving::Files;
use super::camera::{Camera, Point, Size};
use super::entry::Entry;
use super::jobs::{Job, Outcome};
use super::style::{Look, Style};
use super::world::{Change, Command, Opening, Report, Snapshot};

/// The fewest columns and rows that can be used.
const SMALLEST: Size = (20, 4);
/// The window that is assumed where there is none to speak of.
pub const USUAL_WINDOW: Size = (80, 24);
/// For how long a notice stays over a running pattern.
const NOTICE_SECONDS: u32 = 5;
const PANEL_WIDTH: usize = 34;

#[derive(Debug)]
pub enum Input {
    Terminal(Event),
    /// It is time for the next frame.
    Tick,
    World(Report),
    /// The job with this number has kept the user waiting.
    Slow(u64),
    Done(u64, Outcome),
}

#[derive(Debug)]
pub enum Effect {
    World(Command),
    /// Starts a job, which has this number from now on.
    Start(u64, Job),
    Stop(u64),
    /// Puts text on the system's clipboard.
    Copy(String),
    Suspend,
    Redraw,
    End(Ending),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// With nothing unsaved, or nothing that the user wants.
    Quit,
    Interrupted,
    /// After the generations that were asked for.
    Finished,
    /// Short of them, for this reason.
    Failed(String),
}

pub enum Start {
    Watch(Box<Entry>),
    Ecosystem(Rule),
    /// In a list of these.
    Choose(Vec<Entry>),
}

pub struct Setup {
    pub start: Start,
    /// The user's patterns, listed before the catalogue's.
    pub user_patterns: Vec<Entry>,
    pub edit: bool,
    pub style: Style,
    pub look: Look,
    pub colouring: Colouring,
    pub fps: u32,
    /// Of the ecosystem, and of random cells.
    pub seed: u64,
    pub output: Option<PathBuf>,
    /// Whether the output holds just the pattern that is opened, so that saving need not ask.
    pub is_own_output: bool,
    /// Whether it is to end by itself, so that being unable to run is an error.
    pub unattended: bool,
}

pub enum Mode {
    Running,
    Paused,
    Editing(Editor),
}

pub struct Notice {
    pub text: String,
    frames_left: u32,
}

/// The window, and how things look in it.
pub struct Display {
    pub window: Size,
    pub style: Style,
    pub look: Look,
    colouring: Colouring,
    shows_panel: bool,
}

pub struct Speed {
    pub fps: u32,
    /// The generations in a frame.
    pub stride: u64,
}

/// What the user did last, where that changes the meaning of what comes next.
#[derive(Default)]
enum Gesture {
    #[default]
    None,
    Key(Key),
    /// This line was entered, and comes back if the world refuses it.
    Line(Prompt),
    /// The mouse is drawing, and has come to this cell.
    Stroke(Point),
    /// The mouse holds this cell to drag the plane.
    Drag(Point),
}

pub struct Viewer {
    pub display: Display,
    pub speed: Speed,
    pub camera: Camera,
    pub mode: Mode,
    /// It takes the keys while it is open.
    pub dialog: Option<Dialog>,
    pub notice: Option<Notice>,
    pub snapshot: Option<Snapshot>,
    pub knowledge: Knowledge,
    pub foresight: Foresight,
    framing: Framing,
    link: Link,
    shelf: Shelf,
    files: Files,
    gesture: Gesture,
    /// The lines that were entered at the prompt.
    history: Vec<String>,
    clipboard: Option<Pattern>,
    seed: u64,
    unattended: bool,
}

impl Viewer {
    pub fn new(setup: Setup, window: Size) -> (Viewer, Vec<Effect>) {
        let Setup { style, look, colouring, seed, unattended, .. } = setup;
        let mut viewer = Viewer {
            display: Display { window: USUAL_WINDOW, style, look, colouring, shows_panel: false },
            speed: Speed { fps: setup.fps, stride: 1 },
            camera: Camera::default(),
            mode: if setup.edit { Mode::Editing(Editor::at((0, 0))) } else { Mode::Running },
            dialog: None,
            notice: None,
            snapshot: None,
            knowledge: Knowledge::default(),
            foresight: Foresight::default(),
            framing: Framing::default(),
            link: Link::default(),
            shelf: Shelf::new(setup.user_patterns),
            files: Files::new(setup.output, setup.is_own_output),
            gesture: Gesture::None,
            history: Vec::new(),
            clipboard: None,
            seed,
            unattended,
        };
        viewer.link.ask(Command::Colour(colouring));
        viewer.reflow(false);
        viewer.resize(window);
        match setup.start {
            Start::Watch(entry) => viewer.open(*entry),
            Start::Ecosystem(rule) => viewer.begin(Opening::Ecosystem { rule, seed }),
            Start::Choose(entries) => viewer.take_up(entries),
        }
        let effects = viewer.take_effects();
        (viewer, effects)
    }

    pub fn update(&mut self, input: Input) -> Vec<Effect> {
        match input {
            Input::Terminal(event) => self.receive(event),
            Input::Tick => self.tick(),
            Input::World(report) => self.on_report(report),
            Input::Slow(number) => self.on_slow_job(number),
            Input::Done(number, outcome) => self.on_outcome(number, outcome),
        }
        self.take_effects()
    }

    /// Whether it has a use for an [`Input::Tick`] now.
    pub fn wants_tick(&self) -> bool {
        let is_asking = !matches!(self.dialog, None | Some(Dialog::Help { over: None, .. }));
        let is_held_up = self.link.is_stepping || is_asking || self.framing.pending.is_some();
        matches!(self.mode, Mode::Running) && !is_held_up
    }

    /// Whether the snapshot was drawn for the camera as it stands.
    pub fn is_drawn_for_camera(&self) -> bool {
        self.snapshot.as_ref().is_some_and(|snapshot| snapshot.photo.camera == self.camera)
    }

    /// Whether there are unsaved edits, or changes of which the world has not told yet.
    pub fn may_be_unsaved(&self) -> bool {
        let is_touched = self.link.opened.is_some_and(|opened| opened < self.link.changes);
        is_touched
            && (!self.is_current()
                || self.snapshot.as_ref().is_some_and(|snapshot| snapshot.unsaved))
    }

    pub fn frame_time(&self) -> Duration {
        Duration::from_secs(1) / self.speed.fps
    }

    pub fn is_too_small(&self) -> bool {
        self.display.window.0 < SMALLEST.0 || self.display.window.1 < SMALLEST.1
    }

    pub fn editor(&self) -> Option<&Editor> {
        if let Mode::Editing(editor) = &self.mode { Some(editor) } else { None }
    }

    /// The columns at the right that the information panel takes.
    pub fn panel_width(&self) -> usize {
        if self.display.shows_panel { PANEL_WIDTH.min(self.display.window.0 / 2) } else { 0 }
    }

    /// The rows for the matches of a list: all but the query and the status line.
    pub fn list_rows(&self) -> usize {
        self.display.window.1.saturating_sub(2)
    }

    /// Whether the world has dealt with every [`Change`].
    pub fn is_current(&self) -> bool {
        self.snapshot.as_ref().map_or(0, |snapshot| snapshot.changes) == self.link.changes
    }

    fn take_effects(&mut self) -> Vec<Effect> {
        self.attend_to_findings();
        self.attend_to_foresight();
        self.link.take_effects(self.camera)
    }

    fn end(&mut self, ending: Ending) {
        self.link.effects.push(Effect::End(ending));
    }

    fn notify(&mut self, text: impl ToString) {
        self.notice =
            Some(Notice { text: text.to_string(), frames_left: NOTICE_SECONDS * self.speed.fps });
    }

    /// As [`Viewer::notify`], for when the user may have looked away.
    fn notify_until_a_key(&mut self, text: impl ToString) {
        self.notice = Some(Notice { text: text.to_string(), frames_left: u32::MAX });
    }

    fn tick(&mut self) {
        if !self.wants_tick() {
            return;
        }
        self.link.is_stepping = true;
        self.link.ask(Command::Advance(self.speed.stride));
        if let (false, Some(notice)) = (self.is_identifying(), &mut self.notice) {
            notice.frames_left -= 1;
            self.notice.take_if(|notice| notice.frames_left == 0);
        }
    }

    fn receive(&mut self, event: Event) {
        let keys: Vec<Key> = event.as_key_event().into_iter().flat_map(Key::of).collect();
        match (event, &mut self.link.wait) {
            (Event::Resize(columns, rows), _) => self.resize((columns.into(), rows.into())),
            _ if keys == [Key::Control('c')] => self.end(Ending::Interrupted),
            _ if keys == [Key::Control('z')] => self.link.effects.push(Effect::Suspend),
            _ if keys == [Key::Control('l')] => self.link.effects.push(Effect::Redraw),
            (_, Some(Wait { awaited: Awaited::Job { is_slow: true, .. }, .. }))
                if keys == [Key::Escape] =>
            {
                self.give_up_job();
            }
            (event, Some(wait)) => wait.input.push_back(event),
            (Event::Mouse(event), _) => self.on_mouse(event),
            (Event::Paste(text), _) => self.paste(text),
            _ => keys.into_iter().for_each(|key| self.press(key)),
        }
    }

    fn press(&mut self, key: Key) {
        let is_repeat = matches!(self.gesture, Gesture::Key(last) if last == key);
        // A third press of a key counts as a first.
        self.gesture = if is_repeat { Gesture::None } else { Gesture::Key(key) };
        if key == Key::Escape {
            self.cancel_identify();
        }
        if !self.is_identifying() {
            self.notice = None;
        }
        if let Some(dialog) = self.dialog.take() {
            self.press_in_dialog(dialog, key);
        } else if !self.press_in_editor(key) {
            self.press_anywhere(key, is_repeat);
        }
    }

    fn resize(&mut self, window: Size) {
        self.display.window = window;
        self.link.effects.push(Effect::Redraw);
        if !self.is_too_small() {
            self.reflow(true);
        }
    }

    /// Adapts to another window, or to another style if it was not `resized`.
    fn reflow(&mut self, resized: bool) {
        if self.is_too_small() {
            return;
        }
        let (columns, rows) = (self.display.window.0, self.display.window.1 - 1);
        self.camera.size = self.display.style.pixels((columns - self.panel_width(), rows));
        self.link
            .ask(Command::Window { size: self.display.style.pixels((columns, rows)), resized });
        match (self.editor().map(|editor| editor.cursor), self.framing.fitted) {
            (Some(cursor), _) => self.camera.reveal(cursor),
            (None, Some(area)) => self.camera.fit(area),
            (None, None) => {}
        }
    }

    fn open(&mut self, entry: Entry) {
        self.files.offered = entry.file_to_offer();
        self.begin(Opening::Pattern(Box::new(entry.pattern)));
        if let Some(warning) = entry.warning {
            self.notify(format!("warning: {warning}"));
        }
    }

    fn begin(&mut self, opening: Opening) {
        self.cancel_identify();
        if self.link.opened.is_some() {
            self.mode = Mode::Running;
        }
        self.speed.stride = 1;
        // Saving another pattern over the last one needs to be asked about again.
        self.files.last_saved.take_if(|_| self.link.opened.is_some());
        self.stop_auto_camera();
        self.framing.pending = Some(Fit::Always);
        self.link.change(Change::Open(opening));
        self.link.opened = Some(self.link.changes);
    }
}
