import { ArrowDown, ArrowUp, Check, Pencil, Plus, Trash2, TriangleAlert, Undo2 } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { type DraftTask, MAX_DRAFT_TASKS } from '@shared/model/draft'
import { Badge, Button, ChipGroup, IconButton, Row, TextArea, TextField } from '../../ui'
import { ListField } from '../board/list-field'
import styles from './draft-tasks.module.css'

interface TaskProps {
  task: DraftTask
  earlier: DraftTask[]
}

function TaskText({ task: { title, description, criteria, dependsOn }, earlier }: TaskProps): ReactElement {
  const after = earlier.flatMap(({ key }, index) => (dependsOn.includes(key) ? index + 1 : []))
  const checkable = criteria.filter((criterion) => criterion.trim() !== '')
  return (
    <>
      <Row>
        <h3>{title || 'Untitled'}</h3>
        {after.length > 0 && <Badge>after {after.join(', ')}</Badge>}
        {checkable.length === 0 && (
          <Badge tone="attention" icon={TriangleAlert}>
            nothing checkable
          </Badge>
        )}
      </Row>
      {description && <p className="dim">{description}</p>}
      <ul className={styles.criteria}>
        {checkable.map((criterion, index) => (
          <li key={index}>{criterion}</li>
        ))}
      </ul>
    </>
  )
}

function TaskForm({
  task,
  earlier,
  onChange,
}: TaskProps & { onChange: (part: Partial<DraftTask>) => void }): ReactElement {
  const options = earlier.map(({ key }, index) => ({ value: key, label: String(index + 1) }))
  return (
    <div className={styles.form}>
      <TextField autoFocus label="Title" value={task.title} onChange={(title) => onChange({ title })} />
      <TextArea
        label="Description"
        rows={2}
        value={task.description}
        onChange={(description) => onChange({ description })}
      />
      <ListField
        label="Criteria"
        noun="criterion"
        items={task.criteria}
        onChange={(criteria) => onChange({ criteria })}
      />
      {options.length > 0 && (
        <Row>
          <span className="dim">Waits for</span>
          <ChipGroup
            aria-label="Waits for"
            options={options}
            value={task.dependsOn}
            onChange={(dependsOn) => onChange({ dependsOn })}
          />
        </Row>
      )}
    </div>
  )
}

export function DraftTasks({
  tasks,
  onChange,
}: {
  tasks: DraftTask[]
  onChange: (tasks: DraftTask[]) => void
}): ReactElement {
  const [editing, setEditing] = useState<string | null>(null)
  const [removed, setRemoved] = useState<{ task: DraftTask; index: number } | null>(null)
  const splice = (start: number, count: number, ...added: DraftTask[]): void =>
    onChange([...tasks.slice(0, start), ...added, ...tasks.slice(start + count)])
  /** A task never goes above one that it waits for. */
  const swapper = (index: number): { isDisabled: boolean; onPress?: () => void } => {
    const [upper, lower] = [tasks[index], tasks[index + 1]]
    if (!upper || !lower || lower.dependsOn.includes(upper.key)) return { isDisabled: true }
    return { isDisabled: false, onPress: () => splice(index, 2, lower, upper) }
  }
  const add = (): void => {
    const key = crypto.getRandomValues(new Uint32Array(1)).join('')
    splice(tasks.length, 0, { key, title: '', description: '', criteria: [''], dependsOn: [] })
    setEditing(key)
  }

  return (
    <>
      <ol aria-label="Drafted tasks" className={styles.tasks}>
        {tasks.map((task, index) => {
          const isOpen = task.key === editing
          const shared = { task, earlier: tasks.slice(0, index) }
          const name = `task ${index + 1}`
          const remove = (): void => {
            setRemoved({ task, index })
            splice(index, 1)
          }
          return (
            <li key={task.key} data-open={isOpen}>
              <span className={styles.number}>{index + 1}</span>
              <div className={styles.content}>
                {isOpen ? (
                  <TaskForm {...shared} onChange={(part) => splice(index, 1, { ...task, ...part })} />
                ) : (
                  <TaskText {...shared} />
                )}
              </div>
              <div className={styles.actions}>
                <IconButton
                  size="sm"
                  icon={isOpen ? Check : Pencil}
                  label={isOpen ? `Finish editing ${name}` : `Edit ${name}`}
                  onPress={() => setEditing(isOpen ? null : task.key)}
                />
                <IconButton size="sm" icon={ArrowUp} label={`Move ${name} up`} {...swapper(index - 1)} />
                <IconButton size="sm" icon={ArrowDown} label={`Move ${name} down`} {...swapper(index)} />
                <IconButton size="sm" icon={Trash2} label={`Remove ${name}`} onPress={remove} />
              </div>
            </li>
          )
        })}
      </ol>
      <Row>
        <Button variant="ghost" icon={Plus} isDisabled={tasks.length >= MAX_DRAFT_TASKS} onPress={add}>
          Add a task
        </Button>
        {removed && !tasks.some(({ key }) => key === removed.task.key) && (
          <Button variant="ghost" icon={Undo2} onPress={() => splice(removed.index, 0, removed.task)}>
            Put the removed task back
          </Button>
        )}
      </Row>
    </>
  )
}
