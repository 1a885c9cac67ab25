mod names;

use std::io::{Cursor, Write};

use calamine::{Data, Reader, Xlsx};
use proptest::prelude::*;
use rust_xlsxwriter::{Format, Workbook};

use super::*;
use crate::testing::seeded;

const CLEAN: &str = "Name,ID\nAda Lind,007\nJosé Núñez,008\n";
const CLASS: [&str; 2] = ["Ada Lind", "José Núñez"];

fn hinted(bytes: impl AsRef<[u8]>, hints: Hints) -> Result<Import, String> {
    read(bytes.as_ref(), &hints).map_err(|error| format!("{error:#}"))
}

fn with(bytes: impl AsRef<[u8]>, columns: &[&str]) -> Result<Roster, String> {
    let hints = Hints {
        name_columns: columns.iter().map(|&column| column.into()).collect(),
        ..Hints::default()
    };
    Ok(hinted(bytes, hints)?.roster)
}

fn names(roster: &Roster) -> Vec<&str> {
    roster.students().map(|(name, _)| name.as_str()).collect()
}

/// The plain gradebook with one column, whose marks repeat.
fn gradebook(roster: &Roster, marks: &[Option<f64>]) -> Sheet {
    let row = |(_, &mark)| MarkRow {
        marks: vec![mark],
        has_left: false,
        is_omitted: false,
    };
    let rows = roster
        .students()
        .zip(marks.iter().cycle())
        .map(row)
        .collect();
    let marks = Marks {
        titles: vec!["Score".into()],
        out_of: 20.0,
        rows,
    };
    roster
        .gradebook(marks, &GradebookOptions::default())
        .unwrap()
        .sheet
}

