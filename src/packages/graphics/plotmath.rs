//! Reads R values as labels, and R expressions as mathematics (`?plotmath`).

use crate::canvas::{Accent, Face, Label, Math, symbol_character};
use crate::eval::prelude::*;

/// Each element as a label; `None` for `NA`.
pub fn labels(r: &Interp, value: &Value) -> Result<Vec<Option<Label>>> {
    let formula = |expr: &Value| math(expr).map(|math| Some(Label::Math(math)));
    if value.type_of() == Type::Expression || value.is_list() && value.items().iter().any(Value::is_language) {
        return value.items().iter().map(formula).collect();
    }
    if value.is_language() {
        return Ok(vec![formula(value)?]);
    }
    let text = if value.is_object() || value.is_list() { &r.call("as.character", args![value])? } else { value };
    Ok(text.texts()?.iter().map(|text| text.get().map(Label::from)).collect())
}

const GREEK: &str = "\
    alpha beta chi delta epsilon phi gamma eta iota varphi kappa lambda mu nu omicron pi theta rho sigma tau upsilon \
    omega1 omega xi psi zeta";
const NAMED: &str = "\
    theta1 ϑ vartheta ϑ phi1 ϕ sigma1 ς varsigma ς Upsilon1 ϒ infinity ∞ partialdiff ∂ nabla ∇ degree ° minute ′ \
    second ″ aleph ℵ ldots … ... … cdots ⋅⋅⋅";
const RELATIONS: &str = "\
    == = != ≠ < < <= ≤ > > >= ≥ %~~% ≈ %=~% ≅ %==% ≡ %prop% ∝ %~% ∼ %subset% ⊂ %subseteq% ⊆ %notsubset% ⊄ %supset% ⊃ \
    %supseteq% ⊇ %in% ∈ %notin% ∉ %<->% ↔ %->% → %<-% ← %up% ↑ %down% ↓ %<=>% ⇔ %=>% ⇒ %<=% ⇐ %dblup% ⇑ %dbldown% ⇓";
const OPERATORS: &str = "+ + - - %+-% ± %/% ÷ %*% × %.% ⋅ ! ¬";
const LARGE: &str = "sum ∑ prod ∏ integral ∫ union ∪ intersect ∩";
const DELIMITERS: &str = "lceil ⌈ rceil ⌉ lfloor ⌊ rfloor ⌋ langle ⟨ rangle ⟩ || |";

