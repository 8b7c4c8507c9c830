//! The viewer without a terminal: plain frames, one after another.

use std::collections::VecDeque;
use std::io::{self, IsTerminal, Write};
use std::time::Instant;

use anyhow::{Result, bail};
use lifekit::source::SourceOptions;

use super::camera::Size;
use super::state::{Effect, Ending, Input, Setup, USUAL_WINDOW, Viewer};
use super::world::{Settings, World};
use super::{screen, terminal};
use crate::process::message;

/// A viewer and its world in one thread, so that each input is dealt with in full before the next.
pub struct Lockstep {
    pub viewer: Viewer,
    world: World,
    sources: SourceOptions,
    /// Whether jobs are left undone among the `effects`, as if they were slow.
    pub holds_jobs: bool,
    /// The effects that were not for the world.
    pub effects: Vec<Effect>,
}

impl Lockstep {
    pub fn new(setup: Setup, settings: Settings, window: Size) -> Lockstep {
        let (viewer, effects) = Viewer::new(setup, window);
        let (sources, world) = (settings.sources.clone(), World::new(settings));
        let mut lockstep =
            Lockstep { viewer, world, sources, holds_jobs: false, effects: Vec::new() };
        lockstep.perform(effects);
        lockstep
    }

    pub fn update(&mut self, inputs: impl IntoIterator<Item = Input>) {
        let effects = inputs.into_iter().flat_map(|input| self.viewer.update(input)).collect();
        self.perform(effects);
    }

    fn perform(&mut self, effects: Vec<Effect>) {
        let mut effects = VecDeque::from(effects);
        while !effects.is_empty() {
            let (mut is_changed, mut jobs) = (false, Vec::new());
            for effect in effects.drain(..) {
                match effect {
                    Effect::World(command) => {
                        self.world.obey(command);
                        is_changed = true;
                    }
                    Effect::Start(number, job) if !self.holds_jobs => jobs.push((number, job)),
                    other => self.effects.push(other),
                }
            }
            while self.world.is_busy() {
                self.world.work();
            }
            for report in self.world.reports(is_changed) {
                effects.extend(self.viewer.update(Input::World(report)));
            }
            for (number, job) in jobs {
                let outcome = job.run(&self.sources, &[], Default::default());
                effects.extend(self.viewer.update(Input::Done(number, outcome)));
            }
        }
    }
}

pub fn print_frames(setup: Setup, settings: Settings) -> Result<()> {
    let mut out = io::stdout().lock();
    let window = out.is_terminal().then(terminal::size).flatten();
    let mut lockstep = Lockstep::new(setup, settings, window.unwrap_or(USUAL_WINDOW));
    loop {
        let due = Instant::now() + lockstep.viewer.frame_time();
        let mut endings =
            std::mem::take(&mut lockstep.effects).into_iter().filter_map(|effect| match effect {
                Effect::End(ending) => Some(ending),
                _ => None,
            });
        let ending = endings.next();
        if let Some(Ending::Failed(reason)) = ending {
            bail!(reason);
        }
        if let Some(notice) = lockstep.viewer.notice.take() {
            message::note(notice.text);
        }
        out.write_all(screen::picture(&lockstep.viewer, false).plain_text().as_bytes())?;
        out.flush()?;
        if ending.is_some() {
            return Ok(());
        }
        lockstep.update([Input::Tick]);
        std::thread::sleep(due.duration_since(Instant::now()));
    }
}
