//! Finds the students of a newer list in an older one: by ID, then by email, then by name.

use std::collections::HashMap;

use anyhow::{Result, ensure};

use super::headers::Meaning;
use super::{Roster, Row, StudentName};

/// Two names that are at least this alike may be one student's, with a typo mended.
const LIKENESS: f64 = 0.8;
/// Past this many pairs of names with no match, the lists are not of one class, and typos are
/// not looked for.
const MAX_PAIRS: usize = 40_000;

/// Students are counted from 0 in both lists.
#[derive(Debug)]
pub struct Comparison {
    /// For each student of the newer list, who they are in the older.
    pub matches: Vec<Option<usize>>,
    pub doubts: Vec<Doubt>,
}

/// A student of the newer list who may be new, or any of some others.
#[derive(Debug, PartialEq, Eq)]
pub struct Doubt {
    pub student: usize,
    pub candidates: Vec<usize>,
}

/// The teacher's word on who a student of the newer list is. With `None`, they are new.
pub type Answer = (usize, Option<usize>);

/// What a student is known by, as it is compared. A key that the student lacks is empty.
struct Keys {
    /// One for each kind of ID that both lists have.
    ids: Vec<String>,
    email: String,
    name: String,
    /// The name before the teacher chose another.
    listed: String,
}

impl Roster {
    pub fn compare(&self, newer: &Self, answers: &[Answer]) -> Result<Comparison> {
        let pair = |column: usize| Some((self.column(&newer.header[column])?, column));
        let mut pairs = Vec::from_iter(newer.columns(Meaning::Id).into_iter().filter_map(pair));
        if pairs.is_empty() {
            pairs.extend(self.school_id().zip(newer.school_id()));
        }
        let (old_columns, new_columns): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        let mut matcher = Matcher::new(self.keys(&old_columns), newer.keys(&new_columns));
        answers.iter().try_for_each(|&it| matcher.answer(it))?;
        for kind in 0..old_columns.len() {
            matcher.match_by(|keys| &keys.ids[kind], Matcher::may_have_moved);
        }
        matcher.match_by(|keys| &keys.email, |_, _, _| false);
        matcher.match_by(|keys| &keys.name, Matcher::contradicts);
        matcher.match_by(|keys| &keys.listed, Matcher::contradicts);
        Ok(Comparison {
            doubts: matcher.doubts(),
            matches: matcher.matches,
        })
    }

    fn keys(&self, id_columns: &[usize]) -> Vec<Keys> {
        // Excel drops an ID's leading zeros, and Brightspace puts a # before it.
        let id = |cell: &str| cell.trim_start_matches(['#', '0']).to_lowercase();
        let mut listed = self.rows.iter().filter_map(Row::listed_words);
        let keys = |((name, cells), [_, email]): ((&StudentName, &[String]), [&str; 2])| Keys {
            ids: id_columns.iter().map(|&it| id(&cells[it])).collect(),
            email: email.to_lowercase(),
            name: StudentName::words(name.as_str()).join(" "),
            listed: listed.next().unwrap_or_default().join(" "),
        };
        self.student_rows().zip(self.details()).map(keys).collect()
    }
}

impl Keys {
    fn has_other_id(&self, other: &Self) -> bool {
        (self.ids.iter().zip(&other.ids)).any(|(one, other)| differ(one, other))
    }

    /// Whether an ID or the email differs. A school may change its domain, so that is ignored.
    fn is_contradicted_by(&self, other: &Self) -> bool {
        let [one, two] = [&self.email, &other.email].map(|it| it.split('@').next().unwrap_or(it));
        self.has_other_id(other) || differ(one, two)
    }

    fn has_same_id(&self, other: &Self) -> bool {
        (self.ids.iter().zip(&other.ids)).any(|(one, other)| !one.is_empty() && one == other)
    }

    fn has_like_name(&self, other: &Self) -> bool {
        let digits = |name: &str| String::from_iter(name.chars().filter(char::is_ascii_digit));
        let holds = |whole: &str, part: &str| {
            (part.split(' ')).all(|word| whole.split(' ').any(|it| it == word))
        };
        let (one, two) = (&self.name, &other.name);
        !self.has_other_id(other)
            && !differ(&self.email, &other.email)
            && digits(one) == digits(two)
            && (holds(one, two)
                || holds(two, one)
                || strsim::normalized_damerau_levenshtein(one, two) >= LIKENESS)
    }
}

