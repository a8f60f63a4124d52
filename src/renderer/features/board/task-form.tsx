import type { KeyboardEvent, ReactElement } from 'react'
import * as Aria from 'react-aria-components'
import type { TaskFields } from '@shared/model/plan'
import { FieldParts, TextArea } from '../../ui'
import field from '../../ui/field.module.css'
import { useBoard } from './board-context'
import { DependencyField } from './dependency-field'
import { ListField } from './list-field'
import type { Field } from './task-draft'
import styles from './task-form.module.css'

interface TaskFormProps {
  taskId: string | null
  values: TaskFields
  onChange: <F extends Field>(field: F, value: TaskFields[F]) => void
}

/** The fields that the plan can store. Enter in the title saves. */
export function TaskForm({ taskId, values, onChange }: TaskFormProps): ReactElement {
  const { fields } = useBoard().plan
  const submitOnEnter = (event: KeyboardEvent): void => {
    const target = event.target as HTMLTextAreaElement
    if (event.key !== 'Enter' || event.nativeEvent.isComposing || target.name !== 'title') return
    event.preventDefault()
    target.form?.requestSubmit()
  }
  return (
    <div className={styles.form} onKeyDownCapture={submitOnEnter}>
      <label className={styles.group}>
        <span className={styles.label}>Title</span>
        <div className={`${styles.growing} ${styles.title}`} data-text={values.title}>
          <textarea
            name="title"
            aria-label="Title"
            rows={1}
            autoFocus
            placeholder="What should be done?"
            value={values.title}
            onChange={(event) => onChange('title', event.target.value)}
          />
        </div>
      </label>
      {fields.includes('description') && (
        <TextArea
          label="Description"
          rows={4}
          value={values.description}
          onChange={(text) => onChange('description', text)}
        />
      )}
      {fields.includes('criteria') && (
        <ListField
          label="Criteria"
          noun="criterion"
          items={values.criteria}
          onChange={(items) => onChange('criteria', items)}
        />
      )}
      {fields.includes('steps') && (
        <ListField
          label="Steps"
          noun="step"
          numbered
          items={values.steps}
          onChange={(items) => onChange('steps', items)}
        />
      )}
      {fields.includes('dependsOn') && (
        <DependencyField taskId={taskId} ids={values.dependsOn} onChange={(ids) => onChange('dependsOn', ids)} />
      )}
      {fields.includes('priority') && (
        <Aria.NumberField
          className={`${field.field} ${styles.priority}`}
          value={values.priority ?? NaN}
          onChange={(priority) => onChange('priority', Number.isNaN(priority) ? null : priority)}
        >
          <FieldParts label="Priority" description="Lower runs first.">
            <div className={field.box}>
              <Aria.Input className={field.input} />
            </div>
          </FieldParts>
        </Aria.NumberField>
      )}
    </div>
  )
}
