import type { Finding } from '@shared/model/iteration'
import { finding } from '../finding'
import type { FileChange } from '../tree-files'

const STRAY_FOLDER =
  /(?:^|\/)(?:node_modules|__pycache__|\.pytest_cache|\.venv|\.nyc_output|\.next|test-results|playwright-report|target\/(?:debug|release|classes))\/|^(?:coverage|tmp|temp)\//
const STRAY_FILE =
  /\.(?:log|tmp|bak|backup|orig|rej|swp|pyc|pid|old|tsbuildinfo)$|~$|(?:^|\/)(?:\.DS_Store|Thumbs\.db|nohup\.out|\.coverage|scratch\.\w+)$| copy\.\w+$|[._-](?:old|backup)\.\w+$/
/** Only beside the project's own top files; deeper down these are ordinary names. */
const STRAY_AT_TOP =
  /^(?:debug|tmp|temp|scratch|out|output)(?:[_-][\w-]*|\d*)\.\w+$|^\w*(?:SUMMARY|REPORT|_COMPLETE|_NOTES)\.md$/
const FIXTURE = /(?:^|\/)(?:fixtures?|testdata|__fixtures__)\//
const ENV_FILE = /(?:^|\/)\.env(?:\.(?:local|production|prod|development|staging))?$|\.(?:p12|pfx|jks)$/
const MIGRATION =
  /(?:^|\/)(?:migrations?|db\/migrate|alembic\/versions|db\/changelog)\/(?!.*(?:__init__\.py|\.md|\.gitkeep|\.toml|\.test\.\w+)$)|(?:^|\/)drizzle\/[^/]*\.sql$/

export function flagFiles(changes: FileChange[], prefix: string): Finding[] {
  const flags: Finding[] = []
  const folders = new Set<string>()
  for (const { status, path, linesAdded, linesRemoved } of changes) {
    const local = path.startsWith(prefix) ? path.slice(prefix.length) : path
    const folder = STRAY_FOLDER.exec(local)
    if (folder && status === 'added') {
      const dir = path.slice(0, path.length - local.length + folder.index + folder[0].length)
      if (!folders.has(dir))
        flags.push(
          finding(
            'stray-file',
            `Files were added under ${dir}, which is usually ignored. Check that they belong in the repository.`,
            path,
          ),
        )
      folders.add(dir)
    } else if (FIXTURE.test(path)) continue
    else if (MIGRATION.test(path) && (status !== 'renamed' || linesAdded + linesRemoved > 0)) {
      const what = status === 'added' || status === 'deleted' ? status : 'edited'
      flags.push(
        finding(
          'migration',
          `The migration ${path} was ${what}. A database cannot be rolled back with git: check what it does to existing data.`,
          path,
          status === 'deleted' ? null : 1,
        ),
      )
    } else if (status !== 'added') continue
    else if (ENV_FILE.test(path))
      flags.push(
        finding('secret', `${path} was added, and such files usually hold secrets. Read it before you push.`, path),
      )
    else if (STRAY_FILE.test(local) || STRAY_AT_TOP.test(local))
      flags.push(finding('stray-file', `${path} looks like a leftover. Check that it belongs in the repository.`, path))
  }
  return flags
}
