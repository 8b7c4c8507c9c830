//! The cells, and all that can be slow about them: evolving, drawing, editing and saving.
//!
//! A [`World`] takes [`Command`]s in order and gives [`Report`]s. It works toward a generation a
//! slice at a time, so that new commands get in between.

mod board;
mod editing;
mod finding;
mod protocol;
mod timeline;
mod torus;

use lifekit::source::SourceOptions;
use lifekit::{
    AgeTracker, Colouring, Ecosystem, EngineOptions, Error, Grid, Pattern, Rect, Result, Topology,
};

pub use self::protocol::{Change, Command, Edit, Opening, Purpose, Report, Saving, Snapshot};

use self::board::Board;
use self::editing::Journal;
use self::finding::Action;
use self::timeline::Timeline;
use self::torus::Torus;
use super::camera::{Camera, Size};
use super::{files, lookups};
use crate::process::words::grouped;

#[derive(Clone, Default)]
pub struct Settings {
    pub engine: EngineOptions,
    /// Where rules and names are looked up, and the limits.
    pub sources: SourceOptions,
    /// `Some(true)` for a torus, `Some(false)` for the plane. By default the ecosystem gets a
    /// torus, and a pattern gets its rule's grid.
    pub wrap: Option<bool>,
    /// For how many generations to run.
    pub generations: Option<u64>,
}

pub struct World {
    settings: Settings,
    board: Board,
    /// The pattern as it was opened or last edited. `None` means that the board still holds it.
    start: Option<Pattern>,
    /// Set while the board shows an ecosystem. The first edit clears it.
    ecosystem: Option<Ecosystem>,
    torus: Option<Torus>,
    timeline: Timeline,
    journal: Journal,
    goal: Option<Goal>,
    last_generation: Option<u64>,
    camera: Camera,
    colouring: Colouring,
    /// What has been shown of this board, up to which generation.
    seen: Option<(AgeTracker, u64)>,
    action: Action,
    edition: u64,
    window: Size,
    changes: u64,
    reports: Vec<Report>,
}

/// A generation to get to.
struct Goal {
    generation: u64,
    /// When going back: a board restored from a checkpoint, run forward unseen to the goal.
    replay: Option<Board>,
    is_begun: bool,
}

impl World {
    pub fn new(settings: Settings) -> World {
        World {
            board: Board::new(Pattern::default(), &settings.engine),
            settings,
            start: None,
            ecosystem: None,
            torus: None,
            timeline: Timeline::default(),
            journal: Journal::default(),
            goal: None,
            last_generation: None,
            camera: Camera::default(),
            colouring: Colouring::default(),
            seen: None,
            action: Action::default(),
            edition: 0,
            window: (0, 0),
            changes: 0,
            reports: Vec::new(),
        }
    }

    pub fn obey(&mut self, command: Command) {
        // A step that was asked for just before an edit or a copy must come before it.
        let is_motion = matches!(
            command,
            Command::Look(_) | Command::Advance(_) | Command::Go(_) | Command::Back
        );
        if !is_motion && self.goal.as_ref().is_some_and(|goal| !goal.is_begun) {
            self.work();
        }
        let report =
            self.carry_out(command).unwrap_or_else(|error| Some(Report::Notice(error.to_string())));
        self.reports.extend(report);
    }

    fn carry_out(&mut self, command: Command) -> Result<Option<Report>> {
        let in_words = |error: Error| error.to_string();
        match command {
            Command::Look(camera) => self.camera = camera,
            Command::Colour(colouring) => (self.colouring, self.seen) = (colouring, None),
            Command::Window { size, resized } => {
                self.window = size;
                if resized {
                    self.resize_torus()?;
                }
            }
            Command::Advance(generations) => {
                self.head_for(self.destination().saturating_add(generations))
            }
            Command::Go(generation) => {
                return Ok(self.go(Some(generation)).err().map(in_words).map(Report::Refused));
            }
            Command::Back => self.go(self.destination().checked_sub(1))?,
            Command::Halt => self.halt(),
            Command::Change(change) => return self.change(change),
            Command::Export(purpose, area) => {
                let pattern = self.export(purpose, area).map(Box::new).map_err(in_words);
                return Ok(Some(Report::Exported(purpose, pattern)));
            }
            Command::FindAction => return Ok(Some(Report::Action(self.find_action()))),
            Command::FindObject(cell) => {
                return Ok(Some(Report::Found(self.find_object(cell).map_err(in_words))));
            }
            Command::FindCopies(area) => {
                return Ok(Some(Report::Found(self.find_copies(area).map_err(in_words))));
            }
            Command::Complete(word, start) => {
                return Ok(Some(Report::Completions(lookups::completions(
                    &self.settings.sources,
                    word,
                    &start,
                ))));
            }
        }
        Ok(None)
    }

    pub fn is_busy(&self) -> bool {
        self.goal.is_some()
    }

    /// Does a slice of the work toward the goal, if there is one.
    pub fn work(&mut self) {
        if let Err(error) = self.pursue_goal() {
            self.reports.push(Report::Stuck(error.to_string()));
            self.halt();
        }
    }

