//! `lifekit diff`: whether two patterns are the same, and how they differ.

mod overlay;
mod relation;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::anyhow;
use lifekit::{Kind, Rule};
use serde_json::json;

use super::destination;
use super::drawing::StillArgs;
use super::search::{self, SearchArgs};
use super::source::{Item, SourceArgs, Sources};
use super::{geometry, summary};
use crate::host::interrupt;
use crate::host::message::{self, Failure, Usage, safe};
use crate::host::output::Output;
use crate::host::quantity::grouped;
use overlay::{LAYERS, Overlay};
use relation::Relation;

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
#[command(after_help = EXAMPLES)]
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
    search: SearchArgs,
}

enum Verdict {
    Identical,
    Same(Relation),
    /// With whatever there is to say besides the cells.
    Different(Option<String>),
}

pub fn run(args: Args) -> ExitCode {
    compare(&args).unwrap_or_else(|error| message::conclude(&error, ExitCode::from(2)))
}

fn compare(args: &Args) -> anyhow::Result<ExitCode> {
    if args.a == "-" && args.b == "-" {
        return Err(Usage("only one source can be standard input".into()).into());
    }
    args.picture.check(args.output.is_some(), false)?;
    let picture = args.output.as_deref().map(|path| {
        let format = destination::picture_format_for(path);
        format.map(|format| (path, format)).ok_or(Usage("-o needs a .png, .svg or .gif".into()))
    });
    let picture = picture.transpose()?;
    let sources = Sources::new(&args.reading);
    let [a, b] = [sources.one(Some(&args.a))?, sources.one(Some(&args.b))?].map(|mut item| {
        item.pattern.frame = None;
        item
    });

    let verdict = judge(&a, &b, args)?;
    let is_different = matches!(verdict, Verdict::Different(_));
    let may_move = is_different && !args.exact && geometry::is_uniform(&a.pattern.rule);
    let overlay = match is_different || picture.is_some() {
        true => Overlay::new(&a.pattern.cells, &b.pattern.cells, may_move)?,
        false => None,
    };
    if let Some((path, format)) = picture {
        let drawn = draw(path, format, overlay.as_ref(), &args.picture, &a);
        drawn.map_err(|error| Failure::new(path.display(), error))?;
    }
    let mut out = Output::stdout();
    let printed = match args.json {
        true => write_json(&mut out, [&a, &b], &verdict, overlay.as_ref()),
        false => write_text(&mut out, [&a, &b], &verdict, overlay.as_ref()),
    };
    match printed.and_then(|()| out.finish()) {
        // A reader that has seen enough does not change the verdict.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => {
            let passes = matches!(verdict, Verdict::Identical) || !is_different && !args.exact;
            Ok(ExitCode::from(u8::from(!passes)))
        }
    }
}

fn judge(a: &Item, b: &Item, args: &Args) -> anyhow::Result<Verdict> {
    const PARITY: &str = "One generation is even and one odd, which matters under B0.";
    let (rule, other_rule) = (&a.pattern.rule, &b.pattern.rule);
    let has_same_cells = a.pattern.cells == b.pattern.cells;
    let different = |remark: &str| {
        let cells = if has_same_cells { "The cells are identical. " } else { "" };
        Ok(Verdict::Different(Some(format!("{cells}{remark}"))))
    };
    if rule != other_rule {
        let advice = "--rule compares them under one";
        return different(&format!("A is under {rule} and B under {other_rule}; {advice}."));
    }
    match relation::in_place(&a.pattern, &b.pattern).map_err(|error| a.failure(error))? {
        Some(relation) if relation == Relation::default() => return Ok(Verdict::Identical),
        Some(relation) => return Ok(Verdict::Same(relation)),
        None => {}
    }
    let identity = match (args.exact, rule.check_runnable()) {
        (true, _) if has_same_cells => return different(PARITY),
        (true, _) => return different("Other phases were not tried, because of --exact."),
        (_, Err(_)) => {
            return different(&format!("Only positions were tried: {rule} cannot be run."));
        }
        _ => args.search.identify(a)?,
    };
    match relation::by_phase(a, b, &identity, &args.search)? {
        Some(relation) => Ok(Verdict::Same(relation)),
        None if has_same_cells => different(PARITY),
        None if identity.kind == Kind::Unknown => {
            different(&format!("A has no known phases {}.", search::findings(&identity)))
        }
        None => Ok(Verdict::Different(None)),
    }
}

