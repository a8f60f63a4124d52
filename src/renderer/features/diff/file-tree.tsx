import { File, FileMinus, FilePlus, FileSymlink, Folder } from 'lucide-react'
import { memo, type ReactElement } from 'react'
import type { DiffFile } from '@shared/model/diff'
import styles from './diff.module.css'
import { visible } from './visible'

const ICONS = { added: FilePlus, deleted: FileMinus, renamed: FileSymlink, modified: File }

interface BranchProps {
  files: DiffFile[]
  /** The folder that they are all in, with its slash. */
  prefix: string
  onPick: (path: string) => void
}

/** The deepest folder below `prefix` that holds all of the files, so that a chain of lone folders takes one row. */
function sharedFolder(files: DiffFile[], prefix: string): string {
  const first = files[0]?.path ?? ''
  const deeper = first.slice(0, first.indexOf('/', prefix.length) + 1)
  return deeper && files.every(({ path }) => path.startsWith(deeper)) ? sharedFolder(files, deeper) : prefix
}

function Branch({ files, prefix, onPick }: BranchProps): ReactElement {
  const folders = new Map<string, DiffFile[]>()
  const leaves: DiffFile[] = []
  for (const file of files) {
    const folder = file.path.slice(0, file.path.indexOf('/', prefix.length) + 1)
    if (!folder) leaves.push(file)
    else if (!folders.get(folder)?.push(file)) folders.set(folder, [file])
  }
  return (
    <ul>
      {[...folders].map(([folder, inside]) => {
        const shared = sharedFolder(inside, folder)
        return (
          <li key={folder}>
            <details open>
              <summary title={shared}>
                <Folder size={13} aria-hidden />
                <span className="truncate">{visible(shared.slice(prefix.length, -1))}</span>
              </summary>
              <Branch files={inside} prefix={shared} onPick={onPick} />
            </details>
          </li>
        )
      })}
      {leaves.map(({ path, status, fold }) => {
        const Icon = ICONS[status]
        return (
          <li key={path}>
            <button
              type="button"
              title={`${path} (${status})`}
              className={fold ? 'dim' : undefined}
              onClick={() => onPick(path)}
            >
              <Icon size={13} aria-hidden />
              <span className="truncate">{visible(path.slice(prefix.length))}</span>
            </button>
          </li>
        )
      })}
    </ul>
  )
}

export const FileTree = memo(function FileTree(props: Omit<BranchProps, 'prefix'>): ReactElement {
  return (
    <nav className={styles.tree} aria-label="Changed files">
      <Branch {...props} prefix="" />
    </nav>
  )
})
