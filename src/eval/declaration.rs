//! How a builtin is declared: once, beside its body. The linker gathers the declarations into one slice.

use super::shortcut::Shortcut;
use super::{Args, Interp};
use crate::value::{Result, Type, Value, bail};

pub type Body = fn(&Interp, &mut Args) -> Result;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Visibility {
    Visible,
    Invisible,
    /// As the code that the body evaluated last left it.
    Transparent,
}

#[derive(Clone, Copy)]
pub(super) enum Definition {
    Function(Body),
    Constant(fn() -> Value),
}

/// Lists of names are separated by spaces.
#[derive(Clone, Copy)]
pub struct Declaration {
    pub name: &'static str,
    pub formals: &'static str,
    pub summary: &'static str,
    pub example: &'static str,
    pub(super) definition: Definition,
    pub(super) aliases: &'static str,
    pub(super) lazy: &'static str,
    pub(super) lacking: &'static str,
    pub(super) group: Option<&'static str>,
    pub(super) is_generic: bool,
    pub(super) is_in_place: bool,
    pub(super) visibility: Visibility,
    pub(super) shortcut: Option<Shortcut>,
}

/// A function with these R formals, such as `"x, na.rm = FALSE"`.
pub const fn builtin(name: &'static str, formals: &'static str, body: Body) -> Declaration {
    Declaration {
        name,
        formals,
        summary: "",
        example: "",
        definition: Definition::Function(body),
        aliases: "",
        lazy: "",
        lacking: "",
        group: None,
        is_generic: false,
        is_in_place: false,
        visibility: Visibility::Visible,
        shortcut: None,
    }
}

/// A value such as `pi`, made when it is first used.
pub const fn constant(name: &'static str, make: fn() -> Value) -> Declaration {
    Declaration { definition: Definition::Constant(make), ..builtin(name, "", no_method) }
}

/// The body of a generic that has no default method.
pub fn no_method(_: &Interp, args: &mut Args) -> Result {
    match args.first() {
        Some(object) => Err(super::dispatch::no_applicable_method(args.name(), object)),
        None => bail!("'{}' needs an argument", args.name()),
    }
}

impl Declaration {
    /// One line on what it does, and R code that shows it.
    pub const fn help(self, summary: &'static str, example: &'static str) -> Self {
        Self { summary, example, ..self }
    }

    /// Other names for the same body.
    pub const fn also(self, aliases: &'static str) -> Self {
        Self { aliases, ..self }
    }

    /// Dispatches on its first argument; the body is the default method.
    pub const fn generic(self) -> Self {
        Self { is_generic: true, ..self }
    }

    /// A member of a group generic such as `Math`.
    pub const fn group(self, group: &'static str) -> Self {
        Self { group: Some(group), ..self.generic() }
    }

    /// Parameters whose arguments are not evaluated before the body runs.
    pub const fn lazy(self, lazy: &'static str) -> Self {
        Self { lazy, ..self }
    }

    /// Parameters that R honours and yhat does not.
    pub const fn lacks(self, lacking: &'static str) -> Self {
        Self { lacking, ..self }
    }

    pub const fn invisible(self) -> Self {
        Self { visibility: Visibility::Invisible, ..self }
    }

    pub const fn transparent(self) -> Self {
        Self { visibility: Visibility::Transparent, ..self }
    }

    /// The double that the body gives for one plain number. A `NaN` sends the call to the body after all.
    pub const fn scalar(self, on_scalar: fn(f64) -> f64) -> Self {
        Self { shortcut: Some(Shortcut::Map(on_scalar, Type::Logical)), ..self }
    }

    /// As [`Declaration::scalar`], for a body that treats integers otherwise.
    pub const fn scalar_double(self, on_scalar: fn(f64) -> f64) -> Self {
        Self { shortcut: Some(Shortcut::Map(on_scalar, Type::Real)), ..self }
    }

    /// What the body gives for one plain vector of doubles that is not empty. A `NaN` sends the call to the body.
    pub const fn summary(self, summarise: fn(&[f64]) -> f64) -> Self {
        Self { shortcut: Some(Shortcut::Summary(summarise)), ..self }
    }

    /// As [`Declaration::summary`], for a body that picks one of the numbers, and takes them as two arguments too.
    pub const fn choice(self, choose: fn(&[f64]) -> f64) -> Self {
        Self { shortcut: Some(Shortcut::Choice(choose)), ..self }
    }

    /// The count that the body gives for a value without methods. `None` sends the call to the body after all.
    pub const fn count(self, count: fn(&Value) -> Option<usize>) -> Self {
        Self { shortcut: Some(Shortcut::Count(count)), ..self }
    }

    /// A replacement function that leaves its first argument in place and unchanged when it fails.
    pub const fn in_place(self) -> Self {
        Self { is_in_place: true, ..self }
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(self.name).chain(self.aliases.split_ascii_whitespace())
    }

    /// The parameters that stop a call.
    pub fn lacking(&self) -> impl Iterator<Item = &'static str> + use<> {
        listed(self.lacking)
    }

    pub fn is_generic(&self) -> bool {
        self.is_generic
    }

    pub fn is_function(&self) -> bool {
        matches!(self.definition, Definition::Function(_))
    }
}

pub(super) fn listed(names: &'static str) -> impl Iterator<Item = &'static str> {
    names.split([' ', ',']).filter(|name| !name.is_empty())
}

/// The declarations of one `declare!`, and the module that tells their package.
pub struct Declarations {
    pub module: &'static str,
    pub each: &'static [Declaration],
}

#[linkme::distributed_slice]
pub static DECLARATIONS: [Declarations];

macro_rules! declare {
    ($($declaration:expr),+ $(,)?) => {
        const _: () = {
            #[linkme::distributed_slice($crate::eval::DECLARATIONS)]
            static THESE: $crate::eval::Declarations =
                $crate::eval::Declarations { module: module_path!(), each: &[$($declaration),+] };
        };
    };
}
pub(crate) use declare;

/// `args![x, "digits" => 3]` is a `Vec<Arg>`.
macro_rules! args {
    (@one $name:expr => $value:expr) => { $crate::value::Arg::named($name, $value) };
    (@one $value:expr) => { $crate::value::Arg::new($value) };
    () => { Vec::<$crate::value::Arg>::new() };
    ($($first:expr $(=> $second:expr)?),+ $(,)?) => {
        Vec::from([$($crate::eval::args!(@one $first $(=> $second)?)),+])
    };
}
pub(crate) use args;
