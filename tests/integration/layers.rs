//! A layer uses only those before it.

use crate::support::{files, project};

const LAYERS: [&str; 10] =
    ["syntax", "numeric", "canvas", "value", "format", "files", "eval", "formula", "packages", "console"];

#[test]
fn no_layer_uses_a_later_one() {
    for (at, layer) in LAYERS.iter().enumerate() {
        for file in files(&project("src").join(layer), ".rs") {
            let source = std::fs::read_to_string(&file).unwrap();
            assert!(!source.contains("use crate::{"), "{} hides which layers it uses", file.display());
            for later in &LAYERS[at + 1..] {
                assert!(!source.contains(&format!("crate::{later}")), "{} uses {later}", file.display());
            }
        }
    }
}
