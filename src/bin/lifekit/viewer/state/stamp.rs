//! The stamp: cells that move with the cursor until they are put down.

use lifekit::{CellSet, Orientation, Pattern, ReadOptions, Reader, Universe};

use super::{Editor, Mode, Tool, Viewer};
use crate::viewer::camera::middle;
use crate::viewer::edit_limit::check_size;
use crate::viewer::entry::Entry;
use crate::viewer::world::Edit;

impl Viewer {
    /// Turns the selection into a stamp in the same place, with the cursor at its middle.
    pub(super) fn carry(&mut self, cells: &CellSet) -> lifekit::Result<()> {
        if let Some(area) = self.editor().and_then(Editor::selection) {
            check_size(cells.population())?;
            let (x, y) = middle(area);
            self.take_tool(Tool::Stamp {
                cells: cells.translated(-x, -y)?,
                lifted_from: Some(area),
                earlier: Vec::new(),
            });
            self.move_cursor((x, y));
        }
        Ok(())
    }

    pub(super) fn paste_pattern(&mut self, text: &str) {
        let reader = Reader::new(text.as_bytes(), &ReadOptions::default());
        match reader.and_then(|mut records| records.next().unwrap_or(Err(lifekit::Error::Empty))) {
            Ok(record) => {
                let warning = record.warnings.first().map(ToString::to_string);
                self.take_stamp(Entry { warning, ..record.pattern.into() });
            }
            Err(error) => self.notify(format!("what was pasted is no pattern: {error}")),
        }
    }

    pub(super) fn take_stamp(&mut self, Entry { pattern, warning, .. }: Entry) {
        let rule = self.scene.as_ref().map(|scene| scene.rule.unbounded()).unwrap_or_default();
        let own_rule = pattern.rule.unbounded();
        let foreign = (own_rule != rule).then(|| format!("it is made for {own_rule}, not {rule}"));
        let centred = |mut pattern: Pattern| {
            check_size(pattern.cells.population())?;
            pattern.change_rule(rule)?;
            let (x, y) = middle(pattern.cells.bounds().unwrap_or_default());
            pattern.cells.translated(-x, -y)
        };
        match centred(pattern) {
            Ok(cells) => {
                self.start_editing();
                self.take_tool(Tool::Stamp { cells, lifted_from: None, earlier: Vec::new() });
                warning
                    .or(foreign)
                    .into_iter()
                    .for_each(|text| self.notify(format!("warning: {text}")));
            }
            Err(error) => self.notify(error),
        }
    }

    pub(super) fn turn_stamp(&mut self, orientation: Orientation) {
        if let Mode::Editing(Editor { tool: Tool::Stamp { cells, earlier, .. }, .. }) =
            &mut self.mode
        {
            let turn =
                |phase: &mut CellSet| phase.oriented(orientation).map(|turned| *phase = turned);
            let turned = earlier.iter_mut().chain([cells]).try_for_each(turn);
            turned.unwrap_or_else(|error| self.notify(error));
        }
    }

    /// Takes the stamp a generation on, or back to where it has been.
    pub(super) fn step_stamp(&mut self, is_forward: bool) {
        let rule = self.scene.as_ref().map(|scene| scene.rule.unbounded()).unwrap_or_default();
        let Mode::Editing(Editor { tool: Tool::Stamp { cells, earlier, .. }, .. }) = &mut self.mode
        else {
            return;
        };
        let mut pattern = Pattern::new(cells.clone());
        (pattern.rule, pattern.generation) = (rule, earlier.len() as u64);
        let next = || {
            let mut universe = Universe::new(&pattern)?;
            universe.advance(1)?;
            check_size(universe.population()).and_then(|()| universe.cells())
        };
        match is_forward.then(next) {
            Some(Ok(next)) if next.is_empty() => {
                return self.notify("a generation later it is dead");
            }
            Some(Ok(next)) => earlier.push(std::mem::replace(cells, next)),
            Some(Err(error)) => return self.notify(error),
            None => earlier.pop().into_iter().for_each(|last| *cells = last),
        }
        let text = format!("the stamp is at its generation {}", earlier.len());
        self.notify(text);
    }

    /// Puts the stamp's cells down. The stamp stays for reuse, unless it is a moved selection.
    pub(super) fn press_stamp(&mut self) {
        if let Some(Editor { tool: Tool::Stamp { cells, lifted_from, .. }, cursor, .. }) =
            self.editor()
        {
            let (cells, offset, lifted_from) = (cells.clone(), *cursor, *lifted_from);
            self.edit(Edit::Stamp { cells, offset, lifted_from });
            if lifted_from.is_some() {
                self.take_tool(Tool::Pencil);
            }
        }
    }
}
