//! What the headers of class lists mean.

use unicode_normalization::UnicodeNormalization;

use super::Line;

/// How far down a header is looked for.
const SEARCHED_ROWS: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    /// The whole name, or beside a first or last name the other part.
    Name,
    Full,
    First,
    Last,
    Id,
    Email,
}

/// The known headers, normalised by [`plain`].
const WORDS: [(Meaning, &str); 6] = [
    (
        Meaning::Name,
        "name names nom naam navn namn nombre nome nama 名前",
    ),
    (
        Meaning::Full,
        "fullname displayname student students studentname studentnames studentsname \
         studentfullname nameofstudent pupil pupils pupilname learner learnername participant \
         participantname player playername lastfirst lastnamefirstname surnamefirstname \
         namelastfirst firstnamelastname firstnamesurname schuler eleve alumno estudiante \
         nombrecompleto leerling 姓名 氏名",
    ),
    (
        Meaning::First,
        "first firstname firstnames givenname givennames forename forenames studentfirstname \
         legalfirstname vorname prenom voornaam fornavn fornamn 名",
    ),
    (
        Meaning::Last,
        "last lastname surname familyname studentlastname legallastname legalsurname nachname \
         familienname nomdefamille apellido apellidos achternaam etternavn efternamn cognome \
         sobrenome 姓",
    ),
    (
        Meaning::Id,
        "id idnumber studentid studentnumber studentno sisuserid sisid userid pupilid \
         username orgdefinedid sisloginid matrikelnummer idnummer numerodidentification 学号",
    ),
    (
        Meaning::Email,
        "email emailaddress mail studentemail emailadresse adressedecourriel",
    ),
];

/// Letters and digits alone, in lower case and without accents.
pub(super) fn plain(text: &str) -> String {
    let letters = text.nfkd().filter(|c| c.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

pub(super) fn meaning(header: &str) -> Option<Meaning> {
    let header = plain(header);
    let found = WORDS
        .iter()
        .find(|(_, words)| words.split(' ').any(|word| word == header));
    found.map(|&(meaning, _)| meaning)
}

/// The header's index, and how many of its cells are known. A title may hold a
/// word like `Students` too, so the row that has the most wins.
pub(super) fn find(lines: &[Line], chosen: &[String]) -> Option<(usize, usize)> {
    let is_chosen = |cell: &str| {
        !cell.starts_with(|c: char| c.is_ascii_digit())
            && chosen.iter().any(|name| is_called(cell, name))
    };
    let known = |line: &Line| {
        let known = |cell: &str| is_chosen(cell) || meaning(cell).is_some();
        line.filled().filter(|&(_, cell)| known(cell)).count()
    };
    let rows = lines.iter().take(SEARCHED_ROWS).map(known).enumerate();
    rows.rev()
        .max_by_key(|&(_, known)| known)
        .filter(|&(_, known)| known > 0)
}

pub(super) fn is_called(header: &str, name: &str) -> bool {
    !plain(name).is_empty() && plain(header) == plain(name)
}
