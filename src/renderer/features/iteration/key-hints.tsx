import type { ReactElement } from 'react'
import { Kbd } from '../../ui'
import styles from './list.module.css'

/** `hints` maps what is done to the keys that do it. */
export function KeyHints({ hints }: { hints: Record<string, string[]> }): ReactElement {
  return (
    <p className={styles.hints}>
      {Object.entries(hints).map(([action, keys]) => (
        <span key={action}>
          {keys.map((key) => (
            <Kbd key={key}>{key}</Kbd>
          ))}
          {action}
        </span>
      ))}
    </p>
  )
}
