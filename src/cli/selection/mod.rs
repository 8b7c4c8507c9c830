//! Identifying many patterns, and keeping some of them: `--kind` and `--unique`.

pub mod batch;

use std::collections::HashSet;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use lifekit::{CellSet, Identity, Kind, Pattern, Rule, canonical_orientation};

/// A pattern of more cells than this is compared with no other.
const MOST_CELLS_COMPARED: u128 = 1 << 24;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Selection")]
pub struct SelectionArgs {
    /// Keep only the patterns that are or become one of these, as in oscillator,spaceship
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = kind_parser())]
    kind: Vec<Kind>,
    /// Keep only the first of the patterns that are or become the same object
    #[arg(long)]
    unique: bool,
}

fn kind_parser() -> impl TypedValueParser<Value = Kind> {
    let value = |kind: &Kind| {
        let alias = (*kind == Kind::StillLife).then_some(["still-life", "still life"]);
        clap::builder::PossibleValue::new(kind.key()).aliases(alias.into_iter().flatten())
    };
    PossibleValuesParser::new(Kind::ALL.iter().map(value)).try_map(|key| key.parse::<Kind>())
}

impl SelectionArgs {
    /// Whether anything may be left out, so that patterns must be identified.
    pub fn is_active(&self) -> bool {
        !self.kind.is_empty() || self.unique
    }
}

/// Decides which patterns to keep. It must see them in order.
pub struct Selection {
    args: SelectionArgs,
    seen: HashSet<Likeness>,
}

impl Selection {
    pub fn new(args: &SelectionArgs) -> Selection {
        Selection { args: args.clone(), seen: HashSet::new() }
    }

    pub fn keeps(&mut self, pattern: &Pattern, identity: &Identity) -> bool {
        let SelectionArgs { kind, unique } = &self.args;
        (kind.is_empty() || kind.contains(&identity.kind))
            && (!unique
                || Likeness::of_outcome(pattern, identity).is_none_or(|new| self.seen.insert(new)))
    }
}

/// What patterns have in common exactly if they are one object.
#[derive(PartialEq, Eq, Hash)]
pub struct Likeness(String);

impl Likeness {
    /// Of the cycle that a pattern is or becomes, and failing that of its own cells.
    fn of_outcome(pattern: &Pattern, identity: &Identity) -> Option<Likeness> {
        match &identity.object {
            Some(object) => Likeness::of_cells(object.cells.clone(), &object.rule),
            None => Likeness::of_own_cells(pattern),
        }
    }

    /// Of the pattern as it is: a predecessor of a block is no block.
    pub fn of(pattern: &Pattern, identity: &Identity) -> Option<Likeness> {
        match identity.settles_at {
            Some(0) => Likeness::of_outcome(pattern, identity),
            _ => Likeness::of_own_cells(pattern),
        }
    }

    fn of_own_cells(pattern: &Pattern) -> Option<Likeness> {
        if pattern.cells.population() > MOST_CELLS_COMPARED {
            return None;
        }
        Likeness::of_cells(canonical_orientation(pattern).ok()?, &pattern.rule)
    }

    fn of_cells(cells: CellSet, rule: &Rule) -> Option<Likeness> {
        let mut bare = Pattern::new(cells);
        bare.rule = rule.clone();
        bare.to_rle().ok().map(Likeness)
    }
}
