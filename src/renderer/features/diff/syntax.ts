import { common, createLowlight } from 'lowlight'
import type { DiffLine } from '@shared/model/diff'
import type { Token } from './segments'

const MAX_COLOURED_CHARS = 20_000
const lowlight = createLowlight(common)

type Node = ReturnType<typeof lowlight.highlight>['children'][number]

function tokensOf(nodes: Node[], syntax?: string): Token[] {
  return nodes.flatMap((node) => {
    if (node.type === 'text') return [{ text: node.value, syntax }]
    if (node.type !== 'element') return []
    const [name] = node.properties.className as string[]
    return tokensOf(node.children, name?.replace('hljs-', ''))
  })
}

/** The old and the new text are coloured apart, as each is code and their mixture is not. */
export function colourLines(path: string, lines: DiffLine[]): Map<DiffLine, Token[]> {
  const coloured = new Map<DiffLine, Token[]>()
  const language = path.split(/[./]/).at(-1) ?? ''
  if (!lowlight.registered(language)) return coloured
  for (const other of ['added', 'removed']) {
    const side = lines.filter(({ kind }) => kind !== other)
    const code = side.map(({ text }) => text).join('\n')
    if (code.length > MAX_COLOURED_CHARS) continue
    const rows: Token[][] = [[]]
    for (const { text, syntax } of tokensOf(lowlight.highlight(language, code).children)) {
      for (const [index, part] of text.split('\n').entries()) {
        if (index > 0) rows.push([])
        if (part) rows.at(-1)?.push({ text: part, syntax })
      }
    }
    for (const [index, line] of side.entries()) coloured.set(line, rows[index] ?? [])
  }
  return coloured
}
