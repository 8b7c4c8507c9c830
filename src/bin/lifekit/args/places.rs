//! Places and rectangles as people type them.

use lifekit::Rect;

/// Parses `X,Y`.
pub fn point(text: &str) -> Result<(i64, i64), &'static str> {
    let parsed = text.split_once(',').map(|(x, y)| (x.trim().parse(), y.trim().parse()));
    match parsed {
        Some((Ok(x), Ok(y))) => Ok((x, y)),
        _ => Err("expected X,Y, such as 10,-4"),
    }
}

/// Parses `WIDTHxHEIGHT`, or the side of a square.
pub fn size(text: &str) -> Result<(u64, u64), &'static str> {
    let (width, height) = text.split_once(['x', 'X', '×', ',']).unwrap_or((text, text));
    match (width.trim().parse(), height.trim().parse()) {
        (Ok(width @ 1..), Ok(height @ 1..)) => Ok((width, height)),
        _ => Err("expected a width and a height of at least 1, such as 16x5"),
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
