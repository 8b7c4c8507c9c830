//! The stamp: cells that move with the cursor until they are put down.

use lifekit::Orientation;

use super::keys::Key;
use super::{Editor, Tool, Viewer};
use crate::viewer::camera::middle;
use crate::viewer::jobs::Job;
use crate::viewer::stamp::{Stamp, StampJob};
use crate::viewer::world::Edit;

impl Viewer {
    /// Starts the job that gives the next stamp.
    pub(super) fn make_stamp(&mut self, job: StampJob) {
        let rule =
            self.snapshot.as_ref().map(|snapshot| snapshot.rule.unbounded()).unwrap_or_default();
        self.link.start_and_wait(Job::Stamp(job, rule));
    }

    pub(super) fn take_stamp(&mut self, stamp: Stamp) {
        self.start_editing();
        // A selection that is lifted stays in its place, with the cursor at its middle.
        let lifted = self.editor().and_then(Editor::selection).and(stamp.lifted_from);
        self.take_tool(Tool::Stamp(stamp));
        if let Some(area) = lifted {
            self.move_cursor(middle(area));
        }
    }

    /// Handles a key while there is a stamp. Returns false if there is none, or it does not use the key.
    pub(super) fn press_with_stamp(&mut self, key: Key) -> bool {
        let Some(stamp) = self.editor().and_then(Editor::stamp) else { return false };
        let turned = |orientation| StampJob::Turn(stamp.clone(), orientation);
        let job = match key {
            Key::Char('r') => turned(Orientation::Rotate90),
            Key::Char('R') => turned(Orientation::Rotate270),
            Key::Char('f') => turned(Orientation::FlipX),
            Key::Char('F') => turned(Orientation::FlipY),
            Key::Char('n') => StampJob::Advance(stamp.clone()),
            Key::Char('b') => StampJob::Back(stamp.clone()),
            Key::Char('@') => {
                self.spell_stamp();
                return true;
            }
            Key::Char(' ') | Key::Enter => {
                self.put_stamp_down(key == Key::Enter);
                return true;
            }
            _ => return false,
        };
        self.make_stamp(job);
        true
    }

    /// The stamp stays for reuse, unless this `is_last` or it is a moved selection.
    pub(super) fn put_stamp_down(&mut self, is_last: bool) {
        if let Some(Editor { tool: Tool::Stamp(stamp), cursor, .. }) = self.editor() {
            let (cells, offset, lifted_from) = (stamp.cells.clone(), *cursor, stamp.lifted_from);
            self.edit(Edit::Stamp { cells, offset, lifted_from });
            if is_last || lifted_from.is_some() {
                self.take_tool(Tool::Pencil);
            }
        }
    }
}
