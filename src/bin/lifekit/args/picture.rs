//! The flags that say how pictures look.

use std::num::{NonZeroU32, NonZeroU64};

use clap::ValueEnum;
use lifekit::store::Target;
use lifekit::{Colouring, EngineOptions, FilmOptions, Limits, PictureOptions, Rect, Theme};

use super::{places, quantity};
use crate::process::message::Usage;

#[derive(Clone, Copy, ValueEnum)]
enum ThemeName {
    Light,
    Dark,
    Transparent,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ColouringName {
    State,
    Age,
    Trail,
}

impl From<ColouringName> for Colouring {
    fn from(name: ColouringName) -> Colouring {
        match name {
            ColouringName::State => Colouring::State,
            ColouringName::Age => Colouring::Age,
            ColouringName::Trail => Colouring::Trail,
        }
    }
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Pictures")]
pub struct StillArgs {
    /// The side of a cell in pixels [default: up to 16, and less for a large pattern]
    #[arg(long, value_name = "PIXELS", value_parser = cell_size)]
    cell_size: Option<NonZeroU32>,
    /// Draw lines between the cells
    #[arg(long)]
    grid: bool,
    /// The blank cells on each side [default: 1, and more for a large pattern]
    #[arg(long, value_name = "CELLS", value_parser = quantity::count)]
    margin: Option<u64>,
    /// The colours [default: light]
    #[arg(long, value_enum)]
    theme: Option<ThemeName>,
    /// Show just this box of the plane; what lies outside still evolves
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, value_parser = places::rect)]
    pub area: Option<Rect>,
}

#[derive(Clone, clap::Args)]
pub struct PictureArgs {
    #[command(flatten)]
    pub still: StillArgs,
    /// Colour cells by their state or their age, or give them fading trails [default: state]
    #[arg(long, alias = "color", value_enum, value_name = "BY", help_heading = "Pictures")]
    colour: Option<ColouringName>,
    /// The number of frames of a GIF [default: one period, or the whole run]
    #[arg(long, value_name = "N", value_parser = quantity::positive_count, help_heading = "Pictures")]
    pub frames: Option<NonZeroU64>,
    /// The frames a second of a GIF, up to 50 [default: from 4 to 25, faster for a longer film]
    #[arg(long, value_parser = fps, help_heading = "Pictures")]
    pub fps: Option<f64>,
}

fn cell_size(text: &str) -> Result<NonZeroU32, &'static str> {
    text.parse().or(Err("expected the side of a cell in whole pixels, 1 or more, such as 8"))
}

fn fps(text: &str) -> Result<f64, &'static str> {
    let fps = text.parse().ok().filter(|fps| (0.01..=50.0).contains(fps));
    fps.ok_or("expected a number from 0.01 to 50, which is the most that browsers play")
}

fn refuse_any(flags: &[(&str, bool)], needed: &str) -> Result<(), Usage> {
    let given = flags.iter().find(|(_, is_given)| *is_given);
    given.map_or(Ok(()), |(flag, _)| Err(Usage(format!("--{flag} needs {needed} as the output"))))
}

impl PictureArgs {
    /// Refuses flags that would do nothing.
    pub fn check(&self, target: Option<Target>, has_plot: bool) -> Result<(), Usage> {
        if target != Some(Target::GIF) {
            refuse_any(&[("frames", self.frames.is_some()), ("fps", self.fps.is_some())], "a GIF")?;
        }
        let has_picture = matches!(target, Some(Target::Picture(_)));
        refuse_any(&[("colour", self.colour.is_some() && !has_picture)], "a PNG, GIF or SVG")?;
        self.still.check(has_picture, has_plot)
    }

    pub fn options(&self, limits: Limits) -> PictureOptions {
        let mut options = self.still.options(limits);
        options.colouring = self.colour.map(Colouring::from).unwrap_or_default();
        options
    }

    pub fn film_options(&self, limits: Limits, engine: EngineOptions) -> FilmOptions {
        let mut options = FilmOptions::default();
        (options.frames, options.fps, options.area) = (self.frames, self.fps, self.still.area);
        (options.picture, options.engine) = (self.options(limits), engine);
        options
    }
}

impl StillArgs {
    /// Refuses flags that would do nothing.
    pub fn check(&self, has_picture: bool, has_plot: bool) -> Result<(), Usage> {
        let flags = [
            ("cell-size", self.cell_size.is_some()),
            ("grid", self.grid),
            ("margin", self.margin.is_some()),
            ("theme", self.theme.is_some() && !has_plot),
            ("area", self.area.is_some()),
        ];
        if has_picture { Ok(()) } else { refuse_any(&flags, "a PNG, GIF or SVG") }
    }

    pub fn options(&self, limits: Limits) -> PictureOptions {
        let mut options = PictureOptions::default();
        (options.cell_size, options.grid) = (self.cell_size.map(u32::from), self.grid);
        options.margin = self.margin.or(self.area.and(Some(0)));
        options.max_output = Some(limits.max_output);
        options.theme = match self.theme {
            None | Some(ThemeName::Light) => Theme::Light,
            Some(ThemeName::Dark) => Theme::Dark,
            Some(ThemeName::Transparent) => Theme::Transparent,
        };
        options
    }
}
