//! Golly's macrocell: a quadtree, a node a line, children first.
//!
//! With two states a leaf is 8 x 8 cells in `.`, `*` and `$`. With more it is 2 x 2: a `1` and
//! four states. Any other node is its level and the numbers of its four quarters, 0 if empty.
//!
//! ```
//! let glider: lifekit::Pattern = "[M2]\n.*$..*$***$\n4 0 0 0 1".parse()?;
//! assert_eq!(glider.cells.population(), 5);
//! # Ok::<(), lifekit::Error>(())
//! ```

mod write;

use nom::bytes::complete::take_while;
use nom::character::complete::{char, space1, u32 as natural};
use nom::combinator::opt;
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};
pub(super) use write::write;

use super::notes::{self, Notes, SECOND_PATTERN, split_tag};
use super::options::ReadOptions;
use super::record::Record;
use super::text::{Line, Lines};
use crate::error::{Error, Limit, Result, Warning};
use crate::pattern::tree::{EMPTY, LEAF_LEVEL, MAX_LEVEL, NodeId, TreeBuilder};
use crate::pattern::{CellSet, Pattern};
use crate::rule::Rule;

/// A node of the file.
#[derive(Clone, Copy)]
enum Square {
    /// Smaller than a tree's leaf: the states in row order, in rows of four.
    Small {
        level: u8,
        states: [u8; 16],
    },
    Node {
        level: u8,
        id: NodeId,
    },
}

impl Square {
    fn level(self) -> u8 {
        let (Square::Small { level, .. } | Square::Node { level, .. }) = self;
        level
    }

    /// The cells of a small square as `(x, y, state)`.
    fn cells(self) -> impl Iterator<Item = (usize, usize, u8)> {
        let states = if let Square::Small { states, .. } = self { states } else { [0; 16] };
        (0..16).map(move |index| (index % 4, index / 4, states[index])).filter(|cell| cell.2 != 0)
    }
}

pub(in crate::format) fn read(lines: &mut Lines, options: &ReadOptions) -> Result<Record> {
    let (mut notes, mut pattern, mut warnings) = (Notes::default(), Pattern::default(), Vec::new());
    // A node takes about the memory of four strips, and its id has 32 bits.
    let max_nodes = (options.limits.max_cells / 256).min(1 << 30);
    let mut nodes = Nodes { max_nodes, squares: Vec::new(), tree: TreeBuilder::with_capacity(0) };
    let (mut signed, mut named_rule, mut has_timeline) = (false, None, false);
    while let Some(line) = lines.next()? {
        let content = line.content();
        match content.strip_prefix('#').map(|text| (text, split_tag(text))) {
            Some((text, _))
                if text.starts_with("FRAMES") && !std::mem::replace(&mut has_timeline, true) =>
            {
                warnings.push(Warning::at(
                    line.number,
                    "of the file's timeline, only the last frame is kept",
                ));
            }
            Some((text, _)) if text.starts_with("FRAME") => {}
            Some((_, Some(('R', rule)))) => {
                notes::replace_rule(&mut named_rule, Rule::new(rule), line, &mut warnings)
            }
            Some((_, Some(('G', generation)))) => {
                pattern.generation = notes::generation(line, generation.trim_start())?;
            }
            Some((text, _)) => notes.tagged(text)?,
            None if content.is_empty() => {}
            None if content.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("[M2]")) => {
                if std::mem::replace(&mut signed, true) {
                    return Err(line.error(content, SECOND_PATTERN));
                }
            }
            None => nodes
                .take(line, named_rule.as_ref().map_or(Some(2), Rule::states).unwrap_or(256))?,
        }
    }
    if nodes.squares.is_empty() && !signed {
        return Err(Error::Empty);
    }
    let deepest = nodes.squares.iter().map(|square| square.level()).max();
    let deepest_nodes =
        nodes.squares.iter().filter(|square| Some(square.level()) == deepest).count();
    if !has_timeline
        && (deepest_nodes > 1 || nodes.squares.last().map(|last| last.level()) != deepest)
    {
        warnings.push(Warning::new(
            "the last node is not the one root, so the file may have been cut off",
        ));
    }
    pattern.rule = named_rule.unwrap_or_default();
    (pattern.cells, pattern.metadata) =
        (nodes.into_cells(options.limits.max_cells)?, notes.metadata);
    Ok(Record::last(pattern, warnings))
}

struct Nodes {
    max_nodes: u64,
    squares: Vec<Square>,
    tree: TreeBuilder,
}

impl Nodes {
    fn take(&mut self, line: Line, states: u16) -> Result<()> {
        if self.squares.len() as u64 >= self.max_nodes {
            return Err(Limit::Nodes(self.max_nodes).into());
        }
        let square = if line.content().starts_with(['.', '*', '$']) {
            Square::Node { level: LEAF_LEVEL, id: self.tree.leaf(leaf(line)?, 1, EMPTY) }
        } else {
            self.branch(line, states)?
        };
        self.squares.push(square);
        Ok(())
    }

