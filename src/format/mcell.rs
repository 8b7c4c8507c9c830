//! MCell: a keyword on each line, and the cells as runs on the `#L` lines.
//!
//! ```
//! let text = "#MCell 4.00\n#GAME Generations\n#RULE /2/3\n#BOARD 20x10\n#WRAP 1\n#L AB$AB";
//! let photon: lifekit::Pattern = text.parse()?;
//! assert_eq!(photon.rule.as_str(), "/2/3:T20,10");
//! # Ok::<(), lifekit::Error>(())
//! ```

use nom::character::complete::{one_of, space0, u32 as side};
use nom::combinator::all_consuming;
use nom::sequence::separated_pair;
use nom::{IResult, Parser};

use super::notes::{Notes, SECOND_PATTERN};
use super::options::ReadOptions;
use super::record::Record;
use super::text::{Line, Lines};
use crate::error::{Error, Result};
use crate::geometry::coordinate;
use crate::pattern::rows::RowsBuilder;
use crate::pattern::{CellSet, Pattern};
use crate::rule::{Family, Rule};

/// The rule tables of MCell that lifekit has under a name. MCell leaves out the zeros at the end.
const TABLES: [(&str, &str); 3] = [
    ("B3/S23", "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1"),
    ("LifeHistory", HISTORICAL_LIFE),
    (
        "WireWorld",
        "1,0,0,0,0,0,0,0,0,0,0,0,0,2,2,2,2,2,2,2,2,2,0,3,3,3,3,3,3,3,3,3,0,3,1,1,3,3,3,3,3,3",
    ),
];
const HISTORICAL_LIFE: &str = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";

/// What the keywords say about the rule.
#[derive(Default)]
struct Settings {
    game: String,
    rule: String,
    /// The rule for Golly, which overrules the two above.
    golly: Option<String>,
    board: Option<(u32, u32)>,
    wraps: bool,
}

impl Settings {
    /// The name of the rule table, if it is one of [`TABLES`].
    fn table(&self) -> Option<&'static str> {
        let table = self.rule.trim_end_matches(",0");
        let known = TABLES.into_iter().find(|&(_, known)| known == table).map(|(name, _)| name);
        known.or(self.has_marks().then_some("LifeHistory"))
    }

    /// Whether it is Brice Due's longer table for history, which adds states for marked cells.
    fn has_marks(&self) -> bool {
        let rest = self.rule.trim_end_matches(",0").strip_prefix(HISTORICAL_LIFE);
        self.golly.is_none() && rest.is_some_and(|rest| rest.starts_with(','))
    }

    /// A rule of a game that lifekit does not know must not pass for one of Life, so it gets the
    /// game's name.
    fn rule(&self) -> Rule {
        let text = match (self.golly.as_deref().or(self.table()), self.game.to_lowercase().as_str())
        {
            (Some(rule), _) => rule.to_owned(),
            (_, "" | "life") if self.rule.is_empty() => "B3/S23".into(),
            (_, "" | "life" | "generations" | "larger than life") => self.rule.clone(),
            (_, "vote for life") if self.rule.bytes().all(|byte| byte.is_ascii_digit()) => {
                of_votes(&self.rule)
            }
            _ => format!("MCell {} {}", self.game, self.rule).trim_end().into(),
        };
        let topology = if self.wraps { 'T' } else { 'P' };
        match self.board.filter(|&(width, height)| width > 0 && height > 0 && !text.contains(':')) {
            Some((width, height)) => Rule::new(&format!("{text}:{topology}{width},{height}")),
            None => Rule::new(&text),
        }
    }
}

/// The rule in which a cell lives if the number of live ones among all nine is one of `totals`.
fn of_votes(totals: &str) -> String {
    let counts = |own: u8| -> String {
        let has = |count: &u8| totals.as_bytes().contains(&(count + own));
        (b'0'..=b'8').filter(has).map(char::from).collect()
    };
    format!("B{}/S{}", counts(0), counts(1))
}

/// The runs so far. A count or a prefix may be cut off from its cell by the end of a line.
struct Runs {
    rows: RowsBuilder,
    x: i64,
    y: i64,
    count: Option<u64>,
    /// What the letter from `a` to `j` before a state adds to it.
    offset: u16,
}

