//! The `@TABLE` section: three settings, and then variables and transitions.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::lines::{Fault, Line, Section, leading_number, unbracketed};
use crate::rule::automaton::lookup::Source;
use crate::rule::automaton::table::Neighbours;
use crate::rule::automaton::transitions::{Choice, Symmetry, Term, Transition, Transitions};
use crate::rule::definition::Definition;
use crate::rule::family::Family;

/// The most transitions of a table, and the most variables.
const MOST_LINES: usize = 1 << 18;

/// Each neighbourhood with its cells, as indexes into a square of nine: clockwise from north.
const NEIGHBOURHOODS: [(&str, Neighbours, &[usize]); 4] = [
    ("Moore", Neighbours::Moore, &[1, 2, 5, 8, 7, 6, 3, 0]),
    ("vonNeumann", Neighbours::VonNeumann, &[1, 5, 7, 3]),
    ("hexagonal", Neighbours::Hexagonal, &[1, 5, 8, 7, 3, 0]),
    ("oneDimensional", Neighbours::VonNeumann, &[3, 5]),
];

const SETTINGS: [&str; 4] = ["n_states", "neighborhood", "neighbourhood", "symmetries"];

pub(super) fn parse(section: &Section) -> Result<Definition, Fault> {
    // Of a setting that is given twice, the later holds for the whole table.
    let setting = |names: &[&str]| {
        let value = |line: Line<'_>| names.iter().any(|name| line.setting(name).is_some());
        let line = section.lines.iter().copied().rfind(|&line| value(line));
        line.and_then(|line| Some((line, names.iter().find_map(|name| line.setting(name))?)))
            .ok_or_else(|| section.heading.fault(format!("the table does not give {}", names[0])))
    };
    let (line, value) = setting(&SETTINGS[..1])?;
    let states = line.number_in(value, 2..=256, "a number of states")?;
    let (line, value) = setting(&SETTINGS[1..3])?;
    let known = NEIGHBOURHOODS.into_iter().find(|(name, ..)| name.eq_ignore_ascii_case(value));
    let (_, neighbours, ring) = known
        .ok_or_else(|| line.unexpected(value, "Moore, vonNeumann, hexagonal or oneDimensional"))?;
    let (line, value) = setting(&SETTINGS[3..])?;
    let symmetry = symmetry(&value.to_ascii_lowercase(), ring.len()).ok_or_else(|| {
        line.unexpected(value, "a symmetry of this neighbourhood, such as none or permute")
    })?;

    let choices = (0..states).map(|state| Choice::new([state as u8])).collect();
    let mut terms = Terms { states, choices, variables: HashMap::default() };
    let (mut list, mut lines) = (Vec::new(), Vec::new());
    for &line in &section.lines {
        let words: Vec<&str> = line.words().collect();
        match words[..] {
            _ if SETTINGS.iter().any(|name| line.setting(name).is_some()) => {}
            [word, name, ref values @ ..] if word.eq_ignore_ascii_case("var") => {
                terms.define(line, name, values)?;
            }
            _ => {
                list.push(terms.transition(line, words, ring.len() + 2)?);
                lines.push(line);
            }
        }
        if list.len().max(terms.choices.len() - states) > MOST_LINES {
            return Err(line.fault("a table has at most 262,144 transitions and as many variables"));
        }
    }
    let table = Transitions::new(ring, symmetry, states, terms.choices, list);
    if let Some((index, 1..)) = table.first_match([0; 9]) {
        return Err(lines[index].fault("this transition would fill the whole empty plane at once"));
    }
    Ok(Definition::of_lookup(Source::Table(table), neighbours, Family::Table(states as u16)))
}

