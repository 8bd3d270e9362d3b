//! The fingerprint of the search and the weights. A change that alters it must come with a match result.

mod common;

#[test]
fn the_signature_is_pinned() {
    let output = common::tool(&["bench"]);
    assert!(common::matches("nodes 988258\nnodes/s …\nsignature 7f4f7001\n", &output), "{output}");
}
