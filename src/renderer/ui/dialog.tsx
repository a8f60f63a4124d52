import { clsx } from 'clsx'
import { X } from 'lucide-react'
import type { ReactElement, ReactNode, KeyboardEvent } from 'react'
import * as Aria from 'react-aria-components'
import { flushSync } from 'react-dom'
import { Button } from './button'
import styles from './dialog.module.css'

interface DialogProps {
  title: ReactNode
  description?: ReactNode
  /** `sheet` is a full-height panel at the right. */
  size?: 'sm' | 'md' | 'lg' | 'sheet'
  /** Buttons, the main one last. */
  footer?: ReactNode
  onClose: () => void
  /** Makes the dialog a form, which Enter, Mod+Enter in any field and a `type="submit"` button submit. */
  onSubmit?: () => void
  /** For content that needs Escape itself: only the close button closes it. */
  keepsEscape?: boolean
  children?: ReactNode
}

function submitOnModEnter(event: KeyboardEvent<HTMLFormElement>): void {
  if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || event.nativeEvent.isComposing) return
  event.preventDefault()
  event.stopPropagation()
  const { currentTarget: form } = event
  const field = event.target as HTMLElement
  // Some fields, such as a number's, hand over their value only when they are left.
  flushSync(() => field.blur())
  field.focus()
  form.querySelector<HTMLElement>('button[type=submit]')?.click()
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({
  title,
  description,
  size = 'md',
  footer,
  onClose,
  onSubmit,
  keepsEscape,
  children,
}: DialogProps): ReactElement {
  const content = (
    <>
      {children && <div className={styles.body}>{children}</div>}
      {footer && <div className={styles.footer}>{footer}</div>}
    </>
  )
  return (
    <Aria.ModalOverlay
      isOpen
      isDismissable={!keepsEscape}
      isKeyboardDismissDisabled={keepsEscape}
      onOpenChange={onClose}
      className={styles.scrim}
    >
      <Aria.Modal className={clsx(styles.modal, styles[size])}>
        <Aria.Dialog className={styles.column}>
          <div className={styles.header}>
            <div>
              <Aria.Heading slot="title">{title}</Aria.Heading>
              {description && <p className="dim">{description}</p>}
            </div>
            <Button variant="ghost" size="sm" icon={X} aria-label="Close" onPress={onClose} />
          </div>
          {onSubmit ? (
            <form
              className={styles.column}
              onKeyDownCapture={submitOnModEnter}
              onSubmit={(event) => {
                event.preventDefault()
                onSubmit()
              }}
            >
              {content}
            </form>
          ) : (
            content
          )}
        </Aria.Dialog>
      </Aria.Modal>
    </Aria.ModalOverlay>
  )
}
