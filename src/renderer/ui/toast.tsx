import { CircleAlert, Info, X } from 'lucide-react'
import type { ReactElement } from 'react'
import * as Aria from 'react-aria-components'
import { messageOf } from '@shared/errors'
import { Button } from './button'
import styles from './toast.module.css'

const SHOWN_MS = 5000
/** Long enough to notice a mistake, or to read a cause and its fix. */
const SHOWN_LONG_MS = 15_000
const UNDO = 'Undo'

interface Message {
  text: string
  failed?: boolean
  action?: { label: string; perform: () => unknown }
}

const queue = new Aria.UNSTABLE_ToastQueue<Message>({ maxVisibleToasts: 3 })

/** Confirms an action. A failure of `undo` or `action` is shown as well. */
export function toast(text: string, { undo, action }: { undo?: () => unknown } & Pick<Message, 'action'> = {}): void {
  const offered = undo ? { label: UNDO, perform: undo } : action
  queue.add({ text, action: offered }, { timeout: offered ? SHOWN_LONG_MS : SHOWN_MS })
}

export function toastError(error: unknown): void {
  queue.add({ text: messageOf(error), failed: true }, { timeout: SHOWN_LONG_MS })
}

export function Toasts(): ReactElement {
  return (
    <Aria.UNSTABLE_ToastRegion queue={queue} className={styles.region}>
      {({ toast: shown }) => {
        const { text, failed, action } = shown.content
        const Icon = failed ? CircleAlert : Info
        const perform = (): void => {
          queue.close(shown.key)
          Promise.resolve().then(action?.perform).catch(toastError)
        }
        // A longer label beside the text would leave it a few words a line.
        const isUndo = action?.label === UNDO
        const button = action && (
          <Button size="sm" onPress={perform}>
            {action.label}
          </Button>
        )
        return (
          <Aria.UNSTABLE_Toast toast={shown} className={styles.toast} data-tone={failed ? 'rejected' : 'running'}>
            <Icon size={16} aria-hidden />
            <Aria.UNSTABLE_ToastContent className={styles.text}>
              <Aria.Text slot="title">{text}</Aria.Text>
              {!isUndo && button && <div className={styles.action}>{button}</div>}
            </Aria.UNSTABLE_ToastContent>
            {isUndo && button}
            <Button slot="close" variant="ghost" size="sm" icon={X} aria-label="Close" />
          </Aria.UNSTABLE_Toast>
        )
      }}
    </Aria.UNSTABLE_ToastRegion>
  )
}
