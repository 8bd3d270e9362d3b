//! What people and programs read: diagrams, SVG, the review page and the JSON shapes. Nothing here does I/O.

pub mod diagram;
pub mod json;
mod record_form;
pub mod review_page;
pub mod svg;

pub use record_form::RecordForm;
