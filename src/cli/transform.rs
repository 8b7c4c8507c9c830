//! What `convert` does to a pattern on its way through: crop, phase, turn, move, and its notes.

use std::ffi::OsString;

use clap::ValueEnum;
use lifekit::{
    CellSet, Claims, EngineOptions, Identity, Metadata, Orientation, Pattern, Rect, Rule, Universe,
    canonical_orientation,
};

use super::source::Item;
use super::{geometry, search};
use crate::host::{interrupt, message};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Transforms, applied in this order")]
pub struct TransformArgs {
    /// Keep only the cells in this box, which becomes the frame; alone, drop the blank margin
    #[arg(long, value_name = "X,Y,W,H", require_equals = true, value_parser = geometry::rect)]
    crop: Option<Option<Rect>>,
    /// Advance an oscillator or spaceship to its phase with the fewest cells
    #[arg(long, value_enum)]
    phase: Option<Phase>,
    /// Give each object one phase, orientation and position, so that it can be compared as text
    #[arg(long, conflicts_with = "phase")]
    canonical: bool,
    /// Turn clockwise
    #[arg(long, value_enum, value_name = "DEGREES")]
    rotate: Option<Angle>,
    /// Reflect: x swaps left and right, and y top and bottom
    #[arg(long, value_enum, value_name = "AXIS", ignore_case = true)]
    flip: Option<Axis>,
    /// Move the top left corner to 0,0
    #[arg(long)]
    origin: bool,
    /// Move right by X and down by Y
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = geometry::point)]
    translate: Option<(i64, i64)>,
    /// Drop the name, author, comments, claims and all other notes
    #[arg(long)]
    strip: bool,
    /// Set the name; an empty one removes it
    #[arg(long, value_name = "TEXT")]
    name: Option<String>,
    /// Set the author; an empty one removes it
    #[arg(long, value_name = "TEXT")]
    author: Option<String>,
    /// Add a comment; may be given several times
    #[arg(long, value_name = "TEXT")]
    comment: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Phase {
    Smallest,
}

#[derive(Clone, Copy, ValueEnum)]
enum Angle {
    #[value(name = "90")]
    Quarter,
    #[value(name = "180")]
    Half,
    #[value(name = "270")]
    ThreeQuarters,
}

#[derive(Clone, Copy, ValueEnum)]
enum Axis {
    X,
    Y,
}

/// Joins `--crop` to a box that follows it. Its value is optional and may start with a minus, so
/// clap cannot tell it from a source or a flag.
pub fn join_crop(words: impl Iterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    let is_numbers = |word: &OsString| {
        let bytes = word.as_encoded_bytes();
        bytes.contains(&b',') && bytes.iter().all(|byte| b"0123456789,+- ".contains(byte))
    };
    let mut words = words.peekable();
    std::iter::from_fn(move || {
        let mut word = words.next()?;
        if let Some(area) = words.next_if(|next| word == "--crop" && is_numbers(next)) {
            word.extend(["=".into(), area]);
        }
        Some(word)
    })
}

impl TransformArgs {
    /// Whether [`TransformArgs::apply`] must be told what the pattern is.
    pub fn needs_identity(&self) -> bool {
        self.phase.is_some() || self.canonical
    }

    /// The one step that comes before the pattern is identified, since it decides what that is.
    pub fn crop(&self, pattern: &mut Pattern) -> lifekit::Result<()> {
        let Some(area) = self.crop else { return Ok(()) };
        pattern.frame = area;
        let inside = area.map(|area| pattern.cells.cropped(area)).transpose()?;
        if let Some(inside) = inside.filter(|inside| *inside != pattern.cells) {
            (pattern.cells, pattern.metadata.claims) = (inside, Claims::default());
        }
        Ok(())
    }

    /// Every step after [`TransformArgs::crop`].
    pub fn apply(
        &self,
        item: &mut Item,
        identity: Option<&Identity>,
        engine: &EngineOptions,
    ) -> lifekit::Result<()> {
        match (identity, self.phase) {
            (Some(identity), Some(Phase::Smallest)) => take_smallest_phase(item, identity, engine)?,
            (Some(identity), None) if self.canonical => make_canonical(item, identity)?,
            _ => {}
        }
        self.turn_and_move(item)?;
        self.edit(&mut item.pattern.metadata);
        Ok(())
    }

    /// The rotation and then the flip, as one step.
    fn orientation(&self) -> Orientation {
        let rotation = self.rotate.map_or(Orientation::Identity, |angle| match angle {
            Angle::Quarter => Orientation::Rotate90,
            Angle::Half => Orientation::Rotate180,
            Angle::ThreeQuarters => Orientation::Rotate270,
        });
        let flip = self.flip.map_or(Orientation::Identity, |axis| match axis {
            Axis::X => Orientation::FlipX,
            Axis::Y => Orientation::FlipY,
        });
        // Each of the eight takes this cell to a different place.
        let (x, y) = rotation.apply(1, 2);
        let is_both = |both: &Orientation| both.apply(1, 2) == flip.apply(x, y);
        Orientation::ALL.into_iter().find(is_both).unwrap_or_default()
    }

