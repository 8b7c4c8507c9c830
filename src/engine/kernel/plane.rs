//! Moving the rows of a bit plane into and out of vector lanes.

pub(in crate::engine) use super::cpu::Plane;
use super::cpu::Vector;

impl Plane {
    pub(in crate::engine) const BLANK: Plane = Plane([0; 64]);

    /// Fills `vectors` with the first rows.
    #[inline(always)]
    pub(in crate::engine) fn load<V: Vector>(&self, vectors: &mut [V]) {
        for (index, vector) in vectors.iter_mut().enumerate() {
            *vector = V::load(&self.0[index * V::LANES..]);
        }
    }

    #[inline(always)]
    pub(in crate::engine) fn store<V: Vector>(&mut self, vectors: &[V]) {
        for (index, vector) in vectors.iter().enumerate() {
            vector.store(&mut self.0[index * V::LANES..]);
        }
    }
}

/// Reorders rows so that each lane holds consecutive ones. It interleaves the two halves of the
/// rows log2(`LANES`) times.
#[inline(always)]
pub(in crate::engine) fn deal<V: Vector>(vectors: &mut [V]) {
    let half = vectors.len() / 2;
    for _ in 0..V::LANES.ilog2() {
        let mut riffled = V::blank_square();
        for index in 0..half {
            [riffled.as_mut()[2 * index], riffled.as_mut()[2 * index + 1]] =
                vectors[index].zip(vectors[half + index]);
        }
        vectors.copy_from_slice(&riffled.as_ref()[..2 * half]);
    }
}

/// Undoes [`deal`].
#[inline(always)]
pub(in crate::engine) fn gather<V: Vector>(vectors: &mut [V]) {
    let half = vectors.len() / 2;
    for _ in 0..V::LANES.ilog2() {
        let mut parted = V::blank_square();
        for index in 0..half {
            [parted.as_mut()[index], parted.as_mut()[half + index]] =
                vectors[2 * index].unzip(vectors[2 * index + 1]);
        }
        vectors.copy_from_slice(&parted.as_ref()[..2 * half]);
    }
}
