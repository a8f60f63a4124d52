import { Plus, X } from 'lucide-react'
import { type KeyboardEvent, type ReactElement, useId, useLayoutEffect, useRef } from 'react'
import { Button } from '../../ui'
import styles from './task-form.module.css'

interface ListFieldProps {
  label: string
  /** What one item is called. */
  noun: string
  numbered?: boolean
  items: string[]
  onChange: (items: string[]) => void
}

/** Enter starts the next item, Backspace removes an empty one, and Alt with an arrow moves one. */
export function ListField({ label, noun, numbered, items, onChange }: ListFieldProps): ReactElement {
  const labelId = useId()
  const list = useRef<HTMLOListElement>(null)
  const toFocus = useRef<number | null>(null)
  useLayoutEffect(() => {
    const area = toFocus.current === null ? undefined : list.current?.querySelectorAll('textarea')[toFocus.current]
    area?.focus()
    area?.setSelectionRange(area.value.length, area.value.length)
    toFocus.current = null
  })

  const splice = (start: number, count: number, added: string[], focus: number | null): void => {
    toFocus.current = focus
    onChange([...items.slice(0, start), ...added, ...items.slice(start + count)])
  }
  const onKey = (event: KeyboardEvent, index: number, text: string): void => {
    const [above, below] = [items[index - 1], items[index + 1]]
    if (event.nativeEvent.isComposing || event.ctrlKey || event.metaKey) return
    if (event.key === 'Enter') splice(index + 1, 0, [''], index + 1)
    else if (event.key === 'Backspace' && text === '') splice(index, 1, [], Math.max(index - 1, 0))
    else if (event.altKey && event.key === 'ArrowUp' && above !== undefined)
      splice(index - 1, 2, [text, above], index - 1)
    else if (event.altKey && event.key === 'ArrowDown' && below !== undefined)
      splice(index, 2, [below, text], index + 1)
    else return
    event.preventDefault()
  }
  const onInput = (index: number, text: string): void => {
    // Pasted lines become items, but an item that the file has on several lines stays whole.
    const lines = items[index]?.includes('\n') ? [text] : text.split('\n')
    splice(index, 1, lines, lines.length > 1 ? index + lines.length - 1 : null)
  }

  return (
    <div role="group" aria-labelledby={labelId} className={styles.group}>
      <span id={labelId} className={styles.label}>
        {label}
      </span>
      <ol ref={list} className={styles.items}>
        {items.map((text, index) => (
          <li key={index}>
            <span className={styles.marker} aria-hidden>
              {numbered ? `${index + 1}.` : '•'}
            </span>
            <div className={styles.growing} data-text={text}>
              <textarea
                rows={1}
                aria-label={`${label} ${index + 1}`}
                value={text}
                onChange={(event) => onInput(index, event.target.value)}
                onKeyDown={(event) => onKey(event, index, text)}
              />
            </div>
            <Button
              variant="ghost"
              size="sm"
              icon={X}
              excludeFromTabOrder
              aria-label={`Remove ${noun} ${index + 1}`}
              onPress={() => splice(index, 1, [], Math.max(index - 1, 0))}
            />
          </li>
        ))}
      </ol>
      <Button
        variant="ghost"
        size="sm"
        icon={Plus}
        className={styles.add}
        onPress={() => splice(items.length, 0, [''], items.length)}
      >
        Add a {noun}
      </Button>
    </div>
  )
}
