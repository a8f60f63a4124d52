import * as z from 'zod/mini'

export const ErrorCode = z.enum([
  'usage',
  'plan-error',
  'sandbox-error',
  'login-needed',
  'busy',
  'not-found',
  'conflict',
  'disconnected',
  'internal',
])
export type ErrorCode = z.infer<typeof ErrorCode>

export const Failure = z.object({ code: ErrorCode, message: z.string() })
export type Failure = z.infer<typeof Failure>

/** An expected failure. Its message names the cause and the fix, and is shown to the user as it is. */
export class NightloopError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message)
    this.name = 'NightloopError'
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** The form in which an error crosses a transport. */
export function failureOf(error: unknown): Failure {
  return { code: error instanceof NightloopError ? error.code : 'internal', message: messageOf(error) }
}
