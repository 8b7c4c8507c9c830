//! The small vector type that the kernel is written over, and its form on each CPU.
//!
//! A vector type's methods use instructions that not every CPU has. The types are private, and a
//! [`Backend`] hands one to a [`Job`] only after it has found those instructions, so whoever holds
//! such a vector may use them.

use std::sync::LazyLock;

use crate::error::{Error, Result};

/// One bit of each cell of a square. Machine code relies on its size and alignment.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(in crate::engine) struct Plane(pub [u64; 64]);

/// Some rows of 64 cells, one in each lane.
pub(in crate::engine) trait Vector: Copy {
    const LANES: usize;
    /// Whether [`Vector::ternary`] is one instruction.
    const IS_TERNARY: bool = Self::LANES == 8;
    /// 64 rows.
    type Square: Copy + AsRef<[Self]> + AsMut<[Self]>;

    fn blank_square() -> Self::Square;
    fn splat(row: u64) -> Self;
    /// The first `LANES` of `rows`.
    fn load(rows: &[u64]) -> Self;
    fn store(self, rows: &mut [u64]);
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn and_not(self, other: Self) -> Self;
    fn shl(self, bits: u32) -> Self;
    fn shr(self, bits: u32) -> Self;
    /// Each lane moved to the next, with nothing in the first.
    fn to_next_lane(self) -> Self;
    /// Each lane moved to the one before, with nothing in the last.
    fn to_previous_lane(self) -> Self;
    /// Interleaves the lanes of the two vectors.
    fn zip(self, other: Self) -> [Self; 2];
    /// Undoes `zip`: the even lanes of both vectors, then the odd ones.
    fn unzip(self, other: Self) -> [Self; 2];
    /// The columns that are set in any row.
    fn columns(self) -> u64;

    /// The `LANES` rows from this one on. It is a multiple of four, or of `LANES` if that is less.
    #[inline(always)]
    fn from_row(vectors: &[Self], row: usize) -> Self {
        vectors[row / Self::LANES]
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.columns() != 0
    }

    /// The top bit of each byte.
    #[inline(always)]
    fn top_bits(bytes: &[u8; 64]) -> u64 {
        // The multiplication gathers the lowest bit of each byte into the highest byte.
        let gather =
            |word: u64| (word >> 7 & (u64::MAX / 255)).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        bytes
            .as_chunks()
            .0
            .iter()
            .rfold(0, |bits, &word| bits << 8 | gather(u64::from_le_bytes(word)))
    }

    /// A bit for each byte that differs.
    #[inline(always)]
    fn differing(a: &[u8; 64], b: &[u8; 64]) -> u64 {
        let mut flags = [0; 64];
        for (flag, (a, b)) in flags.iter_mut().zip(a.iter().zip(b)) {
            *flag = if a == b { 0 } else { !0 };
        }
        Self::top_bits(&flags)
    }

    /// The function of three inputs whose value is bit `4a + 2b + c` of `TABLE`.
    #[inline(always)]
    fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        let mut sum = Self::splat(0);
        for case in (0..8).filter(|case| TABLE >> case & 1 == 1) {
            let side = |input: Self, bit: i32| {
                input.xor(Self::splat(if case & bit == 0 { !0 } else { 0 }))
            };
            sum = sum.or(side(a, 4).and(side(b, 2)).and(side(c, 1)));
        }
        sum
    }
}

/// Work that is written once for all vector types. Its `run`, and all that it calls with vectors,
/// must be `#[inline(always)]`, so that it is compiled with each backend's instructions.
pub(in crate::engine) trait Job {
    type Output;

    fn run<V: Vector>(self) -> Self::Output;
}

/// A vector type that this CPU has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::engine) struct Backend(Instructions);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Instructions {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    Neon,
    Portable,
}

impl Backend {
    /// All that this CPU has, the fastest first.
    pub(in crate::engine) fn available() -> impl Iterator<Item = Backend> {
        #[cfg(target_arch = "x86_64")]
        let avx2 = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        let candidates = [
            #[cfg(target_arch = "x86_64")]
            (Instructions::Avx512, avx2 && is_x86_feature_detected!("avx512bw")),
            #[cfg(target_arch = "x86_64")]
            (Instructions::Avx2, avx2),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            (Instructions::Neon, true),
            (Instructions::Portable, true),
        ];
        candidates
            .into_iter()
            .filter(|&(_, present)| present)
            .map(|(instructions, _)| Backend(instructions))
    }

