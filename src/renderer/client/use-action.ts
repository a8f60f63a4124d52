import { useState } from 'react'
import { failureOf, type Failure } from '@shared/errors'
import { toastError } from '../ui/toast'

export interface Action<Args extends unknown[]> {
  run: (...args: Args) => void
  pending: boolean
  error: Failure | null
}

/** Something the user sets off. A failure becomes a toast, unless `inline` says that the caller shows `error`. */
export function useAction<Args extends unknown[] = []>(
  perform: (...args: Args) => Promise<unknown>,
  { inline = false } = {},
): Action<Args> {
  const [running, setRunning] = useState(0)
  const [error, setError] = useState<Failure | null>(null)
  const run = (...args: Args): void => {
    setRunning((count) => count + 1)
    setError(null)
    perform(...args)
      .catch((cause: unknown) => {
        setError(failureOf(cause))
        if (!inline) toastError(cause)
      })
      .finally(() => setRunning((count) => count - 1))
  }
  return { run, pending: running > 0, error }
}
