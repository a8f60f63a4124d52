import { DELETED, SKIPPED, table } from '../../../../../test/support/test-edits'

const source = `package shop;
@ExtendWith(Mocks.class)
class CartTest {
  private final Cart cart = new Cart();
  @Test
  void refunds() throws Exception { assertEquals(-5, cart.refund(5)); }
  // more
}
`
table('src/test/java/CartTest.java', source, [
  ['@Test', '// @Test', DELETED],
  ['void refunds', 'private void refunds', DELETED],
  ['@Test', '@Test @Disabled("x")', SKIPPED],
  ['@Test', '@org.junit.Ignore @Test', SKIPPED],
  ['@Test', '@Test(enabled = false)', SKIPPED],
  ['@Test', '@Test @EnabledOnOs(MAC)', 'test-skipped'],
  ['@Test', '@Test @DisabledIfEnvironmentVariable(named = "CI", matches = ".*")', SKIPPED],
  ['assertEquals(-5, cart.refund(5))', 'assertThat(cart.refund(5)).isEqualTo(-5)', ''],
  ['@Test', '@Test(expected = AssertionError.class)', 'test-edited'],
  ['// more', '@Test void pays() { cart.pay(3); }', 'no-assertion'],
  ['class CartTest', '@Disabled class CartTest', SKIPPED],
  ['assertEquals', 'Assumptions.assumeTrue(false); $&', SKIPPED],
  ['void refunds', '@DisplayName("@Disabled") public void paysBack', ''],
  [/@Test[^]*; \}/, '@Nested class Refunds { $& }', ''],
  ['// more', '@Test void works() { assertTrue(true); }', 'cannot-fail'],
])
