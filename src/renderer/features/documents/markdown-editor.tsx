import { EditorView } from '@codemirror/view'
import { type ReactElement, useEffectEvent, useLayoutEffect, useMemo, useRef, useState } from 'react'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import { optionsOf, SegmentedControl, usePhone, useSettled } from '../../ui'
import { Markdown } from '../../ui/markdown'
import { applyFormat, editorExtensions, showText } from './code-mirror'
import page from './documents-page.module.css'
import { FormatBar } from './format-bar'
import styles from './markdown-editor.module.css'
import { Outline } from './outline'
import { type Section, sectionsOf } from './sections'

const LAYOUTS = { write: 'Write', split: 'Split', preview: 'Preview' }
const CHARS_PER_MS_OF_PAUSE = 200
const MAX_PAUSE_MS = 500

interface MarkdownEditorProps {
  label: string
  value: string
  onChange: (text: string) => void
  /** False for a script, which gets no formatting bar, outline or preview. */
  isMarkdown?: boolean
}

/** Each screen has its own, since a phone has no room for two panes. */
const useLayout = create<{ chosen?: keyof typeof LAYOUTS }>()(persist(() => ({}), { name: 'nightloop.editor' }))

/** Keyed by their text, so that a keystroke renders only its own section, even when it adds or removes one. */
function rendered(sections: Section[]): ReactElement[] {
  const repeats = new Map<string, number>()
  return sections.map(({ text }) => {
    const repeat = (repeats.get(text) ?? 0) + 1
    repeats.set(text, repeat)
    return <Markdown key={`${repeat} ${text}`}>{text}</Markdown>
  })
}

export function MarkdownEditor({ label, value, onChange, isMarkdown = true }: MarkdownEditorProps): ReactElement {
  const isPhone = usePhone()
  const { chosen = isPhone ? 'write' : 'split' } = useLayout()
  const layout = isMarkdown ? chosen : 'write'
  const [cursorLineAt, setCursorLineAt] = useState(0)
  const source = useRef<HTMLDivElement>(null)
  const preview = useRef<HTMLDivElement>(null)
  const editor = useRef<EditorView>(null)
  // A short text is previewed at once. A long one takes longer to parse, so it waits for a pause in the typing.
  const settled = useSettled(value, Math.min(value.length / CHARS_PER_MS_OF_PAUSE, MAX_PAUSE_MS))
  const sections = useMemo(() => (isMarkdown ? sectionsOf(settled) : []), [settled, isMarkdown])

  const showInPreview = (index: number, share: number): void => {
    const section = preview.current?.children[index] as HTMLElement | undefined
    if (section) preview.current?.scrollTo({ top: section.offsetTop + share * section.offsetHeight })
  }
  const onEdit = useEffectEvent(onChange)
  const onScroll = useEffectEvent((view: EditorView) => {
    const { scrollTop, scrollHeight, clientHeight } = view.scrollDOM
    const top = view.lineBlockAtHeight(scrollTop).from
    const index = sections.findLastIndex(({ from }) => from <= top)
    const section = sections[index]
    if (scrollTop + clientHeight >= scrollHeight - 1) showInPreview(sections.length - 1, 1)
    else if (section) showInPreview(index, (top - section.from) / section.text.length)
  })

  useLayoutEffect(() => {
    const extensions = [
      editorExtensions(label, isMarkdown, (text) => onEdit(text)),
      EditorView.domEventObservers({ scroll: (_, view) => onScroll(view) }),
      EditorView.updateListener.of(({ selectionSet, state }) => {
        if (selectionSet) setCursorLineAt(state.doc.lineAt(state.selection.main.head).from)
      }),
    ]
    const view = (editor.current = new EditorView({ parent: source.current ?? undefined, extensions }))
    return () => view.destroy()
  }, [label, isMarkdown])
  useLayoutEffect(() => {
    if (editor.current) showText(editor.current, value)
  }, [value, label, isMarkdown])

  const goTo = (index: number): void => {
    const view = editor.current
    if (!view) return
    const anchor = Math.min(sections[index]?.from ?? 0, view.state.doc.length)
    view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: 'start', yMargin: 18 }) })
    if (layout !== 'preview') view.focus()
    showInPreview(index, 0)
  }

  return (
    <div className={`${page.sheet} ${styles.editor}`}>
      {isMarkdown && (
        <div className={styles.bar}>
          <FormatBar
            isDisabled={layout === 'preview'}
            onFormat={(format) => editor.current && applyFormat(editor.current, format)}
          />
          <SegmentedControl
            aria-label="Layout"
            options={optionsOf(LAYOUTS)}
            value={layout}
            onChange={(next) => useLayout.setState({ chosen: next })}
          />
        </div>
      )}
      <div className={styles.panes}>
        <div ref={source} className={styles.source} hidden={layout === 'preview'} />
        {layout !== 'write' && (
          <div ref={preview} role="region" aria-label="Preview" tabIndex={0} className={styles.preview}>
            {rendered(sections)}
          </div>
        )}
      </div>
      <Outline
        sections={sections}
        current={sections.findLastIndex(({ from }) => from <= cursorLineAt)}
        onChoose={goTo}
      />
    </div>
  )
}
