//! Suggests the right name for a misspelt one in a settings or rules file.

use anyhow::{Error, anyhow};

/// Puts the nearest name in place of serde's list of them all. Any other error passes through.
pub fn suggest(error: impl Into<Error>) -> Error {
    let error = error.into();
    let message = error.to_string();
    // As in "unknown field `volme`, expected one of `mode`, `volume`", with a line on where it is.
    let (first_line, place) = message.split_once('\n').unwrap_or((&message, ""));
    let mut names = first_line.split('`').skip(1).step_by(2);
    let Some(wrong) = names.next().filter(|_| first_line.starts_with("unknown ")) else { return error };
    let likeness = |name: &str| strsim::jaro_winkler(name, &wrong.to_lowercase());
    match names.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).filter(|nearest| likeness(nearest) > 0.75) {
        Some(nearest) => anyhow!("{}; did you mean `{nearest}`?", format!("there is no `{wrong}` {place}").trim_end()),
        None => error,
    }
}
