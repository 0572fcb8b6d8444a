//! The bytes of a replay, as `docs/file-formats.md` lays them out: a signature, a version and tagged chunks.

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;

use super::{Header, Tick};
use crate::arena::sim::{self, Controls, Input, MAX_PLAYERS};

const SIGNATURE: &[u8; 8] = b"ALZRPLAY";
/// Rises only for a change that older readers cannot skip. New data goes in a chunk with a new tag.
const VERSION: u32 = 1;
const HEADER: [u8; 4] = *b"HEAD";
const TICKS: [u8; 4] = *b"TICK";
const END: [u8; 4] = *b"DONE";
const MAX_HEADER_BYTES: usize = 1 << 20;
const CONTROLS_BYTES: usize = 7;
const NO_PERK: u8 = u8::MAX;

fn chunk(tag: [u8; 4], payload: &[u8]) -> Vec<u8> {
    [&tag, &(payload.len() as u32).to_le_bytes(), payload].concat()
}

/// What a replay starts with.
pub fn opening(header: &Header) -> Result<Vec<u8>> {
    let json = serde_json::to_vec(header)?;
    ensure!(json.len() <= MAX_HEADER_BYTES, "the rules are larger than a replay can hold");
    Ok([SIGNATURE.as_slice(), &VERSION.to_le_bytes(), &chunk(HEADER, &json)].concat())
}

/// The chunk for some consecutive ticks.
pub fn ticks(ticks: &[Tick], players: usize) -> Vec<u8> {
    let mut payload = Vec::new();
    for Tick { input, checksum } in ticks {
        for Controls { walk, aim, fire, reload } in &input.players[..players] {
            payload.extend(walk.map(i8::cast_unsigned));
            payload.extend(aim.map(i16::to_le_bytes).as_flattened());
            payload.push(u8::from(*fire) | u8::from(*reload) << 1);
        }
        payload.push(input.perk.unwrap_or(NO_PERK));
        payload.extend(checksum.to_le_bytes());
    }
    chunk(TICKS, &payload)
}

/// What a finished replay ends with.
pub fn closing() -> Vec<u8> {
    chunk(END, &[])
}

/// The header, the ticks, and whether the replay was finished.
pub fn read(bytes: &[u8]) -> Result<(Header, Vec<Tick>, bool)> {
    let rest = bytes.strip_prefix(SIGNATURE).context("it is not an Alizarin replay")?;
    let (version, mut rest) = rest.split_first_chunk().context("it ends before its version")?;
    ensure_known("format", u32::from_le_bytes(*version), VERSION)?;
    let Some((HEADER, json)) = next_chunk(&mut rest) else { bail!("it has no header") };
    let header = read_header(json).map_err(|error| match error.downcast_ref::<serde_json::Error>() {
        Some(cause) if cause.is_eof() => anyhow!("it is cut short within its header"),
        _ => error.context("its header cannot be used"),
    })?;
    let record_bytes = header.setup.players * CONTROLS_BYTES + 5;
    let mut ticks = Vec::new();
    while let Some((tag, payload)) = next_chunk(&mut rest) {
        match tag {
            TICKS => ticks.extend(payload.chunks_exact(record_bytes).filter_map(read_tick)),
            END => return Ok((header, ticks, true)),
            _ => {}
        }
    }
    Ok((header, ticks, false))
}

fn ensure_known(kind: &str, version: u32, newest: u32) -> Result<()> {
    ensure!(
        version <= newest,
        "its {kind} version is {version} and this release reads up to {newest}; update Alizarin"
    );
    Ok(())
}

/// A chunk that was cut short gives what there is of it.
fn next_chunk<'a>(bytes: &mut &'a [u8]) -> Option<([u8; 4], &'a [u8])> {
    let (tag, rest) = bytes.split_first_chunk()?;
    let (length, rest) = rest.split_first_chunk()?;
    let (payload, rest) = rest.split_at(rest.len().min(u32::from_le_bytes(*length) as usize));
    *bytes = rest;
    Some((*tag, payload))
}

fn read_header(json: &[u8]) -> Result<Header> {
    /// Read first, since a newer simulation's rules may not parse.
    #[derive(Deserialize)]
    struct Versioned {
        simulation_version: u32,
    }
    ensure!(json.len() <= MAX_HEADER_BYTES, "it is larger than the limit of 1 MiB");
    ensure_known("simulation", serde_json::from_slice::<Versioned>(json)?.simulation_version, sim::VERSION)?;
    let header: Header = serde_json::from_slice(json)?;
    let players = header.setup.players;
    ensure!((1..=MAX_PLAYERS).contains(&players), "it has {players} players, and a run has 1 to {MAX_PLAYERS}");
    header.rules.check()?;
    Ok(header)
}

fn read_tick(record: &[u8]) -> Option<Tick> {
    let (record, checksum) = record.split_last_chunk()?;
    let (&perk, players) = record.split_last()?;
    let mut input = Input { perk: (perk != NO_PERK).then_some(perk), ..Input::default() };
    for (controls, bytes) in input.players.iter_mut().zip(players.as_chunks::<CONTROLS_BYTES>().0) {
        let [east, south, x_low, x_high, y_low, y_high, buttons] = *bytes;
        *controls = Controls {
            walk: [east, south].map(u8::cast_signed),
            aim: [[x_low, x_high], [y_low, y_high]].map(i16::from_le_bytes),
            fire: buttons & 1 != 0,
            reload: buttons & 2 != 0,
        };
    }
    Some(Tick { input, checksum: u32::from_le_bytes(*checksum) })
}
