import { posix } from 'node:path'
import picomatch from 'picomatch'
import type { Finding } from '@shared/model/iteration'
import { finding } from '../finding'
import type { FileChange } from '../tree-files'

/** As in a .gitignore: a name without a slash matches at any depth, a folder covers its contents, `!` makes an exception. */
export function protectedChanges(changes: FileChange[], protect: string[], prefix: string): Finding[] {
  const rules = protect
    .map((line) => line.trim().replaceAll('\\', '/'))
    .filter((line) => !/^(?:#|!?$)/.test(line))
    .map((line) => {
      const path = line.replace(/^!/, '').replace(/\/$/, '')
      const glob = path.includes('/')
        ? posix.join(prefix, path).replace(/^\//, '')
        : posix.join(prefix, path === '.' ? '' : '**', path)
      const literal = posix.join(prefix, path)
      const matches = picomatch([glob, `${glob}/**`], { dot: true })
      return {
        protects: !line.startsWith('!'),
        covers: (file: string) => matches(file) || `${file}/`.startsWith(`${literal}/`),
      }
    })
  const isProtected = (file: string): boolean => rules.findLast(({ covers }) => covers(file))?.protects ?? false
  return changes.flatMap(({ status, path, oldPath }) => {
    const file = [oldPath, path].find(isProtected)
    return file
      ? finding('protected-path', `${file} is protected, and was ${status === 'modified' ? 'changed' : status}.`, file)
      : []
  })
}