    /// The one that `LIFEKIT_VECTORS` names, or else the fastest.
    pub(in crate::engine) fn chosen() -> Result<Backend> {
        static CHOSEN: LazyLock<Result<Backend, String>> = LazyLock::new(|| {
            let wanted = std::env::var_os("LIFEKIT_VECTORS").unwrap_or_default();
            let fits = |it: &Backend| wanted.is_empty() || wanted.eq_ignore_ascii_case(it.name());
            Backend::available().find(fits).ok_or_else(|| {
                let names: Vec<&str> = Backend::available().map(Backend::name).collect();
                format!("LIFEKIT_VECTORS is {wanted:?}, but this CPU has only {}", names.join(", "))
            })
        });
        CHOSEN.clone().map_err(Error::Invalid)
    }

    fn name(self) -> &'static str {
        match self.lanes() {
            8 => "avx512",
            4 => "avx2",
            2 => "neon",
            _ => "scalar",
        }
    }

    pub(in crate::engine) fn lanes(self) -> usize {
        struct Lanes;
        impl Job for Lanes {
            type Output = usize;

            fn run<V: Vector>(self) -> usize {
                V::LANES
            }
        }
        self.run(Lanes)
    }

    #[inline]
    pub(in crate::engine) fn run<J: Job>(self, job: J) -> J::Output {
        match self.0 {
            // SAFETY: only `available` makes this backend, after finding the function's features.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => unsafe { x86::with_avx512(job) },
            // SAFETY: likewise.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => unsafe { x86::with_avx2(job) },
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Instructions::Neon => job.run::<arm::Neon>(),
            Instructions::Portable => portably(job),
        }
    }
}

/// Not inlined: the `u64` form of a job is its largest, and every caller would get a copy.
#[inline(never)]
fn portably<J: Job>(job: J) -> J::Output {
    job.run::<u64>()
}

/// Implements [`Vector`] for a register type from an expression for each method.
macro_rules! vector {
    ($type:ty, $lanes:literal, $(fn $name:ident $(<const $table:ident>)? ($($argument:ident: $kind:ty),*) -> $result:ty = $body:expr;)*) => {
        impl Vector for $type {
            const LANES: usize = $lanes;
            type Square = [Self; 64 / $lanes];

            #[inline(always)]
            fn blank_square() -> Self::Square {
                [Self::splat(0); 64 / $lanes]
            }

            $(
                #[inline(always)]
                #[allow(unused_unsafe)]
                fn $name $(<const $table: i32>)? ($($argument: $kind),*) -> $result {
                    // SAFETY: see the top of the module. Loads and stores slice their rows first.
                    unsafe { $body }
                }
            )*
        }
    };
}

