//! The exports and imports of the static site's module. `web/js/site/workers/engine.js` has their other side.

use std::cell::RefCell;
use std::sync::Arc;

use anyhow::Result;
use serde::Deserialize;

use super::host::Listener;
use super::message::{self, Request, Text};
use super::{calls, searches};
use crate::engine::{Engine, supply_network};
use crate::game::Rule;

/// A phone's browser ends a page that takes much more.
const TABLE_BYTES: u64 = 32 << 20;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Writes the message, which must have room.
    fn read_message(address: *mut u8, length: usize);
    fn answer(address: *const u8, length: usize);
    fn report(address: *const u8, length: usize);
    safe fn should_stop() -> bool;
}

thread_local! {
    static ENGINE: RefCell<Engine> = RefCell::default();
}

struct Page;

impl Listener for Page {
    fn report(&self, line: &[u8]) {
        // SAFETY: the worker only copies these bytes.
        unsafe { report(line.as_ptr(), line.len()) }
    }

    fn should_stop(&self) -> bool {
        should_stop()
    }
}

fn respond(length: usize, work: impl FnOnce(&[u8]) -> Vec<u8>) {
    let mut message = vec![0; length];
    // SAFETY: the worker writes only within the range that it is given.
    unsafe { read_message(message.as_mut_ptr(), length) };
    let reply = work(&message);
    // SAFETY: the worker only copies these bytes.
    unsafe { answer(reply.as_ptr(), reply.len()) }
}

fn load_network(request: Request) -> Result<Vec<u8>> {
    #[derive(Deserialize)]
    struct Network {
        rule: Text<Rule>,
    }
    supply_network(request.keys::<Network>()?.rule.0, request.file)?;
    Ok(message::result(()))
}

// SAFETY: nothing else in the module has this name, or those below.
#[unsafe(no_mangle)]
extern "C" fn call(length: usize) {
    respond(length, |message| calls::answer(message, &()));
}

/// A rule's network must come before its first search.
#[unsafe(no_mangle)]
extern "C" fn network(length: usize) {
    respond(length, |message| message::or_error(load_network(Request::new(message))));
}

#[unsafe(no_mangle)]
extern "C" fn search(length: usize) {
    respond(length, |message| {
        ENGINE.with_borrow_mut(|engine| {
            engine.set_table_limit(TABLE_BYTES);
            searches::run(message, engine, &(), &(Arc::new(Page) as Arc<dyn Listener>));
        });
        Vec::new()
    });
}
