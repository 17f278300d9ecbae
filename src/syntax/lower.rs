//! Builds the tree from the grammar's flat runs of operands and operators, by precedence climbing.

use std::iter::Peekable;

use pest::iterators::Pairs;

use super::error::Parsed;
use super::grammar::{Pair, Rule};
use super::{Argument, Associativity, Expr, Kind, Operator, Span, SyntaxError};
use super::{binary_operator, is_reserved, literal, names, pipe, unary_operator};

/// Bounds the recursion of everything that walks a tree. A sum is as many levels deep as it has terms.
const MOST_LEVELS: usize = 10_000;

type Run<'a> = Peekable<Pairs<'a, Rule>>;

/// The tree of a top-level expression that was parsed from `text` after byte `offset`.
pub fn lower(text: &str, offset: usize, expression: Pair) -> Parsed<Expr> {
    let mut builder = Builder { text, offset, depth: 0, height: 0, placeholders: Vec::new() };
    let tree = builder.expression(expression, Equals::Assigns)?;
    match builder.placeholders.first() {
        Some(&span) => Err(SyntaxError::new("invalid use of pipe placeholder", span)),
        None => Ok(tree),
    }
}

/// `=` can't assign directly inside an argument or a condition.
#[derive(Clone, Copy, PartialEq)]
enum Equals {
    Assigns,
    Refused,
}

struct Builder<'a> {
    text: &'a str,
    offset: usize,
    /// How many expressions are under way.
    depth: usize,
    /// The height of the tallest finished part of the innermost of them.
    height: usize,
    /// The `_`s that no pipe has filled yet.
    placeholders: Vec<Span>,
}

