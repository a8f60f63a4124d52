import { basename, dirname, join } from 'node:path'

// What a failed check's output may be pointing at. These are guesses, which `failure-causes.ts` then tests.

const MAX_CLUES = 200
const LOOPBACK = /localhost|127\.0\.0\.1|::1\b|\.s\.PGSQL\./i
const NO_CONNECTION =
  /refused|ECONNREFUSED|EPERM|not permitted|(not|n't|to) connect|connection .*fail|is the server running/i
const NOT_PERMITTED = /(listen|connect|bind|dial).*(EPERM|not permitted)/i
const PATH_CHARS = String.raw`[^\s'"\x60:;,()<>[\]]`
const ABSOLUTE = new RegExp(String.raw`(?<=['"\x60])/[^\n'"\x60]+(?=['"\x60])|(?<![\w.~-])/(?!/)${PATH_CHARS}+`, 'g')
const UPWARD = new RegExp(String.raw`((?:\.\./)+)((?:(?!/)${PATH_CHARS})+)`, 'g')

const distinct = <T>(clues: T[]): T[] => [...new Set(clues)].slice(0, MAX_CLUES)

/** The numbers on lines that name this machine, if a connection failed. */
export function localPortsIn(output: string): number[] {
  if (!NO_CONNECTION.test(output)) return []
  const lines = output.split('\n').filter((line) => LOOPBACK.test(line))
  return distinct(lines.flatMap((line) => line.match(/(?<=[:=]|port |, |PGSQL\.)\d{2,5}\b/gi) ?? []).map(Number))
}

export function isSocketForbidden(output: string): boolean {
  return NOT_PERMITTED.test(output)
}

/** `../` is relative to some file that the text may not name, so each folder that it could reach is a candidate. */
export function pathsIn(text: string, projectDir: string): string[] {
  const upward = [...text.matchAll(UPWARD)].flatMap(([, ups = '', name = '']) =>
    Array.from({ length: ups.length / '../'.length }, (_, n) => join(projectDir, '../'.repeat(n + 1), name)),
  )
  return distinct([...upward, ...(text.match(ABSOLUTE) ?? []).map((path) => join(path.replace(/\.$/, '')))])
}

/** Words that could be paths inside the project. */
export function fileNamesIn(text: string): string[] {
  const words = (text.match(/[\w.@/-]+/g) ?? []).map((word) => word.replace(/^\.\/|\.$/g, ''))
  return distinct(words.filter((word) => /[./]/.test(word) && !word.startsWith('/') && !word.includes('..')))
}

/** The folder that is worth showing for a file: the repository's neighbour, an installation, or its own folder. */
export function folderFor(file: string, topDir: string): string {
  const beside = `${dirname(topDir)}/`
  const neighbour = file.startsWith(beside) ? file.slice(beside.length).split('/')[0] : undefined
  // A repository directly in the home has folders such as .local for neighbours.
  if (neighbour && !neighbour.startsWith('.')) return beside + neighbour
  return basename(dirname(file)) === 'bin' ? dirname(dirname(file)) : dirname(file)
}

export function variablesIn(output: string): string[] {
  return distinct(output.match(/\b[A-Z][A-Z\d]*(_[A-Z\d]+)+\b/g) ?? [])
}
