//! The fast way through plain runs: those of `b` or `o` whose count is at most one digit.
//!
//! A soup is nearly all plain runs, and too random for a branch on any of them to be predicted. So
//! they go through a table, eight bytes at a time, into the words of their row.

use crate::error::Result;
use crate::pattern::rows::{RowsBuilder, Strip};

/// What a byte adds to a row: `length` cells, of which `bits` are alive.
#[derive(Clone, Copy)]
#[repr(align(4))]
struct Run {
    bits: u16,
    length: u16,
}

/// A length that no eight bytes of plain runs add up to.
const NOT_PLAIN: u16 = 64;

/// For each digit that came before (0 for none), and each byte. A 0 byte is padding.
static RUNS: [[Run; 256]; 16] = {
    let mut table = [[Run { bits: 0, length: NOT_PLAIN }; 256]; 16];
    let mut digit = 0;
    while digit < 10 {
        let length = if digit == 0 { 1 } else { digit as u16 };
        table[digit][b'b' as usize] = Run { bits: 0, length };
        table[digit][b'o' as usize] = Run { bits: (1 << length) - 1, length };
        table[0][if digit == 0 { 0 } else { b'0' as usize + digit }].length = 0;
        digit += 1;
    }
    table
};

const WORDS: usize = 32;

/// Cells of one row that have been read, and not yet handed to a [`RowsBuilder`].
pub(super) struct Pending {
    /// The column of the first word, and the row.
    start: (i64, i64),
    words: [u64; WORDS],
    /// The bit after the last cell, or 0 if nothing is pending.
    end: usize,
}

impl Pending {
    pub(super) fn new() -> Pending {
        Pending { start: (0, 0), words: [0; WORDS], end: 0 }
    }

    /// Takes plain runs from `(x, y)` on, and moves `x` past them. Gives the rest of the input,
    /// from the start of a run.
    #[inline]
    pub(super) fn take<'a>(
        &mut self,
        input: &'a [u8],
        x: &mut i64,
        y: i64,
        rows: &mut RowsBuilder,
    ) -> Result<&'a [u8]> {
        if self.end == 0 {
            (self.start, self.end, self.words[0]) = ((*x & !63, y), (*x & 63) as usize, 0);
        }
        let (mut end, mut word) = (self.end, self.words[self.end / 64 % WORDS]);
        let (mut digit, mut taken) = (0, 0);
        while taken < input.len() {
            let group = eight_bytes(input, taken);
            // Of the bytes that are plain, the letters have bit 6 set, and the digits do not.
            let digits =
                group & 0x0f0f_0f0f_0f0f_0f0f & ((!group >> 6 & 0x0101_0101_0101_0101) * 15);
            let (mut bits, mut length) = (0_u64, 0_u32);
            for (byte, digit) in
                group.to_le_bytes().into_iter().zip((digits << 8 | digit).to_le_bytes())
            {
                let run = RUNS[usize::from(digit & 15)][usize::from(byte)];
                bits |= u64::from(run.bits).wrapping_shl(length);
                length += u32::from(run.length);
            }
            if length >= NOT_PLAIN.into() {
                break;
            }
            let (offset, after) = (end % 64, end + length as usize);
            word |= bits << offset;
            self.words[end / 64 % WORDS] = word;
            word = std::hint::select_unpredictable(
                after % 64 < offset,
                bits >> 1 >> (63 - offset),
                word,
            );
            (end, digit, taken) = (after, digits >> 56, taken + 8);
            if end >= 64 * (WORDS - 1) {
                self.hand_over(WORDS - 1, rows)?;
                (self.start.0, end) = (self.start.0 + 64 * (WORDS as i64 - 1), end % 64);
            }
        }
        (self.end, self.words[end / 64 % WORDS]) = (end, word);
        *x = self.start.0 + end as i64;
        Ok(&input[taken.min(input.len()) - usize::from(digit != 0)..])
    }

    /// Must come before anything else moves on in the row.
    pub(super) fn flush(&mut self, rows: &mut RowsBuilder) -> Result<()> {
        let words = std::mem::take(&mut self.end).div_ceil(64);
        self.hand_over(words, rows)
    }

    fn hand_over(&self, words: usize, rows: &mut RowsBuilder) -> Result<()> {
        let ((left, y), words) = (self.start, &self.words[..words]);
        (left..)
            .step_by(64)
            .zip(words)
            .try_for_each(|(x, &bits)| rows.push_aligned(Strip { x, y, bits, state: 1 }))
    }
}

/// The bytes from `at` on, the first lowest, padded with zeros.
#[inline(always)]
fn eight_bytes(input: &[u8], at: usize) -> u64 {
    match (input[at..].first_chunk(), input.last_chunk()) {
        (Some(&bytes), _) => u64::from_le_bytes(bytes),
        (None, Some(&bytes)) => u64::from_le_bytes(bytes) >> (8 * (at + 8 - input.len())),
        (None, None) => input[at..].iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}