fn differ(one: &str, other: &str) -> bool {
    !one.is_empty() && !other.is_empty() && one != other
}

struct Matcher {
    old: Vec<Keys>,
    new: Vec<Keys>,
    matches: Vec<Option<usize>>,
    old_is_taken: Vec<bool>,
    new_is_settled: Vec<bool>,
}

impl Matcher {
    fn new(old: Vec<Keys>, new: Vec<Keys>) -> Self {
        Self {
            matches: vec![None; new.len()],
            old_is_taken: vec![false; old.len()],
            new_is_settled: vec![false; new.len()],
            old,
            new,
        }
    }

    fn answer(&mut self, (new, old): Answer) -> Result<()> {
        let number = new + 1;
        ensure!(new < self.new.len(), "the new list has no student {number}");
        ensure!(
            !self.new_is_settled[new],
            "student {number} of the new list has two answers"
        );
        if let Some(old) = old {
            ensure!(old < self.old.len(), "there is no seat {}", old + 1);
            let is_free = !std::mem::replace(&mut self.old_is_taken[old], true);
            ensure!(
                is_free,
                "two students of the new list cannot both be seat {}",
                old + 1
            );
        }
        (self.matches[new], self.new_is_settled[new]) = (old, true);
        Ok(())
    }

    /// Matches the students who are alone with a key in both lists.
    fn match_by(
        &mut self,
        key: impl Fn(&Keys) -> &String,
        is_doubtful: impl Fn(&Self, usize, usize) -> bool,
    ) {
        let mut bearers: HashMap<&String, [Vec<usize>; 2]> = HashMap::new();
        for (side, all, free) in [
            (0, &self.old, self.free_old()),
            (1, &self.new, self.free_new()),
        ] {
            for student in free.into_iter().filter(|&it| !key(&all[it]).is_empty()) {
                bearers.entry(key(&all[student])).or_default()[side].push(student);
            }
        }
        let pairs = bearers
            .into_values()
            .filter_map(|[old, new]| match (&old[..], &new[..]) {
                (&[old], &[new]) if !is_doubtful(self, old, new) => Some((old, new)),
                _ => None,
            });
        for (old, new) in Vec::from_iter(pairs) {
            (self.matches[new], self.new_is_settled[new]) = (Some(old), true);
            self.old_is_taken[old] = true;
        }
    }

    fn contradicts(&self, old: usize, new: usize) -> bool {
        self.old[old].is_contradicted_by(&self.new[new])
    }

    /// Whether an ID may now be another student's, as happens to one that only counts the rows.
    fn may_have_moved(&self, old: usize, new: usize) -> bool {
        if self.old[old].listed == self.new[new].listed {
            return false;
        }
        let (old, new) = (&self.old[old].name, &self.new[new].name);
        let has = |all: &[Keys], name: &String| all.iter().any(|it| it.name == *name);
        let is_alike = (old.split(' ')).any(|word| new.split(' ').any(|it| it == word))
            || strsim::normalized_damerau_levenshtein(old, new) >= LIKENESS;
        old != new && (!is_alike || has(&self.old, new) || has(&self.new, old))
    }

    fn doubts(&self) -> Vec<Doubt> {
        let (free_old, free_new) = (self.free_old(), self.free_new());
        let seeks_typos = free_old.len() * free_new.len() <= MAX_PAIRS;
        let doubt = |student: usize| {
            let new = &self.new[student];
            let may_be = |&old: &usize| {
                let old = &self.old[old];
                old.name == new.name
                    || old.has_same_id(new)
                    || seeks_typos && old.has_like_name(new)
            };
            let candidates = free_old.iter().copied().filter(may_be).collect();
            Some(Doubt {
                student,
                candidates,
            })
            .filter(|it| !it.candidates.is_empty())
        };
        free_new.iter().copied().filter_map(doubt).collect()
    }

    fn free_old(&self) -> Vec<usize> {
        (0..self.old.len())
            .filter(|&it| !self.old_is_taken[it])
            .collect()
    }

