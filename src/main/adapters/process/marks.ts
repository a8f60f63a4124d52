import { createHash, randomBytes } from 'node:crypto'
import type { Environment } from './command'

/** Children inherit it however they detach, so it finds those that ancestry and process group have lost. */
export const MARKS_VARIABLE = 'NIGHTLOOP_MARKS'

const MARK_BYTES = 8

export function randomMark(): string {
  return randomBytes(MARK_BYTES).toString('hex')
}

/** The same for the same parts, in any process. */
export function stableMark(...parts: string[]): string {
  return createHash('sha256').update(parts.join('\0')).digest().subarray(0, MARK_BYTES).toString('hex')
}

export function withMarks(env: Environment, ...marks: string[]): Environment {
  return { ...env, [MARKS_VARIABLE]: [env[MARKS_VARIABLE], ...marks].filter(Boolean).join(',') }
}

const ASSIGNMENT = new RegExp(`(?:^|[\\0 ])${MARKS_VARIABLE}=([0-9a-f,]+)`)

/** From a process's environment as the system lists it, separated by NULs or spaces. */
export function marksIn(listing: string): string[] {
  return ASSIGNMENT.exec(listing)?.[1]?.split(',') ?? []
}
