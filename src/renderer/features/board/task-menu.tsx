import { Ellipsis } from 'lucide-react'
import type { ReactElement } from 'react'
import { Button, Kbd, Menu, MenuItem } from '../../ui'
import { useBoard } from './board-context'
import type { Card } from './cards'
import { commandsFor, nameOf } from './task-commands'

interface TaskMenuProps {
  card: Card
  className?: string
  /** Called after a command that removes the task. */
  onDelete?: () => void
}

function Items({ card, onDelete }: TaskMenuProps): ReactElement[] {
  return commandsFor(useBoard(), [card]).map(({ label, icon, key, danger, run }) => (
    <MenuItem
      key={label}
      icon={icon}
      danger={danger}
      hint={<Kbd>{key}</Kbd>}
      onAction={() => {
        run()
        if (danger) onDelete?.()
      }}
    >
      {label}
    </MenuItem>
  ))
}

export function TaskMenu({ card, className, onDelete }: TaskMenuProps): ReactElement {
  const label = `Actions for ${nameOf(card)}`
  return (
    <Menu trigger={<Button variant="ghost" size="sm" icon={Ellipsis} aria-label={label} className={className} />}>
      <Items card={card} onDelete={onDelete} />
    </Menu>
  )
}
