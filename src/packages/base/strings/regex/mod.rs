//! Regular expressions: R's extended syntax, Perl's, and fixed strings.

mod matches;
mod pattern;
mod replace;
mod search;
mod split;
mod syntax;
