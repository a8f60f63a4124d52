import type { ReactElement } from 'react'
import { AgentText, Dialog } from '../../ui'
import styles from '../issues/issues.module.css'
import { PullRequests } from '../issues/pull-requests'
import { useBoard } from './board-context'
import { LoopOptions, TaskHistory } from './task-record'
import { Standing } from './task-sheet'

/** An issue as the agent gets it. It is edited on the forge. */
export function IssueSheet({ id, onClose }: { id: string; onClose: () => void }): ReactElement {
  const { repoId, cards } = useBoard()
  const card = cards.find((each) => each.id === id)
  if (!card) return <Dialog size="sm" title={id} description="It is closed, or has lost its label." onClose={onClose} />
  const { title, url, description, criteria, details } = card.task
  const link = (
    <a className="link" href={url} target="_blank" rel="noreferrer">
      Open {id} on the forge
    </a>
  )
  return (
    <Dialog size="sheet" title={title} description={link} onClose={onClose}>
      <Standing card={card} onDelete={onClose} />
      {description && <AgentText>{description}</AgentText>}
      {criteria.length > 0 && (
        <section className={styles.section}>
          <h3 className={styles.heading}>Criteria</h3>
          <ul className={styles.criteria}>
            {criteria.map((criterion, index) => (
              <li key={index}>{criterion}</li>
            ))}
          </ul>
        </section>
      )}
      {details && (
        <section className={styles.section}>
          <h3 className={styles.heading}>The agent is also told</h3>
          <AgentText>{details}</AgentText>
        </section>
      )}
      <PullRequests repoId={repoId} taskId={id} />
      <LoopOptions card={card} />
      <TaskHistory card={card} />
    </Dialog>
  )
}
