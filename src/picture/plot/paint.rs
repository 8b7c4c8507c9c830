//! A plot's marks as pixels, with smooth edges.

use std::io::Write;

use super::{HEIGHT, Mark, Point, WIDTH};
use crate::error::Result;
use crate::picture::bitmap::finish_png;
use crate::picture::lettering;
use crate::theme::Rgb;

pub(super) fn write_png(out: impl Write, marks: &[Mark], background: Option<Rgb>) -> Result<()> {
    let blank = background.map_or([0; 4], |[red, green, blue]| [red, green, blue, 255]);
    let (mut pixels, mut ink) = (vec![blank; WIDTH * HEIGHT], Ink::default());
    for mark in marks {
        let (Mark::Line { colour, .. } | Mark::Text { colour, .. }) = mark;
        match mark {
            Mark::Line { points, width, .. } => {
                points.windows(2).for_each(|ends| ink.stroke(ends[0], ends[1], *width));
            }
            Mark::Text { text, centre, is_upright, .. } => ink.write(text, *centre, *is_upright),
        }
        for (place, cover) in std::mem::take(&mut ink.0) {
            pixels[place] = lettering::covered(pixels[place], *colour, cover);
        }
    }
    let mut encoder = png::Encoder::new(out, WIDTH as u32, HEIGHT as u32);
    encoder.set_color(png::ColorType::Rgba);
    finish_png(encoder, pixels.as_flattened())
}

/// How much of each pixel one mark covers. Where it crosses itself it gets no darker.
#[derive(Default)]
struct Ink(foldhash::HashMap<usize, f64>);

impl Ink {
    fn cover(&mut self, x: i64, y: i64, share: f64) {
        if share > 0.0 && (0..WIDTH as i64).contains(&x) && (0..HEIGHT as i64).contains(&y) {
            let old = self.0.entry(y as usize * WIDTH + x as usize).or_default();
            *old = old.max(share.min(1.0));
        }
    }

    fn stroke(&mut self, from: Point, to: Point, width: f64) {
        let span = |a: f64, b: f64| (a.min(b) - width) as i64..=(a.max(b) + width) as i64;
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        let squared_length = (dx * dx + dy * dy).max(f64::MIN_POSITIVE);
        for y in span(from.1, to.1) {
            for x in span(from.0, to.0) {
                let (right, down) = (x as f64 + 0.5 - from.0, y as f64 + 0.5 - from.1);
                let nearest = ((right * dx + down * dy) / squared_length).clamp(0.0, 1.0);
                let (right, down) = (right - nearest * dx, down - nearest * dy);
                self.cover(x, y, (width + 1.0) / 2.0 - (right * right + down * down).sqrt());
            }
        }
    }

    fn write(&mut self, text: &str, centre: Point, is_upright: bool) {
        let (x, y) = (centre.0 as i64, centre.1 as i64);
        lettering::write(text, |along, down, share| {
            let (dx, dy) = if is_upright { (down, -along) } else { (along, down) };
            self.cover(x + dx, y + dy, share);
        });
    }
}
