import type { ReactElement } from 'react'
import { useRepo } from '../../client'
import { StartAll } from './start-all'
import { StartOne } from './start-one'

export function StartDialog({ repoId }: { repoId?: string }): ReactElement | undefined {
  const repo = useRepo(repoId)
  return repoId === undefined ? <StartAll /> : repo && <StartOne repo={repo} />
}
