//! Where and how a source is put: the part after the `@` of `glider@10,20,r90,fx,g3`.

use std::ffi::OsStr;
use std::fmt;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::Path;

use nom::bytes::complete::tag;
use nom::character::complete::{i64 as integer, space0};
use nom::combinator::{all_consuming, opt};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use crate::analysis::{CompareOptions, Comparison, IdentifyOptions, Names, compare, identify};
use crate::engine::{EngineOptions, Universe};
use crate::error::{Error, Result, Warning};
use crate::format::{Format, WriteOptions};
use crate::geometry::{Orientation, Rect, Shift};
use crate::pattern::Pattern;
use crate::writer::Writer;

/// One way to put a source: it is turned, its top left corner is put in place, and it runs alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Placement {
    pub corner: Shift,
    pub orientation: Orientation,
    /// Backward, if it is negative.
    pub generations: i64,
}

impl fmt::Display for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "@{},{}", self.corner.0, self.corner.1)?;
        let (rotation, flip) = self.orientation.rotation_and_flip();
        rotation.map_or(Ok(()), |degrees| write!(f, ",r{degrees}"))?;
        flip.map_or(Ok(()), |axis| write!(f, ",f{axis}"))?;
        if self.generations == 0 { Ok(()) } else { write!(f, ",g{}", self.generations) }
    }
}

impl Placement {
    /// Turns and moves the patterns of one source, which keep their places among each other.
    pub(super) fn put(self, patterns: &mut [Pattern]) -> Result<Vec<Warning>> {
        let (orientation, mut warnings) = (self.orientation, Vec::new());
        for pattern in patterns.iter_mut() {
            pattern.cells = pattern.cells.oriented(orientation)?;
            pattern.frame = Rect::around([pattern.frame]).map(|frame| orientation.area(frame));
        }
        let has_extent = |pattern: &&Pattern| !pattern.cells.is_empty() || pattern.frame.is_some();
        let whole = Rect::around(patterns.iter().filter(has_extent).map(|it| Some(it.extent())));
        let shift = whole.unwrap_or_default().shift_to(self.corner.0, self.corner.1)?;
        for pattern in patterns {
            pattern.translate(shift)?;
            pattern.floating = false;
            let is_allowed = orientation.is_symmetry_of(&pattern.rule.unbounded());
            warnings.extend((!is_allowed).then(|| pattern.warning_of_turn(orientation)));
            warnings.extend(pattern.warning_of_moves(&[shift]));
            warnings.extend(pattern.fit_to_grid()?);
        }
        Ok(warnings)
    }
}

/// Runs a pattern forward or backward. Its count of generations changes only as far as B0 needs.
pub(super) fn run(
    pattern: &mut Pattern,
    generations: i64,
    engine: &EngineOptions,
) -> Result<Vec<Warning>> {
    let (count, mut warnings) = (pattern.generation, Vec::new());
    if generations < 0 {
        warnings =
            pattern.rewind(generations.unsigned_abs(), engine, |_| ControlFlow::Continue(()))?;
    } else if generations > 0 {
        let mut universe = Universe::with_options(pattern, engine)?;
        universe.advance(generations as u64)?;
        (pattern.cells, pattern.metadata.claims) = (universe.cells()?, Default::default());
    }
    pattern.generation = count ^ (generations as u64 & u64::from(pattern.rule.alternates()));
    Ok(warnings)
}

/// All the placements that the text after an `@` stands for.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Choices {
    pub x: RangeInclusive<i64>,
    pub y: RangeInclusive<i64>,
    /// `None` stands for each different one.
    pub orientation: Option<Orientation>,
    pub generations: RangeInclusive<i64>,
}

/// The source in a word, and the text after its `@`, if that starts like a place. A file of that
/// very name has none.
pub(super) fn split(word: &OsStr) -> Option<(&str, &str)> {
    let (source, place) = word.to_str()?.rsplit_once('@')?;
    let x = place.split(',').next()?.trim();
    let is_like_x = x.contains(|c: char| c.is_ascii_digit())
        && x.chars().all(|c| c.is_ascii_digit() || "+-. ".contains(c));
    let is_step = matches!(x, "r90" | "r180" | "r270" | "fx" | "fy" | "any");
    ((is_like_x || is_step) && !place.contains('\n') && Path::new(word).symlink_metadata().is_err())
        .then_some((source, place))
}

/// Whether a word is a source with a place, such as `block@6,8`.
pub fn is_placed(word: &OsStr) -> bool {
    split(word).is_some()
}

impl Choices {
    pub(super) fn parse(text: &str) -> Result<Choices> {
        let text = text.to_lowercase();
        let fields: Vec<&str> = text.split(',').map(str::trim).collect();
        let [x, y, steps @ ..] = &fields[..] else {
            return Err(Error::Invalid(
                "a place starts with both X and Y, as in glider@10,-4,r90".into(),
            ));
        };
        let (mut rotation, mut flips, mut any, mut generations) = (None, [None; 2], None, None);
        for &step in steps {
            let is_repeated = match step {
                "r0" => rotation.replace(Orientation::Identity).is_some(),
                "r90" => rotation.replace(Orientation::Rotate90).is_some(),
                "r180" => rotation.replace(Orientation::Rotate180).is_some(),
                "r270" => rotation.replace(Orientation::Rotate270).is_some(),
                "fx" => flips[0].replace(Orientation::FlipX).is_some(),
                "fy" => flips[1].replace(Orientation::FlipY).is_some(),
                "any" => any.replace(()).is_some(),
                _ => match step.strip_prefix('g') {
                    Some(count) => generations.replace(range(count)?).is_some(),
                    None => {
                        let steps = "r90, r180, r270, fx, fy, gN or any";
                        return Err(Error::Invalid(format!("expected {steps}, not \"{step}\"")));
                    }
                },
            };
            if is_repeated {
                return Err(Error::Invalid(format!("{step} is a second step of its kind")));
            }
        }
        let turn = [rotation, flips[0], flips[1]].into_iter().flatten().reduce(Orientation::then);
        if any.and(turn).is_some() {
            return Err(Error::Invalid(
                "any stands for every turn and flip, so it goes with none".into(),
            ));
        }
        Ok(Choices {
            x: range(x)?,
            y: range(y)?,
            orientation: any.is_none().then(|| turn.unwrap_or_default()),
            generations: generations.unwrap_or(0..=0),
        })
    }
}

