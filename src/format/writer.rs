//! Writing patterns in any format.

use std::io::{self, Write};

use super::{Format, Limits, library, life105, life106, macrocell, plaintext, rle};
use crate::error::{Error, Limit, Result, Warning};
use crate::pattern::rows::Rows;
use crate::pattern::{Pattern, Rect};

/// How to write.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WriteOptions {
    /// Keep the margin of [`Pattern::frame`] in RLE, plaintext and TOML, instead of cropping.
    pub frame: bool,
    /// Write each RLE on one line: its cells, after a header only if the rule is not Life.
    pub one_line: bool,
    /// Names that a library has already, when this output will be appended to it.
    pub taken_names: Vec<String>,
    /// How large a pattern may be.
    pub limits: Limits,
}

/// Writes patterns in one [`Format`]. The same patterns always give the same bytes.
///
/// ```
/// use lifekit::{Format, WriteOptions, Writer};
///
/// let mut text = Vec::new();
/// Writer::new(&mut text, Format::Cells, &WriteOptions::default()).write(&"bo$2bo$3o!".parse()?)?;
/// assert_eq!(text, b".O.\n..O\nOOO\n");
/// # Ok::<(), lifekit::Error>(())
/// ```
#[derive(Debug)]
pub struct Writer<W> {
    out: W,
    format: Format,
    options: WriteOptions,
    names: library::Names,
    written: u64,
}

impl<W: Write> Writer<W> {
    /// A writer to `out`, which is best buffered.
    pub fn new(out: W, format: Format, options: &WriteOptions) -> Self {
        let names = library::Names::new(&options.taken_names);
        Writer { out, format, options: options.clone(), names, written: 0 }
    }

    /// Writes a pattern, and says what of it the format could not hold.
    ///
    /// For [`Format::Apgcode`] it writes the code in the pattern's claims.
    ///
    /// # Errors
    ///
    /// If writing fails, a limit is passed, or this is a second pattern for a format that holds
    /// one. Part of the pattern may have been written by then.
    pub fn write(&mut self, pattern: &Pattern) -> Result<Vec<Warning>> {
        if self.written > 0 && !self.format.holds_many() {
            return Err(Error::Invalid(format!(
                "the {} format holds only one pattern",
                self.format
            )));
        }
        let (options, max_output) = (&self.options, self.options.limits.max_output);
        let warnings = self.losses(pattern);
        let out = &mut Metered { inner: &mut self.out, left: Some(max_output) };
        let result = match self.format {
            Format::Rle => rle::write(out, pattern, options),
            Format::Toml => library::write(out, pattern, options, &mut self.names),
            Format::Macrocell => macrocell::write(out, pattern),
            Format::Cells => plaintext::write(out, &living(pattern)?, options),
            Format::Life105 => life105::write(out, &living(pattern)?, options),
            Format::Life106 => life106::write(out, &living(pattern)?, options),
            Format::Apgcode => super::apgcode::write(out, pattern),
        };
        if out.left.is_none() {
            return Err(Limit::Output(max_output).into());
        }
        result?;
        self.written += 1;
        Ok(warnings)
    }

    /// The output, for flushing between patterns.
    pub fn get_mut(&mut self) -> &mut W {
        &mut self.out
    }

    /// Gives the output back, not flushed.
    pub fn into_inner(self) -> W {
        self.out
    }

    fn losses(&self, pattern: &Pattern) -> Vec<Warning> {
        let (states, rule, position, generation) = match self.format {
            Format::Rle if self.options.one_line => (true, true, false, false),
            Format::Rle | Format::Toml | Format::Macrocell => return Vec::new(),
            Format::Life105 => (false, true, true, false),
            Format::Life106 => (false, false, true, false),
            Format::Cells | Format::Apgcode => (false, false, false, false),
        };
        let alternates = pattern.rule.alternates();
        let lost = [
            (
                !states && pattern.cells.max_state() > 1,
                "cell states other than live and dead".to_owned(),
            ),
            (!rule && !pattern.rule.is_life(), format!("the rule {}", pattern.rule)),
            (
                !position && pattern.rule.grid().is_some(),
                "the position on a bounded grid".to_owned(),
            ),
            (
                !generation && alternates && pattern.generation % 2 == 1,
                "the generation, which matters under B0".to_owned(),
            ),
        ];
        let format = if self.format == Format::Rle { "one-line rle" } else { self.format.name() };
        let warning = |what| Warning::new(format!("the {format} format cannot hold {what}"));
        lost.into_iter().filter(|(is_lost, _)| *is_lost).map(|(_, what)| warning(what)).collect()
    }
}

/// The pattern with only its live cells, for a format of two states.
fn living(pattern: &Pattern) -> Result<Pattern> {
    let cells = pattern.cells.map_states(|state| pattern.rule.is_alive(state).into())?;
    Ok(Pattern { cells, ..pattern.clone() })
}

impl WriteOptions {
    pub(super) fn rows<'a>(&self, pattern: &'a Pattern) -> Result<&'a Rows> {
        pattern.cells.rows_within(self.limits.max_cells)
    }

    /// The box to write: the cells' own, or with the frame around it.
    pub(super) fn area(&self, pattern: &Pattern) -> Rect {
        let frame = pattern.frame.filter(|frame| self.frame && frame.width > 0 && frame.height > 0);
        pattern.cells.bounds().into_iter().chain(frame).reduce(Rect::union).unwrap_or_default()
    }

    /// Refuses output that is known in advance to be too large.
    pub(super) fn check_size(&self, bytes: u128) -> Result<()> {
        let limit = self.limits.max_output;
        if bytes > limit.into() { Err(Limit::Output(limit).into()) } else { Ok(()) }
    }
}

/// Fails once it has been given more than a number of bytes.
struct Metered<W> {
    inner: W,
    left: Option<u64>,
}

impl<W: Write> Write for Metered<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.left = self.left.and_then(|left| left.checked_sub(bytes.len() as u64));
        self.left.ok_or(io::ErrorKind::FileTooLarge)?;
        self.inner.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

impl Pattern {
    /// The pattern as RLE, with its header and comments.
    ///
    /// # Errors
    ///
    /// If it passes the default [`Limits`].
    pub fn to_rle(&self) -> Result<String> {
        let mut text = Vec::new();
        Writer::new(&mut text, Format::Rle, &WriteOptions::default()).write(self)?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }
}
