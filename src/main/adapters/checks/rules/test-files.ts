import { posix } from 'node:path'
import type { CheckModel } from '../definitions/selection'
import { checkSettings } from '../flags/config-edits'
import type { Inspection } from '../inspection'
import { isTestSide, isUnparsedTest, languageOf } from '../languages'
import { testPartOf } from '../languages/rust'
import type { TestFile } from '../test-changes'
import type { FileChange } from '../tree-files'

const RUNNER_CONFIG =
  /^(?:(?:vitest|jest|playwright|cypress|ava|karma)\.(?:config|conf|workspace)\.[\w.]+|\.mocharc\.\w+|pytest\.ini|\.rspec|nextest\.toml|junit-platform\.properties)$/
const SHARED_CONFIG = /^(?:package\.json|pyproject\.toml|setup\.cfg|tox\.ini)$/
const SET_UP = /^conftest\.py$|^(?:spec|test|rails)_helper\.rb$|(?:^|[._-])(?:global-?)?(?:setup|teardown)/i
const SNAPSHOT =
  /\.(?:snap|snapshot|golden|ambr|stderr|stdout)$|(?:^|[/._-])(?:_*snapshots_*|golden|expected|approved)[/._-]/
const FIXTURE = /(?:^|\/)(?:_*fixtures?_*|testdata|resources)\//

/** The changed files that are tests, or that tests lean on. `holdingTests` are those in which tests were found. */
export async function testFilesAmong(work: Inspection, holdingTests: Set<string>): Promise<TestFile[]> {
  const { before, after } = work.models
  const loaded = new Set([before, after].flatMap(loadedFiles))
  const files: TestFile[] = []
  for (const change of work.changes) {
    const { status, path, oldPath } = change
    const add = (role: TestFile['role'], isMixed = false): number =>
      files.push({ status, path, oldPath, role, isMixed })
    const name = posix.basename(path)
    const side = [oldPath, path].find(isTestSide)
    if (RUNNER_CONFIG.test(name)) add('config')
    else if (holdingTests.has(path) || holdingTests.has(oldPath)) add('test', !side && languageOf(path) === 'rust')
    else if (loaded.has(withoutExtension(path))) add('setup')
    else if (side) add(roleOf(side))
    else if (await changesTestModule(work, change)) add('test', true)
    else if (await changesRunnerSettings(work, change)) add('config', true)
  }
  return files
}

function roleOf(path: string): TestFile['role'] {
  const isCode = languageOf(path) !== undefined
  if (isUnparsedTest(path)) return 'test'
  if (SNAPSHOT.test(path) && !isCode) return 'snapshot'
  if (FIXTURE.test(path) || !isCode) return 'fixture'
  return SET_UP.test(posix.basename(path)) ? 'setup' : 'helper'
}

/** What the runners' options and settings name, such as `--require ./boot` or `setupFiles`. */
function loadedFiles({ selections }: CheckModel): string[] {
  return selections.flatMap(({ invocation, rules }) =>
    rules
      .filter(({ effect, value }) => effect === 'value' && /[./]/.test(value))
      .map(({ value }) => withoutExtension(posix.join(invocation.dir, value.replace('<rootDir>/', '')))),
  )
}

function withoutExtension(path: string): string {
  return path.replace(/\.(?:[cm]?[jt]sx?|rb)$/, '')
}

async function changesRunnerSettings({ models, trees }: Inspection, { path, oldPath }: FileChange): Promise<boolean> {
  const rulesIn = ({ selections }: CheckModel): string =>
    JSON.stringify(selections.flatMap(({ rules }) => rules.filter(({ file }) => file === path)))
  if (rulesIn(models.before) !== rulesIn(models.after)) return true
  if (!SHARED_CONFIG.test(posix.basename(path))) return false
  const old = (await trees.before.read([oldPath])).get(oldPath) ?? ''
  const now = (await trees.after.read([path])).get(path) ?? ''
  return checkSettings(path, old) !== checkSettings(path, now)
}

/** A Rust test module holds helpers and macros too, which can change while every test stays as it is. */
async function changesTestModule({ trees }: Inspection, { status, path }: FileChange): Promise<boolean> {
  if (status !== 'modified' || languageOf(path) !== 'rust') return false
  const old = testPartOf((await trees.before.read([path])).get(path) ?? '')
  return old !== '' && old !== testPartOf((await trees.after.read([path])).get(path) ?? '')
}
