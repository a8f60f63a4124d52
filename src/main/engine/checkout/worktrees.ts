import { existsSync } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { NightloopError } from '@shared/errors'
import type { Plan } from '@shared/model/plan'
import { runChecks } from '@main/adapters/checks'
import { addWorktree } from '@main/adapters/git'
import { writePlanFiles } from '@main/adapters/plans'
import type { Engine } from '../engine'
import type { SandboxedCheckout } from './sandboxed'
import { readProjectPlan } from '../plan/plan-reading'
import type { Checkout } from './checkout'
import { noticeSteering, readDocument } from '../project/steering'
import { realFolder } from '../project/real-folder'

const slug = (text: string): string =>
  text
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '')
    .toLowerCase()

function folderOf(engine: Engine, parent: Checkout, branch: string): string {
  const name = `${basename(parent.record.location.topDir)}-${slug(branch.replace(/^nightloop\//, ''))}`
  return join(engine.folders.worktrees, parent.id, name)
}

/** Each plan has one worktree, which later runs use again until the user removes it. */
export async function worktreeFor(engine: Engine, parent: Checkout, plan: Plan): Promise<Checkout> {
  const { prefix } = parent.record.location
  const branch = plan.branch ?? `nightloop/${slug(prefix + plan.file.replace(/\.\w+$/, ''))}`
  const dir = join(folderOf(engine, parent, branch), prefix)
  return existsSync(dir)
    ? (engine.checkouts.at(dir) ?? createWorktree(engine, parent, branch))
    : createWorktree(engine, parent, branch)
}

/** Registers a worktree that is still empty: filling it runs the repository's filters, so that waits for a sandbox. */
export async function createWorktree(engine: Engine, from: Checkout, branch: string): Promise<Checkout> {
  const parent = from.parent ?? from
  const top = folderOf(engine, parent, branch)
  const location = existsSync(top)
    ? earlierLocation(engine, top)
    : await addWorktree(parent.record.location, top, branch)
  const dir = join(top, location.prefix)
  const fresh = !existsSync(dir) || readProjectPlan(dir, null).candidates.length === 0
  await mkdir(dir, { recursive: true })
  const checkout = engine.checkouts.register(dir, location, { parentId: parent.id, demo: parent.record.demo })
  if (fresh) checkout.ledger.update({ needsSetUp: true })
  return checkout
}

/** A worktree that was taken off the list is still on disk, and git's folders for it were pinned when it was made. */
function earlierLocation(engine: Engine, top: string): Checkout['record']['location'] {
  const record = engine.store.repos.all().find(({ location }) => location.topDir === realFolder(top))
  if (!record)
    throw new NightloopError('conflict', `${top} is in the way of the new worktree. Move it, or choose another branch.`)
  return record.location
}

/** Fills a new worktree, gives it the plan as it stands in the repository, committed or not, and runs the set-up command. */
export async function setUpWorktree(
  { checkout, settings, session, workspace }: SandboxedCheckout,
  signal: AbortSignal,
): Promise<void> {
  await workspace.checkOut()
  const { parent } = checkout
  const source = parent && readProjectPlan(parent.path, settings.plan)
  const hasOwnWork = parent && (await checkout.reader.head()).head !== (await parent.reader.head()).head
  if (parent && source?.plan && !(hasOwnWork && checkout.plan.refresh().plan)) {
    const documents = source.plan.documents.map(({ file }) => [file, readDocument(parent, file)] as const)
    const texts = [...documents, ...Object.entries(source.texts)].filter(([, text]) => text !== null)
    await writePlanFiles(checkout.path, Object.fromEntries(texts))
  }
  checkout.plan.refresh()
  noticeSteering(checkout, 'before-iteration')

  const commands = settings.setupCommand === null ? [] : [settings.setupCommand]
  const [result] = await runChecks(commands, { exec: session.exec, timeoutMs: settings.checkTimeoutMs, signal })
  signal.throwIfAborted()
  if (result && result.status !== 'passed') {
    throw new NightloopError(
      'usage',
      `The set-up command \`${result.command}\` ${result.status}:\n${result.output.slice(-2000)}`,
    )
  }
  checkout.ledger.update({ needsSetUp: false })
}
