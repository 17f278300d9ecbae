//! The likely fix for a misspelt name.

/// The candidate that `name` is most likely a slip for: other case, or a typing error or two.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |name: &str| name.to_lowercase().replace('_', ".");
    let (wanted, tolerated) = (plain(name), (name.len() / 3).min(2));
    let scored = candidates
        .into_iter()
        .filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= tolerated)
        .map(|candidate| (strsim::osa_distance(&wanted, &plain(candidate)), candidate));
    scored.min_by_key(|&(distance, _)| distance).filter(|&(distance, _)| distance <= tolerated).map(|(_, best)| best)
}

/// A hint for [`crate::value::Error::with_hint`].
pub fn did_you_mean<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(name, candidates).map(|best| format!("did you mean `{best}`?"))
}