impl Builder<'_> {
    fn expression(&mut self, pair: Pair, equals: Equals) -> Parsed<Expr> {
        let mut run = pair.into_inner().peekable();
        let tree = self.climb(&mut run, 0, equals)?;
        run.next().map_or(Ok(tree), |left_over| Err(self.unexpected(&left_over)))
    }

    /// Takes an operand from `run`, and every operator after it that has at least the precedence `lowest`.
    fn climb(&mut self, run: &mut Run, lowest: u8, equals: Equals) -> Parsed<Expr> {
        let first = part(run);
        self.depth += 1;
        within_limit(self.depth, self.span(&first))?;
        let siblings = std::mem::take(&mut self.height);
        let mut left = self.term(first, run)?;
        let mut just_compared = false;
        loop {
            self.height += 1;
            within_limit(self.height, left.span)?;
            let Some(next) = run.peek() else { break };
            left = match next.as_rule() {
                Rule::keyword_else => break,
                Rule::infix => {
                    let name = if next.as_str() == "**" { "^" } else { next.as_str() };
                    let allowed = |operator: &Operator| {
                        operator.precedence >= lowest && (name != "=" || equals == Equals::Assigns)
                    };
                    let Some(operator) = binary_operator(name).filter(allowed) else { break };
                    let compares = operator.associativity == Associativity::None;
                    if compares && just_compared {
                        return Err(self.unexpected(next));
                    }
                    just_compared = compares;
                    let place = self.span(&part(run));
                    // A pipe can put its left side at the very bottom of its right, so their heights add up.
                    let piped_height = if name == "|>" { std::mem::take(&mut self.height) } else { 0 };
                    let right = self.climb(run, operator.right_precedence(), Equals::Assigns)?;
                    self.height += piped_height;
                    self.binary(name, place, left, right)?
                }
                _ => self.suffix(left, part(run))?,
            };
        }
        self.height = self.height.max(siblings);
        self.depth -= 1;
        Ok(left)
    }

    fn binary(&mut self, name: &str, place: Span, left: Expr, right: Expr) -> Parsed<Expr> {
        let span = left.span.through(right.span);
        Ok(match name {
            "|>" => pipe::rewrite(left, right, &mut self.placeholders)?,
            "->" => operation("<-", place, [right, left], span),
            "->>" => operation("<<-", place, [right, left], span),
            _ => operation(name, place, [left, right], span),
        })
    }

    /// An operand, or a prefix with all that it governs.
    fn term(&mut self, first: Pair, run: &mut Run) -> Parsed<Expr> {
        let span = self.span(&first);
        let source = first.as_str();
        let kind = match first.as_rule() {
            Rule::name if matches!(source, "break" | "next") => return Ok(operation(source, span, [], span)),
            Rule::name => names::constant(source).unwrap_or_else(|| Kind::Name(source.to_owned())),
            Rule::backquoted => Kind::Name(self.name(&first)?),
            Rule::number => literal::number(source),
            Rule::string | Rule::raw_string => Kind::Text(Some(self.unquote(&first)?)),
            Rule::placeholder => {
                self.placeholders.push(span);
                Kind::Name(source.to_owned())
            }
            Rule::group | Rule::block => {
                let inside = first.into_inner().map(|pair| self.expression(pair, Equals::Assigns));
                return Ok(operation(&source[..1], span, inside.collect::<Parsed<Vec<_>>>()?, span));
            }
            Rule::unary => {
                let lowest = unary_operator(source).map_or(0, Operator::right_precedence);
                let operand = self.climb(run, lowest, Equals::Assigns)?;
                let whole = span.through(operand.span);
                return Ok(operation(source, span, [operand], whole));
            }
            Rule::function_head => return self.function(first, run),
            _ => return self.control(first, run),
        };
        Ok(Expr { kind, span })
    }

    fn body(&mut self, run: &mut Run) -> Parsed<Expr> {
        self.climb(run, Operator::BODY, Equals::Assigns)
    }

    /// `if` or a loop.
    fn control(&mut self, head: Pair, run: &mut Run) -> Parsed<Expr> {
        let place = self.span(&head);
        let keyword = match head.as_rule() {
            Rule::if_head => "if",
            Rule::for_head => "for",
            Rule::while_head => "while",
            _ => "repeat",
        };
        let mut operands = Vec::with_capacity(3);
        for pair in head.into_inner().flat_map(Pair::into_inner) {
            match pair.as_rule() {
                Rule::keyword_in => {}
                Rule::in_brackets => operands.push(self.expression(pair, Equals::Refused)?),
                _ => operands.push(Expr { kind: Kind::Name(self.name(&pair)?), span: self.span(&pair) }),
            }
        }
        operands.push(self.body(run)?);
        if keyword == "if" && run.next_if(|next| next.as_rule() == Rule::keyword_else).is_some() {
            operands.push(self.body(run)?);
        }
        let span = operands.last().map_or(place, |last| place.through(last.span));
        Ok(operation(keyword, place, operands, span))
    }

    fn function(&mut self, head: Pair, run: &mut Run) -> Parsed<Expr> {
        let start = self.span(&head);
        let mut parameters: Vec<Argument> = Vec::new();
        for pair in head.into_inner().flat_map(Pair::into_inner) {
            let place = self.span(&pair);
            let parameter = self.argument(pair)?;
            if let Some(name) = &parameter.name
                && parameters.iter().any(|earlier| earlier.name == parameter.name)
            {
                return Err(SyntaxError::new(format!("repeated formal argument '{name}'"), place));
            }
            parameters.push(parameter);
        }
        let body = Box::new(self.body(run)?);
        Ok(Expr { span: start.through(body.span), kind: Kind::Function { parameters, body } })
    }

    /// `object(...)`, `object[...]`, `object[[...]]`, `object$name` and the like.
    fn suffix(&mut self, object: Expr, suffix: Pair) -> Parsed<Expr> {
        let place = self.span(&suffix);
        let span = object.span.through(place);
        let bracket = match suffix.as_rule() {
            Rule::member => return self.member(object, suffix, span),
            Rule::call => return self.call(object, suffix, span),
            Rule::index => "[",
            _ => "[[",
        };
        let arguments = self.arguments(vec![positional(object)], suffix)?;
        Ok(Expr { kind: Kind::Call { function: symbol(bracket, place), arguments }, span })
    }

    fn call(&mut self, mut function: Expr, brackets: Pair, span: Span) -> Parsed<Expr> {
        if let Kind::Text(Some(name)) = function.kind {
            function.kind = Kind::Name(not_empty(name, function.span)?);
        }
        let mut arguments = self.arguments(Vec::new(), brackets)?;
        if matches!(arguments[..], [Argument { name: None, value: None }]) {
            arguments.clear();
        }
        Ok(Expr { kind: Kind::Call { function: Box::new(function), arguments }, span })
    }

    fn member(&mut self, object: Expr, member: Pair, span: Span) -> Parsed<Expr> {
        let mut parts = member.into_inner();
        let (accessor, label) = (part(&mut parts), part(&mut parts));
        if accessor.as_str().starts_with("::") && !matches!(object.kind, Kind::Name(_) | Kind::Text(Some(_))) {
            return Err(self.unexpected(&accessor));
        }
        let kind = match label.as_rule() {
            Rule::string | Rule::raw_string => Kind::Text(Some(self.unquote(&label)?)),
            _ => Kind::Name(self.name(&label)?),
        };
        let label = Expr { kind, span: self.span(&label) };
        Ok(operation(accessor.as_str(), self.span(&accessor), [object, label], span))
    }

    fn arguments(&mut self, mut arguments: Vec<Argument>, brackets: Pair) -> Parsed<Vec<Argument>> {
        for pair in brackets.into_inner().filter(|pair| pair.as_rule() == Rule::argument) {
            arguments.push(self.argument(pair)?);
        }
        Ok(arguments)
    }

    /// An argument or a parameter.
    fn argument(&mut self, pair: Pair) -> Parsed<Argument> {
        let in_call = pair.as_rule() == Rule::argument;
        let mut argument = Argument { name: None, value: None };
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::equals => {}
                Rule::in_brackets => argument.value = Some(self.expression(part, Equals::Refused)?),
                _ if in_call && part.as_str() == "NULL" => argument.name = Some("NULL".to_owned()),
                _ => argument.name = Some(self.name(&part)?),
            }
        }
        Ok(argument)
    }

    /// A bare or quoted name, where no constant can stand.
    fn name(&self, pair: &Pair) -> Parsed<String> {
        match pair.as_rule() {
            Rule::name if is_reserved(pair.as_str()) => Err(self.unexpected(pair)),
            Rule::name => Ok(pair.as_str().to_owned()),
            _ => not_empty(self.unquote(pair)?, self.span(pair)),
        }
    }

    fn unquote(&self, pair: &Pair) -> Parsed<String> {
        let source = pair.as_str();
        match pair.as_rule() {
            Rule::raw_string => Ok(literal::raw_string(source)),
            _ => literal::unescape(&source[1..source.len() - 1], self.span(pair).range().start + 1),
        }
    }

    fn span(&self, pair: &Pair) -> Span {
        Span::of(pair, self.offset)
    }

    fn unexpected(&self, pair: &Pair) -> SyntaxError {
        SyntaxError::unexpected(self.text, self.offset, self.span(pair).range().start)
    }
}

fn part<'a>(parts: &mut impl Iterator<Item = Pair<'a>>) -> Pair<'a> {
    parts.next().expect("the grammar requires this part")
}

fn within_limit(levels: usize, span: Span) -> Parsed<()> {
    if levels > MOST_LEVELS {
        return Err(SyntaxError::new(format!("the expression is nested more than {MOST_LEVELS} deep"), span));
    }
    Ok(())
}

fn not_empty(name: String, span: Span) -> Parsed<String> {
    if name.is_empty() { Err(SyntaxError::new("attempt to use zero-length variable name", span)) } else { Ok(name) }
}

/// The call that an operator or keyword at `place` stands for.
fn operation(name: &str, place: Span, operands: impl IntoIterator<Item = Expr>, span: Span) -> Expr {
    let arguments = operands.into_iter().map(positional).collect();
    Expr { kind: Kind::Call { function: symbol(name, place), arguments }, span }
}

fn symbol(name: &str, span: Span) -> Box<Expr> {
    Box::new(Expr { kind: Kind::Name(name.to_owned()), span })
}

fn positional(value: Expr) -> Argument {
    Argument { name: None, value: Some(value) }
}
