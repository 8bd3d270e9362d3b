//! Each rule's own network. Programs hold all four; the static site downloads one when it is needed.

use std::sync::{Arc, OnceLock};

use super::Network;
use fivefold_rules::Rule;

static NETWORKS: [OnceLock<Arc<Network>>; Rule::ALL.len()] = [const { OnceLock::new() }; Rule::ALL.len()];

/// Its name in `weights/`.
pub const fn network_file(rule: Rule) -> &'static str {
    match rule {
        Rule::Freestyle => "freestyle.net",
        Rule::Standard => "standard.net",
        Rule::Renju => "renju.net",
        Rule::Caro6 | Rule::Caro => "caro.net",
    }
}

/// It is used unless the rule has one already.
pub fn supply_network(rule: Rule, bytes: &[u8]) -> Result<(), crate::eval::envelope::FileError> {
    let _ = NETWORKS[rule.index()].set(Arc::new(Network::from_bytes(bytes)?));
    Ok(())
}

impl Network {
    #[cfg(feature = "supplied-networks")]
    pub fn embedded(rule: Rule) -> Arc<Self> {
        NETWORKS[rule.index()].get().expect("the page supplies a network before it searches").clone()
    }

    #[cfg(not(feature = "supplied-networks"))]
    pub fn embedded(rule: Rule) -> Arc<Self> {
        let bytes: &[u8] = match rule {
            Rule::Freestyle => include_bytes!("../../../../../weights/freestyle.net"),
            Rule::Standard => include_bytes!("../../../../../weights/standard.net"),
            Rule::Renju => include_bytes!("../../../../../weights/renju.net"),
            Rule::Caro6 | Rule::Caro => include_bytes!("../../../../../weights/caro.net"),
        };
        let load = || Arc::new(Self::from_bytes(bytes).expect("a test loads every embedded network"));
        NETWORKS[rule.index()].get_or_init(load).clone()
    }
}
