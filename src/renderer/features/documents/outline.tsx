import { createContext, type ReactElement, use } from 'react'
import { createPortal } from 'react-dom'
import styles from './document-list.module.css'
import type { Section } from './sections'

const DEEPEST_LEVEL = 3

/** The place below the list of documents, where the open one shows its outline. */
export const OutlineSlot = createContext<HTMLElement | null>(null)

interface OutlineProps {
  sections: Section[]
  current: number
  onChoose: (index: number) => void
}

export function Outline({ sections, current, onChoose }: OutlineProps): ReactElement | null {
  const slot = use(OutlineSlot)
  const listed = sections
    .map((section, index) => ({ ...section, index }))
    .filter(({ level, title }) => title !== '' && level <= DEEPEST_LEVEL)
  if (!slot || listed.length === 0) return null
  const marked = listed.findLast(({ index }) => index <= current)
  return createPortal(
    <nav aria-label="Outline" className={styles.outline}>
      <span className={styles.group}>Outline</span>
      {listed.map(({ index, level, title }) => (
        <button
          key={index}
          type="button"
          title={title}
          data-level={level}
          aria-current={index === marked?.index ? 'location' : undefined}
          className="truncate"
          onClick={() => onChoose(index)}
        >
          {title}
        </button>
      ))}
    </nav>,
    slot,
  )
}