/// Looks a key up in a list of keys and values in turn.
fn look_up(table: &'static str, key: &str) -> Option<&'static str> {
    table
        .split(' ')
        .step_by(2)
        .zip(table.split(' ').skip(1).step_by(2))
        .find(|(known, _)| *known == key)
        .map(|(_, value)| value)
}

fn name(name: &str) -> Math {
    // GREEK is in the order of the Latin letters that stand for them in the Symbol font.
    let greek = GREEK.split(' ').zip('a'..='z').find_map(|(greek, latin)| {
        let is_capital = name.starts_with(char::is_uppercase)
            && name.get(1..) == Some(&greek[1..])
            && name.eq_ignore_ascii_case(greek);
        (greek == name || is_capital)
            .then(|| symbol_character(if is_capital { latin.to_ascii_uppercase() } else { latin }))
    });
    look_up(NAMED, name)
        .map(str::to_owned)
        .or(greek.map(String::from))
        .map_or_else(|| Math::Word(name.into()), Math::Upright)
}

fn sign(text: &str) -> Math {
    Math::Upright(text.into())
}

fn listed(items: &[Math]) -> Math {
    Math::Row(items.iter().flat_map(|item| [sign(", "), item.clone()]).skip(1).collect())
}

fn word(expr: &Value) -> String {
    expr.as_symbol().map(Symbol::as_str).or(expr.as_str()).map_or_else(|| expr.deparsed(), str::to_owned)
}

fn math(expr: &Value) -> Result<Math> {
    check_stack()?;
    let Some(call) = expr.as_call() else {
        return Ok(match expr {
            Value::Symbol(symbol) => name(symbol.as_str()),
            _ if expr.is_missing() || expr.is_empty() => Math::Space(0.0),
            _ if expr.is_text() => Math::Word(expr.strings()[0].to_string()),
            _ if expr.is_numeric() => Math::Upright(crate::format::number(expr.reals()?[0], 7)),
            _ => Math::Word(expr.deparsed()),
        });
    };
    let parts = call.args.iter().map(|arg| math(&arg.value)).collect::<Result<Vec<_>>>()?;
    let function = call.name().unwrap_or("");
    let fence = |at: usize| {
        let written = word(&call.args[at].value);
        if written == "." {
            String::new()
        } else {
            look_up(DELIMITERS, &written).map_or(written.clone(), str::to_owned)
        }
    };
    Ok(match (function, &parts[..]) {
        ("group", [_, body, _]) => Math::Row(vec![sign(&fence(0)), body.clone(), sign(&fence(2))]),
        ("bgroup", [_, body, _]) => Math::Fenced(fence(0), body.clone().into(), fence(2)),
        ("symbol", [_]) => Math::Upright(word(&call.args[0].value).chars().map(symbol_character).collect()),
        _ => match operation(function, &parts).or_else(|| decoration(function, &parts)) {
            Some(math) => math,
            None => Math::Row(vec![math(&call.function)?, sign("("), listed(&parts), sign(")")]),
        },
    })
}

fn operation(function: &str, parts: &[Math]) -> Option<Math> {
    let part = |at: usize| parts.get(at).cloned().map(Box::new);
    let between = |middle: Math, ems: f64| match parts {
        [left, right] => Some(Math::Row(vec![left.clone(), Math::Space(ems), middle, Math::Space(ems), right.clone()])),
        [only] => Some(Math::Row(vec![middle, only.clone()])),
        _ => None,
    };
    Some(match (function, parts) {
        ("*" | "paste" | "{", _) => Math::Row(parts.to_vec()),
        ("list", _) => listed(parts),
        ("(", [body]) => Math::Row(vec![sign("("), body.clone(), sign(")")]),
        ("~", _) => between(sign(" "), 0.0)?,
        ("/" | ":", _) => between(sign(function), 0.05)?,
        ("^", [Math::Scripts { base, below, above: None }, _]) => {
            Math::Scripts { base: base.clone(), below: below.clone(), above: part(1) }
        }
        ("^", _) => Math::Scripts { base: part(0)?, below: None, above: part(1) },
        ("[", [_, indices @ ..]) => Math::Scripts { base: part(0)?, below: Some(listed(indices).into()), above: None },
        ("frac" | "over" | "atop", _) => Math::Fraction { top: part(0)?, bottom: part(1)?, ruled: function != "atop" },
        ("sqrt" | "root", _) => Math::Root { body: part(0)?, order: part(1) },
        ("abs", [_]) => Math::Fenced("|".into(), part(0)?, "|".into()),
        _ if look_up(LARGE, function).is_some()
            || ["lim", "liminf", "limsup", "inf", "sup", "min", "max"].contains(&function) =>
        {
            let base =
                look_up(LARGE, function).map_or_else(|| sign(function), |large| Math::Scaled(1.25, sign(large).into()));
            Math::Row(vec![
                Math::Limits { base: base.into(), below: part(1), above: part(2) },
                Math::Space(0.17),
                *part(0)?,
            ])
        }
        _ => match look_up(RELATIONS, function) {
            Some(relation) => between(sign(relation), 0.28)?,
            None => between(sign(look_up(OPERATORS, function)?), 0.2)?,
        },
    })
}

fn decoration(function: &str, parts: &[Math]) -> Option<Math> {
    let body = Box::new(parts.first()?.clone());
    Some(match function {
        "hat" => Math::Accented(Accent::Hat, body),
        "widehat" => Math::Accented(Accent::WideHat, body),
        "tilde" => Math::Accented(Accent::Tilde, body),
        "widetilde" => Math::Accented(Accent::WideTilde, body),
        "bar" => Math::Accented(Accent::Bar, body),
        "dot" => Math::Accented(Accent::Dot, body),
        "ring" => Math::Accented(Accent::Ring, body),
        "underline" => Math::Accented(Accent::Underline, body),
        "plain" => Math::Faced(Face::numbered(1), body),
        "bold" => Math::Faced(Face::numbered(2), body),
        "italic" | "math" => Math::Faced(Face::numbered(3), body),
        "bolditalic" => Math::Faced(Face::numbered(4), body),
        "displaystyle" | "textstyle" => *body,
        "scriptstyle" => Math::Scaled(0.7, body),
        "scriptscriptstyle" => Math::Scaled(0.5, body),
        "phantom" => Math::Phantom(body),
        _ => return None,
    })
}
