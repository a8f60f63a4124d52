import type { Command } from 'commander'
import { dotted, plural } from '@shared/format'
import { PLAN_FORMAT_LABELS } from '@shared/labels'
import { registeredRepo, withEngine } from '../engine'
import { absolutePath, existingFolder } from '../folders'
import { print, printAside, shortPath } from '../output/print'
import { paint } from '../output/text'

export function addRepoCommands(program: Command): void {
  program.command('add').argument('[DIR]').description('Register a repository').action(add)
  program
    .command('remove')
    .argument('[DIR]')
    .description('Forget a repository; its files stay as they are')
    .action(remove)
}

async function add(dir?: string): Promise<void> {
  const path = existingFolder(dir)
  const repo = await withEngine((client) => client.call('repos.add', { path }))
  const plan = dotted(
    repo.format ? PLAN_FORMAT_LABELS[repo.format] : 'no plan yet',
    repo.total > 0 && `${repo.done} of ${plural(repo.total, 'task')} done`,
  )
  print('Added ', paint('bold', shortPath(repo.path)), paint('dim', ` · ${plan}`))
  if (repo.problem) printAside(paint('warning', repo.problem))
}

/** The folder may be gone, which is a good reason to remove it. */
async function remove(dir?: string): Promise<void> {
  const path = absolutePath(dir)
  await withEngine(async (client) => {
    const repo = await registeredRepo(client, path)
    await client.call('repos.remove', { repoId: repo.id })
    print('Removed ', paint('bold', shortPath(repo.path)), '. Adding it again brings its history back.')
  })
}
