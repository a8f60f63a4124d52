import { use, useMemo, type CSSProperties, type KeyboardEvent, type ReactElement } from 'react'
import type { DiffLine, Hunk } from '@shared/model/diff'
import { AnnotationsContext, useDiffPreferences, type Jump } from './diff-options'
import { LineBlock } from './line-block'
import styles from './lines.module.css'
import { NearScreen } from './near-screen'
import { findLine, layOut, pairUp } from './rows'
import { visible } from './visible'

export const LINE_PX = 20
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 }

function moveAmongLines(event: KeyboardEvent<HTMLElement>): void {
  const step = STEPS[event.key]
  const buttons = [...event.currentTarget.querySelectorAll<HTMLElement>(`button.${styles.numbers}`)]
  const at = buttons.indexOf(event.target as HTMLElement)
  if (!step || at < 0) return
  event.preventDefault()
  buttons[at + step]?.focus()
}

interface FileLinesProps {
  path: string
  hunks: Hunk[]
  /** A new or a deleted file has no second side to split into. */
  oneSided: boolean
  jump: Jump | null
}

export function FileLines({ path, hunks, oneSided, jump }: FileLinesProps): ReactElement {
  const split = useDiffPreferences(({ layout }) => layout === 'split') && !oneSided
  const { findings } = use(AnnotationsContext)
  const { blocks, partners } = useMemo(() => layOut(hunks, split), [hunks, split])
  const flags = useMemo(() => {
    const byLine = new Map<DiffLine, string[]>()
    for (const finding of findings) {
      const line = finding.file === path && finding.line !== null && findLine(hunks, finding.line)
      if (line) byLine.set(line, [...(byLine.get(line) ?? []), finding.message])
    }
    return byLine
  }, [findings, hunks, path])
  const target = jump?.line ? findLine(hunks, jump.line) : undefined
  const last = hunks.at(-1)?.lines.at(-1)
  const digits = String(Math.max(last?.oldLine ?? 0, last?.newLine ?? 0, 100)).length

  return (
    <div className={styles.lines} style={{ '--digits': digits } as CSSProperties} onKeyDown={moveAmongLines}>
      {blocks.map((block, index) => {
        const landing = jump && target && block.lines.includes(target) ? { line: target, jump } : null
        const rows = split ? pairUp(block.lines).length : block.lines.length
        return (
          <NearScreen key={`${split} ${index}`} height={rows * LINE_PX} forced={index === 0 || landing !== null}>
            {block.header && !oneSided && <div className={styles.hunk}>{visible(block.header)}</div>}
            <LineBlock {...{ path, block, partners, flags, split, landing }} tabStop={blocks[0]?.lines[0]} />
          </NearScreen>
        )
      })}
    </div>
  )
}
