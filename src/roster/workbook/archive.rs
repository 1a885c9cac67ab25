//! The zip archive of XML parts that an `.xlsx` or `.ods` file is.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use anyhow::{Context, Result, ensure};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use zip::ZipArchive;

use super::UNREADABLE;

const MAX_UNPACKED_BYTES: u64 = 64 << 20;
/// Excel allows a number format 255 characters.
const MAX_STYLE_TAG_BYTES: usize = 4 << 10;

pub struct Archive<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Archive<'a> {
    /// Unpacks every part to check its size, as the sizes that an archive states can be false.
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).context(UNREADABLE)?;
        let mut budget = MAX_UNPACKED_BYTES;
        for index in 0..archive.len() {
            let part = archive.by_index(index).context(UNREADABLE)?;
            let is_styles = part.name_raw().ends_with(b"/styles.xml");
            let mut part = part.take(budget + 1);
            if is_styles {
                check_styles(&mut part)?;
            }
            io::copy(&mut part, &mut io::sink()).context(UNREADABLE)?;
            budget = (part.limit().checked_sub(1)).context("it unpacks to more than 64 MiB")?;
        }
        Ok(Self(archive))
    }

    pub fn has(&self, path: &str) -> bool {
        self.0.index_for_name(path).is_some()
    }

    /// Passes on each event of the part whose path ends in `path`, in any case. An empty element
    /// comes as a start and an end.
    pub fn read(&mut self, path: &str, mut on: impl FnMut(Event<'_>) -> Result<()>) -> Result<()> {
        let wanted = path.to_lowercase();
        let (exact, mut all) = (self.0.index_for_name(path), 0..self.0.len());
        let ends_right = |index: &usize| {
            let part = self.0.by_index_raw(*index);
            let name = part.map(|it| String::from_utf8_lossy(it.name_raw()).to_lowercase());
            name.is_ok_and(|name| name.replace('\\', "/").ends_with(&wanted))
        };
        let index = exact.or_else(|| all.find(ends_right)).context(UNREADABLE)?;
        let part = self.0.by_index(index).context(UNREADABLE)?;
        let (mut reader, mut buffer) = (Reader::from_reader(BufReader::new(part)), Vec::new());
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().check_end_names = false;
        loop {
            match reader.read_event_into(&mut buffer).context(UNREADABLE)? {
                Event::Eof => return Ok(()),
                event => on(event)?,
            }
            buffer.clear();
        }
    }
}

/// The value of an element's attribute, whatever its namespace.
pub fn attribute(element: &BytesStart<'_>, name: &str) -> Option<String> {
    let mut all = element.attributes().flatten();
    let found = all.find(|it| it.key.local_name().as_ref() == name)?;
    Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into())
}

/// Calamine copies a number format or a font's name into every style that uses it. The
/// worker's limits would stop that too, but later and without naming the cause.
fn check_styles(part: impl Read) -> Result<()> {
    for tag in BufReader::new(part).split(b'<') {
        ensure!(
            tag.context(UNREADABLE)?.len() <= MAX_STYLE_TAG_BYTES,
            "it has a cell format of more than 4 KiB; clear its formats, or save it as CSV"
        );
    }
    Ok(())
}
