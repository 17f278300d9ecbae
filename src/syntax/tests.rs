//! Tests of the parser. The expected trees and messages are GNU R's.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;

/// A tree in prefix notation: `(+ a b)`.
fn outline(expr: &Expr) -> String {
    let list = |arguments: &[Argument]| -> String {
        let item = |argument: &Argument| {
            let name = argument.name.as_ref().map(|name| format!("{name}:")).unwrap_or_default();
            format!(" {name}{}", argument.value.as_ref().map(outline).unwrap_or_default())
        };
        arguments.iter().map(item).collect()
    };
    match &expr.kind {
        Kind::Name(name) => name.clone(),
        Kind::Real(Some(value)) => value.to_string(),
        Kind::Text(Some(text)) => format!("{text:?}"),
        Kind::Call { function, arguments } => format!("({}{})", outline(function), list(arguments)),
        Kind::Function { parameters, body } => format!("(function{} {})", list(parameters), outline(body)),
        constant => format!("{constant:?}"),
    }
}

fn assert_trees(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let trees: Vec<_> = parse(text).expect(text).iter().map(outline).collect();
        assert_eq!(trees.join("; "), *expected, "{text}");
    }
}

fn error(text: &str) -> SyntaxError {
    parse(text).expect_err(text)
}

#[test]
fn operators_group_by_precedence() {
    assert_trees(&[
        ("-a^b", "(- (^ a b))"),
        ("a^-b*c", "(* (^ a (- b)) c)"),
        ("a**b^c", "(^ a (^ b c))"),
        ("-a:b %in% c", "(%in% (: (- a) b) c)"),
        ("a==!b==c", "(== a (! (== b c)))"),
        ("~a~b|c", "(~ (~ a) (| b c))"),
        ("a <- b = c ? d", "(? (= (<- a b) c) d)"),
        ("a := b -> c ->> d", "(:= a (<<- d (<- c b)))"),
        ("a<-1; a< -1", "(<- a 1); (< a (- 1))"),
        ("-p::a$'b'@c(d)[[e[1]]]", r#"(- ([[ ((@ ($ (:: p a) "b") c) d) ([ e 1)))"#),
    ]);
}

#[test]
fn bodies_run_as_far_as_they_can() {
    assert_trees(&[
        ("1 + if (a) b else c = d", "(+ 1 (if a b (= c d)))"),
        ("if (a) if (b) c else d", "(if a (if b c d))"),
        ("if (a) \\(x, y = 2) x else z", "(if a (function x: y:2 x) z)"),
        ("function() a ? b", "(? (function a) b)"),
        ("for (i in x) while (a) repeat break", "(for i x (while a (repeat (break))))"),
        ("iffy(for.x, repeated)", "(iffy for.x repeated)"),
    ]);
}

#[test]
fn line_breaks_depend_on_the_brackets() {
    assert_trees(&[
        ("a\n+b", "a; (+ b)"),
        ("a + # why\n\n b", "(+ a b)"),
        ("(a\n+b)", "(( (+ a b))"),
        ("f({a\n(b)})", "(f ({ a (( b)))"),
        ("{;if (a) b\n\n# c\nelse d;;}", "({ (if a b d))"),
        ("\u{feff}#!/usr/bin/env yhat\r\na\u{a0}<- 1\r\n\x0c\r\nb;\n", "(<- a 1); b"),
        (" # nothing", ""),
    ]);
}

#[test]
fn arguments_may_be_empty_or_named() {
    assert_trees(&[
        ("f( )", "(f)"),
        ("x[]", "([ x )"),
        ("x[1, ]", "([ x 1 )"),
        ("'f'('a' = 1, `b c` = , NULL = d == e)", "(f a:1 b c: NULL:(== d e))"),
    ]);
}

#[test]
fn pipes_are_rewritten() {
    assert_trees(&[
        ("a + b |> f(c) |> g()", "(+ a (g (f b c)))"),
        ("d |> lm(y ~ x, data = _)", "(lm (~ y x) data:d)"),
        ("a |> _$b[1]", "([ ($ a b) 1)"),
        ("a |> f(x = `_`)", "(f a x:_)"),
    ]);
}

#[test]
fn literals_have_their_values() {
    let text = |text: &str| Kind::Text(Some(text.to_owned()));
    for (source, expected) in [
        ("1.e2", Kind::Real(Some(100.0))),
        (".5", Kind::Real(Some(0.5))),
        ("0x1.8p1", Kind::Real(Some(3.0))),
        ("0x1FL", Kind::Integer(Some(31))),
        ("1e3L", Kind::Integer(Some(1000))),
        ("3000000000L", Kind::Real(Some(3e9))),
        ("2i", Kind::Imaginary(Some(2.0))),
        ("NA_character_", Kind::Text(None)),
        (r"'\t\101\x41\'\\\xc3\xa9'", text("\tAA'\\é")),
        (r"'\u3b2\u{b2}\U1F600\ud83d\ude00'", text("β²😀😀")),
        (r#"R"--[a\]"]-"]--""#, text(r#"a\]"]-""#)),
        (r"`a\`b`", Kind::Name("a`b".to_owned())),
        ("größe", Kind::Name("größe".to_owned())),
    ] {
        assert_eq!(parse(source).expect(source)[0].kind, expected);
    }
}

#[test]
fn errors_name_the_token() {
    for (text, message, place) in [
        ("x y", "unexpected symbol", "y"),
        ("f(a))", "unexpected ')'", ")"),
        ("if (a) b\nelse c", "unexpected 'else'", "else"),
        ("{a\nelse c}", "unexpected 'else'", "else"),
        ("a < b <= c", "unexpected '<='", "<="),
        ("f(a = b = c)", "unexpected '='", "="),
        ("x[[a] b", "unexpected symbol", "b"),
        ("for (i 1:2) i", "unexpected numeric constant", "1"),
        ("function(a 'b') 1", "unexpected string constant", "'b'"),
        ("x$NULL", "unexpected 'NULL'", "NULL"),
        ("a::b:::c", "unexpected ':::'", ":::"),
        ("a\n%in% b", "unexpected SPECIAL", "%in%"),
        ("a %in b", "unexpected input", "%"),
        ("a;;b", "unexpected ';'", ";"),
        ("function(a, a) 1", "repeated formal argument 'a'", "a"),
        ("``", "attempt to use zero-length variable name", "``"),
        (r"'a\q'", r"'\q' is an unrecognized escape in character string", r"\q"),
        (r"'\0'", "nul character not allowed", r"\0"),
        ("a |> b", "The pipe operator requires a function call as RHS", "b"),
        ("a |> (f)", "function '(' not supported in RHS call of a pipe", "(f)"),
        ("a |> f(_)", "pipe placeholder can only be used as a named argument", "f(_)"),
        ("a |> f(x = g(_))", "invalid use of pipe placeholder", "_"),
    ] {
        let error = error(text);
        assert_eq!((error.message.as_str(), &text[error.span.range()], error.incomplete), (message, place, false));
    }
}

#[test]
fn unfinished_text_is_incomplete() {
    for text in ["f(a,", "a +\n", "{ if (a) b", "if (a)", "function", "x[[1]", "a$ # c", "'a", "`a", "r'(a'", "'a\\"] {
        assert!(error(text).incomplete, "{text}");
    }
}

#[test]
fn an_error_keeps_the_expressions_before_it() {
    let before: Vec<_> = error("a; b + 1\nc d\ne").before.iter().map(outline).collect();
    assert_eq!(before, ["a", "(+ b 1)"]);
}

#[test]
fn hints_name_the_cause() {
    for (text, expected) in [
        ("a\nf(g(1),\n2", "the `(` on line 2 is never closed"),
        ("x[f(1]", "the `(` on line 1 is still open"),
        ("f(1\ng(2)", "the `(` on line 1 is not closed"),
        ("a\nb <- 'c\nd", "the quote on line 2"),
        ("f('a)\ng('b')", "starts on line 1"),
        ("if (a) {\n}\nelse b", "} else {"),
        ("if (a = 1) b", "=="),
        ("f(“a”)", "curly quote"),
        ("a\n> b <- 1", "pasted prompt"),
        (r#"setwd("C:\Users\me")"#, "C:/data"),
        (r#"setwd("C:\data\")"#, "C:/data"),
    ] {
        let hint = error(text).hint.expect(text);
        assert!(hint.contains(expected), "{text}: {hint}");
    }
}

#[test]
fn deep_nesting_is_refused() {
    for piece in ["(", "{", "f(", "x[", "-", "a^", "a+", "function() ", "if (a) b else "] {
        let error = error(&format!("first\n{}1", piece.repeat(12_000)));
        assert!(error.message.contains("nested more than") && !error.incomplete, "{piece}: {error}");
        assert_eq!(error.before.len(), 1);
    }
    let pipe = format!(" |> _{}", "$a".repeat(4000));
    assert!(error(&format!("x{}", pipe.repeat(3))).message.contains("nested more than"));
}

#[test]
fn long_expressions_parse() {
    let formula = format!("y ~ x{}", " + x".repeat(5000));
    let calls = format!("{}1{}", "f(a = {".repeat(500), "})".repeat(500));
    let chain = format!("{{ {}c }}", "if (a) b\n else ".repeat(2000));
    for text in [formula, calls, chain] {
        assert_eq!(parse(&text).expect("within the limits")[0].span.range(), 0..text.len());
    }
}

#[test]
fn syntactic_names() {
    assert!(["x", "a.b_1", ".", ".a", "...", "..1", "é", "T"].into_iter().all(is_syntactic_name));
    assert!(!["", "1a", ".1", "_a", "a b", "if", "next", "NA_real_", "x²"].into_iter().any(is_syntactic_name));
}

#[test]
fn the_scan_classifies_broken_text() {
    use Token::*;
    let found: Vec<_> = tokens("if (`a` <- 1e-3] § # 'c\n'd").into_iter().map(|(token, _)| token).collect();
    assert_eq!(found, [Keyword, Open, Name, Operator, Number, Close, Stray, Comment, String]);
}

#[test]
fn any_text_is_scanned_whole_and_its_errors_lie_within_it() {
    let pieces: Vec<_> = "a,r,é,1,0x,.,_,(,),[,],{,},',\",`,\\,u,#,\n,\r,;,-,<,=,|>,%,$,::,if,else,function, ,“"
        .split(',')
        .chain([","])
        .collect();
    let mut random = StdRng::seed_from_u64(1);
    for _ in 0..3000 {
        let text: String =
            (0..random.random_range(0..10)).filter_map(|_| pieces.choose(&mut random).copied()).collect();
        let scanned = tokens(&text).into_iter().flat_map(|(_, span)| text[span.range()].split_whitespace());
        assert_eq!(scanned.collect::<String>(), text.split_whitespace().collect::<String>());
        if let Err(error) = parse(&text) {
            assert!(text.get(error.span.range()).is_some(), "{text:?}");
        }
    }
}

#[test]
fn the_text_of_any_operand_parses_to_the_same_tree() {
    fn check(text: &str, expr: &Expr) {
        assert_trees(&[(&text[expr.span.range()], &outline(expr))]);
        if let Kind::Call { arguments, .. } = &expr.kind {
            arguments.iter().flat_map(|argument| &argument.value).for_each(|operand| check(text, operand));
        }
    }
    let terms = ["a", "-b", "!c", "(d)", "f(1, e)[2]", "if (g) h", "~i", "function(j) k"];
    let operators = ["+", "*", "^", ":", "%o%", "&", "||", "~", "<-", "->", "=", "?"];
    let mut random = StdRng::seed_from_u64(2);
    for _ in 0..200 {
        let choices = [&terms[..], &operators[..]].into_iter().cycle().take(9);
        let text = choices.filter_map(|words| words.choose(&mut random).copied()).collect::<Vec<_>>().join(" ");
        check(&text, &parse(&text).expect(&text)[0]);
    }
}
