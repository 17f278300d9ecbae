//! How R prints and deparses.
