//! What people and programs read: diagrams, SVG, the review page and the JSON shapes. Nothing here does I/O.

pub mod board;
pub mod book;
pub mod diagram;
pub mod games;
pub mod json;
pub mod opening;
pub mod page;
pub mod plain;
pub mod puzzle;
pub mod review_page;
pub mod review_text;
pub mod summary;
pub mod summary_page;
pub mod svg;
