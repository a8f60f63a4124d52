import { expect, it } from 'vitest'
import { kindsOf } from '../../../../../test/support/memory-trees'
import { DELETED, SKIPPED, table } from '../../../../../test/support/test-edits'

const source = `pub fn first<'a>(s: &'a str) -> char { '"' }
#[cfg(test)]
mod tests {
    #[test]
    fn refunds() { assert_eq!(refund(r#"a"}"#), -5); }
    // more
}
`
table('src/lib.rs', source, [
  ['#[test]', '', DELETED],
  ['#[test]', '#[test]\n#[ignore = "slow"]', SKIPPED],
  ['#[test]', '#[cfg_attr(unix, ignore)] #[test]', 'test-skipped'],
  ['cfg(test)', 'cfg(any())', SKIPPED],
  ['cfg(test)', 'cfg(all(test, feature = "never"))', SKIPPED],
  ['pub fn', '#![cfg(not(test))]\npub fn', SKIPPED],
  ['#[test]', '#[test] #[should_panic]', 'test-edited'],
  ['-5', '5', 'test-edited'],
  ['assert_eq', 'assert_ne', 'test-edited'],
  ['// more', '#[test] fn pays() { pay(3); }', 'no-assertion'],
  ['// more', '#[test] fn pays() { pay(3).unwrap(); }', ''],
  [/#\[test\]\n.*/, 'cases! { #[test] fn all() { check(refund) } }', 'test-deleted'],
  ['#[test]', '#[test] #[cfg(panic = "unwind")]', 'test-skipped'],
  ['fn refunds', 'fn pays_back', ''],
  ['#[test]\n    fn', '#[tokio::test]\n    async fn', ''],
  ['pub fn first', '#[cfg(unix)]\npub fn second', ''],
  ['// more', '#[test] fn works() { assert!(true); }', 'cannot-fail'],
])

it('sees a file of tests lose its `mod`', async () => {
  const files = { 'src/lib.rs': '#[cfg(test)]\nmod tests;', 'src/tests.rs': '#[test] fn a() { b(); }' }
  expect(await kindsOf(files, { 'src/lib.rs': '// mod tests;' })).toBe(DELETED)
  expect(await kindsOf(files, { 'src/lib.rs': '#[cfg(test)]\n#[allow(unused)]\npub mod tests;' })).toBe('')
})
