import { once } from 'node:events'
import type { Command } from 'commander'
import { openSocket } from '@main/api/transport/socket-client'
import { dataFolder } from '@main/api/host/data-folder'
import { NO_ENGINE_EXIT_CODE } from '../exit-codes'
import { printError } from '../output/print'

/** What the app runs over ssh to reach this machine's engine. */
export function addConnectCommand(program: Command): void {
  program
    .command('connect', { hidden: true })
    .description('Join standard input and output to the running engine')
    .action(async () => {
      const socket = await openSocket(dataFolder())
      if (!socket) {
        printError('No engine is running on this machine. Start one with "nightloop serve".')
        process.exitCode = NO_ENGINE_EXIT_CODE
        return
      }
      process.stdin.pipe(socket).pipe(process.stdout)
      await once(socket, 'close').finally(() => process.stdin.destroy())
    })
}
