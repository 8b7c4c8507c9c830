//! The cells of a JSON pattern: points, a grid of states, or text.

use super::value::{Document, Object, Value, field};
use crate::error::{Error, Result};
use crate::format::kind::Format;
use crate::format::reading::{Axis, Reading, choose, has_repeats, repeated_points, words_of};
use crate::format::record::Record;
use crate::format::text::{Held, Lines};
use crate::format::{coordinates, grid, rle};
use crate::geometry::Rect;
use crate::pattern::rows::RowsBuilder;
use crate::pattern::{CellSet, Pattern};

/// Words in a key that say how its rows are meant.
const POINT_WORDS: [&str; 7] =
    ["points", "coordinates", "coords", "positions", "alive", "live", "living"];
const GRID_WORDS: [&str; 4] = ["grid", "matrix", "rows", "picture"];

/// The lines of a string, or the strings of an array.
fn lines_in(value: Value) -> Option<Vec<Held>> {
    let one = serde_json::from_str(value.get())
        .map(|text: String| text.lines().map(str::to_owned).collect());
    let lines: Vec<String> = one.or_else(|_| serde_json::from_str(value.get())).ok()?;
    Some((1..).zip(lines).collect())
}

fn is_rle(lines: &[Held]) -> bool {
    let is_last_line =
        |(_, line): &Held| line.trim_end().ends_with('!') && rle::resembles_cells(line.trim());
    lines.iter().any(|held| is_last_line(held) || rle::is_header(&held.1))
}

/// Whether a value could be cells, unlike a size, a name or some tags.
pub(super) fn holds_cells(value: Value) -> bool {
    let is_text = |lines: Vec<Held>| {
        let is_point =
            |(_, line): &Held| coordinates::pairs(line).is_some_and(|pairs| !pairs.is_empty());
        let is_listed = lines.len() > 1 || value.get().starts_with('[');
        lines.len() > 1 && grid::reading(&lines).is_some()
            || is_listed && !lines.is_empty() && lines.iter().all(is_point)
            || is_rle(&lines)
    };
    value.get().strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['[', '{']))
        || lines_in(value).is_some_and(is_text)
}

impl<'a> Document<'a> {
    /// The cells under a key. `states` has one for each point, and the rule has `allowed` states.
    pub(super) fn cells(
        &self,
        key: &str,
        cells: Value<'a>,
        states: Option<Value<'a>>,
        allowed: u16,
    ) -> Result<Record> {
        if let Some(lines) = lines_in(cells).filter(|lines| !lines.is_empty()) {
            return self.of_text(key, &lines).map_err(|error| match error {
                Error::Syntax(error) => {
                    self.error(cells, format!("in row {}: {}", error.line, error.message))
                }
                other => other,
            });
        }
        let rows: Vec<Value> = self.parse(cells, "an array of cells, or an object with one")?;
        let is_point = |row: &Value| {
            row.get().starts_with('{') || serde_json::from_str::<[f64; 2]>(row.get()).is_ok()
        };
        let is_grid = || {
            let is_state = |cell| self.state(cell).is_ok_and(|state| u16::from(state) < allowed);
            let is_row = |row: Vec<Value<'a>>| row.into_iter().all(is_state);
            rows.iter().all(|row| serde_json::from_str(row.get()).is_ok_and(is_row))
        };
        let format = match self.options.format {
            Some(format @ (Format::Grid | Format::Coordinates)) => format,
            _ if !rows.first().is_none_or(is_point) => Format::Grid,
            _ if rows.is_empty() || states.is_some() || !is_grid() => Format::Coordinates,
            _ if !rows.iter().all(is_point) => Format::Grid,
            _ => {
                let points = rows.iter().map(|&row| self.point(row).map(|(x, y, _)| (x, y)));
                let points: Vec<_> = points.collect::<Result<_>>()?;
                let list = Reading::new(Format::Coordinates, [has_repeats(&points)]);
                let grid = Reading::new(Format::Grid, [points == [(0, 0)]]);
                self.decide(key, list, Some(grid))?
            }
        };
        if format == Format::Grid { self.of_grid(&rows) } else { self.of_points(&rows, states) }
    }

    /// Chooses between a list and a grid. What the key is called counts as evidence.
    fn decide(&self, key: &str, list: Reading, grid: Option<Reading>) -> Result<Format> {
        let says =
            |wanted: &[&str]| words_of(key).iter().any(|word| wanted.contains(&word.as_str()));
        // This is how lifekit itself writes points.
        let is_custom = list.flaws == 0 && (key == "cells" || self.has_tuples);
        Ok(match grid {
            Some(_) if says(&GRID_WORDS) => Format::Grid,
            Some(grid) if !is_custom && !says(&POINT_WORDS) => {
                choose([list, grid])?.unwrap_or(list).format
            }
            _ => Format::Coordinates,
        })
    }

