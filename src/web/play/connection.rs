//! One page's connection, from its hello to its last words.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::timeout;
use tracing::info;

use super::messages::{Farewell, FromPage, Hello, printable};
use super::transport::{self, PageTransport};
use crate::hall::{ConnectionHandle, Proof, Token};
use crate::net::{Ending, drive};
use crate::screen::Size;
use crate::session::{Arrival, Client, Gesture, Input, Session};
use crate::util::now;
use crate::web::socket::Socket;
use crate::web::{App, HEAD_TIMEOUT};

/// How long a guest's run waits for its page to come back.
const GUEST_GRACE: Duration = Duration::from_secs(120);

/// An `arrival` takes the place of the identity in the page's hello.
pub async fn serve(
    mut socket: Socket,
    app: Arc<App>,
    handle: ConnectionHandle,
    client: Client,
    arrival: Option<Arrival>,
) {
    let mut ticket = app.tickets.issue(handle.mailbox());
    let mut session = Session::new(&app.hall, handle, now());
    session.set_page_mode(client, now());
    let ending = match read_hello(&mut socket).await {
        Ok(hello) => {
            let inputs = opening_inputs(hello, client, arrival, &app).await;
            let mut transport = PageTransport::new(&mut socket, &mut ticket, client, inputs);
            drive(&mut session, &mut transport).await
        }
        Err(ending) => Ok(ending),
    };
    match &ending {
        Ok(ending) => info!(?ending, "closed"),
        Err(error) => info!(%error, "dropped"),
    }
    let ending = ending.unwrap_or(Ending::Gone);

    let claim = ticket.take_claim();
    let comes_back = ending == Ending::Gone || claim.is_some();
    let mut guest = comes_back.then(|| session.take_guest(now())).flatten();
    let run_waits = session.leave(now());
    drop(session);
    if let Some(claim) = claim {
        guest.take().map(|guest| claim.send(guest));
    }
    let then = match ending {
        Ending::Quit => "forget",
        _ if socket.stop.is_cancelled() => "retry",
        _ => "ask",
    };
    let farewell = ending.farewell(run_waits).map(|bye| Farewell { bye, then });
    socket.close(farewell.as_ref()).await;
    // A guest's run that waits keeps the connection's place, and nothing else of it.
    drop(socket.stream);
    if let Some(guest) = guest {
        let claimed = timeout(GUEST_GRACE, ticket.claimed());
        socket.stop.run_until_cancelled(claimed).await;
        ticket.take_claim().map(|claim| claim.send(guest));
    }
}

async fn read_hello(socket: &mut Socket) -> Result<Hello, Ending> {
    let first = timeout(HEAD_TIMEOUT, socket.stream.recv());
    let first = socket.stop.run_until_cancelled(first).await;
    let why = "The first message must be a hello.";
    match transport::decode(first.and_then(Result::ok).flatten())? {
        (_, Some(FromPage::Hello(hello))) => Ok(hello),
        _ => Err(Ending::Dismissed(why.into())),
    }
}

/// Ends the connection that this one replaces, and gives the inputs that bring the player back.
async fn opening_inputs(
    hello: Hello,
    client: Client,
    arrival: Option<Arrival>,
    app: &App,
) -> Vec<Input> {
    let guest = match hello.ticket {
        Some(ticket) => app.tickets.redeem(&Token::given(&ticket)).await,
        None => None,
    };
    let arrival = arrival.or(match (hello.code, hello.name) {
        (Some(code), _) => Some(Arrival::Code(code, hello.occupancy)),
        // On a fresh visit, a guest with nothing to come back to is asked for a name again.
        (None, Some(name)) if name.is_empty() => {
            let is_fresh = client == Client::WebGame && hello.address.is_none();
            (guest.is_some() || !is_fresh).then_some(Arrival::Guest(guest))
        }
        (None, name) => name.map(|name| Arrival::Named(name, hello.key.map(Proof::Key))),
    });
    let size = Size::reported(hello.size.0.into(), hello.size.1.into());
    let mut inputs = vec![Input::Pixels(true), Input::Resize(size)];
    inputs.extend(arrival.map(|arrival| Input::Arrive(Box::new(arrival))));
    let line = hello.line.filter(|line| !line.is_empty());
    inputs.extend(line.map(|line| Input::OpeningLine(printable(&line).collect())));
    let address = hello.address.filter(|_| client == Client::WebGame);
    inputs.extend(address.map(|address| Input::Gesture(Gesture::Open(address))));
    inputs
}
