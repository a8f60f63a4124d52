import type { ReactElement, ReactNode } from 'react'
import type { DiffFile, FileDiff, Image } from '@shared/model/diff'
import { formatBytes } from '../../format-bytes'
import type { Jump } from './diff-options'
import styles from './diff.module.css'
import { FileLines } from './file-lines'

function Picture({ image, label }: { image: Image | null; label: string }): ReactNode {
  return (
    image && (
      <figure>
        <img src={image.url} alt={label} />
        <figcaption className="dim">
          {label} · {formatBytes(image.bytes)}
        </figcaption>
      </figure>
    )
  )
}

interface FileContentProps {
  file: DiffFile
  content: FileDiff
  jump: Jump | null
}

export function FileContent({ file, content, jump }: FileContentProps): ReactElement {
  switch (content.kind) {
    case 'text': {
      const oneSided = file.status === 'added' || file.status === 'deleted'
      return <FileLines path={file.path} hunks={content.hunks} oneSided={oneSided} jump={jump} />
    }
    case 'image':
      return (
        <div className={styles.pictures}>
          <Picture image={content.old} label="Before" />
          <Picture image={content.new} label="After" />
        </div>
      )
    case 'no-lines':
      return <p className={styles.note}>{content.note}</p>
    default: {
      const sizes = [content.oldBytes, content.newBytes].flatMap((bytes) => (bytes === null ? [] : formatBytes(bytes)))
      const what = content.kind === 'binary' ? 'A binary file' : 'Too large to show here'
      return <p className={styles.note}>{`${what} (${sizes.join(' → ')}).`}</p>
    }
  }
}
