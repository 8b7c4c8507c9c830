//! MAP rules: a whole table in base64, perhaps followed by a number of states.

use base64::Engine as _;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::life_like::family_of;
use crate::rule::automaton::Bits;
use crate::rule::automaton::table::{Neighbours, Table};
use crate::rule::definition::Definition;

/// Parses what follows `MAP`. A slash is a digit in base64, so only the length of the table tells
/// where it ends.
pub(super) fn parse(text: &str, has_marks: bool) -> Result<(Definition, String), String> {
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
    let order: &[u16] = match (neighbours, states.is_some() || has_marks) {
        (Neighbours::Moore, _) => &[8, 7, 6, 5, 4, 3, 2, 1, 0],
        (Neighbours::VonNeumann, _) => &[7, 5, 4, 3, 1],
        // Golly's two-state algorithms take the rows of a hexagon from the bottom up.
        (Neighbours::Hexagonal, false) => &[1, 0, 5, 4, 3, 8, 7],
        (Neighbours::Hexagonal, true) => &[8, 7, 5, 4, 3, 1, 0],
    };
    let table = Table::from_fn(|cells| {
        let index = order.iter().fold(0, |index, bit| index << 1 | usize::from(cells >> bit & 1));
        bytes[index / 8] & 0x80 >> (index % 8) != 0
    });
    let suffix = states.map(|states| format!("/{states}")).unwrap_or_default();
    let bits = Bits::new(table, neighbours);
    let family = family_of(&bits, states)?;
    Ok((Definition::of_bits(bits, family), format!("MAP{digits}{suffix}")))
}

/// The MAP rule of a table on the Moore neighbourhood.
pub(in crate::rule) fn spell(table: &Table) -> String {
    let byte = |first: u16| {
        (first..first + 8).fold(0, |all, cells| all << 1 | u8::from(table.contains(cells)))
    };
    let bytes: Vec<u8> = (0..512).step_by(8).map(byte).collect();
    format!("MAP{}", base64::engine::general_purpose::STANDARD_NO_PAD.encode(bytes))
}
