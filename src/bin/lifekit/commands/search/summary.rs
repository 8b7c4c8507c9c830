//! A census as a table, with the rarest objects last, where the eye is.

use std::cmp::Reverse;
use std::io::{self, IsTerminal, Write};

use lifekit::{Census, CensusEntry};

use super::labels::Labels;
use crate::output::table::{self, Column};
use crate::process::words::{counted, grouped, safe};

const COLUMNS: [Column; 4] = [
    Column::number("count"),
    Column::text("name"),
    Column::text("apgcode"),
    Column::text("first in"),
];
/// A terminal gets only so many of the commonest and of the rarest, and codes of this width.
const COMMONEST: usize = 8;
const RAREST: usize = 16;
const WIDEST_CODE: usize = 32;

pub fn write(out: &mut impl Write, census: &Census, labels: &Labels) -> io::Result<()> {
    let (mut finds, is_terminal) = (census.finds(), io::stdout().is_terminal());
    // Of equally rare ones, whatever moves or grows is the better find, and then the larger.
    let rank = |code: &str| {
        ["xs", "xp2_", "xp", "xq"].iter().take_while(|it| !code.starts_with(*it)).count()
    };
    finds.sort_by_key(|&(code, find)| (Reverse(find.count), rank(code), code.len()));
    let objects = counted(finds.iter().map(|(_, find)| u128::from(find.count)).sum(), "object");
    let (kinds, soups) =
        (counted(finds.len() as u128, "kind"), counted(census.soups().into(), "soup"));
    let (symmetry, rule) = (census.symmetry(), safe(census.rule().as_str()));
    writeln!(out, "{objects} of {kinds} from {soups} ({rule}, {symmetry})")?;

    let row = |&(code, find): &(&str, &CensusEntry)| {
        let name = labels.name(code).unwrap_or_default().to_owned();
        let code = table::clipped(code.into(), if is_terminal { WIDEST_CODE } else { usize::MAX });
        let first = find.samples.first().map(|id| labels.source(id));
        vec![grouped(find.count), name, code, first.unwrap_or_default()]
    };
    let rows: Vec<_> = match finds.len().saturating_sub(COMMONEST + RAREST) {
        hidden @ 2.. if is_terminal => {
            let gap = ["…", "", &format!("({} more kinds)", grouped(hidden)), ""].map(String::from);
            let (common, rare) = (&finds[..COMMONEST], &finds[COMMONEST + hidden..]);
            common.iter().map(row).chain([gap.to_vec()]).chain(rare.iter().map(row)).collect()
        }
        _ => finds.iter().map(row).collect(),
    };
    if !rows.is_empty() {
        writeln!(out)?;
        table::write(out, &COLUMNS, &rows, None)?;
        writeln!(out)?;
    }
    if let Some((code, id)) =
        finds.last().and_then(|(code, find)| Some((code, find.samples.first()?)))
    {
        let name = table::clipped(labels.name(code).unwrap_or(code).into(), WIDEST_CODE);
        writeln!(out, "Among the rarest, {}: {}", safe(&name), safe(&labels.command(id)))?;
    }
    if let Some(longest) = census.longest().first() {
        let life = counted(longest.settles_at.into(), "generation");
        writeln!(out, "The longest-lived, {life}: {}", safe(&labels.command(&longest.id)))?;
    }
    if let Some(first) = census.unsettled().samples.first() {
        let soups = counted(census.unsettled().count.into(), "soup");
        writeln!(out, "Given up unsettled, {soups}, the first: {}", safe(&labels.command(first)))?;
    }
    Ok(())
}
