//! A class list, and the gradebook that it becomes.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::roster::{
    self, Dialect, GradebookOptions, Hints, MAX_STUDENTS, MarkRow, Marks, Roster, StudentName,
    System,
};

const BOOK: [(&str, &str); 3] = [
    (
        "_rels/.rels",
        r#"<Relationships><Relationship Id="b" Target="xl/workbook.xml"
           Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/></Relationships>"#,
    ),
    (
        "xl/workbook.xml",
        r#"<workbook><sheets><sheet name="Class" sheetId="1" r:id="s"/></sheets></workbook>"#,
    ),
    (
        "xl/_rels/workbook.xml.rels",
        r#"<Relationships><Relationship Id="s" Target="worksheets/sheet1.xml"
           Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"/></Relationships>"#,
    ),
];
const PARTS: [&str; 3] = [
    "xl/worksheets/sheet1.xml",
    "xl/styles.xml",
    "xl/sharedStrings.xml",
];

/// Input that starts as a worksheet does is packed first, as no change to an archive
/// gets past its checksums. Each NUL then starts the next of [`PARTS`].
pub fn rosters(data: &[u8]) {
    let packed = data.starts_with(b"<worksheet").then(|| pack(data));
    let Ok(import) = roster::read(packed.as_deref().unwrap_or(data), &Hints::default()) else {
        return;
    };
    let roster = import.roster;
    assert!(roster.namesakes().count() <= MAX_STUDENTS);
    for (name, _) in roster.students() {
        assert!(!name.as_str().is_empty() && !name.as_str().contains(char::is_control));
    }
    let stored = serde_json::to_string(&roster).unwrap();
    assert_eq!(serde_json::from_str::<Roster>(&stored).unwrap(), roster);

    let mut grown = roster.clone();
    grown.add(&StudentName::stored("Ada King Lovelace"));
    let matches = grown.compare(&roster, &[]).unwrap().matches;
    let merged = grown.merged(&roster, &matches);
    assert!(merged.students().count() > roster.students().count());

    let mut written = Vec::new();
    for system in System::ALL.map(Some).into_iter().chain([None]) {
        let row = MarkRow {
            marks: vec![Some(1.0)],
            has_left: false,
            is_omitted: false,
        };
        let marks = Marks {
            titles: vec!["Quiz".into()],
            out_of: 10.0,
            rows: vec![row; merged.students().count()],
        };
        // A list with no ID gives no upload.
        if let Ok(export) = merged.gradebook(
            marks,
            &GradebookOptions {
                system,
                ..Default::default()
            },
        ) {
            export
                .sheet
                .write_csv(Dialect::default(), &mut written)
                .unwrap();
        }
    }
    assert!(!written.is_empty());
    let mut reader = csv::ReaderBuilder::new();
    for row in reader
        .has_headers(false)
        .flexible(true)
        .from_reader(&*written)
        .records()
    {
        for cell in &row.unwrap() {
            assert!(!cell.trim_start().starts_with(['=', '@']), "{cell:?}");
            assert!(!cell.contains(|c: char| c.is_control() && c != '\n'));
        }
    }
}

fn pack(data: &[u8]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let fixed = BOOK.map(|(name, text)| (name, text.as_bytes()));
    let given = PARTS.into_iter().zip(data.split(|&byte| byte == 0));
    for (name, bytes) in fixed.into_iter().chain(given) {
        archive.start_file(name, options).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
