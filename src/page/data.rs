//! What the player is told. `player/src/data.js` describes each field.

use std::ops::ControlFlow;

use serde::Serialize;

use super::REACH;
use super::diagram::{Diagram, States};
use crate::analysis::{Identity, Kind};
use crate::cancel::Cancel;
use crate::engine::EngineOptions;
use crate::error::Result;
use crate::format::runs_of;
use crate::geometry::{Rect, Shift};
use crate::pattern::Pattern;
use crate::picture::{Colouring, Film, FilmOptions, Palette, Shade};
use crate::rule::{Grid, Rule};
use crate::theme::Theme;

/// A pattern with a longer side than this fills the first view by itself.
const LARGEST_WITH_ROOM: u64 = 128;

#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct PageData {
    pub rules: Vec<RuleData>,
    pub patterns: Vec<PatternData>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct PatternData {
    pub name: String,
    author: Option<String>,
    comments: Vec<String>,
    verdict: String,
    rule: usize,
    generation: String,
    corner: Shift,
    runs: String,
    view: Sides,
    velocity: (f64, f64),
}

#[derive(Clone, Debug, Serialize)]
struct Sides {
    left: i64,
    top: i64,
    right: i64,
    bottom: i64,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct RuleData {
    #[serde(skip)]
    rule: Rule,
    name: String,
    file: Option<String>,
    #[serde(flatten)]
    diagram: Diagram,
    brushes: Vec<Brush>,
    colours: Colours,
    is_hexagonal: bool,
    grid: Option<GridData>,
}

#[derive(Clone, Debug, Serialize)]
struct Brush {
    state: u8,
    name: String,
}

#[derive(Clone, Debug, Serialize)]
struct Colours {
    light: Vec<u32>,
    dark: Vec<u32>,
}

#[derive(Clone, Debug, Serialize)]
struct GridData {
    width: i64,
    height: i64,
    seams: [Option<Seam>; 9],
}

#[derive(Clone, Debug, Serialize)]
struct Seam {
    from: Shift,
    step: Shift,
}

/// How far a pattern is moved for the player: back to the origin, along an axis where it is too far
/// out. That can only be an axis without ends.
pub(super) fn shift_for(pattern: &Pattern) -> Shift {
    let Some(bounds) = pattern.cells.bounds() else { return (0, 0) };
    let along = |first: i64, last: i64| match first.unsigned_abs().max(last.unsigned_abs()) {
        ..=REACH => 0,
        _ => -first.midpoint(last),
    };
    (along(bounds.x, bounds.right()), along(bounds.y, bounds.bottom()))
}

impl PatternData {
    pub(super) fn new(
        pattern: &Pattern,
        identity: Option<&Identity>,
        rule: usize,
        engine: &EngineOptions,
    ) -> Result<PatternData> {
        let (dx, dy) = shift_for(pattern);
        let moved = pattern.with_cells(pattern.cells.translated(dx, dy)?);
        let (bounds, view) =
            (moved.cells.bounds().unwrap_or_default(), view_of(&moved, identity, engine)?);
        let flight = identity.filter(|it| matches!(it.kind, Kind::Spaceship | Kind::Puffer));
        let flight = flight.filter(|it| it.settles_at == Some(0) && pattern.rule.grid().is_none());
        let velocity = flight.and_then(|it| it.displacement.zip(it.period)).unwrap_or(((0, 0), 1));
        let ((across, down), period) = velocity;
        let metadata = pattern.metadata.clone();
        Ok(PatternData {
            name: metadata.name.unwrap_or_else(|| "Untitled".into()),
            author: metadata.author,
            comments: metadata.comments,
            verdict: identity.map(Identity::to_string).unwrap_or_default(),
            rule,
            generation: pattern.generation.to_string(),
            corner: (bounds.x, bounds.y),
            runs: runs_of(&moved)?,
            view: Sides { left: view.x, top: view.y, right: view.right(), bottom: view.bottom() },
            velocity: (across as f64 / period as f64, down as f64 / period as f64),
        })
    }
}

/// A small pattern gets the room that a film of it would.
fn view_of(pattern: &Pattern, identity: Option<&Identity>, engine: &EngineOptions) -> Result<Rect> {
    let own = pattern.rule.view_of(pattern.cells.bounds());
    let is_small = own.width.max(own.height) <= LARGEST_WITH_ROOM && pattern.rule.grid().is_none();
    let Some(identity) = identity.filter(|_| is_small) else { return Ok(own) };
    let mut options = FilmOptions { engine: engine.clone(), ..FilmOptions::default() };
    options.picture.margin = Some(0);
    let film = Film::of(pattern, identity, &options, |_, _| ControlFlow::Continue(()))?;
    let roomy = film.picture().area().intersection(own.widened(LARGEST_WITH_ROOM / 2));
    Ok(roomy.map_or(own, |roomy| roomy.union(own)))
}

impl RuleData {
    pub(super) fn new(rule: &Rule, states: States, cancel: &Cancel) -> Result<RuleData> {
        let diagram = Diagram::new(rule, states, cancel)?;
        let brush = |&state: &u8| Brush {
            state,
            name: rule.name_of(state).map_or_else(|| format!("state {state}"), str::to_owned),
        };
        let [light, dark] = [Theme::Light, Theme::Dark].map(|theme| {
            let palette = Palette::new(rule, theme, Colouring::State);
            let colours =
                (0..rule.states().unwrap_or(2)).map(|it| palette.colour(Shade::of(it as u8)));
            colours.map(|[red, green, blue]| u32::from_be_bytes([0, red, green, blue])).collect()
        });
        Ok(RuleData {
            rule: rule.clone(),
            name: rule.to_string(),
            file: rule.file().map(str::to_owned),
            brushes: diagram.states.iter().skip(1).map(brush).collect(),
            diagram,
            colours: Colours { light, dark },
            is_hexagonal: rule.is_hexagonal(),
            grid: rule.grid().map(GridData::new),
        })
    }

    /// Whether it will do for a pattern under this rule, with these states.
    pub(super) fn serves(&self, rule: &Rule, states: &States) -> bool {
        self.name == rule.as_str()
            && (&self.rule, self.rule.file()) == (rule, rule.file())
            && self.diagram.states.is_superset(states)
    }
}

impl GridData {
    /// Each seam comes from two places along it. Column 0 and row 0 are on every grid.
    fn new(grid: &Grid) -> GridData {
        let area = grid.area();
        let columns = [area.x - 1, 0, area.right() + 1];
        let rows = [area.y - 1, 0, area.bottom() + 1];
        let seam = |index: usize| {
            let (across, down) = (index % 3, index / 3);
            if index == 4 || across != 1 && grid.width == 0 || down != 1 && grid.height == 0 {
                return None;
            }
            let (x, y) = (columns[across], rows[down]);
            let (dx, dy) = (
                i64::from(across == 1 && grid.width != 1),
                i64::from(down == 1 && grid.height != 1),
            );
            let (from, before) = (grid.seen_at(x, y)?, grid.seen_at(x - dx, y - dy)?);
            // A long step has gone around the grid, and so is a short one the other way.
            let short = |step: i64| if step.abs() > 1 { -step.signum() } else { step };
            Some(Seam { from, step: (short(from.0 - before.0), short(from.1 - before.1)) })
        };
        GridData { width: grid.width, height: grid.height, seams: std::array::from_fn(seam) }
    }
}
