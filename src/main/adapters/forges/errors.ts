import { NightloopError } from '@shared/errors'

export type ForgeTrouble = 'no-token' | 'bad-token' | 'forbidden' | 'not-found' | 'refused' | 'rate-limit' | 'down'

/** Its message never holds the token. */
export class ForgeError extends NightloopError {
  constructor(
    readonly trouble: ForgeTrouble,
    message: string,
    /** When a rate limit ends. */
    readonly retryAt: number | null = null,
  ) {
    super(trouble === 'down' || trouble === 'rate-limit' || trouble === 'refused' ? 'conflict' : 'usage', message)
  }
}

/** For `catch`: turns these troubles into null. */
export function nullOn(...troubles: ForgeTrouble[]): (error: unknown) => null {
  return (error) => {
    if (error instanceof ForgeError && troubles.includes(error.trouble)) return null
    throw error
  }
}
