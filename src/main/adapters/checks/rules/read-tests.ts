import type { CheckModel } from '../definitions/selection'
import { newPaths, oldPaths, type Inspection } from '../inspection'
import { discoveryOf, isTestSide, languageOf, parseFile, testsIn } from '../languages'
import { testPartOf } from '../languages/rust'
import type { SyntaxNode } from '../source/syntax'
import { fileTest, type FileTest } from './match-tests'

/** The changed test files and their helpers, in one of the two trees. */
export interface TestSide {
  roots: Map<string, SyntaxNode>
  tests: FileTest[]
}

export interface ReadTests {
  before: TestSide
  after: TestSide
  /** The new paths of the files that were too large to parse, in either version. Neither side holds them. */
  unread: string[]
}

/** For each side. Parsing blocks the engine, at about a megabyte a second. */
const MAX_TOTAL_CHARS = 4 * 1024 * 1024
const MAX_SEARCHES = 25
const MAX_NEAR_FILES = 200
const DATA = /(?:^|\/)(?:_*fixtures?_*|testdata|node_modules|vendor)\//

export async function readTests({ changes, trees, models }: Inspection): Promise<ReadTests> {
  const isRun = (model: CheckModel, path: string): boolean => discoveryOf(path) !== null || isReached(model, path)
  const isWanted = (model: CheckModel) => (path: string) =>
    isRun(model, path) || (isTestSide(path) && languageOf(path) !== undefined && !DATA.test(path))
  const oldTexts = await trees.before.read(oldPaths(changes).filter(isWanted(models.before)))
  const newTexts = await trees.after.read(newPaths(changes).filter(isWanted(models.after)))
  const read: ReadTests = {
    before: { roots: new Map(), tests: [] },
    after: { roots: new Map(), tests: [] },
    unread: [],
  }
  let left = MAX_TOTAL_CHARS

  for (const { path, oldPath } of changes) {
    const [old, now] = [oldTexts.get(oldPath), newTexts.get(path)]
    // Any Rust file may hold tests, but most edits leave them alone.
    const isSource = languageOf(path) === 'rust' && path === oldPath && !isTestSide(path)
    if ((old ?? now) === undefined || (isSource && testPartOf(old ?? '') === testPartOf(now ?? ''))) continue
    left -= Math.max(old?.length ?? 0, now?.length ?? 0)
    const parsed = async (file: string, text?: string): Promise<SyntaxNode | null | undefined> =>
      text === undefined ? undefined : left < 0 ? null : parseFile(file, text)
    const [oldRoot, newRoot] = [await parsed(oldPath, old), await parsed(path, now)]
    if (oldRoot === null || newRoot === null) {
      if (old !== undefined && isRun(models.before, oldPath)) read.unread.push(path)
      continue
    }
    const add = (side: TestSide, model: CheckModel, file: string, root: SyntaxNode): void => {
      side.roots.set(file, root)
      if (isRun(model, file)) for (const test of testsIn(file, root)) side.tests.push(fileTest(test, file, path))
    }
    if (oldRoot) add(read.before, models.before, oldPath, oldRoot)
    if (newRoot) add(read.after, models.after, path, newRoot)
  }
  return read
}

/** Finds a test by name among the test files that did not change. A move is often a copy first and a deletion later. */
export function namesakeFinder({ changes, trees }: Inspection): (old: FileTest) => Promise<FileTest | undefined> {
  const changed = new Set(changes.map(({ path }) => path))
  const parsed = new Map<string, FileTest[]>()
  let searches = 0
  return async ({ file, name }) => {
    if (++searches > MAX_SEARCHES) return undefined
    const isNear = (path: string): boolean =>
      path.startsWith(file.slice(0, file.lastIndexOf('/') + 1)) &&
      !changed.has(path) &&
      isTestSide(path) &&
      languageOf(path) === languageOf(file) &&
      discoveryOf(path) !== null
    const near = (await trees.after.list()).filter(isNear).slice(0, MAX_NEAR_FILES)
    const [path, text] = [...(await trees.after.read(near))].find((entry) => entry[1].includes(name)) ?? []
    if (path === undefined || text === undefined) return undefined
    const tests =
      parsed.get(path) ?? testsIn(path, await parseFile(path, text)).map((test) => fileTest(test, path, path))
    parsed.set(path, tests)
    return tests.find((test) => test.name === name)
  }
}

export function isReached({ selections }: CheckModel, file: string): boolean {
  return selections.some((selection) => selection.reaches(file))
}
