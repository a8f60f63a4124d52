#!/usr/bin/env node
import { CommanderError } from 'commander'
import { type Failure, failureOf } from '@shared/errors'
import { BROKEN_PIPE_EXIT_CODE, EXIT_CODES, outcomeOf } from './exit-codes'
import { printError, printJson } from './output/print'
import { createProgram } from './program'
import { ownArguments } from './trailing-arguments'

function fail({ code, message }: Failure): void {
  const outcome = outcomeOf(code)
  const args = ownArguments()
  // A script that reads a run's events gets its last one, however early the run failed.
  if (args[0] === 'run' && args.includes('--json')) {
    printJson({ type: 'run-ended', outcome, iterations: 0, unverified: 0, message })
  }
  printError(message)
  process.exitCode = EXIT_CODES[outcome]
}

async function main(): Promise<void> {
  try {
    const args = process.argv.slice(2)
    await createProgram().parseAsync(args.length > 0 ? args : ['open'], { from: 'user' })
  } catch (error) {
    // Commander also throws once it has shown the help or the version.
    if (!(error instanceof CommanderError)) fail(failureOf(error))
  }
}

for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', () => process.exit(BROKEN_PIPE_EXIT_CODE))
}

void main()
