//! The value in a condition, read as the kind of thing that its key holds.

use std::cmp::Ordering;
use std::path::Path;

use crate::analysis::{Growth, Kind, Speed};
use crate::catalog;
use crate::format::Format;
use crate::rule::Rule;

const SYMMETRIES: &str =
    "C1 C2_1 C2_2 C2_4 C4_1 C4_4 D2_+1 D2_+2 D2_x D4_+1 D4_+2 D4_+4 D4_x1 D4_x4 D8_1 D8_4";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Contains,
}

impl Operator {
    /// The longer ones come first.
    pub(super) const SPELLINGS: [(&str, Operator); 8] = [
        ("<=", Operator::AtMost),
        (">=", Operator::AtLeast),
        ("!=", Operator::Unequal),
        ("==", Operator::Equal),
        ("=", Operator::Equal),
        ("<", Operator::Less),
        (">", Operator::Greater),
        ("~", Operator::Contains),
    ];

    fn orders(self) -> bool {
        !matches!(self, Operator::Equal | Operator::Unequal | Operator::Contains)
    }
}

/// What a key holds.
enum Type {
    /// A whole number, of at least this.
    Whole(f64),
    /// A number from 0 up to this.
    Fraction(f64),
    /// One of a few words.
    Word(Vec<&'static str>),
    Truth,
    Rule,
    Speed,
    Apgcode,
    Name,
    Path,
    Text,
}

fn type_of(key: &str) -> Type {
    match key {
        "x" | "y" | "dx" | "dy" | "year" => Type::Whole(f64::NEG_INFINITY),
        "index" | "period" | "mod" | "stream_period" | "repeat_time" => Type::Whole(1.0),
        "generation" | "population" | "width" | "height" | "settles_at" | "searched"
        | "min_population" | "max_population" | "final_population" | "cycle_width"
        | "cycle_height" | "rotor" | "stator" | "gliders" | "growth_searched"
        | "gun_min_population" | "gun_max_population" | "gun_width" | "gun_height" => {
            Type::Whole(0.0)
        }
        "heat" => Type::Fraction(f64::INFINITY),
        "volatility" | "strict_volatility" | "temperature" => Type::Fraction(1.0),
        "kind" => Type::Word(Kind::ALL.iter().map(|kind| kind.key()).collect()),
        "growth" => Type::Word(Growth::ALL.map(Growth::key).into()),
        "symmetry" => Type::Word(SYMMETRIES.split(' ').collect()),
        "format" => {
            Type::Word(Format::ALL.iter().map(|format| format.name()).chain(["soup"]).collect())
        }
        "colour" => Type::Word(vec!["kept", "changed"]),
        "verified" | "rewindable" | "restored" => Type::Truth,
        "rule" | "min_rule" | "max_rule" => Type::Rule,
        "speed" => Type::Speed,
        "apgcode" | "census" | "emits" | "emits_per_period" | "given" => Type::Apgcode,
        "name" | "known_as" | "groups" | "aliases" | "tags" | "author" => Type::Name,
        "source" => Type::Path,
        _ => Type::Text,
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Wanted {
    Number(Number),
    /// Any of these words, each as a record spells it.
    Words(Vec<&'static str>),
    Rule(Rule),
    /// All of them are equally fast.
    Speeds(Vec<Speed>),
    /// An apgcode, or a name that has yet to be turned into one.
    Object(String),
    /// It is compared as the catalogue compares names.
    Name(String),
    Path(String),
    /// In lower case.
    Text(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Number {
    /// It keeps all the digits that `value` may lose.
    whole: Option<i128>,
    value: f64,
    /// How many digits follow its decimal point.
    decimals: usize,
}

impl Number {
    /// It may be written as `5206`, `5,206`, `1_000`, `1e6`, `2^40` or `0.25`.
    fn parse(text: &str) -> Option<Number> {
        let is_grouped =
            text.split(',').skip(1).all(|group| group.len() == 3) && !text.starts_with('0');
        let text = text.replace(|c| c == '_' || c == ',' && is_grouped, "");
        if let Some((base, power)) = text.split_once('^') {
            let whole = base.parse::<i128>().ok()?.checked_pow(power.parse().ok()?)?;
            return Some(Number { whole: Some(whole), value: whole as f64, decimals: 0 });
        }
        let value = text.parse().ok().filter(|it: &f64| it.is_finite())?;
        let decimals = text.split_once('.').filter(|_| !text.contains(['e', 'E']));
        Some(Number {
            whole: text.parse().ok(),
            value,
            decimals: decimals.map_or(0, |it| it.1.len()),
        })
    }

    /// Fails if no number from `least` to `most` could pass.
    fn within(self, (least, most): (f64, f64), operator: Operator) -> Option<Wanted> {
        let can_pass = match operator {
            Operator::Less => self.value > least,
            Operator::AtMost => self.value >= least,
            Operator::Greater => self.value < most,
            Operator::AtLeast => self.value <= most,
            Operator::Equal => (least..=most).contains(&self.value),
            Operator::Unequal | Operator::Contains => true,
        };
        can_pass.then_some(Wanted::Number(self))
    }
}

impl Wanted {
    /// The error says why nothing could ever pass.
    pub(super) fn new(key: &str, operator: Operator, text: &str) -> Result<Wanted, String> {
        let is_part = operator == Operator::Contains;
        let never = |what: &str| format!("{key} is {what}, so nothing passes with \"{text}\"");
        let number = || Number::parse(text).ok_or_else(|| never("a number"));
        match type_of(key) {
            Type::Whole(_) | Type::Fraction(_) if is_part => {
                let is_digits = text.bytes().all(|byte| b"0123456789.-".contains(&byte));
                is_digits.then(|| Wanted::Text(text.into())).ok_or_else(|| never("a number"))
            }
            Type::Whole(_) if operator == Operator::Equal && number()?.value.fract() != 0.0 => {
                Err(never("a whole number"))
            }
            Type::Whole(least) => (number()?.within((least, f64::INFINITY), operator))
                .ok_or_else(|| never(&format!("at least {least}"))),
            Type::Fraction(most) => (number()?.within((0.0, most), operator))
                .ok_or_else(|| never(if most == 1.0 { "from 0 to 1" } else { "at least 0" })),
            Type::Speed if !is_part => Some(Speed::spelt(text))
                .filter(|speeds| !speeds.is_empty())
                .map(Wanted::Speeds)
                .ok_or_else(|| never("a speed like c/4, 2c/5 orthogonal or (2,1)c/6")),
            _ if operator.orders() => {
                Err(format!("{key} is no number, so compare it with =, != or ~"))
            }
            Type::Word(all) => {
                let wanted = catalog::key(text);
                let fits = |word: String| word == wanted || is_part && word.contains(&wanted);
                let words: Vec<&str> =
                    all.iter().copied().filter(|word| fits(catalog::key(word))).collect();
                (!words.is_empty())
                    .then_some(Wanted::Words(words))
                    .ok_or_else(|| never(&format!("one of {}", all.join(", "))))
            }
            Type::Truth => match text.to_lowercase().as_str() {
                "true" | "yes" | "1" => Ok(Wanted::Words(vec!["true"])),
                "false" | "no" | "0" => Ok(Wanted::Words(vec!["false"])),
                _ => Err(never("true or false")),
            },
            _ if is_part => Ok(Wanted::Text(text.to_lowercase())),
            _ if text.is_empty() && operator == Operator::Equal && key != "comments" => {
                Err(format!("expected a value after {key}="))
            }
            Type::Rule if !text.is_empty() => Ok(Wanted::Rule(Rule::new(text))),
            Type::Apgcode => Ok(Wanted::Object(text.into())),
            Type::Name => Ok(Wanted::Name(text.into())),
            Type::Path => Ok(Wanted::Path(text.into())),
            Type::Text | Type::Speed | Type::Rule => Ok(Wanted::Text(text.to_lowercase())),
        }
    }

    /// How a record's value compares with this one. Under `~`, one that contains it is equal.
    pub(super) fn compared_with(&self, found: &str, operator: Operator) -> Option<Ordering> {
        let is_equal = match self {
            Wanted::Number(wanted) => {
                let found = Number::parse(found)?;
                // A figure such as a heat of 42.666… is equal to what it is rounded to.
                let is_rounded = wanted.decimals > 0 && !operator.orders();
                let rounded = |it: &Number| format!("{:.*}", wanted.decimals, it.value);
                return match found.whole.zip(wanted.whole) {
                    Some((found, wanted)) => Some(found.cmp(&wanted)),
                    None if is_rounded && rounded(&found) == rounded(wanted) => {
                        Some(Ordering::Equal)
                    }
                    None => found.value.partial_cmp(&wanted.value),
                };
            }
            Wanted::Speeds(wanted) if operator.orders() => {
                let (found, wanted) = (*Speed::spelt(found).first()?, wanted[0]);
                let distance = |of: Speed, in_time_of: Speed| {
                    u128::from(of.cells().0) * u128::from(in_time_of.generations())
                };
                return Some(distance(found, wanted).cmp(&distance(wanted, found)));
            }
            Wanted::Speeds(wanted) => wanted.iter().any(|speed| speed.to_string() == found),
            Wanted::Words(words) => words.contains(&found),
            Wanted::Rule(rule) => {
                rule.as_str().eq_ignore_ascii_case(found) && !found.starts_with("MAP")
                    || *rule == Rule::new(found)
            }
            Wanted::Object(code) => code.eq_ignore_ascii_case(found),
            Wanted::Name(name) => catalog::key(name) == catalog::key(found),
            Wanted::Path(path) => {
                Path::new(path.trim_start_matches("./"))
                    == Path::new(found.trim_start_matches("./"))
            }
            Wanted::Text(text) if operator == Operator::Contains => {
                found.to_lowercase().contains(text)
            }
            Wanted::Text(text) => found.to_lowercase() == *text,
        };
        is_equal.then_some(Ordering::Equal)
    }
}
