//! What a client sends: first through a parser alone, and then through a whole connection.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use bytes::BytesMut;
use tempfile::TempDir;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio_util::codec::Decoder;

use crate::config::Limits;
use crate::hall::{Hall, Protocol};
use crate::net::{Frame, KeyDecoder, LineCodec, TerminalInput, serve};
use crate::screen::Key;
use crate::session::Session;
use crate::util::now;

/// Opening a hall takes as long as many connections do.
const VISITS_PER_HALL: u64 = 500;
/// Virtual time after a packet, so that games and timers move on.
const PAUSE: Duration = Duration::from_millis(130);
const TERMINAL: &[u8] = b"mode keys\n\xff\xfd\x03\xff\xfd\x01";
/// What a terminal has typed before the input.
const OPENINGS: [&str; 8] = [
    "",
    "\rboom 1 clues\r",
    "\rbomberman 1\r\r",
    "\rbounce 3\r\r",
    "\rbattle\r",
    "\rbounce 1\r\rqreplay\r",
    "\rrace\r",
    "\rrace\radd\radd\radd\radd\radd\radd\radd\r\r",
];

fn limits() -> Limits {
    Limits {
        max_line_bytes: 128,
        max_subnegotiation_bytes: 32,
        ..Limits::default()
    }
}

/// The first byte gives the size of the packets, which must not matter.
pub fn telnet(data: &[u8]) {
    let [size, bytes @ ..] = data else { return };
    let packets = || bytes.chunks(usize::from(*size) + 1);
    let frames = decode(packets());
    assert_eq!(frames, decode([bytes].into_iter()));
    for frame in frames {
        if let Frame::Line(line) = frame {
            assert!(line.len() <= limits().max_line_bytes && !line.contains(char::is_control));
        }
    }
    converse(packets());
}

fn decode<'a>(packets: impl Iterator<Item = &'a [u8]>) -> Vec<Frame> {
    let (mut codec, mut frames) = (LineCodec::new(&limits()), Vec::new());
    for packet in packets {
        let mut buffer = BytesMut::from(packet);
        frames.extend(std::iter::from_fn(|| codec.decode(&mut buffer).unwrap()));
    }
    // These two tell of the packets on purpose.
    frames.retain(|frame| !matches!(frame, Frame::Partial | Frame::Cursor(_)));
    frames
}

/// The first byte chooses the screen. Nothing may swallow a Ctrl-C that follows.
pub fn keys(data: &[u8]) {
    let [screen, bytes @ ..] = data else { return };
    let (mut decoder, mut last) = (KeyDecoder::default(), None);
    for &byte in bytes.iter().chain(b"\x03") {
        decoder.push(byte);
        while let Some(input) = decoder.next() {
            assert!(!matches!(input, TerminalInput::Key(Key::Char(c)) if c.is_control()));
            last = Some(input);
        }
    }
    assert_eq!(last, Some(TerminalInput::Key(Key::Ctrl('c'))));
    let opening = OPENINGS[usize::from(*screen) % OPENINGS.len()];
    let setup = [TERMINAL, opening.as_bytes()];
    converse(setup.into_iter().chain(bytes.chunks(8)));
}

/// Lines of text or JSON. Unless they ask for a terminal, the answers are plain text.
pub fn commands(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    let lines = std::iter::once("mode lines\n").chain(text.split_inclusive('\n'));
    let output = converse(lines.map(str::as_bytes));
    let has_negotiated = output.contains(&0xff);
    if has_negotiated {
        return;
    }
    for line in String::from_utf8(output).unwrap().split("\r\n") {
        assert!(!line.contains(|c: char| c.is_ascii_control()), "{line:?}");
        if line.starts_with("{\"") {
            serde_json::from_str::<serde_json::Value>(line).expect(line);
        } else {
            assert!(line.matches("> ").count() <= 1, "{line:?}");
        }
    }
}

/// Returns all that the server sent.
fn converse<'a>(packets: impl Iterator<Item = &'a [u8]>) -> Vec<u8> {
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    let runtime = runtime.enable_time().start_paused(true).build().unwrap();
    runtime.block_on(async {
        let (ours, theirs) = tokio::io::duplex(1 << 16);
        let ((mut from, mut to), mut output) = (tokio::io::split(ours), Vec::new());
        let (hall, number) = next_visit();
        let peer = [127, 0, 0, 1].into();
        let handle = hall.connections.open(number, peer, Protocol::Telnet, None);
        let session = Session::new(&hall, handle, now());
        let send = async {
            for packet in packets {
                to.write_all(packet).await?;
                tokio::time::sleep(PAUSE).await;
            }
            to.shutdown().await
        };
        let served = serve(theirs, |_| 0, None, session);
        let (served, ..) = tokio::join!(served, send, from.read_to_end(&mut output));
        served.unwrap();
        output
    })
}

fn next_visit() -> (Arc<Hall>, u64) {
    thread_local! {
        static OPEN: RefCell<Option<(Arc<Hall>, TempDir, u64)>> = const { RefCell::new(None) };
    }
    OPEN.with_borrow_mut(|open| {
        open.take_if(|(.., visits)| *visits == VISITS_PER_HALL);
        let (hall, _, visits) = open.get_or_insert_with(|| {
            let folder = tempfile::tempdir().unwrap();
            let hall = Hall::open(folder.path(), limits(), Some(1)).unwrap();
            (Arc::new(hall), folder, 0)
        });
        *visits += 1;
        (Arc::clone(hall), *visits)
    })
}
