//! Range rules in their four notations. These are all one rule:
//!
//! ```text
//! R5,C0,M1,S34..58,B34..45,NM    Larger than Life: M1 counts the cell itself
//! 5,34,45,34,58                  Kellie Evans's: range, births, survivals, with the cell itself
//! R5,C0,S33-57,B34-45            HROT: lists of counts, without the cell itself
//! r5b34t45s34t58                 Catagolue's: as Kellie Evans's, with `t` for "to"
//! ```
//!
//! Catagolue spells a list of counts as bits in hexadecimal, and puts `g` and the number of states
//! in front of a rule that has more than two.

use nom::bytes::complete::tag;
use nom::character::complete::{char, hex_digit1, one_of, u32 as number};
use nom::combinator::{all_consuming, opt, rest, verify};
use nom::multi::separated_list0;
use nom::sequence::{preceded, separated_pair, terminated};
use nom::{IResult, Parser};

use crate::rule::automaton::shape::{Figure, Shape};
use crate::rule::automaton::{Automaton, Counts, Lattice, Range};
use crate::rule::definition::Definition;
use crate::rule::family::Family;

const EXPECTED: &str = "expected a range rule like R5,C0,M1,S34..58,B34..45,NM or R2,C0,S5-9,B7-8";

/// A rule's fields as they are written.
struct Fields<'a> {
    range: u32,
    states: u32,
    /// Whether the cell itself counts. HROT does not say.
    middle: Option<bool>,
    survivals: Vec<(u32, u32)>,
    births: Vec<(u32, u32)>,
    /// What follows the `N`.
    neighbourhood: &'a str,
}

fn stretches(input: &str) -> IResult<&str, Vec<(u32, u32)>> {
    let stretch = (number, opt(preceded(tag("..").or(tag("-")), number)));
    separated_list0(char(','), stretch.map(|(first, last)| (first, last.unwrap_or(first))))
        .parse(input)
}

fn lettered(input: &str) -> IResult<&str, Fields<'_>> {
    let fields = (
        preceded(char('R'), number),
        preceded(tag(",C"), number),
        opt(preceded(tag(",M"), one_of("01"))),
        preceded(tag(",S"), stretches),
        preceded(tag(",B"), stretches),
        opt(preceded(tag(",N"), rest)),
    );
    terminated(fields, opt(char(',')))
        .map(|(range, states, middle, survivals, births, neighbourhood)| Fields {
            range,
            states,
            middle: middle.map(|digit| digit == '1'),
            survivals,
            births,
            neighbourhood: neighbourhood.unwrap_or("M"),
        })
        .parse(input)
}

fn of_evans(input: &str) -> IResult<&str, Fields<'_>> {
    let next = || preceded(char(','), number);
    (number, (next(), next()), (next(), next()))
        .map(|(range, births, survivals)| Fields {
            range,
            states: 2,
            middle: Some(true),
            survivals: vec![survivals],
            births: vec![births],
            neighbourhood: "M",
        })
        .parse(input)
}

fn of_catagolue(input: &str) -> IResult<&str, Fields<'_>> {
    let (input, (states, range)) =
        (opt(preceded(char('G'), number)), preceded(char('R'), number)).parse(input)?;
    let fields = |middle, births, survivals| Fields {
        range,
        states: states.unwrap_or(2),
        middle,
        survivals,
        births,
        neighbourhood: "M",
    };
    let stretch = |letter| preceded(char(letter), separated_pair(number, char('T'), number));
    // There is a bit for each count from 1 to the number of neighbours, which is 4r(r + 1).
    let has_every_bit =
        |digits: &str| digits.len() as u64 == u64::from(range) * (u64::from(range) + 1);
    let list =
        |letter| preceded(char(letter), verify(hex_digit1, has_every_bit)).map(counts_of_bits);
    let by_stretches = (stretch('B'), stretch('S'))
        .map(|(births, survivals)| fields(Some(true), vec![births], vec![survivals]));
    let by_lists = (list('B'), list('S'), opt(char('Z'))).map(|(births, mut survivals, zero)| {
        survivals.extend(zero.map(|_| (0, 0)));
        fields(None, births, survivals)
    });
    by_stretches.or(by_lists).parse(input)
}

