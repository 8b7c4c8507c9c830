//! The `@TREE` section: three settings, and then a line for each node with its depth and branches.

use super::lines::{Fault, Line, Section, leading_number};
use crate::rule::automaton::lookup::Source;
use crate::rule::automaton::table::Neighbours;
use crate::rule::automaton::tree::Tree;
use crate::rule::definition::Definition;
use crate::rule::family::Family;

const SETTINGS: [&str; 3] = ["num_states", "num_neighbors", "num_nodes"];

pub(super) fn parse(section: &Section) -> Result<Definition, Fault> {
    let is_setting = |line: &Line| SETTINGS.iter().any(|name| line.setting(name).is_some());
    let (settings, nodes): (Vec<Line>, Vec<Line>) =
        section.lines.iter().partition(|it| is_setting(it));
    let [states, neighbours, count] = SETTINGS.map(|name| {
        let found = settings.iter().rev().find_map(|&line| Some((line, line.setting(name)?)));
        found.ok_or_else(|| section.heading.fault(format!("the tree does not give {name}")))
    });
    let (line, value) = states?;
    let states = line.number_in(value, 2..=256, "a number of states")?;
    let (line, value) = neighbours?;
    let (order, neighbours) = match leading_number(value) {
        Some(4) => (Tree::VON_NEUMANN, Neighbours::VonNeumann),
        Some(8) => (Tree::MOORE, Neighbours::Moore),
        _ => return Err(line.unexpected(value, "4 or 8 neighbours")),
    };
    let (line, value) = count?;
    let Some(last) = nodes.last().filter(|_| leading_number(value) == Some(nodes.len())) else {
        return Err(
            line.fault(format!("the tree has {} nodes, not as many as this says", nodes.len()))
        );
    };

    let (mut depths, mut branches) = (Vec::new(), Vec::new());
    for line in &nodes {
        let mut words = line.words();
        let depth = line.number_in(words.next().unwrap_or_default(), 1..=order.len(), "a depth")?;
        for word in words {
            let node =
                word.parse().ok().filter(|&node: &usize| depths.get(node) == Some(&(depth - 1)));
            branches.push(match (depth, node) {
                (1, _) => line.number_in(word, 0..=states - 1, "a state")?,
                (_, Some(node)) => node * states,
                _ => {
                    return Err(
                        line.unexpected(word, &format!("an earlier node of depth {}", depth - 1))
                    );
                }
            } as u32);
        }
        depths.push(depth);
        if branches.len() != depths.len() * states {
            return Err(line.fault(format!("a node has its depth and {states} branches")));
        }
    }
    if depths.last() != Some(&order.len()) {
        return Err(last.fault(format!("the last node is the root, of depth {}", order.len())));
    }
    let tree = Tree { order, root: (branches.len() - states) as u32, branches };
    if tree.next_state([0; 9]) != 0 {
        return Err(section.heading.fault("this tree would fill the whole empty plane at once"));
    }
    Ok(Definition::of_lookup(Source::Tree(tree), neighbours, Family::Table(states as u16)))
}
