import { posix } from 'node:path'
import { exists, type PlanFiles, readIfPossible } from '../files'

const ASSIGNMENT = /^[^\S\r\n]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*(?:"([^"\r\n]*)"|'([^'\r\n]*)'|([^\s#;]*))/gm
const WITH_DEFAULT = /^\$\{\w+:?[-=](.*)\}$/

/** The plain assignments of a `.ralphrc`. It is a shell script, so a value that only a shell could compute is left out. */
export function readRalphrc(files: PlanFiles, dir: string): Map<string, string> {
  const file = posix.join(dir, '.ralphrc')
  const text = exists(files, file) ? readIfPossible(files, file) : null
  const values = new Map<string, string>()
  for (const [, key = '', doubleQuoted, singleQuoted, bare] of (text ?? '').matchAll(ASSIGNMENT)) {
    const written = doubleQuoted ?? singleQuoted ?? bare ?? ''
    const value = WITH_DEFAULT.exec(written)?.[1] ?? written
    if (value !== '' && !/[$`]/.test(value)) values.set(key, value)
  }
  return values
}