/// The counts whose bits are set in a hexadecimal number. Its lowest bit is the count 1.
fn counts_of_bits(digits: &str) -> Vec<(u32, u32)> {
    let digits = digits.chars().rev().filter_map(|digit| digit.to_digit(16));
    let bits = digits.flat_map(|digit| [0, 1, 2, 3].map(|bit| digit >> bit & 1));
    (1..).zip(bits).filter(|&(_, bit)| bit == 1).map(|(count, _)| (count, count)).collect()
}

/// `None` unless the text starts as a range rule does, or is one in Catagolue's notation.
pub(super) fn parse(text: &str) -> Option<Result<(Definition, String), String>> {
    let text = text.to_ascii_uppercase();
    if let Ok((_, fields)) = all_consuming(lettered.or(of_evans).or(of_catagolue)).parse(&text) {
        return Some(fields.define());
    }
    let range = text.split_once(',')?.0.trim_start_matches('R');
    (!range.is_empty() && range.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| Err(EXPECTED.into()))
}

impl Fields<'_> {
    fn define(&self) -> Result<(Definition, String), String> {
        let (states, family) = match self.states {
            0..=2 => (2, Family::TwoState),
            states @ 3..=256 => (states as usize, Family::Generations(states as u16)),
            states => return Err(format!("a rule has 2 to 256 states, not {states}")),
        };
        let (shape, state_weights) = neighbourhood(self.neighbourhood, self.range.into(), states)?;
        // NW and NG give the cell itself a weight. Golly adds M1 to that of NG, and under NW only
        // lets the counts go one higher.
        let middle = i64::from(self.middle == Some(true));
        let (centre, spare) = match self.neighbourhood.chars().next() {
            Some('W') => (shape.weight(0, 0), middle),
            Some('G') => (shape.weight(0, 0) + middle, 0),
            _ => (middle, 0),
        };
        let outcomes = [counts(&self.births)?, counts(&self.survivals)?];
        let spelling = self.spell(&outcomes)?;
        let weights: i64 = shape.neighbours().map(|(_, weight)| weight.max(0)).sum();
        let most = (weights + centre.max(0)) * state_weights.iter().max().unwrap_or(&0) + spare;
        if let Some((_, last)) = outcomes.iter().flat_map(Counts::stretches).find(|it| it.1 > most)
        {
            return Err(format!("a count in this neighbourhood is at most {most}, not {last}"));
        }
        let range = Range::new(shape, centre, &state_weights, &outcomes)?;
        let least_grid_side = Some(2 * i64::from(range.reach()));
        let automaton = range.as_bits().map_or(Automaton::Range(range), Automaton::Bits);
        Ok((Definition { automaton, family, least_grid_side }, spelling))
    }

    fn spell(&self, [births, survivals]: &[Counts; 2]) -> Result<String, String> {
        let Fields { range, neighbourhood, .. } = self;
        let start = format!("R{range},C{}", if self.states > 2 { self.states } else { 0 });
        match (self.middle.map(u8::from), survivals.stretches(), births.stretches()) {
            (None, ..) if *neighbourhood == "M" => Ok(format!("{start},S{survivals},B{births}")),
            (None, ..) => Ok(format!("{start},S{survivals},B{births},N{neighbourhood}")),
            (Some(middle), [s], [b]) => Ok(format!(
                "{start},M{middle},S{}..{},B{}..{},N{neighbourhood}",
                s.0, s.1, b.0, b.1
            )),
            _ => Err("with M, survivals and births are each one stretch, such as S34..58".into()),
        }
    }
}

fn counts(stretches: &[(u32, u32)]) -> Result<Counts, String> {
    match stretches.iter().find(|(first, last)| first > last) {
        Some((first, last)) => Err(format!("the counts from {first} to {last} run backwards")),
        None => Ok(Counts::new(stretches.iter().map(|&(first, last)| (first.into(), last.into())))),
    }
}

