import { clsx } from 'clsx'
import { Folder, FolderGit2, FolderOpen } from 'lucide-react'
import { useState, type ReactElement, type ReactNode } from 'react'
import * as Aria from 'react-aria-components'
import { desktop, useAction, useCall } from '../../client'
import { Button } from '../../ui'
import field from '../../ui/field.module.css'
import overlay from '../../ui/overlay.module.css'
import styles from './path-field.module.css'

const MAX_SUGGESTIONS = 6

interface PathFieldProps {
  value: string
  onChange: (path: string) => void
  /** A folder was picked in the system's dialog. */
  onChoose: (path: string) => void
  /** The submit button. */
  children?: ReactNode
}

/** A path as people paste it, without the quotes or spaces around it. */
export function cleanPath(text: string): string {
  return text.trim().replace(/^(["'])(.*)\1$/, '$2')
}

/** A folder's path with completion, and the system's folder dialog where there is one. Arrow keys pick a suggestion. */
export function PathField({ value, onChange, onChoose, children }: PathFieldProps): ReactElement {
  const [active, setActive] = useState(-1)
  const { data = [] } = useCall('folders.complete', value ? { prefix: cleanPath(value) } : null)
  const folders = data.filter(({ path }) => path !== value).slice(0, MAX_SUGGESTIONS)
  const choose = useAction(async () => {
    const path = await desktop?.chooseFolder()
    if (path) onChoose(path)
  })
  const change = (path: string): void => {
    setActive(-1)
    onChange(path)
  }
  const accept = ({ path, isRepository }: (typeof folders)[number]): void =>
    change(
      isRepository || /[\\/]$/.test(path) ? path : path + (path.startsWith('/') || path.startsWith('~') ? '/' : '\\'),
    )
  return (
    <div className={styles.picker}>
      <div className={styles.line}>
        <div className={field.box}>
          <Folder size={15} aria-hidden />
          <Aria.Input
            role="combobox"
            aria-label="Folder"
            aria-autocomplete="list"
            aria-expanded={folders.length > 0}
            aria-controls={folders.length > 0 ? 'folder-suggestions' : undefined}
            aria-activedescendant={folders[active] && `folder-${active}`}
            placeholder="~/code/my-project"
            autoFocus
            autoComplete="off"
            spellCheck={false}
            className={clsx(field.input, field.mono)}
            value={value}
            onChange={(event) => change(event.target.value)}
            onKeyDown={(event) => {
              const picked = folders[active]
              if (event.key === 'ArrowDown') setActive(Math.min(active + 1, folders.length - 1))
              else if (event.key === 'ArrowUp') setActive(Math.max(active - 1, -1))
              else if (picked && (event.key === 'Enter' || event.key === 'Tab')) accept(picked)
              else return
              event.preventDefault()
            }}
          />
        </div>
        {desktop && (
          <Button icon={FolderOpen} onPress={() => choose.run()}>
            Choose…
          </Button>
        )}
        {children}
      </div>
      {folders.length > 0 && (
        <ul id="folder-suggestions" role="listbox" aria-label="Folders" className={styles.suggestions}>
          {folders.map((folder, index) => (
            <li
              key={folder.path}
              id={`folder-${index}`}
              role="option"
              aria-selected={index === active}
              data-focused={index === active || undefined}
              className={overlay.item}
              onMouseDown={(event) => event.preventDefault()}
              onMouseMove={() => setActive(index)}
              onClick={() => accept(folder)}
            >
              {folder.isRepository ? <FolderGit2 size={15} aria-hidden /> : <Folder size={15} aria-hidden />}
              <code className={overlay.itemText}>{folder.path}</code>
              {folder.isRepository && <span className="dim">git</span>}
            </li>
          ))}
        </ul>
      )}
    </div>
  )
}
