import { clsx } from 'clsx'
import { Search } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import * as Aria from 'react-aria-components'
import { routes } from '@shared/routes'
import { useOverview } from '../../client'
import { matchRepoRoute } from '../../repo-route'
import { navigate, useRoute, withQuery } from '../../router'
import { Kbd, toastError } from '../../ui'
import dialog from '../../ui/dialog.module.css'
import overlay from '../../ui/overlay.module.css'
import { findCommands, type Command } from './commands'
import styles from './palette.module.css'
import { closePalette } from './store'

const MAX_SHOWN = 60

function run({ perform }: Command): void {
  closePalette()
  Promise.resolve(perform()).catch(toastError)
}

export function Palette(): ReactElement {
  const [text, setText] = useState('')
  const { path } = useRoute()
  // The list stays as it was opened, so that a loop changing state cannot move another command under Enter.
  const [repos] = useState(useOverview().repos)
  const commands = findCommands(text, repos, matchRepoRoute(path)?.repoId).slice(0, MAX_SHOWN)
  const q = text.trim()
  if (q)
    commands.push({
      label: `Search the history for “${q}”`,
      icon: Search,
      perform: () => navigate(withQuery(routes.search, { q })),
    })
  return (
    <Aria.ModalOverlay isOpen isDismissable onOpenChange={closePalette} className={dialog.scrim}>
      <Aria.Modal className={clsx(dialog.modal, dialog.md)}>
        <Aria.Dialog aria-label="Command palette" className={dialog.column}>
          <Aria.Autocomplete inputValue={text} onInputChange={setText}>
            <Aria.TextField aria-label="Command" autoFocus className={styles.search}>
              <Search size={17} aria-hidden />
              <Aria.Input role="combobox" aria-expanded placeholder="Go to a repository, or run a command…" />
              <Kbd>Esc</Kbd>
            </Aria.TextField>
            <Aria.ListBox aria-label="Commands" autoFocus="first" className={clsx(overlay.list, styles.commands)}>
              {commands.map((command, index) => (
                <Aria.ListBoxItem
                  key={index}
                  id={index}
                  textValue={command.label}
                  onAction={() => run(command)}
                  className={overlay.item}
                >
                  <command.icon size={15} aria-hidden />
                  <span className={clsx(styles.label, 'truncate')}>
                    {command.label} <span className="dim">{command.subject}</span>
                  </span>
                  {command.keys && <Kbd>{command.keys}</Kbd>}
                </Aria.ListBoxItem>
              ))}
            </Aria.ListBox>
          </Aria.Autocomplete>
        </Aria.Dialog>
      </Aria.Modal>
    </Aria.ModalOverlay>
  )
}
