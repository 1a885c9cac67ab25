//! Workbooks of a few kilobytes that ask a careless reader for gigabytes.

use std::io::{Cursor, Write};

use anyhow::Result;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const MAIN: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const TYPES: &str = "http://schemas.openxmlformats.org/package/2006/content-types";

/// In one, many cells share a string of a million spaces. In the other, many styles share a
/// number format of a million digits.
pub fn oversized() -> Result<[Vec<u8>; 2]> {
    let blank = " ".repeat(1_000_000);
    let strings =
        format!(r#"<sst xmlns="{MAIN}"><si><t xml:space="preserve">{blank}</t></si></sst>"#);
    let rows = format!("<row>{}</row>", r#"<c t="s"><v>0</v></c>"#.repeat(400)).repeat(200);
    let (format, uses) = (
        "0".repeat(1_000_000),
        r#"<xf numFmtId="164" applyNumberFormat="1"/>"#.repeat(1_000),
    );
    let styles = format!(
        r#"<styleSheet xmlns="{MAIN}"><numFmts><numFmt numFmtId="164" formatCode="{format}"/></numFmts><cellXfs>{uses}</cellXfs></styleSheet>"#
    );
    Ok([
        workbook(&rows, ("xl/sharedStrings.xml", strings))?,
        workbook("", ("xl/styles.xml", styles))?,
    ])
}

/// A list of one student, with more rows under it and one more part.
fn workbook(rows: &str, part: (&str, String)) -> Result<Vec<u8>> {
    let relation = |kind: &str, target: &str| {
        format!(
            r#"<Relationships><Relationship Id="rId1" Type="{RELATIONS}/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let row = |text| format!(r#"<row><c t="inlineStr"><is><t>{text}</t></is></c></row>"#);
    let list = row("Name") + &row("Ada Lind");
    let sheets = format!(
        r#"<workbook xmlns="{MAIN}" xmlns:r="{RELATIONS}"><sheets><sheet name="Class" sheetId="1" r:id="rId1"/></sheets></workbook>"#
    );
    let sheet =
        format!(r#"<worksheet xmlns="{MAIN}"><sheetData>{list}{rows}</sheetData></worksheet>"#);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [
        (
            "[Content_Types].xml",
            format!(r#"<Types xmlns="{TYPES}"/>"#),
        ),
        ("_rels/.rels", relation("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", sheets),
        (
            "xl/_rels/workbook.xml.rels",
            relation("worksheet", "worksheets/sheet1.xml"),
        ),
        ("xl/worksheets/sheet1.xml", sheet),
        part,
    ] {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(text.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}
