import type { ReactElement } from 'react'
import { Dialog, Kbd, Row } from '../../ui'
import styles from './palette.module.css'
import { PLACES } from './shortcuts'
import { closePalette } from './store'

const SHORTCUTS = [
  { label: 'Command palette', keys: ['Mod+K'] },
  ...PLACES.map(({ key, label }) => ({ label: `Go to ${label}`, keys: [`G then ${key}`] })),
  { label: 'Previous or next repository', keys: ['[', ']'] },
  { label: 'A repository’s tabs', keys: ['1', '2', '3', '4', '5'] },
  { label: 'Move along a lane of the timeline', keys: ['←', '→'] },
  { label: 'Next or previous iteration', keys: ['J', 'K'] },
  { label: 'An iteration’s next tab', keys: ['V'] },
  { label: 'Accept, reject or undo in a review', keys: ['A', 'X', 'U'] },
  { label: 'Filter the history', keys: ['/'] },
  { label: 'Send an answer or steering', keys: ['Enter'] },
  { label: 'New line in an answer', keys: ['Shift Enter'] },
  { label: 'This list', keys: ['?'] },
]

export function ShortcutsDialog(): ReactElement {
  return (
    <Dialog size="sm" title="Keyboard shortcuts" onClose={closePalette}>
      <ul className={styles.shortcuts}>
        {SHORTCUTS.map(({ label, keys }) => (
          <li key={label}>
            {label}
            <Row>
              {keys.map((key) => (
                <Kbd key={key}>{key}</Kbd>
              ))}
            </Row>
          </li>
        ))}
      </ul>
    </Dialog>
  )
}
