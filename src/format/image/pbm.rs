//! Netpbm's bitmaps: `P1` with digits, or `P4` with bits. Line ends among the pixels mean nothing.

use nom::branch::alt;
use nom::bytes::streaming::take_till;
use nom::character::streaming::{char, multispace1, one_of, u64 as natural};
use nom::multi::many1_count;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::decode::{Pixels, Rgba};
use crate::error::{Error, Result};

/// The colour of a 1.
pub(super) const INK: Rgba = [0, 0, 0, 255];
const PAPER: Rgba = [255; 4];
const LONGEST_HEADER: usize = 4096;

/// The digit after the `P`, the width and the height.
fn header(input: &[u8]) -> IResult<&[u8], (char, u64, u64)> {
    let comment = || preceded(char('#'), take_till(|byte| b"\r\n".contains(&byte)));
    let size = || preceded(many1_count(alt((multispace1, comment()))), natural);
    (preceded(char('P'), one_of("123456")), size(), size()).parse(input)
}

pub(super) fn may_go_on(start: &[u8]) -> bool {
    start.len() < LONGEST_HEADER && header(start).is_err_and(|error| error.is_incomplete())
}

pub(super) fn has_header(start: &[u8]) -> bool {
    header(start).is_ok_and(|(rest, (_, width, height))| {
        width.min(height) > 0 && (rest[0].is_ascii_whitespace() || rest[0] == b'#')
    })
}

pub(super) fn decode(bytes: &[u8], mut value_of: impl FnMut(Rgba) -> Result<u8>) -> Result<Pixels> {
    let (rest, (kind, width, height)) = header(bytes).map_err(|_| {
        Error::Invalid("expected a PBM, which starts with P1 or P4 and its size".into())
    })?;
    if !"14".contains(kind) {
        return Err(Error::ForeignFormat("a PGM or PPM image"));
    }
    let mut pixels = Pixels::new(width, height)?;
    let (paper, ink, wanted) = (value_of(PAPER)?, value_of(INK)?, pixels.values.len());
    let misfit = |found: String| {
        Error::Invalid(format!(
            "the PBM is {width} x {height}, which is {wanted} pixels, but it has {found}"
        ))
    };
    pixels.values.clear();
    if kind == '4' {
        let (data, row_bytes) = (&rest[1..], pixels.width.div_ceil(8));
        if !data
            .get(row_bytes * pixels.height..)
            .ok_or_else(|| misfit("fewer".into()))?
            .trim_ascii()
            .is_empty()
        {
            return Err(misfit("more".into()));
        }
        for row in data.chunks(row_bytes).take(pixels.height) {
            let bit = |x: usize| if row[x / 8] << (x % 8) & 0x80 != 0 { ink } else { paper };
            pixels.values.extend((0..pixels.width).map(bit));
        }
        return Ok(pixels);
    }
    for line in rest.split(|byte| b"\r\n".contains(byte)) {
        for &byte in line.iter().take_while(|&&byte| byte != b'#') {
            match byte {
                b'0' | b'1' => pixels.values.push(if byte == b'1' { ink } else { paper }),
                b' ' | b'\t' | b'\0' | 0x0b | 0x0c | 0x1a => {}
                _ => {
                    let found = byte.escape_ascii();
                    return Err(Error::Invalid(format!(
                        "expected 0 or 1 in the PBM, found '{found}'"
                    )));
                }
            }
        }
    }
    if pixels.values.len() == wanted {
        Ok(pixels)
    } else {
        Err(misfit(pixels.values.len().to_string()))
    }
}
