//! What a terminal shows while a search runs.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use lifekit::{Census, RareFinds};

use super::args::Args;
use super::labels::Labels;
use crate::output::table::clipped;
use crate::process::message;
use crate::process::progress::Progress;
use crate::process::words::{counted, grouped};

pub struct Watch<'a> {
    args: &'a Args,
    labels: &'a Labels<'a>,
    progress: Progress,
    began: Instant,
    soups: u64,
    /// `None` unless there is a terminal to tell.
    rare: Option<RareFinds>,
}

impl<'a> Watch<'a> {
    pub fn new(args: &'a Args, labels: &'a Labels<'a>, earlier: Option<&Census>) -> Watch<'a> {
        let mut rare = io::stderr().is_terminal().then(RareFinds::default);
        if let Some((rare, earlier)) = rare.as_mut().zip(earlier) {
            rare.add(earlier);
        }
        Watch { args, labels, progress: Progress::new(), began: Instant::now(), soups: 0, rare }
    }

    pub fn is_time_up(&self) -> bool {
        self.args.time.is_some_and(|time| self.began.elapsed() >= time)
    }

    pub fn show(&mut self, more: &Census) {
        self.soups += more.soups();
        for (code, id) in self.rare.iter_mut().flat_map(|rare| rare.add(more)) {
            let shown = clipped(code.into(), 48);
            let title = self.labels.name(code).map(|name| format!("{name} ({shown})"));
            message::found(title.unwrap_or(shown), self.labels.command(id));
        }
        let (soups, seconds) = (self.soups as f64, self.began.elapsed().as_secs_f64());
        let by_count = self.args.count.map(|count| soups / count as f64);
        let share = by_count.or(self.args.time.map(|time| seconds / time.as_secs_f64()));
        self.progress.show(share, |_| {
            let rate = match soups / seconds {
                rate @ ..10.0 => format!("{rate:.1}"),
                rate => grouped(rate.round()),
            };
            let left =
                share.map(|share| Duration::try_from_secs_f64(seconds * (1.0 / share - 1.0)));
            let end = match left {
                Some(Ok(left)) => format!(", {} left", roughly(left)),
                Some(Err(_)) => String::new(),
                None => "; Ctrl-C stops".into(),
            };
            format!("{}, {rate} a second{end}", counted(self.soups.into(), "soup"))
        });
    }
}

/// A time in its two largest units.
fn roughly(time: Duration) -> String {
    let whole = humantime::format_duration(Duration::from_secs(time.as_secs().saturating_add(1)));
    whole.to_string().split(' ').take(2).collect::<Vec<_>>().join(" ")
}
