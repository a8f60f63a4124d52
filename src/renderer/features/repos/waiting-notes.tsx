import { Navigation } from 'lucide-react'
import type { ReactElement } from 'react'
import { plural } from '@shared/format'
import type { RepoStatus } from '@shared/model/status'
import { client, useAction } from '../../client'
import { Button, Callout, toast } from '../../ui'
import styles from './repo-notices.module.css'

/** The steering that has not yet led to accepted work. */
export function WaitingNotes({ repo }: { repo: RepoStatus }): ReactElement | null {
  const { id: repoId, steering = [] } = repo
  const withdraw = useAction(async (noteId: string, text: string) => {
    await client.call('runs.withdrawSteering', { repoId, noteId })
    toast('The note is withdrawn.', { undo: () => client.call('runs.steer', { repoId, text }) })
  })
  if (steering.length === 0) return null
  const title = steering.every(({ sent }) => sent)
    ? `The agent has your ${steering.length === 1 ? 'note' : 'notes'}`
    : `${plural(steering.length, 'steering note waits', 'steering notes wait')} for the next ${repo.run ? 'iteration' : 'run'}`
  return (
    <Callout tone="neutral" icon={Navigation} title={title}>
      <ul className={styles.notes} aria-label="Steering notes">
        {steering.map(({ id, text, sent }) => (
          <li key={id}>
            <span className="truncate" title={text}>
              {text}
            </span>
            <Button size="sm" variant="ghost" onPress={() => withdraw.run(id, text)}>
              {sent ? 'Do not send again' : 'Withdraw'}
            </Button>
          </li>
        ))}
      </ul>
    </Callout>
  )
}
