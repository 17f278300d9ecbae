//! Properties of saving and loading, on seeded random values.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::{Version, read_value, read_workspace, write_value, write_workspace};
use crate::files::{Compression, decompress};
use crate::value::{Complex, Data, Env, NA_INTEGER, NA_REAL, Promise, Record, Tagged, Text, Value};

fn random_value(random: &mut StdRng, depth: usize) -> Value {
    let len = random.random_range(0..5);
    let words = ["a", "", "caf\u{e9}", "NA", "two words", "a string that is too long to be held inline"];
    let word = |random: &mut StdRng| words[random.random_range(0..words.len())];
    let items = |random: &mut StdRng| (0..len).map(|_| random_value(random, depth - 1)).collect::<Vec<_>>();
    match random.random_range(0..if depth == 0 { 8 } else { 13 }) {
        0 => Value::Null,
        1 => Value::logical((0..len).map(|_| [0, 1, NA_INTEGER][random.random_range(0..3)]).collect()),
        2 => (0..len).map(|_| random.random::<i32>()).collect(),
        3 => Value::matrix([random.random::<f64>(), NA_REAL, f64::NAN, -0.0], 2, 2)
            .with_dimnames(["a", "b"], Value::Null),
        4 => (0..len).map(|_| Text::from(word(random))).chain([Text::NA]).collect(),
        5 => Data::Raw((0..len).map(|_| random.random()).collect()).into(),
        6 => Complex::new(random.random(), -1.0).into(),
        7 => Record::new().with("f", Value::factor(vec![2, NA_INTEGER, 1], ["x", "y"])).data_frame(),
        8 => items(random).into_iter().map(|item| (word(random), item)).collect::<Record>().build(),
        9 => Value::call("~", items(random)).with_class("formula"),
        10 => Data::Expression(items(random)).into(),
        11 => Value::closure(vec![Tagged::named("x", Value::Missing)], Value::call("{", items(random)), Env::global()),
        _ => {
            let env = Env::new(&Env::base());
            env.set("items", items(random));
            env.set("itself", env.clone());
            env.set("later", Promise::delay(Value::symbol("items"), env.clone()));
            env.into()
        }
    }
}

fn saved(value: &Value) -> Vec<u8> {
    write_value(value, Version::Three).unwrap()
}

#[test]
fn what_is_loaded_saves_to_the_same_bytes() {
    let mut random = StdRng::seed_from_u64(1);
    for _ in 0..500 {
        let value = random_value(&mut random, 3);
        let (loaded, _) = read_value(&saved(&value), &|_| None).unwrap();
        assert_eq!((loaded.type_of(), loaded.len()), (value.type_of(), value.len()));
        assert_eq!(saved(&loaded), saved(&value));
    }
}

#[test]
fn compression_loses_nothing() {
    let mut random = StdRng::seed_from_u64(2);
    let mixed: Vec<u8> =
        (0..2_500_000).map(|at| if at < 1_200_000 { random.random() } else { at as u8 / 16 }).collect();
    let cases = [(Compression::Gzip, mixed.len()), (Compression::Gzip, 0), (Compression::Bzip2, 0)];
    for (compression, len) in cases.into_iter().chain([(Compression::Bzip2, 5000), (Compression::Xz, 5000)]) {
        let packed = compression.compress(&mixed[..len]).unwrap();
        assert!(*decompress(&packed).unwrap() == mixed[..len], "{compression:?} of {len} bytes");
    }
}

#[test]
fn a_file_cut_anywhere_is_an_error() {
    let mut random = StdRng::seed_from_u64(3);
    let objects: Vec<_> = ["a", "b", "c"].map(|name| Tagged::named(name, random_value(&mut random, 3))).into();
    let plain = write_workspace(&objects, Version::Two).unwrap();
    for bytes in [Compression::Gzip.compress(&plain).unwrap(), (&plain).into()] {
        assert_eq!(read_workspace(&bytes, &|_| None).unwrap().len(), 3);
        assert!((0..bytes.len()).all(|len| read_workspace(&bytes[..len], &|_| None).is_err()));
    }
}

#[test]
fn a_damaged_file_gives_an_error_or_a_value_that_can_be_saved() {
    let mut random = StdRng::seed_from_u64(4);
    let rounds = std::env::var("YHAT_FUZZ_ROUNDS").map_or(20_000, |rounds| rounds.parse().unwrap());
    let mut refused = 0;
    for _ in 0..rounds {
        let mut bytes = saved(&random_value(&mut random, 3));
        for _ in 0..random.random_range(1..4) {
            let (at, kinds) = (random.random_range(0..bytes.len()), random.random_range(238..=255));
            bytes[at] = [random.random(), random.random_range(0..26), kinds, 0x7f][random.random_range(0..4)];
        }
        match read_value(&bytes, &|_| None) {
            Ok((value, _)) => assert!(write_value(&value, Version::Three).is_ok()),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > rounds / 4, "only {refused} of {rounds} damaged files were noticed");
}

#[test]
fn a_promise_is_not_loaded_as_an_object() {
    let promise = Promise::delay(Value::call("quit", []), Env::global());
    let workspace = write_workspace(&[Tagged::named("x", &promise)], Version::Three).unwrap();
    assert!(read_workspace(&workspace, &|_| None).is_err());
    assert!(read_value(&saved(&Value::list([promise])), &|_| None).is_err());
}
