//! The evaluator: compiled code, calls, promises, S3 dispatch and conditions, and the way builtins are declared.

mod accessors;
mod arguments;
mod assignment;
mod builtin_call;
mod call;
mod compile;
mod conditions;
mod declaration;
mod dispatch;
mod execute;
mod frames;
mod indexing;
mod interp;
mod kernel;
mod lookup;
mod loops;
mod matching;
mod node;
mod operators;
mod output;
mod registry;
mod scalar;
mod shortcut;
mod signature;
mod suggest;
mod unboxed;

pub use accessors::abbreviated;
pub use arguments::Args;
pub use conditions::{Handler, Warning, simple_condition};
pub use declaration::{Body, DECLARATIONS, Declaration, Declarations, builtin, constant, no_method};
pub(crate) use declaration::{args, declare};
pub use frames::Frame;
pub use interp::Interp;
pub use matching::match_call;
pub use operators::{Operator, range};
pub use output::Host;
pub(crate) use output::{out, outln};
pub use registry::{Entry, Library, Package};
pub use signature::Signature;
pub use suggest::{did_you_mean, nearest};

/// What a file of builtins needs.
pub mod prelude {
    pub use super::{Args, Declaration, Interp, builtin, constant, no_method};
    pub(crate) use super::{args, declare, out, outln};
    pub(crate) use crate::value::bail;
    pub use crate::value::{
        Arg, Attributes, Call, Complex, Data, Element, Env, Error, NA_INTEGER, NA_LOGICAL, NA_REAL, Positions, Record,
        Result, Symbol, Tagged, Text, Type, Value, View, check_length, check_stack, warn,
    };
}
