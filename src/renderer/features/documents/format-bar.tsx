import { Bold, Code, Heading1, Heading2, Italic, Link, List, ListChecks, ListOrdered, TextQuote } from 'lucide-react'
import type { ReactElement } from 'react'
import * as Aria from 'react-aria-components'
import { IconButton } from '../../ui'
import { block, BOLD, type Formatting, inline, ITALIC, link } from './formatting'
import styles from './markdown-editor.module.css'

const GROUPS = [
  [
    { label: 'Title', icon: Heading1, format: block(() => '# ') },
    { label: 'Heading', icon: Heading2, format: block(() => '## ') },
  ],
  [
    { label: 'Bold', icon: Bold, format: BOLD },
    { label: 'Italic', icon: Italic, format: ITALIC },
    { label: 'Code', icon: Code, format: inline('`') },
    { label: 'Link', icon: Link, format: link },
  ],
  [
    { label: 'Bulleted list', icon: List, format: block(() => '- ') },
    { label: 'Numbered list', icon: ListOrdered, format: block((index) => `${index + 1}. `) },
    { label: 'Checklist', icon: ListChecks, format: block(() => '- [ ] ') },
    { label: 'Quote', icon: TextQuote, format: block(() => '> ') },
  ],
]

interface FormatBarProps {
  isDisabled: boolean
  onFormat: (format: Formatting) => void
}

export function FormatBar({ isDisabled, onFormat }: FormatBarProps): ReactElement {
  return (
    <Aria.Toolbar aria-label="Formatting" className={styles.formats}>
      {GROUPS.map((group, index) => (
        <span key={index}>
          {group.map(({ format, ...look }) => (
            <IconButton key={look.label} {...look} size="sm" isDisabled={isDisabled} onPress={() => onFormat(format)} />
          ))}
        </span>
      ))}
    </Aria.Toolbar>
  )
}
