//! `lifekit diff`: whether two patterns are the same, and how they differ.

mod overlay;
mod steps;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use lifekit::report::Difference;
use lifekit::source::Item;
use lifekit::store::OutputFile;
use lifekit::{
    Caveat, CompareOptions, Comparison, Error, Failure, Overlay, PictureFormat, compare,
};

use crate::args::{
    EXAMPLES_FIRST, IdentifyArgs, SourceArgs, StillArgs, picture_format_for, store_options,
};
use crate::input;
use crate::output::{Output, layers, records, stdout};
use crate::process::message::{self, Usage};
use crate::process::progress;
use crate::process::words::{findings, grouped, safe};

const EXAMPLES: &str = "\
Exit status:
  0 if they are identical or, without --exact, the same but for position, orientation or phase;
  1 if they are different; 2 for any trouble.

Examples:
  lifekit diff old.rle new.rle
  lifekit diff found.rle lwss                  is it the one in the catalogue?
  lifekit diff x.rle x.mc --exact              did a conversion keep every cell in place?
  lifekit diff old.rle new.rle -o diff.png";

#[derive(clap::Args)]
#[command(help_template = EXAMPLES_FIRST, after_help = EXAMPLES)]
pub struct Args {
    /// A file, - for standard input, a name, an apgcode, RLE or soup:WxH
    a: OsString,
    /// Likewise
    b: OsString,
    /// Count them as the same only if they are identical: the same cells in place, under one rule
    #[arg(long)]
    exact: bool,
    /// Print the verdict as JSON
    #[arg(long)]
    json: bool,
    /// Draw the difference into this .png, .svg or .gif
    #[arg(short, long)]
    output: Option<PathBuf>,
    #[command(flatten)]
    picture: StillArgs,
    #[command(flatten)]
    reading: SourceArgs,
    #[command(flatten)]
    identify: IdentifyArgs,
}

pub fn run(args: Args) -> ExitCode {
    args.identify.engine.enforce_memory();
    diff(&args).unwrap_or_else(|error| message::conclude(error, ExitCode::from(2)))
}

fn diff(args: &Args) -> anyhow::Result<ExitCode> {
    if args.a == "-" && args.b == "-" {
        return Err(Usage("only one source can be standard input".into()).into());
    }
    args.picture.check(args.output.is_some(), false)?;
    let picture = args.output.as_deref().map(picture_file).transpose()?;
    let sources = args.reading.sources(&args.identify.engine);
    let one = |source| input::one(&sources, Some(source), args.reading.pattern.as_deref(), "");
    let (a, b) = (one(&args.a)?, one(&args.b)?);

    let mut options = CompareOptions::default();
    (options.same_phase, options.identify) = (args.exact, args.identify.options());
    let comparison = compare(&a.pattern, &b.pattern, &options, progress::of_search(&a.label()));
    let comparison = comparison.map_err(|error| a.failure(error))?;
    let is_different = matches!(comparison, Comparison::Different(_));
    let overlay = match is_different || picture.is_some() {
        true => Overlay::new(&a.pattern, &b.pattern, is_different && !args.exact)?,
        false => None,
    };

    if let Some((path, format)) = picture {
        let drawn = draw(path, format, overlay.as_ref(), args, &a);
        drawn.map_err(|error| Failure::new(path.display(), error))?;
    }
    let (mut out, overlay) = (stdout(), overlay.as_ref());
    let printed = if args.json {
        let remark = remark([&a, &b], &comparison);
        let record =
            Difference::new([&a.source, &b.source], &comparison, overlay, remark.as_deref());
        records::write_json(&mut out, &record)
    } else {
        write_text(&mut out, [&a, &b], &comparison, overlay)
    };
    match printed.and_then(|()| out.flush()) {
        // A reader that has seen enough does not change the verdict.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => {
            let passes = comparison == Comparison::Identical || !is_different && !args.exact;
            Ok(ExitCode::from(u8::from(!passes)))
        }
    }
}

fn picture_file(path: &Path) -> anyhow::Result<(&Path, PictureFormat)> {
    let format = picture_format_for(path).ok_or(Usage("-o needs a .png, .svg or .gif".into()))?;
    OutputFile::check(path, &store_options())
        .map_err(|error| Failure::new(path.display(), error))?;
    Ok((path, format))
}

/// What there is to say of different patterns besides their cells.
fn remark([a, b]: [&Item; 2], comparison: &Comparison) -> Option<String> {
    let Comparison::Different(Some(caveat)) = comparison else { return None };
    let (a, b) = (&a.pattern, &b.pattern);
    let cells = if a.cells == b.cells { "The cells are identical. " } else { "" };
    let reason = match caveat {
        Caveat::Rules => {
            format!("A is under {} and B under {}; --rule compares them under one.", a.rule, b.rule)
        }
        Caveat::Parity => "One generation is even and one odd, which matters under B0.".into(),
        Caveat::SamePhase => "Other phases were not tried, because of --exact.".into(),
        Caveat::Unrunnable => format!("Only positions were tried: {} cannot be run.", a.rule),
        Caveat::Unknown(identity) => format!("A has no known phases {}.", findings(identity)),
        _ => return None,
    };
    Some(format!("{cells}{reason}"))
}

fn draw(
    path: &Path,
    format: PictureFormat,
    overlay: Option<&Overlay>,
    args: &Args,
    a: &Item,
) -> lifekit::Result<()> {
    let too_many = || Error::Invalid("there are too many cells to lay over each other".into());
    let cells = &overlay.ok_or_else(too_many)?.cells;
    let colours = overlay::LAYERS.iter().map(|layer| layer.colour).collect();
    layers::draw(
        (path, format),
        (cells, &a.pattern.rule, colours),
        &args.picture,
        &args.reading.store_options(&args.identify.engine),
        &a.label(),
    )
}

fn write_text(
    out: &mut Output,
    items: [&Item; 2],
    comparison: &Comparison,
    overlay: Option<&Overlay>,
) -> io::Result<()> {
    match comparison {
        Comparison::Identical => return writeln!(out, "identical"),
        Comparison::Same(relation) => return steps::write(out, *relation),
        Comparison::Different(_) => writeln!(out, "different")?,
    }
    if let Some(remark) = remark(items, comparison) {
        writeln!(out, "  {}", safe(&remark))?;
    }
    match overlay {
        Some(overlay) => overlay::write(out, overlay, message::wants_colour(&io::stdout())),
        None => {
            let [a, b] = items.map(|item| grouped(item.pattern.cells.population()));
            writeln!(out, "  A has {a} cells and B has {b}, too many for a picture.")
        }
    }
}
