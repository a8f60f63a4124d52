import { Circle, GitMerge } from 'lucide-react'
import type { ReactElement } from 'react'
import type { LaneStatus } from '@shared/model/status'
import { Mark, verdictLook } from '../../ui'

/** What a lane is doing. Work that is landing may still be refused, so it is not green. */
export function LaneMark({ lane: { activity, landing, current } }: { lane: LaneStatus }): ReactElement {
  if (landing)
    return (
      <Mark tone="running" icon={GitMerge}>
        {/\bland/i.test(activity) ? activity : `Landing · ${activity}`}
      </Mark>
    )
  return <Mark {...(current ? verdictLook(null) : { tone: 'neutral', icon: Circle })}>{activity}</Mark>
}
