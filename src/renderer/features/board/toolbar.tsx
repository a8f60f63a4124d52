import {
  ClipboardList,
  Ellipsis,
  History,
  Keyboard,
  Plus,
  RotateCcw,
  Search,
  TriangleAlert,
  Undo2,
  X,
} from 'lucide-react'
import { type ReactElement, useRef } from 'react'
import { plural } from '@shared/format'
import type { Board } from '@shared/model/status'
import { Button, IconButton, Menu, MenuItem, MenuSeparator, SegmentedControl, TextField, toastError } from '../../ui'
import { ReadIssuesButton } from '../issues/issue-notices'
import { openShortcuts } from '../palette/store'
import { useBoard } from './board-context'
import styles from './board-page.module.css'
import { type BoardDialog, type BoardState, changeBoard, useBoardState } from './board-store'
import type { Card } from './cards'
import { PlanSwitch } from './plan-choice'
import { undo } from './plan-edits'
import { commandsFor } from './task-commands'
import { usePageKeys } from './use-page-keys'

const VIEWS: { value: BoardState['view']; label: string }[] = [
  { value: 'columns', label: 'Columns' },
  { value: 'graph', label: 'Graph' },
]

function SelectionBar({ chosen }: { chosen: Card[] }): ReactElement {
  const view = useBoard()
  return (
    <div role="group" aria-label="Selected tasks" className={styles.selection}>
      <strong className="numeric">{chosen.length} selected</strong>
      {commandsFor(view, chosen).map(({ label, icon, run }) => (
        <Button key={label} size="sm" variant="ghost" icon={icon} onPress={run}>
          {label}
        </Button>
      ))}
      <IconButton
        size="sm"
        icon={X}
        label="Clear selection"
        onPress={() => changeBoard(view.repoId, { selected: new Set() })}
      />
    </div>
  )
}

export function Toolbar({ board, shown }: { board: Board; shown: Card[] }): ReactElement {
  const { repoId, plan, cards } = useBoard()
  const { view, filter, selected, edits } = useBoardState(repoId, (state) => state)
  const filterInput = useRef<HTMLInputElement>(null)
  const isEditable = plan.format !== 'issues'
  usePageKeys(repoId, filterInput, isEditable)
  const show = (dialog: BoardDialog) => (): void => changeBoard(repoId, { dialog })
  const chosen = shown.filter((card) => selected.has(card.id))
  const warned = cards.filter((card) => card.warnings.length > 0).length
  if (chosen.length > 0) return <SelectionBar chosen={chosen} />

  return (
    <div className={styles.toolbar}>
      <TextField
        aria-label="Filter tasks"
        placeholder="Filter"
        icon={Search}
        inputRef={filterInput}
        className={styles.filter}
        value={filter.text}
        onChange={(text) => changeBoard(repoId, { filter: { ...filter, text } })}
      />
      {plan.fields.includes('dependsOn') && (
        <SegmentedControl
          aria-label="View"
          options={VIEWS}
          value={view}
          onChange={(to) => changeBoard(repoId, { view: to })}
        />
      )}
      {(warned > 0 || filter.onlyWarnings) && (
        <Button
          variant={filter.onlyWarnings ? 'secondary' : 'ghost'}
          icon={TriangleAlert}
          className={styles.warnings}
          aria-pressed={filter.onlyWarnings}
          onPress={() => changeBoard(repoId, { filter: { ...filter, onlyWarnings: !filter.onlyWarnings } })}
        >
          {plural(warned, 'warning')}
        </Button>
      )}
      <PlanSwitch repoId={repoId} board={board} />
      {isEditable ? (
        <>
          <IconButton
            icon={Undo2}
            label={edits.length > 0 ? `Undo: ${edits.at(-1)?.summary}` : 'Nothing to undo'}
            isDisabled={edits.length === 0}
            onPress={() => void undo(repoId).catch(toastError)}
          />
          <Button icon={Plus} onPress={show({ kind: 'new' })}>
            New task
          </Button>
        </>
      ) : (
        <ReadIssuesButton repoId={repoId} />
      )}
      <Menu trigger={<IconButton icon={Ellipsis} label="More about the plan" />}>
        {isEditable && (
          <MenuItem icon={ClipboardList} onAction={show({ kind: 'list' })}>
            Add a list of tasks…
          </MenuItem>
        )}
        {plan.format === 'agent' && (
          <MenuItem icon={History} onAction={show({ kind: 'old-history' })}>
            Transcripts from ralph.sh
          </MenuItem>
        )}
        <MenuItem icon={Keyboard} onAction={openShortcuts}>
          Keyboard shortcuts
        </MenuItem>
        <MenuSeparator />
        <MenuItem
          icon={RotateCcw}
          danger
          isDisabled={!plan.tasks.some((task) => task.done)}
          onAction={show({ kind: 'reset' })}
        >
          Reset all progress…
        </MenuItem>
      </Menu>
    </div>
  )
}
