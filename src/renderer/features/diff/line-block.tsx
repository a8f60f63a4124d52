import { memo, use, useEffect, useMemo, useRef, useState, type ReactElement } from 'react'
import type { DiffLine } from '@shared/model/diff'
import { AnnotationsContext, type Jump } from './diff-options'
import { commentOn, LineNotes } from './line-notes'
import styles from './lines.module.css'
import { pairUp, placeOf, type Block, type FileLayout } from './rows'
import { changedRanges, segmentsOf, type Token } from './segments'
import { useSyntax } from './use-syntax'
import { visible } from './visible'

const SIGNS = { added: '+', removed: '−', context: '' }

const Code = memo(function Code(props: { line: DiffLine; partner?: DiffLine; tokens?: Token[] }): ReactElement {
  const { line, partner, tokens = [{ text: line.text }] } = props
  const ranges = useMemo(() => (partner ? changedRanges(line.text, partner.text) : []), [line, partner])
  return (
    <code className={styles.code} data-sign={SIGNS[line.kind]}>
      {segmentsOf(tokens, ranges).map(({ text, syntax, changed }, index) => (
        <span key={index} data-syntax={syntax} className={changed ? styles.word : undefined}>
          {visible(text)}
        </span>
      ))}
      {line.noNewline && <span className={styles.noNewline}>no line break at the end</span>}
    </code>
  )
})

interface LineBlockProps {
  path: string
  block: Block
  partners: FileLayout['partners']
  flags: Map<DiffLine, string[]>
  split: boolean
  /** The one line of the file that Tab stops at; the arrow keys go on from it. */
  tabStop: DiffLine | undefined
  landing: { line: DiffLine; jump: Jump } | null
}

export function LineBlock({ path, block, partners, flags, split, tabStop, landing }: LineBlockProps): ReactElement {
  const { comments, setComments } = use(AnnotationsContext)
  const colours = useSyntax(path, block.lines)
  const [opened, setOpened] = useState<DiffLine>()
  const landed = useRef<HTMLDivElement>(null)
  useEffect(() => {
    landed.current?.scrollIntoView({ block: 'center' })
    landed.current?.querySelector('button')?.focus({ preventScroll: true })
  }, [landing?.jump])

  const comment = (line: DiffLine, button: HTMLElement): void => {
    setOpened(line)
    if (commentOn(comments, path, line)) button.closest('[data-line]')?.querySelector('textarea')?.focus()
    else setComments?.([...comments, { file: path, ...placeOf(line), text: '' }])
  }

  const show = (line: DiffLine | null, key: number, side?: 'oldLine' | 'newLine'): ReactElement => {
    if (!line) return <div key={key} className={styles.absent} />
    const mirror = side === 'oldLine' && line.kind === 'context'
    const target = !mirror && line === landing?.line
    const numbers = (side ? [side] : (['oldLine', 'newLine'] as const)).map((of) => (
      <span key={of} data-number={line[of]} />
    ))
    return (
      <div key={key} ref={target ? landed : undefined} data-line={line.kind} aria-current={target || undefined}>
        <div className={styles.line}>
          {setComments && !mirror ? (
            <button
              type="button"
              className={styles.numbers}
              tabIndex={line === tabStop ? 0 : -1}
              aria-label={`Comment on ${line.kind === 'removed' ? 'removed ' : ''}line ${placeOf(line).line}`}
              onClick={({ currentTarget }) => comment(line, currentTarget)}
            >
              {numbers}
            </button>
          ) : (
            <span className={styles.numbers}>{numbers}</span>
          )}
          <Code line={line} partner={partners.get(line)} tokens={colours?.get(line)} />
        </div>
        {!mirror && <LineNotes path={path} line={line} flags={flags.get(line)} autoFocus={line === opened} />}
      </div>
    )
  }

  return (
    <div className={split ? styles.split : undefined}>
      {split
        ? pairUp(block.lines).flatMap(([old, fresh], row) => [
            show(old, 2 * row, 'oldLine'),
            show(fresh, 2 * row + 1, 'newLine'),
          ])
        : block.lines.map((line, row) => show(line, row))}
    </div>
  )
}
