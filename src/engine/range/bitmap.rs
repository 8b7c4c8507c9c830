//! A rectangle of cells, as the bits of their states.
//!
//! It is cut into columns that are 64 cells wide, and each is stored from the top down. So moving or
//! comparing cells is a plain loop down a column, which the compiler turns into vector code.

use crate::geometry::{Rect, Shift};
use crate::pattern::strip::{Strip, low_bits};

#[derive(Default)]
pub(super) struct Bitmap {
    area: Rect,
    /// The bits in a state. Each row of a column is so many words, with the lowest bits first.
    planes: usize,
    words: Vec<u64>,
}

impl Bitmap {
    pub(super) fn area(&self) -> Rect {
        self.area
    }

    /// Makes it a blank one, in the memory that it has.
    pub(super) fn reset(&mut self, area: Rect, planes: usize) {
        (self.area, self.planes) = (area, planes);
        self.words.clear();
        self.words.resize(area.width.div_ceil(64) as usize * self.column_length(), 0);
    }

    /// Makes it a copy, in the memory that it has.
    pub(super) fn copy_from(&mut self, other: &Bitmap) {
        (self.area, self.planes) = (other.area, other.planes);
        self.words.clone_from(&other.words);
    }

    /// Makes it the cells that another has in state 1.
    pub(super) fn copy_live(&mut self, other: &Bitmap) {
        if other.planes == 1 {
            return self.copy_from(other);
        }
        (self.area, self.planes) = (other.area, 1);
        self.words.clear();
        self.words.extend(other.words.chunks_exact(other.planes).map(|words| in_state(words, 1)));
    }

    fn column_length(&self) -> usize {
        self.area.height as usize * self.planes
    }

    pub(super) fn words(&self) -> &[u64] {
        &self.words
    }

    /// The word in each plane for the cell that is so far from the top left corner.
    #[inline(always)]
    pub(super) fn words_mut(&mut self, x: usize, y: usize) -> &mut [u64] {
        let first = x / 64 * self.column_length() + y * self.planes;
        &mut self.words[first..first + self.planes]
    }

    /// The index of a cell's first word, and its bit there.
    fn place(&self, x: i64, y: i64) -> (usize, u32) {
        let (x, y) = ((x - self.area.x) as usize, (y - self.area.y) as usize);
        (x / 64 * self.column_length() + y * self.planes, x as u32 % 64)
    }

    /// Replaces cells by those that `from` has in `piece`, moved by a shift.
    pub(super) fn paste(&mut self, from: &Bitmap, piece: Rect, (dx, dy): Shift) {
        let (mut x, length) = (piece.x, piece.height as usize * self.planes);
        while x <= piece.right() {
            let (source, source_bit) = from.place(x, piece.y);
            let (target, target_bit) = self.place(x + dx, piece.y + dy);
            let width = (64 - source_bit.max(target_bit)).min((piece.right() - x + 1) as u32);
            let mask = low_bits(width) << target_bit;
            let words = self.words[target..][..length].iter_mut().zip(&from.words[source..]);
            for (word, &pasted) in words {
                *word = *word & !mask | pasted >> source_bit << target_bit & mask;
            }
            x += i64::from(width);
        }
    }

    /// Gives the cells of a strip its state. They must lie in one column.
    pub(super) fn paint(&mut self, Strip { x, y, bits, state }: Strip) {
        let (first, bit) = self.place(x, y);
        for (plane, word) in self.words[first..][..self.planes].iter_mut().enumerate() {
            *word = (*word & !(bits << bit)) | ((bits << bit) * u64::from(state >> plane & 1));
        }
    }

    /// Visits the cells of one row, from left to right.
    pub(super) fn for_each_strip(&self, y: i64, mut visit: impl FnMut(Strip)) {
        for x in (self.area.x..=self.area.right()).step_by(64) {
            let words = &self.words[self.place(x, y).0..][..self.planes];
            let mut left = in_any_state(words);
            while left != 0 {
                let bit = |word: &u64| (word >> left.trailing_zeros()) as u8 & 1;
                let state = words.iter().rfold(0, |state, word| state << 1 | bit(word));
                let bits = in_state(words, state);
                visit(Strip { x, y, bits, state });
                left &= !bits;
            }
        }
    }

    pub(super) fn population(&self) -> u64 {
        let count = |words| u64::from(in_any_state(words).count_ones());
        self.words.chunks_exact(self.planes).map(count).sum()
    }

    /// The box around its cells.
    pub(super) fn bounds(&self) -> Option<Rect> {
        let columns = self.words.chunks_exact(self.column_length());
        self.box_around(columns.map(|column| column.iter().copied()))
    }

    /// The box around the cells in which it differs from another of the same area.
    pub(super) fn differences(&self, other: &Bitmap) -> Option<Rect> {
        let [ours, theirs] = [self, other].map(|it| it.words.chunks_exact(self.column_length()));
        self.box_around(ours.zip(theirs).map(|(a, b)| a.iter().zip(b).map(|(a, b)| a ^ b)))
    }

    fn box_around<Words>(&self, columns: impl Iterator<Item = Words>) -> Option<Rect>
    where
        Words: DoubleEndedIterator<Item = u64> + ExactSizeIterator + Clone,
    {
        let around = |(x, words): (i64, Words)| {
            let bits = words.clone().fold(0, |all, word| all | word);
            let (right, left) = (bits.checked_ilog2()?, bits.trailing_zeros());
            let top = words.clone().position(|word| word != 0)?;
            let bottom = words.clone().rposition(|word| word != 0)?;
            let corner = |bit: u32, index: usize| {
                (x + i64::from(bit), self.area.y + (index / self.planes) as i64)
            };
            Some(Rect::spanning(corner(left, top), corner(right, bottom)))
        };
        Rect::around((self.area.x..).step_by(64).zip(columns).map(around))
    }
}

/// Of 64 cells with a word for each plane, those that are not dead.
#[inline(always)]
pub(super) fn in_any_state(words: &[u64]) -> u64 {
    words.iter().fold(0, |any, word| any | word)
}

/// Of 64 cells with a word for each plane, those in one state.
#[inline(always)]
pub(super) fn in_state(words: &[u64], state: u8) -> u64 {
    let matching =
        |(plane, &word): (usize, &u64)| if state >> plane & 1 == 1 { word } else { !word };
    words.iter().enumerate().map(matching).fold(!0, |all, cells| all & cells)
}
