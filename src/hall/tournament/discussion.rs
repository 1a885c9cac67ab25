//! A position from a closed round on the projector, with no name, for the class to discuss.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use tokio::task::spawn_blocking;

use super::Tournament;
use crate::games::{Puzzle, Review, Skill};
use crate::screen::count;
use crate::store::{NOT_READ, RunId, StoredRun};
use crate::util::now;

/// These bound the prover's work for a large class, and for a student who guessed all the way.
const MAX_RUNS: usize = 100;
const MOMENTS_PER_RUN: usize = 8;
const PUZZLES_PER_SKILL: usize = 5;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum DiscussionCommand {
    /// Shows the first position, or the one after that on the projector.
    Next,
    Proof,
    End,
}

/// A round, counted from 1, and its runs.
type RoundRuns = (usize, Vec<RunId>);

/// The positions of one round. They are not stored, so a restart ends a discussion.
pub(super) struct Discussion {
    positions: Vec<ShownPosition>,
    index: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ShownPosition {
    pub round: usize,
    /// Counted from 1.
    pub number: usize,
    pub puzzle: Puzzle,
    /// The deduction that was missed, and how often in the round.
    pub skill: Skill,
    pub times: usize,
    pub shows_proof: bool,
}

impl Discussion {
    pub fn shown(&self) -> &ShownPosition {
        &self.positions[self.index]
    }

    fn describe(&self) -> String {
        let ShownPosition {
            round,
            number,
            skill,
            times,
            ..
        } = self.shown();
        let (all, title, times) = (self.positions.len(), skill.title(), count(*times, "time"));
        format!(
            "The projector shows position {number} of {all} of round {round}, with no name. It is of the kind \"{title}\", which the class missed {times}."
        )
    }
}

impl Tournament {
    /// Says what the projector shows now.
    pub async fn discuss(self: &Arc<Self>, command: DiscussionCommand) -> Result<String> {
        {
            let state = &mut *self.lock(now()).state;
            match (command, &mut state.discussion) {
                (DiscussionCommand::Next, None) => {}
                (DiscussionCommand::Next, Some(it)) => {
                    it.positions[it.index].shows_proof = false;
                    it.index = (it.index + 1) % it.positions.len();
                    return Ok(it.describe());
                }
                (DiscussionCommand::Proof, Some(it)) => {
                    it.positions[it.index].shows_proof = true;
                    return Ok("The projector shows the proof.".into());
                }
                (DiscussionCommand::Proof, None) => bail!("the projector shows no position"),
                (DiscussionCommand::End, discussion) => {
                    *discussion = None;
                    return Ok("The projector shows the standings again.".into());
                }
            }
        }
        self.wait_for_results().await;
        let (opened, rounds) = self.runs_to_discuss()?;
        for (round, ids) in rounds {
            let positions = self.positions_in(round, ids).await?;
            if positions.is_empty() {
                continue;
            }
            let mut guard = self.lock(now());
            ensure!(
                guard.headline().round == opened,
                "the next round has opened meanwhile"
            );
            let discussion = Discussion {
                positions,
                index: 0,
            };
            return Ok(guard.state.discussion.insert(discussion).describe());
        }
        bail!("no closed round has a guess or a hint whose proof fits on the projector")
    }

    async fn positions_in(&self, round: usize, ids: Vec<RunId>) -> Result<Vec<ShownPosition>> {
        let store = self.shared.store.upgrade().context(NOT_READ)?;
        let runs = store.reader.ask(move |database| {
            ids.into_iter()
                .map(|id| database.run(id))
                .collect::<Result<Vec<_>, _>>()
        });
        let runs = runs
            .await
            .context(NOT_READ)?
            .into_iter()
            .flatten()
            .flatten();
        Ok(spawn_blocking(move || positions(runs, round)).await?)
    }

    /// How many rounds have opened, and the runs of each closed one, the latest first.
    fn runs_to_discuss(self: &Arc<Self>) -> Result<(usize, Vec<RoundRuns>)> {
        let guard = self.lock(now());
        let (headline, state) = (guard.headline(), &guard.state);
        ensure!(
            headline.closed_rounds() > 0,
            "a position can be shown only after a round has closed"
        );
        let rounds = (0..headline.closed_rounds())
            .rev()
            .filter(|&round| Review::covers(state.rounds[round].kind));
        let rounds = Vec::from_iter(rounds.map(|round| {
            let seats = state.seats.iter().filter(|seat| !seat.row.removed);
            let runs = seats.filter_map(|seat| seat.mark(round, |_| true)?.run);
            (round + 1, runs.take(MAX_RUNS).collect())
        }));
        ensure!(
            !rounds.is_empty(),
            "only Find the Way with logic or clues has positions to discuss"
        );
        Ok((headline.round, rounds))
    }
}

/// The simplest position of each kind, beginning with the kind that was missed most, and then the
/// next simplest of each.
fn positions(runs: impl Iterator<Item = StoredRun>, round: usize) -> Vec<ShownPosition> {
    let mut by_skill = BTreeMap::<Skill, (usize, Vec<Puzzle>)>::new();
    for review in runs.filter_map(|run| Review::of(&run.replay().ok()?)) {
        for (index, moment) in review.moments.iter().enumerate() {
            let (times, puzzles) = by_skill.entry(moment.missed_skill()).or_default();
            *times += 1;
            puzzles.extend((index < MOMENTS_PER_RUN).then(|| moment.puzzle()).flatten());
        }
    }
    let mut ranked = Vec::new();
    for (skill, (times, mut puzzles)) in by_skill {
        puzzles.sort_by_key(|it| it.clues);
        let best = puzzles.into_iter().take(PUZZLES_PER_SKILL).enumerate();
        ranked.extend(best.map(|(turn, puzzle)| (turn, times, skill, puzzle)));
    }
    ranked.sort_by_key(|&(turn, times, ..)| (turn, std::cmp::Reverse(times)));
    let shown = |(number, (_, times, skill, puzzle))| ShownPosition {
        round,
        number,
        puzzle,
        skill,
        times,
        shows_proof: false,
    };
    (1..).zip(ranked).map(shown).collect()
}
