import { CircleAlert, Info, X } from 'lucide-react'
import type { ReactElement } from 'react'
import * as Aria from 'react-aria-components'
import { messageOf } from '@shared/errors'
import { Button } from './button'
import styles from './toast.module.css'

const SHOWN_MS = 5000
/** Long enough to notice a mistake, or to read a cause and its fix. */
const SHOWN_LONG_MS = 15_000

interface Message {
  text: string
  failed?: boolean
  undo?: () => unknown
}

const queue = new Aria.UNSTABLE_ToastQueue<Message>({ maxVisibleToasts: 3 })

/** Confirms an action. A failure of `undo` is shown as well. */
export function toast(text: string, { undo }: Pick<Message, 'undo'> = {}): void {
  queue.add({ text, undo }, { timeout: undo ? SHOWN_LONG_MS : SHOWN_MS })
}

export function toastError(error: unknown): void {
  queue.add({ text: messageOf(error), failed: true }, { timeout: SHOWN_LONG_MS })
}

export function Toasts(): ReactElement {
  return (
    <Aria.UNSTABLE_ToastRegion queue={queue} className={styles.region}>
      {({ toast: shown }) => {
        const { text, failed, undo } = shown.content
        const Icon = failed ? CircleAlert : Info
        const runUndo = (): void => {
          queue.close(shown.key)
          Promise.resolve().then(undo).catch(toastError)
        }
        return (
          <Aria.UNSTABLE_Toast toast={shown} className={styles.toast} data-tone={failed ? 'rejected' : 'running'}>
            <Icon size={16} aria-hidden />
            <Aria.UNSTABLE_ToastContent className={styles.text}>
              <Aria.Text slot="title">{text}</Aria.Text>
            </Aria.UNSTABLE_ToastContent>
            {undo && (
              <Button size="sm" onPress={runUndo}>
                Undo
              </Button>
            )}
            <Button slot="close" variant="ghost" size="sm" icon={X} aria-label="Close" />
          </Aria.UNSTABLE_Toast>
        )
      }}
    </Aria.UNSTABLE_ToastRegion>
  )
}
