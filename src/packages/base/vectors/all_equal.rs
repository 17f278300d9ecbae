//! `all.equal`: equality up to rounding, or a list of the differences.

use crate::eval::prelude::*;
use crate::numeric::summation::Sum;

const FORMALS: &str = "target, current, tolerance = sqrt(.Machine$double.eps), scale = NULL, countEQ = FALSE, ..., \
                       check.attributes = TRUE, check.names = TRUE, check.class = TRUE, use.names = TRUE";

declare!(
    builtin("all.equal", FORMALS, all_equal)
        .also("all.equal.numeric all.equal.character all.equal.list")
        .generic()
        .help("TRUE if two objects are equal up to rounding, else the differences.", "all.equal(1, 1.1)")
);
fn all_equal(r: &Interp, args: &mut Args) -> Result {
    if args.given("tolerance").is_some_and(|tolerance| !tolerance.is_numeric()) {
        bail!("'tolerance' should be numeric");
    }
    let comparison = Comparison {
        r,
        tolerance: if args.has("tolerance") { args.real("tolerance")? } else { f64::EPSILON.sqrt() },
        scale: args
            .optional("scale")?
            .map(|scale| scale.clone().into_reals())
            .transpose()?
            .filter(|scale| !scale.is_empty()),
        count_equal: args.flag("countEQ")?,
        check_attributes: args.flag("check.attributes")?,
        check_names: args.flag("check.names")?,
        check_class: args.flag("check.class")?,
        use_names: args.flag("use.names")?,
    };
    let differences = comparison.values(args.value("target")?, args.value("current")?)?;
    Ok(if differences.is_empty() { true.into() } else { differences.into() })
}

struct Comparison<'a> {
    r: &'a Interp,
    tolerance: f64,
    scale: Option<Vec<f64>>,
    count_equal: bool,
    check_attributes: bool,
    check_names: bool,
    check_class: bool,
    use_names: bool,
}

type Differences = Result<Vec<String>>;

impl Comparison<'_> {
    fn values(&self, target: &Value, current: &Value) -> Differences {
        check_stack()?;
        if target.is_null() && !current.is_null() {
            return Ok(vec![format!("target is NULL, current is {}", data_class(current))]);
        } else if target.is_factor() && !current.is_factor() {
            return Ok(vec!["'current' is not a factor".into()]);
        } else if let Some(env) = target.as_env() {
            return match current.as_env() {
                Some(other) if other.address() == env.address() => Ok(Vec::new()),
                Some(_) => self.values(&self.variables(target)?, &self.variables(current)?),
                None => Ok(vec!["'current' is not an environment".into()]),
            };
        } else if target.is_language() || target.is_function() {
            return Ok(code(target, current));
        }
        let mut found = if self.check_attributes { self.attributes(target, current)? } else { Vec::new() };
        let (kind, other_kind) = (data_class(target), data_class(current));
        if target.is_list() {
            found.extend(self.lists(target, current)?);
        } else if kind != other_kind && (self.check_class || target.type_of().mode() != current.type_of().mode()) {
            found.push(format!("target is {kind}, current is {other_kind}"));
        } else if target.is_text() || target.is_factor() {
            found.extend(elements(&target.texts()?, &current.texts()?, "string", "string compare"));
        } else if target.is_numeric() || target.type_of() == Type::Complex {
            found.extend(self.numbers(target, current)?);
        } else {
            found.extend(elements(&target.texts()?, &current.texts()?, "element", "comparison"));
        }
        Ok(found)
    }

    fn variables(&self, env: &Value) -> Result {
        self.r.call("as.list", args![env, "all.names" => true, "sorted" => true])
    }

    fn attributes(&self, target: &Value, current: &Value) -> Differences {
        let mut found = Vec::new();
        let (mode, other_mode) = (target.type_of().mode(), current.type_of().mode());
        if mode != other_mode {
            found.push(format!("Modes: {mode}, {other_mode}"));
        }
        if target.len() != current.len()
            && data_class(target) != data_class(current)
            && (!target.is_list() || current.is_null())
        {
            found.push(format!("Lengths: {}, {}", target.len(), current.len()));
        }
        match (target.names(), current.names()) {
            _ if !self.check_names => {}
            (Some(names), Some(others)) => {
                let common = names.len().min(others.len());
                let mismatch = elements(&names[..common], &others[..common], "string", "string compare");
                found.extend(mismatch.iter().map(|line| format!("Names: {line}")));
            }
            (Some(_), None) => found.push("names for target but not for current".into()),
            (None, Some(_)) => found.push("names for current but not for target".into()),
            (None, None) => {}
        }
        let (own, others) = (other_attributes(target), other_attributes(current));
        if !own.is_null() || !others.is_null() {
            found.extend(self.values(&own, &others)?.iter().map(|line| format!("Attributes: < {line} >")));
        }
        Ok(found)
    }

    fn lists(&self, target: &Value, current: &Value) -> Differences {
        if !current.type_of().is_vector() {
            return Ok(vec!["current is not list-like".into()]);
        }
        let current = &current.coerce(Type::List)?;
        let mut found = Vec::new();
        if target.len() != current.len() {
            found.push(format!("Length mismatch: comparison on first {} components", target.len().min(current.len())));
        }
        for (at, ((name, item), (other_name, other))) in target.named_items().zip(current.named_items()).enumerate() {
            let named = self.use_names && target.names().and(current.names()).is_some() && name == other_name;
            let label = if named { format!("\u{201c}{name}\u{201d}") } else { (at + 1).to_string() };
            found.extend(self.values(item, other)?.iter().map(|line| format!("Component {label}: {line}")));
        }
        Ok(found)
    }

    fn numbers(&self, target: &Value, current: &Value) -> Differences {
        let complex = target.type_of() == Type::Complex;
        if target.len() != current.len() {
            let kind = if complex { "Complex" } else { "Numeric" };
            return Ok(vec![format!("{kind}: lengths ({}, {}) differ", target.len(), current.len())]);
        }
        let (target, current) = (target.complexes()?, current.complexes()?);
        if let Some(mismatch) = missing_mismatch(&target, &current) {
            return Ok(vec![mismatch]);
        }
        let mut counted: Vec<usize> = (0..target.len()).filter(|&at| !target[at].is_na()).collect();
        if counted.iter().all(|&at| target[at] == current[at]) {
            return Ok(Vec::new());
        }
        counted.retain(|&at| self.count_equal || target[at] != current[at]);
        let mean = |term: &dyn Fn(usize) -> f64| {
            counted.iter().map(|&at| term(at)).collect::<Sum>().divided_by(counted.len() as f64)
        };
        let gap = |at: usize| if target[at] == current[at] { 0.0 } else { (target[at] - current[at]).norm() };
        let (kind, difference) = match (&self.scale, mean(&|at| target[at].norm())) {
            (Some(scale), _) if scale.iter().all(|scale| (scale - 1.0).abs() < 1e-7) => ("absolute", mean(&gap)),
            (Some(scale), _) => ("scaled", mean(&|at| gap(at) / scale[at % scale.len()])),
            (None, size) if size.is_finite() && size > self.tolerance => ("relative", mean(&gap) / size),
            (None, _) => ("absolute", mean(&gap)),
        };
        if difference <= self.tolerance {
            return Ok(Vec::new());
        }
        let shown = self.r.call("format", args![difference])?;
        Ok(vec![format!(
            "Mean {kind}{} difference: {}",
            if complex { " Mod" } else { "" },
            shown.as_str().unwrap_or("NA")
        )])
    }
}

