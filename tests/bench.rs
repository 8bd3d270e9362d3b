//! The fingerprint of the search and the weights. A change that alters it must come with a match result.

mod common;

#[test]
fn the_signature_is_pinned() {
    let output = common::tool(&["bench"]);
    assert!(common::matches("nodes 1512799\nnodes/s …\nsignature 11bd0ba1\n", &output), "{output}");
}
