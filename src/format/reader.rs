//! Reading patterns in any format.

use std::fmt;
use std::io::{BufRead, BufReader};
use std::iter::FusedIterator;
use std::path::Path;
use std::str::FromStr;

use super::kind::Format;
use super::lists::{List, apgsearch, gliderdb, lexicon, sss};
use super::options::ReadOptions;
use super::record::Record;
use super::text::Lines;
use super::{
    apgcode, coordinates, dblife, detect, grid, image, json, library, life105, life106, macrocell,
    mcell, plaintext, rle, xlife,
};
use crate::cancel::Cancellable;
use crate::decode::{Input, text_or_picture_of};
use crate::error::{Error, Result, Warning};
use crate::pattern::Pattern;

/// An iterator over the patterns in some input, in any [`Format`], gzipped or not, in UTF-8,
/// UTF-16 or Windows-1252.
///
/// A stream of RLEs, apgcodes, JSON or the lines of a list is read one pattern at a time. After a [`Error::Syntax`] in one of
/// them, or in an entry of a library, the reader goes on to the next; any other error ends it.
///
/// A rule that a pattern names is looked for in the pattern's own `@RULE` section, in
/// [`ReadOptions::folder`], and then as by [`Rule::look_up`](crate::Rule::look_up).
///
/// Comments may follow an RLE, so the reader looks past its `!` before it gives the pattern. A live
/// source can cut that short by failing once with [`std::io::ErrorKind::WouldBlock`] when it pauses.
///
/// ```
/// use lifekit::{Format, ReadOptions, Reader};
///
/// let reader = Reader::new("3o!\nbo$2bo$3o!\n".as_bytes(), &ReadOptions::default())?;
/// assert_eq!(reader.format(), Format::Rle);
/// let populations: Vec<u128> = reader
///     .map(|record| Ok(record?.pattern.cells.population()))
///     .collect::<lifekit::Result<_>>()?;
/// assert_eq!(populations, [3, 5]);
/// # Ok::<(), lifekit::Error>(())
/// ```
pub struct Reader<'a> {
    lines: Lines<'a>,
    format: Format,
    pub(crate) options: ReadOptions,
    state: State<'a>,
    /// From telling the format, for the first pattern.
    warning: Option<Warning>,
}

enum State<'a> {
    Fresh,
    Picture(Input<'a>),
    Rle(rle::Stream),
    Library(library::Entries),
    List(List),
    /// The patterns of a text that had to be read whole.
    Waiting(std::vec::IntoIter<Result<Record>>),
    Json(json::Stream),
    Done,
}

impl<'a> Reader<'a> {
    /// Reads as far as it takes to tell the format.
    ///
    /// # Errors
    ///
    /// If reading fails, or the input is in a format that lifekit knows and does not read.
    pub fn new(input: impl BufRead + 'a, options: &ReadOptions) -> Result<Self> {
        let mut input = text_or_picture_of(Box::new(input))?;
        let picture = match (image::sniff(&mut input)?, options.format) {
            (_, Some(format)) if format.is_picture() => Some(format),
            // Only a PBM can also be read as text.
            (Some(Format::Pbm), Some(_)) => None,
            (picture, _) => picture,
        };
        if let Some(format) = picture {
            let (lines, state) = (Lines::new(Box::new(std::io::empty()), 0), State::Picture(input));
            return Ok(Reader { lines, format, options: options.clone(), state, warning: None });
        }
        let mut lines = Lines::new(input, options.limits.max_input);
        let (format, warning) = match options.format {
            // These two say how to take the rows, whether those are text or JSON.
            Some(Format::Grid | Format::Coordinates) if detect::is_json(&mut lines)? => {
                (Format::Json, None)
            }
            Some(format) => (format, None),
            None => detect::detect(&mut lines, options.hint)?,
        };
        let no_photo = || Warning::new("it is no picture, so the width of a photo has no effect");
        let warning = warning.or(options.photo_width.map(|_| no_photo()));
        Ok(Reader { lines, format, options: options.clone(), state: State::Fresh, warning })
    }

