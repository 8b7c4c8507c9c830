//! `lifekit convert`: patterns from one format into another.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use lifekit::Format;

use super::destination::{self, Destination, OutputArgs, Unwritten};
use super::message::Usage;
use super::source::{SourceArgs, Sources};

const EXAMPLES: &str = "\
Examples:
  lifekit convert x.rle x.toml                 the extension picks the format
  lifekit convert gosper --to cells            to standard output
  lifekit convert collection/ -o all.toml      many files into one library
  lifekit convert all.toml -o out/ --to mc     a library into a folder";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(
    override_usage = "lifekit convert [OPTIONS] SOURCE [OUTPUT]\n       lifekit convert [OPTIONS] SOURCE... -o OUTPUT"
)]
pub struct Args {
    /// A source and perhaps an output; with -o, any number of sources
    #[arg(value_name = "SOURCE", required_unless_present = "pattern")]
    paths: Vec<OsString>,
    /// Write every pattern to this library, folder/, file, or - for standard output
    #[arg(short, long)]
    output: Option<PathBuf>,
    #[command(flatten)]
    writing: OutputArgs,
    #[command(flatten)]
    reading: SourceArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (inputs, output) = match (&args.output, &args.paths[..]) {
        (Some(output), inputs) => (inputs, Some(output.as_path())),
        (None, [_, output]) => (&args.paths[..1], Some(Path::new(output))),
        (None, inputs @ ([] | [_])) => (inputs, None),
        (None, _) => return Err(Usage("several sources need an output with -o".into()).into()),
    };
    let sources = Sources::new(&args.reading);
    let mut destination = Destination::new(output, &args.writing, args.reading.limits(), inputs)?;
    if args.output.is_none() {
        destination.check_extension()?;
    }
    let mut status = ExitCode::SUCCESS;
    if converts_all(&args, output, destination.format()) {
        for item in sources.all(inputs) {
            let written = item.map_err(Unwritten::Skipped).and_then(|item| {
                item.warn();
                destination.write(&item)
            });
            super::interrupt::check()?;
            match written {
                Ok(()) => {}
                Err(Unwritten::Skipped(failure)) => {
                    failure.report();
                    status = ExitCode::FAILURE;
                }
                Err(fatal) => return Err(fatal.into()),
            }
        }
    } else {
        destination.write(
            &sources.one_of(inputs.first().map(OsString::as_os_str), " (-o writes them all)")?,
        )?;
    }
    destination.finish()?;
    Ok(status)
}

/// Whether the command line asks for a collection. `convert SOURCE OUTPUT` is otherwise about one
/// pattern, since most programs read only the first of a file.
fn converts_all(args: &Args, output: Option<&Path>, format: Format) -> bool {
    let streams = args.paths.first().is_some_and(|source| source == "-")
        || args.writing.one_line
        || args.reading.count.is_some();
    args.output.is_some()
        || output.is_some_and(destination::is_folder)
        || matches!(format, Format::Toml | Format::Apgcode)
        || streams && format.holds_many()
}
