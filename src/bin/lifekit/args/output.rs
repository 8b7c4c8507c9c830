//! The flags that say how patterns are written.

use std::io::{self, IsTerminal};
use std::path::Path;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use lifekit::store::{Destination, StoreOptions, Target, is_folder};
use lifekit::{Format, PictureFormat};

use super::picture::PictureArgs;
use crate::output::Console;
use crate::process::message::{self, Usage};
use crate::process::{emergency, interrupt};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// The format to write [default: by the output's extension, or rle]
    #[arg(short, long, value_name = "FORMAT", ignore_case = true, value_parser = target_parser())]
    pub to: Option<Target>,
    /// Keep the blank margin that the source's header or rows declare
    #[arg(long)]
    pub frame: bool,
    /// Write each RLE on one line, with a header only if its rule is not Life. Golly needs such a
    /// header on a line of its own
    #[arg(long)]
    pub one_line: bool,
    /// Add to a library, keeping what it holds
    #[arg(long, conflicts_with = "force")]
    pub append: bool,
    /// Overwrite a source or a library although patterns in it would be lost, or a file whose
    /// extension is not --to's
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub picture: PictureArgs,
}

fn target_parser() -> impl TypedValueParser<Value = Target> {
    let named = |name: String| Target::all().find(|it| it.name().eq_ignore_ascii_case(&name));
    PossibleValuesParser::new(Target::all().map(Target::name))
        .try_map(move |name| named(name).ok_or("no such format"))
}

impl OutputArgs {
    /// Checks the flags against the output, which is standard output if there is no path or it is `-`.
    pub fn destination(
        &self,
        path: Option<&Path>,
        mut options: StoreOptions,
    ) -> Result<Destination, Usage> {
        let path = path.filter(|path| *path != Path::new("-"));
        let target = match (self.to, path.filter(|path| !is_folder(path))) {
            (Some(target), _) => target,
            (None, Some(file)) => {
                Target::of(file).map_err(|it| Usage(format!("{it}; choose a format with --to")))?
            }
            (None, None) => Target::Text(Format::Rle),
        };
        if self.append && (target != Target::LIBRARY || path.is_none()) {
            return Err(Usage("--append needs a TOML library as the output".into()));
        }
        if self.one_line && target != Target::Text(Format::Rle) {
            return Err(Usage(format!("--one-line goes with rle, not {target}")));
        }
        let is_binary = matches!(target, Target::Picture(format) if format != PictureFormat::Svg);
        if is_binary && path.is_none() && io::stdout().is_terminal() {
            return Err(Usage(format!("a terminal cannot show {target}; name a file, or pipe it")));
        }
        options.write.frame |= self.frame;
        (options.write.one_line, options.append, options.force) =
            (self.one_line, self.append, self.force);
        (options.picture, options.area) =
            (self.picture.options(options.write.limits), self.picture.still.area);
        Ok(match path {
            Some(path) => Destination::new(path, target, &options),
            None => Destination::of_stream(Console::for_data(), "<stdout>", target, &options),
        })
    }
}

/// The options with which the program saves anything: a signal leaves no temporary file behind.
pub fn store_options() -> StoreOptions {
    let mut options = StoreOptions::default();
    options.on_warning = Some(message::warning);
    options.write.engine.cancel = interrupt::cancel();
    options.on_temporary = Some(|path| {
        interrupt::catch();
        emergency::remove_first(path);
    });
    options
}

pub fn picture_format_for(path: &Path) -> Option<PictureFormat> {
    if let Ok(Target::Picture(format)) = Target::of(path) { Some(format) } else { None }
}