/// The first class, where integers and doubles are both "numeric".
fn data_class(x: &Value) -> Text {
    if x.is_object() || x.attr("dim").is_some() { x.class().swap_remove(0) } else { x.type_of().mode().into() }
}

/// The attributes other than names, as a list in alphabetical order.
fn other_attributes(x: &Value) -> Value {
    let mut attributes: Vec<_> = x.attributes().iter().filter(|(name, _)| *name != "names").collect();
    attributes.sort_by(|a, b| crate::value::collate(a.0, b.0));
    let any = !attributes.is_empty();
    any.then(|| attributes.into_iter().map(|(name, value)| (name, value.clone())).collect::<Record>()).into()
}

fn missing_mismatch<T: Element>(target: &[T], current: &[T]) -> Option<String> {
    let count = |side: &[T]| side.iter().filter(|item| item.is_na()).count();
    let differs = target.iter().zip(current).any(|(a, b)| a.is_na() != b.is_na());
    differs.then(|| format!("'is.NA' value mismatch: {} in current {} in target", count(current), count(target)))
}

fn elements(target: &[Text], current: &[Text], noun: &str, comparison: &str) -> Vec<String> {
    let (mut found, common) = (Vec::new(), target.len().min(current.len()));
    if target.len() != current.len() {
        let unit = if noun == "string" { "" } else { " components" };
        found.push(format!(
            "Lengths ({}, {}) differ ({comparison} on first {common}{unit})",
            target.len(),
            current.len()
        ));
    }
    let count = target.iter().zip(current).filter(|(a, b)| a != b).count();
    let mismatches = || format!("{count} {noun} mismatch{}", if count == 1 { "" } else { "es" });
    found.extend(missing_mismatch(&target[..common], &current[..common]).or_else(|| (count > 0).then(mismatches)));
    found
}

fn code(target: &Value, current: &Value) -> Vec<String> {
    let (mut found, text, other) = (Vec::new(), target.deparsed(), current.deparsed());
    let (mode, other_mode) = (target.type_of().mode(), current.type_of().mode());
    if target.inherits("formula") {
        return Vec::from_iter((text != other).then(|| "formulas differ in contents".into()));
    } else if mode != other_mode {
        found.push(format!("Modes of target, current: {mode}, {other_mode}"));
    }
    if text != other {
        found.push(match (other.starts_with(&text), text.starts_with(&other)) {
            (true, _) => "target is a subset of current".into(),
            (_, true) => "current is a subset of target".into(),
            _ => "target, current do not match when deparsed".into(),
        });
    }
    found
}
