//! The viewer on a terminal: the loop that takes messages, keeps time and shows frames.

use std::collections::HashMap;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use lifekit::Pattern;
use lifekit::source::SourceOptions;

use super::state::{Effect, Ending, Input, Setup, USUAL_WINDOW, Viewer};
use super::terminal::{self, Terminal};
use super::threads::{self, Message, RunningJob, Worker};
use super::world::{Settings, World};
use super::{files, screen};
use crate::process::{interrupt, message};

/// How long a frame waits for the world to draw for a moved camera, before it shifts the old picture.
const FOCUS: Duration = Duration::from_millis(20);
/// The most messages that are taken between two looks at the clock.
const BATCH: usize = 1024;
/// The status with which a panic ends any Rust program.
const PANICKED: u8 = 101;

enum Exit {
    Ended(Ending),
    #[cfg(unix)]
    Signal(i32),
    TerminalClosed,
    Panicked,
}

struct Session {
    viewer: Viewer,
    worker: Worker,
    /// By their numbers.
    jobs: HashMap<u64, RunningJob>,
    sources: SourceOptions,
    /// The user's libraries, which name what a search finds.
    user_patterns: Arc<[Pattern]>,
    outbox: Sender<Message>,
}

pub fn run(setup: Setup, settings: Settings) -> Result<ExitCode> {
    interrupt::never_catch();
    let (outbox, inbox) = mpsc::channel();
    #[cfg(unix)]
    threads::catch_signals(outbox.clone())?;
    let mut terminal = Terminal::take().context("cannot set up the terminal")?;
    threads::read_terminal(outbox.clone());

    let user_patterns = setup.user_patterns.iter().map(|entry| entry.pattern.clone()).collect();
    let (viewer, effects) = Viewer::new(setup, terminal::size().unwrap_or(USUAL_WINDOW));
    let sources = settings.sources.clone();
    let worker = Worker::spawn(World::new(settings), outbox.clone());
    let mut session =
        Session { viewer, worker, jobs: HashMap::new(), sources, user_patterns, outbox };
    let exit = threads::unless_panicking(|| session.converse(effects, &inbox, &mut terminal));
    drop(terminal);
    session.conclude(exit.unwrap_or(Ok(Exit::Panicked)))
}

impl Session {
    fn converse(
        &mut self,
        first: Vec<Effect>,
        inbox: &Receiver<Message>,
        terminal: &mut Terminal,
    ) -> io::Result<Exit> {
        let mut exit = self.perform(first, terminal)?;
        let mut ticked = Instant::now();
        let mut changed = Some(ticked);
        loop {
            if let Some(exit) = exit {
                return Ok(exit);
            }
            let now = Instant::now();
            if let Some(due) = self.next_tick(ticked).filter(|&due| due <= now) {
                // A frame that is a little late does not delay the next, and a pause is not made up for.
                ticked = if now - due < due - ticked { due } else { now };
                self.take(Message::Input(Input::Tick), terminal)?;
            }
            if changed
                .take_if(|since| self.viewer.is_drawn_for_camera() || now >= *since + FOCUS)
                .is_some()
            {
                terminal.show(screen::render(&self.viewer))?;
            }
            let deadline =
                self.next_tick(ticked).into_iter().chain(changed.map(|at| at + FOCUS)).min();
            let first = match deadline {
                Some(deadline) => inbox.recv_timeout(deadline.duration_since(Instant::now())).ok(),
                None => inbox.recv().ok(),
            };
            for message in first.into_iter().chain(inbox.try_iter().take(BATCH)) {
                changed.get_or_insert_with(Instant::now);
                exit = self.take(message, terminal)?;
                if exit.is_some() {
                    break;
                }
            }
        }
    }

    fn next_tick(&self, last: Instant) -> Option<Instant> {
        self.viewer.wants_tick().then(|| last + self.viewer.frame_time())
    }

    fn take(&mut self, message: Message, terminal: &mut Terminal) -> io::Result<Option<Exit>> {
        let input = match message {
            Message::Input(input) => input,
            #[cfg(unix)]
            Message::Signal(signal_hook::consts::SIGCONT) => {
                // A shell may have had the terminal, and the window may have changed unannounced.
                terminal.enter()?;
                let (columns, rows) = terminal::size().unwrap_or(self.viewer.display.window);
                Input::Terminal(crossterm::event::Event::Resize(columns as u16, rows as u16))
            }
            #[cfg(unix)]
            Message::Signal(signal) => return Ok(Some(Exit::Signal(signal))),
            Message::TerminalClosed => return Ok(Some(Exit::TerminalClosed)),
            Message::Panicked => return Ok(Some(Exit::Panicked)),
        };
        if let Input::Done(number, _) = &input {
            self.jobs.remove(number);
        }
        let effects = self.viewer.update(input);
        self.perform(effects, terminal)
    }

    fn perform(
        &mut self,
        effects: Vec<Effect>,
        terminal: &mut Terminal,
    ) -> io::Result<Option<Exit>> {
        for effect in effects {
            match effect {
                Effect::World(command) => self.worker.send(command),
                Effect::Start(number, job) => {
                    let (sources, names) = (self.sources.clone(), Arc::clone(&self.user_patterns));
                    let work = move |cancel| job.run(&sources, &names, cancel);
                    self.jobs.insert(number, RunningJob::spawn(number, work, self.outbox.clone()));
                }
                Effect::Stop(number) => drop(self.jobs.remove(&number)),
                Effect::Copy(text) => terminal.copy(&text)?,
                Effect::Suspend => terminal.suspend()?,
                Effect::Redraw => terminal.forget(),
                Effect::End(ending) => return Ok(Some(Exit::Ended(ending))),
            }
        }
        Ok(None)
    }

    /// What is left to do once the terminal has been given back.
    fn conclude(self, exit: io::Result<Exit>) -> Result<ExitCode> {
        drop(self.jobs);
        if matches!(exit, Ok(Exit::Ended(Ending::Finished))) {
            _ = io::stdout().write_all(screen::last_picture(&self.viewer).as_bytes());
        }
        // The world may be in a slow generation, so it is waited for only if it has to be.
        let discards = matches!(exit, Ok(Exit::Ended(Ending::Quit)));
        if self.viewer.may_be_unsaved() && !(discards && self.viewer.is_current()) {
            let world = self.worker.finish().filter(|_| !discards);
            if let Some(pattern) = world.and_then(|mut world| world.unsaved()) {
                let path = files::rescue(&pattern?).context("the unsaved edits are lost")?;
                message::note(format!("the unsaved edits are in {}", path.display()));
            }
        }
        Ok(match exit.context("cannot write to the terminal")? {
            Exit::Ended(Ending::Failed(reason)) => return Err(anyhow!(reason)),
            Exit::Ended(_) => ExitCode::SUCCESS,
            #[cfg(unix)]
            Exit::Signal(signal) => interrupt::dealt_with(signal),
            Exit::TerminalClosed => ExitCode::FAILURE,
            Exit::Panicked => ExitCode::from(PANICKED),
        })
    }
}
