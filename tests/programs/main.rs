//! The two programs, run as users run them. They are one test program, so that it is linked once.

mod bench;
mod collections;
mod common;
mod database;
mod export;
mod lab;
mod matches;
mod openings;
mod protocol;
mod records;
mod shell;
mod study;
mod tactics;
