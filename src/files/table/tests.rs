//! Properties of writing and reading tables, on seeded random ones.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::{Cells, Dialect, Layout, Reading, Request, RowRules, Spelling, Style};
use crate::value::{Data, NA_INTEGER, Result, Text};

fn read(text: &str, separator: Option<u8>, separator_given: bool) -> Result<Vec<Data>> {
    let request = Request {
        dialect: Dialect { separator, quotes: vec![b'"'], comment: None, strip_white: false },
        spelling: Spelling { decimal: b'.', missing: vec!["NA".into()] },
        separator_given,
        decimal_given: false,
        skip: None,
        header: Some(true),
        most_rows: usize::MAX,
    };
    let layout = Layout::survey(text, &request)?;
    let rules = RowRules { most_rows: usize::MAX, fill: true, flush: false, skip_empty: true };
    Ok(layout.read(text, &vec![Reading::Guess; layout.width], &rules)?.columns)
}

fn random_text(random: &mut StdRng, pieces: &[&str], most: usize) -> String {
    (0..random.random_range(0..most)).map(|_| pieces[random.random_range(0..pieces.len())]).collect()
}

/// Writes a table in some dialect and requires `read.csv`'s defaults to give it back.
fn round_trip(random: &mut StdRng, rows: usize) {
    let pieces = ["a", " ", ",", ";", "\t", "\"", "'", "\n", "\u{e9}", "1", "#"];
    let texts: Vec<Text> = (0..rows).map(|_| format!("x{}", random_text(random, &pieces, 6)).into()).collect();
    let integers: Vec<i32> =
        (0..rows).map(|at| if at % 7 == 3 { NA_INTEGER } else { random.random_range(-999..999) }).collect();
    let reals: Vec<f64> = (0..rows).map(|_| f64::from(random.random_range(-9999..9999) * 2 + 1) / 4.0).collect();
    let dialects = [(",", "."), (";", ","), (";", "."), ("\t", "."), ("\t", ",")];
    let (separator, decimal) = dialects[random.random_range(0..dialects.len())];
    let line_end = ["\n", "\r\n", "\r"][random.random_range(0..3)];
    let style = Style { separator, line_end, missing: "NA", decimal, inner_quote: "\"\"" };
    let columns =
        [Cells::Integers(&integers), Cells::Texts { texts: (&texts).into(), quoted: true }, Cells::Reals(&reals)];
    let title = ["", "Trial results\n\n", "Made by: Ann\nOn: Monday\n"][random.random_range(0..3)];
    let header = style.header(&["n".into(), "label".into(), "x".into()], random.random());
    let text = format!("{title}{header}{}", style.rows(&columns, rows).collect::<Result<String, _>>().unwrap());
    let shown: String = text.chars().take(500).collect();
    match &read(&text, Some(b','), false).expect(&shown)[..] {
        [Data::Integer(n), Data::Text(label), Data::Real(x)] => {
            assert!((n, label, x) == (&integers, &texts, &reals), "{shown:?}");
        }
        _ => panic!("wrong columns from {shown:?}"),
    }
}

#[test]
fn what_is_written_in_any_dialect_is_read_back() {
    let mut random = StdRng::seed_from_u64(1);
    (0..600).for_each(|round| round_trip(&mut random, 2 + round % 20));
}

#[test]
fn chunks_may_start_inside_quotes() {
    round_trip(&mut StdRng::seed_from_u64(2), 150_000);
}

#[test]
fn numbers_keep_their_spelling_in_a_column_that_turns_out_to_be_text() {
    let text = format!("a,b\n{}x,2.5\n", "007,1\n".repeat(250_000));
    let [Data::Text(a), Data::Real(b)] = &read(&text, Some(b','), true).unwrap()[..] else { panic!("wrong types") };
    assert!(a[..250_000].iter().all(|text| *text == "007") && a[250_000] == "x");
    assert_eq!(b.iter().sum::<f64>(), 250_002.5);
}

#[test]
fn any_text_gives_an_error_or_columns_of_one_length() {
    let mut random = StdRng::seed_from_u64(3);
    let pieces = ["1", "2.5", "a", ",", ",", ";", " ", "\t", "\"", "\\", "\n", "\n", "\r", "\u{e9}", "NA", "-", "sep="];
    for round in 0..20_000 {
        let text = random_text(&mut random, &pieces, 30);
        if let Ok(columns) = read(&text, [Some(b','), None][round % 2], round % 3 == 0) {
            assert!(columns.iter().all(|column| column.len() == columns[0].len()), "{text:?}");
        }
    }
}
