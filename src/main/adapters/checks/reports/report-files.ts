import { readdir } from 'node:fs/promises'
import { join, posix } from 'node:path'
import picomatch from 'picomatch'
import type { TestResult } from '@shared/model/test-results'
import { linksOnTheWay, isWithin } from '../../process/paths'
import { readPlainFile } from '../../process/plain-file'
import { readReport } from './formats'

const MAX_REPORT_BYTES = 64 * 2 ** 20
const MAX_FOLDERS = 5000
const NO_REPORTS = /^(?:\.git|node_modules|src|classes|test-classes)$/

/** The results in the files under `dir` that match, and were written at `sinceMs` or later. No link is followed. */
export async function readReports(dir: string, globs: string[], sinceMs: number): Promise<TestResult[]> {
  const patterns = globs.map((glob) => posix.normalize(glob)).filter((glob) => !/^(?:\.\.|\/)/.test(glob))
  const files = new Set<string>()
  for (const pattern of patterns) {
    const { base, isGlob } = picomatch.scan(pattern)
    if (linksOnTheWay(join(dir, base)).some(({ path }) => isWithin(path, dir) && path !== dir)) continue
    const matches = picomatch(isGlob ? pattern : [pattern, `${pattern.replace(/\/$/, '')}/**/*.xml`], { dot: true })
    for (const file of [base, ...(await filesUnder(dir, base))]) if (file && matches(file)) files.add(file)
  }
  return [...files].sort().flatMap((file) => {
    const report = readPlainFile(join(dir, file), MAX_REPORT_BYTES)
    return report && report.modified.getTime() >= sinceMs ? readReport(file, report.content.toString()) : []
  })
}

async function filesUnder(dir: string, start: string): Promise<string[]> {
  const folders = [start]
  const files: string[] = []
  for (const folder of folders) {
    for (const entry of await readdir(join(dir, folder), { withFileTypes: true }).catch(() => [])) {
      const path = posix.join(folder, entry.name)
      if (entry.isFile()) files.push(path)
      else if (entry.isDirectory() && !NO_REPORTS.test(entry.name) && folders.length < MAX_FOLDERS) folders.push(path)
    }
  }
  return files
}
