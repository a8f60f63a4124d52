import { useEffect, useState } from 'react'
import type { PreflightFinding } from '@shared/contract/setup'
import { client } from '../../client'
import { useConsoles } from '../consoles/store'
import { useRemedies } from './store'

/** Each one starts programs, so fifty repositories take turns. */
const AT_ONCE = 3

export interface Preflight {
  findings: PreflightFinding[]
  /** Null once it has finished. */
  doing: string | null
}

const WAITING: Preflight = { findings: [], doing: 'Waiting to be checked' }

/** Runs the preflight of each repository, and again after a login, a fix or when `round` or a choice changes. Leaving cancels them. */
export function usePreflights(
  repoIds: string[],
  quick: boolean,
  round = 0,
  parallel?: number,
  worktree?: boolean,
): (repoId: string) => Preflight {
  const [results, setResults] = useState<Record<string, Preflight>>({})
  const logins = useConsoles((consoles) => consoles.logins)
  const remedies = useRemedies(({ applied }) => applied)
  const ids = JSON.stringify(repoIds)
  useEffect(() => {
    const waiting = JSON.parse(ids) as string[]
    const stops: (() => void)[] = []
    const next = (): void => {
      const repoId = waiting.shift()
      if (repoId === undefined) return
      const show = (result: Preflight): void => {
        setResults((all) => ({ ...all, [repoId]: result }))
        if (result.doing !== null) return
        stop()
        next()
      }
      const stop = client.subscribe(
        'preflight',
        { repoId, overrides: { ...(parallel && { parallel }), ...(worktree !== undefined && { worktree }) }, quick },
        show,
        ({ message }) => show({ findings: [{ topic: 'preflight', level: 'error', message, fix: null }], doing: null }),
      )
      stops.push(stop)
    }
    for (let lane = 0; lane < AT_ONCE; lane++) next()
    return () => {
      for (const stop of stops) stop()
      setResults({})
    }
  }, [ids, quick, round, parallel, worktree, logins, remedies])
  return (repoId) => results[repoId] ?? WAITING
}

export function problemsOf({ findings }: Preflight): PreflightFinding[] {
  return findings.filter((finding) => finding.level !== 'ok')
}

export function warningOn(preflight: Preflight, topic: 'billing' | 'changes'): PreflightFinding | undefined {
  return problemsOf(preflight).find((finding) => finding.topic.toLowerCase() === topic)
}
