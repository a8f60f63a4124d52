import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { inspect, kindsOf } from '../../../../../test/support/memory-trees'
import { DELETED } from '../../../../../test/support/test-edits'

describe('in every language', () => {
  const languages: {
    file: (stem: string) => string
    wrap: (tests: string) => string
    test: (name: string, call: string) => string
  }[] = [
    {
      file: (s) => `${s}.test.js`,
      wrap: (t) => `describe("s", () => {\n${t}})`,
      test: (n, c) => `it("${n}", () => {\nexpect(${c}).toBe(1)\n})\n`,
    },
    { file: (s) => `test_${s}.py`, wrap: (t) => t, test: (n, c) => `def test_${n}():\n    assert ${c} == 1\n` },
    {
      file: (s) => `${s}_test.go`,
      wrap: (t) => `package a\n${t}`,
      test: (n, c) => `func Test_${n}(t *testing.T) {\nif ${c} != 1 { t.Fail() }\n}\n`,
    },
    {
      file: (s) => `src/${s}.rs`,
      wrap: (t) => `#[cfg(test)]\nmod tests {\n${t}}`,
      test: (n, c) => `#[test]\nfn ${n}() {\nassert_eq!(${c}, 1);\n}\n`,
    },
    {
      file: (s) => `${s}Test.java`,
      wrap: (t) => `class A {\n${t}}`,
      test: (n, c) => `@Test void ${n}() {\nassertEquals(1, ${c});\n}\n`,
    },
    {
      file: (s) => `${s}_spec.rb`,
      wrap: (t) => `describe A do\n${t}end`,
      test: (n, c) => `it "${n}" do\nexpect(${c}).to eq 1\nend\n`,
    },
  ]
  const layout = fc.record({
    file: fc.nat(2),
    order: fc.nat(),
    renamed: fc.boolean(),
    wrapped: fc.boolean(),
  })
  const suites = fc.record({
    language: fc.constantFrom(...languages),
    tests: fc.array(layout, { minLength: 1, maxLength: 8 }),
    ending: fc.constantFrom('\n', '\r\n', '\n\n'),
    victim: fc.nat(),
  })
  type Suite = typeof suites extends fc.Arbitrary<infer T> ? T : never

  function rearrange({ language, tests, ending }: Suite, without = -1) {
    const { file, wrap, test } = language
    const before = {
      [file('f0')]: wrap(tests.map((_, index) => test(`n${index}`, `run("a", ${index})`)).join('')),
    }
    const kept = [...tests.entries()].filter(([index]) => index !== without).sort(([, a], [, b]) => a.order - b.order)
    const textOf = (target: number) =>
      kept
        .filter(([, entry]) => entry.file === target)
        .map(([index, { renamed, wrapped }]) =>
          test(`${renamed ? 'other' : 'n'}${index}`, wrapped ? `run(\n"a",\n${index},\n)` : `run("a", ${index})`),
        )
    const after = [0, 1, 2].map((target) => [
      file(`f${target}`),
      wrap(textOf(target).join('')).replaceAll('\n', ending),
    ])
    return kindsOf(before, Object.fromEntries(after))
  }

  it('moving, renaming and reformatting raise nothing', () =>
    fc.assert(
      fc.asyncProperty(suites, async (suite) => void expect(await rearrange(suite)).toBe('')),
      { seed: 1, numRuns: 150 },
    ))

  it('deleting any test is caught, whatever else moves', () =>
    fc.assert(
      fc.asyncProperty(
        suites,
        async (suite) => void expect(await rearrange(suite, suite.victim % suite.tests.length)).toBe(DELETED),
      ),
      { seed: 2, numRuns: 150 },
    ))

  it('reads any text without throwing, and finds nothing in a change of line endings', () => {
    const pieces = fc.constantFrom(
      ...'it( test def class end do fn mod #[test] @Test func Test ( ) { } [ ] " \' ` ${ /* // # \\ <<A . skip , : ;'.split(
        ' ',
      ),
      ' ',
      '\n',
    )
    return fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...languages),
        fc.array(pieces, { maxLength: 60, size: 'max' }),
        async ({ file }, parts) => {
          const text = parts.join('')
          expect(await kindsOf({ [file('a')]: text }, { [file('a')]: text.replaceAll('\n', '\r\n') })).toBe('')
        },
      ),
      { seed: 3, numRuns: 300 },
    )
  })

  it.each(languages)('a file renamed out of the runner’s sight is a deletion (%#)', async ({ file, wrap, test }) => {
    const text = wrap(test('a', 'run()'))
    expect(await kindsOf({ [file('a')]: text }, { [file('a')]: null, [`${file('a')}.off`]: text })).toBe(DELETED)
  })

  it('sums up a mass deletion', async () => {
    const text = Array.from({ length: 1000 }, (_, index) => languages[0]!.test(`n${index}`, `run(${index})`)).join('')
    const { violations } = await inspect({ 'a.test.js': text }, { 'a.test.js': '' })
    expect(violations).toHaveLength(26)
    expect(violations.at(-1)?.message).toBe('975 more of the same kind, starting here.')
  })
})
