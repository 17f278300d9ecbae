//! The precedence table of `?Syntax`, shared by the parser and the deparser.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Associativity {
    Left,
    Right,
    /// `a < b < c` is an error.
    None,
}

/// A higher precedence binds tighter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operator {
    pub precedence: u8,
    pub associativity: Associativity,
}

impl Operator {
    /// The body of `if`, of a loop or of a function takes in every operator of at least this precedence: all but `?`.
    pub const BODY: u8 = 2;

    /// The lowest precedence that the right operand can have without brackets.
    pub fn right_precedence(self) -> u8 {
        self.precedence + u8::from(self.associativity != Associativity::Right)
    }
}

pub fn binary_operator(name: &str) -> Option<Operator> {
    use Associativity::{Left, Right};
    let (precedence, associativity) = match name {
        "?" => (1, Left),
        "=" => (2, Right),
        "<-" | "<<-" | ":=" => (3, Right),
        "->" | "->>" => (4, Left),
        "~" => (5, Left),
        "|" | "||" => (6, Left),
        "&" | "&&" => (7, Left),
        "==" | "!=" | "<" | ">" | "<=" | ">=" => (9, Associativity::None),
        "+" | "-" => (10, Left),
        "*" | "/" => (11, Left),
        "|>" => (12, Left),
        ":" => (13, Left),
        "^" => (15, Right),
        "$" | "@" => (16, Left),
        "::" | ":::" => (17, Left),
        _ if name.len() >= 2 && name.starts_with('%') && name.ends_with('%') => (12, Left),
        _ => return None,
    };
    Some(Operator { precedence, associativity })
}

pub fn unary_operator(name: &str) -> Option<Operator> {
    let precedence = match name {
        "?" => 1,
        "~" => 5,
        "!" => 8,
        "+" | "-" => 14,
        _ => return None,
    };
    Some(Operator { precedence, associativity: Associativity::Left })
}
