//! Moving between cells as bytes and cells as bits.

use super::cpu::Vector;

/// For each byte, its bits as the lowest of eight bytes.
static SPREAD: [u64; 256] = {
    let (mut spread, mut bits) = ([0; 256], 1);
    while bits < 256 {
        spread[bits] = spread[bits / 2] << 8 | bits as u64 & 1;
        bits += 1;
    }
    spread
};

/// Sets one bit in the bytes of some cells of a row.
#[inline(always)]
pub(super) fn set_bits(row: &mut [u8; 64], bit: usize, cells: u64) {
    for (bytes, cells) in row.as_chunks_mut().0.iter_mut().zip(cells.to_le_bytes()) {
        *bytes = (u64::from_le_bytes(*bytes) | SPREAD[usize::from(cells)] << bit).to_le_bytes();
    }
}

/// The `(state, cells)` of each state but 0 among 64 bytes.
pub(in crate::engine) fn layers(bytes: &[u8; 64]) -> impl Iterator<Item = (u8, u64)> {
    let mut left = u64::differing(bytes, &[0; 64]);
    std::iter::from_fn(move || {
        let state = *bytes.get(left.trailing_zeros() as usize)?;
        let cells = !u64::differing(bytes, &[state; 64]);
        left &= !cells;
        Some((state, cells))
    })
}
