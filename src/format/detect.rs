//! Tells a format by its content. The extension only breaks ties.

use nom::bytes::complete::take_till1;
use nom::character::complete::{char, one_of, space0};
use nom::sequence::terminated;
use nom::{IResult, Parser};

use super::kind::Format;
use super::lists::{apgsearch, gliderdb, lexicon, sss};
use super::notes::{sizes, skipped_title};
use super::text::quoting::unquoted;
use super::text::{Held, Line, Lines, Next};
use super::{apgcode, coordinates, dblife, grid, json, life105, life106, plaintext, rle};
use crate::error::{Error, Result, Warning};

/// Text that says nothing for this long is judged by what it has shown so far.
const MOST_LINES: usize = 100_000;

/// Search programs print pictures and apgcodes too, so an RLE header this soon after overrules them.
const GRACE_LINES: usize = 200;

const RULE_FILE: &str = "a Golly rule table";

/// Looks ahead as far as it must, and leaves the lines to be read again. A title above a
/// format's signature is dropped, with a warning.
pub(super) fn detect(lines: &mut Lines, hint: Option<Format>) -> Result<(Format, Option<Warning>)> {
    let (clues, mut seen) = look_ahead(lines, hint)?;
    let bare = |(number, text): &Held| (*number, unquoted(text).into_owned());
    let sample: Vec<Held> = seen.iter().take_while(|_| clues.sign.is_none()).map(bare).collect();
    let format = choose(&clues, &sample, hint)?;
    let is_title = |held: &mut Held| {
        let line = Line::of(held).content();
        let is_comment = line.starts_with('#') || format == Format::Json && json::is_remark(line);
        !is_comment && !line.is_empty()
    };
    let titles: Vec<Held> = seen.extract_if(..clues.signature_at, is_title).collect();
    lines.put_back(seen);
    Ok((format, titles.first().map(|&(number, _)| skipped_title(number))))
}

/// The one place where a format is chosen: the surest evidence first.
fn choose(clues: &Clues, sample: &[Held], hint: Option<Format>) -> Result<Format> {
    let contents = sample.iter().map(|held| Line::of(held).content());
    let body: Vec<&str> =
        contents.filter(|line| !line.is_empty() && !line.starts_with(['#', '!'])).collect();
    let all = |holds: fn(&str) -> bool| !body.is_empty() && body.iter().all(|line| holds(line));
    let picture = if clues.block_position && !clues.plaintext_comment {
        Format::Life105
    } else {
        Format::Cells
    };
    if clues.is_after_rule {
        return Err(Error::ForeignFormat(RULE_FILE));
    }
    Ok(if let Some(format) = clues.sign {
        format
    } else if clues.has_term {
        Format::Lexicon
    } else if hint == Some(Format::Toml) && clues.table_header {
        Format::Toml
    } else if is_plaintext(&body) && !clues.hash_rows {
        picture
    } else if let Some(reading) = coordinates::or_grid(sample, hint == Some(Format::Life105))? {
        let has_comments =
            sample.iter().any(|held| Line::of(held).content().starts_with(['#', '!']));
        let is_bare = reading.flaws == 0 && !has_comments && all(life106::is_pair);
        if reading.format == Format::Coordinates && is_bare {
            Format::Life106
        } else {
            reading.format
        }
    } else if all(dblife::is_row)
        && body.iter().any(|row| dblife::has_count(row))
        && body.iter().any(|row| row.contains(['O', '*']))
    {
        Format::Dblife
    } else if !(all(rle::is_only_runs) && (body.len() == 1 || hint == Some(Format::Rle)))
        && grid::reading(sample).is_some()
    {
        Format::Grid
    } else {
        // It has a fault. The reader of the format that it is closest to can best say where.
        match hint {
            _ if body.iter().any(|line| plaintext::resembles_row(line)) => picture,
            Some(Format::Rle) if !body.iter().any(|line| life106::is_pair(line)) => Format::Rle,
            _ if clues.plaintext_comment => Format::Cells,
            _ if body.first().is_some_and(|line| life106::is_pair(line)) => Format::Life106,
            _ if body
                .iter()
                .any(|line| coordinates::pairs(line).is_some_and(|pairs| !pairs.is_empty())) =>
            {
                Format::Coordinates
            }
            _ if body.first().is_some_and(|line| coordinates::names_axes(line)) => {
                Format::Coordinates
            }
            Some(hint) => hint,
            None if clues.table_header => Format::Toml,
            None if body.len() > 1
                && body.iter().filter(|line| line.contains(char::is_alphabetic)).count() * 2
                    < body.len() =>
            {
                Format::Grid
            }
            None => Format::Rle,
        }
    })
}

