//! The flags that say how sources are read.

use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use lifekit::{Format, Limits, OpenedFiles, ReadOptions, Rule};

use super::quantity;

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
    #[arg(value_parser = PossibleValuesParser::new(Format::ALL.iter().chain(Format::READ_ONLY).map(|format| format.name())).try_map(|name| name.parse::<Format>()))]
    from: Option<Format>,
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

impl Default for SourceArgs {
    fn default() -> SourceArgs {
        let (pattern, rule, rules, from, library, seed, count, opened) = Default::default();
        let (density, [max_input, max_cells, max_output]) = (0.5, [None; 3]);
        SourceArgs {
            pattern,
            rule,
            rules,
            from,
            library,
            density,
            seed,
            count,
            max_input,
            max_cells,
            max_output,
            opened,
        }
    }
}

impl SourceArgs {
    /// For a command that reads no patterns, and only looks up rules and names.
    pub fn for_lookups(rules: Vec<PathBuf>, library: Vec<PathBuf>) -> SourceArgs {
        SourceArgs { rules, library, ..SourceArgs::default() }
    }

    /// The same for another source: without the flags that were about the first.
    pub fn for_another_source(&self) -> SourceArgs {
        SourceArgs { pattern: None, rule: None, from: None, count: None, ..self.clone() }
    }

    /// The same without `-p`.
    pub fn without_pick(&self) -> SourceArgs {
        SourceArgs { pattern: None, ..self.clone() }
    }

    pub fn read_options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        (options.format, options.rule, options.limits) =
            (self.from, self.rule.clone(), self.limits());
        (options.rule_folders, options.opened) = (self.rule_folders(), self.opened.clone());
        options
    }

    pub fn rule_folders(&self) -> Vec<PathBuf> {
        self.rules.iter().cloned().chain(paths_in("LIFEKIT_RULES")).collect()
    }

    /// The libraries of `--library`, and then those of `LIFEKIT_PATH`.
    pub fn all_libraries(&self) -> Vec<PathBuf> {
        self.library.iter().cloned().chain(paths_in("LIFEKIT_PATH")).collect()
    }

    /// `--rule`, for a pattern that has no file. Its rule file may be in the current folder.
    pub fn rule(&self) -> Option<Rule> {
        self.rule.as_ref().map(|rule| self.look_up(rule))
    }

    pub fn look_up(&self, rule: &Rule) -> Rule {
        let mut options = self.read_options();
        options.folder = Some(PathBuf::new());
        // Spelling it anew forgets a search that failed in other folders.
        let is_found = rule.check_runnable().is_ok();
        options.look_up(&if is_found { rule.clone() } else { Rule::new(rule.as_str()) })
    }

    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.max_input = self.max_input.unwrap_or(limits.max_input);
        limits.max_cells = self.max_cells.unwrap_or(limits.max_cells);
        limits.max_output = self.max_output.unwrap_or(limits.max_output);
        limits
    }
}

/// The paths of an environment variable that is a list like `PATH`.
fn paths_in(variable: &str) -> Vec<PathBuf> {
    let list = std::env::var_os(variable).unwrap_or_default();
    std::env::split_paths(&list).filter(|path| !path.as_os_str().is_empty()).collect()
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
