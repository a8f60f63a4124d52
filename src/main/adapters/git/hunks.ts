import type { Hunk } from '@shared/model/diff'
import { PLAIN_DIFF } from './changes'
import type { Git } from './git'

export async function readHunks(git: Git, oldId: string, newId: string, contextLines: number): Promise<Hunk[]> {
  const format = ['--text', '--histogram', `--unified=${contextLines}`]
  const hunks: Hunk[] = []
  let [oldLine, newLine] = [0, 0]
  for (const line of await git.lines(['diff', ...PLAIN_DIFF, ...format, oldId, newId, '--'])) {
    const start = line.startsWith('@@') ? /^@@ -(\d+)\S* \+(\d+)/.exec(line) : null
    if (start) {
      ;[oldLine, newLine] = [Number(start[1]), Number(start[2])]
      hunks.push({ header: line, lines: [] })
      continue
    }
    const lines = hunks.at(-1)?.lines
    if (!lines) continue
    const text = line.slice(1).replace(/\r$/, '')
    if (line.startsWith('+')) lines.push({ kind: 'added', text, oldLine: null, newLine: newLine++ })
    else if (line.startsWith('-')) lines.push({ kind: 'removed', text, oldLine: oldLine++, newLine: null })
    else if (line.startsWith('\\')) Object.assign(lines.at(-1) ?? {}, { noNewline: true })
    else lines.push({ kind: 'context', text, oldLine: oldLine++, newLine: newLine++ })
  }
  return hunks
}