/// Whether the lines are rows of `.` and `O`, perhaps under a title.
fn is_plaintext(body: &[&str]) -> bool {
    let titles = body.iter().take_while(|line| plaintext::is_title(line) && sizes(line).is_none());
    let rows = &body[titles.count()..];
    let has = |symbol: char| rows.iter().any(|row| row.contains(symbol));
    let has_separators = has('\t') || has('.') && has(' ');
    !rows.is_empty() && rows.iter().all(|row| plaintext::is_row(row)) && !has_separators
}

/// Whether the text starts as JSON does, or as a list in a program. It leaves the lines to be read again.
pub(super) fn is_json(lines: &mut Lines) -> Result<bool> {
    let (clues, seen) = look_ahead(lines, None)?;
    lines.put_back(seen);
    Ok(clues.sign == Some(Format::Json))
}

/// Reads until a line is a sure sign of its format, or it has seen enough of text without one.
fn look_ahead(lines: &mut Lines, hint: Option<Format>) -> Result<(Clues, Vec<Held>)> {
    let mut clues = Clues { is_named_toml: hint == Some(Format::Toml), ..Clues::default() };
    let (mut seen, mut grace) = (Vec::new(), GRACE_LINES);
    lines.verbatim = true;
    while !clues.is_sure && seen.len() < MOST_LINES && grace > 0 {
        // Once there is something to go by, a live stream is not waited for.
        let has_pattern = clues.has_picture || clues.sign == Some(Format::Apgcode);
        let has_line =
            if has_pattern { lines.poll()? == Next::Line } else { lines.next()?.is_some() };
        if !has_line {
            break;
        }
        clues.weigh(unquoted(lines.current().content()).trim(), seen.len())?;
        seen.push(lines.take());
        grace -= usize::from(has_pattern && !clues.block_position);
    }
    lines.verbatim = false;
    Ok((clues, seen))
}

/// What single lines have shown.
#[derive(Default)]
struct Clues {
    /// The format that one line has pointed to, and whether no later line can overrule that.
    sign: Option<Format>,
    is_sure: bool,
    /// How many lines came before one such as `[M2]`.
    signature_at: usize,
    anything: bool,
    plaintext_comment: bool,
    block_position: bool,
    table_header: bool,
    is_named_toml: bool,
    /// A row with live and dead cells as plaintext has them.
    has_picture: bool,
    /// A line of `#` and `.`, which is a row rather than a comment.
    hash_rows: bool,
    /// A line that starts an entry of the Lexicon, or only an emoji of a chat.
    has_term: bool,
    /// Whether the only line so far starts with `@RULE`.
    is_after_rule: bool,
}

