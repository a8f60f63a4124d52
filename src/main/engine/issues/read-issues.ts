import { createHash } from 'node:crypto'
import { NightloopError } from '@shared/errors'
import type { RepoSettings } from '@shared/model/settings'
import { byWriters, vouchedText, writersOf, type Forge } from '@main/adapters/forges'
import { findOrigin, type RepoLocation } from '@main/adapters/git'
import { openForge, type ForgeRequest } from './forge-access'
import { taskIdOf, type Listing } from './records'

const MAX_ISSUES = 1000

export async function openOrigin(
  location: RepoLocation,
  settings: Pick<RepoSettings, 'forge' | 'env'>,
  request: Pick<ForgeRequest, 'pinned' | 'env' | 'signal'>,
): Promise<Forge> {
  const remote = await findOrigin(location, 'fetch')
  return openForge({ ...request, remote, chosen: settings.forge, passed: settings.env })
}

/** Issues that are as they were in `earlier` cost no further request. */
export async function readIssues(forge: Forge, label: string, earlier: Listing | null): Promise<Listing> {
  const found = await forge.issues(label)
  if (found.length > MAX_ISSUES)
    throw new NightloopError('usage', `Over ${MAX_ISSUES} issues are labelled ${label}. Use a label that fewer have.`)
  const known = new Map(earlier?.forgeId === forge.id ? earlier.issues.map((one) => [one.number, one]) : [])
  const canWrite = writersOf(forge)
  const listing: Listing = { forgeId: forge.id, label, issues: [], ignored: [] }
  for (const issue of found) {
    const { number, url } = issue
    const stamp = createHash('sha256').update(JSON.stringify(issue)).digest('base64')
    const before = known.get(number)
    if (before?.stamp === stamp) {
      listing.issues.push(before)
      continue
    }
    const text = await vouchedText(forge, issue, label, canWrite, before)
    if ('refusal' in text) {
      const why = `${text.refusal} To have it done, read it, take the label off and put it on again.`
      listing.ignored.push({ id: taskIdOf(issue), url, why })
      continue
    }
    const said = issue.commentCount === 0 ? [] : await byWriters(await forge.comments(number), canWrite)
    listing.issues.push({ ...text, number, url, stamp, comments: said.map(({ author, body }) => ({ author, body })) })
  }
  return listing
}
