import { basename, dirname, isAbsolute, join } from 'node:path'
import type { Environment } from '../../process/command'
import { pathEntries } from '../../process/environment'
import {
  childrenOf,
  isWithin,
  isWithinAny,
  linksOnTheWay,
  lstatOf,
  passesThrough,
  realPaths,
  statOf,
  type Link,
} from '../../process/paths'
import { userHome } from '../environment'
import { managedInterpreters } from './interpreters'

/**
 * What is shown of the folder above a `bin`. Tokens sit beside these (credentials.toml, config.json, etc/npmrc) under
 * too many names to list, so it is the harmless parts that are listed.
 */
const TOOLCHAIN_PARTS = (
  'bin sbin shims lib lib64 libexec include share ssl versions version installs install plugins pyenv.d rbenv.d ' +
  'tools toolchains node_modules Cellar opt envs conda-meta pyvenv.cfg'
).split(' ')
/** A JDK, Maven and Go need more, under names that a project of the user's could have too. */
const PARTS_BY_PROGRAM: Record<string, string[]> = {
  java: ['conf', 'jmods', 'release'],
  mvn: ['boot', 'conf/logging'],
  gofmt: ['src', 'pkg', 'go.env', 'VERSION'],
}
/** These managers look for themselves under HOME, which is another folder in the sandbox. */
const ROOT_VARIABLES: Record<string, string> = {
  '.pyenv': 'PYENV_ROOT',
  '.rbenv': 'RBENV_ROOT',
  '.nodenv': 'NODENV_ROOT',
  '.asdf': 'ASDF_DATA_DIR',
  '.volta': 'VOLTA_HOME',
  mise: 'MISE_DATA_DIR',
}
/** They name a JDK, or the certificates that a company's proxy needs. None leads to a secret. */
const PATH_VARIABLES = (
  'JAVA_HOME NODE_EXTRA_CA_CERTS SSL_CERT_FILE SSL_CERT_DIR REQUESTS_CA_BUNDLE CURL_CA_BUNDLE GIT_SSL_CAINFO ' +
  'PIP_CERT CARGO_HTTP_CAINFO'
).split(' ')
/** Thousands of entries, none of which leads into a home. */
const SYSTEM_FOLDERS = ['/bin', '/sbin', '/usr/bin', '/usr/sbin']

/** Works out what must show through the hidden folders for the user's programs to run. */
export class Toolchains {
  readonly paths = new Set<string>()
  readonly links: Link[] = []
  readonly env: Environment = {}
  private readonly visited = new Set<string>()
  private readonly home: string

  /** Nothing is followed into or through `untrusted`, where an agent could have put the link. */
  constructor(
    private readonly hostEnv: Environment,
    private readonly hidden: string[],
    private readonly untrusted: string[],
  ) {
    this.home = realPaths([userHome(hostEnv)])[0] ?? userHome(hostEnv)
    for (const entry of pathEntries(hostEnv)) if (isAbsolute(entry)) this.addProgramFolder(entry)
    this.addInterpreters()
    for (const name of PATH_VARIABLES) {
      const path = hostEnv[name]
      if (path && isAbsolute(path) && this.show(path)) this.env[name] = path
    }
  }

  addProgram(path: string): void {
    const stat = statOf(path)
    const file = stat?.isFile() && stat.mode & 0o111 ? this.show(path) : undefined
    if (!file || !isWithinAny(file, this.hidden)) return
    const folder = dirname(file)
    const packages = /^.*?\/node_modules(?=\/)/.exec(file)?.[0]
    if (packages) this.show(packages)
    else if (basename(folder) === 'bin') this.addProgramFolder(folder)
    else if (isWithin(dirname(folder), join(this.home, '.local/share'))) this.show(folder)
    else this.show(join(folder, 'node_modules'))
  }

  /** Returns the real path, unless it is absent, untrusted, or would uncover a whole hidden folder. */
  show(path: string): string | undefined {
    const [real] = realPaths([path])
    if (!real || this.hidden.includes(real) || passesThrough(path, this.untrusted)) return undefined
    this.links.push(...linksOnTheWay(path))
    if (isWithinAny(real, this.hidden)) this.paths.add(real)
    return real
  }

  private addProgramFolder(path: string): void {
    if (this.visited.has(path) || SYSTEM_FOLDERS.includes(path)) return
    this.visited.add(path)
    const folder = this.show(path)
    if (!folder) return
    if (/^(s?bin|shims|condabin)$/.test(basename(folder))) this.addPrefix(dirname(folder))
    if (statOf(join(folder, 'rustup'))) this.addRustup()
    for (const child of childrenOf(folder)) {
      const [target] = lstatOf(child)?.isSymbolicLink() ? realPaths([child]) : []
      if (target && isWithinAny(target, this.hidden)) this.addProgram(child)
    }
  }

  private addPrefix(prefix: string): void {
    if (this.hidden.includes(prefix) || !isWithinAny(prefix, this.hidden)) return
    if (prefix === join(this.home, '.local')) {
      // Its `share` and `state` hold every application's data, keyrings included.
      if (this.show(join(prefix, 'lib'))) this.env.PYTHONUSERBASE = prefix
      return
    }
    const more = Object.entries(PARTS_BY_PROGRAM).filter(([program]) => statOf(join(prefix, 'bin', program)))
    for (const part of [...TOOLCHAIN_PARTS, ...more.flatMap(([, parts]) => parts)]) this.show(join(prefix, part))
    const variable = ROOT_VARIABLES[basename(prefix)]
    if (variable) this.env[variable] = prefix
  }

  private addInterpreters(): void {
    const { folders, prefixes, uvFolder } = managedInterpreters(this.hostEnv, this.home)
    for (const folder of folders) this.show(folder)
    for (const prefix of realPaths(prefixes.filter((path) => !passesThrough(path, this.untrusted)))) {
      if (!isWithinAny(prefix, [...this.paths])) this.addPrefix(prefix)
    }
    if (uvFolder && this.show(uvFolder)) this.env.UV_PYTHON_INSTALL_DIR = uvFolder
  }

  private addRustup(): void {
    const root = this.hostEnv.RUSTUP_HOME || join(this.home, '.rustup')
    if (['toolchains', 'settings.toml'].every((part) => this.show(join(root, part)))) this.env.RUSTUP_HOME = root
  }
}
