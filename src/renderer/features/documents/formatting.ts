import { EditorSelection, type EditorState, type Line, type TransactionSpec } from '@codemirror/state'

export type Formatting = (state: EditorState) => TransactionSpec

const BLOCK_MARK = /^(\s*)(#{1,6} |[-*+] \[[ xX]\] |[-*+] |\d+[.)] |> )?/

/** Puts a mark around the selection, or takes it away again. */
export function inline(mark: string): Formatting {
  const size = mark.length
  return (state) =>
    state.changeByRange(({ from, to }) => {
      const marked =
        from >= size && state.sliceDoc(from - size, from) === mark && state.sliceDoc(to, to + size) === mark
      if (marked) {
        const changes = [from - size, to].map((at) => ({ from: at, to: at + size }))
        return { changes, range: EditorSelection.range(from - size, to - size) }
      }
      // Markdown ignores a mark that has a space on its inner side.
      const text = state.sliceDoc(from, to)
      const start = from + text.length - text.trimStart().length
      const end = start + text.trim().length
      const changes = [start, end].map((at) => ({ from: at, insert: mark }))
      return { changes, range: EditorSelection.range(start + size, end + size) }
    })
}

function selectedLines({ doc, selection: { main } }: EditorState): Line[] {
  const first = doc.lineAt(main.from).number
  const last = doc.lineAt(main.empty ? main.to : main.to - 1).number
  const lines = Array.from({ length: last - first + 1 }, (_, index) => doc.line(first + index))
  return lines.length === 1 ? lines : lines.filter(({ text }) => text.trim() !== '')
}

/** Begins each selected line with a mark in place of the one it has, or takes it away where all have it. */
export function block(markOf: (index: number) => string): Formatting {
  return (state) => {
    const marks = selectedLines(state).map((line, index) => {
      const [, indent = '', old = ''] = BLOCK_MARK.exec(line.text) ?? []
      return { from: line.from + indent.length, old, wanted: markOf(index) }
    })
    const undo = marks.every(({ old, wanted }) => old === wanted)
    const changes = state.changes(
      marks.map(({ from, old, wanted }) => ({ from, to: from + old.length, insert: undo ? '' : wanted })),
    )
    return { changes, selection: state.selection.map(changes, 1) }
  }
}

/** Leaves the address selected, to be typed over. */
export const link: Formatting = (state) =>
  state.changeByRange(({ from, to }) => {
    const start = `[${state.sliceDoc(from, to) || 'link'}](`
    const address = 'https://'
    const range = EditorSelection.range(from + start.length, from + start.length + address.length)
    return { changes: { from, to, insert: `${start}${address})` }, range }
  })

export const BOLD = inline('**')
export const ITALIC = inline('_')