    fn branch(&mut self, line: Line, states: u16) -> Result<Square> {
        let content = line.content();
        let first: IResult<_, _> = natural(content);
        let (mut rest, level) = first.map_err(|_| {
            line.unexpected(content, "a leaf like `.*$..*$` or a node like `4 0 0 0 1`")
        })?;
        if !(1..=MAX_LEVEL.into()).contains(&level) {
            let message =
                format!("a node's level is 1 to {MAX_LEVEL}, the nesting limit, not {level}");
            return Err(line.error(content, message));
        }
        let level = level as u8;
        let mut quarters = [Square::Node { level: level - 1, id: EMPTY }; 4];
        for quarter in &mut quarters {
            let (spot, next) = (rest.trim_start(), preceded(space1, natural::<_, ()>).parse(rest));
            let number;
            (rest, number) = next.map_err(|_| line.unexpected(spot, "a number"))?;
            if level == 1 && number >= states.into() {
                return Err(line.error(spot, format!("the rule has no state {number}")));
            } else if level == 1 {
                *quarter = Square::Small { level: 0, states: u128::from(number).to_le_bytes() };
            } else if number != 0 {
                let earlier = self.squares.get(number as usize - 1);
                *quarter = *earlier.ok_or_else(|| {
                    line.error(spot, format!("node {number} has not been defined yet"))
                })?;
            }
            if quarter.level() != level - 1 {
                let message = format!(
                    "node {number} has level {}, but a quarter here needs {}",
                    quarter.level(),
                    level - 1
                );
                return Err(line.error(spot, message));
            }
        }
        if !rest.is_empty() {
            return Err(line.unexpected(rest.trim_start(), "the end of the line"));
        }
        Ok(self.join(level, quarters))
    }

    fn join(&mut self, level: u8, quarters: [Square; 4]) -> Square {
        if level > LEAF_LEVEL {
            let ids = quarters
                .map(|quarter| if let Square::Node { id, .. } = quarter { id } else { EMPTY });
            return Square::Node { level, id: self.tree.branch(level, ids) };
        }
        let half = 1 << (level - 1);
        let cells = quarters.into_iter().enumerate().flat_map(|(index, quarter)| {
            quarter
                .cells()
                .map(move |(x, y, state)| (x + index % 2 * half, y + index / 2 * half, state))
        });
        if level == LEAF_LEVEL {
            let id = self
                .tree
                .layered(&mut cells.map(|(x, y, state)| (state, 1 << (8 * y + x))).collect());
            return Square::Node { level, id };
        }
        let mut states = [0; 16];
        cells.for_each(|(x, y, state)| states[4 * y + x] = state);
        Square::Small { level, states }
    }

    fn into_cells(mut self, max_cells: u64) -> Result<CellSet> {
        let (level, id) = match self.squares.pop() {
            None => return Ok(CellSet::default()),
            Some(Square::Node { level, id }) if level > LEAF_LEVEL => {
                drop(self.squares);
                let mut tree = self.tree.finish(id, level)?;
                tree.max_cells = max_cells;
                return Ok(tree.into());
            }
            Some(Square::Node { level, id }) => (level, id),
            Some(small) => {
                let layers = small.cells().map(|(x, y, state)| (state, 1 << (8 * y + x)));
                (small.level(), self.tree.layered(&mut layers.collect()))
            }
        };
        // A root no larger than a leaf is centred like any other.
        let root = self.tree.branch(LEAF_LEVEL + 1, [EMPTY, EMPTY, EMPTY, id]);
        let half = 1 << (level - 1);
        CellSet::from(self.tree.finish(root, LEAF_LEVEL + 1)?).translated(-half, -half)
    }
}

fn leaf(line: Line) -> Result<u64> {
    let mut row = terminated(take_while::<_, _, ()>(|c| c == '.' || c == '*'), opt(char('$')));
    let (mut rest, mut bits) = (line.content(), 0);
    for y in 0.. {
        let Ok((after, cells)) = row.parse(rest) else { break };
        if after.len() == rest.len() {
            break;
        }
        for (x, _) in cells.bytes().enumerate().filter(|&(_, cell)| cell == b'*') {
            if x >= 8 || y >= 8 {
                return Err(line.error(&cells[x..], "this cell lies outside its 8 x 8 leaf"));
            }
            bits |= 1 << (8 * y + x);
        }
        rest = after;
    }
    if rest.is_empty() { Ok(bits) } else { Err(line.unexpected(rest, "`.`, `*` or `$`")) }
}
