//! The status line.

use super::frame::{Frame, shortened, width_of};
use super::palette::Role;
use crate::process::words::grouped;
use crate::viewer::camera::Scale;
use crate::viewer::state::{Dialog, Editor, Mode, Tool, Viewer};
use crate::viewer::style::Look;
use crate::viewer::world::Snapshot;

const GAP: &str = "  ";
/// To make room, a name is shortened to as few as this many columns before parts are dropped.
const SHORTEST_NAME: usize = 14;

/// The parts of the status line, in the order in which they are dropped when it is too narrow.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Zoom,
    Speed,
    Rule,
    Name,
    Cursor,
    Mode,
    Population,
    Generation,
}

pub fn draw(viewer: &Viewer, live: bool, frame: &mut Frame) {
    let Some(snapshot) = &viewer.snapshot else {
        return draw_bar(frame, "loading…", &[], viewer.display.look);
    };
    let mut parts = parts(viewer, snapshot);
    if !live {
        parts.retain(|(part, _)| !matches!(part, Part::Mode | Part::Speed | Part::Cursor));
    }
    parts.retain(|(part, _)| !live || *part != Part::Zoom || viewer.camera.zoom != 0);
    let hints = if live { hints(viewer) } else { Vec::new() };
    // The second shortest hint keeps its room in a window of the usual width, and the shortest in most.
    let kept = match viewer.display.window.0 {
        76.. => hints.iter().nth_back(1),
        40.. => hints.last(),
        _ => None,
    };
    let room =
        viewer.display.window.0.saturating_sub(kept.map_or(1, |it| width_of(it) + GAP.len() + 2));
    draw_bar(frame, &fitted(parts, room), &hints, viewer.display.look);
}

/// The keys that are of most use now, in fewer and fewer words.
fn hints(viewer: &Viewer) -> Vec<&'static str> {
    let own: &[&str] = match (&viewer.dialog, &viewer.mode) {
        (Some(Dialog::Prompt(_)), _) => {
            return vec!["tab completes  ↑ earlier  esc closes", "tab ↑ esc", "esc"];
        }
        (_, Mode::Running) => &["space pauses  i info  q quits  ? keys", "q quits  ? keys"],
        (_, Mode::Paused) => &["space runs  n steps  q quits  ? keys", "q quits  ? keys"],
        (_, Mode::Editing(editor)) => match editor.tool {
            Tool::Pencil => &["space draws  enter runs  ? keys", "space draws  ? keys"],
            Tool::Selection { .. } => {
                &["x cut  y copy  m move  / find  ? keys", "x cut  y copy  ? keys"]
            }
            Tool::Stamp(_) => &[
                "r turn  f flip  n phase  w outcome  space stamp  ? keys",
                "r turn  f flip  n phase  space stamp  ? keys",
                "space stamps  ? keys",
            ],
        },
    };
    [own, &["? keys"]].concat()
}

/// Fills the last row with a text, and at its right end the first of the hints that fits.
pub fn draw_bar(frame: &mut Frame, text: &str, hints: &[&str], look: Look) {
    let (columns, row) = (frame.size().0, frame.size().1.saturating_sub(1));
    frame.fill((0, row), columns, look.pen(Role::Bar));
    let end = frame.print((1, row), text, look.pen(Role::Bar)) + GAP.len();
    if let Some(hint) = hints.iter().find(|hint| end + width_of(hint) < columns) {
        frame.print((columns - 1 - width_of(hint), row), hint, look.pen(Role::Hint));
    }
}

fn parts(viewer: &Viewer, snapshot: &Snapshot) -> Vec<(Part, String)> {
    let name = snapshot.name.as_deref().unwrap_or("Untitled");
    let stride = match viewer.speed.stride {
        1 => String::new(),
        ..=8192 => format!(" ×{}", viewer.speed.stride),
        _ => format!(" ×2^{}", viewer.speed.stride.ilog2()),
    };
    let mode = match &viewer.mode {
        Mode::Running => "running",
        Mode::Paused if snapshot.busy => "working",
        Mode::Paused => "paused",
        Mode::Editing(Editor { tool: Tool::Pencil, .. }) => "editing",
        Mode::Editing(Editor { tool: Tool::Selection { .. }, .. }) => "selecting",
        Mode::Editing(Editor { tool: Tool::Stamp(stamp), .. }) if stamp.lifted_from.is_none() => {
            "stamping"
        }
        Mode::Editing(_) => "moving",
    };
    let mut parts = vec![
        (Part::Name, format!("{}{name}", if snapshot.unsaved { "*" } else { "" })),
        (Part::Generation, format!("gen {}", grouped(snapshot.generation))),
        (Part::Population, format!("pop {}", grouped(snapshot.population))),
        (Part::Rule, shortened(snapshot.rule.as_str(), 32)),
        (Part::Speed, format!("{} fps{stride}", viewer.speed.fps)),
        (Part::Zoom, format!("zoom {}", Scale(viewer.camera.zoom))),
        (Part::Mode, format!("{mode}{}", if viewer.camera.follows { ", following" } else { "" })),
    ];
    if let Some(editor) = viewer.editor() {
        let detail = match (editor.selection(), editor.state) {
            (Some(area), _) => format!(" {}×{}", area.width, area.height),
            (None, state) => match snapshot.rule.name_of(state) {
                Some(name) => format!(" state {state}: {}", shortened(name, 24)),
                None if state == 1 => String::new(),
                None => format!(" state {state}"),
            },
        };
        parts.push((Part::Cursor, format!("({}, {}){detail}", editor.cursor.0, editor.cursor.1)));
    }
    parts
}

/// Joins as many of the parts as fit. The name may be shortened; other parts are dropped whole.
fn fitted(mut parts: Vec<(Part, String)>, columns: usize) -> String {
    loop {
        let widths = parts.iter().map(|(_, text)| width_of(text) + GAP.len());
        let mut excess = widths.sum::<usize>().saturating_sub(columns + GAP.len());
        if let Some((_, name)) = parts.iter_mut().find(|(part, _)| *part == Part::Name)
            && width_of(name) >= SHORTEST_NAME + excess
        {
            *name = shortened(name, width_of(name) - excess);
            excess = 0;
        }
        if excess == 0 || parts.len() == 1 {
            let texts: Vec<String> = parts.into_iter().map(|(_, text)| text).collect();
            return shortened(&texts.join(GAP), columns);
        }
        let least = parts.iter().map(|&(part, _)| part).min();
        parts.retain(|&(part, _)| Some(part) != least);
    }
}
