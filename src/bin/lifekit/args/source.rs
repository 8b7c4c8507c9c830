//! The flags that say how sources are read.

use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use lifekit::source::{SourceOptions, Sources};
use lifekit::store::StoreOptions;
use lifekit::{Format, Limits, OpenedFiles, Rule};

use super::engine::EngineArgs;
use super::output::store_options;
use super::quantity;
use crate::process::message;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Sources")]
pub struct SourceArgs {
    /// Pick one pattern of the source by name, or of the catalogue if there is no source
    #[arg(short, long, value_name = "NAME")]
    pub pattern: Option<String>,
    /// Use this rule instead of the source's, such as B36/S23, HighLife or B3/S23:T64,64
    #[arg(short, long)]
    rule: Option<Rule>,
    /// Look for rule files in this folder, then in those of LIFEKIT_RULES
    #[arg(long, value_name = "DIR", value_parser = folder)]
    rules: Vec<PathBuf>,
    /// Read this format, whatever the content looks like
    #[arg(long, value_name = "FORMAT")]
    #[arg(value_parser = PossibleValuesParser::new(Format::ALL.iter().map(|format| format.name())).try_map(|name| name.parse::<Format>()))]
    from: Option<Format>,
    /// Take a PNG, GIF or PBM as a photo and not as a grid, and dither it to this many cells across
    #[arg(long, value_name = "N", value_parser = quantity::positive_count)]
    width: Option<NonZeroU64>,
    /// Look names up in this library or folder first, then in those of LIFEKIT_PATH
    #[arg(long, value_name = "PATH")]
    pub library: Vec<PathBuf>,
    /// The share of live cells in a soup, as 0.35 or 35%
    #[arg(long, default_value = "0.5", value_parser = density)]
    pub density: f64,
    /// The seed of a soup: the same seed always gives the same cells [default: 1 for a soup]
    #[arg(long, value_name = "N", value_parser = quantity::count)]
    pub seed: Option<u64>,
    /// Make this many soups, with consecutive seeds
    #[arg(long, value_name = "N", value_parser = quantity::positive_count)]
    pub count: Option<NonZeroU64>,
    /// The most text for one pattern, after unpacking [default: 512M]
    #[arg(long, value_name = "SIZE", value_parser = quantity::size, help_heading = "Limits")]
    max_input: Option<u64>,
    /// The most cells to list one by one, counted in strips of 64 [default: 2^31]
    #[arg(long, value_name = "N", value_parser = quantity::count, help_heading = "Limits")]
    max_cells: Option<u64>,
    /// The most text to write for one pattern [default: 512M]
    #[arg(long, value_name = "SIZE", value_parser = quantity::size, help_heading = "Limits")]
    max_output: Option<u64>,
    /// Every file that has been read with these flags, or with a copy of them.
    #[arg(skip)]
    opened: OpenedFiles,
}

impl SourceArgs {
    pub fn options(&self, engine: &EngineArgs) -> SourceOptions {
        let mut options = for_lookups(self.rules.clone(), self.library.clone());
        (options.pick, options.density) = (self.pattern.clone(), Some(self.density));
        (options.seed, options.count) = (self.seed, self.count);
        let read = &mut options.read;
        (read.format, read.rule, read.limits) = (self.from, self.rule.clone(), self.limits());
        (read.opened, read.engine) = (self.opened.clone(), engine.options());
        read.photo_width = self.width;
        options
    }

    pub fn sources(&self, engine: &EngineArgs) -> Sources {
        Sources::new(self.options(engine))
    }

    /// The options for an output that must not lose what was read with these flags.
    pub fn store_options(&self, engine: &EngineArgs) -> StoreOptions {
        let mut options = store_options();
        (options.sources, options.write.limits) = (self.opened.clone(), self.limits());
        options.write.engine = engine.options();
        options
    }

    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.max_input = self.max_input.unwrap_or(limits.max_input);
        limits.max_cells = self.max_cells.unwrap_or(limits.max_cells);
        limits.max_output = self.max_output.unwrap_or(limits.max_output);
        limits
    }
}

/// The options of a command that reads no patterns, and only looks up rules and names.
pub fn for_lookups(rules: Vec<PathBuf>, libraries: Vec<PathBuf>) -> SourceOptions {
    let mut options = SourceOptions::default();
    (options.read.rule_folders, options.libraries) = (rules, libraries);
    options.on_warning = Some(message::warning);
    options.on_skip =
        Some(|failure| message::note(format!("skipped in the search for names: {failure}")));
    options
}

pub fn folder(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text))
        .filter(|path| path.is_dir())
        .ok_or("expected a folder that holds rule files")
}

pub fn density(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let share = number.parse().ok().map(|number: f64| number / whole);
    share
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a share from 0 to 1, or from 0% to 100%")
}
