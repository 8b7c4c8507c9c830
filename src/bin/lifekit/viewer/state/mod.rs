//! The viewer as a pure state machine: [`Input`]s go in, and [`Effect`]s come out.
//!
//! It knows no clock, file, thread or terminal, and of the cells only the latest [`Scene`].

mod dialog;
mod editor;
mod field;
mod framing;
mod inquiry;
mod keys;
mod mouse;
mod picker;
mod prompt;
mod reports;
mod stamp;
mod watching;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::Duration;

use crossterm::event::Event;
use lifekit::{Colouring, Pattern, Rect, Rule};

pub use self::dialog::{Dialog, Intent};
pub use self::editor::{Editor, Tool};
pub use self::field::Field;
pub use self::keys::HELP;
pub use self::picker::{Picker, PickerAction};
pub use self::prompt::Prompt;

use self::keys::Key;
use super::camera::{Camera, Point, Size};
use super::entry::Entry;
use super::findings::Findings;
use super::style::{Look, Style};
use super::world::{Change, Command, Opening, Purpose, Report, Scene};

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
    /// The answer to the [`Effect::Identify`] with this number.
    Identified(u64, Findings),
}

#[derive(Debug)]
pub enum Effect {
    World(Command),
    /// Finds out what a pattern is. Any earlier search is no longer wanted.
    Identify(u64, Box<Pattern>),
    StopIdentifying,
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

/// What the camera is to do once the world has caught up.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Framing {
    Fit,
    FitIfLost,
}

pub struct Viewer {
    pub window: Size,
    pub style: Style,
    pub look: Look,
    pub camera: Camera,
    pub mode: Mode,
    pub fps: u32,
    /// The generations in a frame.
    pub stride: u64,
    pub scene: Option<Scene>,
    pub dialog: Option<Dialog>,
    /// The page of the keys that is shown.
    pub help: Option<usize>,
    pub notice: Option<Notice>,
    /// What the pattern is, once that is known.
    pub findings: Option<Findings>,
    /// The generation and the population of the latest frames.
    pub populations: VecDeque<(u64, u128)>,
    shows_panel: bool,
    colouring: Colouring,
    user_patterns: Vec<Entry>,
    /// The patterns of the last source that had several.
    collection: Vec<Entry>,
    /// The lists that have been shown, as they were left.
    lists: Vec<Picker>,
    /// The lines that were entered at the prompt, and the one that was entered just now.
    history: Vec<String>,
    submitted: Option<Prompt>,
    last_key: Option<Key>,
    seed: u64,
    output: Option<PathBuf>,
    /// The file to offer for saving to.
    offered: PathBuf,
    unattended: bool,
    /// Which of the `changes` opened the pattern, if there is one yet.
    opened: Option<u64>,
    last_saved: Option<PathBuf>,
    /// What to do once the edits are saved.
    after_saving: Option<Intent>,
    clipboard: Option<Pattern>,
    framing: Option<Framing>,
    /// What the camera was fitted to, until the user moves it.
    fitted: Option<Rect>,
    /// The cell that the mouse holds, or has last drawn.
    held: Option<Point>,
    /// Whether the world is still working on the last frame.
    is_stepping: bool,
    /// The input that waits for an answer of the world, on which its meaning may depend.
    waiting: Option<VecDeque<Event>>,
    /// What is being found out, and how many inquiries there have been.
    inquiry: Option<Purpose>,
    inquiries: u64,
    /// For how many of them the world has sent the pattern.
    exports: u64,
    /// How many [`Change`]s the world has been sent.
    changes: u64,
    /// The camera that the world has.
    world_camera: Camera,
    effects: Vec<Effect>,
}

impl Viewer {
    pub fn new(setup: Setup, window: Size) -> (Viewer, Vec<Effect>) {
        let mut viewer = Viewer {
            window: USUAL_WINDOW,
            style: setup.style,
            look: setup.look,
            findings: None,
            populations: VecDeque::new(),
            shows_panel: false,
            colouring: setup.colouring,
            collection: Vec::new(),
            lists: Vec::new(),
            history: Vec::new(),
            submitted: None,
            last_key: None,
            seed: setup.seed,
            offered: "ecosystem.rle".into(),
            camera: Camera::default(),
            mode: if setup.edit { Mode::Editing(Editor::at((0, 0))) } else { Mode::Running },
            fps: setup.fps,
            stride: 1,
            scene: None,
            dialog: None,
            help: None,
            notice: None,
            user_patterns: setup.user_patterns,
            last_saved: setup.output.clone().filter(|_| setup.is_own_output),
            output: setup.output,
            unattended: setup.unattended,
            opened: None,
            after_saving: None,
            clipboard: None,
            framing: None,
            fitted: None,
            held: None,
            is_stepping: false,
            waiting: None,
            inquiry: None,
            inquiries: 0,
            exports: 0,
            changes: 0,
            world_camera: Camera::default(),
            effects: Vec::new(),
        };
        viewer.ask(Command::Colour(viewer.colouring));
        viewer.reflow(false);
        viewer.resize(window);
        match setup.start {
            Start::Watch(entry) => viewer.open(*entry),
            Start::Ecosystem(rule) => viewer.begin(Opening::Ecosystem { rule, seed: setup.seed }),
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
            Input::Identified(number, answer) => self.hear_answer(number, answer),
        }
        self.take_effects()
    }

    /// Whether it has a use for an [`Input::Tick`] now.
    pub fn wants_tick(&self) -> bool {
        let is_held_up = self.is_stepping || self.dialog.is_some() || self.framing.is_some();
        matches!(self.mode, Mode::Running) && !is_held_up
    }

