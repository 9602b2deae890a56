//! GGRS trusts its peers: a message can make it panic, or allocate without bound. None reaches it before it is seen
//! here to be one that an honest peer could have sent. Its fields are private, so these types repeat their layout.

use std::time::{SystemTime, UNIX_EPOCH};

use ggrs::{Frame, Message};
use serde::Deserialize;

use super::packet::from_bytes;

/// GGRS keeps at most so many inputs that a peer has not acknowledged.
const MAX_PENDING: usize = 130;
/// A checksum of a frame older than this is of no use, and would never be dropped.
const OLDEST_CHECKSUM: Frame = 600;
/// In milliseconds. A longer round trip would overflow its sums.
const LONGEST_ROUND_TRIP: u128 = 60_000;

#[derive(Deserialize)]
#[allow(dead_code, reason = "fields that are not read still hold their places")]
enum Body {
    SyncRequest(u32),
    SyncReply(u32),
    Input {
        /// For each player, whether it is disconnected, and its last frame.
        statuses: Vec<(bool, Frame)>,
        disconnect_requested: bool,
        start_frame: Frame,
        ack_frame: Frame,
        bytes: Vec<u8>,
    },
    InputAck(Frame),
    QualityReport(i16, u128),
    QualityReply(u128),
    ChecksumReport(u128, Frame),
    KeepAlive,
}

/// What one peer may send now.
pub(super) struct Expected {
    pub players: usize,
    /// How many players' inputs it sends: none if it is a spectator, and all to one.
    pub inputs: usize,
    pub has_checksums: bool,
    /// One's own frame, and the last that it can have an input for.
    pub frames: [Frame; 2],
}

pub(super) fn vet(bytes: &[u8], expected: &Expected) -> Option<Message> {
    let ((_magic, body), [own, latest]): ((u16, Body), _) = (from_bytes(bytes)?, expected.frames);
    let is_honest = match body {
        // Leaving is told by cards. GGRS would roll back to before the leaver's last input, perhaps past its window.
        Body::Input {
            statuses,
            disconnect_requested,
            start_frame,
            bytes,
            ..
        } => {
            let count = count_inputs(&bytes, 4 * expected.inputs)?;
            expected.inputs > 0
                && !disconnect_requested
                && statuses.len() == expected.players
                && statuses.iter().all(|&(is_gone, _)| !is_gone)
                && (0..=latest - count + 1).contains(&start_frame)
        }
        Body::QualityReply(sent) => {
            let now = SystemTime::now().duration_since(UNIX_EPOCH).ok()?;
            now.as_millis().abs_diff(sent) <= LONGEST_ROUND_TRIP
        }
        Body::ChecksumReport(_, frame) => {
            expected.has_checksums && (own - OLDEST_CHECKSUM..=latest).contains(&frame)
        }
        _ => true,
    };
    is_honest.then(|| from_bytes(bytes))?
}

/// How many inputs of `size` bytes there are, if that is all there is. They are coded in runs, each after its size.
fn count_inputs(mut coded: &[u8], size: usize) -> Option<Frame> {
    let (mut plain, record) = (Vec::new(), size + 2);
    while !coded.is_empty() {
        // No honest run needs a longer number than two bytes of seven bits.
        let head = match *coded.split_off_first()? {
            low @ ..0x80 => usize::from(low),
            low => {
                usize::from(low & 0x7f)
                    | usize::from(*coded.split_off_first().filter(|&&high| high < 0x80)?) << 7
            }
        };
        match head & 3 {
            1 => plain.resize(plain.len() + (head >> 2), 0),
            3 => plain.resize(plain.len() + (head >> 2), 0xff),
            _ => plain.extend(coded.split_off(..head >> 1)?),
        }
        if plain.len() > MAX_PENDING * record {
            return None;
        }
    }
    let is_whole = |own: &[u8]| own.len() == record && own[..2] == (size as u16).to_le_bytes();
    (plain.chunks(record).all(is_whole)).then_some((plain.len() / record) as Frame)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::peers::packet::to_bytes;

    const EXPECTED: Expected = Expected {
        players: 2,
        inputs: 1,
        has_checksums: true,
        frames: [1000, 1040],
    };
    /// A literal byte of 4, and a run of five zeros.
    const ONE_INPUT: [u8; 3] = [2, 4, 5 << 2 | 1];

    fn input(statuses: &[(bool, i32)], start: i32, coded: &[u8]) -> Vec<u8> {
        to_bytes(&(7_u16, 2_u32, statuses, false, start, 0, coded))
    }

    #[test]
    fn an_input_passes_only_if_it_is_whole_near_and_says_nobody_has_left() {
        let (here, passes) = ([(false, 0); 2], |bytes: Vec<u8>| {
            vet(&bytes, &EXPECTED).is_some()
        });
        assert!(passes(input(&here, 1040, &ONE_INPUT)));
        assert!(!passes(input(&here, 1040, &ONE_INPUT.repeat(2))));
        assert!(!passes(input(&here, i32::MAX, &ONE_INPUT)));
        assert!(!passes(input(&here, 0, &ONE_INPUT.repeat(200))));
        assert!(!passes(input(&here[..1], 5, &ONE_INPUT)));
        assert!(!passes(input(&[(false, 0), (true, 3)], 5, &ONE_INPUT)));
        // A run of gigabytes, a number that never ends, a literal that is cut short, and an input of another size.
        for coded in [
            &[0xfd, 0xff, 0xff, 0xff, 0x7f][..],
            &[0x80],
            &[40, 1],
            &[2, 9, 5 << 2 | 1],
        ] {
            assert!(!passes(input(&here, 5, coded)), "{coded:?}");
        }
        assert!(
            vet(
                &input(&here, 5, &[]),
                &Expected {
                    inputs: 0,
                    ..EXPECTED
                }
            )
            .is_none()
        );
    }

    #[test]
    fn a_checksum_or_a_round_trip_out_of_reach_is_dropped() {
        let checksum = |frame: i32| to_bytes(&(7_u16, 6_u32, 0_u128, frame));
        assert!(vet(&checksum(990), &EXPECTED).is_some());
        assert!(vet(&checksum(3), &EXPECTED).is_none());
        assert!(
            vet(
                &checksum(990),
                &Expected {
                    has_checksums: false,
                    ..EXPECTED
                }
            )
            .is_none()
        );
        assert!(vet(&to_bytes(&(7_u16, 5_u32, 0_u128)), &EXPECTED).is_none());
    }
}
