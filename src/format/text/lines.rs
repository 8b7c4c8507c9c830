//! Text a line at a time, whatever its line ends and its 8-bit encoding.

use std::collections::VecDeque;
use std::io::ErrorKind;
use std::mem;

use super::quoting;
use crate::decode::{Input, line_of, wait_out};
use crate::error::{Error, Limit, Result, SyntaxError};

// A line takes time however short it is. So that a flood of them is refused soon, each counts as at
// least so many bytes toward the input limit.
const SHORT_LINE: u64 = 8;
const BLANK_LINE: u64 = 32;
const SKIPPED_LINE: u64 = 128;

/// A line that has been read ahead, with its number.
pub(in crate::format) type Held = (u64, String);

/// A line without its end.
#[derive(Clone, Copy)]
pub(in crate::format) struct Line<'a> {
    pub number: u64,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    pub(in crate::format) fn of((number, text): &'a Held) -> Line<'a> {
        Line { number: *number, text }
    }

    /// The line of a longer text on which the byte at `offset` lies, and that line from there on.
    pub(in crate::format) fn around(
        text: &'a str,
        first: u64,
        offset: usize,
    ) -> (Line<'a>, &'a str) {
        let offset = text.floor_char_boundary(offset.min(text.len().saturating_sub(1)));
        let start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
        let number = first + memchr::memchr_iter(b'\n', &text.as_bytes()[..start]).count() as u64;
        let text = text[start..].lines().next().unwrap_or_default();
        (Line { number, text }, text.get(offset - start..).unwrap_or(text))
    }

    /// The text without the blanks around it.
    pub(in crate::format) fn content(self) -> &'a str {
        self.text.trim_matches(is_blank)
    }

    /// An error at the start of `spot`, which is a part of this line.
    pub(in crate::format) fn error(
        self,
        spot: impl AsRef<[u8]>,
        message: impl Into<String>,
    ) -> Error {
        let offset = spot.as_ref().as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        let (before, rest) = self.text.split_at(self.text.floor_char_boundary(offset));
        SyntaxError::between(self.number, before, rest, message.into()).into()
    }

    /// An error that quotes the character at the start of `spot`.
    pub(in crate::format) fn unexpected(self, spot: impl AsRef<[u8]>, expected: &str) -> Error {
        let first =
            spot.as_ref().utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
        let found = first.map_or("the end of the line".into(), |first| format!("{first:?}"));
        self.error(spot, format!("expected {expected}, found {found}"))
    }

    /// The error for a `?` among the cells of what is not read as a template.
    pub(in crate::format) fn open_cell(self, spot: impl AsRef<[u8]>) -> Error {
        self.error(
            spot,
            "`?` is an unknown cell, which only a template for `lifekit solve` can have",
        )
    }
}

/// White space, and what old systems pad files with.
pub(in crate::format) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\0' | '\x1a')
}

pub(in crate::format) fn is_invisible(c: char) -> bool {
    matches!(c, '\u{feff}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}')
}

/// What [`Lines::poll`] found.
#[derive(PartialEq)]
pub(in crate::format) enum Next {
    Line,
    /// A live source has nothing more for now.
    Pause,
    End,
}

pub(in crate::format) struct Lines<'a> {
    input: Input<'a>,
    current: String,
    number: u64,
    /// Lines to give again, before any more of the input.
    replay: VecDeque<Held>,
    lines_read: u64,
    /// The first byte of the last line end, until it is known whether that end has more to it.
    open_end: Option<u8>,
    bytes_read: u64,
    max_bytes: u64,
    /// Whether quoting and invisible characters stay. In comments, the latter always do.
    pub verbatim: bool,
}

impl<'a> Lines<'a> {
    pub(in crate::format) fn new(input: Input<'a>, max_bytes: u64) -> Self {
        Lines {
            input,
            current: String::new(),
            number: 0,
            replay: VecDeque::new(),
            lines_read: 0,
            open_end: None,
            bytes_read: 0,
            max_bytes,
            verbatim: false,
        }
    }

