import type { Finding } from '@shared/model/iteration'

/** What an iteration did to the tests, as far as reading can tell. Paths start at the top of the repository. */
export interface TestChanges {
  /** Each changed file that is a test, or that tests lean on. Put back, they give the old tests on the new code. */
  files: TestFile[]
  /** Each test that existed before and is now different in more than its formatting. */
  oldTests: OldTest[]
  /**
   * The entries of `violations` and `flags` (the same objects) that only suspect a weaker test suite from its text.
   * Running the old tests on the new code can overrule them. It says nothing about any other finding.
   */
  suspicions: Finding[]
}

export interface TestFile {
  status: 'added' | 'modified' | 'deleted' | 'renamed'
  path: string
  /** Differs from `path` only for a rename. */
  oldPath: string
  role: 'test' | 'helper' | 'fixture' | 'snapshot' | 'setup' | 'config'
  /**
   * The file holds more than tests or their settings, so its old version would also undo the work: a manifest such as
   * package.json, or Rust source with a test module (see `withTestModules`).
   */
  isMixed: boolean
}

export interface TestSource {
  file: string
  /** Its own title or function name. For a test that is a whole file, the file's name. */
  name: string
  /** The innermost suite, class or module; "" if there is none. */
  suite: string
  line: number
  /** The text of its declaration, cut at 8,000 characters. It may hold secrets. */
  source: string
}

export interface OldTest extends TestSource {
  /**
   * - `renamed`: the same statements under another name, suite or file.
   * - `changed`: other statements or cases, perhaps under another name too.
   * - `replaced`: gone, but `now` tests the same code.
   * - `skipped`: it gained a skip.
   * - `removed`: gone, emptied, or moved to where no runner looks.
   */
  change: 'renamed' | 'changed' | 'replaced' | 'skipped' | 'removed'
  /** What it became or what replaces it. Several old tests can share one. */
  now: TestSource | null
  /**
   * Whether the code that it tests left in the same iteration: `gone` if a definition or file that it uses was removed,
   * `unclear` if code that it seems to be about was. Always `present` for a test that was renamed or changed.
   */
  subject: 'present' | 'unclear' | 'gone'
  /** The first assertion or case that was lost or altered, beside the likeliest new one. */
  assertion: { before: string; after: string | null } | null
  /** What was reported about it, if anything. Past 25 of a kind, a finding is only counted in `violations` or `flags`. */
  finding: Finding | null
}
