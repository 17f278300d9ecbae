//! The data sets of every package. They are embedded compressed, and one is decoded only when it is asked for.

use crate::files::serial::read_workspace;
use crate::value::Value;

struct DataSet {
    package: &'static str,
    name: &'static str,
    /// The objects that it defines, separated by spaces.
    objects: &'static str,
    workspace: &'static [u8],
}

macro_rules! set {
    ($package:literal, $name:literal, $objects:literal) => {
        DataSet {
            package: $package,
            name: $name,
            objects: $objects,
            workspace: include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/data/", $package, "/", $name, ".rda")),
        }
    };
}

static SETS: &[DataSet] = &include!("../../data/index.rs");

impl DataSet {
    fn defines(&self, object: &str) -> bool {
        self.objects.split(' ').any(|name| name == object)
    }

    fn decode(&self) -> Option<Vec<(String, Value)>> {
        let objects = read_workspace(self.workspace, &|_| None).ok()?;
        Some(objects.into_iter().map(|(name, value)| (name.to_string(), value)).collect())
    }
}

fn sets_of(package: &str) -> impl Iterator<Item = &'static DataSet> {
    SETS.iter().filter(move |set| set.package == package)
}

/// An object by its own name, such as `state.x77`. Each call decodes it anew.
pub fn find(package: &str, object: &str) -> Option<Value> {
    let objects = sets_of(package).find(|set| set.defines(object))?.decode()?;
    objects.into_iter().find_map(|(name, value)| (name == object).then_some(value))
}

/// What `data(set)` defines: all of a set such as `state`, or one object by its own name.
pub fn load(package: &str, set: &str) -> Option<Vec<(String, Value)>> {
    match sets_of(package).find(|candidate| candidate.name == set) {
        Some(whole) => whole.decode(),
        None => Some(vec![(set.to_string(), find(package, set)?)]),
    }
}

/// The names of a package's objects.
pub fn names(package: &str) -> Vec<&'static str> {
    sets_of(package).flat_map(|set| set.objects.split(' ')).collect()
}

/// The packages that have a set or an object of this name, for a hint when it is not found.
pub fn packages_with(name: &str) -> Vec<&'static str> {
    SETS.iter().filter(|set| set.name == name || set.defines(name)).map(|set| set.package).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_set_decodes_to_the_objects_in_the_index() {
        for set in SETS {
            let names: Vec<_> = set.decode().expect(set.name).into_iter().map(|(name, _)| name).collect();
            assert_eq!(names.join(" "), set.objects);
        }
    }

    #[test]
    fn an_object_is_found_within_its_set() {
        assert_eq!(find("datasets", "state.x77").unwrap().matrix_dim(), Some((50, 8)));
        assert_eq!(packages_with("Boston"), ["MASS", "ISLR2"]);
    }
}