    /// Whether the scene was drawn for the camera as it stands.
    pub fn is_in_focus(&self) -> bool {
        self.scene.as_ref().is_some_and(|scene| scene.photo.camera == self.camera)
    }

    /// Whether there are unsaved edits, or changes of which the world has not told yet.
    pub fn may_be_unsaved(&self) -> bool {
        let is_touched = self.opened.is_some_and(|opened| opened < self.changes);
        is_touched && (!self.is_current() || self.scene.as_ref().is_some_and(|scene| scene.unsaved))
    }

    pub fn frame_time(&self) -> Duration {
        Duration::from_secs(1) / self.fps
    }

    pub fn is_too_small(&self) -> bool {
        self.window.0 < SMALLEST.0 || self.window.1 < SMALLEST.1
    }

    pub fn editor(&self) -> Option<&Editor> {
        if let Mode::Editing(editor) = &self.mode { Some(editor) } else { None }
    }

    /// The columns at the right that the information panel takes.
    pub fn panel_width(&self) -> usize {
        if self.shows_panel { PANEL_WIDTH.min(self.window.0 / 2) } else { 0 }
    }

    /// The rows for the matches of a list: all but the query and the status line.
    pub fn list_rows(&self) -> usize {
        self.window.1.saturating_sub(2)
    }

    /// Whether the world has dealt with every [`Change`].
    pub fn is_current(&self) -> bool {
        self.scene.as_ref().map_or(0, |scene| scene.changes) == self.changes
    }

    fn take_effects(&mut self) -> Vec<Effect> {
        self.attend_to_findings();
        if self.camera != self.world_camera {
            self.world_camera = self.camera;
            self.ask(Command::Look(self.camera));
        }
        std::mem::take(&mut self.effects)
    }

    fn ask(&mut self, command: Command) {
        self.effects.push(Effect::World(command));
    }

    fn change(&mut self, change: Change) {
        self.changes += 1;
        self.ask(Command::Change(change));
    }

    /// Holds input back until the world has answered what it is asked next.
    fn await_answer(&mut self) {
        self.waiting = Some(VecDeque::new());
    }

    fn end(&mut self, ending: Ending) {
        self.effects.push(Effect::End(ending));
    }

    fn notify(&mut self, text: impl ToString) {
        self.notice =
            Some(Notice { text: text.to_string(), frames_left: NOTICE_SECONDS * self.fps });
    }

    fn tick(&mut self) {
        if !self.wants_tick() {
            return;
        }
        self.is_stepping = true;
        self.ask(Command::Advance(self.stride));
        if let (false, Some(notice)) = (self.is_identifying(), &mut self.notice) {
            notice.frames_left -= 1;
            self.notice.take_if(|notice| notice.frames_left == 0);
        }
    }

    fn receive(&mut self, event: Event) {
        let keys: Vec<Key> = event.as_key_event().into_iter().flat_map(Key::of).collect();
        match (event, &mut self.waiting) {
            (Event::Resize(columns, rows), _) => self.resize((columns.into(), rows.into())),
            _ if keys == [Key::Control('c')] => self.end(Ending::Interrupted),
            _ if keys == [Key::Control('z')] => self.effects.push(Effect::Suspend),
            _ if keys == [Key::Control('l')] => self.effects.push(Effect::Redraw),
            (event, Some(waiting)) => waiting.push_back(event),
            (Event::Mouse(event), _) => self.on_mouse(event),
            (Event::Paste(text), _) => self.paste(&text),
            _ => keys.into_iter().for_each(|key| self.press(key)),
        }
    }

    fn press(&mut self, key: Key) {
        (self.held, self.submitted) = (None, None);
        if key == Key::Escape {
            self.cancel_identify();
        }
        if !self.is_identifying() {
            self.notice = None;
        }
        if self.help.is_some() {
            self.press_in_help(key);
        } else if let Some(dialog) = self.dialog.take() {
            self.press_in_dialog(dialog, key);
        } else if !self.press_in_editor(key) {
            self.press_anywhere(key);
        }
        // A third press of a key counts as a first.
        self.last_key = Some(key).filter(|_| self.last_key != Some(key));
    }

    fn resize(&mut self, window: Size) {
        self.window = window;
        self.effects.push(Effect::Redraw);
        if !self.is_too_small() {
            self.reflow(true);
        }
    }

    /// Adapts to another window, or to another style if it was not `resized`.
    fn reflow(&mut self, resized: bool) {
        if self.is_too_small() {
            return;
        }
        let (columns, rows) = (self.window.0, self.window.1 - 1);
        self.camera.size = self.style.pixels((columns - self.panel_width(), rows));
        self.ask(Command::Window { size: self.style.pixels((columns, rows)), resized });
        match (self.editor().map(|editor| editor.cursor), self.fitted) {
            (Some(cursor), _) => self.camera.reveal(cursor),
            (None, Some(area)) => self.camera.fit(area),
            (None, None) => {}
        }
    }

    fn open(&mut self, entry: Entry) {
        self.offered = entry.file_to_offer();
        self.begin(Opening::Pattern(Box::new(entry.pattern)));
        entry.warning.into_iter().for_each(|warning| self.notify(format!("warning: {warning}")));
    }

    fn begin(&mut self, opening: Opening) {
        self.cancel_identify();
        if self.opened.is_some() {
            self.mode = Mode::Running;
        }
        self.stride = 1;
        // Saving another pattern over the last one needs to be asked about again.
        self.last_saved.take_if(|_| self.opened.is_some());
        self.stop_auto_camera();
        self.framing = Some(Framing::Fit);
        self.change(Change::Open(opening));
        self.opened = Some(self.changes);
    }
}
