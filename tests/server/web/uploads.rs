//! Workbooks that are small as files, and huge once they are read.

use std::io::{Cursor, Write};

use super::CLASS;
use crate::support::{Http, Server, failure};

const RELATION: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/// With one row of these cells, and one more part.
fn workbook(cells: &str, part: &str, content: &str) -> Vec<u8> {
    let relation = |kind: &str, target: &str| {
        format!(
            r#"<Relationships><Relationship Id="r" Target="{target}" Type="{RELATION}/{kind}"/></Relationships>"#
        )
    };
    let book =
        r#"<workbook><sheets><sheet name="Class" sheetId="1" r:id="r"/></sheets></workbook>"#;
    let sheet = format!("<worksheet><sheetData><row>{cells}</row></sheetData></worksheet>");
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [
        (
            "_rels/.rels",
            &*relation("officeDocument", "xl/workbook.xml"),
        ),
        ("xl/workbook.xml", book),
        (
            "xl/_rels/workbook.xml.rels",
            &relation("worksheet", "worksheets/sheet1.xml"),
        ),
        ("xl/worksheets/sheet1.xml", &sheet),
        (part, content),
    ] {
        archive
            .start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Many styles share a number format and a font, of which the library makes a copy for each.
fn styled(cells: &str, format_bytes: usize, font_bytes: usize, styles: usize) -> Vec<u8> {
    let (format, font) = ("#".repeat(format_bytes), "f".repeat(font_bytes));
    let styles = r#"<xf numFmtId="164" fontId="0"/>"#.repeat(styles);
    let styles = format!(
        r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="{format}"/></numFmts>
           <fonts><font><name val="{font}"/></font></fonts><cellXfs>{styles}</cellXfs></styleSheet>"#
    );
    workbook(cells, "xl/styles.xml", &styles)
}

fn slow() -> Vec<u8> {
    styled(
        &r#"<c r="A1" s="0"><v>1</v></c>"#.repeat(500_000),
        4_000,
        1,
        1,
    )
}

fn long_blank() -> Vec<u8> {
    let blank = " ".repeat(1_000_000);
    let strings = format!(r#"<sst><si><t xml:space="preserve">{blank}</t></si></sst>"#);
    workbook(
        &r#"<c t="s"><v>0</v></c>"#.repeat(80_000),
        "xl/sharedStrings.xml",
        &strings,
    )
}

#[test]
fn a_workbook_that_takes_too_much_is_refused_by_the_console_and_the_command_line() {
    let server = Server::with_all(&[]);
    let host = Http::host(&server);
    for (file, why) in [
        (long_blank(), "more than 4 MiB of text"),
        (
            styled("", 200_000, 1, 20_000),
            "a cell format of more than 4 KiB",
        ),
        #[cfg(target_os = "linux")]
        (styled("", 1, 4_000, 80_000), "more than 256 MiB of memory"),
    ] {
        host.upload("/host/new", &[("file", &file)]).is(200, &[why]);
        std::fs::write(server.folder.path().join("list"), file).unwrap();
        let said = failure(&mut server.command(&["tournament", "create", "7b", "--roster=list"]));
        assert!(said.contains(why), "{said}");
    }
    host.upload("/host/new", &[("file", CLASS.as_bytes())])
        .is(200, &["has 3 students"]);
}

#[test]
fn a_workbook_that_takes_too_long_is_refused() {
    let server = Server::start(&[]);
    std::fs::write(server.folder.path().join("list"), slow()).unwrap();
    let said = failure(&mut server.command(&["tournament", "create", "7b", "--roster=list"]));
    assert!(said.contains("takes more than 5 seconds"), "{said}");
}

#[test]
#[cfg(target_os = "linux")]
fn an_upload_does_not_block_the_stop() {
    use rustix::process::{Pid, Signal, kill_process};

    let mut server = Server::with_all(&[]);
    let _upload = Http::host(&server).begin_upload("/host/new", &[("file", &slow())]);
    let stat = |pid: &str| std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
    let child_of_server = format!(" {} ", server.pid().as_raw_nonzero());
    let mut worker = None;
    crate::support::until("a worker", || {
        let processes = std::fs::read_dir("/proc").unwrap().flatten();
        let mut pids = processes.filter_map(|entry| entry.file_name().into_string().ok());
        worker = pids.find(|pid| stat(pid).contains(&format!("(exe) R{child_of_server}")));
        worker.is_some()
    });
    // A stopped worker never reaches its limit, so only the server can end it.
    let worker = worker.unwrap();
    kill_process(
        Pid::from_raw(worker.parse().unwrap()).unwrap(),
        Signal::STOP,
    )
    .unwrap();
    kill_process(server.pid(), Signal::TERM).unwrap();
    crate::support::until("the worker's end", || stat(&worker).is_empty());
    server.logs("stopped");
    server.stop(Signal::KILL);
}
