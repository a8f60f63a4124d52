import { Check, Link2, Pencil } from 'lucide-react'
import { useMemo, useState, type ReactElement } from 'react'
import type { ProposedLink } from '@shared/contract/lanes'
import { withLinks } from '@shared/lanes'
import type { Plan } from '@shared/model/plan'
import { shownId, taskName } from '@shared/task-names'
import { AgentText, IconButton, Mark } from '../../ui'
import { BoardContext } from '../board/board-context'
import { DependencyField } from '../board/dependency-field'
import styles from './lanes.module.css'

interface OrderEditorProps {
  repoId: string
  plan: Plan
  links: ProposedLink[]
  onChange: (links: ProposedLink[]) => void
}

/** Every open task, with what it would wait for. */
export function OrderEditor({ repoId, plan, links, onChange }: OrderEditorProps): ReactElement {
  const [editing, setEditing] = useState<string | null>(null)
  const board = useMemo(
    () => ({ repoId, plan: { ...plan, tasks: withLinks(plan.tasks, links) }, cards: [] }),
    [repoId, plan, links],
  )
  const shortName = (id: string): string => shownId(id) ?? plan.tasks.find((task) => task.id === id)?.title ?? id
  const rows = plan.tasks
    .filter(({ done, optional }) => !done && !optional)
    .map(({ id, title }) => {
      const { dependsOn = [], why = '' } = links.find((link) => link.id === id) ?? {}
      const name = taskName({ taskId: id, title })
      const isOpen = editing === id
      // The agent's reason was for its own choice.
      const change = (ids: string[]): void =>
        onChange([...links.filter((link) => link.id !== id), { id, dependsOn: ids, why: '' }])
      return (
        <li key={id}>
          <div className={styles.task}>
            <strong>{name}</strong>
            {isOpen ? (
              <DependencyField taskId={id} ids={dependsOn} onChange={change} />
            ) : dependsOn.length > 0 ? (
              <Mark tone="running" icon={Link2}>{`After ${dependsOn.map(shortName).join(', ')}`}</Mark>
            ) : (
              <span className="dim">Waits for nothing</span>
            )}
            {why && <AgentText className="dim">{why}</AgentText>}
          </div>
          <IconButton
            size="sm"
            icon={isOpen ? Check : Pencil}
            label={isOpen ? `Done with ${name}` : `Change what ${name} waits for`}
            onPress={() => setEditing(isOpen ? null : id)}
          />
        </li>
      )
    })
  return (
    <BoardContext value={board}>
      <ul aria-label="Proposed dependencies" className={styles.order}>
        {rows}
      </ul>
    </BoardContext>
  )
}
