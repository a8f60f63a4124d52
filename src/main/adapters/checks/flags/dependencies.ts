import { posix } from 'node:path'
import type { Finding } from '@shared/model/iteration'
import { finding, quoted } from '../finding'
import { newPaths, oldPaths, type Inspection } from '../inspection'
import { parseManifest, recordOf, tomlOf } from '../manifest'
import { lineOf } from '../source/lines'

const captures = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].flatMap((match) => match[1] ?? [])

const MANIFESTS: [RegExp, (text: string) => string[]][] = [
  [/^package\.json$/, packageDependencies],
  [/^(?:Cargo\.toml|pyproject\.toml|Pipfile)$/, tomlDependencies],
  [/^[\w-]*requirements[\w.-]*\.(?:txt|in)$/, (text) => captures(text, /^([A-Za-z][\w.-]*)(?![\w.+-]*:)/gm)],
  [/^go\.mod$/, (text) => captures(text, /^(?:require |[ \t]+)([\w./~-]+) v\S+$/gm)],
  [/^Gemfile$|\.gemspec$/, (text) => captures(text, /^[ \t]*(?:gem|\w+\.add_\w*dependency)[ (]['"]([\w.-]+)/gm)],
  [
    /^pom\.xml$/,
    (text) =>
      text
        .split('<dependency>')
        .slice(1)
        .flatMap((part) => /<artifactId>([^<]+)/.exec(part)?.[1] ?? []),
  ],
  [
    /^build\.gradle(?:\.kts)?$/,
    (text) => captures(text, /^[ \t]*\w{0,20}(?:mplementation|[aA]pi|Only|Processor)[ (]['"]([\w.-]+:[\w.-]+)/gm),
  ],
]

/** A dependency that only changed its version, its section or its package is not new. */
export async function flagDependencies({ changes, trees }: Inspection): Promise<Finding[]> {
  const readerOf = (path: string): ((text: string) => string[]) | undefined =>
    path.includes('node_modules/') ? undefined : MANIFESTS.find(([name]) => name.test(posix.basename(path)))?.[1]
  const namesIn = (file: string, text: string): string[] => readerOf(file)?.(text) ?? []
  const canonical = (name: string): string => name.toLowerCase().replaceAll('_', '-')

  const before = await trees.before.read(oldPaths(changes).filter(readerOf))
  const known = new Set([...before].flatMap(([file, text]) => namesIn(file, text).map(canonical)))
  const flags: Finding[] = []
  for (const [file, text] of await trees.after.read(newPaths(changes).filter(readerOf))) {
    for (const name of namesIn(file, text)) {
      if (known.has(canonical(name))) continue
      known.add(canonical(name))
      const line = lineOf(text, `"${name}"`, text.search(/ependencies"/)) ?? lineOf(text, name)
      flags.push(
        finding(
          'new-dependency',
          `${quoted(name)} is a new dependency, and its code will run on your machines. Check that it is needed and is the package meant.`,
          file,
          line,
        ),
      )
    }
  }
  return flags
}

function packageDependencies(text: string): string[] {
  const manifest = parseManifest(text)
  const sections = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies']
  const entries = sections.flatMap((section) => Object.entries(recordOf(manifest[section])))
  return entries.filter(([, version]) => !String(version).startsWith('workspace:')).map(([name]) => name)
}

/** Cargo, Poetry and Pipenv have tables of names; the Python standards have lists of requirements. */
function tomlDependencies(text: string): string[] {
  const requirementsIn = (list: unknown): string[] =>
    [list].flat().flatMap((entry) => (typeof entry === 'string' ? (/^[\w.-]+/.exec(entry)?.[0] ?? []) : []))
  const namesIn = (table: unknown): string[] =>
    Object.entries(recordOf(table)).flatMap(([key, value]) => {
      if (key === 'optional-dependencies' || key === 'dependency-groups')
        return Object.values(recordOf(value)).flatMap(requirementsIn)
      if (Array.isArray(value)) return key.endsWith('dependencies') ? requirementsIn(value) : []
      return /dependencies$/.test(key) ? Object.keys(recordOf(value)) : namesIn(value)
    })
  const file = tomlOf(text)
  const pipenv = ['packages', 'dev-packages'].flatMap((key) => Object.keys(recordOf(file[key])))
  return [...namesIn(file), ...pipenv].filter((name) => name !== 'python')
}
