import { diffIndices } from 'node-diff3'
import { lineEndOf, splitLines } from '@shared/text'

const BOM = '\uFEFF'

const withLf = (text: string): string => text.replace(/\r\n?/g, '\n')

/** A file's text as an editor holds it: no BOM, and LF line ends. */
export function editedForm(stored: string): string {
  return withLf(stored.startsWith(BOM) ? stored.slice(BOM.length) : stored)
}

/** An edited text in the form of the file that it replaces. Lines that did not change keep their bytes. */
export function storedForm(edited: string, stored: string): string {
  const bom = stored.startsWith(BOM) ? BOM : ''
  const lines = splitLines(stored.slice(bom.length))
  const lineEnd = lineEndOf(stored)
  const pieces = [bom]
  let kept = 0
  for (const { buffer1, buffer2Content } of diffIndices(lines.map(withLf), splitLines(withLf(edited)))) {
    const [start, length] = buffer1
    pieces.push(lines.slice(kept, start).join(''), buffer2Content.join('').replaceAll('\n', lineEnd))
    kept = start + length
  }
  return pieces.join('') + lines.slice(kept).join('')
}
