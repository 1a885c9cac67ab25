//! Names and headers from many languages and systems.

use super::*;

/// A list's names between slashes. The list has them in place of line ends.
fn read_as(list: &str, hints: Hints) -> (String, String) {
    let import = hinted(list.replace('/', "\n"), hints).expect(list);
    (names(&import.roster).join("/"), import.notes.join("\n"))
}

fn check(cases: &[(&str, &str)]) {
    for (list, expected) in cases {
        assert_eq!(read_as(list, Hints::default()).0, *expected, "{list}");
    }
}

#[test]
fn a_header_is_known_in_the_most_used_languages() {
    for header in [
        "ФИО",
        "姓名",
        "氏名",
        "छात्र का नाम",
        "Apellidos y nombre",
        "الاسم",
        "اسم الطالب",
        "Élève",
        "নাম",
        "Nome do aluno",
        "نام",
        "Nama Siswa",
        "Schüler",
        "नाव",
        "పేరు",
        "ADI SOYADI",
        "பெயர்",
        "Họ và tên",
        "Pangalan",
        "성명",
        "نام و نام خانوادگی",
        "Jina",
        "Suna",
        "ชื่อ-สกุล",
        "ΟΝΟΜΑΤΕΠΩΝΥΜΟ",
    ] {
        check(&[(&format!("{header}/Ada Lind/Bo Ek"), "Ada Lind/Bo Ek")]);
    }
    check(&[
        ("Jina/Bo/Cy", "Jina/Bo/Cy"),
        ("Ada Lind/Jina/Bo Ek", "Ada Lind/Jina/Bo Ek"),
        ("Name/Ada Lind/Jina", "Ada Lind/Jina"),
    ]);
}

#[test]
fn a_name_is_put_together_from_its_parts() {
    check(&[
        (
            "Student,ID/\"., Wulandari\",1/\"Sari, FNU\",2",
            "Wulandari/Sari",
        ),
        (
            "First name,Last name/Wulandari,./-,Sari/Dewi,",
            "Wulandari/Sari/Dewi",
        ),
        ("姓,名/山田,花子", "山田 花子"),
        ("First name,Last name/민준,김/Ada,Lind", "김 민준/Ada Lind"),
        ("名字,名前/山田,花子", "山田 花子"),
        ("Name;Langname;Vorname/LindAda;Lind;Ada", "Ada Lind"),
        (
            "Name,Preferred name/Ada Lind,Mary Jo/Mary Ann Smith,Annie/Bo Berg,Berg/Cy Ek,none",
            "Mary Jo Lind/Mary Ann Smith/Bo Berg/Cy Ek",
        ),
        ("Name/李，雷", "李 雷"),
        ("Họ và tên đệm,Tên/Nguyễn Văn,An", "Nguyễn Văn An"),
        ("Vezetéknév;Keresztnév/Nagy;Éva", "Nagy Éva"),
        ("Фамилия;Имя;Отчество/Орлова;Вера;Ильинична", "Вера Орлова"),
        ("Adı;Soyadı/Ayşe;Yıldız", "Ayşe Yıldız"),
        (
            "Voornaam;Tussenvoegsel;Achternaam/Sanne;van der;Meer/Sanne;;Meer",
            "Sanne van der Meer/Sanne Meer",
        ),
        ("Roepnaam;Voorvoegsel;Achternaam/Jan;de;Wit", "Jan de Wit"),
        (
            "Apellido paterno,Apellido materno,Nombre/García,López,Ana/Ruiz,,Luis",
            "Ana García López/Luis Ruiz",
        ),
        (
            "Nombre;Apellido1;Apellido2/Ana;García;López",
            "Ana García López",
        ),
        (
            "First Name,Last Name,Preferred First Name/Robert,Quill,Robin/Ada,Lind,",
            "Robin Quill/Ada Lind",
        ),
        (
            "Name,Preferred name/Robert Quill,Robin/\"Ek, Bo\",Bob Ek/Li Lei,Leo Li",
            "Robin Quill/Bob Ek/Leo Li",
        ),
        ("Forename,Legal Surname,Surname/Ada,Old,Lind", "Ada Lind"),
        ("Student/\"Okafor, Miles Jr.\"", "Miles Okafor Jr."),
        (
            "First name,Last name,Suffix/Miles III,Okafor,/Bo,Ek,Jr.",
            "Miles Okafor III/Bo Ek Jr.",
        ),
        ("Name/مهدی حسن\u{200c}زاده", "مهدی حسن\u{200c}زاده"),
    ]);
}

#[test]
fn the_teacher_chooses_the_order_and_what_the_first_row_is() {
    let ordered = |list, order| {
        let name_order = Some(order);
        read_as(
            list,
            Hints {
                name_order,
                ..Hints::default()
            },
        )
        .0
    };
    assert_eq!(
        ordered("姓,名/山田,花子", NameOrder::GivenFirst),
        "花子 山田"
    );
    assert_eq!(
        ordered("Name/Nagy, Éva/Kiss Pál", NameOrder::FamilyFirst),
        "Nagy Éva/Kiss Pál"
    );

    let first = |list, first_row| {
        read_as(
            list,
            Hints {
                first_row,
                ..Hints::default()
            },
        )
    };
    let (names, notes) = first("Nemendur/Ada Lind", None);
    assert_eq!(names, "Nemendur/Ada Lind");
    assert!(notes.contains("row 1 (\"Nemendur\") counts as a student. If it is a header"));
    assert_eq!(
        first("Nemendur/Ada Lind", Some(FirstRow::Header)).0,
        "Ada Lind"
    );
    assert!(
        first("Jina/Ada Lind", None)
            .1
            .contains("If it is a student")
    );
    assert_eq!(
        first("Jina/Ada Lind", Some(FirstRow::Student)).0,
        "Jina/Ada Lind"
    );
}

