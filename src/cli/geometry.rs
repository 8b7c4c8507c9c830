//! Places and rectangles as people type them, and moving and turning whole patterns.

use lifekit::{Limit, Orientation, Pattern, Rect, Rule};

/// Parses `X,Y`.
pub fn point(text: &str) -> Result<(i64, i64), &'static str> {
    let parsed = text.split_once(',').map(|(x, y)| (x.trim().parse(), y.trim().parse()));
    match parsed {
        Some((Ok(x), Ok(y))) => Ok((x, y)),
        _ => Err("expected X,Y, such as 10,-4"),
    }
}

/// Parses `X,Y,WIDTH,HEIGHT`.
pub fn rect(text: &str) -> Result<Rect, &'static str> {
    let parsed = || {
        let (corner, size) = text.split_at(text.match_indices(',').nth(1)?.0);
        let ((x, y), (width, height)) = (point(corner).ok()?, point(&size[1..]).ok()?);
        let last = |first: i64, length: i64| first.checked_add(length).filter(|_| length > 0);
        Some(Rect::spanning((x, y), (last(x, width)? - 1, last(y, height)? - 1)))
    };
    parsed().ok_or("expected X,Y,WIDTH,HEIGHT with sides of at least 1, such as -10,0,40,30")
}

/// The smallest rectangle that holds all of these.
pub fn around(areas: impl IntoIterator<Item = Option<Rect>>) -> Option<Rect> {
    areas.into_iter().flatten().filter(|area| area.width > 0 && area.height > 0).reduce(Rect::union)
}

/// The box of the cells and of the frame, if there is one.
pub fn extent(pattern: &Pattern) -> Rect {
    around([pattern.cells.bounds(), pattern.frame]).unwrap_or_default()
}

/// The move that takes the top left corner of `area` to `place`.
pub fn shift(area: Rect, place: (i64, i64)) -> lifekit::Result<(i64, i64)> {
    Ok(place.0.checked_sub(area.x).zip(place.1.checked_sub(area.y)).ok_or(Limit::Coordinates)?)
}

/// Moves the cells and the frame right and down.
pub fn translate(pattern: &mut Pattern, (dx, dy): (i64, i64)) -> lifekit::Result<()> {
    pattern.cells = pattern.cells.translated(dx, dy)?;
    pattern.frame = pattern.frame.and_then(|frame| {
        Some(Rect { x: frame.x.checked_add(dx)?, y: frame.y.checked_add(dy)?, ..frame })
    });
    Ok(())
}

/// Moves the pattern so that its top left corner is at `place`.
pub fn place(pattern: &mut Pattern, place: (i64, i64)) -> lifekit::Result<()> {
    translate(pattern, shift(extent(pattern), place)?)
}

/// Turns the cells and the frame. On the plane the top left corner stays where it is, and on a
/// bounded grid the middle of the grid does.
pub fn turn(pattern: &mut Pattern, orientation: Orientation) -> lifekit::Result<()> {
    let turned = |area: Rect| {
        Rect::spanning(
            orientation.apply(area.x, area.y),
            orientation.apply(area.right(), area.bottom()),
        )
    };
    let pivot = extent(pattern);
    let back = match pattern.rule.grid_size() {
        None => shift(turned(pivot), (pivot.x, pivot.y))?,
        Some((width, height)) => {
            let grid = turned(centred(width, height));
            let target = centred(grid.width, grid.height);
            shift(grid, (target.x, target.y))?
        }
    };
    pattern.cells = pattern.cells.oriented(orientation)?;
    pattern.frame = around([pattern.frame]).map(turned);
    translate(pattern, back)
}

/// Where a grid of this size lies, with one cell for an infinite side.
fn centred(width: u64, height: u64) -> Rect {
    let (x, y) = (-((width / 2) as i64), -((height / 2) as i64));
    Rect { x, y, width: width.max(1), height: height.max(1) }
}

/// What follows the colon in a rule with a bounded grid, in Golly's spelling.
fn grid_of(rule: &Rule) -> Option<&str> {
    rule.grid_size().and(rule.as_str().split_once(':')).map(|(_, grid)| grid)
}

/// Whether a pattern evolves alike wherever it is: on the plane and on a torus.
pub fn is_uniform(rule: &Rule) -> bool {
    grid_of(rule).is_none_or(|grid| grid.starts_with('T'))
}

pub fn swaps_sides(orientation: Orientation) -> bool {
    orientation.apply(1, 0).0 == 0
}

/// The rule with its grid turned too, if that is a plane or an unshifted torus.
pub fn turned_rule(rule: &Rule, orientation: Orientation) -> Option<Rule> {
    let Some((grid, (width, height))) = grid_of(rule).zip(rule.grid_size()) else {
        return Some(rule.clone());
    };
    let (width, height) = if swaps_sides(orientation) { (height, width) } else { (width, height) };
    (grid.starts_with(['P', 'T']) && !grid.contains(['+', '-']))
        .then(|| Rule::new(&format!("{}:{}{width},{height}", rule.unbounded(), &grid[..1])))
}

/// Whether a pattern is known to evolve as before after this [`turn`], on the same grid.
pub fn is_symmetry(orientation: Orientation, rule: &Rule) -> bool {
    orientation == Orientation::Identity
        || orientation.is_symmetry_of(rule) && turned_rule(rule, orientation).as_ref() == Some(rule)
}
