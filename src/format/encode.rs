//! Writing one pattern in any format, and saying what the format could not hold.

use std::io::Write;

use super::kind::Format;
use super::lists::sss;
use super::options::WriteOptions;
use super::{json, library, life105, life106, macrocell, plaintext, rle};
use crate::error::{Error, Result, Warning};
use crate::geometry::Shift;
use crate::output_limit::within_limit;
use crate::pattern::Pattern;
use crate::rule::Family;

/// What has been found by running a pattern, for a format that [needs a cycle](Format::needs_cycle).
#[derive(Clone, Copy)]
pub(crate) enum Found<'a> {
    Nothing,
    Apgcode(&'a str),
    /// How far it moves, and in what period.
    Motion(Shift, u64),
}

/// The state of one file that is being written.
#[derive(Debug)]
pub(crate) struct Encoder {
    pub format: Format,
    options: WriteOptions,
    names: library::Names,
    written: u64,
}

impl Encoder {
    pub(crate) fn new(format: Format, options: &WriteOptions) -> Encoder {
        let names = library::Names::new(&options.taken_names);
        Encoder { format, options: options.clone(), names, written: 0 }
    }

    pub(crate) fn write(
        &mut self,
        out: &mut dyn Write,
        pattern: &Pattern,
        found: Found,
    ) -> Result<Vec<Warning>> {
        let (format, options) = (self.format, &self.options);
        if self.written > 0 && !format.holds_many() {
            return Err(Error::Invalid(format!("the {format} format holds only one pattern")));
        }
        within_limit(out, Some(options.limits.max_output), |out| match (format, found) {
            (Format::Rle, _) => rle::write(out, pattern, options),
            (Format::Toml, _) => library::write(out, pattern, options, &mut self.names),
            (Format::Macrocell, _) => macrocell::write(out, pattern),
            (Format::Cells, _) => plaintext::write(out, &living(pattern)?, options),
            (Format::Life105, _) => life105::write(out, &living(pattern)?, options),
            (Format::Life106, _) => life106::write(out, &living(pattern)?, options),
            (Format::Json, _) => json::write(out, pattern, options),
            (Format::Apgcode, Found::Apgcode(code)) => Ok(writeln!(out, "{code}")?),
            (Format::Sss, Found::Motion(shift, period)) => {
                sss::write(out, pattern, (shift, period), options)
            }
            _ => Err(Error::Invalid(format!(
                "lifekit reads the {format} format, but does not write it"
            ))),
        })?;
        self.written += 1;
        Ok(self.losses(pattern).chain(self.trouble_in_golly(pattern)).map(Warning::new).collect())
    }

    /// What the format cannot hold of a pattern, in words.
    fn losses(&self, pattern: &Pattern) -> impl Iterator<Item = String> {
        let is_one_line = self.format == Format::Rle && self.options.one_line;
        let has_layers = matches!(pattern.rule.family(), Some(Family::Generations(_)));
        let (states, rule, rule_file, position, generation) = match self.format {
            _ if is_one_line => (true, true, false, false, false),
            Format::Rle | Format::Toml | Format::Json => (true, true, true, true, true),
            Format::Macrocell => (true, true, false, true, true),
            Format::Cells => (false, true, false, true, true),
            Format::Life105 | Format::Life106 => (false, true, false, true, false),
            Format::Apgcode => (has_layers, false, false, false, false),
            Format::Sss => (true, true, false, true, true),
            _ => (false, false, false, false, false),
        };
        let area = self.options.area(pattern);
        let lost = [
            (!states && pattern.cells.max_state() > 1)
                .then(|| "cell states other than live and dead".into()),
            (!rule && !pattern.rule.is_life()).then(|| format!("the rule {}", pattern.rule)),
            (rule && !rule_file && pattern.rule.file().is_some())
                .then(|| "the embedded @RULE".into()),
            (!position && pattern.rule.grid().is_some())
                .then(|| "the position on a bounded grid".into()),
            (!position && pattern.rule.is_upside_down(area.x, area.y))
                .then(|| "the position, which says which way its triangles point".into()),
            (!generation && pattern.parity() == 1)
                .then(|| "the generation, which matters under B0".into()),
        ];
        let format = if is_one_line { "one-line rle" } else { self.format.name() };
        lost.into_iter()
            .flatten()
            .map(move |what: String| format!("the {format} format cannot hold {what}"))
    }

    /// Why Golly, whose format this is, could not open what was written.
    fn trouble_in_golly(&self, pattern: &Pattern) -> Option<String> {
        let area = self.options.area(pattern);
        let (left, top) = if self.options.one_line { (0, 0) } else { (area.x, area.y) };
        let (right, bottom) =
            (left.saturating_add_unsigned(area.width), top.saturating_add_unsigned(area.height));
        let is_far =
            [left, top, right - 1, bottom - 1].iter().any(|&edge| i32::try_from(edge).is_err());
        match self.format {
            Format::Rle | Format::Life105 | Format::Life106 if is_far => Some(format!(
                "Golly cannot open {} with a position past ±2^31; it can open a macrocell",
                self.format
            )),
            Format::Macrocell if pattern.rule.alternates() => {
                Some("Golly cannot open a macrocell under a rule with B0; it can open rle".into())
            }
            _ => None,
        }
    }
}

/// The pattern with only its live cells, for a format of two states.
fn living(pattern: &Pattern) -> Result<Pattern> {
    let cells = pattern.cells.map_states(|state| pattern.rule.is_alive(state).into())?;
    Ok(Pattern { cells, ..pattern.clone() })
}
