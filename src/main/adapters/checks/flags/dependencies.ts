import { posix } from 'node:path'
import type { Finding } from '@shared/model/iteration'
import { finding, quoted } from '../finding'
import { newPaths, oldPaths, type Inspection } from '../inspection'
import { parseManifest, recordOf } from '../manifest'
import { lineOf } from '../source/lines'
import { tokenize } from '../source/tokenize'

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
      flags.push(finding('new-dependency', `${quoted(name)} is a new dependency.`, file, line))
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

function tomlDependencies(text: string): string[] {
  const requirementsIn = (list: string): string[] =>
    tokenize(list, 'python').flatMap((token) =>
      token.kind === 'string' ? (/^[\w.-]+/.exec(token.text)?.[0] ?? []) : [],
    )
  return text.split(/^(?=\[)/m).flatMap((section) => {
    const header = /^\[([^\]\n]*)/.exec(section)?.[1] ?? ''
    if (header === 'project')
      return requirementsIn(section.split(/^(?=[\w-]+ *=)/m).find((entry) => entry.startsWith('dependencies')) ?? '')
    if (header === 'project.optional-dependencies' || header === 'dependency-groups') return requirementsIn(section)
    if (!/(?:dependencies|^packages|^dev-packages)$/.test(header)) return captures(header, /dependencies\.([\w-]+)$/g)
    return captures(section, /^([\w-]+)(?:\.\w+)? *=/gm).filter((name) => name !== 'python')
  })
}
