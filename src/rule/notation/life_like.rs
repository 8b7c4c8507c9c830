//! Births and survivals: `B3/S23`, `23/3`, `B2-a/S12`, `B2/S34H`, and Generations' `345/2/4`.

use nom::bytes::complete::is_a;
use nom::character::complete::{char, one_of, u16 as number};
use nom::combinator::{all_consuming, opt};
use nom::multi::many0;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::hensel;
use crate::rule::automaton::Bits;
use crate::rule::automaton::table::{Neighbours, Table};
use crate::rule::definition::Definition;
use crate::rule::family::Family;

pub(in crate::rule) const NOT_A_RULE: &str = "it is none of the rules that lifekit runs, which look like \
    B3/S23, B2-a/S12, 345/2/4, LifeHistory, R2,C0,S5-9,B7-8, W110 or MAP…";

/// The canonical spelling of an isotropic two-state or Generations rule.
pub(in crate::rule) fn spell(bits: &Bits, family: Family) -> String {
    let Bits { table, neighbours, .. } = bits;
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

pub(super) fn parse(text: &str) -> Result<(Definition, String), String> {
    // In `B2S345C4` the capital C gives the number of states. A small c would be a Hensel letter.
    let text = match text.rsplit_once('C') {
        Some((rule, states)) if !text.contains(['/', '_']) => format!("{rule}/{states}"),
        _ => text.to_owned(),
    }
    .to_ascii_lowercase();
    let slash = || one_of("/_");
    let (_, (states_before, first, separator, second, early_suffix, states_after, suffix)) =
        all_consuming((
            opt(delimited(char('g'), number, opt(slash()))),
            part,
            opt(slash()),
            part,
            opt(one_of("hv")),
            opt(preceded((slash(), opt(one_of("cg"))), number)),
            opt(one_of("hv")),
        ))
        .parse(&text)
        .map_err(|_| NOT_A_RULE)?;

    let (births, survivals) = match (first.0, second.0) {
        (None, None) if separator.is_none() => return Err(NOT_A_RULE.into()),
        (Some('b'), None | Some('s')) | (None, Some('s')) => (first.1, second.1),
        (None | Some('s'), None | Some('b')) => (second.1, first.1),
        _ => return Err("it has two B parts or two S parts".into()),
    };
    if early_suffix.is_some() && suffix.is_some() {
        return Err("it gives the neighbourhood twice".into());
    }
    let neighbours = match suffix.or(early_suffix) {
        Some('h') => Neighbours::Hexagonal,
        Some(_) => Neighbours::VonNeumann,
        None => Neighbours::Moore,
    };
    if states_before.is_some() && states_after.is_some() {
        return Err("it gives the number of states twice".into());
    }
    let table = table_of(&births, neighbours, false)? | table_of(&survivals, neighbours, true)?;
    let bits = Bits::new(table, neighbours);
    let family = family_of(&bits, states_before.or(states_after))?;
    let spelling = spell(&bits, family);
    Ok((Definition::of_bits(bits, family), spelling))
}

fn table_of(
    conditions: &[Condition],
    neighbours: Neighbours,
    alive: bool,
) -> Result<Table, String> {
    let most = neighbours.mask().count_ones();
    // For each count: its arrangements so far, and whether its letters have come after a minus.
    let mut counts: [(Option<Table>, Option<bool>); 9] = [(None, None); 9];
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
        let (table, negated) = &mut counts[count as usize];
        if letters.is_some() && *negated.get_or_insert(minus.is_some()) != minus.is_some() {
            return Err(format!("the count {count} is given twice, in ways that disagree"));
        }
        // As in Golly, a bare count adds nothing once the count has come before: B3a3 is B3a.
        *table = Some(match (minus, letters) {
            (None, Some(_)) => table.unwrap_or_default() | listed,
            _ => table.unwrap_or_else(|| neighbours.with_count(alive, count)) & !listed,
        });
    }
    Ok(counts
        .into_iter()
        .filter_map(|(table, _)| table)
        .fold(Table::EMPTY, |all, table| all | table))
}

/// The family of a rule whose spelling may give a number of states.
pub(super) fn family_of(bits: &Bits, states: Option<u16>) -> Result<Family, String> {
    match states {
        None => Ok(Family::TwoState),
        Some(_) if bits.has_b0() => Err("a Generations rule cannot have B0".into()),
        Some(states @ 2..=256) => Ok(Family::Generations(states)),
        Some(states) => Err(format!("a rule has 2 to 256 states, not {states}")),
    }
}
