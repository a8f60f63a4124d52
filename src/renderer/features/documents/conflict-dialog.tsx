import { type ReactElement, useState } from 'react'
import { type Merge, mergedText, type Resolution } from '@shared/merge-text'
import { Button, Dialog, optionsOf, SegmentedControl } from '../../ui'
import styles from './conflict-dialog.module.css'

const CHOICES: Record<Resolution, string> = { mine: 'Keep mine', theirs: 'Keep theirs', both: 'Keep both' }
const SIDES = [
  { side: 'mine', title: 'Yours' },
  { side: 'theirs', title: 'In the file now' },
] as const

interface ConflictDialogProps {
  file: string
  merge: Merge
  onSettle: (text: string) => void
  onClose: () => void
}

export function ConflictDialog({ file, merge, onSettle, onClose }: ConflictDialogProps): ReactElement {
  // By content, so that a choice never carries over to lines that arrive while the dialog is open.
  const [chosen, setChosen] = useState<Record<string, Resolution>>({})
  const keys = merge.conflicts.map((conflict) => JSON.stringify(conflict))
  const resolutions = keys.map((key) => chosen[key] ?? 'both')
  const footer = (
    <>
      <Button onPress={onClose}>Later</Button>
      <Button variant="primary" onPress={() => onSettle(mergedText(merge, resolutions))}>
        Merge
      </Button>
    </>
  )
  return (
    <Dialog
      size="lg"
      title="Choose what to keep"
      description={`All other changes to ${file} merge by themselves. Nothing is written until you save.`}
      footer={footer}
      onClose={onClose}
    >
      {merge.conflicts.map((conflict, index) => (
        <div key={index} className={styles.conflict}>
          {SIDES.map(({ side, title }) => (
            <div key={side} className={styles.side} data-kept={[side, 'both'].includes(resolutions[index] ?? 'both')}>
              <span>{title}</span>
              {conflict[side].length > 0 ? <pre>{conflict[side].join('\n')}</pre> : <p>These lines were deleted.</p>}
            </div>
          ))}
          <SegmentedControl
            aria-label={`Conflict ${index + 1}`}
            options={optionsOf(CHOICES)}
            value={resolutions[index] ?? 'both'}
            onChange={(resolution) => setChosen({ ...chosen, [JSON.stringify(conflict)]: resolution })}
          />
        </div>
      ))}
    </Dialog>
  )
}