    /// What has happened since the last call, with a new snapshot first if `with_snapshot`.
    pub fn reports(&mut self, with_snapshot: bool) -> Vec<Report> {
        let snapshot = (with_snapshot || !self.reports.is_empty())
            .then(|| Report::Snapshot(self.snapshot().into()));
        snapshot.into_iter().chain(self.reports.drain(..)).collect()
    }

    /// The pattern as it was last edited, if that has cells and has not been saved.
    pub fn unsaved(&mut self) -> Option<Result<Pattern>> {
        self.is_unsaved().then(|| self.starting_pattern())
    }

    fn is_unsaved(&self) -> bool {
        let population = self.start.as_ref().map(|start| start.cells.population());
        !self.journal.is_saved() && population.unwrap_or_else(|| self.board.population()) > 0
    }

    fn snapshot(&mut self) -> Snapshot {
        let (bounds, generation) = (self.board.bounds(), self.board.generation());
        let followed = if self.camera.follows { self.recent_action(bounds) } else { None };
        self.camera.track(followed, generation);
        let mut photo = self.camera.shoot(|raster| self.board.draw(raster));
        let seen = self.seen.take().filter(|(_, until)| *until <= generation);
        let (mut tracker, until) = seen.unwrap_or((AgeTracker::new(self.colouring), generation));
        photo.shades = tracker.watch(photo.shades, self.board.rule(), generation > until);
        self.seen = Some((tracker, generation));
        Snapshot {
            photo,
            colouring: self.colouring,
            notes: self.board.notes.clone(),
            followed,
            edition: self.edition,
            name: self.board.name().map(str::to_owned),
            rule: self.board.rule().clone(),
            generation,
            population: self.board.population(),
            bounds,
            busy: self.is_busy(),
            finished: self.is_finished(),
            unsaved: self.is_unsaved(),
            changes: self.changes,
        }
    }

    fn is_finished(&self) -> bool {
        self.last_generation.is_some_and(|last| self.board.generation() >= last)
    }

    fn notify(&mut self, text: impl ToString) {
        self.reports.push(Report::Notice(text.to_string()));
    }

    fn destination(&self) -> u64 {
        self.goal.as_ref().map_or(self.board.generation(), |goal| goal.generation)
    }

    fn head_for(&mut self, generation: u64) {
        let generation = generation.min(self.last_generation.unwrap_or(u64::MAX));
        let replay = self.goal.take().and_then(|goal| goal.replay);
        let replay = replay.filter(|board| board.generation() <= generation);
        self.goal = Some(Goal { generation, replay, is_begun: false });
    }

    fn go(&mut self, generation: Option<u64>) -> Result<()> {
        let first = self.timeline.first_generation().unwrap_or(self.board.generation());
        let unknown = || Error::Invalid(format!("nothing is known before generation {first}"));
        self.head_for(generation.filter(|&it| it >= first).ok_or_else(unknown)?);
        Ok(())
    }

    fn halt(&mut self) {
        if self.goal.take().is_some() {
            self.reports.push(Report::Arrived);
        }
    }

    fn pursue_goal(&mut self) -> Result<()> {
        if self.goal.is_some() {
            self.starting_pattern()?;
        }
        let Some(goal) = &mut self.goal else { return Ok(()) };
        goal.is_begun = true;
        if goal.replay.is_none() && goal.generation < self.board.generation() {
            let checkpoint = self.timeline.rewind(goal.generation);
            goal.replay = checkpoint.map(|pattern| Board::new(pattern, &self.settings.engine));
        }
        let board = goal.replay.as_mut().unwrap_or(&mut self.board);
        self.timeline.approach(board, goal.generation)?;
        if board.generation() < goal.generation {
            return Ok(());
        }
        let replay = goal.replay.take();
        self.halt();
        match replay {
            Some(board) => self.board = board,
            None => self.renew_if_settled()?,
        }
        Ok(())
    }

    fn renew_if_settled(&mut self) -> Result<()> {
        let (population, generation) = (self.board.population(), self.board.generation());
        let has_settled = self.ecosystem.as_mut().is_some_and(|life| life.has_settled(population));
        if has_settled && !self.is_finished() {
            self.last_generation = self.last_generation.map(|last| last - generation);
            self.restart()?;
        }
        Ok(())
    }

    fn change(&mut self, change: Change) -> Result<Option<Report>> {
        self.changes += 1;
        self.halt();
        match change {
            Change::Open(opening) => self.open(opening)?,
            Change::Restart => self.restart()?,
            Change::Edit(edit) => self.edit(edit)?,
            Change::Undo => self.undo()?,
            Change::Redo => self.redo()?,
            Change::Rule(text) => {
                return Ok(self.change_rule(&text).err().map(|it| Report::Refused(it.to_string())));
            }
            Change::Save(saving) => {
                let not_saved = |error| Report::NotSaved(format!("{error:#}"));
                return Ok(Some(self.save(saving).unwrap_or_else(not_saved)));
            }
        }
        Ok(None)
    }

