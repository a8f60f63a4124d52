import type { ReactElement, ReactNode } from 'react'
import { Button } from './button'
import styles from './composer.module.css'
import { TextArea } from './field'
import { useDraft } from './use-draft'

interface ComposerProps {
  /** Where the unsent text is kept. */
  draftKey: string
  label: string
  placeholder: string
  action: string
  primary?: boolean
  pending: boolean
  /** Call `sent` once the text has arrived; until then it is kept. */
  onSend: (text: string, sent: () => void) => void
  /** Further buttons. */
  children?: ReactNode
}

/** A message box: Enter sends, and Shift+Enter starts a new line. */
export function Composer({
  draftKey,
  label,
  placeholder,
  action,
  primary,
  pending,
  onSend,
  children,
}: ComposerProps): ReactElement {
  const [text, setText, discard] = useDraft(draftKey, '')
  const isEmpty = text.trim() === ''
  const send = (): void => {
    if (!isEmpty && !pending) onSend(text, discard)
  }
  return (
    <div className={styles.composer}>
      <TextArea
        aria-label={label}
        placeholder={placeholder}
        rows={1}
        maxRows={6}
        className={styles.text}
        value={text}
        onChange={setText}
        isReadOnly={pending}
        onKeyDown={(event) => {
          // An input method uses Enter to confirm a word.
          if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing)
            return event.continuePropagation()
          event.preventDefault()
          send()
        }}
      />
      <Button variant={primary ? 'primary' : 'secondary'} isDisabled={isEmpty} isPending={pending} onPress={send}>
        {action}
      </Button>
      {children}
    </div>
  )
}
