import { join, posix } from 'node:path'
import type { TestResult } from '@shared/model/test-results'
import type { TestSource } from '@main/adapters/checks'
import { lstatOf } from '@main/adapters/process/paths'
import type { Checkout } from '../checkout/checkout'

/** Where a title takes a row's values: `%s`, `$name`, `${name}`, `#{name}`. */
const PLACEHOLDER = /%[a-z#]|[$#]\{[^}]*\}|\$\w[\w.]*/

/** Its own name, without its suites. */
export function leafOf({ name }: TestResult): string {
  return (name.split(/ > |::/).at(-1) ?? '').replace(/ \(\d+\)$/, '')
}

/** Whether a runner's result is of this test in the source, or of one of its rows or subtests. */
export function isResultOf(source: Pick<TestSource, 'file' | 'name'> & { suite?: string }, test: TestResult): boolean {
  if (!test.name.includes(source.name.split(PLACEHOLDER)[0] ?? '') || !isInFile(source.file, test)) return false
  const suite = source.suite?.split(PLACEHOLDER)[0] ?? ''
  if (!`${test.file} ${test.name}`.includes(suite)) return false
  const pieces = source.name.split(PLACEHOLDER)
  return test.name.split(/ > |::/).some((part) => {
    if (pieces.length > 1) return part.startsWith(pieces[0] ?? '') && pieces.every((piece) => part.includes(piece))
    return part.startsWith(source.name) && /^(?:$|[[(/]| \(\d+\)$)/.test(part.slice(source.name.length))
  })
}

/** Runners name a path, a module, a class, a package or a target. */
export function isInFile(path: string, { file }: TestResult): boolean {
  const { dir, name, ext } = posix.parse(path)
  if (ext === '.go')
    return (
      !/\.\w{2,3}$/.test(posix.basename(file)) &&
      (dir === '' || !file.includes('/') || file.endsWith(posix.basename(dir)))
    )
  if (ext === '.rs')
    return file.endsWith('.rs') && (!/(?:^|\/)tests$/.test(dir) || path.endsWith(file) || path.includes('src/'))
  return file === path || ((ext === '.py' || ext === '.java') && file.split(/[.$]/).includes(name))
}

/** For a finding, which can only point at a real file. */
export function pathOfTest({ location }: Checkout, { file }: TestResult): string | null {
  const modules = file
    .split('.')
    .map((_, index, parts) => `${location.prefix}${parts.slice(0, index + 1).join('/')}.py`)
  return [file, ...modules].find((path) => lstatOf(join(location.topDir, path))?.isFile()) ?? null
}
