//! Choosing among many patterns by what they are.
