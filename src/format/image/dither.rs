//! A photo as cells: scaled, and then dithered by Floyd and Steinberg's method. Dark is alive.

use super::decode::{Pixels, Rgba};
use crate::error::Result;

/// From 0 for white to 255 for black. What is transparent lies on white.
pub(super) fn darkness([red, green, blue, alpha]: Rgba) -> u8 {
    let light = (299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue)) / 1000;
    ((255 - light) * u32::from(alpha) / 255) as u8
}

/// Cells of the value 0 or 1, so many across, from the darkness of each pixel.
pub(super) fn dithered(photo: &Pixels, width: u64) -> Result<Pixels> {
    let height = (photo.height as f64 * width as f64 / photo.width as f64).round().max(1.0);
    let mut cells = Pixels::new(width, height as u64)?;
    let (width, height) = (cells.width, cells.height);
    // The pixels under one of so many cells. There is always at least one.
    let under = |cell: usize, cells: usize, pixels: usize| {
        let at = |cell: usize| (cell as u64 * pixels as u64 / cells as u64) as usize;
        at(cell)..at(cell + 1).max(at(cell) + 1)
    };
    // What rounding has left over for this row and the next, with a spare place at each end.
    let mut owed = vec![0.0_f32; width + 2];
    for (y, row) in cells.values.chunks_mut(width).enumerate() {
        let mut owed_below = vec![0.0; width + 2];
        for (x, cell) in row.iter_mut().enumerate() {
            let (columns, rows) = (under(x, width, photo.width), under(y, height, photo.height));
            let lines = rows.clone().map(|row| &photo.values[row * photo.width..][columns.clone()]);
            let sum: u64 = lines.flatten().map(|&value| u64::from(value)).sum();
            let wanted = sum as f32 / (255.0 * (columns.len() * rows.len()) as f32) + owed[x + 1];
            *cell = u8::from(wanted >= 0.5);
            let sixteenth = (wanted - f32::from(*cell)) / 16.0;
            owed[x + 2] += 7.0 * sixteenth;
            for (place, share) in owed_below[x..].iter_mut().zip([3.0, 5.0, 1.0]) {
                *place += share * sixteenth;
            }
        }
        owed = owed_below;
    }
    Ok(cells)
}
