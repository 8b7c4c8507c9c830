//! PNG, GIF and SVG: still pictures, films, contact sheets and plots. The viewer shares the colours.
//!
//! ```text
//! pattern --film--> cells --shade--> Shades --canvas--> Squares --bitmap--> PNG, GIF
//!                                                          '------svg----> SVG
//! populations --plot--> marks --> PNG, SVG
//! ```

mod bitmap;
mod canvas;
mod film;
mod hexagons;
mod indexed;
mod layout;
mod lettering;
mod options;
mod palette;
mod plot;
mod shade;
mod sheet;
mod svg;
mod view;

pub use film::{Film, FilmOptions};
pub(crate) use lettering::cells_of_text;
pub use options::{PictureFormat, PictureOptions};
pub use palette::Palette;
pub use plot::{PlotOptions, write_plot};
pub use shade::{AgeTracker, Colouring, Shade, Shades};
pub use sheet::ContactSheet;
pub(crate) use svg::escaped;
pub use view::Picture;