    fn turn_and_move(&self, item: &mut Item) -> lifekit::Result<()> {
        let orientation = self.orientation();
        if orientation == Orientation::Identity && !self.origin && self.translate.is_none() {
            return Ok(());
        }
        let label = item.label();
        let pattern = &mut item.pattern;
        let mut is_same_object = true;
        if orientation != Orientation::Identity {
            geometry::turn(pattern, orientation)?;
            let turned_rule = geometry::turned_rule(&pattern.rule, orientation);
            is_same_object = turned_rule.is_some() && orientation.is_symmetry_of(&pattern.rule);
            pattern.rule = turned_rule.unwrap_or_else(|| pattern.rule.clone());
        }
        let rule = pattern.rule.clone();
        if !is_same_object {
            message::warn(&label, format!("{orientation}, it may evolve differently under {rule}"));
        }
        let bounds = pattern.cells.bounds();
        if self.origin {
            geometry::place(pattern, (0, 0))?;
        }
        geometry::translate(pattern, self.translate.unwrap_or_default())?;
        is_same_object &= geometry::is_uniform(&rule) || pattern.cells.bounds() == bounds;
        if rule.grid_size().is_some() {
            let dropped = pattern.change_rule(rule)?;
            is_same_object &= dropped.is_empty();
            message::warn_all(&label, &dropped);
        }
        if !is_same_object {
            pattern.metadata.claims = Claims::default();
        }
        Ok(())
    }

    fn edit(&self, metadata: &mut Metadata) {
        if self.strip {
            *metadata = Metadata::default();
        }
        for (field, text) in
            [(&mut metadata.name, &self.name), (&mut metadata.author, &self.author)]
        {
            if let Some(text) = text {
                *field = Some(text.trim().to_owned()).filter(|text| !text.is_empty());
            }
        }
        let lines = self.comment.iter().flat_map(|comment| comment.lines());
        metadata.comments.extend(lines.map(str::to_owned));
    }
}

/// The cells without the trail and marks of a History rule, which are no part of a phase.
pub fn without_marks(cells: CellSet, rule: &Rule) -> lifekit::Result<CellSet> {
    const WALL: u8 = 6;
    if rule.states().is_none() || !rule.is_alive(3) {
        return Ok(cells);
    }
    CellSet::from_cells(cells.cells()?.map(|mut cell| {
        cell.state = if cell.state == WALL { WALL } else { rule.is_alive(cell.state).into() };
        cell
    }))
}

fn take_smallest_phase(
    item: &mut Item,
    identity: &Identity,
    engine: &EngineOptions,
) -> lifekit::Result<()> {
    let Some(period) = search::own_period(identity) else {
        let text = format!("it does not repeat as it is {}", search::findings(identity));
        message::warn(&item.label(), format!("{text}, so its phase stays"));
        return Ok(());
    };
    let pattern = &mut item.pattern;
    let size = |cells: &CellSet| {
        let cells = without_marks(cells.clone(), &pattern.rule)?;
        let bounds = cells.bounds().unwrap_or_default();
        Ok::<_, lifekit::Error>((
            cells.population(),
            u128::from(bounds.width) * u128::from(bounds.height),
        ))
    };
    let mut universe = Universe::with_options(pattern, engine)?;
    let mut least = size(&pattern.cells)?;
    for _ in 1..period {
        interrupt::check()?;
        universe.advance(1)?;
        let cells = universe.cells()?;
        let size = size(&cells)?;
        if size < least {
            (least, pattern.cells, pattern.generation) = (size, cells, universe.generation());
        }
    }
    Ok(())
}

fn make_canonical(item: &mut Item, identity: &Identity) -> lifekit::Result<()> {
    let label = item.label();
    let pattern = &mut item.pattern;
    pattern.frame = None;
    let is_cycle = search::own_period(identity).is_some();
    let Some(object) = identity.object.as_ref().filter(|_| is_cycle) else {
        if is_cycle {
            message::warn(&label, "its cycle is too large to search, so its phase stays");
        }
        pattern.cells = canonical_orientation(pattern)?;
        pattern.generation %= if pattern.rule.alternates() { 2 } else { 1 };
        return Ok(());
    };
    if object.rule != pattern.rule {
        let text = format!("its canonical form is under {}, not {}", object.rule, pattern.rule);
        message::warn(&label, text);
        pattern.metadata.claims = Claims::default();
    }
    (pattern.cells, pattern.rule, pattern.generation) =
        (object.cells.clone(), object.rule.clone(), 0);
    Ok(())
}
