//! Tables, saved workspaces and connections.
