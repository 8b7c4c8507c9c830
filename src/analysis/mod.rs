//! What a pattern is, and what it turns into.
