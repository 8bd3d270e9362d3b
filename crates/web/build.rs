//! The compiler sees a change to an embedded file, but not a new file.

fn main() {
    println!("cargo::rerun-if-changed=../../web/css");
    println!("cargo::rerun-if-changed=../../web/js");
}
