//! PNG, GIF and SVG, from frames handed to it.
