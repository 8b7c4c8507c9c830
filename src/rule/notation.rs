//! The many spellings of a rule, and Golly's canonical one.

use base64::Engine as _;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use nom::bytes::complete::is_a;
use nom::character::complete::{char, one_of, u16 as number};
use nom::combinator::{all_consuming, opt};
use nom::multi::many0;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::table::{Neighbours, Table};
use super::{Automaton, Family, hensel};

/// Rules that go by a name, keyed by that name's letters and digits.
const NAMES: [(&str, &str); 36] = [
    ("life", "B3/S23"),
    ("conway", "B3/S23"),
    ("conwaylife", "B3/S23"),
    ("conwayslife", "B3/S23"),
    ("gameoflife", "B3/S23"),
    ("conwaysgameoflife", "B3/S23"),
    ("highlife", "B36/S23"),
    ("daynight", "B3678/S34678"),
    ("dayandnight", "B3678/S34678"),
    ("seeds", "B2/S"),
    ("livefreeordie", "B2/S0"),
    ("serviettes", "B234/S"),
    ("lifewithoutdeath", "B3/S012345678"),
    ("maze", "B3/S12345"),
    ("mazectric", "B3/S1234"),
    ("coral", "B3/S45678"),
    ("34life", "B34/S34"),
    ("longlife", "B345/S5"),
    ("diamoeba", "B35678/S5678"),
    ("2x2", "B36/S125"),
    ("morley", "B368/S245"),
    ("move", "B368/S245"),
    ("drylife", "B37/S23"),
    ("pedestrianlife", "B38/S23"),
    ("eightlife", "B3/S238"),
    ("honeylife", "B38/S238"),
    ("anneal", "B4678/S35678"),
    ("replicator", "B1357/S1357"),
    ("fredkin", "B1357/S02468"),
    ("antilife", "B0123478/S01234678"),
    ("tlife", "B3/S2-i34q"),
    ("justfriends", "B2-a/S12"),
    ("briansbrain", "/2/3"),
    ("starwars", "345/2/4"),
    ("frogs", "12/34/3"),
    ("bloomerang", "234/34678/24"),
];

const NOT_A_RULE: &str = "it is none of the rules that lifekit runs, which look like \
    B3/S23, B2-a/S12, 345/2/4, LifeHistory or MAP…";

/// The automaton that `text` names and its canonical spelling, or why there is none.
pub(super) fn parse(text: &str) -> Result<(Automaton, String), String> {
    let Some(base) = strip_suffix_ignoring_case(text, "History") else {
        return without_history(text);
    };
    let (automaton, spelling) = without_history(base)?;
    if automaton.family != Family::TwoState || automaton.table.contains(0) {
        return Err("History goes only with a two-state rule without B0".into());
    }
    let base = if spelling == "B3/S23" { "Life" } else { &spelling };
    let history = Automaton::new(automaton.table, automaton.neighbours, Family::History);
    Ok((history, format!("{base}History")))
}

pub(super) fn strip_suffix_ignoring_case<'a>(text: &'a str, suffix: &str) -> Option<&'a str> {
    let (rest, end) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
    end.eq_ignore_ascii_case(suffix).then_some(rest)
}

fn without_history(text: &str) -> Result<(Automaton, String), String> {
    if text.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("MAP")) {
        return map(&text[3..]);
    }
    let name = text.to_lowercase().replace(['-', '_', '\'', '’', '&'], "");
    let named = NAMES.iter().find(|(known, _)| *known == name);
    let automaton = births_and_survivals(named.map_or(text, |(_, rule)| rule))?;
    let spelling = spell(&automaton);
    Ok((automaton, spelling))
}

/// The canonical spelling of an isotropic two-state or Generations automaton.
pub(super) fn spell(automaton: &Automaton) -> String {
    let Automaton { table, neighbours, family, .. } = automaton;
    let [births, survivals] = [false, true].map(|alive| hensel::spell(table, *neighbours, alive));
    match family {
        Family::Generations(states) => {
            format!("{survivals}/{births}/{states}{}", neighbours.suffix())
        }
        _ => format!("B{births}/S{survivals}{}", neighbours.suffix()),
    }
}

/// A neighbour count, whether a minus follows it, and its letters.
type Condition<'a> = (char, Option<char>, Option<&'a str>);

/// A list of conditions, and the `b` or `s` before it.
type Part<'a> = (Option<char>, Vec<Condition<'a>>);

fn part(input: &str) -> IResult<&str, Part<'_>> {
    let condition = (one_of("0123456789"), opt(char('-')), opt(is_a("aceijknqrtwyz")));
    (opt(one_of("bs")), many0(condition)).parse(input)
}