#[test]
fn a_pasted_list_loses_its_numbers_and_has_a_student_for_each_name() {
    let class = "Ada Lind/Bo Ek/Cy Öz";
    check(&[
        ("1. Ada Lind/2) Ek, Bo/(3) Cy Öz", class),
        ("1.\tAda Lind/2.\tBo Ek/3.\tCy Öz", class),
        ("Students/- Ada Lind/• Bo Ek/*Cy Öz", class),
        ("1 Ada Lind/2 Bo Ek/3 Cy Öz", class),
        ("Ada Lind, Bo Ek, Cy Öz", class),
        ("Ada Lind, Bo Ek and Cy Öz", class),
        ("Ada Lind,Bo Ek,Cy Öz", class),
        ("Lind, Ada; Ek, Bo; Öz, Cy", class),
        (
            "Ada Lind <a@school.example>; Bo Ek <b@school.example>; Cy Öz <c@school.example>",
            class,
        ),
        (
            "Ada Lind, Bo Ek, Cy Öz/Di Fox, Ed Ray",
            "Ada Lind/Bo Ek/Cy Öz/Di Fox/Ed Ray",
        ),
        ("李雷、韩梅梅、王芳", "李雷/韩梅梅/王芳"),
        (
            "García López, Ana María/Ek, Bo",
            "Ana María García López/Bo Ek",
        ),
        ("1. Ada Lind 2. Bo Ek 3. Cy Öz", class),
        ("o Ada Lind/Boys:/a) Bo Ek/b) Cy Öz", class),
        ("Berg, Tim, van den", "Berg, Tim, van den"),
        ("50 Cent/Team 2", "50 Cent/Team 2"),
    ]);
    let (_, notes) = read_as("Ada Lind, Bo Ek/Cy Öz", Hints::default());
    assert!(
        notes.contains("as one student. If it is several"),
        "{notes}"
    );
}

#[test]
fn a_student_gets_one_seat_and_a_preview_user_none() {
    check(&[
        (
            "Name,Email,Assignments/Ada,a@x.org,Essay/Bo,b@x.org,Essay/Ada,a@x.org,Quiz",
            "Ada/Bo",
        ),
        ("Name,Assignment/Ada,Essay/Ada,Quiz", "Ada"),
        (
            "Name,Assignment/Ada,Essay/Ada,Essay/Ada,Quiz/Ada,Quiz",
            "Ada/Ada",
        ),
        (
            "Name;Vorname/Lind;Ada/Klasse 7c;/Name;Vorname/Ek;Bo/Durchschnitt;",
            "Ada Lind/Bo Ek",
        ),
        (
            "Name,Email/Ada,a@x.org/Ada,a2@x.org/Bo,a@x.org/Cy,-/Cy,-",
            "Ada/Ada/Bo/Cy/Cy",
        ),
        (
            "Last Name,First Name,Username/Lind,Ada,al/Ek_PreviewUser,Bo,be_previewuser",
            "Ada Lind",
        ),
    ]);
    let french = with(
        "Prénom,Nom de famille,Numéro d’identification\nAda,Lind,071",
        &[],
    )
    .unwrap();
    assert_eq!(french.students().next().unwrap().1, "071");
}

#[test]
fn a_code_page_is_guessed_named_and_can_be_overruled() {
    for (label, students) in [
        ("windows-1254", "Ayşe Yıldız\nÇağla Doğan"),
        ("windows-1251", "Орлова Вера\nЗуев Глеб"),
        ("windows-1250", "Łucja Żółć\nMichał Wiśniewski"),
        ("windows-1253", "Μαρία Παπαδάκη\nΝίκος Ιωάννου"),
        ("windows-1256", "محمد أحمد\nفاطمة علي"),
        ("Shift_JIS", "山田 花子\n佐藤 さくら"),
        ("EUC-KR", "김민준\n이서연"),
    ] {
        let list = format!("Name\n{students}");
        let bytes = crate::text::encoding_named(label).unwrap().encode(&list).0;
        let import = hinted(&bytes, Hints::default()).unwrap();
        assert_eq!(names(&import.roster).join("\n"), students);
        assert!(import.notes[0].contains(label) && import.notes[1].contains("--encoding"));
    }
    let unsure = hinted(b"Name\nAda Lind\nH\xe9l\xe8ne Roy\nCy Ek", Hints::default()).unwrap();
    assert!(
        unsure.notes[1].contains("\"Hélène Roy\""),
        "{:?}",
        unsure.notes
    );
    let encoding = Some("macintosh".into());
    let import = hinted(
        b"Jos\x8e",
        Hints {
            encoding,
            ..Hints::default()
        },
    );
    assert_eq!(names(&import.unwrap().roster), ["José"]);
}

#[test]
fn a_correction_fills_the_columns_in_the_lists_order() {
    let mut roster = with("Tussenvoegsel,姓,名\nde,山田,花子", &[]).unwrap();
    for typed in ["佐藤 健", "佐藤, 健"] {
        let correction = crate::store::Correction {
            name: Some(typed.into()),
            id: None,
            email: None,
        };
        roster.correct(0, &correction).unwrap();
        assert_eq!(roster.rows[0].cells, ["", "佐藤", "健"]);
    }
}
