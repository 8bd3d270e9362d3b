//! The JSON interface behind the analysis board, and its two hosts: an HTTP server and a WebAssembly module.
//!
//! The page holds the record and sends what each question needs, so nothing is kept here but an engine's table.
//! A *call* is answered at once. A *search* reports its progress until it ends or is stopped.
//! The interface is private to the page in `web/`, whose `js/types.js` has the same shapes.

mod calls;
mod files;
mod flat;
mod host;
mod link;
mod message;
mod opening;
mod position;
mod searches;
#[cfg(feature = "cli")]
pub mod server;
mod solving;
#[cfg(test)]
mod tests;
#[cfg(fivefold_site)]
mod wasm;