/// A number, or `A..B` with both ends in either order.
fn range(text: &str) -> Result<RangeInclusive<i64>> {
    let last = preceded((space0, tag(".."), space0), integer);
    let parsed: IResult<&str, _> = all_consuming((integer, opt(last))).parse(text);
    let (_, (first, last)) = parsed.map_err(|_| {
        Error::Invalid(format!("expected a whole number or a range such as -5..5, not \"{text}\""))
    })?;
    let last = last.unwrap_or(first);
    Ok(first.min(last)..=first.max(last))
}

/// Text as one word for a POSIX shell.
pub fn shell_word(text: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_+-:/,.@".contains(c);
    if text.chars().all(is_plain) {
        text.into()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// The source that gives just these cells in their place: a name with its steps if it has one, and
/// otherwise RLE. It is quoted for a shell.
///
/// ```
/// use lifekit::source::{Sources, spell_placement};
/// use lifekit::{Catalog, Names};
///
/// let eater = Sources::default().one("eater 1@30,18,r90")?.pattern;
/// let names = Names::new(Catalog::builtin().patterns());
/// assert_eq!(spell_placement(&eater, &names, &Default::default())?, "'Eater 1@30,18,r90'");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If the pattern is too large to write.
pub fn spell_placement(pattern: &Pattern, names: &Names, engine: &EngineOptions) -> Result<String> {
    if let Some((name, placement)) = named_placement(pattern, names, engine) {
        return Ok(shell_word(&format!("{name}{placement}")));
    }
    let (mut rle, Rect { x, y, .. }) = (Vec::new(), pattern.cells.bounds().unwrap_or_default());
    let options = WriteOptions { one_line: true, ..WriteOptions::default() };
    let mut writer = Writer::new(&mut rle, Format::Rle, &options);
    writer.write(&pattern.with_cells(pattern.cells.at_origin()?))?;
    drop(writer);
    let placement = Placement { corner: (x, y), ..Placement::default() };
    Ok(shell_word(&format!("{}{placement}", String::from_utf8_lossy(&rle).trim_end())))
}

fn named_placement<'a>(
    pattern: &Pattern,
    names: &Names<'a>,
    engine: &EngineOptions,
) -> Option<(&'a str, Placement)> {
    let options = IdentifyOptions { engine: engine.clone(), ..IdentifyOptions::default() };
    let name = names.of_identity(&identify(pattern, &options).ok()?)?;
    let (named, options) =
        (names.find(name).ok()?, CompareOptions { identify: options, same_phase: false });
    let relation = match compare(named, pattern, &options, |_| ControlFlow::Continue(())).ok()? {
        Comparison::Identical => Default::default(),
        Comparison::Same(relation) => relation,
        Comparison::Different(_) => return None,
    };
    let (orientation, generations) = (relation.orientation, relation.generations.try_into().ok()?);
    let (placement, mut trial) =
        (Placement { corner: (0, 0), orientation, generations }, [named.clone()]);
    trial[0].frame = None;
    placement.put(&mut trial).and_then(|_| run(&mut trial[0], generations, engine)).ok()?;
    let Rect { x, y, .. } = pattern.cells.bounds()?;
    let corner = trial[0].cells.bounds()?.shift_to(x, y).ok()?;
    let is_exact = trial[0].cells.translated(corner.0, corner.1).ok()? == pattern.cells;
    is_exact.then_some((name, Placement { corner, ..placement }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_are_read_in_any_case_and_order_and_rotate_before_they_flip() {
        let wanted = Choices {
            x: -5..=3,
            y: 7..=7,
            orientation: Some(Orientation::Transpose),
            generations: -2..=-2,
        };
        for text in ["-5..3,7,r90,fx,g-2", "3 .. -5, +7, G-2, FX, R90"] {
            assert_eq!(Choices::parse(text).unwrap(), wanted, "{text}");
        }
    }

    #[test]
    fn each_orientation_is_spelt_as_it_is_read() {
        for orientation in Orientation::ALL {
            let text = Placement { orientation, ..Placement::default() }.to_string();
            assert_eq!(Choices::parse(&text[1..]).unwrap().orientation, Some(orientation));
        }
    }

    #[test]
    fn a_faulty_place_is_explained() {
        let texts = [
            "3",
            "3,x",
            "3,4.5",
            "3,4,r45",
            "3,4,g",
            "3,4,r90,r90",
            "3,4,any,fx",
            "3,99999999999999999999",
        ];
        insta::assert_snapshot!(texts.map(|text| Choices::parse(text).unwrap_err().to_string()).join("\n"), @r#"
        a place starts with both X and Y, as in glider@10,-4,r90
        expected a whole number or a range such as -5..5, not "x"
        expected a whole number or a range such as -5..5, not "4.5"
        expected r90, r180, r270, fx, fy, gN or any, not "r45"
        expected a whole number or a range such as -5..5, not ""
        r90 is a second step of its kind
        any stands for every turn and flip, so it goes with none
        expected a whole number or a range such as -5..5, not "99999999999999999999"
        "#);
    }
}