    pub(in crate::format) fn current(&self) -> Line<'_> {
        Line { number: self.number, text: &self.current }
    }

    pub(in crate::format) fn next(&mut self) -> Result<Option<Line<'_>>> {
        loop {
            match self.poll()? {
                Next::Line => return Ok(Some(self.current())),
                Next::End => return Ok(None),
                Next::Pause => wait_out(ErrorKind::WouldBlock.into())?,
            }
        }
    }

    /// Takes the current line, to give it back later with [`Lines::put_back`].
    pub(in crate::format) fn take(&mut self) -> Held {
        (self.number, mem::take(&mut self.current))
    }

    pub(in crate::format) fn put_back(
        &mut self,
        lines: impl IntoIterator<Item = Held, IntoIter: DoubleEndedIterator>,
    ) {
        lines.into_iter().rev().for_each(|line| self.replay.push_front(line));
    }

    /// Gives the current line again.
    pub(in crate::format) fn unread(&mut self) {
        let line = self.take();
        self.put_back([line]);
    }

    /// Notes that a line was no part of any pattern.
    pub(in crate::format) fn count_as_skipped(&mut self) {
        self.bytes_read += SKIPPED_LINE;
    }

    /// Starts the count toward the input limit afresh, for the next pattern of a stream.
    pub(in crate::format) fn renew_allowance(&mut self) {
        self.bytes_read = 0;
    }

    pub(in crate::format) fn poll(&mut self) -> Result<Next> {
        if let Some(line) = self.replay.pop_front() {
            (self.number, self.current) = line;
        } else {
            let mut bytes = mem::take(&mut self.current).into_bytes();
            bytes.clear();
            match self.read_line(&mut bytes)? {
                Next::Line => {}
                other => return Ok(other),
            }
            self.lines_read += 1;
            self.number = self.lines_read;
            self.current = line_of(bytes);
        }
        if !self.current.is_ascii() {
            self.drop_invisible_characters();
        }
        if !self.verbatim {
            let bare = quoting::unquoted(&self.current);
            if bare.len() != self.current.len() {
                self.current = bare.into_owned();
            }
        }
        Ok(Next::Line)
    }

    fn drop_invisible_characters(&mut self) {
        let content = self.current.trim_start_matches(|c| is_invisible(c) || is_blank(c));
        let is_text = self.verbatim || content.starts_with(['#', '!']);
        let (plain, kept) =
            self.current.split_at(self.current.len() - if is_text { content.len() } else { 0 });
        let visible = plain.chars().filter(|&c| !is_invisible(c));
        let spaced = visible.map(|c| if c.is_whitespace() && !c.is_ascii() { ' ' } else { c });
        self.current = spaced.chain(kept.chars()).collect();
    }

    fn read_line(&mut self, line: &mut Vec<u8>) -> Result<Next> {
        loop {
            let buffer = match self.input.fill_buf() {
                Ok([]) => return Ok(if line.is_empty() { Next::End } else { Next::Line }),
                Ok(buffer) => buffer,
                Err(error) if error.kind() == ErrorKind::WouldBlock && line.is_empty() => {
                    return Ok(Next::Pause);
                }
                Err(error) => {
                    wait_out(error)?;
                    continue;
                }
            };
            // Besides CR LF there is LF CR, and a text-mode copy on Windows makes CR CR LF.
            let rest_of_end = match (self.open_end.take(), buffer) {
                (Some(b'\r'), [b'\n', ..]) | (Some(b'\n'), [b'\r', ..]) => 1,
                (Some(b'\r'), [b'\r', b'\n', ..]) => 2,
                _ => 0,
            };
            if rest_of_end > 0 {
                self.input.consume(rest_of_end);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let used = end.map_or(buffer.len(), |end| end + 1);
            self.bytes_read += match end {
                Some(0) if line.is_empty() => BLANK_LINE,
                _ => (used as u64).max(SHORT_LINE),
            };
            if self.bytes_read > self.max_bytes {
                return Err(Limit::Input(self.max_bytes).into());
            }
            line.extend_from_slice(&buffer[..end.unwrap_or(used)]);
            self.open_end = end.map(|end| buffer[end]);
            self.input.consume(used);
            if end.is_some() {
                return Ok(Next::Line);
            }
        }
    }
}