vector! { u64, 1,
    fn splat(row: u64) -> Self = row;
    fn load(rows: &[u64]) -> Self = rows[0];
    fn store(self: Self, rows: &mut [u64]) -> () = rows[0] = self;
    fn and(self: Self, other: Self) -> Self = self & other;
    fn or(self: Self, other: Self) -> Self = self | other;
    fn xor(self: Self, other: Self) -> Self = self ^ other;
    fn and_not(self: Self, other: Self) -> Self = self & !other;
    fn shl(self: Self, bits: u32) -> Self = self << bits;
    fn shr(self: Self, bits: u32) -> Self = self >> bits;
    fn to_next_lane(self: Self) -> Self = 0;
    fn to_previous_lane(self: Self) -> Self = 0;
    fn zip(self: Self, other: Self) -> [Self; 2] = [self, other];
    fn unzip(self: Self, other: Self) -> [Self; 2] = [self, other];
    fn columns(self: Self) -> u64 = self;
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{Job, Vector};

    #[target_feature(enable = "avx512f,avx512bw,avx2,bmi2,popcnt")]
    pub(super) fn with_avx512<J: Job>(job: J) -> J::Output {
        job.run::<Avx512>()
    }

    #[target_feature(enable = "avx2,bmi2,popcnt")]
    pub(super) fn with_avx2<J: Job>(job: J) -> J::Output {
        job.run::<Avx2>()
    }

    #[derive(Clone, Copy)]
    struct Avx512(__m512i);

    vector! { Avx512, 8,
        fn splat(row: u64) -> Self = Self(_mm512_set1_epi64(row as i64));
        fn load(rows: &[u64]) -> Self = Self(_mm512_loadu_si512(rows[..8].as_ptr().cast()));
        fn store(self: Self, rows: &mut [u64]) -> () = _mm512_storeu_si512(rows[..8].as_mut_ptr().cast(), self.0);
        fn and(self: Self, other: Self) -> Self = Self(_mm512_and_si512(self.0, other.0));
        fn or(self: Self, other: Self) -> Self = Self(_mm512_or_si512(self.0, other.0));
        fn xor(self: Self, other: Self) -> Self = Self(_mm512_xor_si512(self.0, other.0));
        fn and_not(self: Self, other: Self) -> Self = Self(_mm512_andnot_si512(other.0, self.0));
        fn shl(self: Self, bits: u32) -> Self = Self(_mm512_sllv_epi64(self.0, Self::splat(bits.into()).0));
        fn shr(self: Self, bits: u32) -> Self = Self(_mm512_srlv_epi64(self.0, Self::splat(bits.into()).0));
        fn to_next_lane(self: Self) -> Self = Self(_mm512_alignr_epi64::<7>(self.0, _mm512_setzero_si512()));
        fn to_previous_lane(self: Self) -> Self = Self(_mm512_alignr_epi64::<1>(_mm512_setzero_si512(), self.0));
        fn zip(self: Self, other: Self) -> [Self; 2] = [
            Self(_mm512_permutex2var_epi64(self.0, _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11), other.0)),
            Self(_mm512_permutex2var_epi64(self.0, _mm512_setr_epi64(4, 12, 5, 13, 6, 14, 7, 15), other.0)),
        ];
        fn unzip(self: Self, other: Self) -> [Self; 2] = [
            Self(_mm512_permutex2var_epi64(self.0, _mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14), other.0)),
            Self(_mm512_permutex2var_epi64(self.0, _mm512_setr_epi64(1, 3, 5, 7, 9, 11, 13, 15), other.0)),
        ];
        fn from_row(vectors: &[Self], row: usize) -> Self = match row % 8 {
            0 => vectors[row / 8],
            _ => Self(_mm512_alignr_epi64::<4>(vectors[row / 8 + 1].0, vectors[row / 8].0)),
        };
        fn columns(self: Self) -> u64 = _mm512_reduce_or_epi64(self.0) as u64;
        fn any(self: Self) -> bool = _mm512_test_epi64_mask(self.0, self.0) != 0;
        fn top_bits(bytes: &[u8; 64]) -> u64 = Avx2::top_bits(bytes);
        fn ternary<const TABLE>(a: Self, b: Self, c: Self) -> Self = Self(_mm512_ternarylogic_epi64::<TABLE>(a.0, b.0, c.0));
    }

    #[derive(Clone, Copy)]
    struct Avx2(__m256i);

    vector! { Avx2, 4,
        fn splat(row: u64) -> Self = Self(_mm256_set1_epi64x(row as i64));
        fn load(rows: &[u64]) -> Self = Self(_mm256_loadu_si256(rows[..4].as_ptr().cast()));
        fn store(self: Self, rows: &mut [u64]) -> () = _mm256_storeu_si256(rows[..4].as_mut_ptr().cast(), self.0);
        fn and(self: Self, other: Self) -> Self = Self(_mm256_and_si256(self.0, other.0));
        fn or(self: Self, other: Self) -> Self = Self(_mm256_or_si256(self.0, other.0));
        fn xor(self: Self, other: Self) -> Self = Self(_mm256_xor_si256(self.0, other.0));
        fn and_not(self: Self, other: Self) -> Self = Self(_mm256_andnot_si256(other.0, self.0));
        fn shl(self: Self, bits: u32) -> Self = Self(_mm256_sllv_epi64(self.0, Self::splat(bits.into()).0));
        fn shr(self: Self, bits: u32) -> Self = Self(_mm256_srlv_epi64(self.0, Self::splat(bits.into()).0));
        fn to_next_lane(self: Self) -> Self =
            Self(_mm256_alignr_epi8::<8>(self.0, _mm256_permute2x128_si256::<0x08>(self.0, self.0)));
        fn to_previous_lane(self: Self) -> Self =
            Self(_mm256_alignr_epi8::<8>(_mm256_permute2x128_si256::<0x81>(self.0, self.0), self.0));
        fn zip(self: Self, other: Self) -> [Self; 2] = {
            let (even, odd) = (_mm256_unpacklo_epi64(self.0, other.0), _mm256_unpackhi_epi64(self.0, other.0));
            [Self(_mm256_permute2x128_si256::<0x20>(even, odd)), Self(_mm256_permute2x128_si256::<0x31>(even, odd))]
        };
        fn unzip(self: Self, other: Self) -> [Self; 2] = {
            let low = _mm256_permute2x128_si256::<0x20>(self.0, other.0);
            let high = _mm256_permute2x128_si256::<0x31>(self.0, other.0);
            [Self(_mm256_unpacklo_epi64(low, high)), Self(_mm256_unpackhi_epi64(low, high))]
        };
        fn columns(self: Self) -> u64 = {
            let half = _mm_or_si128(_mm256_castsi256_si128(self.0), _mm256_extracti128_si256::<1>(self.0));
            (_mm_cvtsi128_si64(half) | _mm_extract_epi64::<1>(half)) as u64
        };
        fn any(self: Self) -> bool = _mm256_testz_si256(self.0, self.0) == 0;
        fn top_bits(bytes: &[u8; 64]) -> u64 = {
            let low = _mm256_movemask_epi8(_mm256_loadu_si256(bytes.as_ptr().cast()));
            let high = _mm256_movemask_epi8(_mm256_loadu_si256(bytes[32..].as_ptr().cast()));
            u64::from(low as u32) | u64::from(high as u32) << 32
        };
    }
}

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod arm {
    use std::arch::aarch64::*;

    use super::Vector;

    #[derive(Clone, Copy)]
    pub(super) struct Neon(uint64x2_t);

    vector! { Neon, 2,
        fn splat(row: u64) -> Self = Self(vdupq_n_u64(row));
        fn load(rows: &[u64]) -> Self = Self(vld1q_u64(rows[..2].as_ptr()));
        fn store(self: Self, rows: &mut [u64]) -> () = vst1q_u64(rows[..2].as_mut_ptr(), self.0);
        fn and(self: Self, other: Self) -> Self = Self(vandq_u64(self.0, other.0));
        fn or(self: Self, other: Self) -> Self = Self(vorrq_u64(self.0, other.0));
        fn xor(self: Self, other: Self) -> Self = Self(veorq_u64(self.0, other.0));
        fn and_not(self: Self, other: Self) -> Self = Self(vbicq_u64(self.0, other.0));
        fn shl(self: Self, bits: u32) -> Self = Self(vshlq_u64(self.0, vdupq_n_s64(bits.into())));
        fn shr(self: Self, bits: u32) -> Self = Self(vshlq_u64(self.0, vdupq_n_s64(-i64::from(bits))));
        fn to_next_lane(self: Self) -> Self = Self(vextq_u64::<1>(vdupq_n_u64(0), self.0));
        fn to_previous_lane(self: Self) -> Self = Self(vextq_u64::<1>(self.0, vdupq_n_u64(0)));
        fn zip(self: Self, other: Self) -> [Self; 2] = [Self(vzip1q_u64(self.0, other.0)), Self(vzip2q_u64(self.0, other.0))];
        fn unzip(self: Self, other: Self) -> [Self; 2] = self.zip(other);
        fn columns(self: Self) -> u64 = vgetq_lane_u64::<0>(self.0) | vgetq_lane_u64::<1>(self.0);
    }
}
