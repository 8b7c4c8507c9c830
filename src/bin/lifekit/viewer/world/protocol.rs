//! What the viewer asks of the world, and what it hears back.

use std::path::PathBuf;
use std::sync::Arc;

use lifekit::{CellSet, Colouring, Pattern, Rect, Rule};

use crate::viewer::camera::{Camera, Photo, Point, Size};
use crate::viewer::lookups::Word;
use crate::viewer::solving::Wish;

/// What to put on the board.
#[derive(Clone, Debug)]
pub enum Opening {
    Pattern(Box<Pattern>),
    Ecosystem { rule: Rule, seed: u64 },
}

#[derive(Clone, Debug)]
pub enum Command {
    Look(Camera),
    Colour(Colouring),
    /// The window's size in pixels. If `resized`, a window-sized torus takes that size at once.
    Window {
        size: Size,
        resized: bool,
    },
    /// Moves the target generation forward by this many.
    Advance(u64),
    /// Makes this the target generation.
    Go(u64),
    Back,
    Halt,
    /// Asks for the whole pattern, or the cells in an area, as a [`Report::Exported`].
    Export(Purpose, Option<Rect>),
    /// Asks for a [`Report::Action`].
    FindAction,
    /// Asks for the box of the object at a cell, as a [`Report::Found`].
    FindObject(Point),
    /// Asks for the boxes of all that looks like the cells in an area, as a [`Report::Found`].
    FindCopies(Rect),
    /// Asks how a word can go on, as [`Report::Completions`].
    Complete(Word, String),
    Change(Change),
}

/// A command that can affect whether there are unsaved edits.
#[derive(Clone, Debug)]
pub enum Change {
    Open(Opening),
    Restart,
    /// To the rule that this text names.
    Rule(String),
    Edit(Edit),
    Undo,
    Redo,
    Save(Saving),
}

#[derive(Clone, Debug)]
pub enum Edit {
    /// Gives a cell this state, or kills it if it has that already, and starts a stroke.
    Toggle(Point, u8),
    /// Continues the stroke from one cell to another.
    Line(Point, Point),
    Erase(Rect),
    /// Fills an area at random with cells of a state, from a seed.
    Fill(Rect, u8, u64),
    /// Adds cells, moved by `offset`, after erasing the area that they were lifted from.
    Stamp {
        cells: CellSet,
        offset: Point,
        lifted_from: Option<Rect>,
    },
    Clear,
}

#[derive(Clone, Debug)]
pub struct Saving {
    pub path: PathBuf,
    /// What to call the file if `path` is a folder.
    pub offered: PathBuf,
    pub overwrite: bool,
    /// Saves the pattern as it was last edited, rather than as it has evolved since.
    pub as_edited: bool,
}

/// Why the viewer asked for an export.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// To say what the selection is, in the job with this number.
    Identify(u64),
    /// Likewise for the pattern as it was opened or last edited.
    Describe(u64),
    /// Likewise for the board with any stamp on it.
    Foresee(u64),
    /// To copy the whole pattern. The others are about the selection, and keys wait for them.
    CopyAll,
    Copy,
    Cut,
    Move,
    /// To copy it as a source with its placement.
    Spell,
    Solve(Wish),
}

#[derive(Debug)]
pub enum Report {
    Snapshot(Box<Snapshot>),
    /// It has reached the generation that was asked for, or given up on it.
    Arrived,
    /// It cannot run on, for this reason.
    Stuck(String),
    Notice(String),
    Exported(Purpose, Result<Box<Pattern>, String>),
    /// The path written, and a warning if the format could not hold everything.
    Saved(PathBuf, Option<String>),
    NotSaved(String),
    /// What was typed at the prompt could not be done.
    Refused(String),
    /// The box around all but the spaceships that have escaped.
    Action(Option<Rect>),
    Found(Result<Vec<Rect>, String>),
    Completions(Vec<String>),
    /// Saving would overwrite a file.
    Exists(Saving),
}

/// All that there is to show of the world.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub photo: Photo,
    pub colouring: Colouring,
    pub name: Option<String>,
    /// Who found it, and its comments.
    pub notes: Arc<[String]>,
    pub rule: Rule,
    pub generation: u64,
    pub population: u128,
    pub bounds: Option<Rect>,
    /// What the photo's camera follows, if it does.
    pub followed: Option<Rect>,
    /// It changes whenever the pattern to restart from does.
    pub edition: u64,
    /// Whether it is still on the way to another generation.
    pub busy: bool,
    /// Whether it has run for as long as the command line said.
    pub finished: bool,
    pub unsaved: bool,
    /// How many [`Change`]s it has been given.
    pub changes: u64,
}
