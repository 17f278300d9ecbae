//! Random code must come back from deparsing and parsing with the same structure.

use rand::RngExt;
use rand_mt::Mt64;

use super::deparse_lines;
use crate::syntax::parse;
use crate::value::Value;

fn random_code(random: &mut Mt64, depth: usize) -> Value {
    const BINARY: [&str; 16] =
        ["+", "-", "*", "/", "^", ":", "%in%", "<", "==", "&", "||", "~", "<-", "[", "[[", "while"];
    let choice = random.random_range(0..if depth == 0 { 4 } else { 14 });
    let (name, count) = match choice {
        0 => return Value::symbol(["x", "long_variable_name", "a b", "if"][random.random_range(0..4)]),
        1 => return (f64::from(random.random_range(0..1000)) / 8.0).into(),
        2 => return random.random_range(0..9i32).into(),
        3 => return ["", "a\"b", "\\\n\t", "β"][random.random_range(0..4)].into(),
        4 => (["-", "+", "!", "~", "repeat"][random.random_range(0..5)], 1),
        5 => (["f", "c", "{"][random.random_range(0..3)], random.random_range(0..4)),
        6 => ("if", 3),
        _ => (BINARY[random.random_range(0..BINARY.len())], 2),
    };
    Value::call(name, (0..count).map(|_| random_code(random, depth - 1)).collect::<Vec<_>>())
}

/// Prefix notation without the brackets that deparsing adds.
fn structure(x: &Value) -> String {
    match (x.call_args("("), x.as_call()) {
        (Some([inner]), _) => structure(&inner.value),
        (_, Some(call)) => {
            let parts: Vec<_> = call.args.iter().map(|arg| structure(&arg.value)).collect();
            format!("({} {})", structure(&call.function), parts.join(" "))
        }
        _ => format!("{}:{:?}", x.type_of().name(), x.texts().unwrap()),
    }
}

#[test]
fn deparsed_code_parses_to_the_same_tree() {
    let mut random = Mt64::new(7);
    for cutoff in [20, 60, 500].into_iter().cycle().take(600) {
        let code = Value::call("f", [random_code(&mut random, 4)]);
        let text = deparse_lines(&code, cutoff).join("\n");
        let parsed = parse(&text).unwrap_or_else(|_| panic!("does not parse: {text}"));
        assert_eq!(structure(&Value::from_syntax(&parsed[0], None).unwrap()), structure(&code), "{text}");
    }
}
