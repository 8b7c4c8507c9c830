//! The state machine and the world together, driven by keys and read from frames.

mod building;
mod editing;
mod exploring;
mod frames;
mod prompt;
mod saving;
mod watching;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseEvent, MouseEventKind};
use lifekit::{Catalog, CellSet, Colouring, Pattern, Theme};

use super::camera::Size;
use super::findings::Findings;
use super::jobs::{Job, Outcome};
use super::state::{Effect, Ending, Input};
use super::stream::Lockstep;
use super::world::Snapshot;
use super::{Depth, Look, Settings, Setup, Start, Style, screen};

const WINDOW: Size = (72, 12);
const ENTER: &str = "\r";
const ESCAPE: &str = "\x1b";
const CONTROL_R: &str = "\x12";
const CONTROL_S: &str = "\x13";

pub fn emulator((columns, rows): Size) -> vt100::Parser {
    let side = |length| u16::try_from(length).unwrap().try_into().unwrap();
    vt100::Parser::new(side(rows), side(columns), 0)
}

/// A pattern of the catalogue, or else one in RLE.
fn pattern(source: &str) -> Pattern {
    Catalog::builtin().find(source).cloned().unwrap_or_else(|_| source.parse().unwrap())
}

fn shape(source: &str) -> CellSet {
    pattern(source).cells.at_origin().unwrap()
}

fn setup(start: Start) -> Setup {
    Setup {
        start,
        user_patterns: Vec::new(),
        edit: false,
        style: Style::Half,
        look: Look { depth: Depth::None, theme: Theme::Dark },
        colouring: Colouring::State,
        seed: 1,
        fps: 12,
        output: None,
        is_own_output: false,
        unattended: false,
    }
}

fn in_colour(source: &str, depth: Depth) -> Lockstep {
    launch(Setup { look: Look { depth, theme: Theme::Dark }, ..watch(source) })
}

fn watch(source: &str) -> Setup {
    setup(Start::Watch(Box::new(pattern(source).into())))
}

fn launch(setup: Setup) -> Lockstep {
    Lockstep::new(setup, Settings::default(), WINDOW)
}

fn watching(source: &str) -> Lockstep {
    launch(watch(source))
}

fn editing(source: &str) -> Lockstep {
    launch(Setup { edit: true, ..watch(source) })
}

fn blank() -> Lockstep {
    editing("x = 0, y = 0\n!")
}

fn ecosystem() -> Lockstep {
    let start = Start::Ecosystem(lifekit::Rule::life());
    Lockstep::new(setup(start), Settings::default(), (60, 21))
}

/// The keys that a terminal sends as these characters.
fn keys(text: &str) -> impl Iterator<Item = Input> {
    let key = |symbol| match symbol {
        '\r' => KeyCode::Enter.into(),
        '\x1b' => KeyCode::Esc.into(),
        '\t' => KeyCode::Tab.into(),
        '↑' => KeyCode::Up.into(),
        '←' => KeyCode::Left.into(),
        '↓' => KeyCode::Down.into(),
        '→' => KeyCode::Right.into(),
        '\x01'..='\x1a' => {
            KeyEvent::new(KeyCode::Char((symbol as u8 + 0x60).into()), KeyModifiers::CONTROL)
        }
        _ => KeyCode::Char(symbol).into(),
    };
    text.chars().map(move |symbol| Input::Terminal(Event::Key(key(symbol))))
}

impl Lockstep {
    fn press(&mut self, text: &str) -> &mut Self {
        keys(text).for_each(|key| self.update([key]));
        self
    }

    /// Presses all the keys before the world has answered any.
    fn rush(&mut self, text: &str) -> &mut Self {
        self.update(keys(text));
        self
    }

    fn tick(&mut self, frames: usize) -> &mut Self {
        (0..frames).for_each(|_| self.update([Input::Tick]));
        self
    }

    fn send(&mut self, event: Event) -> &mut Self {
        self.update([Input::Terminal(event)]);
        self
    }

    fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) -> &mut Self {
        self.send(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }))
    }

    /// From now on jobs are slow: they are done only by [`Lockstep::answer`].
    fn hold_jobs(&mut self) -> &mut Self {
        self.holds_jobs = true;
        self
    }

    /// The number of the job that was started last, and the job.
    fn last_job(&self) -> (u64, Job) {
        let mut effects = self.effects.iter().rev();
        let job = effects.find_map(|it| {
            if let Effect::Start(number, job) = it { Some((*number, job.clone())) } else { None }
        });
        job.expect("a job was started")
    }

    fn answer(&mut self) -> &mut Self {
        let (number, job) = self.last_job();
        self.update([Input::Done(number, job.run(&Default::default(), &[], Default::default()))]);
        self
    }

    /// The screen as a terminal has it, with its colours.
    fn terminal(&self) -> vt100::Parser {
        let (mut terminal, frame) =
            (emulator(self.viewer.display.window), screen::render(&self.viewer));
        terminal.process(frame.difference_from(&screen::Frame::default()).as_bytes());
        terminal
    }

    fn snapshot(&self) -> &Snapshot {
        self.viewer.snapshot.as_ref().unwrap()
    }

    fn screen(&self) -> String {
        screen::render(&self.viewer).plain_text()
    }

    fn notice(&self) -> &str {
        self.viewer.notice.as_ref().map_or("", |notice| &notice.text)
    }

    /// The last text that went to the clipboard, as a pattern.
    fn copied(&self) -> Pattern {
        let mut effects = self.effects.iter().rev();
        let text = effects
            .find_map(|effect| if let Effect::Copy(text) = effect { Some(text) } else { None });
        text.unwrap().parse().unwrap()
    }

    fn cells(&mut self) -> CellSet {
        self.press("y").copied().cells
    }

    fn shape(&mut self) -> CellSet {
        self.cells().at_origin().unwrap()
    }

    fn ending(&self) -> Option<&Ending> {
        self.effects
            .iter()
            .find_map(|effect| if let Effect::End(ending) = effect { Some(ending) } else { None })
    }
}
