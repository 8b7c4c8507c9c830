//! Background threads for input, signals, the world and jobs, so that drawing never blocks.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, TryRecvError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use lifekit::Cancel;

use super::jobs::Outcome;
use super::state::Input;
use super::terminal;
use super::world::{Command, Report, World};

/// How often a long step shows how far it has come, and how soon a job counts as slow.
const PROGRESS: Duration = Duration::from_millis(200);

/// What the background threads send to the main one.
pub enum Message {
    Input(Input),
    #[cfg(unix)]
    Signal(i32),
    TerminalClosed,
    Panicked,
}

/// Runs `job`, and returns `None` if it panics, so that unsaved edits can still be rescued.
pub fn unless_panicking<T>(job: impl FnOnce() -> T) -> Option<T> {
    panic::catch_unwind(AssertUnwindSafe(job)).ok()
}

/// Runs `job`, and sends [`Message::Panicked`] if it panics.
fn guarded(outbox: &Sender<Message>, job: impl FnOnce()) {
    if unless_panicking(job).is_none() {
        _ = outbox.send(Message::Panicked);
    }
}

pub fn read_terminal(outbox: Sender<Message>) {
    thread::spawn(move || {
        guarded(&outbox, || {
            while let Some(event) = terminal::next_event() {
                _ = outbox.send(Message::Input(Input::Terminal(event)));
            }
            _ = outbox.send(Message::TerminalClosed);
        });
    });
}

#[cfg(unix)]
pub fn catch_signals(outbox: Sender<Message>) -> std::io::Result<()> {
    use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    // A closed terminal must end the viewer even under `nohup`.
    let is_heeded = |&signal: &i32| !crate::process::system::is_ignored(signal);
    let endings = [SIGINT, SIGQUIT, SIGTERM].into_iter().filter(is_heeded);
    let mut signals = signal_hook::iterator::Signals::new(endings.chain([SIGCONT, SIGHUP]))?;
    thread::spawn(move || {
        signals.forever().try_for_each(|signal| outbox.send(Message::Signal(signal)).ok())
    });
    Ok(())
}

/// The thread that owns the [`World`] and runs its commands.
pub struct Worker {
    commands: Sender<Command>,
    thread: JoinHandle<World>,
}

impl Worker {
    pub fn spawn(mut world: World, outbox: Sender<Message>) -> Worker {
        let (commands, inbox) = mpsc::channel();
        let thread = thread::spawn(move || {
            guarded(&outbox, || serve(&mut world, &inbox, &outbox));
            world
        });
        Worker { commands, thread }
    }

    pub fn send(&self, command: Command) {
        _ = self.commands.send(command);
    }

    /// Waits until every command has been obeyed.
    pub fn finish(self) -> Option<World> {
        drop(self.commands);
        self.thread.join().ok()
    }
}

fn serve(world: &mut World, inbox: &Receiver<Command>, outbox: &Sender<Message>) {
    let send = |reports: Vec<Report>| {
        for report in reports {
            _ = outbox.send(Message::Input(Input::World(report)));
        }
    };
    let mut shown = Instant::now();
    loop {
        let mut next = if world.is_busy() {
            inbox.try_recv()
        } else {
            let command = inbox.recv();
            shown = Instant::now();
            command.or(Err(TryRecvError::Disconnected))
        };
        let mut is_changed = false;
        while let Ok(command) = next {
            is_changed |= !matches!(command, Command::Advance(_) | Command::Back);
            world.obey(command);
            next = inbox.try_recv();
        }
        if matches!(next, Err(TryRecvError::Disconnected)) {
            return;
        }
        // Report the user's changes before the next slice of work, which may be slow.
        let is_due = is_changed || shown.elapsed() >= PROGRESS;
        if is_due {
            shown = Instant::now();
        }
        send(world.reports(is_due));
        world.work();
        send(world.reports(false));
    }
}

/// A job on its thread. It is cancelled when this is dropped.
pub struct RunningJob(Arc<AtomicBool>);

impl RunningJob {
    /// `work` does the job with this number.
    pub fn spawn(
        number: u64,
        work: impl FnOnce(Cancel) -> Outcome + Send + 'static,
        outbox: Sender<Message>,
    ) -> RunningJob {
        let is_dropped = Arc::new(AtomicBool::new(false));
        let job = RunningJob(Arc::clone(&is_dropped));
        let cancel = Cancel::when(move || is_dropped.load(Ordering::Relaxed));
        let ((done, is_done), alarm) = (mpsc::channel::<()>(), outbox.clone());
        thread::spawn(move || {
            if is_done.recv_timeout(PROGRESS) == Err(RecvTimeoutError::Timeout) {
                _ = alarm.send(Message::Input(Input::Slow(number)));
            }
        });
        thread::spawn(move || {
            guarded(&outbox, || _ = outbox.send(Message::Input(Input::Done(number, work(cancel)))));
            drop(done);
        });
        job
    }
}

impl Drop for RunningJob {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}
