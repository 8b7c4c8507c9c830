//! How one pattern can be made into another without changing what it is.

use lifekit::{CellSet, Identity, Kind, Orientation, Pattern, Universe, canonical_orientation};

use crate::cli::geometry;
use crate::cli::search::{self, SearchArgs};
use crate::cli::source::Item;
use crate::cli::transform::without_marks;
use crate::host::interrupt;

/// The steps from one pattern to the other, in this order.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Relation {
    /// Whether they lead from B to A, since a gun or puffer cannot be run backward.
    pub is_reversed: bool,
    pub generations: u64,
    /// Whether the turn is one of a hexagonal rule that no orientation and shift can stand for.
    pub is_hexagonal_turn: bool,
    /// As `convert` turns.
    pub orientation: Orientation,
    pub shift: (i64, i64),
}

/// The move and turn from one pattern to another under the same rule, if the rule allows them.
pub fn in_place(from: &Pattern, to: &Pattern) -> lifekit::Result<Option<Relation>> {
    let rule = &from.rule;
    if from.cells.population() != to.cells.population()
        || rule.alternates() && from.generation % 2 != to.generation % 2
    {
        return Ok(None);
    }
    let [ours, theirs] = [from, to].map(|pattern| pattern.cells.bounds().unwrap_or_default());
    for orientation in Orientation::ALL {
        let size = match geometry::swaps_sides(orientation) {
            true => (ours.height, ours.width),
            false => (ours.width, ours.height),
        };
        if size != (theirs.width, theirs.height) || !geometry::is_symmetry(orientation, rule) {
            continue;
        }
        let mut turned = from.clone();
        geometry::turn(&mut turned, orientation)?;
        let shift =
            geometry::shift(turned.cells.bounds().unwrap_or_default(), (theirs.x, theirs.y))?;
        if (shift == (0, 0) || geometry::is_uniform(rule))
            && turned.cells.translated(shift.0, shift.1)? == to.cells
        {
            return Ok(Some(Relation { orientation, shift, ..Relation::default() }));
        }
    }
    // Only a rule without a square's symmetries can have those of a hexagon.
    let is_hexagonal_turn = rule.check_runnable().is_ok()
        && rule.grid_size().is_none()
        && !Orientation::Rotate90.is_symmetry_of(rule)
        && canonical_orientation(from)? == canonical_orientation(to)?;
    Ok(is_hexagonal_turn.then(|| Relation { is_hexagonal_turn, ..Relation::default() }))
}

/// As [`in_place`] from each later phase of A, which is what `identity` describes.
pub fn by_phase(
    a: &Item,
    b: &Item,
    identity: &Identity,
    search: &SearchArgs,
) -> anyhow::Result<Option<Relation>> {
    let forward =
        later(&a.pattern, &b.pattern, identity, search).map_err(|error| a.failure(error))?;
    if forward.is_some() || machine_period(identity).is_none() {
        return Ok(forward);
    }
    let backward = later(&b.pattern, &a.pattern, &search.identify(b)?, search);
    let backward = backward.map_err(|error| b.failure(error))?;
    Ok(backward.map(|relation| Relation { is_reversed: true, ..relation }))
}

/// The period of a gun or puffer that is at work already.
fn machine_period(identity: &Identity) -> Option<u64> {
    let is_machine = matches!(identity.kind, Kind::Gun | Kind::Puffer);
    identity.period.filter(|_| is_machine && identity.settles_at == Some(0))
}

fn later(
    from: &Pattern,
    to: &Pattern,
    identity: &Identity,
    search: &SearchArgs,
) -> lifekit::Result<Option<Relation>> {
    let Some(period) = search::own_period(identity).or(machine_period(identity)) else {
        return Ok(None);
    };
    let bare = |cells: CellSet, generation| {
        let mut pattern = Pattern::new(without_marks(cells, &from.rule)?);
        (pattern.rule, pattern.generation) = (from.rule.clone(), generation);
        Ok::<_, lifekit::Error>(pattern)
    };
    let to = bare(to.cells.clone(), to.generation)?;
    let mut universe = Universe::with_options(from, &search.engine.options())?;
    let mut turned = None;
    for generations in 1..period {
        interrupt::check()?;
        universe.advance(1)?;
        let found = in_place(&bare(universe.cells()?, universe.generation())?, &to)?;
        match found.map(|relation| Relation { generations, ..relation }) {
            Some(relation) if !relation.is_turned() => return Ok(Some(relation)),
            found => turned = turned.or(found),
        }
    }
    Ok(turned)
}

impl Relation {
    pub fn is_turned(self) -> bool {
        self.orientation != Orientation::Identity || self.is_hexagonal_turn
    }

    /// The degrees for `--rotate`, and the axis for `--flip`.
    pub fn turn(self) -> (Option<u16>, Option<char>) {
        match self.orientation {
            Orientation::Identity => (None, None),
            Orientation::Rotate90 => (Some(90), None),
            Orientation::Rotate180 => (Some(180), None),
            Orientation::Rotate270 => (Some(270), None),
            Orientation::FlipX => (None, Some('x')),
            Orientation::FlipY => (None, Some('y')),
            Orientation::Transpose => (Some(90), Some('x')),
            Orientation::AntiTranspose => (Some(90), Some('y')),
        }
    }

    /// Which of phase, orientation and position differ.
    pub fn aspects(self) -> Vec<&'static str> {
        let aspects = [
            ("phase", self.generations > 0),
            ("orientation", self.is_turned()),
            ("position", self.shift != (0, 0)),
        ];
        aspects.into_iter().filter_map(|(aspect, differs)| differs.then_some(aspect)).collect()
    }

    /// The steps in words.
    pub fn steps(self) -> Vec<String> {
        let Relation { generations, orientation, shift: (dx, dy), .. } = self;
        let plural = if generations == 1 { "" } else { "s" };
        let steps = [
            (generations > 0).then(|| format!("advanced by {generations} generation{plural}")),
            self.is_hexagonal_turn.then(|| "turned or flipped on the hexagonal grid".into()),
            (orientation != Orientation::Identity).then(|| orientation.to_string()),
            ((dx, dy) != (0, 0)).then(|| format!("moved by {dx},{dy}")),
        ];
        steps.into_iter().flatten().collect()
    }

    /// The steps as a command, if there are flags for them.
    pub fn command(self, source: &str) -> Option<String> {
        let ((degrees, axis), (dx, dy)) = (self.turn(), self.shift);
        let flags = [
            degrees.map(|degrees| format!(" --rotate {degrees}")),
            axis.map(|axis| format!(" --flip {axis}")),
            ((dx, dy) != (0, 0)).then(|| format!(" --translate {dx},{dy}")),
        ];
        let flags: String = flags.into_iter().flatten().collect();
        let run = format!("lifekit run {source} -g {}", self.generations);
        (!self.is_hexagonal_turn).then(|| match self.generations {
            0 => format!("lifekit convert {source}{flags}"),
            _ if flags.is_empty() => run,
            _ => format!("{run} | lifekit convert -{flags}"),
        })
    }
}
