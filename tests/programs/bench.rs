//! The fingerprint of the search and the weights. A change that alters it must come with a match result.

#[test]
fn the_signature_is_pinned() {
    let output = crate::common::tool(&["bench"]);
    assert!(crate::common::matches("nodes 988258\nnodes/s …\nsignature 7f4f7001\n", &output), "{output}");
}
