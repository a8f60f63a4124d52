import { useMemo, type ReactElement } from 'react'
import { dotted } from '@shared/format'
import type { Diff, DiffTarget } from '@shared/model/diff'
import type { IterationDetail } from '@shared/model/review'
import type { Remote } from '../../client'
import { Select, type Option } from '../../ui'
import { AnnotationsContext, type Jump } from '../diff/diff-options'
import { DiffView } from '../diff/diff-view'
import styles from './pane.module.css'
import { canReject, useComments } from './use-comments'

/** `iteration`, `judged` or the id of a commit. */
export type Scope = string

export function targetOf(scope: Scope, iteration: number): DiffTarget {
  return scope === 'iteration' || scope === 'judged' ? { kind: scope, iteration } : { kind: 'commit', commit: scope }
}

/** Findings are about all that was judged, which is more than this iteration when it built on a refused one. */
export function judgedScope({ base, before }: IterationDetail): Scope {
  return base.tree === before.tree ? 'iteration' : 'judged'
}

function scopesOf(detail: IterationDetail): Option<Scope>[] {
  const judged = {
    value: 'judged',
    label: 'With earlier attempts',
    description: 'Everything that the verdict is about',
  }
  return [
    { value: 'iteration', label: 'This iteration', description: 'All that it changed, committed or not' },
    ...(judgedScope(detail) === 'judged' ? [judged] : []),
    ...detail.commitDetails.map(({ id, subject, author, onBranch }) => ({
      value: id,
      label: `${id.slice(0, 7)} ${subject}`,
      description: dotted(author, !onBranch && 'not on the branch'),
    })),
  ]
}

export interface ChangesTabProps {
  detail: IterationDetail
  diff: Remote<Diff>
  scope: Scope
  onScope: (scope: Scope) => void
  jump: Jump | null
  onJump: (jump: Jump) => void
}

export function ChangesTab({ detail, scope, onScope, ...view }: ChangesTabProps): ReactElement {
  const [comments, setComments] = useComments(detail)
  // The lines of one commit among several are numbered differently from those that findings and comments mean.
  const final = scope === 'iteration' || scope === 'judged' || scope === detail.commits.at(-1)
  const findings = useMemo(() => (final ? [...detail.violations, ...detail.flags] : []), [final, detail])
  const open = final && canReject(detail)
  const annotations = useMemo(
    () => (open ? { findings, comments, setComments } : { findings, comments: [] }),
    [open, findings, comments, setComments],
  )
  const scopes = scopesOf(detail)
  const picker = scopes.length > 1 && (
    <Select aria-label="Changes of" className={styles.scope} options={scopes} value={scope} onChange={onScope} />
  )
  return (
    <AnnotationsContext value={annotations}>
      <DiffView {...view} repoId={detail.repoId} picker={picker} />
    </AnnotationsContext>
  )
}
