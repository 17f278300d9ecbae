//! The syntax tree. As in R, every construct but a function literal is a call: `a + b` is `` `+`(a, b) ``.

/// A range of bytes in the source text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub kind: Kind,
    pub span: Span,
}

/// In a constant, `None` is that type's `NA`.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Null,
    Logical(Option<bool>),
    Integer(Option<i32>),
    Real(Option<f64>),
    Imaginary(Option<f64>),
    Text(Option<String>),
    Name(String),
    Call { function: Box<Expr>, arguments: Vec<Argument> },
    Function { parameters: Vec<Argument>, body: Box<Expr> },
}

/// An argument of a call, or a parameter with its default. The second of `x[1, ]` has neither part.
#[derive(Clone, Debug, PartialEq)]
pub struct Argument {
    pub name: Option<String>,
    pub value: Option<Expr>,
}
