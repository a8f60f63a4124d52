import { fromRaw } from './git'
import { openWorkTree, type WorkspaceOptions } from './work-tree'

/** The ignored files that are not tracked. A folder that holds nothing else stands for all of them. */
export async function listIgnored(options: WorkspaceOptions): Promise<string[]> {
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']
  const paths = (await openWorkTree(options).git.rawFields(args)).map(fromRaw)
  // Git also lists what lies in a folder that is not ignored by name, right after the folder.
  let folder: string | undefined
  return paths.flatMap((path) => {
    if (folder && path.startsWith(folder)) return []
    folder = path.endsWith('/') ? path : undefined
    return path.replace(/\/$/, '')
  })
}