fn symmetry(name: &str, neighbours: usize) -> Option<Symmetry> {
    let (count, reflects) = match name {
        "permute" => return Some(Symmetry::Any),
        "reflect" | "reflect_horizontal" if neighbours == 2 => (2, false),
        "reflect" | "reflect_horizontal" if neighbours != 6 => (1, true),
        "none" => (1, false),
        _ => {
            let turns = name.strip_prefix("rotate")?;
            (turns.trim_end_matches("reflect").parse().ok()?, turns.ends_with("reflect"))
        }
    };
    neighbours.is_multiple_of(count).then_some(Symmetry::Turns { count, reflects })
}

/// What the words of a table stand for.
struct Terms<'a> {
    states: usize,
    choices: Vec<Choice>,
    variables: HashMap<&'a str, Term>,
}

impl<'a> Terms<'a> {
    fn term(&self, line: Line, word: &str) -> Result<Term, Fault> {
        let variable = |name| self.variables.get(name).copied();
        let state = || leading_number(unbracketed(word)).filter(|&state| state < self.states);
        let term = variable(word).or_else(|| variable(unbracketed(word)));
        term.or_else(|| Some(state()? as Term)).ok_or_else(|| {
            let last = self.states - 1;
            line.unexpected(word, &format!("a state from 0 to {last} or a variable defined above"))
        })
    }

    fn define(&mut self, line: Line, name: &'a str, values: &[&str]) -> Result<(), Fault> {
        let terms = values.iter().map(|word| self.term(line, word));
        let terms = terms.collect::<Result<Vec<Term>, Fault>>()?;
        if terms.is_empty() {
            return Err(line.fault("a variable needs its states, as in `var a = {0, 1}`"));
        }
        let states = terms.iter().flat_map(|&term| &self.choices[term as usize].states);
        let choice = Choice::new(states.copied());
        self.variables.insert(name, self.choices.len() as Term);
        self.choices.push(choice);
        Ok(())
    }

    fn transition(
        &self,
        line: Line,
        mut words: Vec<&'a str>,
        length: usize,
    ) -> Result<Transition, Fault> {
        // With at most ten states, digits need no commas between them.
        let digits = |word: &str| word.bytes().take_while(u8::is_ascii_digit).count();
        let is_packed = match words[..] {
            [first, ..] if digits(first) >= length => true,
            _ => words.len() < length && words.iter().all(|word| digits(word) == word.len()),
        };
        if is_packed && self.states <= 10 {
            let each = |word: &'a str| (0..digits(word)).map(move |at| &word[at..=at]);
            words = words.into_iter().flat_map(each).collect();
        }
        if words.len() < length {
            let (found, neighbours) = (words.len(), length - 2);
            return Err(line.fault(format!(
                "a transition has {length} entries, not {found}: the cell, its {neighbours} neighbours and its next state"
            )));
        }
        // Golly reads no further, so that is the rule which the file's patterns were made under.
        words.truncate(length);
        let terms = words.iter().map(|word| self.term(line, word));
        let mut terms = terms.collect::<Result<Vec<Term>, Fault>>()?;
        let is_variable = |term: Term| term as usize >= self.states;
        if let [inputs @ .., output] = &mut terms[..]
            && is_variable(*output)
            && !inputs.contains(output)
        {
            let [state] = self.choices[*output as usize].states[..] else {
                let expected = "a next state, or a variable used before it";
                return Err(line.unexpected(words[length - 1], expected));
            };
            *output = state.into();
        }
        let is_bound = |term: Term| terms.iter().filter(|&&other| other == term).count() > 1;
        let mut bound: Vec<(&str, Term)> = words.into_iter().zip(terms.iter().copied()).collect();
        bound.retain(|&(_, term)| is_variable(term) && is_bound(term));
        // The variable whose name comes first runs through its states fastest.
        bound.sort_unstable_by_key(|&(name, term)| Reverse((unbracketed(name), term)));
        bound.dedup_by_key(|&mut (_, term)| term);
        Ok(Transition { bound: bound.into_iter().map(|(_, term)| term).collect(), terms })
    }
}
