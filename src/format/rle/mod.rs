//! Run-length encoding: `#` lines, a header, then runs of cells up to a `!`.
//!
//! ```
//! let glider: lifekit::Pattern = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!".parse()?;
//! assert_eq!(glider.cells.population(), 5);
//! # Ok::<(), lifekit::Error>(())
//! ```
//!
//! This file finds where the patterns of a stream start and end.

mod body;
mod fast_path;
mod header;
pub(super) mod rule_file;
mod write;

use body::Body;
pub(super) use body::{is_only_runs, resembles_cells};
use header::Preamble;
pub(super) use header::is_header;
pub(crate) use write::runs_of;
pub(super) use write::{write, write_cells};

use super::options::ReadOptions;
use super::record::Record;
use super::text::{Line, Lines, Next, quoting};
use crate::error::{Error, Result, Warning};
use crate::rule::Rule;

/// Text after a `!` that goes on for longer than this is a program's log, not a comment.
const MAX_TRAILER_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(super) struct Stream {
    patterns_begun: u64,
    /// Whether the text is known to start with its pattern, so that no line is taken for a title.
    untitled: bool,
    /// Whether the one warning about skipped text has been given.
    warned: bool,
    /// Whether there has been text between patterns. Text after the last is then more of the same.
    is_log: bool,
    /// Whether the last pattern had a header.
    had_header: bool,
    /// Whether a script for LifeViewer has been opened with `[[` and not yet closed.
    is_in_script: bool,
    /// Whether the last pattern failed before its end.
    broken_off: bool,
    /// Whether the text turned out to be no stream of patterns at all.
    abandoned: bool,
}

impl Stream {
    pub(super) fn untitled() -> Stream {
        Stream { untitled: true, ..Stream::default() }
    }

    pub(super) fn read(
        &mut self,
        lines: &mut Lines,
        options: &ReadOptions,
    ) -> Result<Option<Record>> {
        if std::mem::take(&mut self.broken_off) {
            skip_rest_of_pattern(lines)?;
        }
        let mut preamble = Preamble::default();
        let mut body = loop {
            if self.abandoned || !self.read_preamble(lines, &mut preamble)? {
                return Ok(None);
            }
            self.broken_off = true;
            let body = read_body(lines, &mut preamble, options)?;
            self.broken_off = false;
            match body {
                Outcome::Cells(body) => break *body,
                Outcome::Title(number) => {
                    self.warn_once(number, "above the pattern was", &mut preamble)
                }
            }
        };
        self.patterns_begun += 1;
        (self.had_header, self.is_in_script) = (preamble.has_header(), body.opens_script);
        preamble.warnings.append(&mut body.warnings);
        let is_last = self.read_trailer(lines, &mut preamble)?;
        let (pattern, warnings) = preamble.into_pattern(body)?;
        Ok(Some(Record { is_last, ..Record::last(pattern, warnings) }))
    }

    /// Reads up to the header or the cells, and says whether there are any.
    fn read_preamble(&mut self, lines: &mut Lines, preamble: &mut Preamble) -> Result<bool> {
        let is_first = self.patterns_begun == 0;
        let mut first_stray: Option<(u64, Error)> = None;
        while let Some(line) = lines.next()? {
            let content = line.content();
            if content.starts_with('#') {
                preamble.take_hash_line(line)?;
            } else if self.starts_pattern(content) {
                match first_stray {
                    Some((number, _)) if is_first => {
                        self.warn_once(number, "above the pattern was", preamble)
                    }
                    Some((number, _)) => self.skip_progress(number, preamble),
                    None => {}
                }
                lines.unread();
                return Ok(true);
            } else if !content.is_empty() {
                if is_first && is_web_page(content) {
                    self.abandoned = true;
                    return Err(line.error(content, "this is a web page, not a pattern"));
                }
                preamble.take_skipped(content);
                first_stray.get_or_insert_with(|| {
                    let expected = "a pattern, such as the RLE header `x = 3, y = 3`";
                    (line.number, line.unexpected(content, expected))
                });
                lines.count_as_skipped();
            }
        }
        match first_stray {
            Some((_, error)) if is_first => Err(error),
            _ => Ok(false),
        }
    }

    fn starts_pattern(&self, content: &str) -> bool {
        let may_be_first = || self.untitled && !content.is_empty() || is_only_runs(content);
        is_header(content)
            || match self.patterns_begun {
                0 => resembles_cells(content) || may_be_first(),
                _ => !self.is_in_script && body::resembles_more_cells(content, self.had_header),
            }
    }

    fn skip_progress(&mut self, number: u64, preamble: &mut Preamble) {
        self.is_log = true;
        self.warn_once(number, "between the patterns is", preamble);
    }

    fn warn_once(&mut self, number: u64, place: &str, preamble: &mut Preamble) {
        if !std::mem::replace(&mut self.warned, true) {
            preamble.warnings.push(Warning::at(number, format!("text {place} skipped")));
        }
    }

