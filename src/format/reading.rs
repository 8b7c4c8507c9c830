//! The one decision between the ways to read rows of numbers, in text and in JSON.
//!
//! `1,0` above `0,1` is two cells on a diagonal if it is a grid, and the other diagonal if it is a
//! list of x and y. Each reader says whether it could take the rows, and what it would have to
//! overlook. A guess is taken only if one reading overlooks less than all others.

use foldhash::HashSet;

use super::kind::Format;
use crate::error::{Error, Result, Warning};

/// A way to read some rows that fits them.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    /// The `--from` that asks for it.
    pub format: Format,
    /// How many things it must overlook or guess, such as a row to drop or a point that repeats.
    pub flaws: usize,
}

impl Reading {
    pub(super) fn new(format: Format, flaws: impl IntoIterator<Item = bool>) -> Reading {
        Reading { format, flaws: flaws.into_iter().filter(|&is_flaw| is_flaw).count() }
    }

    fn in_words(self) -> &'static str {
        match self.format {
            Format::Coordinates => "a list of x and y",
            Format::Board => "a board's size above such a list",
            _ => "a grid of two columns",
        }
    }
}

/// The best of the readings, if there are any.
pub(super) fn choose(readings: impl IntoIterator<Item = Reading>) -> Result<Option<Reading>> {
    let mut best: Vec<Reading> = readings.into_iter().collect();
    let fewest = best.iter().map(|reading| reading.flaws).min();
    best.retain(|reading| Some(reading.flaws) == fewest);
    if best.len() < 2 {
        return Ok(best.pop());
    }
    let words: Vec<&str> = best.iter().map(|reading| reading.in_words()).collect();
    let flags: Vec<String> = best.iter().map(|it| format!("--from {}", it.format)).collect();
    Err(Error::Invalid(format!(
        "this could be {}; {} settles it",
        words.join(", or "),
        flags.join(" or ")
    )))
}

pub(super) fn has_repeats(points: &[(i64, i64)]) -> bool {
    let mut seen = HashSet::default();
    !points.iter().all(|point| seen.insert(point))
}

/// The warning for a list of so many points that gave fewer cells.
pub(super) fn repeated_points(listed: u64, cells: u128) -> Option<Warning> {
    let repeats = u128::from(listed).saturating_sub(cells);
    (repeats > 0)
        .then(|| Warning::new(format!("{repeats} of the {listed} points repeat an earlier one")))
}

/// The words of a name such as `live_cells`, `posY` or `Row Index`, in lower case.
pub(super) fn words_of(name: &str) -> Vec<String> {
    let (mut spaced, mut is_after_small) = (String::new(), false);
    for c in name.chars() {
        spaced.extend((is_after_small && c.is_uppercase()).then_some(' '));
        spaced.extend(c.to_lowercase());
        is_after_small = c.is_lowercase();
    }
    spaced
        .split(|c: char| !c.is_alphabetic())
        .filter(|it| !it.is_empty())
        .map(str::to_owned)
        .collect()
}

/// Which coordinate a column or a key holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Axis {
    X,
    Y,
}

impl Axis {
    /// The axis that a name such as `x`, `row`, `y_pos` or `colIndex` stands for.
    pub(super) fn named(name: &str) -> Option<Axis> {
        const FILLERS: [&str; 12] = [
            "position",
            "pos",
            "coordinate",
            "coord",
            "index",
            "idx",
            "number",
            "num",
            "offset",
            "value",
            "cell",
            "axis",
        ];
        let axis = |word: &str| {
            let glued = |it: &&str| word.strip_suffix(*it).or(word.strip_prefix(*it));
            match FILLERS.iter().find_map(glued).unwrap_or(word) {
                "x" | "xs" | "col" | "cols" | "column" | "columns" | "c" | "j" => Some(Axis::X),
                "y" | "ys" | "row" | "rows" | "line" | "r" | "i" => Some(Axis::Y),
                _ => None,
            }
        };
        let axes: Vec<Axis> = words_of(name).iter().filter_map(|word| axis(word)).collect();
        axes.first().copied().filter(|first| axes.iter().all(|axis| axis == first))
    }
}
