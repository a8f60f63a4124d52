import type { ReactElement, ReactNode } from 'react'
import * as Aria from 'react-aria-components'
import styles from './overlay.module.css'

const TOOLTIP_DELAY_MS = 350

/** The child must be a react-aria control, such as a Button. */
export function Tooltip({ text, children }: { text: ReactNode; children: ReactNode }): ReactElement {
  return (
    <Aria.TooltipTrigger delay={TOOLTIP_DELAY_MS} closeDelay={0}>
      {children}
      <Aria.Tooltip offset={6} className={styles.tooltip}>
        {text}
      </Aria.Tooltip>
    </Aria.TooltipTrigger>
  )
}
