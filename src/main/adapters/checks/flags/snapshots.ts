import type { Finding } from '@shared/model/iteration'
import { finding, quoted } from '../finding'
import type { Inspection } from '../inspection'
import { lineSet, linesNotIn } from '../source/lines'
import type { TestFile } from '../test-changes'

/** A recorded answer that lost a line expects something else now. One that only grew belongs to new tests. */
export async function flagSnapshots({ trees }: Inspection, files: TestFile[]): Promise<Finding[]> {
  const edited = files
    .filter(({ role, status }) => role === 'snapshot' && status === 'modified')
    .map(({ path }) => path)
  const after = await trees.after.read(edited)
  return [...(await trees.before.read(edited))].flatMap(([file, text]) => {
    const [lost] = linesNotIn(lineSet([after.get(file) ?? '']), text)
    if (!lost) return []
    const message = `The expected output in ${file} no longer has ${quoted(lost.text)}. Recording it anew makes any output pass: check that the new one is right.`
    return finding('test-edited', message, file, lost.number)
  })
}
