import { memo, useDeferredValue, type ReactElement } from 'react'
import { describeOpen } from '@shared/counts'
import { dotted, formatRoughDuration, formatTime, formatUsage, UNKNOWN } from '@shared/format'
import { namesInHand } from '@shared/lanes'
import type { RepoStatus } from '@shared/model/status'
import { routes } from '@shared/routes'
import { agentName } from '../../agent-name'
import { hrefOf } from '../../router'
import { Card, Progress, Sentence, StateMark } from '../../ui'
import { controlsOf, RunButton } from '../repos/run-controls'
import styles from './repo-table.module.css'

/** More than fit below the totals. The rest follow the first paint. */
const FIRST_ROWS = 12

function doing(repo: RepoStatus): string {
  const { run, problem, nextScheduledAt, lastEnding, done, verified, total } = repo
  if (run?.current) return namesInHand(run)
  if (run?.wait?.until) return `Goes on at ${formatTime(run.wait.until)}`
  // The whole path would push the reason out of the cell.
  if (problem) return problem.startsWith(repo.path) ? repo.name + problem.slice(repo.path.length) : problem
  // Every task can be done while a check still fails.
  const leftWork = !run && (lastEnding?.outcome === 'max-iterations' || lastEnding?.outcome === 'stalled')
  if (total > 0 && done === total && !leftWork)
    return verified === total ? 'All tasks verified' : `All done, ${done - verified} unverified`
  if (!run && nextScheduledAt) return `Starts ${formatTime(nextScheduledAt)}`
  const isStale = lastEnding?.outcome === 'complete' && done < total
  return (!run && !isStale && lastEnding?.message) || (total > 0 ? describeOpen(repo) : '')
}

const RepoRow = memo(function RepoRow({ repo }: { repo: RepoStatus }): ReactElement {
  const { name, done, verified, total, msPerTask } = repo
  const used = formatUsage(repo.usage)
  return (
    <tr>
      <th scope="row" className={styles.name} title={repo.path}>
        <a href={hrefOf(routes.repo(repo.id))}>{name}</a>
        <small>{dotted(agentName(repo.agent, repo), repo.machine)}</small>
      </th>
      <td className={styles.activity}>
        <div>
          <StateMark repo={repo} />
          <small title={doing(repo)}>
            <Sentence>{doing(repo)}</Sentence>
          </small>
        </div>
      </td>
      <td className={styles.progress}>
        {total > 0 && (
          <div>
            <Progress label={`Tasks done in ${name}`} value={done} verified={verified} max={total} />
            {done}/{total}
          </div>
        )}
      </td>
      <td className={styles.pace}>
        {msPerTask === null ? <span className="dim">{UNKNOWN}</span> : formatRoughDuration(msPerTask)}
      </td>
      <td className={styles.used}>{used === UNKNOWN ? <span className="dim">{used}</span> : used}</td>
      <td className={styles.controls}>
        {controlsOf(repo).map((control) => (
          <RunButton key={control.label} control={control} subject={name} />
        ))}
      </td>
    </tr>
  )
})

export function RepoTable({ repos }: { repos: RepoStatus[] }): ReactElement {
  const shown = useDeferredValue(Infinity, FIRST_ROWS)
  return (
    <Card flush>
      <table className={styles.table} aria-label="Repositories">
        <thead>
          <tr>
            <th className={styles.name}>Repository</th>
            <th>Activity</th>
            <th className={styles.progress}>Progress</th>
            <th className={styles.pace}>Per task</th>
            <th className={styles.used}>Used</th>
            <td className={styles.controls} />
          </tr>
        </thead>
        <tbody>
          {repos.slice(0, shown).map((repo) => (
            <RepoRow key={repo.id} repo={repo} />
          ))}
        </tbody>
      </table>
    </Card>
  )
}
