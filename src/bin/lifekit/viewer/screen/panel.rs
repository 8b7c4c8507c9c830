//! The information panel: what the pattern is, its population over time, and its notes.

use std::collections::VecDeque;

use super::frame::{Frame, shortened};
use super::palette::Role;
use super::text::wrapped;
use crate::process::words::grouped;
use crate::viewer::findings::Findings;
use crate::viewer::state::Viewer;
use crate::viewer::world::Snapshot;

const BARS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
/// The rows that are kept for the notes, if there are any, when the census is long.
const NOTE_ROWS: usize = 5;

type Line = (String, Role);

pub fn draw(viewer: &Viewer, snapshot: &Snapshot, frame: &mut Frame) {
    let Some(width) = viewer.panel_width().checked_sub(2) else { return };
    let (left, rows) =
        (viewer.display.window.0 - viewer.panel_width(), viewer.display.window.1 - 1);
    let paragraph = |text: &str, role| wrapped(text, width).into_iter().map(move |it| (it, role));
    let gap = || (String::new(), Role::Text);

    let mut lines: Vec<Line> =
        paragraph(snapshot.name.as_deref().unwrap_or("Untitled"), Role::Key).take(2).collect();
    lines.extend(match &viewer.knowledge.findings {
        Some(findings) => paragraph(&findings.verdict, Role::Text),
        None => paragraph("finding out what it is…", Role::Faint),
    });
    lines.push(gap());
    lines.extend(graph(&viewer.knowledge.populations, width, (rows / 6).clamp(1, 6)));
    let notes: Vec<Line> =
        snapshot.notes.iter().flat_map(|note| paragraph(note, Role::Faint)).take(rows).collect();
    let kept = if notes.is_empty() { 0 } else { 1 + notes.len().min(NOTE_ROWS) };
    let room = rows.saturating_sub(lines.len() + 1 + kept);
    for part in [viewer.knowledge.findings.iter().flat_map(|it| census(it, room)).collect(), notes]
    {
        lines.extend((!part.is_empty()).then(gap).into_iter().chain(part));
    }
    if lines.len() > rows {
        lines[rows - 1].0 += " …";
    }
    for row in 0..rows {
        frame.fill((left, row), width + 2, viewer.display.look.pen(Role::Text));
        if let Some((text, role)) = lines.get(row) {
            frame.print((left + 1, row), &shortened(text, width), viewer.display.look.pen(*role));
        }
    }
}

/// A bar for each of the latest frames, or for the greatest of several, under a heading.
fn graph(samples: &VecDeque<(u64, u128)>, width: usize, height: usize) -> Vec<Line> {
    let populations: Vec<u128> = samples.iter().map(|sample| sample.1).collect();
    let least = populations.iter().copied().min().unwrap_or(0);
    let most = populations.iter().copied().max().unwrap_or(0);
    let each = populations.len().div_ceil(width).max(1);
    let eighths: Vec<usize> = populations
        .chunks(each)
        .map(|chunk| {
            let share = chunk.iter().max().map_or(0, |top| top - least) as f64
                / (most - least).max(1) as f64;
            1 + (share * (8 * height - 1) as f64).round() as usize
        })
        .collect();
    let row = |level: usize| {
        eighths.iter().map(|bar| BARS[bar.saturating_sub(8 * level).min(8)]).collect()
    };
    let range = if least < most {
        format!("{} to {}", grouped(least), grouped(most))
    } else {
        grouped(most)
    };
    let bars = (0..height).rev().map(|level| (row(level), Role::Key));
    [(format!("population {range}"), Role::Faint)].into_iter().chain(bars).collect()
}

/// The objects, in no more than so many lines.
fn census(Findings { objects, objects_are, .. }: &Findings, room: usize) -> Vec<Line> {
    let Some((most, _)) = objects.first().filter(|_| room >= 3) else { return Vec::new() };
    let digits = grouped(most).len();
    let shown = if objects.len() < room { objects.len() } else { room - 2 };
    let rows = objects[..shown]
        .iter()
        .map(|(count, name)| (format!("{:>digits$}  {name}", grouped(count)), Role::Text));
    let rest = (shown < objects.len())
        .then(|| (format!("and {} more kinds", objects.len() - shown), Role::Faint));
    [((*objects_are).to_owned(), Role::Faint)].into_iter().chain(rows).chain(rest).collect()
}
