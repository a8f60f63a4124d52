import { createHash } from 'node:crypto'
import { mkdir, readdir, readFile, rm, utimes } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { gunzip, gzip } from 'node:zlib'
import { writeFile } from 'atomically'
import { z } from 'zod'
import type { CheckResult } from '@shared/model/iteration'
import { TestStatus, type TestResult } from '@shared/model/test-results'
import { lstatOf } from '@main/adapters/process/paths'
import type { CheckRun } from '@main/rules/test-results'
import type { Folders } from '../folders'

/** Only the lists of accepted states are read again, and reading one makes it the newest. */
const KEPT_LISTS = 500
const TestList = z.array(z.tuple([z.string(), z.string(), TestStatus]))

const folderOf = ({ home }: Folders): string => join(home, 'test-lists')

/** Stores the names and statuses under their hash, so that the result alone leads to them, in any checkout. */
export async function saveTests(folders: Folders, { result, tests }: CheckRun): Promise<CheckRun> {
  if (tests.length === 0) return { result, tests }
  const text = JSON.stringify(tests.map(({ file, name, status }) => [file, name, status]))
  const list = createHash('sha256').update(text).digest('hex')
  const folder = folderOf(folders)
  if (!(await touch(join(folder, list)))) {
    await mkdir(folder, { recursive: true })
    await writeFile(join(folder, list), await promisify(gzip)(text), { fsync: false })
    await prune(folder)
  }
  const count = (wanted: TestStatus): number => tests.filter(({ status }) => status === wanted).length
  const counts = { passed: count('passed'), failed: count('failed'), skipped: count('skipped') }
  return { result: { ...result, tests: { ...counts, list } }, tests }
}

/** A check whose list is lost counts by its exit code. */
export function loadTests(folders: Folders, checks: CheckResult[]): Promise<CheckRun[]> {
  const read = async (list: string): Promise<TestResult[]> => {
    const path = join(folderOf(folders), list)
    await touch(path)
    const rows = TestList.parse(JSON.parse((await promisify(gunzip)(await readFile(path))).toString()))
    return rows.map(([file, name, status]) => ({ file, name, status, output: '' }))
  }
  return Promise.all(
    checks.map(async (result) => ({
      result,
      tests: result.tests ? await read(result.tests.list).catch(() => []) : [],
    })),
  )
}

function touch(path: string): Promise<boolean> {
  return utimes(path, new Date(), new Date()).then(
    () => true,
    () => false,
  )
}

async function prune(folder: string): Promise<void> {
  const paths = (await readdir(folder)).map((name) => join(folder, name))
  if (paths.length <= KEPT_LISTS) return
  const newestFirst = paths.map((path) => ({ path, at: lstatOf(path)?.mtimeMs ?? 0 })).sort((a, b) => b.at - a.at)
  await Promise.all(newestFirst.slice(KEPT_LISTS).map(({ path }) => rm(path, { force: true })))
}
