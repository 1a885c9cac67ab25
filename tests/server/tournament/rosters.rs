//! From a school's file to the gradebook, with no server running.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use calamine::{Data, Reader, Xlsx, open_workbook};

use super::{create, host, refused, rows};

#[test]
fn the_exports_of_school_systems_come_back_intact() {
    for (roster, names, maximum) in [
        (
            "\u{feff}\"First name\",Surname,\"ID number\",Institution,\"Email address\"\r\n\
             Ida,Sample,00071,,a@school.example\r\n伟,王,00072,,b@school.example\r\n\
             Ida,Sample,00073,,c@school.example\r\n",
            &["Ida Sample", "王 伟", "Ida Sample"][..],
            "",
        ),
        (
            "Student,ID,SIS User ID,SIS Login ID,Section,Essay (7)\n    Points Possible,,,,,25.00\n\
             \"Sample, Ida\",11,00071,a,7B,21.50\n\"D'Arcy, Noël\",12,00072,b,7B,\n",
            &["Ida Sample", "Noël D'Arcy"],
            "500.00",
        ),
        (
            "Last Name,First Name,Email Address\nvan Voorbeeld,Anne Marie,a@school.example\n",
            &["Anne Marie van Voorbeeld"],
            "",
        ),
    ] {
        let folder = tempfile::tempdir().unwrap();
        create(&folder, roster, "");
        let seats = rows(&host(&folder, "seats --csv"));
        assert_eq!(
            seats[1..].iter().map(|seat| &seat[0]).collect::<Vec<_>>(),
            names
        );
        let mut gradebook = rows(&host(&folder, "gradebook"));
        let scores: Vec<_> = gradebook.iter_mut().map(|row| row.pop().unwrap()).collect();
        assert_eq!(gradebook, rows(roster));
        assert_eq!(scores.concat(), format!("7b score{maximum}"));
    }
}

#[test]
fn a_roster_that_cannot_be_told_creates_nothing_until_its_column_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let data = folder.path().join("boomhall-data");
    fs::write(folder.path().join("c"), "Kid;No\n=1+1;007\n").unwrap();
    refused(
        &folder,
        "create --roster c",
        &["nothing was created", "row 1", "--name-column"],
    );
    refused(&folder, "create --roster gone", &["gone", "No such file"]);
    refused(
        &folder,
        "create --round boom:easy:5",
        &["\"easy\" is no difficulty"],
    );
    let create = "create --roster c --name-column kid";
    let understood = host(&folder, &format!("{create} --dry-run"));
    for part in [
        "1 student",
        "semicolons",
        "=1+1",
        "Round 5: boom intermediate clues, for 5:00",
    ] {
        assert!(understood.contains(part), "{understood}");
    }
    assert!(!data.exists());

    host(&folder, create);
    assert_eq!(
        fs::metadata(data).unwrap().permissions().mode() & 0o777,
        0o700
    );
    refused(&folder, "start", &["needs a server"]);
    host(&folder, "admit Bob");
    refused(&folder, "gradebook --out-of 0", &["above 0"]);
    assert_eq!(
        host(&folder, "gradebook"),
        "Kid,No,7b score\n'=1+1,007,\nBob,,\n"
    );
    host(&folder, "gradebook --xlsx marks.xlsx");
    let mut workbook: Xlsx<_> = open_workbook(folder.path().join("marks.xlsx")).unwrap();
    let cells = workbook.worksheet_range_at(0).unwrap().unwrap();
    assert_eq!(
        cells[1][..2],
        ["=1+1", "007"].map(|text| Data::String(text.into()))
    );
}
