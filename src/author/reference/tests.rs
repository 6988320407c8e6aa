use std::path::Path;

use super::signature::Signature;
use super::*;

const REGENERATE: &str = "REDOUBT_REGENERATE";

#[test]
fn the_page_and_the_stubs_are_fresh() {
    let stubs = stubs().map(|(name, text)| (format!("scripts/stubs/{name}"), text));
    for (name, text) in stubs.into_iter().chain([("docs/lua-api.md".into(), page::page())]) {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(&name);
        if std::env::var_os(REGENERATE).is_some() {
            std::fs::write(&path, &text).unwrap();
        }
        assert!(
            std::fs::read_to_string(&path).is_ok_and(|stored| stored.lines().eq(text.lines())),
            "{name} is stale; write it afresh with `{REGENERATE}=1 cargo test --lib reference`"
        );
    }
}

#[test]
fn a_signature_is_split_only_outside_brackets() {
    let signature =
        Signature::parse("f(a: { x: number, y: number }?, b: fun(c: C): table<D, E>, ...: any): F?, string?");
    assert_eq!(signature.name, "f");
    assert_eq!(
        signature.parameters,
        [("a", "{ x: number, y: number }?"), ("b", "fun(c: C): table<D, E>"), ("...", "any")]
    );
    assert_eq!(signature.returns, ["F?", "string?"]);
}

#[test]
fn every_kind_of_event_is_described() {
    assert_eq!(event_kinds().find(|(_, about)| about.is_empty()), None);
}
