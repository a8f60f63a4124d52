import { clsx } from 'clsx'
import { X } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import * as Aria from 'react-aria-components'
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
  /** Makes the dialog a form, which Enter and a `type="submit"` button submit. */
  onSubmit?: () => void
  /** For content that needs Escape itself: only the close button closes it. */
  keepsEscape?: boolean
  children?: ReactNode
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