    fn of_text(&self, key: &str, lines: &[Held]) -> Result<Record> {
        let pairs: Option<Vec<_>> =
            lines.iter().map(|(_, line)| coordinates::pairs(line)).collect();
        let format = match (self.options.format, pairs.map(|pairs| pairs.concat())) {
            (Some(format @ (Format::Grid | Format::Coordinates)), _) => format,
            _ if is_rle(lines) => Format::Rle,
            (_, Some(points)) if !points.is_empty() => {
                let list = Reading::new(Format::Coordinates, [has_repeats(&points)]);
                self.decide(key, list, grid::reading(lines))?
            }
            _ => Format::Grid,
        };
        let text: String = lines.iter().flat_map(|(_, line)| [line, "\n"]).collect();
        let (lines, options) = (&mut Lines::new(Box::new(text.as_bytes()), u64::MAX), self.options);
        match format {
            Format::Rle => rle::Stream::default().read(lines, options)?.ok_or(Error::Empty),
            Format::Coordinates => coordinates::read(lines, options, false),
            _ => grid::read(lines, options),
        }
    }

    fn of_points(&self, rows: &[Value<'a>], states: Option<Value<'a>>) -> Result<Record> {
        let one_for_each = |states| {
            let listed = self.parse::<Vec<u8>>(states, "a state for each cell")?;
            (listed.len() == rows.len())
                .then_some(listed)
                .ok_or_else(|| self.error(states, "expected a state for each cell"))
        };
        let listed = states.map(one_for_each).transpose()?;
        let (mut cells, mut count) = (RowsBuilder::new(self.options.limits.max_cells), 0);
        for (index, &row) in rows.iter().enumerate() {
            let (x, y, state) = self.point(row)?;
            let state = listed.as_ref().map_or(state, |listed| listed[index]);
            cells.push_cell(x, y, state)?;
            count += u64::from(state != 0);
        }
        let cells: CellSet = cells.finish()?.into();
        let warnings = Vec::from_iter(repeated_points(count, cells.population()));
        Ok(Record::last(Pattern::new(cells), warnings))
    }

    fn of_grid(&self, rows: &[Value<'a>]) -> Result<Record> {
        let mut cells = RowsBuilder::new(self.options.limits.max_cells);
        let mut frame = Rect { height: rows.len() as u64, ..Rect::default() };
        for (y, &row) in (0..).zip(rows) {
            let row: Vec<Value> = self.parse(row, "a row of cells, or a point like [5, 7]")?;
            frame.width = frame.width.max(row.len() as u64);
            (0..).zip(row).try_for_each(|(x, cell)| cells.push_cell(x, y, self.state(cell)?))?;
        }
        let pattern =
            Pattern { frame: Some(frame), floating: true, ..Pattern::new(cells.finish()?.into()) };
        Ok(Record::last(pattern, Vec::new()))
    }

    fn point(&self, value: Value<'a>) -> Result<(i64, i64, u8)> {
        const EXPECTED: &str = "a point like [5, 7] or {\"x\": 5, \"y\": 7}";
        if !value.get().starts_with('{') {
            let [x, y] = self.parse(value, EXPECTED)?;
            return Ok((self.whole_number(x)?, self.whole_number(y)?, 1));
        }
        let object: Object = self.parse(value, EXPECTED)?;
        let along = |axis, plain: &[&str]| {
            let named =
                || object.iter().find(|(key, _)| Axis::named(key) == Some(axis)).map(|(_, &it)| it);
            field(&object, plain).or_else(named)
        };
        let place = along(Axis::X, &["x", "col", "column"]).zip(along(Axis::Y, &["y", "row"]));
        let (x, y) = place.ok_or_else(|| self.error(value, format!("expected {EXPECTED}")))?;
        let state = field(&object, &["state", "alive", "isAlive", "value"])
            .map_or(Ok(1), |state| self.state(state))?;
        Ok((self.whole_number(x)?, self.whole_number(y)?, state))
    }

    fn whole_number(&self, value: Value) -> Result<i64> {
        let digits = value.get().strip_suffix(".0").unwrap_or(value.get());
        digits.parse().map_err(|_| self.error(value, "expected a whole number within ±2^62"))
    }

    fn state(&self, value: Value) -> Result<u8> {
        match value.get().trim_matches('"') {
            "false" | "null" => Ok(0),
            "true" => Ok(1),
            digits => (digits.strip_suffix(".0").unwrap_or(digits).parse())
                .map_err(|_| self.error(value, "expected 0, 1, true, false or a state up to 255")),
        }
    }
}
