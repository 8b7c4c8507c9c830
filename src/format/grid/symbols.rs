//! Cutting the rows of a grid into cells, and counting their symbols.

use crate::error::Result;
use crate::format::notes::fields;
use crate::format::text::Line;

/// What stands for an empty field, like a blank in a picture.
const BLANK: char = ' ';
/// Any of these is dead beside any other symbol.
const DEAD: [char; 4] = ['.', '-', '_', BLANK];

/// How the cells of a row follow each other.
#[derive(Clone, Copy, PartialEq)]
enum Spacing {
    /// Each character is a cell, and blanks before a row are indentation.
    Tight,
    /// Each character is a cell, and so are the blanks.
    Picture,
    /// There are blanks, commas or the like between them, and perhaps brackets around the row.
    Fields,
}

/// The one or two symbols of some rows.
pub(super) struct Symbols {
    spacing: Spacing,
    /// With how often each occurs.
    counts: Vec<(char, u64)>,
    /// The cells in the longest row.
    pub width: u64,
    /// Whether all rows that have cells have as many.
    pub is_rectangle: bool,
}

impl Symbols {
    /// The error is at the first cell that is a third symbol.
    pub(super) fn of(rows: &[Line]) -> Result<Symbols> {
        let mut contents = rows.iter().map(|row| row.content());
        let is_table =
            contents.clone().any(|row| row.contains([',', ';', '\t', '|', '[', '"', '\'']));
        // A spreadsheet may have just one cell in each row, with only tabs before it.
        let is_table = is_table
            || rows.iter().any(|row| row.text.contains('\t'))
                && contents.clone().all(|row| row.chars().count() < 2);
        let has_gaps = contents.any(|row| row.contains(' '));
        if is_table {
            return Symbols::spaced(rows, Spacing::Fields);
        }
        let plain = Symbols::spaced(rows, if has_gaps { Spacing::Fields } else { Spacing::Tight });
        // One symbol needs the blanks as its other one, unless they only lie between digits.
        let are_digits =
            |symbols: &Symbols| symbols.is_rectangle && (symbols.has('0') || symbols.has('1'));
        let is_indented = |row: &Line| row.text.starts_with(' ');
        let is_uneven = || rows.iter().any(is_indented) && !rows.iter().all(is_indented);
        match plain {
            Ok(symbols) if symbols.count() == 2 || DEAD.iter().any(|&dead| symbols.has(dead)) => {
                Ok(symbols)
            }
            Ok(symbols)
                if are_digits(&symbols)
                    && !is_uneven()
                    && rows.iter().all(|row| !row.content().contains("  ")) =>
            {
                Ok(symbols)
            }
            plain => Symbols::spaced(rows, Spacing::Picture).or(plain),
        }
    }

    fn spaced(rows: &[Line], spacing: Spacing) -> Result<Symbols> {
        let mut symbols = Symbols { spacing, counts: Vec::new(), width: 0, is_rectangle: true };
        let mut counts: Vec<(char, u64)> = Vec::new();
        for &row in rows {
            let mut width = 0;
            for cell in symbols.cells(row) {
                let symbol =
                    cell.map_err(|field| row.error(field, "expected one symbol for a cell"))?;
                if let Some(at) = (symbol == '?').then(|| row.text.find('?')).flatten() {
                    return Err(row.open_cell(&row.text[at..]));
                }
                match (counts.iter().position(|known| known.0 == symbol), &counts[..]) {
                    (Some(known), _) => counts[known].1 += 1,
                    (None, [(one, _), (other, _)]) => {
                        let spot = &row.text[row.text.find(symbol).unwrap_or(0)..];
                        let message = format!("expected {one:?} or {other:?}, found {symbol:?}");
                        return Err(row.error(spot, message));
                    }
                    (None, _) => counts.push((symbol, 1)),
                }
                width += 1;
            }
            symbols.is_rectangle &= width == symbols.width || width.min(symbols.width) == 0;
            symbols.width = symbols.width.max(width);
        }
        Ok(Symbols { counts, ..symbols })
    }

    /// The symbol of each cell of a row, or the field that is none.
    pub(super) fn cells<'a>(
        &self,
        row: Line<'a>,
    ) -> Box<dyn Iterator<Item = Result<char, &'a str>> + 'a> {
        match self.spacing {
            Spacing::Tight => Box::new(row.content().chars().map(Ok)),
            Spacing::Picture => Box::new(row.text.trim_end().chars().map(Ok)),
            Spacing::Fields => {
                let is_wrapping = |c: char| " []{}()".contains(c);
                let bare =
                    row.text.trim_matches(is_wrapping).trim_end_matches([',', ';', '\t', '|']);
                let bare = bare.trim_matches(is_wrapping).trim_start_matches('|');
                // A whole row in quotes, as in the source of a program, is one field of many cells.
                match bare.strip_prefix(['"', '\'']).and_then(|rest| rest.strip_suffix(['"', '\'']))
                {
                    Some(cells) if !cells.contains(['"', '\'', ',']) => {
                        Box::new(cells.chars().map(Ok))
                    }
                    _ => Box::new(fields(bare).map(symbol_of)),
                }
            }
        }
    }

    pub(super) fn is_table(&self) -> bool {
        self.spacing == Spacing::Fields
    }

    pub(super) fn count(&self) -> usize {
        self.counts.len()
    }

    pub(super) fn has(&self, symbol: char) -> bool {
        self.counts.iter().any(|&(known, _)| known == symbol)
    }

    /// The symbol that is dead by custom, if there is just one such.
    pub(super) fn dead(&self) -> Option<char> {
        match DEAD.into_iter().filter(|&dead| self.has(dead)).collect::<Vec<_>>()[..] {
            [dead] => Some(dead),
            [] => self.has('0').then_some('0'),
            _ => None,
        }
    }

    /// Whether they are `#` and at most a symbol that is dead by custom.
    pub(super) fn could_be_hashes(&self) -> bool {
        self.has('#') && (self.count() == 1 || self.dead().is_some())
    }

    /// Each symbol with its number, the rarer first.
    pub(super) fn by_rarity(&self) -> [Option<(char, u64)>; 2] {
        let mut counts = self.counts.clone();
        counts.sort_by_key(|&(_, count)| count);
        [counts.first().copied(), counts.get(1).copied()]
    }
}

/// A field is one character, or a word or number for 0 or 1.
fn symbol_of(field: &str) -> Result<char, &str> {
    let mut characters = field.chars();
    match (characters.next(), characters.next()) {
        (None, _) => Ok(BLANK),
        (Some(symbol), None) => Ok(symbol),
        _ if field.eq_ignore_ascii_case("false") => Ok('0'),
        _ if field.eq_ignore_ascii_case("true") => Ok('1'),
        _ => match field.parse::<f64>().ok().filter(|_| field.contains(['.', 'e', 'E'])) {
            Some(0.0) => Ok('0'),
            Some(1.0) => Ok('1'),
            _ => Err(field),
        },
    }
}
