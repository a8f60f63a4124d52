import { defaultKeymap, history, historyKeymap } from '@codemirror/commands'
import { markdownKeymap, markdownLanguage } from '@codemirror/lang-markdown'
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language'
import { type Extension, Transaction } from '@codemirror/state'
import { EditorView, keymap, placeholder } from '@codemirror/view'
import { tags } from '@lezer/highlight'
import { diffIndices } from 'node-diff3'
import { BOLD, type Formatting, ITALIC } from './formatting'

const THEME = EditorView.theme({
  '&': { height: '100%', fontSize: 'var(--text-sm)' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--mono)', lineHeight: '1.7' },
  '.cm-content': { padding: '18px 0 40px', caretColor: 'var(--accent) !important' },
  '.cm-line': { padding: '0 20px' },
  '.cm-placeholder': { color: 'var(--dim)' },
})

const COLOURS = HighlightStyle.define([
  { tag: [tags.heading, tags.strong], fontWeight: '700' },
  { tag: tags.emphasis, fontStyle: 'italic' },
  { tag: tags.strikethrough, textDecoration: 'line-through' },
  { tag: [tags.quote, tags.comment, tags.url], color: 'var(--dim)' },
  { tag: [tags.processingInstruction, tags.contentSeparator, tags.monospace, tags.atom], color: 'var(--accent)' },
])

export function applyFormat(view: EditorView, format: Formatting): boolean {
  view.dispatch(format(view.state), { scrollIntoView: true, userEvent: 'input' })
  view.focus()
  return true
}

const MARKDOWN: Extension = [
  markdownLanguage,
  syntaxHighlighting(COLOURS),
  keymap.of([
    { key: 'Mod-b', run: (view) => applyFormat(view, BOLD) },
    { key: 'Mod-i', run: (view) => applyFormat(view, ITALIC) },
    ...markdownKeymap,
  ]),
]

export function editorExtensions(label: string, isMarkdown: boolean, onEdit: (text: string) => void): Extension {
  return [
    isMarkdown ? MARKDOWN : [],
    THEME,
    history(),
    keymap.of([...defaultKeymap, ...historyKeymap]),
    placeholder('Start writing…'),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0', spellcheck: String(isMarkdown) }),
    EditorView.updateListener.of(({ transactions, state }) => {
      const typed = transactions.some((change) => change.docChanged && !change.annotation(Transaction.remote))
      if (typed) onEdit(state.doc.toString())
    }),
  ]
}

/** Changes only the lines that differ, so that the cursor stays put and Undo takes back nobody else's words. */
export function showText(view: EditorView, text: string): void {
  const { doc } = view.state
  if (doc.toString() === text) return
  const linesOf = (whole: string): string[] => whole.match(/[^\n]*\n|[^\n]+/g) ?? []
  const startOf = (index: number): number => (index < doc.lines ? doc.line(index + 1).from : doc.length)
  const changes = diffIndices(linesOf(doc.toString()), linesOf(text)).map(
    ({ buffer1: [at, count], buffer2Content }) => ({
      from: startOf(at),
      to: startOf(at + count),
      insert: buffer2Content.join(''),
    }),
  )
  view.dispatch({ changes, annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)] })
}
