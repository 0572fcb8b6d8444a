//! A seeded mutation fuzzer, for the tests of everything that reads users' files. `scripts/fuzz` runs it for longer.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use serde_json::{Value, json};

/// Runs a case for each seed. A case says whether its input was accepted, and panics if that went wrong.
pub fn run(rounds: u64, case: impl Fn(&mut Rng) -> bool) {
    let rounds = rounds * std::env::var("ALIZARIN_FUZZ").map_or(1, |factor| factor.parse().unwrap());
    let is_accepted = |&seed: &u64| {
        catch_unwind(AssertUnwindSafe(|| case(&mut Rng::with_seed(seed)))).unwrap_or_else(|_| panic!("seed {seed}"))
    };
    let accepted = (0..rounds).filter(is_accepted).count() as u64;
    assert!((1..rounds).contains(&accepted), "{accepted} of {rounds} were accepted, so the damage tests nothing");
}

/// With a few bytes or words replaced, or spans dropped or repeated.
pub fn damaged_bytes(original: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..rng.u8(1..4) {
        let at = rng.usize(..=bytes.len());
        let up_to = |length: usize| at..bytes.len().min(at + length);
        let (span, with) = match rng.u8(..16) {
            0 => (up_to(bytes.len()), vec![]),
            1 => (up_to(rng.usize(1..16)), vec![]),
            2 => (up_to(0), bytes[up_to(rng.usize(1..64))].to_vec()),
            3 => (up_to(8), vec![rng.choice([0, 0x7f, 0xfd, 0xff]).unwrap(); up_to(8).len()]),
            4 | 5 => (up_to(4), rng.choice([0, 1, 1 << 31, u32::MAX, 0x7f80_0000]).unwrap().to_le_bytes().to_vec()),
            6..10 => (up_to(1), vec![rng.choice(*b"0123456789-.e\"{[").unwrap()]),
            _ => (up_to(1), vec![rng.u8(..)]),
        };
        bytes.splice(span, with);
    }
    bytes
}

/// With a few items dropped or repeated, or values replaced by awkward numbers or by `words`.
pub fn damaged_value(original: &Value, words: &[&str], rng: &mut Rng) -> Value {
    let mut value = original.clone();
    (0..rng.u8(1..4)).for_each(|_| damage(&mut value, words, rng));
    value
}

fn damage(value: &mut Value, words: &[&str], rng: &mut Rng) {
    const AWKWARD: [f64; 10] = [-1e9, -1.0, 1e-30, 0.5, 1e4, 1e9, 1e14, 4294967295.0, 3e38, 1e39];
    match value {
        Value::Array(items) if !items.is_empty() => match (rng.u8(..16), rng.usize(..items.len())) {
            (0, index) => drop(items.remove(index)),
            (1, index) => items.push(items[index].clone()),
            (2, _) => items.clear(),
            (_, index) => damage(&mut items[index], words, rng),
        },
        Value::Object(members) if !members.is_empty() => {
            let key = rng.choice(Vec::from_iter(members.keys().cloned())).unwrap();
            if rng.u8(..12) == 0 { drop(members.remove(&key)) } else { damage(&mut members[&key], words, rng) }
        }
        Value::String(_) => *value = json!(rng.choice(words)),
        Value::Bool(flag) => *flag ^= true,
        _ if rng.bool() => *value = json!(rng.choice([0, 0, 1, 2, 3, 4, 7, 255, 256, 5120, 5123, 5126, 65535, 65536])),
        _ => *value = json!(rng.choice(AWKWARD)),
    }
}
