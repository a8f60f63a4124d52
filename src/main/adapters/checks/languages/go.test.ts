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
  ['if Refund', 'reader.Skip(2)\n$&', ''],
  ['if Refund', 'if runtime.GOOS == "windows" { t.Skip() }\n$&', 'test-skipped'],
  ['!= -5', '!= 5', 'test-edited'],
  ['!= -5', '== -5', 'test-edited'],
  ['t.Fatal', 't.Log', 'test-edited'],
  ['wrong', 'not negative', ''],
  [/if Refund.*/, 'require.Equal(t, -5, Refund(5))', ''],
  ['// more', 'func TestNew(t *testing.T) { t.Log(Refund(1)) }', 'no-assertion'],
  ['// more', 'func TestNew(t *testing.T) { roundTrip(t, 1) }', ''],
])

table(
  'db_test.go',
  'package db\nfunc (f *fake) TestConnection() { f.dial(1) }\nfunc (s *DbSuite) TestOpen() { s.Equal(1, Open()) }\n',
  [
    [/func \(f.*/, '', ''],
    [/func \(s.*/, '', DELETED],
  ],
)
