import type { Command } from 'commander'
import { withEngine } from '../engine'
import { existingFolder } from '../folders'
import { showUi } from '../show-ui'

export function addOpenCommand(program: Command): void {
  program
    .command('open')
    .argument('[DIR]', 'A repository to add and show')
    .description('Open the app, or the same UI in a browser; also what "nightloop" alone does')
    .option('--wait', 'Stay until the app quits')
    .action(async (dir: string | undefined, { wait }: { wait?: boolean }) => {
      const path = dir === undefined ? undefined : existingFolder(dir)
      // Added from here, so that a wrong folder is reported where it was typed.
      const repo = path === undefined ? undefined : await withEngine((client) => client.call('repos.add', { path }))
      await showUi({ repo, wait })
    })
}
