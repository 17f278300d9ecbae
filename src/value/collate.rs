//! The order of text, as in an English locale: `_ . 1 a A b B`. It decides a factor's baseline.

use std::cmp::Ordering;

const PUNCTUATION_IN_ORDER: &str = "\t\n\x0b\x0c\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";

/// Letters that sort with an unaccented one, in the order of their accents.
const ACCENTED: [(char, &str); 17] = [
    ('a', "áàăâåäãąāæ"),
    ('c', "ćĉčç"),
    ('d', "ďđð"),
    ('e', "éèĕêěëėęē"),
    ('g', "ğĝģ"),
    ('h', "ĥħ"),
    ('i', "íìîïįīı"),
    ('k', "ķ"),
    ('l', "ĺľļł"),
    ('n', "ńňñņ"),
    ('o', "óòôöőõøōœ"),
    ('r', "ŕř"),
    ('s', "śšşșß"),
    ('t', "ťţț"),
    ('u', "úùûůüűųū"),
    ('y', "ýÿ"),
    ('z', "źžż"),
];

const ASCII_WEIGHTS: [u8; 128] = {
    let mut weights = [0; 128];
    let mut at = 0;
    while at < 128 {
        if (at as u8).is_ascii_alphanumeric() {
            weights[at] = (at as u8).to_ascii_lowercase();
        }
        at += 1;
    }
    let punctuation = PUNCTUATION_IN_ORDER.as_bytes();
    at = 0;
    while at < punctuation.len() {
        weights[punctuation[at] as usize] = at as u8 + 1;
        at += 1;
    }
    weights
};

/// The weights of a character's letter and of its accent.
#[inline]
fn weights(character: char) -> (u32, usize) {
    if character.is_ascii() {
        return (ASCII_WEIGHTS[character as usize].into(), 0);
    }
    let lower = character.to_lowercase().next().unwrap_or(character);
    ACCENTED
        .iter()
        .find_map(|(letter, accented)| Some((*letter as u32, accented.find(lower)? + 1)))
        .unwrap_or((lower as u32, 0))
}

/// Compares by letters, then by accents, then by case.
pub fn collate(a: &str, b: &str) -> Ordering {
    let letter = |c| weights(c).0;
    let accent = |c| weights(c).1;
    (a.chars().map(letter).cmp(b.chars().map(letter)))
        .then_with(|| a.chars().map(accent).cmp(b.chars().map(accent)))
        .then_with(|| a.chars().map(char::is_uppercase).cmp(b.chars().map(char::is_uppercase)))
        .then_with(|| a.cmp(b))
}
