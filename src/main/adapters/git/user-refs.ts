import { join } from 'node:path'
import { hasObject } from './commits'
import type { Git } from './git'
import { entriesIn } from './reflog'
import type { RepoLocation, UserRef } from './types'

/** Branches come before tags, so it is old tags that go unguarded. */
const MAX_REFS = 2000

export async function listUserRefs(git: Git, { commonGitDir }: RepoLocation): Promise<UserRef[]> {
  const format = ['--format=%(objectname) %(refname)', `--count=${MAX_REFS}`]
  const refs = (await git.lines(['for-each-ref', ...format, 'refs/heads', 'refs/tags'])).map((line): UserRef => {
    const [id = '', name = ''] = line.split(' ')
    return { kind: 'ref', name, id }
  })
  const stash = entriesIn(join(commonGitDir, 'logs', 'refs', 'stash')) ?? []
  return [
    ...refs,
    ...stash.flatMap(({ to, message }): UserRef[] => (to ? [{ kind: 'stash', name: message, id: to }] : [])),
  ]
}

export async function restoreUserRefs(git: Git, refs: UserRef[]): Promise<UserRef[]> {
  const lost: UserRef[] = []
  for (const ref of refs) {
    const { kind, name, id } = ref
    if (!(await hasObject(git, id))) lost.push(ref)
    else if (kind === 'stash') await git.bytes(['stash', 'store', '--quiet', `--message=${name}`, id])
    else if (!(await hasObject(git, name))) await git.bytes(['update-ref', '--no-deref', name, id, ''])
  }
  return lost
}
