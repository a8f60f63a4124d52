import { useEffect, useRef, useState } from 'react'
import type { ProposedLink } from '@shared/contract/lanes'
import { UNKNOWN_USAGE } from '@shared/model/agent'
import type { DraftProgress } from '@shared/model/draft'
import type { RepoSettings } from '@shared/model/settings'
import { client } from '../../client'

interface OrderProposal extends DraftProgress {
  isWorking: boolean
  problem: string | null
}

const NOT_ASKED: OrderProposal = { usage: UNKNOWN_USAGE, steps: [], isWorking: false, problem: null }

/** The agent works from `ask` until it answers, `cancel` is called or the view is left. */
export function useOrderProposal(
  repoId: string,
  overrides: Partial<RepoSettings>,
  onReply: (links: ProposedLink[]) => void,
): OrderProposal & { ask: () => void; cancel: () => void } {
  const [state, setState] = useState(NOT_ASKED)
  const stop = useRef(() => {})
  useEffect(() => () => stop.current(), [])
  const ask = (): void => {
    stop.current()
    setState({ ...NOT_ASKED, isWorking: true })
    stop.current = client.subscribe(
      'lanes.proposeOrder',
      { repoId, overrides },
      (event) => {
        if ('steps' in event) return setState({ ...event, isWorking: true, problem: null })
        setState({ ...NOT_ASKED, usage: event.usage, problem: event.problem?.message ?? null })
        if (event.reply) onReply(event.reply)
      },
      ({ message }) => setState({ ...NOT_ASKED, problem: message }),
    )
  }
  const cancel = (): void => {
    stop.current()
    setState(NOT_ASKED)
  }
  return { ...state, ask, cancel }
}
