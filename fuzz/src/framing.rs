//! Mends the checksums of a file, by docs/formats.md.

use xxhash_rust::xxh64::xxh64;

const HEADER: usize = 16;

/// Also those of a level within a replay, and of a world within a saved game.
pub fn mended(file: &[u8]) -> Vec<u8> {
    let mut file = file.to_vec();
    mend(&mut file, true);
    file
}

fn mend(file: &mut [u8], may_nest: bool) -> Option<()> {
    let (header, mut rest) = file.split_at_mut_checked(HEADER)?;
    let mut checksum = xxh64(header, 0);
    loop {
        let length = u32::from_le_bytes(*rest.get(4..)?.first_chunk()?) as usize;
        let section = rest.split_off_mut(..8 + length.next_multiple_of(8))?;
        let (head, payload) = section.split_at_mut(8);
        _ = match &head[..4] {
            b"LEVL" if may_nest => mend(&mut payload[..length], false),
            b"STAT" => mend_world(&mut payload[..length]),
            _ => None,
        };
        checksum = xxh64(section, checksum);
        rest.split_off_mut(..8)?
            .copy_from_slice(&checksum.to_le_bytes());
    }
}

fn mend_world(state: &mut [u8]) -> Option<()> {
    let start = state.windows(8).position(|mark| mark == b"TSTPSAVE")?;
    let (content, checksum) = state[start..].split_last_chunk_mut()?;
    *checksum = xxh64(content, 0).to_le_bytes();
    Some(())
}
