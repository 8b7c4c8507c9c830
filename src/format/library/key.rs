//! The keys of a library's entry that mean something to lifekit. Any other is carried along.

use std::fmt;

macro_rules! keys {
    ($($variant:ident $name:literal),+) => {
        #[derive(Clone, Copy, PartialEq)]
        pub(super) enum Key { $($variant),+ }

        impl Key {
            const ALL: &[Key] = &[$(Key::$variant),+];

            pub(super) fn name(self) -> &'static str {
                match self { $(Key::$variant => $name),+ }
            }
        }
    };
}

keys! {
    AliveCells "alive_cells", Cells "cells", Rle "rle",
    Rule "rule", RuleFile "rule_file", Position "position", Generation "generation",
    Author "author", Comments "comments", Aliases "aliases", Tags "tags",
    Kind "kind", Period "period", Speed "speed", Apgcode "apgcode",
    SettlesAt "settles_at", MinPopulation "min_population", Mod "mod", MaxRule "max_rule"
}

impl Key {
    pub(super) fn named(name: &str) -> Option<Key> {
        Key::ALL.iter().copied().find(|key| key.name() == name)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
