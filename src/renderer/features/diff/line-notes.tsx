import { Flag, Trash2 } from 'lucide-react'
import { use, useLayoutEffect, useRef, type KeyboardEvent, type ReactElement } from 'react'
import type { DiffLine } from '@shared/model/diff'
import type { LineComment } from '@shared/model/review'
import { IconButton, TextArea } from '../../ui'
import { AnnotationsContext } from './diff-options'
import styles from './lines.module.css'
import { placeOf } from './rows'

export function commentOn(comments: LineComment[], path: string, on: DiffLine): LineComment | undefined {
  const { line, side } = placeOf(on)
  return comments.find((comment) => comment.file === path && comment.line === line && comment.side === side)
}

interface LineNotesProps {
  path: string
  line: DiffLine
  flags: string[] | undefined
  /** The comment was opened just now. */
  autoFocus: boolean
}

/** What stands under a line: Nightloop's findings, and the user's comment. */
export function LineNotes({ path, line, flags, autoFocus }: LineNotesProps): ReactElement {
  const { comments, setComments } = use(AnnotationsContext)
  const comment = commentOn(comments, path, line)
  const remove = (): void => setComments?.(comments.filter((other) => other !== comment))
  const box = useRef<HTMLDivElement>(null)
  const justOpened = autoFocus && comment !== undefined
  // The field's own autoFocus waits a frame after a key press, in which the first letters typed would be shortcuts.
  useLayoutEffect(() => {
    if (justOpened) box.current?.querySelector('textarea')?.focus()
  }, [justOpened])
  return (
    <>
      {flags?.map((message) => (
        <p key={message} className={styles.flag} data-tone="attention">
          <Flag size={13} aria-hidden />
          {message}
        </p>
      ))}
      {comment && (
        <div ref={box} className={styles.comment}>
          <TextArea
            aria-label={`Comment on line ${comment.line}`}
            placeholder="What should the next attempt do here?"
            description="Kept as you type, and sent to the next attempt when you reject this iteration."
            rows={2}
            maxLength={10_000}
            value={comment.text}
            onChange={(text) =>
              setComments?.(comments.map((other) => (other === comment ? { ...other, text } : other)))
            }
            onBlur={() => comment.text.trim() === '' && remove()}
            onKeyDown={({ key, currentTarget }: KeyboardEvent<Element>) => {
              if (key === 'Escape') currentTarget.closest('[data-line]')?.querySelector('button')?.focus()
            }}
          />
          <IconButton size="sm" icon={Trash2} label="Delete the comment" onPress={remove} />
        </div>
      )}
    </>
  )
}
