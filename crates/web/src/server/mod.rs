//! Serves the page and its interface to this machine alone.

mod assets;
mod engines;
mod stream;

use std::io::Read;
use std::net::TcpListener;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use touche::header::{CACHE_CONTROL, CONTENT_TYPE, HOST, ORIGIN, X_CONTENT_TYPE_OPTIONS, X_FRAME_OPTIONS};
use touche::{Body, HttpBody, Method, Request, Response, Server, StatusCode};

use crate::{Extras, calls};
use engines::Engines;
use fivefold_engine::Engine;

/// A connection that is silent for this long is closed. A browser then opens another.
const IDLE_LIMIT: Duration = Duration::from_secs(60);
/// A little more than the largest file that can be read, so that the reader reports its own limit.
const MAX_BODY_BYTES: u64 = 210_000_000;

const TEXT: &str = "text/plain; charset=utf-8";
/// No browser holds back the start of this to guess what it is.
const MESSAGES: &str = "application/octet-stream";

struct Native {
    engines: Engines,
    extras: Extras,
}

/// Runs until the process ends. Each connection has a thread, so that no idle one holds up another.
pub fn serve(listener: &TcpListener, factory: impl Fn() -> Engine + Send + Sync + 'static, extras: Extras) {
    let native = Arc::new(Native { engines: Engines::new(factory), extras });
    for connection in listener.incoming().flatten() {
        let native = Arc::clone(&native);
        // A server starts its pool even if it does not use it.
        let server = Server::builder().max_threads(1).read_timeout(IDLE_LIMIT).nodelay(true);
        let serve = move || {
            server
                .from_connections([connection])
                .serve_single_thread(move |request| respond(request, &native))
        };
        // With no thread to be had, the connection is closed.
        let _ = thread::Builder::new().spawn(serve);
    }
}

fn respond(request: Request<Body>, native: &Arc<Native>) -> Result<Response<Body>, touche::http::Error> {
    let (status, kind, body) = route(request, native);
    Response::builder()
        .status(status)
        .header(CONTENT_TYPE, kind)
        .header(CACHE_CONTROL, "no-cache")
        .header(X_CONTENT_TYPE_OPTIONS, "nosniff")
        .header(X_FRAME_OPTIONS, "DENY")
        .body(body)
}

fn route(request: Request<Body>, native: &Arc<Native>) -> (StatusCode, &'static str, Body) {
    let refusal = |status, reason: &str| (status, TEXT, Body::from(reason.to_owned()));
    let (head, body) = request.into_parts();
    let header = |name| head.headers.get(name).map(|value| value.to_str().unwrap_or_default());
    if !is_own_page(header(HOST).unwrap_or_default(), header(ORIGIN)) {
        return refusal(
            StatusCode::FORBIDDEN,
            "Fivefold answers only its own page, at 127.0.0.1 or localhost",
        );
    }
    match (head.method, head.uri.path()) {
        (Method::POST, path @ ("/call" | "/search")) => match read_body(body) {
            Some(message) if path == "/call" => {
                (StatusCode::OK, MESSAGES, calls::answer(&message, &native.extras).into())
            }
            Some(message) => (StatusCode::OK, MESSAGES, Body::from_iter(stream::start(message, native))),
            None => refusal(StatusCode::PAYLOAD_TOO_LARGE, "the request is too large, or was cut short"),
        },
        (Method::GET | Method::HEAD, path) => match assets::find(path) {
            Some((kind, text)) => (StatusCode::OK, kind, text.into()),
            None => refusal(StatusCode::NOT_FOUND, "there is no such page"),
        },
        _ => refusal(StatusCode::METHOD_NOT_ALLOWED, "there is no such request"),
    }
}

/// Another site's page can send requests here. It shows in `Origin`, or in `Host` if its name has been pointed here.
fn is_own_page(host: &str, origin: Option<&str>) -> bool {
    let name = host.split_once(':').map_or(host, |(name, _port)| name);
    matches!(name, "127.0.0.1" | "localhost")
        && origin.is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
}

fn read_body(body: Body) -> Option<Vec<u8>> {
    let length = body.len().filter(|&length| length <= MAX_BODY_BYTES)?;
    let mut bytes = Vec::new();
    body.into_reader().read_to_end(&mut bytes).ok()?;
    (bytes.len() as u64 == length).then_some(bytes)
}

#[test]
fn only_the_page_itself_is_answered() {
    assert!(is_own_page("127.0.0.1:5515", None));
    assert!(is_own_page("localhost:9000", Some("http://localhost:9000")));
    for host in ["", "example.com:5515", "localhost.example.com", "127.0.0.1.example.com:5515"] {
        assert!(!is_own_page(host, None), "{host}");
    }
    for origin in ["", "null", "http://example.com", "http://localhost:9001", "https://localhost:9000"] {
        assert!(!is_own_page("localhost:9000", Some(origin)), "{origin}");
    }
}

#[test]
fn idle_connections_hold_up_no_other() {
    use std::io::Write;
    use std::net::TcpStream;

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || serve(&listener, Engine::new, Extras::default()));
    let mut connections: Vec<_> = (0..100).map(|_| TcpStream::connect(address).unwrap()).collect();
    let last = connections.last_mut().unwrap();
    last.set_read_timeout(Some(IDLE_LIMIT / 2)).unwrap();
    last.write_all(b"GET /js/dom.js HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
    let mut status = [0; 12];
    last.read_exact(&mut status).unwrap();
    assert_eq!(&status, b"HTTP/1.1 200");
}
