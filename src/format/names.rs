//! Making names valid, distinct and short.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::syntax::is_reserved;
use crate::value::Text;

/// R's `make.names`.
pub fn make_names(names: &[Text], unique: bool) -> Vec<Text> {
    let mut valid: Vec<Text> = names.iter().map(|name| make_name(name).into()).collect();
    if unique {
        // Names that were valid as given have the first claim.
        let mut order: Vec<_> = (0..names.len()).collect();
        order.sort_by_key(|&at| valid[at] != names[at]);
        let distinct = make_unique(&order.iter().map(|&at| valid[at].clone()).collect::<Vec<_>>(), ".");
        order.into_iter().zip(distinct).for_each(|(at, name)| valid[at] = name);
    }
    valid
}

fn make_name(name: &str) -> String {
    let starts_well = match name.strip_prefix('.') {
        Some(rest) => !rest.starts_with(|next: char| next.is_ascii_digit()),
        None => name.starts_with(char::is_alphabetic),
    };
    let kept =
        name.chars().map(|character| if character.is_alphanumeric() || character == '_' { character } else { '.' });
    (!starts_well).then_some('X').into_iter().chain(kept).chain(is_reserved(name).then_some('.')).collect()
}

/// R's `make.unique`: each repeat gets the first number that makes it new.
pub fn make_unique(names: &[Text], separator: &str) -> Vec<Text> {
    let mut taken: FxHashSet<Text> = names.iter().cloned().collect();
    if taken.len() == names.len() {
        return names.to_vec();
    }
    let mut counts = FxHashMap::default();
    let distinct = |name| {
        let count: &mut usize = counts.entry(name).or_default();
        loop {
            let candidate: Text =
                if *count == 0 { Text::clone(name) } else { format!("{name}{separator}{count}").into() };
            *count += 1;
            if *count == 1 || taken.insert(candidate.clone()) {
                return candidate;
            }
        }
    };
    names.iter().map(distinct).collect()
}

/// R's `abbreviate`. Unless `strict`, names whose abbreviations clash are given more letters.
pub fn abbreviate(names: &[Text], length: usize, strict: bool) -> Vec<Text> {
    let mut short: FxHashMap<&str, String> = FxHashMap::default();
    let mut clashing: Vec<_> = names.iter().filter_map(Text::get).map(str::trim).collect();
    let longest = clashing.iter().map(|name| name.len()).max().unwrap_or(0);
    for length in length..=longest.max(length) {
        short.extend(clashing.iter().map(|&name| (name, shorten(name, length))));
        let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
        short.values().for_each(|abbreviation| *uses.entry(abbreviation).or_default() += 1);
        clashing =
            short.iter().filter(|(_, abbreviation)| uses[abbreviation.as_str()] > 1).map(|(&name, _)| name).collect();
        if strict || clashing.is_empty() {
            break;
        }
    }
    names.iter().map(|name| name.get().map_or(Text::NA, |name| (&short[name.trim()]).into())).collect()
}

/// Drops letters from the end, the least telling kinds first, but never the first of a word.
fn shorten(name: &str, length: usize) -> String {
    let is_vowel: fn(char) -> bool = |letter| "aeiouàáâãäåèéêëìíîïòóôõöøùúûü".contains(letter);
    let is_lower: fn(char) -> bool = char::is_lowercase;
    let is_visible: fn(char) -> bool = |letter| !letter.is_whitespace();
    let mut letters: Vec<char> = name.chars().collect();
    let mut visible = letters.iter().filter(|&&letter| is_visible(letter)).count();
    for (is_dropped, word_ends_only) in
        [(is_vowel, true), (is_vowel, false), (is_lower, true), (is_lower, false), (is_visible, false)]
    {
        for at in (1..letters.len()).rev() {
            let ends_word = letters.get(at + 1).is_none_or(|next| next.is_whitespace());
            if visible > length
                && is_dropped(letters[at])
                && is_visible(letters[at - 1])
                && (ends_word || !word_ends_only)
            {
                letters.remove(at);
                visible -= 1;
            }
        }
    }
    while let Some(at) = letters.iter().rposition(|letter| letter.is_whitespace()).filter(|_| letters.len() > length) {
        letters.remove(at);
    }
    letters.into_iter().collect()
}
