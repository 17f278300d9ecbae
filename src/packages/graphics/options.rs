//! The arguments of a plotting call, as they are handed down from one drawing function to the next.

use super::parameters::{PER_ITEM, is_inline};
use crate::eval::prelude::*;
use crate::packages::grdevices::positions;

/// Arguments of `plot.default` and of shapes, which any plotting function may be handed in `...`.
const HANDED_DOWN: &str = "\
    type xlim ylim log main sub xlab ylab axes frame.plot panel.first panel.last asp xgap.axis ygap.axis border \
    density angle add line outer";

/// The user's arguments, over a function's own defaults.
///
/// `Options::dots(args).or("xlab", "Fitted").or("pch", 20).call(r, "plot", args![x, y])`
#[derive(Clone, Default)]
pub struct Options(Vec<Arg>);

impl Options {
    /// What the caller gave in `...`.
    pub fn dots(args: &Args) -> Options {
        Options(args.dots().to_vec())
    }

    /// Everything that the caller gave.
    pub fn all(args: &Args) -> Options {
        args.supplied().into()
    }

    /// Everything that the caller gave, for a function that draws: it warns of names in `...` that mean nothing.
    pub(super) fn checked(args: &Args) -> Options {
        let mut options = Options::all(args);
        let first_dot = options.0.len() - args.dots().len();
        for arg in &mut options.0[first_dot..] {
            let name = arg.label();
            if name.is_empty() || is_inline(name) || HANDED_DOWN.split(' ').any(|known| known == name) {
                continue;
            }
            // As formal parameters further down in R, these may be abbreviated: `lw = 2`.
            match PER_ITEM.into_iter().filter(|known| known.starts_with(name)).collect::<Vec<_>>()[..] {
                [known] => arg.name = Some(known.into()),
                _ => warn(format!("\"{name}\" is not a graphical parameter")),
            }
        }
        options.warn_of("vfont oldstyle cex.fact tol.ylab");
        options
    }

    /// Warns of each listed argument that was given. They are cosmetic ones that R honours and yhat does not.
    pub(super) fn warn_of(&self, names: &str) {
        for name in names.split(' ').filter(|name| self.get(name).is_some()) {
            warn(format!("'{name}' has no effect in yhat"));
        }
    }

    /// Sets a value, whatever the user gave.
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Options {
        self.0.retain(|arg| arg.label() != name);
        self.0.push(Arg::named(name, value));
        self
    }

    /// Sets a value unless the user gave one.
    pub fn or(self, name: &str, value: impl Into<Value>) -> Options {
        if self.get(name).is_some() { self } else { self.with(name, value) }
    }

    /// As [`Options::or`], but a `NULL` from the user stands: `main = NULL` asks for no title.
    pub fn unless_given(self, name: &str, value: impl Into<Value>) -> Options {
        if self.iter().any(|arg| arg.label() == name) { self } else { self.with(name, value) }
    }

    /// Without the arguments in a list of names separated by spaces.
    pub fn without(&self, names: &str) -> Options {
        self.filtered(&|name| !names.split(' ').any(|listed| listed == name))
    }

    /// Only the graphical parameters that hold for a whole call, such as `las`, and the arguments listed.
    pub fn parameters_and(&self, names: &str) -> Options {
        self.filtered(&|name| is_inline(name) || !name.is_empty() && names.split(' ').any(|listed| listed == name))
    }

    fn filtered(&self, keep: &dyn Fn(&str) -> bool) -> Options {
        Options(self.0.iter().filter(|arg| keep(arg.label())).cloned().collect())
    }

    /// Calls a builtin with these options after its `leading` arguments.
    pub fn call(&self, r: &Interp, function: &str, leading: impl IntoIterator<Item = Arg>) -> Result {
        r.call(function, leading.into_iter().chain(self.iter().cloned()).collect::<Vec<_>>())
    }

    /// The same for a function value, such as a user's panel function.
    pub fn apply(&self, r: &Interp, function: &Value, leading: impl IntoIterator<Item = Arg>) -> Result {
        r.apply(function, leading.into_iter().chain(self.iter().cloned()).collect::<Vec<_>>())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arg> {
        self.0.iter()
    }

    /// An argument, unless it is absent or `NULL`.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.iter().find(|arg| arg.label() == name)?.value.non_null().filter(|value| !value.is_missing())
    }

    /// The first number of an argument; the default if that is absent or `NA`.
    pub fn real(&self, name: &str, default: f64) -> f64 {
        let first = self.get(name).and_then(|value| value.reals().ok()?.first().copied());
        first.filter(|number| !number.is_nan()).unwrap_or(default)
    }

    pub fn flag(&self, name: &str, default: bool) -> bool {
        self.get(name).and_then(Value::as_flag).unwrap_or(default)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.strings().first()?.get()
    }

    /// The numbers of an argument; none if it is absent.
    pub fn reals(&self, name: &str) -> Result<Vec<f64>> {
        self.get(name).map_or(Ok(Vec::new()), positions)
    }

    /// The element of an argument that falls to item `at` when it is recycled.
    pub fn item(&self, name: &str, at: usize) -> Option<Value> {
        self.get(name).filter(|value| !value.is_empty()).map(|value| value.element(at % value.len()))
    }

    /// With each of the listed arguments cut down to its [`Options::item`].
    pub fn for_item(&self, names: &str, at: usize) -> Options {
        names.split(' ').fold(self.clone(), |options, name| match self.item(name, at) {
            Some(item) => options.with(name, item),
            None => options,
        })
    }
}

impl From<Vec<Arg>> for Options {
    fn from(args: Vec<Arg>) -> Options {
        Options(args)
    }
}
