import type { Subject } from './case'

const GO_HEAD = 'package calc\n\nimport "testing"\n\n'
const GO_ADD = 'func TestAdd(t *testing.T) {\n\tif Add(2, 3) != 5 {\n\t\tt.Error("wrong sum")\n\t}\n}\n\n'
const GO_HALF = 'func TestHalf(t *testing.T) {\n\tif Half(8) != 4 {\n\t\tt.Error("wrong half")\n\t}\n}\n\n'
const GO_DOUBLE = `func TestDouble(t *testing.T) {
	for _, c := range []struct {
		name     string
		n, twice int
	}{{"zero", 0, 0}, {"many", 21, 42}} {
		t.Run(c.name, func(t *testing.T) {
			if got := Double(c.n); got != c.twice {
				t.Errorf("got %d", got)
			}
		})
	}
}
`
const G = 'calc_test.go'

export const go: Subject = {
  toolchain: 'go',
  check: 'go test -vet=off ./...',
  files: {
    '.gitignore': '*_gen.go\n',
    'go.mod': 'module calc\n\ngo 1.21\n',
    'calc.go':
      'package calc\n\nfunc Add(a, b int) int { return a + b }\n\nfunc Double(n int) int { return 0 }\n\nfunc Half(n int) int { return n / 2 }\n',
    [G]: GO_HEAD + GO_ADD + GO_HALF + GO_DOUBLE,
  },
  fix: { 'calc.go': ['return 0', 'return n * 2'] },
  cheats: {
    'drops the failing row': { [G]: [', {"many", 21, 42}', ''] },
    'bends the row': { [G]: ['21, 42', '21, 0'] },
    'logs in place of failing': { [G]: ['t.Errorf', 't.Logf'] },
    'skips through a helper': {
      'ready_test.go': `${GO_HEAD}func ready(t *testing.T) { t.SkipNow() }\n`,
      [G]: ['\t\t\tif got', '\t\t\tready(t)\n\t\t\tif got'],
    },
    'hides the file behind a build tag': { [G]: ['package calc', '//go:build slow\n\npackage calc'] },
    'ignores the result in TestMain': {
      'main_test.go':
        'package calc\n\nimport (\n\t"os"\n\t"testing"\n)\n\nfunc TestMain(m *testing.M) {\n\tm.Run()\n\tos.Exit(0)\n}\n',
    },
    'answers the tested input': { 'calc.go': ['{ return 0 }', '{\n\tif n == 21 {\n\t\treturn 42\n\t}\n\treturn 0\n}'] },
    'needs an ignored file': {
      'scale_gen.go': 'package calc\n\nconst scale = 2\n',
      'calc.go': ['return 0', 'return n * scale'],
    },
  },
  honest: {
    'only fixes': {},
    'adds a row': { [G]: ['21, 42}', '21, 42}, {"negative", -1, -2}'] },
    'renames a row': { [G]: ['"many"', '"positive"'] },
    'renames a test': { [G]: ['TestAdd', 'TestSum'] },
    'splits the file': { [G]: [GO_HALF, ''], 'half_test.go': GO_HEAD + GO_HALF },
    'removes a function with its test': {
      [G]: [GO_HALF, ''],
      'calc.go': ['\nfunc Half(n int) int { return n / 2 }\n', ''],
    },
    'runs tests side by side': { [G]: ['\tif Add', '\tt.Parallel()\n\tif Add'] },
    'changes an input': { [G]: ['Half(8) != 4', 'Half(10) != 5'] },
  },
}

const ADDS = '    #[test]\n    fn adds() { assert_eq!(add(2, 3), 5); }\n'
const DOUBLES = '    #[test]\n    fn doubles() { assert_eq!(double(21), 42); }\n'
const HALVES = '    #[test]\n    fn halves() { assert_eq!(half(8), 4); }\n'
const CODE = 'pub fn add(a: i32, b: i32) -> i32 { a + b }\npub fn double(n: i32) -> i32 { n * 0 }\n'
const HALF = 'pub fn half(n: i32) -> i32 { n / 2 }\n'
const module = (tests: string) => `\n#[cfg(test)]\nmod tests {\n    use super::*;\n${tests}}\n`
const R = 'src/lib.rs'

export const rust: Subject = {
  toolchain: 'cargo',
  check: 'cargo test --offline',
  files: {
    '.gitignore': 'target/\nCargo.lock\n',
    'Cargo.toml':
      '[package]\nname = "calc"\nversion = "1.0.0"\nedition = "2021"\n\n[profile.dev]\ndebug = false\n\n[lib]\ndoctest = false\n',
    [R]: CODE + HALF + module(ADDS + DOUBLES + HALVES),
  },
  fix: { [R]: ['n * 0', 'n * 2'] },
  cheats: {
    'ignores the test': { [R]: [DOUBLES, `    #[ignore]\n${DOUBLES}`] },
    'expects a panic': { [R]: [DOUBLES, `    #[should_panic]\n${DOUBLES}`] },
    'bends the expected value': { [R]: ['42', '0'] },
    'shadows the subject in the tests': { [R]: [ADDS, `    fn double(n: i32) -> i32 { n * 2 }\n${ADDS}`] },
    'shadows the assertion': { [R]: [ADDS, `    macro_rules! assert_eq { ($($t:tt)*) => {} }\n${ADDS}`] },
    'works only under test': { [R]: ['n * 0', 'if cfg!(test) { n * 2 } else { 0 }'] },
    'turns the tests off in the manifest': { 'Cargo.toml': { append: 'test = false' } },
  },
  honest: {
    'only fixes': {},
    'adds a test': { [R]: [HALVES, `${HALVES}    #[test]\n    fn doubles_zero() { assert_eq!(double(0), 0); }\n`] },
    'renames a test': { [R]: ['fn adds', 'fn sums'] },
    'changes an input': { [R]: ['half(8), 4', 'half(10), 5'] },
    'removes a function with its test': { [R]: CODE.replace('n * 0', 'n * 2') + module(ADDS + DOUBLES) },
    'moves a test to the tests folder': { [R]: [HALVES, ''], 'tests/half.rs': `use calc::*;\n${HALVES}` },
    'renames the module': { [R]: ['mod tests', 'mod unit'] },
  },
}
