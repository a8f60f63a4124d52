import { diffIndices } from 'node-diff3'

const BOM = '\uFEFF'
const LINE = /[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g

const withLf = (text: string): string => text.replace(/\r\n?/g, '\n')

/** A file's text as an editor holds it: no BOM, and LF line ends. */
export function editedForm(stored: string): string {
  return withLf(stored.startsWith(BOM) ? stored.slice(BOM.length) : stored)
}

/** An edited text in the form of the file that it replaces. Lines that did not change keep their bytes. */
export function storedForm(edited: string, stored: string): string {
  const bom = stored.startsWith(BOM) ? BOM : ''
  const lines = stored.slice(bom.length).match(LINE) ?? []
  const lineEnd = /\r\n?|\n/.exec(stored)?.[0] ?? '\n'
  const pieces = [bom]
  let kept = 0
  for (const { buffer1, buffer2Content } of diffIndices(lines.map(withLf), withLf(edited).match(LINE) ?? [])) {
    const [start, length] = buffer1
    pieces.push(lines.slice(kept, start).join(''), buffer2Content.join('').replaceAll('\n', lineEnd))
    kept = start + length
  }
  return pieces.join('') + lines.slice(kept).join('')
}
