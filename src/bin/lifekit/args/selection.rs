//! The flags that keep some patterns and leave out others: `--kind`, `--unique` and `--where`.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use lifekit::Kind;
use lifekit::report::{Condition, Criteria};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Selection")]
pub struct SelectionArgs {
    /// Keep only the patterns that are or become one of these, as in oscillator,spaceship
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = kind_parser())]
    kind: Vec<Kind>,
    /// Keep only the first of the patterns that are or become the same object
    #[arg(long)]
    pub unique: bool,
    #[command(flatten)]
    conditions: WhereArgs,
}

#[derive(Clone, clap::Args)]
pub struct WhereArgs {
    /// Keep only the patterns with such a value under a JSON key, as in 'period>=4' or 'name~gun';
    /// the operators are = != < <= > >= and ~ for "contains"; may be repeated
    #[arg(long = "where", value_name = "KEY OP VALUE")]
    conditions: Vec<Condition>,
}

impl From<WhereArgs> for SelectionArgs {
    fn from(conditions: WhereArgs) -> SelectionArgs {
        SelectionArgs { kind: Vec::new(), unique: false, conditions }
    }
}

fn kind_parser() -> impl TypedValueParser<Value = Kind> {
    let value = |kind: &Kind| {
        let alias = (*kind == Kind::StillLife).then_some(["still-life", "still life"]);
        clap::builder::PossibleValue::new(kind.key()).aliases(alias.into_iter().flatten())
    };
    PossibleValuesParser::new(Kind::ALL.iter().map(value)).try_map(|key| key.parse::<Kind>())
}

impl SelectionArgs {
    pub fn criteria(&self) -> Criteria {
        let mut criteria = Criteria::default();
        (criteria.kinds, criteria.unique) = (self.kind.clone(), self.unique);
        criteria.conditions.clone_from(&self.conditions.conditions);
        criteria
    }
}
