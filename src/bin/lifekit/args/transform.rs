//! The flags with which `convert` changes a pattern on its way through.

use std::ffi::OsString;

use clap::ValueEnum;
use lifekit::{EngineOptions, Identity, Metadata, Orientation, Pattern, Rect, Transform};

use super::places;
use crate::process::{message, progress, words};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Transforms, applied in this order")]
pub struct TransformArgs {
    /// Keep only the cells in this box, which becomes the frame; alone, drop the blank margin
    #[arg(long, value_name = "X,Y,W,H", require_equals = true, value_parser = places::rect)]
    crop: Option<Option<Rect>>,
    /// Advance an oscillator or spaceship to its phase with the fewest cells
    #[arg(long, value_enum)]
    phase: Option<Phase>,
    /// Give each object one phase, orientation and position, so that it can be compared as text
    #[arg(long, conflicts_with = "phase")]
    canonical: bool,
    /// Turn clockwise, or with a minus the other way
    #[arg(long, value_enum, value_name = "DEGREES", allow_negative_numbers = true)]
    rotate: Option<Angle>,
    /// Reflect: x swaps left and right, and y top and bottom
    #[arg(long, value_enum, value_name = "AXIS", ignore_case = true)]
    flip: Option<Axis>,
    /// Move the top left corner to 0,0
    #[arg(long)]
    origin: bool,
    /// Move right by X and down by Y
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = places::point)]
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
    #[value(name = "0", aliases = ["360", "-360"])]
    None,
    #[value(name = "90", alias = "-270")]
    Quarter,
    #[value(name = "180", alias = "-180")]
    Half,
    #[value(name = "270", alias = "-90")]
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
        match self.crop {
            Some(Some(area)) => pattern.crop(area)?,
            Some(None) => pattern.frame = None,
            None => {}
        }
        Ok(())
    }

    /// Every step after [`TransformArgs::crop`]. Its warnings speak of the pattern as `label`.
    pub fn apply(
        &self,
        pattern: &mut Pattern,
        label: &str,
        identity: Option<&Identity>,
        engine: &EngineOptions,
    ) -> lifekit::Result<()> {
        match (identity, self.phase) {
            (Some(identity), Some(Phase::Smallest)) if identity.own_period().is_none() => {
                let text = format!("it does not repeat as it is {}", words::findings(identity));
                message::warn(label, format!("{text}, so its phase stays"));
            }
            (Some(identity), Some(Phase::Smallest)) => {
                pattern.take_smallest_phase(identity, engine, progress::of_search(label))?;
            }
            (Some(identity), None) if self.canonical => {
                message::warn_all(label, &pattern.make_canonical(identity)?);
            }
            _ => {}
        }
        message::warn_all(label, &pattern.transform(&self.transform())?);
        self.edit(&mut pattern.metadata);
        Ok(())
    }

    fn transform(&self) -> Transform {
        let rotation = self.rotate.map_or(Orientation::Identity, |angle| match angle {
            Angle::None => Orientation::Identity,
            Angle::Quarter => Orientation::Rotate90,
            Angle::Half => Orientation::Rotate180,
            Angle::ThreeQuarters => Orientation::Rotate270,
        });
        let flip = self.flip.map_or(Orientation::Identity, |axis| match axis {
            Axis::X => Orientation::FlipX,
            Axis::Y => Orientation::FlipY,
        });
        let mut transform = Transform::default();
        transform.orientation = rotation.then(flip);
        transform.corner = self.origin.then_some((0, 0));
        transform.shift = self.translate.unwrap_or_default();
        transform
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
