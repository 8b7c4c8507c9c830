//! The colours of pictures, plots, pages and the viewer.

pub(crate) type Rgb = [u8; 3];

/// A set of colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Theme {
    /// Black cells on white.
    #[default]
    Light,
    /// Pale green cells on near black.
    Dark,
    /// Blue cells on a transparent background, for a page that may be light or dark.
    Transparent,
}

pub(crate) struct Colours {
    /// `None` lets the page show through.
    pub background: Option<Rgb>,
    pub grid: Rgb,
    pub live: Rgb,
    /// Dying cells pass through these.
    pub dying: [Rgb; 3],
    /// History states 2 to 6: once alive, marked alive, marked dead, starting cell, wall.
    pub history: [Rgb; 5],
    /// Live cells pass through these as they age.
    pub ages: [Rgb; 4],
    /// A cell that has just died.
    pub trail: Rgb,
    pub text: Rgb,
    pub curve: Rgb,
}

pub(crate) const fn rgb(code: u32) -> Rgb {
    let [_, red, green, blue] = code.to_be_bytes();
    [red, green, blue]
}

impl Theme {
    pub(crate) fn colours(self) -> Colours {
        match self {
            Theme::Light => Colours {
                background: Some(rgb(0xffffff)),
                grid: rgb(0xd8dce1),
                live: rgb(0x000000),
                dying: [0xd7301f, 0xfc8d3c, 0xfde3a7].map(rgb),
                history: [0xcfe2f7, 0x1a7f37, 0xf4a6a0, 0xb8860b, 0x8c959f].map(rgb),
                ages: [0xf76707, 0xd6286b, 0x6741d9, 0x14213d].map(rgb),
                trail: rgb(0x8791ff),
                text: rgb(0x1f2328),
                curve: rgb(0x0969da),
            },
            Theme::Dark => Colours {
                background: Some(rgb(0x0d1117)),
                grid: rgb(0x2a313c),
                live: rgb(0x87ffaf),
                dying: [0xffd24d, 0xd6126c, 0x2a0c78].map(rgb),
                history: [0x16295e, 0xffffff, 0xb62324, 0xffe066, 0x6e7681].map(rgb),
                ages: [0xfff7a8, 0x6ff5a0, 0x22b8e6, 0x7a6cf5].map(rgb),
                trail: rgb(0x1a30d8),
                text: rgb(0xe6edf3),
                curve: rgb(0x87ffaf),
            },
            Theme::Transparent => Colours {
                background: None,
                grid: rgb(0x8c959f),
                live: rgb(0x2f81f7),
                dying: [0xe5534b, 0xdb8b2b, 0x9a9487].map(rgb),
                history: [0x9fb3c8, 0x2da44e, 0xe5534b, 0xc69026, 0x636e7b].map(rgb),
                ages: [0xf08c00, 0xe64980, 0x9775fa, 0x2f81f7].map(rgb),
                trail: rgb(0xdb8b2b),
                text: rgb(0x768390),
                curve: rgb(0x2f81f7),
            },
        }
    }
}

/// The colour that lies this share of the way from one to another.
pub(crate) fn blend(from: Rgb, to: Rgb, share: f64) -> Rgb {
    [0, 1, 2].map(|i| (f64::from(from[i]) * (1.0 - share) + f64::from(to[i]) * share).round() as u8)
}

/// The colour that lies this share of the way along several.
pub(crate) fn along(stops: &[Rgb], share: f64) -> Rgb {
    let place = share * (stops.len() - 1) as f64;
    let stop = (place as usize).min(stops.len() - 2);
    blend(stops[stop], stops[stop + 1], place - stop as f64)
}
