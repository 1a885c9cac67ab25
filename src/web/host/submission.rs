//! Makes each form act once.
//!
//! Every form on a page has a random ID. The server remembers what came of it, and gives a
//! second copy, as from a double click, the first one's answer. Every answer is a redirect,
//! so neither Back nor a reload sends a form again.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use anyhow::{Result, ensure};
use axum::extract::{FromRequest, Request};
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Extension, Form, RequestExt};
use tokio::sync::{Mutex as AsyncMutex, OwnedMutexGuard};

use super::forms::{FORM_ID, Fields, SHOWN, fingerprint};
use super::question::{ASKED, Pending, Question, SURE};
use super::wording::Console;
use super::{Host, Note};
use crate::hall::Token;
use crate::util::lock;

/// How many forms the server remembers before it forgets the oldest.
const REMEMBERED: usize = 256;

#[derive(Default)]
pub enum Progress {
    #[default]
    New,
    Asked(Pending),
    Done {
        note: Note,
        address: String,
    },
}

type SharedProgress = Arc<AsyncMutex<Progress>>;

/// The latest forms, by a hash of their ID and their content.
#[derive(Default)]
pub struct Submissions(Mutex<VecDeque<(String, SharedProgress)>>);

impl Submissions {
    pub fn get(&self, key: &str) -> Option<SharedProgress> {
        find(&lock(&self.0), key)
    }

    fn get_or_insert(&self, key: &str) -> SharedProgress {
        let mut all = lock(&self.0);
        find(&all, key).unwrap_or_else(|| {
            if all.len() == REMEMBERED {
                all.pop_front();
            }
            let progress = SharedProgress::default();
            all.push_back((key.into(), Arc::clone(&progress)));
            progress
        })
    }
}

fn find(all: &VecDeque<(String, SharedProgress)>, key: &str) -> Option<SharedProgress> {
    let found = all.iter().find(|(known, _)| known == key);
    found.map(|(_, progress)| Arc::clone(progress))
}

/// A form that has not acted yet. A second copy waits until this is dropped.
pub(super) struct Submission {
    pub host: Host,
    pub fields: Fields,
    action: String,
    key: String,
    progress: OwnedMutexGuard<Progress>,
}

impl<S: Sync> FromRequest<S> for Submission {
    type Rejection = Response;

    async fn from_request(mut request: Request, _: &S) -> Result<Self, Response> {
        let host = request.extract_parts::<Extension<Host>>().await;
        let Extension(host) = host.map_err(IntoResponse::into_response)?;
        let action = request.uri().path().to_owned();
        let Form(fields) = (request.extract().await).map_err(IntoResponse::into_response)?;
        let submission = Self::new(host, action, fields).await;
        submission.repeated_answer().map_or(Ok(submission), Err)
    }
}

impl Host {
    /// A form's key among everybody's. Nobody gets another's question or answer by it.
    pub(super) fn own_key(&self, key: &str) -> String {
        format!("{:?} {key}", self.actor.teacher())
    }
}

impl Submission {
    pub async fn new(host: Host, action: String, mut fields: Fields) -> Self {
        // A script's form has no ID, and acts each time that it is sent.
        if !fields.has(FORM_ID) {
            fields.0.retain(|(name, _)| name != FORM_ID);
            fields.0.push((FORM_ID.into(), Token::random().to_string()));
        }
        let is_content = |name: &str| ![SHOWN, ASKED, SURE].contains(&name);
        let content: Vec<_> = fields.0.iter().filter(|it| is_content(&it.0)).collect();
        let key = fingerprint(&(&action, content));
        let progress = host
            .app
            .notes
            .submissions
            .get_or_insert(&host.own_key(&key));
        Self {
            progress: progress.lock_owned().await,
            host,
            fields,
            action,
            key,
        }
    }

    /// The first copy's answer, if this form has acted already.
    pub fn repeated_answer(&self) -> Option<Response> {
        let Progress::Done { note, address } = &*self.progress else {
            return None;
        };
        let once = |text| format!("{text}\nThe form was sent twice, and acted once.");
        Some(self.host.redirect_with(note.clone().map(once), address))
    }

    /// Refuses a form whose page showed another state. `now` says how things stand.
    pub fn check_shown(&self, state: &str, now: &str) -> Result<()> {
        ensure!(
            !self.fields.has(SHOWN) || self.fields.get(SHOWN) == state,
            "Nothing was done, as things have changed since that page was shown. {now}."
        );
        Ok(())
    }

    /// Leads to the page that asks, unless the host has agreed to what is at stake now.
    pub fn unless_confirmed(&mut self, question: Question, back: &str) -> Option<Response> {
        let is_answer = self.fields.has(SURE);
        let was_told = (self.fields.all(ASKED)).all(|asked| question.is_covered_by(asked));
        if is_answer && was_told {
            return None;
        }
        let mut fields = self.fields.clone();
        fields.0.retain(|(name, _)| name != SURE && name != ASKED);
        *self.progress = Progress::Asked(Pending {
            question,
            fields,
            action: self.action.clone(),
            back: back.into(),
        });
        let address = format!("/host/confirm/{}", self.key);
        let changed = "Nothing was done yet, as things have changed. Read the question again.";
        Some(match is_answer {
            true => self.host.redirect_with(Err(changed.into()), &address),
            false => Redirect::to(&address).into_response(),
        })
    }

    /// Goes to a page that says what came of the form.
    pub fn finish(mut self, result: Result<String>, address: &str) -> Response {
        let note = result.map_err(|error| Console::explain(&error));
        *self.progress = Progress::Done {
            note: note.clone(),
            address: address.into(),
        };
        self.host.redirect_with(note, address)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_latest_forms_are_remembered() {
        let all = Submissions::default();
        for number in (0..=REMEMBERED).chain([1]) {
            all.get_or_insert(&number.to_string());
        }
        assert!(all.get("0").is_none() && all.get("1").is_some());
        assert_eq!(lock(&all.0).len(), REMEMBERED);
    }
}
