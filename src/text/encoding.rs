//! Turns a file's bytes into text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

/// Decodes bytes as `chosen`, or else as their likeliest encoding, and tells which was used. A
/// byte-order mark overrules both. Bytes that do not fit become U+FFFD.
pub fn decode(bytes: &[u8], chosen: Option<&'static Encoding>) -> (String, &'static Encoding) {
    // The detector does not know UTF-16, in which every other byte of ASCII text is zero.
    let has_zeros = |from: usize| {
        let every_other = bytes.iter().skip(from).step_by(2);
        every_other.filter(|&&byte| byte == 0).count() > bytes.len() / 8
    };
    let encoding = match chosen {
        Some(chosen) => chosen,
        None if has_zeros(1) => UTF_16LE,
        None if has_zeros(0) => UTF_16BE,
        None => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            detector.guess(None, Utf8Detection::Allow)
        }
    };
    let (text, encoding, _) = encoding.decode(bytes);
    (text.into(), encoding)
}

/// The encoding that has a label such as `utf-8`, `windows-1254` or `shift_jis`.
pub fn encoding_named(label: &str) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes())
}
