//! The fingerprint of the search and the weights. A change that alters it must come with a match result.

mod common;

#[test]
fn the_signature_is_pinned() {
    let output = common::tool(&["bench"]);
    assert!(common::matches("nodes 1202361\nnodes/s …\nsignature 4cacd2a4\n", &output), "{output}");
}
