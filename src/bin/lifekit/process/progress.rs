//! A progress bar on standard error, for work that turns out to be long.

use std::cell::Cell;
use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::sync::{LazyLock, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

use super::words::{grouped, safe};

/// Work that is done by then shows no bar.
const DELAY: Duration = Duration::from_millis(400);
const UPDATE: Duration = Duration::from_millis(40);
const STEPS: u64 = 1000;

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Runs something that writes to the terminal, with any bar out of its way.
pub fn suspended<T>(write: impl FnOnce() -> T) -> T {
    BARS.suspend(write)
}

/// It shows only on a terminal, and is gone once it is dropped.
pub struct Progress {
    start: Instant,
    wanted: bool,
    next_update: Cell<Duration>,
    bar: OnceLock<ProgressBar>,
    below: OnceLock<ProgressBar>,
}

impl Progress {
    pub fn new() -> Progress {
        Progress {
            start: Instant::now(),
            wanted: io::stderr().is_terminal(),
            next_update: Cell::default(),
            bar: OnceLock::new(),
            below: OnceLock::new(),
        }
    }

    /// Whether [`Progress::show`] would show anything now. A caller may come a million times a second.
    pub fn is_due(&self) -> bool {
        self.wanted && self.start.elapsed() >= self.next_update.get().max(DELAY)
    }

    /// Shows the share that is done, if it is known, and a text made from the time so far.
    pub fn show(&self, share: Option<f64>, text: impl FnOnce(Duration) -> String) {
        if !self.is_due() {
            return;
        }
        let bar = self.bar.get_or_init(|| {
            let template = if share.is_some() {
                "{bar:24} {percent:>3}% {wide_msg}"
            } else {
                "{spinner} {wide_msg}"
            };
            let style = ProgressStyle::with_template(template)
                .unwrap_or_else(|_| ProgressStyle::default_bar());
            BARS.add(ProgressBar::new(STEPS).with_style(style))
        });
        let elapsed = self.start.elapsed();
        self.next_update.set(elapsed + UPDATE);
        bar.set_message(text(elapsed));
        bar.set_position((share.unwrap_or(0.0) * STEPS as f64) as u64);
        bar.tick();
    }

    /// Shows some lines under the bar, if that is there.
    pub fn show_below(&self, lines: &[String]) {
        if self.bar.get().is_some() {
            let below = self.below.get_or_init(|| {
                let style = ProgressStyle::with_template("{msg}");
                BARS.add(
                    ProgressBar::new(1)
                        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())),
                )
            });
            below.set_message(lines.join("\n"));
        }
    }
}

/// A progress function for a film or a series of frames.
pub fn of_frames() -> impl FnMut(u64, u64) -> ControlFlow<()> {
    let progress = Progress::new();
    move |frame, frames| {
        let text = |_| format!("frame {} of {}", grouped(frame), grouped(frames));
        progress.show(Some(frame as f64 / frames as f64), text);
        ControlFlow::Continue(())
    }
}

/// A progress function for a search through the generations of a pattern.
pub fn of_search(label: &str) -> impl FnMut(u64) -> ControlFlow<()> {
    let progress = Progress::new();
    move |generation| {
        progress.show(None, |_| format!("gen {} of {}", grouped(generation), safe(label)));
        ControlFlow::Continue(())
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        for bar in self.below.get().into_iter().chain(self.bar.get()) {
            bar.finish_and_clear();
            BARS.remove(bar);
        }
    }
}
