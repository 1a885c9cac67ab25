//! All that a class holds, as the sheets of one workbook.

use anyhow::Result;

use super::{Class, Columns, LoggedChange};
use crate::hall::tournament::SeatSlip;
use crate::roster::{Cell, GradebookOptions, Sheet};

impl Class {
    /// Each sheet with its name.
    pub async fn export_all(&self) -> Result<Vec<(String, Sheet)>> {
        let gradebook = self
            .gradebook(&Columns::default(), &GradebookOptions::default())
            .await?;
        let overview = self.overview_now();
        let homework = self.all_homework();
        let activities = overview.activities.iter().map(|it| {
            let set = homework
                .iter()
                .find(|status| status.homework.name == it.name)
                .map(|it| &it.homework);
            let rules = set.map_or(Vec::new(), |it| [&it.description[..], &it.marking].concat());
            [
                Cell::text(&it.name),
                Cell::text(it.kind.name()),
                Cell::Score(it.weight),
                Cell::text(&it.summary),
                Cell::text(rules.join(" ")),
            ]
        });
        let sheets = [
            ("Gradebook", gradebook.sheet),
            ("Students", overview.sheet()),
            (
                "Activities",
                Sheet::new(&["name", "kind", "weight", "state", "rules"], activities),
            ),
            ("Results", self.results()),
            ("Codes", SeatSlip::sheet(&self.slips())),
            ("Log", LoggedChange::sheet(&self.log())),
        ];
        Ok(sheets.map(|(name, sheet)| (name.into(), sheet)).into())
    }

    /// Every map, submission and round on the students' report cards.
    fn results(&self) -> Sheet {
        let mut rows = Vec::new();
        for card in self.all_cards() {
            for entry in &card.entries {
                rows.extend(entry.parts.iter().map(|part| {
                    let run = Cell::count(part.run.map(|run| run.0));
                    [
                        Cell::text(&card.student),
                        Cell::count(Some(card.seat)),
                        Cell::text(&entry.name),
                        Cell::text(&part.label),
                        Cell::score(part.score),
                        Cell::text(&part.detail),
                        run,
                    ]
                }));
            }
        }
        Sheet::new(
            &["name", "seat", "activity", "part", "score", "detail", "run"],
            rows,
        )
    }
}
