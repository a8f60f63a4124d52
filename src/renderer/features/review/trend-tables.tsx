import type { ReactElement } from 'react'
import { dotted, formatDuration, formatUsage } from '@shared/format'
import { AGENT_LABELS } from '@shared/labels'
import type { Trends } from '@shared/model/review'
import { routes } from '@shared/routes'
import { taskName } from '@shared/task-names'
import { hrefOf, withQuery } from '../../router'
import { Card } from '../../ui'
import tables from '../../ui/table.module.css'
import styles from './trends.module.css'

const MAX_TASKS = 50

function Head({ columns }: { columns: string[] }): ReactElement {
  return (
    <thead>
      <tr>
        {columns.map((column) => (
          <th key={column}>{column}</th>
        ))}
      </tr>
    </thead>
  )
}

export function PassRates({ agents }: Pick<Trends, 'agents'>): ReactElement {
  return (
    <Card flush title="Verified at the first attempt">
      <table className={tables.table}>
        <Head columns={['Agent and model', 'First attempts', 'Verified', 'Rate']} />
        <tbody>
          {agents.map(({ agent, model, firstAttempts, passed }) => (
            <tr key={`${agent} ${model}`}>
              <td className="truncate">{dotted(AGENT_LABELS[agent], model)}</td>
              <td>{firstAttempts}</td>
              <td>{passed}</td>
              <td>{Math.round((100 * passed) / Math.max(1, firstAttempts))}%</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  )
}

export function TaskCosts({
  tasks,
  nameOf,
}: Pick<Trends, 'tasks'> & { nameOf: (repoId: string) => string }): ReactElement {
  const longest = [...tasks].sort((a, b) => b.workedMs - a.workedMs).slice(0, MAX_TASKS)
  return (
    <Card flush title={tasks.length > MAX_TASKS ? `The ${MAX_TASKS} longest tasks` : 'Tasks, longest first'}>
      <table className={tables.table}>
        <Head columns={['Task', 'Iterations', 'Time', 'Cost']} />
        <tbody>
          {longest.map((task) => (
            <tr key={`${task.repoId} ${task.taskId}`}>
              <td>
                <a
                  className={styles.task}
                  href={hrefOf(withQuery(routes.repo(task.repoId, 'history'), { task: task.taskId }))}
                >
                  <span className="truncate">{taskName(task)}</span>{' '}
                  <span className="dim truncate">{dotted(nameOf(task.repoId), !task.done && 'not done')}</span>
                </a>
              </td>
              <td>{task.iterations}</td>
              <td>{formatDuration(task.workedMs)}</td>
              <td>{formatUsage(task)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  )
}
