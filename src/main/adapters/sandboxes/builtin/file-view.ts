import { readFileSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { dirname, join, relative } from 'node:path'
import type { Environment } from '../../process/command'
import { entryPath } from '../../process/entries'
import {
  childrenOf,
  isWithin,
  isWithinAny,
  linksOnTheWay,
  passesThrough,
  realPaths,
  statOf,
  type Link,
} from '../../process/paths'
import { agentFolders, userHome } from '../environment'
import { foreignFolders, protectedGitPaths, repositoryFolders } from '../git-folders'
import type { SandboxSpec } from '../sandbox'
import type { FilePolicy } from './protocol'
import { Toolchains } from './toolchains'
import { wslFolders } from './wsl'

const LINUX = process.platform === 'linux'
const PRIVATE_FOLDERS = LINUX ? ['/home', '/tmp', '/var/tmp', '/run', '/var/run'] : ['/Users', '/tmp']
const BROWSER_CACHE = LINUX ? '.cache/ms-playwright' : 'Library/Caches/ms-playwright'

export interface FileView {
  /** As things stand now: protections and host sockets come and go. */
  policy(): FilePolicy
  isVisible: (path: string) => boolean
  /** Symlinks in hidden folders that lead to what is shown, and so must be made again inside. */
  links: Link[]
  /** For the private home, by relative path. */
  homeLinks: Record<string, string>
  env: Environment
}

/** What a session sees of the host's files. `own` are the session's folders. */
export function fileView(spec: SandboxSpec, own: { readable: string[]; writable: string[] }): FileView {
  const repository = repositoryFolders(spec)
  const hidden = hiddenFolders(spec, repository)
  const tools = new Toolchains(spec.hostEnv, hidden, agentFolders(spec))
  for (const { executable } of spec.agents) if (executable) tools.addProgram(executable)
  tools.addProgram(process.execPath)
  const browsers = childrenOf(join(userHome(spec.hostEnv), BROWSER_CACHE)).filter((path) => /-\d+$/.test(path))
  // asdf and mise take their default versions from this file.
  const linked = [...browsers, join(userHome(spec.hostEnv), '.tool-versions')].filter((path) => tools.show(path))

  const writable = [...(spec.readOnly ? [] : repository), ...own.writable]
  const named = [...spec.readable, ...runtimePaths()].filter(
    (path) => !passesThrough(path, [...repository, ...writable]),
  )
  const shown = [...tools.paths, ...realPaths(named), ...own.readable, ...(spec.readOnly ? repository : [])]
  // Through a hidden folder inside a shown one, a path must be named again.
  const covers = (outer: string, path: string): boolean =>
    outer !== path &&
    isWithin(path, outer) &&
    !hidden.some((folder) => isWithin(folder, outer) && isWithin(path, folder))
  const readable = [...new Set(shown)].filter((path) => !shown.some((outer) => covers(outer, path)))
  // The library mounts readable paths over writable ones, unless those are hidden in their own right first.
  const remounted = LINUX ? writable.filter((path) => isWithinAny(path, readable)) : []

  const visible = (path: string): boolean => !isWithinAny(path, hidden) || isWithinAny(path, readable)
  const kept = [...repository, ...own.readable, ...own.writable]
  const entrances = [spec.projectDir, spec.topDir, spec.gitDir, spec.commonGitDir, ...named].flatMap(linksOnTheWay)
  const links = [...tools.links, ...entrances].filter(({ path }) => !visible(path) && !isWithinAny(path, writable))
  // Seatbelt has no mounts. A link must be readable to be followed, and a folder can be swapped for a link unless
  // something in it is read-only, which need not exist.
  const followed = LINUX ? [] : links.map(({ path }) => path)
  const anchors = LINUX ? [] : writable.map((folder) => join(folder, '.nightloop-anchor'))
  return {
    policy: () => ({
      hidden: [
        ...hidden.filter(statOf),
        ...remounted,
        ...hostSockets((path) => visible(path) && !isWithinAny(path, kept)),
      ],
      readable: [...readable.filter(statOf), ...followed],
      writable: writable.filter(statOf),
      readOnly: [...(spec.readOnly ? [] : protectedGitPaths(spec)), ...anchors],
    }),
    isVisible: visible,
    links: LINUX ? [...new Map(links.map((link) => [link.path, link])).values()] : [],
    homeLinks: Object.fromEntries(linked.map((path) => [relative(userHome(spec.hostEnv), path), path])),
    env: tools.env,
  }
}

function hiddenFolders(spec: SandboxSpec, repository: string[]): string[] {
  const { hostEnv } = spec
  const personal = [userHome(hostEnv), homedir(), tmpdir(), hostEnv.TMPDIR, hostEnv.XDG_RUNTIME_DIR]
  const windows = LINUX ? wslFolders(readFileSync('/proc/mounts', 'utf8')) : []
  const general = realPaths([...PRIVATE_FOLDERS, ...personal, ...windows]).filter(
    (path) => path !== '/' && !isWithinAny(path, repository),
  )
  return [...new Set([...general, ...foreignFolders(spec)])]
}

/** What the runner needs: the helper programs, or the archive that holds them, and all of Electron. */
function runtimePaths(): string[] {
  const helpers = dirname(entryPath('sandbox-runner')).replace(/(?<=\.asar)\/.*/, '')
  const electron = /^.*?\.app(?=\/)/.exec(process.execPath)?.[0] ?? dirname(process.execPath)
  return [helpers, process.versions.electron ? electron : process.execPath]
}

/** Some daemons listen outside the usual folders, such as in /var/lib or /nix. A read-only socket still connects. */
function hostSockets(inView: (path: string) => boolean): string[] {
  if (!LINUX) return []
  const bound = new Set(readFileSync('/proc/net/unix', 'utf8').match(/(?<=\d )\/.*$/gm))
  return realPaths([...bound]).filter((path) => inView(path) && statOf(path)?.isSocket())
}
