import { FileQuestion, FileX, ListTree } from 'lucide-react'
import { use, useCallback, useMemo, type ReactElement, type ReactNode } from 'react'
import { plural } from '@shared/format'
import type { Diff, DiffFile } from '@shared/model/diff'
import type { Finding } from '@shared/model/iteration'
import type { Remote } from '../../client'
import { Callout, EmptyState, ErrorState, IconButton, LoadingState, optionsOf, SegmentedControl } from '../../ui'
import { AnnotationsContext, useDiffPreferences, type Jump } from './diff-options'
import styles from './diff.module.css'
import { FileCard } from './file-card'
import { FileTree } from './file-tree'
import { LineCounts } from './line-counts'

const LAYOUTS = optionsOf({ unified: 'Unified', split: 'Split' })
/** With fewer files than this, the list of them is as good as a tree. */
const MIN_TREE_FILES = 4

const sum = (files: DiffFile[], of: 'linesAdded' | 'linesRemoved'): number =>
  files.reduce((total, file) => total + file[of], 0)

/** Flagged files first, then those with lines to read, and the folded ones last. */
function inReadingOrder(files: DiffFile[], findings: Finding[]): DiffFile[] {
  const flagged = new Set(findings.map(({ file }) => file))
  const rank = (file: DiffFile): number => {
    if (file.fold) return 3
    if (flagged.has(file.path)) return 0
    return file.linesAdded + file.linesRemoved > 0 ? 1 : 2
  }
  return [...files].sort((a, b) => rank(a) - rank(b))
}

interface DiffViewProps {
  repoId: string
  diff: Remote<Diff>
  jump: Jump | null
  onJump: (jump: Jump) => void
  /** Chooses what is compared; it stands first in the toolbar. */
  picker?: ReactNode
}

function Files({ repoId, diff, jump, onJump }: Omit<DiffViewProps, 'diff'> & { diff: Diff }): ReactElement {
  const tree = useDiffPreferences((preferences) => preferences.tree)
  const { from, to, files, omitted, missing } = diff
  const { findings } = use(AnnotationsContext)
  const ordered = useMemo(() => inReadingOrder(files, findings), [files, findings])
  const pick = useCallback((file: string) => onJump({ file, line: null }), [onJump])
  if (missing) {
    return (
      <EmptyState icon={FileQuestion} title="The changes cannot be shown">
        {missing}
      </EmptyState>
    )
  }
  if (files.length === 0) return <EmptyState icon={FileX} title="No file was changed" />
  return (
    <div className={styles.body}>
      {tree && files.length >= MIN_TREE_FILES && <FileTree files={files} onPick={pick} />}
      <div className={styles.files}>
        {ordered.map((file, index) => (
          <FileCard
            key={`${from} ${to} ${file.path}`}
            {...{ repoId, from, to, file }}
            first={index === 0}
            jump={jump && [file.path, file.oldPath].includes(jump.file) ? jump : null}
          />
        ))}
        {omitted > 0 && <Callout>{plural(omitted, 'more file')} changed, too many to list. Git has them all.</Callout>}
      </div>
    </div>
  )
}

/** Lies in an element marked `data-scroller`, and renders only what is near the visible part of that. */
export function DiffView({ diff: { data, error, reload }, picker, ...props }: DiffViewProps): ReactElement {
  const { layout, tree } = useDiffPreferences()
  const files = data?.files ?? []
  return (
    <div className={styles.diff}>
      {(picker || files.length > 0) && (
        <div className={styles.toolbar}>
          {files.length >= MIN_TREE_FILES && (
            <IconButton
              size="sm"
              icon={ListTree}
              label={tree ? 'Hide the file tree' : 'Show the file tree'}
              onPress={() => useDiffPreferences.setState({ tree: !tree })}
            />
          )}
          {picker}
          <span className={styles.total}>
            {data && plural(files.length + data.omitted, 'file')}
            <LineCounts linesAdded={sum(files, 'linesAdded')} linesRemoved={sum(files, 'linesRemoved')} />
          </span>
          <SegmentedControl
            aria-label="Layout"
            options={LAYOUTS}
            value={layout}
            onChange={(chosen) => useDiffPreferences.setState({ layout: chosen })}
          />
        </div>
      )}
      {data ? (
        <Files {...props} diff={data} />
      ) : error ? (
        <ErrorState error={error} onRetry={reload} />
      ) : (
        <LoadingState />
      )}
    </div>
  )
}
