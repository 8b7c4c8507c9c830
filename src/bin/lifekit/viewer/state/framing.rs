//! Where the camera points: fitting, following and zooming.

use lifekit::{Grid, Rect};

use super::Viewer;
use crate::viewer::camera::{Point, middle};
use crate::viewer::world::Command;

/// How the camera is kept on the pattern.
#[derive(Default)]
pub(super) struct Framing {
    /// What it is to do once the world has caught up.
    pub pending: Option<Fit>,
    /// What it was fitted to, until the user moves it.
    pub fitted: Option<Rect>,
}

#[derive(Clone, Copy)]
pub(super) enum Fit {
    Always,
    /// Only if the pattern is out of view.
    IfLost,
}

impl Viewer {
    /// Stops fitting and following automatically, because the user is moving the camera.
    pub(super) fn stop_auto_camera(&mut self) {
        (self.framing.fitted, self.camera.follows, self.camera.pace) = (None, false, None);
    }

    pub(super) fn zoom(&mut self, anchor: Point, steps: i32) {
        self.framing.fitted = None;
        self.camera.zoom_about(anchor, steps);
        // If following would undo this zoom, stop following.
        let mut tracked = self.camera;
        if let Some(snapshot) = &self.snapshot {
            tracked.track(snapshot.followed, snapshot.generation);
        }
        if tracked.zoom == self.camera.zoom {
            self.camera = tracked;
        } else {
            self.stop_auto_camera();
        }
    }

    pub(super) fn fit_all(&mut self) {
        self.fit(self.snapshot.as_ref().and_then(|snapshot| snapshot.bounds));
    }

    /// Shows a bounded grid if it fits with a pixel for each cell, and otherwise `area`.
    pub(super) fn fit(&mut self, area: Option<Rect>) {
        let (width, height) = (self.camera.size.0 as u64, self.camera.size.1 as u64);
        let grid = self.snapshot.as_ref().and_then(|snapshot| snapshot.rule.grid().map(Grid::area));
        let whole = self
            .display
            .style
            .pixels((self.display.window.0, self.display.window.1.saturating_sub(1)));
        // A window-sized torus resizes with the window, so it never needs refitting.
        if grid.is_some_and(|it| (it.width as usize, it.height as usize) == whole)
            && !self.camera.is_hexagonal
        {
            (self.framing.fitted, self.camera.zoom) = (None, 0);
            self.camera.centre = middle(grid.unwrap_or_default());
            return;
        }
        let area =
            grid.filter(|it| it.width <= width && it.height <= height).or(area).unwrap_or_default();
        self.framing.fitted = Some(area).filter(|_| !self.camera.follows);
        self.camera.fit(area);
        self.keep_cursor_in_view();
    }

    pub(super) fn keep_cursor_in_view(&mut self) {
        if self.editor().is_some_and(|editor| !self.camera.shows(editor.cursor)) {
            self.move_cursor(self.camera.centre);
        }
    }

    pub(super) fn toggle_following(&mut self) {
        let follows = !self.camera.follows;
        self.stop_auto_camera();
        self.camera.follows = follows;
        if follows {
            self.link.ask(Command::FindAction);
        }
    }

    /// Fits what the world has found. A followed pattern that is zoomed in stays so if it can.
    pub(super) fn fit_action(&mut self, action: Option<Rect>) {
        if !self.camera.follows || self.camera.zoom > 0 {
            self.fit(action);
        }
        let is_all = self
            .snapshot
            .as_ref()
            .and_then(|it| it.bounds)
            .is_none_or(|all| self.camera.shows_all(all));
        if !is_all && !self.camera.follows {
            self.notify("press f again to include the spaceships that have escaped");
        }
    }
}