    fn free_new(&self) -> Vec<usize> {
        (0..self.new.len())
            .filter(|&it| !self.new_is_settled[it])
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use crate::roster::{Answer, Hints, Roster, read};

    fn list(text: &str) -> Roster {
        read(text.replace('/', "\n").as_bytes(), &Hints::default())
            .unwrap()
            .roster
    }

    /// A seat for each match, `+` for a new student, and the candidates of a doubt in brackets.
    fn compared(old: &str, new: &str, answers: &[Answer]) -> String {
        let found = list(old).compare(&list(new), answers).unwrap();
        let verdict = |(student, matched): (usize, &Option<usize>)| match (
            matched,
            found.doubts.iter().find(|it| it.student == student),
        ) {
            (Some(old), _) => old.to_string(),
            (None, Some(doubt)) => format!("{:?}", doubt.candidates),
            (None, None) => "+".into(),
        };
        Vec::from_iter(found.matches.iter().enumerate().map(verdict)).join(" ")
    }

    #[test]
    fn students_are_found_by_id_then_email_then_name() {
        let old = "Name,ID,Email/Ada Lind,0071,a@x.org/Bo Berg,72,b@x.org/Cy Öz,,/Ada Lind,74,";
        for (new, expected) in [
            ("Name,ID/Ada Lind,74/Bo Ek,72/Di Fox,75", "3 1 +"),
            ("Name,Student ID,Email/Robert B,99,B@X.org", "1"),
            ("Name/\"OZ, Cy\"/Bo Berg", "2 1"),
            ("Name/Ada Lind", "[0, 3]"),
            ("Name,ID/Bo Berg,80", "[1]"),
            ("Name,ID/Dan Fresh,72", "[1]"),
            ("Name,Email/Bo Berg,b2@x.org", "[1]"),
            ("Name,Email/Bo Berg,b@y.org", "1"),
            ("Name/Bo Bergh/Cy van Öz/Eve Berg", "[1] [2] +"),
        ] {
            assert_eq!(compared(old, new, &[]), expected, "{new}");
        }
        let answers = [(0, Some(3)), (2, None)];
        assert_eq!(
            compared(old, "Name/Ada Lind/Ada Lind/Bo Berg", &answers),
            "3 0 +"
        );
        assert!(
            list(old)
                .compare(&list("Al/Bo"), &[(0, Some(1)), (1, Some(1))])
                .is_err()
        );
    }

    #[test]
    fn a_chosen_name_lasts_until_the_school_changes_its_own() {
        for (header, id) in [("Name", ""), ("Name,ID", ",7")] {
            let mut old = list(&format!("{header}/Robert Quill{id}"));
            old.rename(0, "Sam Fox").unwrap();
            for (newer, expected) in [
                (format!("{header}/Robert Quill{id}"), "Sam Fox"),
                ("Name/Robert Quill".into(), "Sam Fox"),
                (format!("{header}/Sam Foxe{id}"), "Sam Foxe"),
            ] {
                let newer = list(&newer);
                let matches = old.compare(&newer, &[]).unwrap().matches;
                assert!(matches == [Some(0)] || expected == "Sam Foxe");
                let twice = old.merged(&newer, &[Some(0)]).merged(&newer, &[Some(0)]);
                assert_eq!(twice.students().next().unwrap().0.as_str(), expected);
            }
        }
    }

    #[test]
    fn ids_that_only_count_the_rows_never_move_marks_to_another_student() {
        let (old, new) = ("Name,ID/Bo,1/Cy,2", "Name,ID/Al,1/Bo,2/Cy,3");
        assert_eq!(compared(old, new, &[]), "[0] [0, 1] [1]");
    }

    #[test]
    fn a_list_without_ids_leaves_the_school_systems_columns_as_they_are() {
        let old = list("Student,ID,SIS User ID,Section/\"Lind, Ada\",9,,7b");
        let merged = old.merged(&list("Cy Ek/Ada Lind"), &[None, Some(0)]);
        assert_eq!(
            (&merged.header, &merged.rows[0]),
            (&old.header, &old.rows[0])
        );
        assert_eq!(merged.students().count(), 2);
    }

    #[test]
    fn a_merged_list_keeps_its_order_its_leavers_and_details_that_the_newer_lacks() {
        let old = list("First name,Last name,ID number/Ada,Lind,71/Bo,Berg,72");
        let merged = old.merged(
            &list("Name,Email/Cy Ek,c@x.org/Bo Berg,b@x.org"),
            &[None, Some(1)],
        );
        let names = merged.students().map(|(name, _)| name.as_str());
        assert!(names.eq(["Ada Lind", "Bo Berg", "Cy Ek"]));
        assert!(
            merged
                .details()
                .eq([["71", ""], ["72", "b@x.org"], ["", "c@x.org"]])
        );
    }
}