fn draw(
    path: &Path,
    format: lifekit::PictureFormat,
    overlay: Option<&Overlay>,
    args: &StillArgs,
    a: &Item,
) -> anyhow::Result<()> {
    let cells =
        &overlay.ok_or_else(|| anyhow!("there are too many cells to lay over each other"))?.cells;
    let (mut item, mut options) = (a.clone(), args.options());
    (item.pattern.rule, item.pattern.metadata.name) = (Rule::life(), None);
    options.colours = LAYERS.iter().map(|layer| layer.colour).collect();
    interrupt::catch();
    let mut output = Output::create(path)?;
    args.picture(&item, cells.bounds().unwrap_or_default(), options).write(
        &mut output,
        format,
        cells,
    )?;
    Ok(output.finish()?)
}

fn write_text(
    out: &mut Output,
    [a, b]: [&Item; 2],
    verdict: &Verdict,
    overlay: Option<&Overlay>,
) -> io::Result<()> {
    match verdict {
        Verdict::Identical => writeln!(out, "identical"),
        Verdict::Same(relation) => {
            let (from, to) = if relation.is_reversed { ("B", "A") } else { ("A", "B") };
            writeln!(out, "the same but for {}", listed(&relation.aspects()))?;
            writeln!(out, "  {to} is {from} {}", relation.steps().join(", then "))?;
            relation.command(from).map_or(Ok(()), |command| writeln!(out, "  {command}"))
        }
        Verdict::Different(remark) => {
            writeln!(out, "different")?;
            if let Some(remark) = remark {
                writeln!(out, "  {}", safe(remark))?;
            }
            match overlay {
                Some(overlay) => overlay.write(out, message::wants_colour(&io::stdout())),
                None => {
                    let [a, b] = [a, b].map(|item| grouped(item.pattern.cells.population()));
                    writeln!(out, "  A has {a} cells and B has {b}, too many for a picture.")
                }
            }
        }
    }
}

fn listed(words: &[&str]) -> String {
    match words {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => words.concat(),
    }
}

fn write_json(
    out: &mut Output,
    [a, b]: [&Item; 2],
    verdict: &Verdict,
    overlay: Option<&Overlay>,
) -> io::Result<()> {
    let mut line = match verdict {
        Verdict::Identical => json!({ "verdict": "identical" }),
        Verdict::Same(relation) => {
            let ((rotate, flip), (dx, dy)) = (relation.turn(), relation.shift);
            json!({
                "verdict": "same",
                "but_for": relation.aspects(),
                "from": if relation.is_reversed { "b" } else { "a" },
                "generations": relation.generations,
                "rotate": rotate,
                "flip": flip,
                "translate": (!relation.is_hexagonal_turn).then_some([dx, dy]),
            })
        }
        Verdict::Different(remark) => {
            let count = |layer: usize| overlay.map(|overlay| overlay.counts[layer]);
            json!({
                "verdict": "different",
                "remark": remark,
                "only_a": count(0),
                "only_b": count(1),
                "other_state": count(2),
                "both": count(3),
                "b_moved_by": overlay.map(|overlay| overlay.shift).filter(|&shift| shift != (0, 0)),
            })
        }
    };
    (line["a"], line["b"]) = (json!(a.source), json!(b.source));
    if let Some(keys) = line.as_object_mut() {
        keys.retain(|_, value| !value.is_null());
    }
    summary::write_line(out, &line)
}
