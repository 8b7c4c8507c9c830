//! The flags that say how patterns are written.

use super::picture::PictureArgs;
use super::target::Target;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// The format to write [default: by the output's extension, or rle]
    #[arg(short, long, value_name = "FORMAT", ignore_case = true)]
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