    /// Reads what follows the `!`, and says whether the input ends with it.
    fn read_trailer(&mut self, lines: &mut Lines, preamble: &mut Preamble) -> Result<bool> {
        let (mut trailer, mut bytes) = (Vec::new(), 0);
        let is_hash_line = |(_, text): &(u64, String)| text.trim_start().starts_with('#');
        let at_end = loop {
            match lines.poll()? {
                Next::End => break true,
                // Whose `#` lines these are is not known before the next pattern or the end.
                Next::Pause if trailer.last().is_some_and(is_hash_line) => {
                    crate::decode::wait_out(std::io::ErrorKind::WouldBlock.into())?;
                }
                Next::Pause => break false,
                Next::Line if lines.current().content().is_empty() => {}
                Next::Line if rule_file::starts(lines.current().content()) => {
                    preamble.rule_file.get_or_insert_default().push_str(&rule_file::read(lines)?);
                }
                Next::Line
                    if bytes > MAX_TRAILER_BYTES
                        || self.starts_pattern(lines.current().content()) =>
                {
                    lines.unread();
                    break false;
                }
                Next::Line => {
                    self.is_in_script = is_script_open(lines.current().text, self.is_in_script);
                    bytes += lines.current().text.len() + size_of::<String>();
                    trailer.push(lines.take());
                }
            }
        };
        if at_end && !self.is_log {
            for (number, text) in &trailer {
                preamble.take_trailing(Line { number: *number, text })?;
            }
        } else {
            if let Some(&(number, _)) = trailer.iter().find(|line| !is_hash_line(line)) {
                self.skip_progress(number, preamble);
            }
            if at_end {
                for (number, text) in trailer.iter().filter(|line| is_hash_line(line)) {
                    preamble.take_trailing(Line { number: *number, text })?;
                }
            }
            // The last line can be a header that a progress line has run into.
            let last = trailer.last().map(|&(number, _)| number);
            trailer.retain(|line| is_hash_line(line) || Some(line.0) == last);
            lines.put_back(trailer);
        }
        Ok(at_end)
    }
}

/// Reads `cells`, a part of a line of a list, under the rule that the list gives them.
pub(super) fn read_field(
    line: Line,
    cells: &str,
    rule: Rule,
    options: &ReadOptions,
) -> Result<Record> {
    let mut body = Body::new(rule, None, options);
    match body.take(line, cells)?.map(str::trim) {
        Some("") => {}
        Some(after) => return Err(line.unexpected(after, "the end of the line")),
        None => return Err(line.unexpected(&cells[cells.len()..], "the `!` that ends the cells")),
    }
    let mut preamble = Preamble::default();
    preamble.warnings.append(&mut body.warnings);
    let (pattern, warnings) = preamble.into_pattern(body)?;
    Ok(Record::last(pattern, warnings))
}

/// Whether a script is open after a line, given whether one was before it.
fn is_script_open(line: &str, was_open: bool) -> bool {
    match (line.rfind("[["), line.rfind("]]")) {
        (None, None) => was_open,
        (open, close) => open > close,
    }
}

fn is_web_page(line: &str) -> bool {
    let start = line.get(..5).unwrap_or_default().to_ascii_lowercase();
    ["<html", "<!doc", "<head", "<body"].contains(&start.as_str())
}

enum Outcome {
    Cells(Box<Body>),
    /// This line was only a word or a stray header above the real header.
    Title(u64),
}

/// Reads the header and the cells, up to a `!`, another header or the end.
fn read_body(lines: &mut Lines, preamble: &mut Preamble, options: &ReadOptions) -> Result<Outcome> {
    let mut body: Option<Body> = None;
    // They are this pattern's comments if more of its cells follow, and may be the next one's if not.
    let mut hash_lines: Vec<(u64, String)> = Vec::new();
    let mut last_line = 0;
    while let Some(line) = lines.next()? {
        let mut cells = line.content();
        match cells.bytes().next() {
            None => continue,
            Some(b'#') if body.is_none() || hash_lines.len() > 1000 => {
                preamble.take_hash_line(line)?;
                continue;
            }
            Some(b'#') => {
                hash_lines.push(lines.take());
                continue;
            }
            Some(b'x' | b'X' | b'y' | b'Y' | b'r' | b'R') if header::is_field(cells) => {
                if body.is_some() || is_header(cells) && preamble.has_header() {
                    lines.unread();
                    if body.as_ref().is_none_or(|body| !preamble.has_header() && body.is_one_row())
                    {
                        preamble.forget_header();
                        lines.put_back(hash_lines);
                        return Ok(Outcome::Title(last_line));
                    }
                    break;
                }
                cells = preamble.take_header(line)?;
            }
            _ => {}
        }
        last_line = line.number;
        for (number, text) in hash_lines.drain(..) {
            preamble.take_hash_line(Line { number, text: &text })?;
        }
        if cells.is_empty() {
            continue;
        }
        let cells_so_far = match &mut body {
            Some(body) => body,
            None => body.insert(preamble.start_body(options)),
        };
        if let Some(after) = cells_so_far.take(line, cells)? {
            let after = after.trim_start_matches('!').trim();
            // A file that was joined on without a line end starts right after the `!`.
            let is_next =
                is_header(after) || body::resembles_more_cells(after, preamble.has_header());
            if is_next || after.starts_with('#') || rule_file::starts(after) {
                let rest = (line.number, after.to_owned());
                lines.put_back([rest]);
            } else if !after.is_empty() && !quoting::is_closing(after) {
                cells_so_far.opens_script = is_script_open(after, false);
                preamble.take_trailing(Line { text: after, ..line })?;
            }
            return Ok(Outcome::Cells(Box::new(
                body.unwrap_or_else(|| preamble.start_body(options)),
            )));
        }
    }
    lines.put_back(hash_lines);
    let mut body = body.unwrap_or_else(|| preamble.start_body(options));
    body.cut_off(last_line)?;
    Ok(Outcome::Cells(Box::new(body)))
}

fn skip_rest_of_pattern(lines: &mut Lines) -> Result<()> {
    let mut ended = lines.current().text.contains('!');
    while !ended && let Some(line) = lines.next()? {
        if is_header(line.content()) {
            lines.unread();
            break;
        }
        ended = !line.content().starts_with('#') && line.text.contains('!');
    }
    Ok(())
}
