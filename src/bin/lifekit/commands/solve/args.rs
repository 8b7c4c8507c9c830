//! The flags of `lifekit solve`, and the question that they ask.

use std::ffi::OsString;
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

use lifekit::Failure;
use lifekit::solve::{Cycle, Question, Symmetry};
use lifekit::source::{Item, Sources};

use crate::args::{EXAMPLES_FIRST, EngineArgs, OutputArgs, SourceArgs, places, quantity};
use crate::input;
use crate::process::message;

const EXAMPLES: &str = "\
Examples:
  lifekit solve --box 16x5 --period 3 --move 0,1       a c/3 spaceship
  lifekit solve --box 13x13 --period 3 --symmetry D8   a symmetric oscillator
  lifekit solve --box 5x5 --solutions all -o all.png   every still life that fits
  lifekit solve partial.cells --smallest               fill in the ? cells of a still life
  lifekit solve --parent gosper -o parent.rle          what it could have come from

The exit status is 0 if a solution is found, 1 if it is proved that there is none, and 2 for trouble
or if the time runs out before either.";

#[derive(clap::Args)]
#[command(help_template = EXAMPLES_FIRST, after_help = EXAMPLES)]
#[command(override_usage = "lifekit solve [OPTIONS] <TEMPLATE | --box WxH | --parent SOURCE>")]
#[command(group = clap::ArgGroup::new("question").required(true).args(["template", "size", "parent"]))]
#[command(mut_arg("margin", |arg| arg.long("picture-margin")))]
pub struct Args {
    /// RLE or plaintext in which ? is a cell to fill in
    template: Option<OsString>,
    /// Find a pattern that stays within so many columns and rows for a whole period
    #[arg(long = "box", value_name = "WxH", value_parser = places::size)]
    size: Option<(u64, u64)>,
    /// Its exact period [default: 1]
    #[arg(long, value_name = "P", value_parser = quantity::positive_count, conflicts_with = "parent")]
    period: Option<NonZeroU64>,
    /// How far it moves to the right and down in one period [default: 0,0]
    #[arg(long = "move", value_name = "DX,DY", value_parser = places::point)]
    #[arg(allow_hyphen_values = true, conflicts_with = "parent")]
    displacement: Option<(i64, i64)>,
    /// Its symmetry: C2, C4, D2_+, D2_x, D4_+, D4_x or D8
    #[arg(long, value_name = "S", conflicts_with = "parent")]
    symmetry: Option<Symmetry>,
    /// Find a pattern that becomes exactly this one
    #[arg(long, value_name = "SOURCE")]
    parent: Option<OsString>,
    /// After how many generations it does [default: 1]
    #[arg(short, long, value_name = "N", value_parser = quantity::positive_count)]
    #[arg(conflicts_with_all = ["template", "size"])]
    generations: Option<NonZeroU64>,
    /// How far it may reach beyond the source's box [default: 2]
    #[arg(long = "margin", value_name = "M", value_parser = quantity::count)]
    #[arg(conflicts_with_all = ["template", "size"])]
    parent_margin: Option<u64>,
    /// How many different solutions to give, or all
    #[arg(long, value_name = "N", default_value = "1", value_parser = solutions)]
    pub solutions: Solutions,
    /// Give only what has the fewest cells, and prove that nothing has fewer
    #[arg(long)]
    pub smallest: bool,
    /// Stop after this long, such as 90s, 10m or 2h
    #[arg(long, value_name = "TIME", value_parser = quantity::duration)]
    pub time: Option<Duration>,
    /// Print the outcome and the solutions as one JSON object
    #[arg(long)]
    pub json: bool,
    /// Write the solutions to this file, library or folder/
    #[arg(short, long)]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub writing: OutputArgs,
    #[command(flatten)]
    pub reading: SourceArgs,
    #[command(flatten)]
    pub engine: EngineArgs,
}

/// At most so many, or all.
#[derive(Clone, Copy)]
pub struct Solutions(pub Option<NonZeroU64>);

fn solutions(text: &str) -> Result<Solutions, &'static str> {
    if text.eq_ignore_ascii_case("all") {
        return Ok(Solutions(None));
    }
    let count =
        quantity::positive_count(text).map_err(|_| "expected a number from 1 up, or all")?;
    Ok(Solutions(Some(count)))
}

impl Args {
    pub fn asks_for_parent(&self) -> bool {
        self.parent.is_some()
    }

    /// The question, and the source that it is about if there is one.
    pub fn question(&self, sources: &Sources) -> anyhow::Result<(Question, Option<Item>)> {
        let cycle = Cycle {
            period: self.period.map_or(1, NonZeroU64::get),
            displacement: self.displacement.unwrap_or_default(),
            symmetry: self.symmetry.unwrap_or_default(),
        };
        let (question, item) = if let Some(word) = &self.parent {
            let child = input::one(sources, Some(word), self.reading.pattern.as_deref(), "")?;
            let generations = self.generations.map_or(1, NonZeroU64::get);
            (Question::parent(&child.pattern, generations, self.parent_margin.unwrap_or(2)), child)
        } else if let Some(word) = &self.template {
            let (item, template) = sources.template(word)?;
            item.warn(message::warning);
            if template.unknown.is_empty() {
                message::warn(
                    &item.label(),
                    "it has no ? to fill in; for its parent, use --parent",
                );
            }
            (Question::completion(&template, cycle), item)
        } else {
            let rule = sources.rule().cloned().unwrap_or_default();
            return Ok((Question::in_box(self.size.unwrap_or_default(), &rule, cycle)?, None));
        };
        Ok((question.map_err(|error| Failure::new(item.label(), error))?, Some(item)))
    }
}