impl Runs {
    fn take(&mut self, line: Line, text: &str) -> Result<()> {
        for (at, symbol) in text.bytes().enumerate() {
            let spot = &text.as_bytes()[at..];
            match symbol {
                b'A'..=b'X' => {
                    let state = std::mem::take(&mut self.offset) + u16::from(symbol - b'@');
                    let state = u8::try_from(state)
                        .map_err(|_| line.error(spot, "a state is at most 255"))?;
                    let (x, count) = (self.x, self.count.unwrap_or(1).max(1));
                    self.x = self.advanced(x)?;
                    self.rows.push_run(x, self.y, count, state)?;
                }
                _ if self.offset > 0 => {
                    return Err(line.unexpected(spot, "a state from `A` to `X`"));
                }
                b'a'..=b'j' => self.offset = 24 * u16::from(symbol - b'`'),
                b'0'..=b'9' => {
                    let tens = self.count.unwrap_or(0).saturating_mul(10);
                    self.count = Some(tens.saturating_add((symbol - b'0').into()));
                }
                b'.' => self.x = self.advanced(self.x)?,
                b'$' => (self.x, self.y) = (0, self.advanced(self.y)?),
                b' ' | b'\t' => {}
                _ => {
                    return Err(
                        line.unexpected(spot, "a count, `.`, a state from `A` to `X`, or `$`")
                    );
                }
            }
        }
        Ok(())
    }

    /// Uses up the count.
    fn advanced(&mut self, from: i64) -> Result<i64> {
        coordinate(i128::from(from) + i128::from(self.count.take().unwrap_or(1).max(1)))
    }
}

pub(super) fn read(lines: &mut Lines, options: &ReadOptions) -> Result<Record> {
    let (mut settings, mut notes, mut has_cells) = (Settings::default(), Notes::default(), false);
    let rows = RowsBuilder::new(options.limits.max_cells);
    let mut runs = Runs { rows, x: 0, y: 0, count: None, offset: 0 };
    while let Some(line) = lines.next()? {
        let content = line.content();
        let (keyword, value) = content.split_at(content.find([' ', '\t']).unwrap_or(content.len()));
        let value = value.trim_start();
        match keyword.to_ascii_uppercase().as_str() {
            "#L" => {
                runs.take(line, value)?;
                has_cells = true;
            }
            "#D" => notes.comment(value)?,
            "#GAME" => settings.game = value.into(),
            "#RULE" => settings.rule.push_str(value),
            "#GOLLY" => settings.golly = Some(value.into()),
            "#WRAP" => settings.wraps = value != "0",
            "#BOARD" => {
                let size: IResult<_, _> =
                    all_consuming(separated_pair(side, (space0, one_of("xX"), space0), side))
                        .parse(value);
                settings.board =
                    Some(size.map_err(|_| line.error(value, "expected a size like `300x200`"))?.1);
            }
            "#MCELL" | "#MCLIFE" if has_cells => return Err(line.error(content, SECOND_PATTERN)),
            "" | "#MCELL" | "#MCLIFE" | "#SPEED" | "#CCOLORS" | "#COLORING" | "#PALETTE" => {}
            _ if content.starts_with('#') => notes.comment(&content[1..])?,
            _ => return Err(line.unexpected(content, "a keyword such as `#L` or `#D`")),
        }
    }
    if !has_cells {
        return Err(Error::Empty);
    }
    let rule = settings.rule();
    let mut cells: CellSet = runs.rows.finish()?.into();
    if settings.has_marks() {
        cells = cells.map_states(in_life_history)?;
    }
    let cells = placed(in_states_of(&rule, cells, options)?, &rule)?;
    let floating = rule.grid().is_none();
    let pattern = Pattern { rule, floating, metadata: notes.metadata, ..Pattern::new(cells) };
    Ok(Record::last(pattern, Vec::new()))
}

/// LifeHistory's number for a state of the longer table for history.
fn in_life_history(state: u8) -> u8 {
    match state {
        3 => 5,
        5 => 3,
        8 => 4,
        _ => state,
    }
}

/// Under a two-state rule, MCell's states are the ages of live cells.
fn in_states_of(rule: &Rule, cells: CellSet, options: &ReadOptions) -> Result<CellSet> {
    match (options.states_allowed(rule), cells.max_state()) {
        (states, _)
            if states == 2
                || rule.family() == Some(Family::TwoState) && !rule.may_be_in_a_file() =>
        {
            cells.map_states(|state| state.min(1))
        }
        (states, state) if u16::from(state) >= states => {
            Err(Error::Invalid(format!("a cell has the state {state}, which {rule} does not have")))
        }
        _ => Ok(cells),
    }
}

/// Moves the cells to the middle of the board, rounding as Golly does.
fn placed(cells: CellSet, rule: &Rule) -> Result<CellSet> {
    let Some((grid, bounds)) = rule.grid().zip(cells.bounds()) else { return Ok(cells) };
    let shift = |side: i64, used: u64| match side {
        0 => 0,
        _ => (side - used as i64 + 1) / 2 - side / 2,
    };
    cells.translated(shift(grid.width, bounds.width), shift(grid.height, bounds.height))
}
