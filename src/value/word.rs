//! Keeping values in registers. One that goes through memory is read back in wider pieces than it was just written in,
//! and the processor then waits as long as a whole operator takes.

/// A double or an integer in a machine word. With a word in every variant, a `Value` is passed as two registers.
#[derive(Clone, Copy)]
pub struct Word(u64);

impl Word {
    #[inline(always)]
    pub const fn of_real(x: f64) -> Word {
        Word(x.to_bits())
    }

    #[inline(always)]
    pub const fn of_whole(x: i32) -> Word {
        Word(x as u32 as u64)
    }

    #[inline(always)]
    pub fn real(self) -> f64 {
        f64::from_bits(self.0)
    }

    #[inline(always)]
    pub fn whole(self) -> i32 {
        self.0 as i32
    }

    #[inline(always)]
    pub(super) fn as_reals(&self) -> &[f64] {
        std::slice::from_ref(bytemuck::cast_ref(&self.0))
    }

    #[inline(always)]
    pub(super) fn as_wholes(&self) -> &[i32] {
        let halves: &[i32; 2] = bytemuck::cast_ref(&self.0);
        std::slice::from_ref(&halves[usize::from(cfg!(target_endian = "big"))])
    }
}

/// The vector, known to have room for one more item, so that `push` builds that item in its place.
#[inline(always)]
pub fn with_room<T>(items: &mut Vec<T>) -> &mut Vec<T> {
    while items.len() == items.capacity() {
        items.reserve(1);
    }
    items
}
