//! The terminal viewer and editor.
