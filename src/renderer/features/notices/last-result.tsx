import { Check, CircleX } from 'lucide-react'
import type { ReactElement } from 'react'
import { formatTime } from '@shared/format'
import { useCall } from '../../client'
import { Mark } from '../../ui'

/** How the latest call to the webhook at this place in the settings went. */
export function LastResult({ index }: { index: number }): ReactElement | null {
  const result = useCall('notices.results', {}).data?.find((each) => each.index === index)
  if (!result) return null
  const { at, problem } = result
  return (
    <div>
      <Mark tone={problem ? 'rejected' : 'neutral'} icon={problem ? CircleX : Check}>
        {`${problem ? 'Not delivered' : 'Delivered'} at ${formatTime(at)}`}
      </Mark>
      {problem && <p className="dim">{problem}</p>}
    </div>
  )
}
