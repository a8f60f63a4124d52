import { existsSync } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { NightloopError } from '@shared/errors'
import type { Plan } from '@shared/model/plan'
import { runChecks } from '../checks'
import { addWorktree } from '../git'
import { writePlanFiles } from '../plans'
import type { Engine } from './engine'
import type { Bench } from './repo/bench'
import { readProjectPlan } from './repo/plan-reading'
import type { Repo } from './repo/repo'
import { noticeSteering, readDocument } from './repo/steering'
import { realFolder } from './repo/real-folder'

const slug = (text: string): string =>
  text
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '')
    .toLowerCase()

function folderOf(engine: Engine, parent: Repo, branch: string): string {
  const name = `${basename(parent.record.location.topDir)}-${slug(branch.replace(/^nightloop\//, ''))}`
  return join(engine.folders.worktrees, parent.id, name)
}

/** Each plan has one worktree, which later runs use again until the user removes it. */
export async function worktreeFor(engine: Engine, parent: Repo, plan: Plan): Promise<Repo> {
  const { prefix } = parent.record.location
  const branch = plan.branch ?? `nightloop/${slug(prefix + plan.file.replace(/\.\w+$/, ''))}`
  const dir = join(folderOf(engine, parent, branch), prefix)
  return existsSync(dir)
    ? (engine.repos.at(dir) ?? createWorktree(engine, parent, branch))
    : createWorktree(engine, parent, branch)
}

/** Registers a worktree that is still empty: filling it runs the repository's filters, so that waits for a sandbox. */
export async function createWorktree(engine: Engine, from: Repo, branch: string): Promise<Repo> {
  const parent = from.parent ?? from
  const top = folderOf(engine, parent, branch)
  const location = existsSync(top)
    ? earlierLocation(engine, top)
    : await addWorktree(parent.record.location, top, branch)
  const dir = join(top, location.prefix)
  const fresh = !existsSync(dir) || readProjectPlan(dir, null).candidates.length === 0
  await mkdir(dir, { recursive: true })
  const repo = engine.repos.register(dir, location, { parentId: parent.id, demo: parent.record.demo })
  if (fresh) repo.ledger.update({ needsSetUp: true })
  return repo
}

/** A worktree that was taken off the list is still on disk, and git's folders for it were pinned when it was made. */
function earlierLocation(engine: Engine, top: string): Repo['record']['location'] {
  const record = engine.store.repos.all().find(({ location }) => location.topDir === realFolder(top))
  if (!record)
    throw new NightloopError('conflict', `${top} is in the way of the new worktree. Move it, or choose another branch.`)
  return record.location
}

/** Fills a new worktree, gives it the plan as it stands in the repository, committed or not, and runs the set-up command. */
export async function setUpWorktree({ repo, settings, session, workspace }: Bench, signal: AbortSignal): Promise<void> {
  await workspace.checkOut()
  const { parent } = repo
  const source = parent && readProjectPlan(parent.path, settings.plan)
  const hasOwnWork = parent && (await repo.reader.head()).head !== (await parent.reader.head()).head
  if (parent && source?.plan && !(hasOwnWork && repo.plan.refresh().plan)) {
    const documents = source.plan.documents.map(({ file }) => [file, readDocument(parent, file)] as const)
    const texts = [...documents, ...Object.entries(source.texts)].filter(([, text]) => text !== null)
    await writePlanFiles(repo.path, Object.fromEntries(texts))
  }
  repo.plan.refresh()
  noticeSteering(repo, 'before-iteration')

  const commands = settings.setupCommand === null ? [] : [settings.setupCommand]
  const [result] = await runChecks(commands, { exec: session.exec, timeoutMs: settings.checkTimeoutMs, signal })
  signal.throwIfAborted()
  if (result && result.status !== 'passed') {
    throw new NightloopError(
      'usage',
      `The set-up command \`${result.command}\` ${result.status}:\n${result.output.slice(-2000)}`,
    )
  }
  repo.ledger.update({ needsSetUp: false })
}
