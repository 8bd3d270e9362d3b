//! The fingerprint of the search and the weights. A change that alters it must come with a match result.

use crate::common::{assert_matches, tool};

#[test]
fn the_signature_is_pinned() {
    let output = tool(&["bench"]);
    assert_matches("nodes 282749\nnodes/s …\nsignature d7e618a6\n", &output);
}
