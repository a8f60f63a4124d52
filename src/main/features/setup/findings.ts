import type { PreflightFinding } from '@shared/contract/setup'

const OUTPUT_LINES = 5
const OUTPUT_CHARS = 600

export interface Progress {
  /** Shows the findings so far, and what is being done now. */
  doing(activity: string): void
  found(...findings: PreflightFinding[]): void
}

export const ok = (topic: string, message: string): PreflightFinding => ({ topic, level: 'ok', message, fix: null })

/** The run can start, but may cost or do something that the user does not expect. */
export function warning(topic: string, message: string, fix: string): PreflightFinding {
  return { topic, level: 'warning', message, fix }
}

/** The run cannot get anywhere until this is mended. */
export function error(topic: string, message: string, fix: string): PreflightFinding {
  return { topic, level: 'error', message, fix }
}

/** As much of a command's output as a finding has room for. */
export function outputEnd(output: string): string {
  return output.trim().split('\n').slice(-OUTPUT_LINES).join('\n').slice(-OUTPUT_CHARS)
}

/** For a problem that is written as its cause, in one sentence, and then its fix. */
export function explained(
  topic: string,
  level: 'warning' | 'error',
  problem: string,
  otherFix: string,
): PreflightFinding {
  const [, message = problem, fix = otherFix] = /^(.+?\.)\s+([A-Z].*)$/s.exec(problem) ?? []
  return { topic, level, message, fix }
}