fn births_and_survivals(text: &str) -> Result<Automaton, String> {
    // Without slashes, only its capital tells the C of a state count from the Hensel letter.
    let text = match text.rsplit_once('C') {
        Some((rule, states)) if !text.contains(['/', '_']) => format!("{rule}/{states}"),
        _ => text.to_owned(),
    }
    .to_ascii_lowercase();
    let slash = || one_of("/_");
    let (_, (states_before, first, separator, second, states_after, suffix)) = all_consuming((
        opt(delimited(char('g'), number, opt(slash()))),
        part,
        opt(slash()),
        part,
        opt(preceded((slash(), opt(one_of("cg"))), number)),
        opt(one_of("hv")),
    ))
    .parse(&text)
    .map_err(|_| why_not(&text))?;

    let (births, survivals) = match (first.0, second.0) {
        (None, None) if separator.is_none() => return Err(NOT_A_RULE.into()),
        (Some('b'), None | Some('s')) | (None, Some('s')) => (first.1, second.1),
        (None | Some('s'), None | Some('b')) => (second.1, first.1),
        _ => return Err("it has two B parts or two S parts".into()),
    };
    let neighbours = match suffix {
        Some('h') => Neighbours::Hexagonal,
        Some(_) => Neighbours::VonNeumann,
        None => Neighbours::Moore,
    };
    if states_before.is_some() && states_after.is_some() {
        return Err("it gives the number of states twice".into());
    }
    let table = table_of(&births, neighbours, false)? | table_of(&survivals, neighbours, true)?;
    with_states(table, neighbours, states_before.or(states_after))
}

fn why_not(text: &str) -> &'static str {
    let numbered = |letter| {
        text.strip_prefix(letter).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    if text.ends_with("super") || text.ends_with("investigator") {
        "Super and Investigator rules are not supported"
    } else if numbered('r') && text.contains(',') {
        "Larger than Life rules are not supported"
    } else if numbered('w') {
        "Wolfram's one-dimensional rules are not supported"
    } else {
        NOT_A_RULE
    }
}

fn table_of(
    conditions: &[Condition],
    neighbours: Neighbours,
    alive: bool,
) -> Result<Table, String> {
    let most = neighbours.mask().count_ones();
    let mut table = Table::EMPTY;
    for &(digit, minus, letters) in conditions {
        let count = u32::from(digit) - u32::from('0');
        if count > most {
            return Err(format!("a cell has at most {most} neighbours, not {count}"));
        }
        let mut listed = Table::EMPTY;
        for letter in letters.unwrap_or_default().chars() {
            if neighbours != Neighbours::Moore {
                return Err("Hensel letters go only with the eight-cell neighbourhood".into());
            }
            listed = listed
                | hensel::arrangement(alive, count, letter)
                    .ok_or_else(|| format!("{count}{letter} is no arrangement of neighbours"))?;
        }
        let all_but_listed = minus.is_some() || letters.is_none();
        table = table
            | if all_but_listed { neighbours.with_count(alive, count) & !listed } else { listed };
    }
    Ok(table)
}

fn with_states(
    table: Table,
    neighbours: Neighbours,
    states: Option<u16>,
) -> Result<Automaton, String> {
    let family = match states {
        None => Family::TwoState,
        Some(_) if table.contains(0) => return Err("a Generations rule cannot have B0".into()),
        Some(states @ 2..=256) => Family::Generations(states),
        Some(states) => return Err(format!("a rule has 2 to 256 states, not {states}")),
    };
    Ok(Automaton::new(table, neighbours, family))
}

/// A table in base64, and perhaps a number of states. Only its length tells where it ends.
fn map(text: &str) -> Result<(Automaton, String), String> {
    const LENIENT: GeneralPurposeConfig = GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let sizes = [(86, Neighbours::Moore), (22, Neighbours::Hexagonal), (6, Neighbours::VonNeumann)];
    let decoded = sizes.into_iter().find_map(|(length, neighbours)| {
        let (digits, rest) = text.split_at_checked(length)?;
        let states = match rest.strip_prefix("==").unwrap_or(rest) {
            "" => None,
            rest => Some(rest.strip_prefix('/')?.parse().ok()?),
        };
        let bytes =
            GeneralPurpose::new(&base64::alphabet::STANDARD, LENIENT).decode(digits).ok()?;
        (bytes.len() == length * 6 / 8).then_some((digits, bytes, neighbours, states))
    });
    let (digits, bytes, neighbours, states) =
        decoded.ok_or("a MAP rule has 86, 22 or 6 base64 digits")?;
    let order: &[u16] = match (neighbours, states) {
        (Neighbours::Moore, _) => &[8, 7, 6, 5, 4, 3, 2, 1, 0],
        (Neighbours::VonNeumann, _) => &[7, 5, 4, 3, 1],
        // Golly's two-state algorithms take the rows of a hexagon from the bottom up.
        (Neighbours::Hexagonal, None) => &[1, 0, 5, 4, 3, 8, 7],
        (Neighbours::Hexagonal, Some(_)) => &[8, 7, 5, 4, 3, 1, 0],
    };
    let table = Table::from_fn(|cells| {
        let index = order.iter().fold(0, |index, bit| index << 1 | usize::from(cells >> bit & 1));
        bytes[index / 8] & 0x80 >> (index % 8) != 0
    });
    let suffix = states.map(|states| format!("/{states}")).unwrap_or_default();
    Ok((with_states(table, neighbours, states)?, format!("MAP{digits}{suffix}")))
}
