//! Every host command, with its arguments, its reply and what it does. Names are as the host typed them.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{HostCommand, Reloader};
use crate::games::Viewport;
use crate::hall::class::{self, ClassCommand};
use crate::hall::rooms::RaceCommand;
use crate::hall::tournament::{
    self, DiscussionCommand, Draft, HostAction, Listing, SeatSlip, TournamentCommand,
    TournamentReply,
};
use crate::hall::{self, Actor, Addresses, BanTarget, Hall, Name, NameKey, Teacher, Token};
use crate::roster::{Answer, Dialect, Export, GradebookOptions, Roster, Sheet};
use crate::screen::{Grid, Size};
use crate::store;
use crate::util::now;

const NEEDS_SERVER: &str =
    "needs a server, and none runs on this data folder; start one with `boomhall serve`";

/// Makes a struct and a [`HostCommand`] of each entry, and the [`Request`] that holds any of them.
macro_rules! commands {
    (@struct $(#[$meta:meta])* $name:ident) => { $(#[$meta])* pub struct $name; };
    (@struct $(#[$meta:meta])* $name:ident $fields:tt) => { $(#[$meta])* pub struct $name $fields };
    (|$hall:ident| $(
        $(#[$meta:meta])*
        $name:ident $(($($field:ident: $type:ty),*))? -> $reply:ty $(where $flag:ident)? $body:block
    )*) => {
        $(
            commands!(@struct
                #[derive(Serialize, Deserialize)] $(#[$meta])* $name $({ $(pub $field: $type),* })?
            );

            impl HostCommand for $name {
                type Reply = $reply;
                $(const $flag: bool = true;)?

                async fn execute(self, $hall: &Arc<Hall>) -> Result<$reply> {
                    $(let Self { $($field),* } = self;)?
                    $body
                }

                fn into_request(self) -> Request {
                    Request::$name(self)
                }
            }
        )*

        /// A command as it crosses the Unix socket.
        #[derive(Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Request { $($name($name),)* Reload }

        impl Request {
            pub(super) async fn execute(self, hall: &Arc<Hall>, reloader: &Reloader) -> Result<Value> {
                Ok(match self {
                    $(Self::$name(command) => json!(command.execute(hall).await?),)*
                    Self::Reload => json!(reloader.reload()?),
                })
            }
        }
    };
}

commands! { |hall|
    Health -> hall::Health { Ok(hall::Health::of(hall).await) }
    ListConnected -> Vec<hall::Connected> { Ok(hall.connections.list()) }
    Notice(text: String) -> String { hall.connections.send_notice(&text) }
    Disconnect(who: String) -> String { hall.connections.disconnect(&who) }
    HostLink -> ConsoleLinks { Ok(ConsoleLinks::sites(hall)?.with(&hall.console.issue_link(now()))) }
    SignOutHost -> () { hall.console.sign_out_everywhere(&Actor::Host).await }
    #[serde(transparent)]
    Prune(rule: hall::Prune) -> hall::Pruned { hall::prune(hall, rule).await }

    ListBans -> Vec<store::Ban> { Ok(hall.bans.list()) }
    Ban(target: String, is_name: bool, reason: String) -> String {
        hall.ban(BanTarget::parse(&target, is_name)?, &reason).await
    }
    Unban(target: String, is_name: bool) -> String {
        hall.bans.lift(BanTarget::parse(&target, is_name)?).await
    }

    ListPlayers -> Vec<hall::ListedPlayer> { hall.players.list().await }
    RenamePlayer(old: String, new: String) -> () {
        hall.players.rename(&Name::from_host(&old)?, &Name::from_host(&new)?).await
    }
    /// Replies with the new key, unless the name is made an open one.
    ResetKey(name: String, open: bool) -> Option<String> {
        let key = (!open).then(NameKey::random);
        hall.players.reset_key(&Name::from_host(&name)?, key.as_ref()).await?;
        Ok(key.map(|key| key.to_string()))
    }
    RemovePlayer(name: String) -> () { hall.players.remove(&Name::from_host(&name)?).await }

    ListTeachers -> Vec<(Teacher, Vec<String>)> {
        let with_classes = |teacher: Teacher| {
            let classes = hall.classes.of(&Actor::Teacher(teacher.clone()));
            (teacher, classes.iter().map(|class| class.name().into()).collect())
        };
        Ok(hall.teachers.list().into_iter().map(with_classes).collect())
    }
    AddTeacher(name: String) -> (Teacher, ConsoleLinks) {
        let sites = ConsoleLinks::sites(hall)?;
        let (teacher, token) = hall.console.add_teacher(&name).await?;
        Ok((teacher, sites.with(&token)))
    }
    RenewTeacherLink(name: String) -> (Teacher, ConsoleLinks) {
        let (sites, token) = (ConsoleLinks::sites(hall)?, Token::random());
        Ok((hall.console.replace_link(&name, Some(&token)).await?, sites.with(&token)))
    }
    RevokeTeacher(name: String) -> String {
        let name = hall.console.replace_link(&name, None).await?.name;
        Ok(format!("{name} is signed out, and their link no longer works. Their classes stay, and can be shared with a colleague."))
    }

    ListClasses -> Vec<class::ClassListing> { Ok(hall.classes.list(&Actor::Host)) }
    CreateClass(draft: class::ClassDraft) -> class::ClassListing where CREATES_DATABASE {
        Ok(hall.classes.create(draft).await?.listing())
    }
    DeleteClass(name: String, by: Actor) -> () { hall.classes.delete(&name, &by).await }
    /// Replies once the change is committed.
    ChangeClass(name: String, command: ClassCommand, by: Actor) -> String {
        hall.classes.named(&name, &by)?.apply(command, &by).await
    }
    ClassRace(name: String, command: RaceCommand, by: Actor) -> String {
        ensure!(hall.settings.addresses.get().is_some(), "a race {NEEDS_SERVER}");
        hall.classes.named(&name, &by)?.command_race(command, &by)
    }
    /// Replies with the link to the projector's page for races, if the pages are served.
    RaceProjectorLink(name: String) -> Option<String> {
        let path = class(hall, &name)?.race_projector_path();
        Ok(hall.settings.addresses.get().and_then(Addresses::site).map(|site| site + &path))
    }
    CompareList(name: String, list: Roster, answers: Vec<Answer>) -> class::ListChanges {
        class(hall, &name)?.compare(&list, &answers)
    }
    ClassSeats(name: String) -> (Option<Addresses>, Vec<SeatSlip>) {
        Ok((hall.settings.addresses.get().cloned(), class(hall, &name)?.slips()))
    }
    ClassOverview(name: String) -> class::ClassOverview { Ok(class(hall, &name)?.overview().await) }
    ClassGradebook(name: String, columns: class::Columns, options: GradebookOptions) -> Export {
        class(hall, &name)?.gradebook(&columns, &options).await
    }
    ClassLog(name: String) -> Vec<class::LoggedChange> { Ok(class(hall, &name)?.log()) }
    ClassSheets(name: String) -> Vec<(String, Sheet)> { class(hall, &name)?.export_all().await }
    /// The CSV that the Excel which wrote a class's list most likely reads.
    ClassDialect(name: String) -> Dialect { Ok(class(hall, &name)?.export(Sheet(Vec::new())).excel) }
    ReportCard(name: String, student: String) -> class::ReportCard { class(hall, &name)?.report_card(&student).await }

    /// Replies with the name of the one class that has a homework.
    FindHomework(name: String) -> String { Ok(hall.classes.with_homework(&name)?.name().into()) }
    ListHomework(of_class: Option<String>) -> Vec<class::HomeworkStatus> {
        let classes = of_class.map_or(Ok(hall.classes.of(&Actor::Host)), |name| class(hall, &name).map(|it| vec![it]))?;
        Ok(classes.iter().flat_map(|class| class.all_homework()).collect())
    }
    HomeworkStatus(of_class: String, name: String) -> class::HomeworkStatus {
        class(hall, &of_class)?.homework_status(&name).await
    }
    HomeworkReport(of_class: String, name: String, student: Option<String>) -> (class::HomeworkSummary, tournament::ReasoningReport) {
        class(hall, &of_class)?.homework_report(&name, student.as_deref()).await
    }

    ListTournaments -> Vec<Listing> { Ok(hall.tournaments.list(&Actor::Host)) }
    CreateTournament(draft: Draft, of_class: Option<String>) -> Listing where CREATES_DATABASE {
        let made = match of_class {
            Some(name) => hall.classes.named(&name, &draft.by)?.add_tournament(draft).await,
            None => hall.tournaments.create(draft).await,
        };
        Ok(made?.listing())
    }
    DeleteTournament(name: String, by: Actor) -> String { hall.classes.delete_tournament(&name, &by).await }
    /// Replies once the change is committed.
    ChangeTournament(name: String, command: TournamentCommand) -> TournamentReply {
        use HostAction::{Next, Pause, Resume, Start};
        let tournament = hall.tournaments.named(&name)?;
        let (word, action) = command.name_and_action();
        ensure!(
            hall.settings.addresses.get().is_some() || !matches!(action, Some(Start | Pause | Resume | Next)),
            "`{word}` {NEEDS_SERVER}"
        );
        let (reply, saved) = tournament.lock_for_host().apply(command, &Actor::Host)?;
        saved.await.map(|()| reply)
    }
    Seats(name: String) -> (Listing, Vec<SeatSlip>) { hall.tournaments.named(&name)?.slips().await }
    Status(name: String) -> tournament::Status { Ok(hall.tournaments.named(&name)?.status().await) }
    Board(name: String) -> tournament::Board { Ok(hall.tournaments.named(&name)?.board()) }
    Discuss(name: String, command: DiscussionCommand) -> String {
        ensure!(hall.settings.addresses.get().is_some(), "a discussion {NEEDS_SERVER}");
        hall.tournaments.named(&name)?.discuss(command).await
    }
    ProjectorLink(name: String) -> String {
        let path = hall.tournaments.named(&name)?.projector_path();
        let site = hall.settings.addresses.get().and_then(Addresses::site);
        Ok(site.context("no server with a web listener runs on this data folder")? + &path)
    }
    Standings(name: String) -> (Listing, tournament::Standings) {
        Ok(hall.tournaments.named(&name)?.standings().await)
    }
    Report(name: String) -> (Listing, tournament::ReasoningReport) {
        hall.tournaments.named(&name)?.reasoning_report().await
    }
    Gradebook(name: String, options: GradebookOptions) -> (Listing, Export) {
        hall.tournaments.named(&name)?.gradebook(&options).await
    }
    Rounds(name: String) -> (Listing, Vec<store::Round>) {
        hall.tournaments.named(&name).map(|it| (it.listing(), it.rounds()))
    }
    TournamentLog(name: String) -> Vec<class::LoggedChange> {
        Ok(class::LoggedChange::of_tournament(hall.tournaments.named(&name)?.log()))
    }
    TournamentDialect(name: String) -> Dialect {
        Ok(hall.tournaments.named(&name)?.export(Sheet(Vec::new())).await.excel)
    }
    Picture(name: String, student: String, window: Option<Size>, pixels: bool) -> Grid {
        let viewport = window.map(|window| Viewport::terminal(window, pixels));
        hall.tournaments.named(&name)?.picture(&student, &mut viewport.unwrap_or_default()).await
    }
}

/// One sign-in link to the console, as this machine and as others reach it.
#[derive(Serialize, Deserialize)]
pub struct ConsoleLinks {
    pub local: Option<String>,
    pub remote: Option<String>,
}

impl ConsoleLinks {
    /// The console's addresses, with no token yet.
    fn sites(hall: &Hall) -> Result<Self> {
        let addresses = (hall.settings.addresses.get().filter(|it| it.web.is_some()))
            .context("the server has no web listener; start it with --web 4080")?;
        let local = addresses.local_site();
        let remote = addresses.site().filter(|_| addresses.remote_host);
        ensure!(
            local.is_some() || remote.is_some(),
            "the console answers only on loopback, and the server does not listen there; \
             start it with --web 4080, or name the host's machine in the setting `host_from`"
        );
        Ok(Self { local, remote })
    }

    /// A teacher is most likely at another machine.
    pub fn for_teacher(&self) -> &str {
        self.remote
            .as_ref()
            .or(self.local.as_ref())
            .map_or("", String::as_str)
    }

    pub fn advice_for(&self, teacher: &Teacher) -> String {
        let reach = match self.remote {
            Some(_) => "It opens on the machines in the setting `host_from`.",
            None => {
                "It opens only on the server's own machine, until theirs is named in the setting `host_from`."
            }
        };
        format!(
            "Give this link to {} alone: it signs them in as often as they like, and is not shown again. {reach}",
            teacher.name
        )
    }

    fn with(self, token: &Token) -> Self {
        let [local, remote] = [self.local, self.remote]
            .map(|site| Some(format!("{}/host/enter?token={token}", site?)));
        Self { local, remote }
    }
}

/// The command line is the host's, who sees every class.
fn class(hall: &Hall, name: &str) -> Result<Arc<class::Class>> {
    hall.classes.named(name, &Actor::Host)
}
