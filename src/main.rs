//! The `alizarin` command.

fn main() {}
