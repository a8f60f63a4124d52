import { X } from 'lucide-react'
import { type ReactElement, useMemo, useState } from 'react'
import * as Aria from 'react-aria-components'
import { dependantsOf } from '@shared/task-order'
import { Button } from '../../ui'
import field from '../../ui/field.module.css'
import overlay from '../../ui/overlay.module.css'
import { useBoard } from './board-context'
import styles from './task-form.module.css'

const MAX_SUGGESTIONS = 50

interface DependencyFieldProps {
  /** Null for a task that is not in the plan yet. */
  taskId: string | null
  ids: string[]
  onChange: (ids: string[]) => void
}

/** Tasks that wait for this one are not offered, since they would make a cycle. */
export function DependencyField({ taskId, ids, onChange }: DependencyFieldProps): ReactElement {
  const { tasks } = useBoard().plan
  const [query, setQuery] = useState('')
  // The box starts afresh after each pick, since it closes only when it keeps a value.
  const [picks, setPicks] = useState(0)
  const waiting = useMemo(() => new Set(taskId === null ? [] : dependantsOf(tasks, taskId)), [tasks, taskId])
  const suggestions = tasks
    .filter((task) => task.id !== taskId && !ids.includes(task.id) && !waiting.has(task))
    .filter((task) => `${task.id} ${task.title}`.toLowerCase().includes(query.trim().toLowerCase()))
    .slice(0, MAX_SUGGESTIONS)
  const add = (id: Aria.Key | null): void => {
    if (id === null) return
    onChange([...ids, String(id)])
    setPicks(picks + 1)
    setQuery('')
  }
  return (
    <div role="group" aria-label="Dependencies" className={styles.group}>
      <span className={styles.label}>Depends on</span>
      <ul className={styles.items}>
        {ids.map((id) => (
          <li key={id} className={styles.dependency}>
            <code className="dim">{id}</code>
            <span className="truncate">{tasks.find((task) => task.id === id)?.title ?? 'Not in the plan'}</span>
            <Button
              variant="ghost"
              size="sm"
              icon={X}
              aria-label={`Remove dependency ${id}`}
              onPress={() => onChange(ids.filter((other) => other !== id))}
            />
          </li>
        ))}
      </ul>
      <Aria.ComboBox
        key={picks}
        autoFocus={picks > 0}
        aria-label="Add a dependency"
        items={suggestions}
        inputValue={query}
        onInputChange={setQuery}
        value={null}
        onChange={add}
      >
        <div className={field.box}>
          <Aria.Input className={field.input} placeholder="Type the id or title of a task that must come first" />
        </div>
        <Aria.Popover offset={4} className={overlay.popover}>
          <Aria.ListBox<(typeof tasks)[number]> className={overlay.list}>
            {(task) => (
              <Aria.ListBoxItem textValue={task.title} className={overlay.item}>
                <code className="dim">{task.id}</code>
                <span className="truncate">{task.title}</span>
              </Aria.ListBoxItem>
            )}
          </Aria.ListBox>
        </Aria.Popover>
      </Aria.ComboBox>
    </div>
  )
}
