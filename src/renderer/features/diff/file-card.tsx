import { ChevronDown, ChevronRight, FoldVertical, SquareArrowOutUpRight, UnfoldVertical } from 'lucide-react'
import { memo, useEffect, useRef, useState, type ReactElement } from 'react'
import type { Diff, DiffFile } from '@shared/model/diff'
import { client, useAction, useCall } from '../../client'
import { Badge, ErrorState, IconButton } from '../../ui'
import type { Jump } from './diff-options'
import styles from './diff.module.css'
import { FileContent } from './file-content'
import { LINE_PX } from './file-lines'
import { visible } from './visible'
import { LineCounts } from './line-counts'
import { NearScreen } from './near-screen'
import { findLine } from './rows'

const HEADER_PX = 40
const CONTEXT_ROWS = 7
const FOLD_LABELS = { bookkeeping: 'Bookkeeping', 'lock-file': 'Lock file' }
const STATUS_LABELS = { added: 'New', deleted: 'Deleted', renamed: 'Renamed', modified: null }

interface FileCardProps extends Pick<Diff, 'from' | 'to'> {
  repoId: string
  file: DiffFile
  jump: Jump | null
}

const guessHeight = ({ linesAdded, linesRemoved, status }: DiffFile): number =>
  (linesAdded + linesRemoved + (status === 'modified' ? CONTEXT_ROWS : 0)) * LINE_PX

function Card({ repoId, from, to, file, jump }: FileCardProps): ReactElement {
  const { path, oldPath, status, fold } = file
  const [open, setOpen] = useState(fold === null || jump !== null)
  const [whole, setWhole] = useState(false)
  const { data, error, reload } = useCall('diff.file', open ? { repoId, from, to, path, oldPath, whole } : null)
  const hunks = data?.kind === 'text' ? data.hunks : []
  const lineShown = Boolean(jump?.line && findLine(hunks, jump.line))

  const [followed, setFollowed] = useState(jump)
  if (jump !== followed) {
    setFollowed(jump)
    if (jump) setOpen(true)
  }
  const card = useRef<HTMLElement>(null)
  useEffect(() => {
    if (jump && !lineShown) card.current?.scrollIntoView()
  }, [jump, lineShown])

  const firstChange = hunks[0]?.lines.find(({ kind }) => kind === 'added')?.newLine
  const edit = useAction(() =>
    client.call('diff.openInEditor', { repoId, path, line: jump?.line ?? firstChange ?? undefined }),
  )
  const Chevron = open ? ChevronDown : ChevronRight
  const nameAt = path.lastIndexOf('/') + 1
  const label = fold ? FOLD_LABELS[fold] : STATUS_LABELS[status]
  return (
    <article ref={card} className={styles.file} aria-label={path}>
      <div className={styles.fileHeader}>
        <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
          <Chevron size={14} aria-hidden />
          <code className={styles.path} title={status === 'renamed' ? `${oldPath} → ${path}` : path}>
            <span className="dim truncate">
              {visible(`${status === 'renamed' ? `${oldPath} → ` : ''}${path.slice(0, nameAt)}`)}
            </span>
            <span className="truncate">{visible(path.slice(nameAt))}</span>
          </code>
          <LineCounts {...file} />
          {label && <Badge>{label}</Badge>}
        </button>
        {open && !file.binary && (status === 'modified' || status === 'renamed') && (
          <IconButton
            size="sm"
            icon={whole ? FoldVertical : UnfoldVertical}
            label={whole ? 'Show only the changes' : 'Show the whole file'}
            onPress={() => setWhole(!whole)}
          />
        )}
        {status !== 'deleted' && (
          <IconButton size="sm" icon={SquareArrowOutUpRight} label="Open in editor" onPress={() => edit.run()} />
        )}
      </div>
      {open && data && <FileContent file={file} content={data} jump={jump} />}
      {open &&
        !data &&
        (error ? <ErrorState error={error} onRetry={reload} /> : <div style={{ height: guessHeight(file) }} />)}
    </article>
  )
}

/** A file is fetched when it first comes near the screen. */
export const FileCard = memo(function FileCard({ first, ...props }: FileCardProps & { first: boolean }): ReactElement {
  const { file, jump } = props
  return (
    <NearScreen stays forced={first || jump !== null} height={HEADER_PX + (file.fold ? 0 : guessHeight(file))}>
      <Card {...props} />
    </NearScreen>
  )
})