    fn open(&mut self, opening: Opening) -> Result<()> {
        let (mut pattern, ecosystem) = match opening {
            Opening::Pattern(pattern) => (*pattern, None),
            Opening::Ecosystem { rule, seed } => {
                let mut blank = Pattern::default();
                blank.rule = rule;
                (blank, Some(Ecosystem::new(seed)))
            }
        };
        let wraps = match self.settings.wrap {
            Some(wrap) => {
                wrap && pattern.rule.grid().is_none_or(|grid| grid.topology() != Topology::Torus)
            }
            None => ecosystem.is_some() && pattern.rule.grid().is_none(),
        };
        if self.settings.wrap == Some(false) {
            pattern.move_to_plane()?;
        }
        let mut torus = wraps.then(|| Torus::new(self.window));
        if let Some(Err(error)) = torus.as_mut().map(|torus| torus.receive(&mut pattern)) {
            self.notify(format!("it cannot be put on a torus: {error}"));
            torus = None;
        }
        self.last_generation =
            self.settings.generations.map(|count| pattern.generation.saturating_add(count));
        (self.torus, self.ecosystem) = (torus, ecosystem);
        self.journal = Journal::default();
        self.forget_start();
        self.put(pattern)?;
        if self.ecosystem.is_some() {
            self.restart()?;
        }
        self.reports.extend(self.board.refusal().map(|reason| Report::Stuck(reason.into())));
        Ok(())
    }

    fn restart(&mut self) -> Result<()> {
        let Some(ecosystem) = &mut self.ecosystem else {
            return self.starting_pattern().and_then(|start| self.put(start));
        };
        self.torus = self.torus.map(|_| Torus::new(self.window));
        let mut size = self.window;
        if let (None, Some(grid)) = (self.torus, self.board.rule().grid().map(Grid::area)) {
            size =
                (grid.width.min(size.0 as u64) as usize, grid.height.min(size.1 as u64) as usize);
        }
        let mut pattern = ecosystem.scatter(size.0 as u64, size.1 as u64)?;
        pattern.rule = self.board.rule().clone();
        self.forget_start();
        self.put(pattern)
    }

    /// Replaces the board, and drops its checkpoints.
    fn put(&mut self, mut pattern: Pattern) -> Result<()> {
        if let Some(torus) = self.torus {
            pattern = torus.wrap(pattern)?;
        }
        self.board = Board::new(pattern, &self.settings.engine);
        (self.timeline, self.seen, self.action) = Default::default();
        Ok(())
    }

    /// Makes whatever is on the board next the pattern to restart from.
    fn forget_start(&mut self) {
        self.start = None;
        self.edition += 1;
    }

    fn starting_pattern(&mut self) -> Result<Pattern> {
        let start = self.start.take().map_or_else(|| self.board.pattern(), Ok)?;
        Ok(self.start.insert(start).clone())
    }

    /// After an edit: makes the board the pattern to restart from, ends the ecosystem, and keeps
    /// the torus from shrinking.
    fn start_here(&mut self) {
        self.forget_start();
        (self.ecosystem, self.timeline) = (None, Timeline::default());
        if let Some(torus) = &mut self.torus {
            torus.never_shrinks = true;
        }
    }

    fn resize_torus(&mut self) -> Result<()> {
        let torus = self.torus.map(|torus| torus.resized(self.window));
        if torus == self.torus {
            return Ok(());
        }
        self.halt();
        self.starting_pattern()?;
        self.torus = torus;
        self.board.pattern().and_then(|pattern| self.put(pattern))
    }

    fn export(&mut self, purpose: Purpose, area: Option<Rect>) -> Result<Pattern> {
        match area {
            Some(area) => self.part(area),
            None if matches!(purpose, Purpose::Describe(_)) => self.starting_pattern(),
            None => self.board.pattern(),
        }
    }

    fn save(&mut self, mut saving: Saving) -> anyhow::Result<Report> {
        saving.path = files::meant(saving.path, &saving.offered);
        let start = self.starting_pattern()?;
        let pattern = if saving.as_edited { start.clone() } else { self.board.pattern()? };
        let (pattern, limits) =
            (files::named_for(pattern, &saving.path), self.settings.sources.read.limits);
        files::check(&pattern, &saving.path, limits)?;
        if !saving.overwrite && saving.path.is_file() {
            return Ok(Report::Exists(saving));
        }
        let mut losses: Vec<String> =
            files::save(&pattern, &saving.path, limits)?.iter().map(ToString::to_string).collect();
        if pattern.generation != start.generation && self.journal.is_edited() {
            // The file that held the edits may be the one that has just been replaced.
            if saving.overwrite {
                self.journal.mark_unsaved();
            }
            let text = format!(
                "that is generation {}; r goes back to your drawing, which is not saved",
                grouped(pattern.generation)
            );
            losses.extend((!self.journal.is_saved()).then_some(text));
        } else if losses.is_empty() {
            self.journal.mark_saved();
        }
        Ok(Report::Saved(saving.path, losses.into_iter().next()))
    }
}
