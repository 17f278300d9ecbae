//! R's serialisation format, as in `.rds` and `.RData` files: see "Serialization Formats" in *R Internals*.
//!
//! Each item starts with a word that holds its kind and flags. Symbols and environments are written once, and
//! referred to by number after that.

mod byte_code;
mod input;
mod read;
#[cfg(test)]
mod tests;
mod write;

pub use read::{FindBuiltin, read_value, read_workspace};
pub use write::{Version, write_value, write_workspace};

/// The low byte of an item's first word.
mod kind {
    pub const SYMBOL: i32 = 1;
    pub const PAIRLIST: i32 = 2;
    pub const CLOSURE: i32 = 3;
    pub const ENVIRONMENT: i32 = 4;
    pub const PROMISE: i32 = 5;
    pub const CALL: i32 = 6;
    pub const SPECIAL: i32 = 7;
    pub const BUILTIN: i32 = 8;
    pub const STRING: i32 = 9;
    pub const LOGICAL: i32 = 10;
    pub const INTEGER: i32 = 13;
    pub const REAL: i32 = 14;
    pub const COMPLEX: i32 = 15;
    pub const TEXT: i32 = 16;
    pub const DOTS: i32 = 17;
    pub const LIST: i32 = 19;
    pub const EXPRESSION: i32 = 20;
    pub const BYTE_CODE: i32 = 21;
    pub const POINTER: i32 = 22;
    pub const WEAK_REFERENCE: i32 = 23;
    pub const RAW: i32 = 24;
    pub const S4: i32 = 25;
    pub const COMPACT: i32 = 238;
    pub const PAIRLIST_WITH_ATTRIBUTES: i32 = 239;
    pub const CALL_WITH_ATTRIBUTES: i32 = 240;
    pub const BASE_ENV: i32 = 241;
    pub const EMPTY_ENV: i32 = 242;
    pub const SHARED_CODE_USE: i32 = 243;
    pub const SHARED_CODE: i32 = 244;
    pub const PACKAGE: i32 = 248;
    pub const NAMESPACE: i32 = 249;
    pub const BASE_NAMESPACE: i32 = 250;
    pub const MISSING: i32 = 251;
    pub const UNBOUND: i32 = 252;
    pub const GLOBAL_ENV: i32 = 253;
    pub const NULL: i32 = 254;
    pub const REFERENCE: i32 = 255;
}

/// The other bits of that word.
mod flag {
    pub const OBJECT: i32 = 1 << 8;
    pub const ATTRIBUTES: i32 = 1 << 9;
    pub const TAG: i32 = 1 << 10;
    pub const LATIN1: i32 = 1 << 14;
    pub const UTF8: i32 = 1 << 15;
    pub const ASCII: i32 = 1 << 18;
}
