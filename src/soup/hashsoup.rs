//! The soups of Catagolue, which are made from the SHA-256 of an id.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::error::{Error, Result};
use crate::geometry::Orientation::{
    self, AntiTranspose, FlipX, FlipY, Identity, Rotate90, Rotate180, Rotate270, Transpose,
};
use crate::pattern::rows::RowsBuilder;
use crate::pattern::strip::{Strip, ones};
use crate::pattern::{CellSet, Pattern};
use crate::rule::Rule;

/// One of the 20 ways in which Catagolue lays out a soup, such as `C1`, `D8_1` or `8x32`.
///
/// ```
/// let symmetry: lifekit::SoupSymmetry = "C2_4".parse()?;
/// let soup = symmetry.soup("k_abc123")?.cells;
/// assert_eq!(soup.oriented(lifekit::Orientation::Rotate180)?.at_origin()?, soup.at_origin()?);
/// # Ok::<(), lifekit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SoupSymmetry {
    name: &'static str,
    /// The hash's 256 bits are laid out in rows of so many.
    width: i64,
    /// For x and for y, 1 if the axis lies between two cells.
    gaps: (i64, i64),
    /// The copies that are made of the cells on or above the diagonal, and of those on or below it.
    copies: [&'static [Orientation]; 2],
}

const fn whole(
    name: &'static str,
    width: i64,
    gaps: (i64, i64),
    copies: &'static [Orientation],
) -> SoupSymmetry {
    SoupSymmetry { name, width, gaps, copies: [copies; 2] }
}

const fn halves(name: &'static str, gap: i64, copies: [&'static [Orientation]; 2]) -> SoupSymmetry {
    SoupSymmetry { name, width: 16, gaps: (gap, gap), copies }
}

const HALF_TURN: &[Orientation] = &[Identity, Rotate180];
const QUARTER_TURNS: &[Orientation] = &[Identity, Rotate90, Rotate180, Rotate270];
const BOTH_AXES: &[Orientation] = &[Identity, FlipX, FlipY, Rotate180];
const BOTH_DIAGONALS: [&[Orientation]; 2] =
    [&[Identity, Transpose, Rotate180, AntiTranspose], &[FlipX, FlipY, Rotate90, Rotate270]];

const ALL: [SoupSymmetry; 20] = [
    whole("C1", 16, (0, 0), &[Identity]),
    whole("C2_1", 16, (0, 0), HALF_TURN),
    whole("C2_2", 16, (1, 0), HALF_TURN),
    whole("C2_4", 16, (1, 1), HALF_TURN),
    whole("C4_1", 16, (0, 0), QUARTER_TURNS),
    whole("C4_4", 16, (1, 1), QUARTER_TURNS),
    whole("D2_+1", 16, (0, 0), &[Identity, FlipY]),
    whole("D2_+2", 16, (0, 1), &[Identity, FlipY]),
    halves("D2_x", 0, [&[Identity, Transpose], &[]]),
    whole("D4_+1", 16, (0, 0), BOTH_AXES),
    whole("D4_+2", 16, (1, 0), BOTH_AXES),
    whole("D4_+4", 16, (1, 1), BOTH_AXES),
    halves("D4_x1", 0, BOTH_DIAGONALS),
    halves("D4_x4", 1, BOTH_DIAGONALS),
    halves("D8_1", 0, [&Orientation::ALL, &[]]),
    halves("D8_4", 1, [&Orientation::ALL, &[]]),
    whole("8x32", 32, (0, 0), &[Identity]),
    whole("4x64", 64, (0, 0), &[Identity]),
    whole("2x128", 128, (0, 0), &[Identity]),
    whole("1x256", 256, (0, 0), &[Identity]),
];

impl SoupSymmetry {
    /// The soup that Catagolue shows for an id, under Life.
    ///
    /// # Errors
    ///
    /// None that a soup of this size can cause; they are those of [`CellSet::from_cells`].
    pub fn soup(self, id: &str) -> Result<Pattern> {
        Ok(Pattern::new(self.cells(id)?.at_origin()?))
    }

    /// Whether a rule has this symmetry. Under one that has not, the soups soon lose it.
    pub fn is_kept_by(self, rule: &Rule) -> bool {
        self.copies.concat().iter().all(|copy| copy.is_symmetry_of(rule))
    }

    /// The cells of a soup, somewhere near the origin.
    pub(crate) fn cells(self, id: &str) -> Result<CellSet> {
        let hash = Sha256::digest(id);
        let words =
            hash.as_chunks().0.iter().map(|&bytes| u64::from_be_bytes(bytes).reverse_bits());
        let bits = (0..)
            .step_by(64)
            .zip(words)
            .flat_map(|(first, word)| ones(word).map(move |bit| first + i64::from(bit)));
        // Catagolue keeps an old mistake in this one symmetry, except for ids that ask otherwise.
        let is_swapped = self.name == "C2_2" && !id.starts_with("l_");
        let (mut places, row_bits) = (Vec::with_capacity(256), self.width.ilog2());
        bits.map(|bit| (bit & (self.width - 1), bit >> row_bits))
            .for_each(|(x, y)| places.push(if is_swapped { (y, x) } else { (x, y) }));
        // Room for the widest soup, and for the copies above and beside the others.
        let mut grid = [[0_u64; 4]; 32];
        for (copies, side) in self.copies.into_iter().zip([1, -1]) {
            for copy in copies {
                for &(x, y) in &places {
                    // In half cells, the centre of the symmetry is at the origin.
                    let (across, down) = copy.apply(2 * x + self.gaps.0, 2 * y + self.gaps.1);
                    // Catagolue's search program mirrors the whole.
                    let column = (self.width - 1 - ((across - self.gaps.0) >> 1)) as usize;
                    let row = (16 + ((down - self.gaps.1) >> 1)) as usize;
                    grid[row][column / 64] |= u64::from(side * (x - y) >= 0) << (column % 64);
                }
            }
        }
        let mut rows = RowsBuilder::unlimited();
        for (y, words) in (0..).zip(grid) {
            for (x, bits) in (0..).step_by(64).zip(words).filter(|&(_, bits)| bits != 0) {
                rows.push(Strip { x, y, bits, state: 1 })?;
            }
        }
        Ok(rows.finish()?.into())
    }
}

/// `C1`, which is no symmetry.
impl Default for SoupSymmetry {
    fn default() -> SoupSymmetry {
        ALL[0]
    }
}

impl fmt::Display for SoupSymmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl FromStr for SoupSymmetry {
    type Err = Error;

    /// Ignores case.
    fn from_str(text: &str) -> Result<SoupSymmetry> {
        ALL.into_iter().find(|known| known.name.eq_ignore_ascii_case(text.trim())).ok_or_else(
            || {
                Error::Invalid(format!(
                    "expected a symmetry: one of {}",
                    ALL.map(|it| it.name).join(", ")
                ))
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::symmetry_class;

    #[test]
    fn every_soup_has_the_symmetry_of_its_name() {
        for symmetry in ALL.into_iter().filter(|it| it.width == 16) {
            let cells = symmetry.soup("k_test7").unwrap().cells;
            assert_eq!(symmetry_class(&cells).unwrap(), symmetry.name);
        }
    }

    #[test]
    fn the_first_row_is_the_first_bits_of_the_hash_from_the_right() {
        // The SHA-256 of "abc" starts with ba78.
        let cells = ALL[0].soup("abc").unwrap().cells;
        let row = (0..16).fold(0, |row, x| row | u16::from(cells.get(x, 0)) << x);
        assert_eq!(row, 0xba78);
    }
}
