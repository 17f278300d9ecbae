//! The Mersenne Twister (Matsumoto and Nishimura 1998) with R's seeding, and the uniforms and normals made from it.
//!
//! The generator is written out because `.Random.seed` exposes its state, which library generators keep private.

use std::convert::Infallible;
use std::f64::consts::TAU;

use rayon::prelude::*;

use super::counts::Envelope;
use crate::numeric::distributions::{normal_quantile, normal_quantiles};

const WORDS: usize = 624;
const SHIFT: usize = 397;
/// The code of the Mersenne Twister in the first element of `.Random.seed`.
const TWISTER_CODE: i32 = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum NormalKind {
    BoxMuller = 2,
    #[default]
    Inversion = 4,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum SampleKind {
    /// Slightly non-uniform; R's only method before 3.6.
    Rounding = 0,
    #[default]
    Rejection = 1,
}

#[derive(Clone, Debug)]
pub struct Stream {
    state: [u32; WORDS],
    /// The state's words after tempering, which is cheaper in bulk.
    output: [u32; WORDS],
    position: usize,
    /// The second of a pair of Box-Muller normals.
    spare_normal: Option<f64>,
    /// That of the latest binomial, which the next is likely to share.
    pub(super) envelope: Option<Envelope>,
    /// The parameters of the latest count drawn by inversion, and its masses from zero as far as they were needed.
    pub(super) masses: ((f64, f64), Vec<f64>),
    pub normal_kind: NormalKind,
    pub sample_kind: SampleKind,
}

impl Stream {
    /// The length of what [`Self::save`] gives.
    pub const SAVED_LENGTH: usize = WORDS + 2;

    /// The stream after `set.seed(seed)`.
    pub fn seeded(seed: i32) -> Self {
        let congruential =
            std::iter::successors(Some(seed as u32), |word| Some(word.wrapping_mul(69069).wrapping_add(1)));
        let mut state = [0; WORDS];
        state.iter_mut().zip(congruential.skip(52)).for_each(|(slot, word)| *slot = word);
        Self::with_state(state, WORDS)
    }

    fn with_state(state: [u32; WORDS], position: usize) -> Self {
        let (normal_kind, sample_kind) = Default::default();
        Self {
            state,
            output: state.map(temper),
            position,
            spare_normal: None,
            envelope: None,
            masses: Default::default(),
            normal_kind,
            sample_kind,
        }
    }

    /// Starts afresh from a seed, keeping the kinds.
    pub fn reseed(&mut self, seed: i32) {
        *self = Self { normal_kind: self.normal_kind, sample_kind: self.sample_kind, ..Self::seeded(seed) };
    }

    /// The state in the layout of `.Random.seed`.
    pub fn save(&self) -> Vec<i32> {
        let kinds = TWISTER_CODE + 100 * self.normal_kind as i32 + 10_000 * self.sample_kind as i32;
        [kinds, self.position as i32].into_iter().chain(self.state.iter().map(|&word| word as i32)).collect()
    }

    /// The inverse of [`Self::save`]; `None` for anything that it can't have written.
    pub fn restore(saved: &[i32]) -> Option<Self> {
        let (&[kinds, position], words) = saved.split_first_chunk()?;
        let state = <[i32; WORDS]>::try_from(words).ok()?.map(|word| word as u32);
        let normal_kind = [NormalKind::BoxMuller, NormalKind::Inversion]
            .into_iter()
            .find(|&kind| kind as i32 == kinds / 100 % 100)?;
        let sample_kind =
            [SampleKind::Rounding, SampleKind::Rejection].into_iter().find(|&kind| kind as i32 == kinds / 10_000)?;
        let position = usize::try_from(position).ok().filter(|&position| position <= WORDS)?;
        let usable = kinds % 100 == TWISTER_CODE && state[1..].iter().any(|&word| word != 0);
        usable.then(|| Self { normal_kind, sample_kind, ..Self::with_state(state, position) })
    }

    #[inline(never)]
    fn twist(&mut self) {
        let mix = |high: u32, low: u32, far: u32| {
            let joined = (high & 0x8000_0000) | (low & 0x7fff_ffff);
            far ^ (joined >> 1) ^ ((joined & 1).wrapping_neg() & 0x9908_b0df)
        };
        let state = &mut self.state;
        for i in 0..WORDS - SHIFT {
            state[i] = mix(state[i], state[i + 1], state[i + SHIFT]);
        }
        for i in WORDS - SHIFT..WORDS - 1 {
            state[i] = mix(state[i], state[i + 1], state[i + SHIFT - WORDS]);
        }
        state[WORDS - 1] = mix(state[WORDS - 1], state[0], state[SHIFT - 1]);
        self.output.iter_mut().zip(&self.state).for_each(|(output, &word)| *output = temper(word));
        self.position = 0;
    }

    #[inline]
    pub(super) fn word(&mut self) -> u32 {
        if self.position >= WORDS {
            self.twist();
        }
        self.position += 1;
        self.output[self.position - 1]
    }

    /// Uniform strictly between zero and one.
    #[inline]
    pub fn uniform(&mut self) -> f64 {
        let word = self.word();
        if word == 0 { 0.5 / f64::from(u32::MAX) } else { f64::from(word) / 4_294_967_296.0 }
    }

    /// Two uniforms joined, because 32 bits would cut off the tails of the normal.
    #[inline]
    fn fine_uniform(&mut self) -> f64 {
        const LEADING: f64 = (1 << 27) as f64;
        (f64::from(self.word() >> 5) + self.uniform()) / LEADING
    }

    /// Standard normal.
    pub fn normal(&mut self) -> f64 {
        if self.normal_kind == NormalKind::Inversion {
            return normal_quantile(self.fine_uniform());
        }
        self.spare_normal.take().unwrap_or_else(|| {
            let angle = TAU * self.uniform();
            let radius = (-2.0 * self.uniform().ln()).sqrt();
            self.spare_normal = Some(radius * angle.sin());
            radius * angle.cos()
        })
    }

    /// The next `count` values of [`Self::normal`], faster.
    pub fn normals(&mut self, count: usize) -> Vec<f64> {
        if self.normal_kind != NormalKind::Inversion {
            return (0..count).map(|_| self.normal()).collect();
        }
        const PIECE: usize = 1 << 13;
        let mut uniforms = |count: usize| Vec::from_iter((0..count).map(|_| self.fine_uniform()));
        if count < 8 * PIECE {
            let mut values = uniforms(count);
            normal_quantiles(&mut values);
            return values;
        }
        // The threads take turns at the stream, and invert their pieces side by side.
        let mut values = vec![0.0; count];
        let pieces = values.chunks_mut(PIECE).map(|piece| (uniforms(piece.len()), piece));
        pieces.par_bridge().for_each(|(mut drawn, piece)| {
            normal_quantiles(&mut drawn);
            piece.copy_from_slice(&drawn);
        });
        values
    }
}

fn temper(mut word: u32) -> u32 {
    word ^= word >> 11;
    word ^= (word << 7) & 0x9d2c_5680;
    word ^= (word << 15) & 0xefc6_0000;
    word ^ (word >> 18)
}

/// Lets the samplers of `rand_distr` draw from the same stream.
impl rand::TryRng for Stream {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(self.word())
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(u64::from(self.word()) << 32 | u64::from(self.word()))
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.fill_with(|| self.word() as u8);
        Ok(())
    }
}
