//! A glider synthesis in a sentence.

use lifekit::{Identity, Kind, Names, Object, Synthesis};

use crate::process::words::counted;

/// The most kinds of object that a sentence lists.
const MOST_LISTED: usize = 4;

/// Such as "8 gliders make a loafer, cleanly, in 52 generations".
pub fn sentence(synthesis: &Synthesis, identity: &Identity, names: &Names) -> String {
    let mut inputs = vec![counted(synthesis.gliders.into(), "glider")];
    match &synthesis.given {
        Some(given) => inputs.extend(objects(given, names)),
        None => inputs.push("other cells".into()),
    }
    let is_one = inputs.len() == 1 && synthesis.gliders == 1;
    let verb = |verb: &str| format!("{} {verb}{}", listed(&inputs), if is_one { "s" } else { "" });
    let count: u64 = identity.census.iter().map(|(_, count)| count).sum();
    let product = match (identity.kind, names.of_identity(identity)) {
        (Kind::Unknown, _) => {
            return format!(
                "{} something unknown after {}",
                verb("make"),
                counted(identity.searched.into(), "generation")
            );
        }
        _ if identity.settles_at == Some(0) => return format!("{} nothing new", verb("make")),
        (Kind::Empty, _) => "nothing,".into(),
        (Kind::Gun | Kind::Puffer | Kind::Stretcher, name) => {
            format!("{},", one(name.unwrap_or(identity.kind.key())))
        }
        (kind, Some(name)) if kind != Kind::Ash => format!("{}, cleanly,", one(name)),
        (kind, _) if identity.census.is_empty() => {
            format!("{},", if kind == Kind::Ash { "ash".into() } else { one(&kind.to_string()) })
        }
        _ => format!(
            "{},{}",
            listed(&objects(&identity.census, names)),
            if count == 1 { " cleanly," } else { "" }
        ),
    };
    format!(
        "{} {product} in {}",
        verb("make"),
        counted(identity.settles_at.unwrap_or(0).into(), "generation")
    )
}

fn objects(census: &[(Object, u64)], names: &Names) -> Vec<String> {
    let words = |(object, count): &(Object, u64)| {
        let name = names.of(object).map_or_else(|| object.to_string(), str::to_owned);
        if *count == 1 { one(&name) } else { format!("{count} x {}", in_a_sentence(&name)) }
    };
    let others: u64 = census.iter().skip(MOST_LISTED).map(|(_, count)| count).sum();
    let others = (others > 0).then(|| counted(others.into(), "other object"));
    census.iter().take(MOST_LISTED).map(words).chain(others).collect()
}

fn one(name: &str) -> String {
    let name = in_a_sentence(name);
    format!("{} {name}", if sounds_like_a_vowel(&name) { "an" } else { "a" })
}

/// Whether a name is spoken with a vowel first, as "Eater 1", "R-pentomino" and "88P28" are.
fn sounds_like_a_vowel(name: &str) -> bool {
    let digits = name.chars().take_while(char::is_ascii_digit).count();
    let is_spelt_out = !name.chars().nth(1).is_some_and(char::is_lowercase);
    let starts =
        |starts: &[&str]| starts.iter().any(|start| name.to_lowercase().starts_with(start));
    match digits {
        1.. => name.starts_with('8') || digits % 3 == 2 && starts(&["11", "18"]),
        0 if is_spelt_out => name.starts_with(|letter| "AEFHILMNORSX".contains(letter)),
        0 => starts(&["a", "e", "i", "o", "u", "hour"]) && !starts(&["eu", "one", "uni"]),
    }
}

/// A name of one word loses its capital. Longer ones often start with that of a person.
fn in_a_sentence(name: &str) -> String {
    let is_word = name.chars().skip(1).all(char::is_lowercase);
    if is_word { name.to_lowercase() } else { name.to_owned() }
}

fn listed(items: &[String]) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_article_goes_by_the_sound() {
        let names = ["Eater 1", "Block", "R-pentomino", "B-heptomino", "Unix", "88P28", "112P51"];
        assert_eq!(
            names.map(super::one).join(", "),
            "an Eater 1, a block, an R-pentomino, a B-heptomino, a unix, an 88P28, a 112P51"
        );
    }
}
