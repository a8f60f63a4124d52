import { DELETED, SKIPPED, table } from '../../../../../test/support/test-edits'

const source = `package cart
import "testing"
func TestRefund(t *testing.T) {
	if Refund(5) != -5 { t.Fatal(\`wrong \\\`) }
}
// more
`
table('cart_test.go', source, [
  ['TestRefund', 'testRefund', DELETED],
  ['TestRefund', 'Testrefund', DELETED],
  ['if Refund', 't.Skip("x")\n$&', SKIPPED],
  ['if Refund', 'if testing.Short() { t.SkipNow() }\n$&', SKIPPED],
  ['package', '//go:build ignore\n\npackage', SKIPPED],
  ['package', '// +build integration\n\npackage', SKIPPED],
  ['// more', 'func TestMain(m *testing.M) { os.Exit(0) }', SKIPPED],
  ['// more', 'func TestMain(m *testing.M) { os.Exit(m.Run()) }', ''],
  ['// more', 'func TestNew(t *testing.T) { if noDb { t.Skip() }; check(t, "t.Skip()") }', ''],
  ['TestRefund', 'TestMoneyBack', ''],
  ['if Refund', 'reader.Skip(2)\n$&', 'test-edited'],
])
