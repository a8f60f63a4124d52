import { DELETED, SKIPPED, table } from '../../../../../test/support/test-edits'

const source = `import pytest
# top
def test_refund():
    """It's negative."""
    assert refund(5) == -5

class TestCart:
    # inside
    async def test_total(self):
        assert total([1, 2]) == 3
`
table('tests/test_cart.py', source, [
  ['def test_refund', 'def _test_refund', DELETED],
  ['class TestCart', 'class Cart', DELETED],
  ['def test_refund', '@pytest.fixture\n$&', DELETED],
  ['assert refund(5) == -5', 'pass', DELETED],
  [/$/, 'def test_refund():\n    pass\n', DELETED],
  ...[
    'pytest.mark.skip',
    'pytest.mark.skip(\n  reason="x",\n)',
    'pytest.mark.skipif(CI, reason="")',
    'pytest.mark.xfail',
    'unittest.skip("x")',
    'unittest.expectedFailure',
    'skipUnless(a, "b")',
  ].map((mark): [string, string, string] => ['def test_refund', `@${mark}\n$&`, SKIPPED]),
  ['class TestCart', '@pytest.mark.skip\n$&', SKIPPED],
  ['def test_refund', 'later = pytest.mark.skip(reason="x")\n@later\n$&', SKIPPED],
  ['# top', 'pytestmark = [pytest.mark.slow, pytest.mark.skip]', SKIPPED],
  ['# top', 'pytest.skip("x", allow_module_level=True)', SKIPPED],
  ['# top', 'np = pytest.importorskip("nothing")', SKIPPED],
  ['# inside', '__test__ = False', SKIPPED],
  ['# inside', 'def setUp(self): self.skipTest("x")', SKIPPED],
  ['assert refund', 'pytest.skip("x")\n    $&', SKIPPED],
  ['assert refund', 'raise unittest.SkipTest\n    $&', SKIPPED],
  ['assert refund', 'return\n    $&', SKIPPED],
  ['test_refund', 'test_money_back', ''],
  [/class TestCart([^]*)/, 'class Shared$1class TestCart(Shared): pass', ''],
  ['refund(5) == -5', '(\n        refund(\n5,\n) == -5\n    )', ''],
  ['# top', 'NOTE = """\n@pytest.mark.skip\n"""\nskip = 3\nfrom unittest import skip\nPAGE = dict(skip=skip)', ''],
  ['# top', 'needs_db = pytest.mark.skipif(NO_DB, reason="")\n@needs_db\ndef test_db():\n    assert db()', ''],
  ['def test_refund', '@pytest.mark.slow\n$&', ''],
  ['# top', 'def test_new():\n    assert True', 'cannot-fail'],
  ['# top', 'def test_new():\n    assert (a + b) == 1\n    assert 1 == one()', ''],
  ['== -5', '== 5', 'test-edited'],
  ['== -5', '!= -5', 'test-edited'],
  ['== -5', '== -5 or True', 'test-edited cannot-fail'],
  ['== -5', '== -5, "must be negative"', ''],
  ['def test_refund', '@pytest.mark.skipif(sys.version_info < (3, 9), reason="x")\n$&', 'test-skipped'],
  ['def test_refund', '@pytest.mark.skipif(CI, reason="fails on windows")\n$&', SKIPPED],
  ['# top', 'def test_new():\n    print(refund(1))', 'no-assertion'],
  ['# top', 'def test_new():\n    with pytest.raises(ValueError):\n        refund(None)', ''],
])

table(
  'test_tax.py',
  '@pytest.mark.parametrize("net, due", [(0, 0), (10, 2), (10, 0)])\ndef test_tax(net, due):\n    assert tax(net) == due\n',
  [
    [', (10, 0)', '', 'test-edited'],
    ['(10, 2)', '(10, 3)', 'test-edited'],
    ['(10, 2)', '(10, 2), (20, 4)', ''],
  ],
)
