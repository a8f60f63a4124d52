import { type ReactElement, useState } from 'react'
import { formatTime } from '@shared/format'
import { routes } from '@shared/routes'
import { useCall } from '../../client'
import { hrefOf, withQuery } from '../../router'
import { Switch, TextField, VerdictMark } from '../../ui'
import { useBoard } from './board-context'
import type { Card } from './cards'
import { setForTasks } from './plan-edits'
import styles from './task-sheet.module.css'

/** These are kept by Nightloop and not in the plan, so they are saved at once. */
export function LoopOptions({ card: { id, record } }: { card: Card }): ReactElement {
  const target = { repoId: useBoard().repoId, ids: [id] }
  const [model, setModel] = useState(record?.model ?? '')
  return (
    <section className={styles.section}>
      <h3>In the loop</h3>
      <Switch
        description="The loop skips it, and whatever depends on it."
        isSelected={record?.held ?? false}
        onChange={(held) => setForTasks({ ...target, held })}
      >
        Hold
      </Switch>
      <Switch
        description="Otherwise an attempt that deletes or skips an existing test is rolled back."
        isSelected={record?.allowTestChanges ?? false}
        onChange={(allowTestChanges) => setForTasks({ ...target, allowTestChanges })}
      >
        Allow changes to tests
      </Switch>
      <TextField
        label="Model"
        placeholder="As set for the repository"
        mono
        className={styles.model}
        value={model}
        onChange={(text) => {
          setModel(text)
          setForTasks({ ...target, model: text.trim() || null })
        }}
      />
    </section>
  )
}

export function TaskHistory({ card: { id, record } }: { card: Card }): ReactElement | null {
  const { repoId, plan } = useBoard()
  const { last, feedback, notes = [] } = record ?? {}
  const { data: screenshots = [] } = useCall(
    'plan.screenshots',
    plan.format === 'agent' ? { repoId, taskId: id } : null,
  )
  if (!last && notes.length + screenshots.length === 0) return null
  return (
    <section className={styles.section}>
      <h3>So far</h3>
      {last && (
        <p className={styles.line}>
          <VerdictMark verdict={last.verdict} />
          <a className="link" href={hrefOf(routes.iteration(repoId, last.iteration))}>
            Iteration {last.iteration}, attempt {last.attempt}
          </a>
          <a className="link" href={hrefOf(withQuery(routes.repo(repoId, 'history'), { task: id }))}>
            Every attempt
          </a>
        </p>
      )}
      {feedback && <blockquote className={styles.quote}>{feedback}</blockquote>}
      {notes.map(({ question, text, at }, index) => (
        <blockquote key={index} className={styles.quote}>
          <div className="dim">{question ?? `Your note, ${formatTime(at)}`}</div>
          {text}
        </blockquote>
      ))}
      {screenshots.map(({ name, url }) => (
        <img key={name} src={url} alt={`Screenshot ${name}`} className={styles.screenshot} />
      ))}
    </section>
  )
}
