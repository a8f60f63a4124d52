import type { ReactElement } from 'react'
import { Dialog, Kbd, Row } from '../../ui'
import styles from './palette.module.css'
import { PLACES } from './shortcuts'
import { closePalette } from './store'

/** Each group gives what its shortcuts do, and their keys. */
const GROUPS: Record<string, Record<string, string[]>> = {
  Anywhere: {
    'Command palette': ['Mod+K'],
    ...Object.fromEntries(PLACES.map(({ key, label }) => [`Go to ${label}`, [`G then ${key}`]])),
    'Previous or next repository': ['[', ']'],
    'A repository’s tabs': ['1', '2', '3', '4', '5'],
    'Save or send a dialog': ['Mod+Enter'],
    'This list': ['?'],
  },
  'Tonight and Inbox': {
    'Move along the timeline': ['←', '→'],
    'Send an answer or steering': ['Enter'],
    'New line in an answer': ['Shift Enter'],
  },
  'Review and History': {
    'Next or previous iteration': ['J', 'K'],
    'An iteration’s next tab': ['V'],
    'Accept or reject': ['A', 'X'],
    'Undo in a review': ['U'],
    'Filter the history': ['/'],
  },
  Board: {
    'New task': ['N'],
    'Add the clipboard’s list': ['Mod+V'],
    Filter: ['/'],
    Undo: ['Mod+Z'],
  },
  'A card on the board': {
    'Reach a column, then a card': ['Tab', '↑ ↓'],
    Open: ['Enter'],
    'Select one, or several': ['Space', 'Shift ↑ ↓'],
    'Move up or down': ['Alt ↑ ↓'],
    'Move to the top': ['U'],
    'Hold or release': ['H'],
    'Try a parked task again': ['A'],
    'Mark done, or reopen': ['X'],
    Duplicate: ['D'],
    'Split into parts': ['P'],
    Delete: ['Delete'],
  },
}

export function ShortcutsDialog(): ReactElement {
  return (
    <Dialog size="lg" title="Keyboard shortcuts" onClose={closePalette}>
      <div className={styles.shortcuts} tabIndex={0} role="group" aria-label="Shortcuts">
        {Object.entries(GROUPS).map(([title, shortcuts]) => (
          <section key={title}>
            <h3>{title}</h3>
            <ul>
              {Object.entries(shortcuts).map(([label, keys]) => (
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
          </section>
        ))}
      </div>
    </Dialog>
  )
}