impl Clues {
    fn weigh(&mut self, line: &str, index: usize) -> Result<()> {
        if line.is_empty() || line.starts_with("```") {
            return Ok(());
        }
        let start: String = line.chars().take(14).flat_map(char::to_lowercase).collect();
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| start.starts_with(prefix));
        let is_first = !std::mem::replace(&mut self.anything, true);
        let is_open = self.sign.is_none() && !self.has_picture;
        if let Some(name) = foreign_format(line, &starts, is_first, is_open) {
            return Err(Error::ForeignFormat(name));
        }
        // A log of apgsearch that is pasted from its rule on starts as a rule file does.
        if std::mem::replace(&mut self.is_after_rule, is_first && starts(&["@rule"]))
            && !apgsearch::is_field(line)
        {
            return Err(Error::ForeignFormat(RULE_FILE));
        } else if self.is_after_rule {
            return Ok(());
        }
        let signature = [
            ("[m2]", Format::Macrocell),
            ("#mcell", Format::Mcell),
            ("#mclife", Format::Mcell),
            ("#life 1.05", Format::Life105),
            ("#life 1.06", Format::Life106),
        ];
        let signature =
            signature.into_iter().find(|(text, _)| starts(&[text])).map(|(_, format)| format);
        let is_signed = matches!(self.sign, Some(Format::Life105 | Format::Life106));
        let (sign, is_sure) = match line.strip_prefix('#') {
            _ if is_open && signature.is_some() => {
                self.signature_at = index;
                // Xlife's commands may still follow one of Life's signatures.
                (signature, matches!(signature, Some(Format::Macrocell | Format::Mcell)))
            }
            // An RLE can have `#R x y` too, so its header overrules this.
            Some(text) if !self.plaintext_comment && life105::is_xlife_command(text) => {
                (Some(Format::Xlife), is_signed)
            }
            Some(text) => {
                self.block_position |= starts(&["#p"]);
                self.hash_rows |= plaintext::is_hash_row(text);
                return Ok(());
            }
            None if starts(&["!"]) => {
                self.plaintext_comment = true;
                return Ok(());
            }
            None if is_signed || self.has_picture && self.plaintext_comment => return Ok(()),
            None if rle::is_header(line) && !(self.table_header && has_toml_value(line)) => {
                (Some(Format::Rle), true)
            }
            None if self.sign == Some(Format::Xlife) && is_rle_cells(line) => {
                (Some(Format::Rle), true)
            }
            None if !is_open => return Ok(()),
            None if self.has_term && lexicon::is_row(line) => {
                (Some(if self.plaintext_comment { Format::Cells } else { Format::Lexicon }), true)
            }
            None if self.has_term && !(is_rle_cells(line) && line.ends_with('!')) => return Ok(()),
            None if !self.plaintext_comment
                && lexicon::term(line).is_some()
                && !gliderdb::resembles(line) =>
            {
                self.has_term = true;
                return Ok(());
            }
            None if apgsearch::is_field(line) => (Some(Format::Apgsearch), true),
            None if sss::resembles(line) => (Some(Format::Sss), true),
            None if is_first && json::starts(line) => (Some(Format::Json), true),
            None if !self.table_header && !self.is_named_toml && json::is_assignment(line) => {
                self.signature_at = index;
                (Some(Format::Json), true)
            }
            None if self.is_toml(line) => (Some(Format::Toml), true),
            None if gliderdb::resembles(line) => (Some(Format::Gliderdb), true),
            None if dblife::is_cursor_command(line) => (Some(Format::Dblife), true),
            None if apgcode::resembles(line) => (Some(Format::Apgcode), self.plaintext_comment),
            None if is_rle_cells(line) => (Some(Format::Rle), true),
            None => {
                let is_picture =
                    line.contains('*') || line.contains('.') && line.contains(['O', 'o']);
                self.table_header |= starts(&["["]);
                self.has_picture = is_picture && plaintext::is_row(line);
                return Ok(());
            }
        };
        (self.sign, self.is_sure) = (sign, is_sure);
        Ok(())
    }

    fn is_toml(&self, line: &str) -> bool {
        let key: IResult<_, _> = terminated(take_till1(|c| c == '='), char('=')).parse(line);
        key.is_ok_and(|(value, key)| {
            let inline: IResult<_, _> = (space0, one_of("{[")).parse(value);
            let is_cells = ["rle", "cells"].iter().any(|name| key.trim_end().ends_with(name));
            self.table_header && !key.starts_with('[') || inline.is_ok() || is_cells
        })
    }
}

fn foreign_format(
    line: &str,
    starts: &dyn Fn(&[&str]) -> bool,
    is_first: bool,
    is_open: bool,
) -> Option<&'static str> {
    let is_comment = starts(&["#", "!"]) && !starts(&["#\0", "!\0"]);
    match is_first {
        true if starts(&["3d version="]) => Some("a three-dimensional pattern"),
        true if starts(&["<svg", "<?xml"]) => Some("an SVG image or other XML"),
        true if !is_comment && line.trim_end_matches('\0').contains('\0') => {
            Some("binary data, or UTF-16 without a byte-order mark")
        }
        // A script often quotes pieces of RLE, and the first of them is not its pattern.
        _ if is_open && is_script(line) => Some("a script"),
        _ => None,
    }
}

/// Whether a line is one with which a Lua, Python or Perl script for Golly starts its work.
fn is_script(line: &str) -> bool {
    let is_lua =
        line.starts_with("local ") && (line.contains("golly()") || line.contains("= require"));
    let openings =
        ["import golly", "from golly import", "import glife", "from glife", "use strict;"];
    is_lua || openings.iter().any(|opening| line.starts_with(opening))
}

/// Whether a line is the cells of an RLE, and could be no row of a grid or of dblife.
fn is_rle_cells(line: &str) -> bool {
    let mut others = line.chars().filter(|&c| !line.starts_with(c));
    let has_two_symbols = others.next().is_none_or(|second| others.all(|c| c == second));
    rle::resembles_cells(line)
        && !line.starts_with('[')
        && (line.contains(['$', '!']) || !has_two_symbols && !dblife::is_row(line))
}

/// Whether the first value on a line is a string, a list or a table, as none is in an RLE header.
fn has_toml_value(line: &str) -> bool {
    line.split_once('=')
        .is_some_and(|(_, value)| value.trim_start().starts_with(['"', '\'', '[', '{']))
}