/// The shape that `text` gives, and the weight of each state.
fn neighbourhood(text: &str, range: i64, states: usize) -> Result<(Shape, Vec<i64>), String> {
    let most = match text {
        "G" => 50,
        "L" => 250,
        _ => 500,
    };
    if !(1..=most).contains(&range) {
        return Err(format!("the range of this neighbourhood is from 1 to {most}, not {range}"));
    }
    let mut state_weights: Vec<i64> = (0..states).map(|state| (state == 1).into()).collect();
    let figure = match text {
        "M" => Figure::Moore,
        "N" => Figure::VonNeumann,
        "C" => Figure::Circle,
        "2" => Figure::Euclidean,
        "B" => Figure::Checkerboard,
        "D" => Figure::AlignedCheckerboard,
        "+" => Figure::Cross,
        "X" => Figure::Saltire,
        "*" => Figure::Star,
        "#" => Figure::Hash,
        "H" => Figure::Hexagon,
        "A" => Figure::Asterisk,
        "3" => Figure::Tripod,
        "L" => Figure::Triangles,
        "G" => Figure::Gaussian,
        _ => {
            let (text, lattice) = split_lattice(text);
            let cells = (2 * range as usize + 1).pow(2);
            let weights = match text.split_at_checked(1) {
                Some(("@", digits)) => custom_weights(digits, cells)?,
                Some(("W", digits)) => {
                    let (of_cells, of_states) = digits.split_once(',').unzip();
                    if let Some(digits) = of_states {
                        let digits = hex_digits(digits, &[states], "the states' weights")?;
                        state_weights = digits.into_iter().map(i64::from).collect();
                    }
                    signed_weights(of_cells.unwrap_or(digits), cells)?
                }
                _ => return Err("after N comes one of M N C 2 B D + X * # H A 3 L G W @".into()),
            };
            Figure::Listed(weights, lattice)
        }
    };
    Ok((Shape { range, figure }, state_weights))
}

fn split_lattice(text: &str) -> (&str, Lattice) {
    let suffixes = [('H', Lattice::Hexagonal), ('L', Lattice::Triangular)];
    let split = |(letter, lattice)| Some((text.strip_suffix(letter)?, lattice));
    suffixes.into_iter().find_map(split).unwrap_or((text, Lattice::Square))
}

/// A bit for each cell but the centre.
fn custom_weights(text: &str, cells: usize) -> Result<Vec<i8>, String> {
    let digits = hex_digits(text, &[cells / 4], "the cells of N@")?;
    let bits = digits.into_iter().flat_map(|digit| [3, 2, 1, 0].map(|bit| digit >> bit & 1));
    let mut weights: Vec<i8> = bits.map(u8::cast_signed).collect();
    weights.insert(cells / 2, 0);
    Ok(weights)
}

/// One or two digits for each cell, of which the highest bit is the sign.
fn signed_weights(text: &str, cells: usize) -> Result<Vec<i8>, String> {
    let digits = hex_digits(text, &[cells, 2 * cells], "the weights of NW")?;
    let weight = |digits: &[u8]| {
        let size = digits[1..].iter().fold(digits[0] & 7, |size, digit| size << 4 | digit);
        size.cast_signed() * if digits[0] < 8 { 1 } else { -1 }
    };
    Ok(digits.chunks(digits.len() / cells).map(weight).collect())
}

fn hex_digits(text: &str, lengths: &[usize], what: &str) -> Result<Vec<u8>, String> {
    let digits = text.chars().map(|digit| Some(digit.to_digit(16)? as u8));
    digits.collect::<Option<Vec<u8>>>().filter(|all| lengths.contains(&all.len())).ok_or_else(
        || {
            let lengths: Vec<String> = lengths.iter().map(usize::to_string).collect();
            format!("{what} take {} hexadecimal digits here", lengths.join(" or "))
        },
    )
}
