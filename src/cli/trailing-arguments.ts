import { NightloopError } from '@shared/errors'
import { existingFolder } from './folders'

const argv = process.argv.slice(2)
const dashes = argv.includes('--') ? argv.indexOf('--') : argv.length

/** What stands before `--`. */
export function ownArguments(): string[] {
  return argv.slice(0, dashes)
}

/** What follows `--`, which commander does not tell apart from the other operands. */
export function trailingArguments(): string[] {
  return argv.slice(dashes + 1)
}

/** Reads the operands of `[DIR] [-- ARGS]`. */
export function folderAndAgentArgs(operands: string[]): [dir: string, agentArgs: string[]] {
  const agentArgs = trailingArguments()
  const [dir, extra] = operands.slice(0, operands.length - agentArgs.length)
  if (extra !== undefined) {
    throw new NightloopError('usage', `“${extra}” is one argument too many. Put the agent's arguments after "--".`)
  }
  return [existingFolder(dir), agentArgs]
}
