//! A web page that plays patterns. The player's own source is in `player/`.

mod data;
mod diagram;

use std::io::Write;
use std::sync::LazyLock;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha256};

use crate::analysis::Identity;
use crate::engine::EngineOptions;
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::picture::escaped;
use data::{PageData, PatternData, RuleData};

const MOST_PATTERNS: usize = 8192;
const MOST_CELLS: u128 = 1 << 22;
/// The player keeps its cells in squares of this side, and has room for twice as many as these.
const SQUARE: i64 = 32;
const MOST_SQUARES: usize = 1 << 15;
/// Half as far as the player's coordinates go.
const REACH: u64 = 1 << 30;

/// The player's modules, each after those that it imports.
const MODULES: [&str; 10] = [
    include_str!("../../player/src/data.js"),
    include_str!("../../player/src/grid.js"),
    include_str!("../../player/src/rule.js"),
    include_str!("../../player/src/world.js"),
    include_str!("../../player/src/rle.js"),
    include_str!("../../player/src/view.js"),
    include_str!("../../player/src/player.js"),
    include_str!("../../player/src/pointer.js"),
    include_str!("../../player/src/list.js"),
    include_str!("../../player/src/main.js"),
];

static SCRIPT: LazyLock<String> =
    LazyLock::new(|| compact(&MODULES, &["import ", "//", "/*", "*"]));
static STYLE: LazyLock<String> =
    LazyLock::new(|| compact(&[include_str!("../../player/src/style.css")], &["/*"]));

/// Some files as one, without their indentation and the lines that start in these ways.
fn compact(files: &[&str], unwanted: &[&str]) -> String {
    let is_needed =
        |line: &&str| !line.is_empty() && !unwanted.iter().any(|it| line.starts_with(it));
    let lines = files.iter().flat_map(|file| file.lines()).map(str::trim);
    lines.filter(is_needed).flat_map(|line| [line, "\n"]).collect()
}

/// One HTML file that plays its patterns in a browser, and needs no network. With more than one
/// pattern it has a list of thumbnails.
///
/// ```
/// use lifekit::{Catalog, Page, identify};
///
/// let gun = Catalog::builtin().find("gosper")?;
/// let mut page = Page::default();
/// page.add(gun, Some(&identify(gun, &Default::default())?))?;
/// let mut html = Vec::new();
/// page.write(&mut html)?;
/// assert!(String::from_utf8_lossy(&html).contains("<title>Gosper glider gun</title>"));
/// # Ok::<(), lifekit::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Page {
    data: PageData,
    engine: EngineOptions,
}

impl Page {
    /// An empty page. It runs small patterns a little with these options, to choose their first view.
    pub fn new(engine: &EngineOptions) -> Page {
        Page { data: PageData::default(), engine: engine.clone() }
    }

    /// Checks quickly that a pattern is not too large for a page, and that its rule looks at no more
    /// than nine cells.
    ///
    /// # Errors
    ///
    /// With the reason.
    pub fn check(pattern: &Pattern) -> Result<()> {
        diagram::check(&pattern.rule)?;
        let too_large =
            |reason: String| Err(Error::Invalid(format!("it is too large for a page, {reason}")));
        if pattern.cells.population() > MOST_CELLS {
            return too_large("which plays up to 2^22 cells".into());
        }
        let (dx, dy) = data::shift_for(pattern);
        let bounds = pattern.cells.bounds().unwrap_or_default().translated(dx, dy)?;
        if !Rect::spanning((0, 0), (0, 0)).widened(REACH).encloses(bounds) {
            return too_large("whose coordinates go up to ±2^30".into());
        }
        let square =
            |(x, y, _): (i64, i64, u8)| ((x + dx).div_euclid(SQUARE), (y + dy).div_euclid(SQUARE));
        let squares: foldhash::HashSet<_> = pattern.cells.rows()?.cells().map(square).collect();
        if squares.len() > MOST_SQUARES {
            return too_large(format!(
                "whose cells may lie in up to 2^15 squares of {SQUARE} x {SQUARE}"
            ));
        }
        Ok(())
    }

    /// Adds a pattern. The page tells the `identity` as its verdict, and chooses the view by it.
    ///
    /// # Errors
    ///
    /// As for [`Page::check`], or if the rule has too many states, or the page has 8,192 patterns.
    pub fn add(&mut self, pattern: &Pattern, identity: Option<&Identity>) -> Result<()> {
        Page::check(pattern)?;
        let PageData { rules, patterns } = &mut self.data;
        if patterns.len() == MOST_PATTERNS {
            return Err(Error::Invalid(format!("a page holds at most {MOST_PATTERNS} patterns")));
        }
        let states = diagram::states_of(pattern)?;
        let known = rules.iter().position(|rule| rule.serves(&pattern.rule, &states));
        let new =
            known.is_none().then(|| RuleData::new(&pattern.rule, states, &self.engine.cancel));
        let new = new.transpose()?;
        patterns.push(PatternData::new(
            pattern,
            identity,
            known.unwrap_or(rules.len()),
            &self.engine,
        )?);
        rules.extend(new);
        Ok(())
    }

    /// Writes it to `out`. The same patterns always give the same bytes.
    ///
    /// # Errors
    ///
    /// If writing fails, or it is empty.
    pub fn write(&self, mut out: impl Write) -> Result<()> {
        let title = match &self.data.patterns[..] {
            [] => return Err(Error::Invalid("a page needs at least one pattern".into())),
            [only] => escaped(&only.name),
            [first, others @ ..] => format!("{} and {} more", escaped(&first.name), others.len()),
        };
        // Without a `<`, no text can end its element. The policy lets nothing but the player run.
        let data = serde_json::to_string(&self.data)
            .map_err(std::io::Error::from)?
            .replace('<', "\\u003c");
        let (script, style) = (&*SCRIPT, &*STYLE);
        let hash = BASE64_STANDARD.encode(Sha256::digest(script));
        let body = compact(&[include_str!("../../player/src/body.html")], &[]);
        Ok(write!(
            out,
            r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{hash}'">
<meta name="generator" content="lifekit">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{style}</style>
{body}<script id="data" type="application/json">{data}</script>
<script type="module">{script}</script>
</html>
"#
        )?)
    }
}
