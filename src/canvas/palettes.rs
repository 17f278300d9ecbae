//! Named sets of colours, and named paths through colour space.

use super::Colour;

fn colours_in(digits: &str) -> Vec<Colour> {
    (0..digits.len()).step_by(6).filter_map(|at| Colour::from_hex(digits.get(at..at + 6)?)).collect()
}

/// Finds a name whatever its case and punctuation; the start of one will do.
fn find<T>(entries: impl Iterator<Item = (&'static str, T)>, wanted: &str) -> Option<T> {
    let plain = |name: &str| name.to_lowercase().replace(['-', '_', ' ', '.', ','], "");
    let wanted = plain(wanted);
    let matching = entries.filter(|(name, _)| plain(name).starts_with(&wanted));
    matching.min_by_key(|(name, _)| name.len()).map(|(_, entry)| entry)
}

fn sets() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("tables/palettes.txt").lines().filter_map(|line| line.split_once('\t'))
}

pub fn set_names() -> impl Iterator<Item = &'static str> {
    sets().map(|(name, _)| name)
}

pub fn set(name: &str) -> Option<Vec<Colour>> {
    find(sets(), name).map(colours_in)
}

/// A path through colour space, known at sixty even steps.
pub struct Path {
    pub name: &'static str,
    /// Qualitative, sequential or diverging.
    pub kind: &'static str,
    is_ring: bool,
    digits: &'static str,
}

impl Path {
    pub fn all() -> impl Iterator<Item = Path> {
        include_str!("tables/hcl-palettes.txt").lines().filter_map(|line| {
            let mut fields = line.split('\t');
            Some(Path {
                name: fields.next()?,
                kind: fields.next()?,
                is_ring: fields.next()? == "ring",
                digits: fields.next()?,
            })
        })
    }

    pub fn named(name: &str) -> Option<Path> {
        find(Path::all().map(|path| (path.name, path)), name)
    }

    /// `count` evenly spaced colours, as intensities.
    pub fn sample(&self, count: usize) -> Vec<[f64; 3]> {
        let known = colours_in(self.digits);
        let steps = if self.is_ring { count } else { count.max(2) - 1 };
        let colour = |index: usize| {
            let place = (60 * index) as f64 / steps as f64;
            let [before, after] = [0, 1].map(|next| known[(place as usize + next) % known.len()].shares());
            [0, 1, 2].map(|channel| before[channel] + place.fract() * (after[channel] - before[channel]))
        };
        (0..count).map(colour).collect()
    }
}
