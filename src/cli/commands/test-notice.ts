import type { Command } from 'commander'
import { withEngine } from '../engine'
import { PROBLEM_FOUND_EXIT_CODE } from '../exit-codes'
import { print, printJson } from '../output/print'
import { paint } from '../output/text'

const NO_WINDOW = 'Neither the app nor a browser tab is open to show it.'

export function addTestNoticeCommand(program: Command): void {
  program
    .command('test-notice')
    .description('Send a test notice to the desktop and to every webhook')
    .option('--json', 'Print JSON')
    .action(async ({ json }: { json?: boolean }) => {
      const [watchers, webhooks] = await withEngine((client) =>
        Promise.all([client.call('notices.watchers', {}), client.call('notices.test', {})]),
      )
      const desktop = { target: 'Desktop', problem: watchers > 0 ? null : NO_WINDOW }
      const results = [desktop, ...webhooks]
      // A server with a working webhook needs no window.
      const hasTarget = watchers > 0 || webhooks.some(({ target }) => target !== 'Heartbeat')
      const ok = hasTarget && webhooks.every(({ problem }) => problem === null)
      if (!ok) process.exitCode = PROBLEM_FOUND_EXIT_CODE
      if (json) return printJson({ ok, results })

      for (const result of results) {
        const success = result === desktop ? 'Handed to the open window. Check that it appeared.' : 'Delivered.'
        print(
          result.problem ? paint('bad', '✗ ') : paint('good', '✓ '),
          `${result.target}: ${result.problem ?? success}`,
        )
      }
      if (!hasTarget)
        print('Nothing would reach you. Keep the app open, or add a webhook: see "nightloop config --global".')
    })
}