    /// Opens a file, with its extension as the hint.
    ///
    /// # Errors
    ///
    /// As for [`Reader::new`].
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let hint = options.hint.or_else(|| Format::from_path(&path));
        let folder = options.folder.clone().or_else(|| path.as_ref().parent().map(Path::to_owned));
        let file = Cancellable(options.opened.open(path.as_ref())?, options.engine.cancel.clone());
        let file = BufReader::with_capacity(1 << 16, file);
        Reader::new(file, &ReadOptions { hint, folder, ..options.clone() })
    }

    /// The format that is being read.
    pub fn format(&self) -> Format {
        self.format
    }

    fn read(&mut self) -> Result<Option<Record>> {
        let (lines, options) = (&mut self.lines, &self.options);
        match &mut self.state {
            State::Done => return Ok(None),
            State::Rle(stream) => return stream.read(lines, options),
            State::Library(entries) => return entries.read(options),
            State::Json(stream) => return stream.read(lines, options),
            State::List(list) => return list.read(lines, options),
            State::Picture(input) => return image::read(input, self.format, options).map(Some),
            State::Waiting(records) => {
                let record = records.next().transpose()?;
                return Ok(record.map(|record| Record { is_last: records.len() == 0, ..record }));
            }
            State::Fresh => self.state = State::Done,
        }
        self.state = match self.format {
            Format::Cells => return plaintext::read(lines, options).map(Some),
            Format::Macrocell => return macrocell::read(lines, options).map(Some),
            Format::Life105 => return life105::read(lines, options).map(Some),
            Format::Life106 => return life106::read(lines, options).map(Some),
            Format::Grid => return grid::read(lines, options).map(Some),
            Format::Coordinates => return coordinates::read(lines, options, false).map(Some),
            Format::Board => return coordinates::read(lines, options, true).map(Some),
            Format::Dblife => return dblife::read(lines, options).map(Some),
            Format::Xlife => return xlife::read(lines, options).map(Some),
            Format::Mcell => return mcell::read(lines, options).map(Some),
            Format::Rle => State::Rle(rle::Stream::default()),
            Format::Toml => State::Library(library::Entries::new(lines)?),
            Format::Apgcode => State::List(List::new(apgcode::DIALECT)),
            Format::Sss => State::List(List::new(sss::DIALECT)),
            Format::Gliderdb => State::List(List::new(gliderdb::DIALECT)),
            Format::Lexicon => State::Waiting(lexicon::read(lines, options)?.into_iter()),
            Format::Apgsearch => State::Waiting(apgsearch::read(lines, options)?.into_iter()),
            Format::Png | Format::Gif | Format::Pbm => State::Done,
            Format::Json => State::Json(json::Stream::default()),
        };
        self.read()?.ok_or(Error::Empty).map(Some)
    }

    fn settle(&mut self, mut record: Record) -> Result<Record> {
        record.warnings.splice(..0, self.warning.take());
        record.is_excerpt |= self.format.holds_more_than_patterns();
        let pattern = &mut record.pattern;
        pattern.rule = self.options.look_up(&pattern.rule);
        match self
            .options
            .rule
            .as_ref()
            .map(|rule| self.options.look_up_with(rule, pattern.rule.file()))
        {
            Some(rule) => record.warnings.extend(pattern.change_rule(rule)?),
            None => record.warnings.extend(pattern.fit_to_grid()?),
        }
        Ok(record)
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Result<Record>> {
        let item = self.read().transpose().map(|record| self.settle(record?));
        let may_go_on =
            matches!(item, Some(Ok(Record { is_last: false, .. }) | Err(Error::Syntax(_))));
        if !may_go_on && !matches!(self.state, State::Waiting(_)) {
            self.state = State::Done;
        }
        self.lines.renew_allowance();
        item
    }
}

impl FusedIterator for Reader<'_> {}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("format", &self.format).finish_non_exhaustive()
    }
}

impl FromStr for Pattern {
    type Err = Error;

    /// The first pattern in the text, in any format. Use a [`Reader`] to see its warnings.
    fn from_str(text: &str) -> Result<Pattern> {
        let mut reader = Reader::new(text.as_bytes(), &ReadOptions::default())?;
        Ok(reader.next().ok_or(Error::Empty)??.pattern)
    }
}
