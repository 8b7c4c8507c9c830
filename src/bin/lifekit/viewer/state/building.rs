//! The editor's aids for building: a forecast, a mark to measure from, and placements to copy.

use lifekit::signals::Lane;
use lifekit::{CellSet, Pattern};

use super::{Editor, Effect, Mode, Tool, Viewer};
use crate::viewer::camera::Point;
use crate::viewer::findings::Forecast;
use crate::viewer::jobs::Job;
use crate::viewer::world::{Command, Purpose};

/// The forecast of the board as it is being edited. It is `None` while it is switched off.
#[derive(Default)]
pub struct Foresight(Option<Watch>);

#[derive(Default)]
struct Watch {
    /// What the latest forecast is about, and the number of its job.
    asked: Option<(Subject, u64)>,
    forecast: Option<Forecast>,
}

/// The board's edition and generation, and any stamp with its place.
#[derive(PartialEq)]
struct Subject(u64, u64, Option<(CellSet, Point)>);

impl Foresight {
    pub fn forecast(&self) -> Option<&Forecast> {
        self.0.as_ref()?.forecast.as_ref()
    }

    fn job(&self) -> Option<u64> {
        Some(self.0.as_ref()?.asked.as_ref()?.1)
    }
}

/// A place to measure from, with its lane if a spaceship was there.
#[derive(Clone, Copy)]
pub struct Landmark {
    pub place: Point,
    lane: Option<Lane>,
}

impl Editor {
    /// The top left corner of the stamp or the selection, or else the cursor.
    fn landmark_here(&self) -> Landmark {
        match (&self.tool, self.selection()) {
            (Tool::Stamp(stamp), _) => Landmark {
                place: stamp.corner(self.cursor),
                lane: stamp.lane.map(|lane| lane.moved(self.cursor)),
            },
            (_, area) => {
                Landmark { place: area.map_or(self.cursor, |it| (it.x, it.y)), lane: None }
            }
        }
    }

    /// The way from the mark, if there is one.
    fn measure(&self) -> Option<String> {
        let (mark, here) = (self.mark.as_ref()?, self.landmark_here());
        let [dx, dy] = [(here.place.0, mark.place.0), (here.place.1, mark.place.1)]
            .map(|(to, from)| i128::from(to) - i128::from(from));
        let lanes = match here.lane {
            Some(lane) => {
                let marked = mark.lane.filter(|marked| marked.is_parallel_to(lane));
                let from = marked.map_or(lane.number_at(mark.place), |marked| marked.number);
                format!("lane {:+} to the {}", lane.number - from, lane.direction())
            }
            None => format!("lanes \\ {:+} and / {:+}", dx - dy, dx + dy),
        };
        Some(format!("from the mark {dx:+},{dy:+}; {lanes}"))
    }
}

impl Viewer {
    /// The lines that the aids show above the status line.
    pub fn aids(&self) -> Vec<String> {
        let Some(editor) = self.editor() else { return Vec::new() };
        let words =
            |watch: &Watch| format!("→ {}", watch.forecast.as_ref().map_or("…", |it| &it.words));
        editor.measure().into_iter().chain(self.foresight.0.as_ref().map(words)).collect()
    }

    /// Sets the mark, or takes it away if it is here already.
    pub(super) fn toggle_mark(&mut self) {
        if let Mode::Editing(editor) = &mut self.mode {
            let here = editor.landmark_here();
            editor.mark =
                editor.mark.take().is_none_or(|mark| mark.place != here.place).then(|| here.into());
        }
    }

    pub(super) fn toggle_foresight(&mut self) {
        self.link.effects.extend(self.foresight.job().map(Effect::Stop));
        self.foresight.0 = self.foresight.0.is_none().then(Watch::default);
    }

    /// Starts another forecast if the board or the stamp has changed.
    pub(super) fn attend_to_foresight(&mut self) {
        let subject = self.editor().zip(self.snapshot.as_ref()).filter(|_| self.is_current());
        let subject = subject.map(|(editor, snapshot)| {
            let stamp = editor.stamp().map(|stamp| (stamp.cells.clone(), editor.cursor));
            Subject(snapshot.edition, snapshot.generation, stamp)
        });
        let Some(watch) = &mut self.foresight.0 else { return };
        if watch.asked.as_ref().map(|asked| &asked.0) != subject.as_ref() {
            self.link.effects.extend(std::mem::take(watch).asked.map(|(_, job)| Effect::Stop(job)));
            watch.asked = subject.map(|subject| (subject, self.link.next_job()));
            if let Some((_, job)) = watch.asked {
                self.link.ask(Command::Export(Purpose::Foresee(job), None));
            }
        }
    }

    /// Takes the board that a forecast asked the world for.
    pub(super) fn foresee(&mut self, job: u64, board: Result<Box<Pattern>, String>) {
        let stamp = self.editor().and_then(|editor| Some((editor.stamp()?.clone(), editor.cursor)));
        match board {
            _ if self.foresight.job() != Some(job) => {}
            Ok(board) => self.link.effects.push(Effect::Start(job, Job::Foresee(board, stamp))),
            Err(words) => self.on_forecast(job, Forecast { words, ..Forecast::default() }),
        }
    }

    pub(super) fn on_forecast(&mut self, job: u64, forecast: Forecast) {
        let is_latest = self.foresight.job() == Some(job);
        if let Some(watch) = self.foresight.0.as_mut().filter(|_| is_latest) {
            watch.forecast = Some(forecast);
        }
    }

    /// Copies the stamp as a source with its placement.
    pub(super) fn spell_stamp(&mut self) {
        let Some((editor, snapshot)) = self.editor().zip(self.snapshot.as_ref()) else { return };
        let Some(mut pattern) = editor.stamp().map(|stamp| stamp.pattern(&snapshot.rule)) else {
            return;
        };
        match pattern.cells.translated(editor.cursor.0, editor.cursor.1) {
            Ok(cells) => {
                pattern.cells = cells;
                self.link.start_and_wait(Job::Spell(pattern.into()));
            }
            Err(error) => self.notify(error),
        }
    }
}
