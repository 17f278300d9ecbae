//! Deparsing calls: operators with the brackets that their precedence demands, and control flow.

use super::Writer;
use super::data::as_range;
use crate::format::backquoted;
use crate::format::primitives::is_primitive;
use crate::syntax::{Associativity, Operator, binary_operator, unary_operator};
use crate::value::{Call, Result, Tagged, Value, View, check_stack};

/// The precedence of indexing and calling, which is that of `$`.
const POSTFIX: u8 = 16;

/// The syntax in which a call is written.
enum Form<'a> {
    Binary(&'static str, Operator, &'a Value, &'a Value),
    Unary(&'static str, Operator, &'a Value),
    Index(&'static str, &'a Value, &'a [Tagged]),
    Group(&'a Value),
    Block,
    If(&'a Value, &'a Value, Option<&'a Value>),
    For(&'a Value, &'a Value, &'a Value),
    While(&'a Value, &'a Value),
    Repeat(&'a Value),
    Function(&'a Value, &'a Value),
    Keyword(&'static str),
    Plain,
}

impl<'a> Form<'a> {
    fn of(call: &'a Call) -> Form<'a> {
        let Some(name) = call.name() else { return Form::Plain };
        let is_name = |x: &Value| x.as_symbol().is_some() || x.is_text() && x.len() == 1;
        match (name, &call.args[..]) {
            ("[" | "[[", [x, indices @ ..]) if !x.value.is_missing() => Form::Index(name, &x.value, indices),
            ("{", _) => Form::Block,
            (_, args) if args.iter().any(|arg| arg.value.is_missing()) => Form::Plain,
            ("(", [x]) => Form::Group(&x.value),
            ("if", [test, yes]) => Form::If(&test.value, &yes.value, None),
            ("if", [test, yes, no]) => Form::If(&test.value, &yes.value, Some(&no.value)),
            ("for", [name, items, body]) => Form::For(&name.value, &items.value, &body.value),
            ("while", [test, body]) => Form::While(&test.value, &body.value),
            ("repeat", [body]) => Form::Repeat(&body.value),
            ("function", [formals, body, ..]) if formals.value.is_null() || formals.value.is_list() => {
                Form::Function(&formals.value, &body.value)
            }
            ("break" | "next", []) => Form::Keyword(name),
            ("?" | ":=" | "->" | "->>" | "|>", _) => Form::Plain,
            ("$" | "@" | "::" | ":::", [_, member]) if !is_name(&member.value) => Form::Plain,
            (_, [x]) => unary_operator(name).map_or(Form::Plain, |operator| Form::Unary(name, operator, &x.value)),
            (_, [a, b]) => binary_operator(name).map_or(Form::Plain, |op| Form::Binary(name, op, &a.value, &b.value)),
            _ => Form::Plain,
        }
    }

    /// Whether it needs brackets where an operand must bind at least as tightly as `least`, and an operator of
    /// precedence `next` follows, which a form that is open on its right would swallow.
    fn needs_brackets(&self, least: u8, next: u8) -> bool {
        match self {
            Form::Binary(_, operator, ..) => operator.precedence < least,
            Form::Unary(_, operator, _) => operator.precedence < next,
            Form::If(..) | Form::For(..) | Form::While(..) | Form::Repeat(_) | Form::Function(..) => next > 0,
            _ => false,
        }
    }
}

/// As [`Form::needs_brackets`] for a constant that is written with an operator, such as `-1` or `1:3`.
fn constant_needs_brackets(x: &Value, least: u8, next: u8) -> bool {
    let is_looser = |operator: Option<Operator>, bound| operator.is_some_and(|operator| operator.precedence < bound);
    match x.view() {
        _ if x.has_attributes() => false,
        View::Complex([_]) => is_looser(binary_operator("+"), least),
        View::Integer([_]) | View::Real([_]) => x.as_real() < Some(0.0) && is_looser(unary_operator("-"), next),
        _ => as_range(x).is_some() && is_looser(binary_operator(":"), least),
    }
}

impl Writer {
    /// Writes a call that an operator of precedence `next` follows; zero stands for none.
    pub(super) fn call(&mut self, call: &Call, next: u8) -> Result<()> {
        check_stack()?;
        match Form::of(call) {
            Form::Binary(name, operator, left, right) => self.binary(name, operator, [left, right], next),
            Form::Unary(name, operator, x) => {
                self.out.put(name);
                self.operand(x, operator.precedence, next)
            }
            Form::Index(opening, x, indices) => {
                self.operand(x, POSTFIX, POSTFIX)?;
                self.out.put(opening);
                self.arguments(indices, false)?;
                self.out.put(&"]]"[..opening.len()]);
                Ok(())
            }
            Form::Group(x) => self.between("(", x, ")"),
            Form::Block => self.block(&call.args),
            Form::If(test, yes, no) => self.conditional(test, yes, no),
            Form::For(name, items, body) => {
                self.between("for (", name, " in ")?;
                self.between("", items, ") ")?;
                self.value(body)
            }
            Form::While(test, body) => self.between("while (", test, ") ").and_then(|()| self.value(body)),
            Form::Repeat(body) => self.between("repeat ", body, ""),
            Form::Function(formals, body) => {
                self.out.put("function(");
                self.arguments(&Tagged::from_list(formals), true)?;
                self.between(") ", body, "")
            }
            Form::Keyword(word) => {
                self.out.put(word);
                Ok(())
            }
            Form::Plain => self.plain(call),
        }
    }

    fn between(&mut self, before: &str, x: &Value, after: &str) -> Result<()> {
        self.out.put(before);
        self.value(x)?;
        self.out.put(after);
        Ok(())
    }

    fn operand(&mut self, x: &Value, least: u8, next: u8) -> Result<()> {
        match x {
            Value::Call(call) if Form::of(call).needs_brackets(least, next) => self.between("(", x, ")"),
            Value::Call(call) => self.call(call, next),
            Value::Closure(_) => self.between("(", x, ")"),
            _ if constant_needs_brackets(x, least, next) => self.between("(", x, ")"),
            _ => self.value(x),
        }
    }

    fn binary(&mut self, name: &str, operator: Operator, [left, right]: [&Value; 2], next: u8) -> Result<()> {
        let least = operator.precedence + u8::from(operator.associativity != Associativity::Left);
        self.operand(left, least, operator.precedence)?;
        let outer = self.out.indent;
        match name {
            "$" | "@" if right.is_text() => {
                self.out.put(&format!("{name}{}", backquoted(&right.strings()[0])));
                return Ok(());
            }
            "/" | "^" | ":" | "%%" | "%/%" | "$" | "@" | "::" | ":::" => self.out.put(name),
            "<-" | "<<-" | "=" => self.out.put(&format!(" {name} ")),
            _ => {
                self.out.put(&format!(" {name} "));
                self.out.break_if_full(outer);
            }
        }
        self.operand(right, operator.right_precedence(), next)?;
        self.out.indent = outer;
        Ok(())
    }

    fn plain(&mut self, call: &Call) -> Result<()> {
        self.operand(&call.function, POSTFIX, POSTFIX)?;
        let outer = self.in_primitive;
        self.in_primitive |= self.in_braces && call.name().is_some_and(is_primitive);
        self.out.put("(");
        self.arguments(&call.args, false)?;
        self.out.put(")");
        self.in_primitive = outer;
        Ok(())
    }

    /// The arguments of a call, or the parameters of a function, where one without a default has no `=`.
    pub(super) fn arguments(&mut self, args: &[Tagged], are_parameters: bool) -> Result<()> {
        let outer = self.out.indent;
        for (at, arg) in args.iter().enumerate() {
            if at > 0 {
                self.out.put(", ");
                self.out.break_if_full(outer);
            }
            if arg.name.is_some() {
                self.out.put(&backquoted(arg.label()));
                self.out.put(if are_parameters && arg.value.is_missing() { "" } else { " = " });
            }
            match arg.value.call_args("=") {
                Some([_, _]) => self.between("(", &arg.value, ")")?,
                _ => self.value(&arg.value)?,
            }
        }
        self.out.indent = outer;
        Ok(())
    }

    fn block(&mut self, statements: &[Tagged]) -> Result<()> {
        let outer = std::mem::replace(&mut self.in_braces, true);
        self.out.put("{");
        self.out.end_line();
        for statement in statements {
            self.indented(&statement.value)?;
            self.out.end_line();
        }
        self.out.put("}");
        self.in_braces = outer;
        Ok(())
    }

    fn indented(&mut self, x: &Value) -> Result<()> {
        self.out.indent += 1;
        self.value(x)?;
        self.out.indent -= 1;
        Ok(())
    }

    fn conditional(&mut self, test: &Value, yes: &Value, no: Option<&Value>) -> Result<()> {
        let spread = self.in_braces && !self.in_primitive;
        self.between("if (", test, ") ")?;
        if spread && yes.call_args("{").is_none() {
            self.out.end_line();
            self.indented(yes)?;
        } else {
            self.value(yes)?;
        }
        let Some(no) = no else { return Ok(()) };
        if spread {
            self.out.end_line();
        }
        self.between(if spread { "else " } else { " else " }, no, "")
    }
}
