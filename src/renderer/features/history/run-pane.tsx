import { useState, type ReactElement } from 'react'
import { dotted, formatDuration, formatTime, formatUsage, plural } from '@shared/format'
import { endingLabel } from '@shared/labels'
import type { Run } from '@shared/model/run'
import { useCall } from '../../client'
import { Callout, Card, Sentence } from '../../ui'
import type { Jump } from '../diff/diff-options'
import { DiffView } from '../diff/diff-view'
import { Checks } from '../iteration/checks'
import { elapsedMs } from '../iteration/names'
import { PaneFrame } from '../iteration/pane-frame'
import { endingTone } from './ending-tone'

export function RunPane({ run }: { run: Run }): ReactElement {
  const { id, repoId, startedAt, ending, baseline, maxIterations } = run
  const diff = useCall('diff.files', { repoId, target: { kind: 'run', runId: id } })
  const [jump, setJump] = useState<Jump | null>(null)
  const facts = dotted(
    ending && formatDuration(elapsedMs(run)),
    `${ending ? `${ending.iterations} of ` : ''}at most ${plural(maxIterations, 'iteration')}`,
    (run.costUsd ?? run.tokens) === null ? 'cost unknown' : formatUsage(run),
  )
  return (
    <PaneFrame label="Run" title={`Run of ${formatTime(startedAt)}`} facts={facts}>
      {ending ? (
        <Callout tone={endingTone(ending)} title={`${endingLabel(ending)}, ${formatTime(run.endedAt)}`}>
          <Sentence>{ending.message}</Sentence>
        </Callout>
      ) : (
        <Callout tone="running" title="This run is still going on" />
      )}
      <Card title="Checks before the first iteration">
        {baseline.length > 0 ? <Checks checks={baseline} /> : <p className="dim">None was run.</p>}
      </Card>
      <h3>What the run left on the branch</h3>
      <DiffView repoId={repoId} diff={diff} jump={jump} onJump={setJump} />
    </PaneFrame>
  )
}
