//! The WebAssembly module of the static site and of the JavaScript package.
//!
//! This file has the site's exports, whose other side is `web/js/site/workers/engine.js`.

mod package;

use std::cell::RefCell;

use wasm_bindgen::prelude::*;

use fivefold_engine::Engine;
use fivefold_web::{Extras, Listener, calls, searches};

/// A phone's browser ends a page that takes much more.
const TABLE_BYTES: u64 = 32 << 20;

thread_local! {
    static ENGINE: RefCell<Engine> = RefCell::default();
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "{report(line: Uint8Array): void, shouldStop(): boolean}")]
    pub type Page;

    #[wasm_bindgen(method)]
    fn report(this: &Page, line: &[u8]);

    #[wasm_bindgen(method, js_name = shouldStop)]
    fn should_stop(this: &Page) -> bool;
}

impl Listener for Page {
    fn report(&self, line: &[u8]) {
        self.report(line);
    }

    fn should_stop(&self) -> bool {
        self.should_stop()
    }
}

#[wasm_bindgen]
pub fn call(message: &[u8]) -> Vec<u8> {
    calls::answer(message, &Extras::default())
}

/// A rule's network must come before its first search.
#[wasm_bindgen]
pub fn network(message: &[u8]) -> Vec<u8> {
    calls::supply_network(message)
}

#[wasm_bindgen]
pub fn search(message: &[u8], page: &Page) {
    ENGINE.with_borrow_mut(|engine| {
        engine.set_table_limit(TABLE_BYTES);
        searches::run(message, engine, &Extras::default(), page);
    });
}