fn csv(sheet: &Sheet) -> String {
    let mut out = Vec::new();
    sheet.write_csv(Dialect::default(), &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn encodings_separators_titles_and_empty_rows_change_nothing() {
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let marked = format!("\u{feff}{}", CLEAN.replace(',', "\t"));
    let mut files: Vec<Vec<u8>> = vec![
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(CLEAN, u16::to_le_bytes),
        encoding_rs::WINDOWS_1252.encode(CLEAN).0.into(),
    ];
    files.extend(
        [
            marked,
            format!("```\n{}```", CLEAN.replace(',', " , ")),
            CLEAN.replace('\n', "\r\n"),
            CLEAN.replace('\n', "\r"),
            CLEAN.replace(',', "|"),
            CLEAN.replace('\n', ",,\n\n , ,\n"),
            format!("sep=;\n{}\u{1a}", CLEAN.replace(',', ";")),
            format!("Students\nClass 7B; spring\n\n{CLEAN}"),
            format!("Class 7B, spring, room 4\n{}", CLEAN.replace(',', ";")),
            ",\"Name\", \"ID\"\n, \"Ada Lind\",007\n,José Núñez,008".into(),
        ]
        .map(String::into_bytes),
    );
    let clean = with(CLEAN, &[]).unwrap();
    assert_eq!(names(&clean), CLASS);
    for file in files {
        let shown = file.escape_ascii();
        let read = with(&file, &[]).map(|it| Roster {
            semicolons: false,
            ..it
        });
        assert_eq!(read.as_ref(), Ok(&clean), "{shown}");
    }
}

#[test]
fn names_are_found_in_every_usual_layout() {
    for file in [
        "Ada Lind\n\n  José   Nu\u{301}n\u{303}ez\u{200b} ",
        "Lind, Ada\nNúñez, José",
        "# Exported: 2026\nAda Lind\nJosé Núñez\n2 students",
        "Lind, Ada,\n,,\nNúñez, José,",
        "NAME\nLind, Ada\nJosé Núñez",
        "My class\nStudents\nAda Lind <a@school.example>\n\"Núñez, José\"",
        "SURNAME;first_name\nLind;Ada\nNúñez;José",
        "Name;Vorname\nLind;Ada\nNúñez;José",
        "Name,First name\nAda Lind,Ada\nJosé Núñez,José",
        "Student,Student name\n1,Ada Lind\n2,José Núñez",
        "Student\tID\nLind, Ada\t1\nNúñez, José\t2",
        "Name,ID\nAda Lind,1\nName,ID\nJosé Núñez\nAverage,4\nTotal: 2 students",
        "Student,ID,Quiz\n,,Manual Posting\n  Points Possible,,5\n\"Lind, Ada\",1,\n\
         \"Núñez, José\",2,\n\"Student, Test\",9,",
    ] {
        assert_eq!(names(&with(file, &[]).expect(file)), CLASS, "{file}");
    }
    let odd = with("King, Jr., Sam\nSam King, Jr.\n=1+1\n李雷\n李雷", &[]).unwrap();
    let expected = ["Sam King Jr.", "Sam King, Jr.", "=1+1", "李雷", "李雷"];
    assert_eq!(names(&odd), expected);
}

#[test]
fn what_cannot_be_told_is_refused_with_its_row_and_cause() {
    let crowd = "Ada\n".repeat(MAX_STUDENTS + 1);
    for (file, words) in [
        (&b" \n,,\n"[..], "empty"),
        (b"Name,ID\n", "no student"),
        (b"Name,ID\nAda\0,1\n", "row 2 is not readable as UTF-8"),
        (
            b"Name,ID\nAda,1\n\n,2\n",
            "row 4 (\"2\"): the name is missing",
        ),
        (
            b"Name,ID\n,1\nAda,2\n",
            "row 2 (\"1\"): the name is missing",
        ),
        (
            b"Name,ID\nLind, Ada,1\n",
            "row 2 (\"Lind, Ada, 1\"): it has more columns",
        ),
        (b"Name,Note\nAda,\"late\nBob,\n", "row 2 opens a quote"),
        (
            b"Name,ID\n\"Lind, Ada,1\n\"Ray, Bob\",2\n",
            "a quote may be missing",
        ),
        (
            b"Kid,Town\nAda,Leeds\n",
            "row 1 (\"Kid, Town\") has several columns",
        ),
        (b"Student,Name\nAda,Bob\n", "several columns of names"),
        (b"Email,ID\na@school.example,1\n", "no column of names"),
        (
            b"Class 7B\nAda\n",
            "row 1 (\"Class 7B\") looks like a title",
        ),
        (
            b"Ada\nb@school.example\n",
            "row 2 (\"b@school.example\"): the name holds an email",
        ),
        (b"Ada\nBob 00417\n", "looks like an ID"),
        (b"Jos\xc3\xa9\nZo\xeb\n", "some of its rows are UTF-8"),
        (b"1\n2\n3", "looks like an ID"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not readable"),
        (b"\xd0\xcf\x11\xe0", "with no password"),
        (b"PK\x03\x04 cut off", "cannot be read as a workbook"),
        (crowd.as_bytes(), "more than 2000 students"),
        (&vec![b'a'; MAX_BYTES + 1], "larger than 4 MiB"),
    ] {
        let error = with(file, &[]).unwrap_err();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_name_column_settles_it() {
    for (file, columns) in [
        (
            "7B\nTown;Kid\nLeeds;Ada Lind\nHull;José Núñez",
            &[" KID"][..],
        ),
        ("No,Kid\n1,Ada Lind\n2,José Núñez", &["2"]),
        ("1,Lind,Ada\n2,Núñez,José", &["c", "B"]),
        ("Student,Name\nx,Ada Lind\ny,José Núñez", &["Name"]),
    ] {
        assert_eq!(names(&with(file, columns).expect(file)), CLASS, "{file}");
    }
    let error = with(CLEAN, &["Kid"]).unwrap_err();
    assert_eq!(error, r#"it has no column "Kid"; row 1 has ["Name", "ID"]"#);
}

fn workbook(sheets: &[&str]) -> Vec<u8> {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(0, 0, "Read me").unwrap();
    for name in sheets {
        let sheet = workbook.add_worksheet().set_name(*name).unwrap();
        sheet.write(0, 0, "Class 7B").unwrap();
        sheet.write_row(2, 1, ["Name", "ID"]).unwrap();
        sheet.write_column(3, 1, CLASS).unwrap();
        sheet.write(3, 2, "007").unwrap();
        let padded = Format::new().set_num_format("000");
        sheet.write_with_format(4, 2, 8, &padded).unwrap();
    }
    workbook.save_to_buffer().unwrap()
}

#[test]
fn a_workbook_reads_as_it_is_shown() {
    assert_eq!(with(workbook(&["7B"]), &[]), with(CLEAN, &[]));
    let two = workbook(&["7B", "7C"]);
    let error = with(&two, &[]).unwrap_err();
    assert!(error.contains(r#"["7B", "7C"]; choose one with --sheet"#));
    let hints = Hints {
        sheet: Some("7c".into()),
        ..Hints::default()
    };
    assert!(hinted(&two, hints).unwrap().notes[0].contains("\"7C\""));
}

/// LibreOffice saved the three files from one workbook, which also has a comment and a hidden sheet.
#[test]
fn every_format_of_workbook_gives_the_visible_rows_as_they_are_shown() {
    for file in [
        &include_bytes!("../../../tests/data/rosters/filtered.xlsx")[..],
        include_bytes!("../../../tests/data/rosters/filtered.xls"),
        include_bytes!("../../../tests/data/rosters/filtered.ods"),
    ] {
        let import = hinted(file, Hints::default()).unwrap();
        let students = import
            .roster
            .students()
            .map(|(name, id)| format!("{name} {id}"));
        assert_eq!(
            Vec::from_iter(students).join(", "),
            "Ada Lind 00123, Bo Ek & Co 00124, Cy Öz 000.001-25, Di Fox S004-17, \
             Ed Ray 123456789012, Flo Kay 9:00, Gus Orr 09.12.2025"
        );
        assert!(import.notes[1].starts_with("Left out 1 hidden row."));
        assert!(hinted(&file[..file.len() / 2], Hints::default()).is_err());
    }
}

#[test]
fn an_ods_file_cannot_repeat_its_way_past_the_limits() {
    for (rows, columns, cause) in [
        (u64::MAX, 1, "more than 4000 rows"),
        (1, u64::MAX, "more than 500 columns"),
    ] {
        let mut packed = zip::ZipWriter::new(Cursor::new(Vec::new()));
        packed
            .start_file("content.xml", zip::write::SimpleFileOptions::default())
            .unwrap();
        write!(
            packed,
            "<spreadsheet><table name='a'><table-row number-rows-repeated='{rows}'>\
             <table-cell number-columns-repeated='{columns}'><p>Ada</p></table-cell></table-row></table></spreadsheet>"
        )
        .unwrap();
        let error = with(packed.finish().unwrap().into_inner(), &[]).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_workbook_cannot_take_much_memory() {
    let mut far = Workbook::new();
    far.add_worksheet().write(1_000_000, 16_000, "Ada").unwrap();
    let error = with(far.save_to_buffer().unwrap(), &[]).unwrap_err();
    let expected = "row 1000001 has more than 500 columns";
    assert!(error.contains(expected), "{error}");

    let mut packed = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let quick = zip::write::SimpleFileOptions::default().compression_level(Some(1));
    packed.start_file("0", quick).unwrap();
    packed.write_all(&[0; 1 << 20]).unwrap();
    for copy in 1..=64 {
        packed.deep_copy_file("0", &copy.to_string()).unwrap();
    }
    let error = with(packed.finish().unwrap().into_inner(), &[]).unwrap_err();
    assert_eq!(error, "it unpacks to more than 64 MiB");
}

#[test]
fn the_gradebook_keeps_the_roster_and_no_text_becomes_a_formula() {
    let file =
        "Last name;First name;ID;Quiz\nPoints Possible;;;10\n=1+1;@x;007;-\nRay;Bob;008;-2.5\n";
    let mut roster = with(file, &[]).unwrap();
    roster.add(&StudentName::stored("Mary Jo Lee"));
    let sheet = gradebook(&roster, &[Some(7.125_01), None, Some(0.0)]);
    assert_eq!(
        csv(&sheet),
        "Last name,First name,ID,Quiz,Score\nPoints Possible,,,10,20.00\n\
         '=1+1,'@x,007,-,7.13\nRay,Bob,008,-2.5,\nLee,Mary Jo,,,0.00\n"
    );
    let mut workbook = Xlsx::new(Cursor::new(sheet.to_xlsx().unwrap())).unwrap();
    let cells = workbook.worksheet_range_at(0).unwrap().unwrap();
    let texts = ["=1+1", "@x", "007", "-"].map(|text| Data::String(text.into()));
    assert_eq!(cells[2], [&texts[..], &[Data::Float(7.13)]].concat());
    assert_eq!(cells[3][4], Data::Empty);
}

#[test]
fn the_stored_form_is_pinned() {
    let roster = with("Name,ID\nPoints,\nAda,7\nTotal,1", &[]).unwrap();
    assert_eq!(
        serde_json::to_string(&roster).unwrap(),
        r#"{"header":["Name","ID"],"names":[0],"id":1,"rows":[{"role":"maximum","cells":["Points",""]},{"role":{"student":"Ada"},"cells":["Ada","7"]},{"role":"other","cells":["Total","1"]}]}"#
    );
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_text_is_refused_or_gives_a_whole_gradebook(
        pieces in prop::collection::vec(
            prop::sample::select(vec![
                "Name", "Surname", "ID", "Ada", "é", "7", ",", ";", "\"", "\n", "\r", " ", "=", "\x1b", "sep=",
            ]),
            0..25,
        ),
        columns in prop::sample::select(vec![&[][..], &["1"], &["2", "Name"]]),
    ) {
        if let Ok(roster) = with(pieces.concat(), columns) {
            let text = csv(&gradebook(&roster, &[None]));
            prop_assert!(!text.contains('\x1b'));
        }
    }
}
