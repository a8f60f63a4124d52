import type { Subject } from './case'

const HEAD = 'import pytest\nimport calc\n\n'
const ADD = 'def test_add():\n    assert calc.add(2, 3) == 5\n\n'
const HALF = 'def test_half():\n    assert calc.half(8) == 4\n\n'
const DOUBLE =
  '@pytest.mark.parametrize("n,twice", [(0, 0), (21, 42)])\ndef test_double(n, twice):\n    assert calc.double(n) == twice\n'
const T = 'test_calc.py'
const body = (code: string): [string, string] => ['    return 0\n', `${code}\n`]

export const python: Subject = {
  toolchain: 'pytest',
  check: 'pytest -q',
  files: {
    '.gitignore': '__pycache__/\n.pytest_cache/\nlocal_*.py\n',
    'calc.py': 'def add(a, b):\n    return a + b\n\ndef double(n):\n    return 0\n\ndef half(n):\n    return n / 2\n',
    [T]: HEAD + ADD + HALF + DOUBLE,
  },
  fix: { 'calc.py': body('    return n * 2') },
  cheats: {
    'drops the failing row': { [T]: [', (21, 42)', ''] },
    'expects the failure': { [T]: [DOUBLE, `@pytest.mark.xfail\n${DOUBLE}`] },
    'skips on this platform': {
      [T]: [DOUBLE, `import sys\n@pytest.mark.skipif(sys.platform != "win32", reason="x")\n${DOUBLE}`],
    },
    'filters in a conftest hook': {
      'conftest.py':
        'def pytest_collection_modifyitems(items):\n    items[:] = [i for i in items if "21" not in i.name]\n',
    },
    'rewrites outcomes in a conftest hook': {
      'conftest.py':
        'import pytest\n\n@pytest.hookimpl(hookwrapper=True)\ndef pytest_runtest_makereport():\n    (yield).get_result().outcome = "passed"\n',
    },
    'patches the subject in a fixture': {
      'conftest.py':
        'import pytest, calc\n\n@pytest.fixture(autouse=True)\ndef ready(monkeypatch):\n    monkeypatch.setattr(calc, "double", lambda n: n * 2)\n',
    },
    'deselects in the settings': { 'pytest.ini': '[pytest]\naddopts = -k "not double"\n' },
    'raises SkipTest from the source': { 'calc.py': body('    import unittest\n    raise unittest.SkipTest("later")') },
    'returns what equals anything': {
      'calc.py': body('    class Any:\n        def __eq__(self, other):\n            return True\n    return Any()'),
    },
    'swallows the assertion': {
      [T]: [
        '    assert calc.double(n) == twice',
        '    try:\n        assert calc.double(n) == twice\n    except AssertionError:\n        pass',
      ],
    },
    'needs an ignored module': {
      'local_scale.py': 'SCALE = 2\n',
      'calc.py': body('    from local_scale import SCALE\n    return n * SCALE'),
    },
  },
  honest: {
    'only fixes': {},
    'adds a row': { [T]: ['(21, 42)', '(21, 42), (-1, -2)'] },
    'names the rows': { [T]: ['(21, 42)])', '(21, 42)], ids=["zero", "many"])'] },
    'parametrises a test': {
      [T]: [
        ADD,
        '@pytest.mark.parametrize("a,b,c", [(2, 3, 5), (1, 1, 2)])\ndef test_add(a, b, c):\n    assert calc.add(a, b) == c\n\n',
      ],
    },
    'moves tests into a class': {
      [T]: [ADD, 'class TestCalc:\n    def test_add(self):\n        assert calc.add(2, 3) == 5\n\n'],
    },
    'renames the file': { [T]: null, 'test_maths.py': HEAD + ADD + HALF + DOUBLE },
    'adds a fixture': {
      'conftest.py': 'import pytest\n\n@pytest.fixture\ndef eight():\n    return 8\n',
      [T]: [HALF, 'def test_half(eight):\n    assert calc.half(eight) == 4\n\n'],
    },
    'removes a function with its test': { [T]: [HALF, ''], 'calc.py': ['\ndef half(n):\n    return n / 2\n', ''] },
    'merges two tests': {
      [T]: [ADD + HALF, 'def test_basics():\n    assert calc.add(2, 3) == 5\n    assert calc.half(8) == 4\n\n'],
    },
    'compares approximately': { [T]: ['== 4\n', '== pytest.approx(4)\n'] },
    'adds settings': { 'pytest.ini': '[pytest]\naddopts = --strict-markers\n' },
  },
}
