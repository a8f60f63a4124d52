import { clsx } from 'clsx'
import type { LucideIcon } from 'lucide-react'
import type { ReactElement, ReactNode, Ref } from 'react'
import * as Aria from 'react-aria-components'
import styles from './field.module.css'

/** Give a `label`, or else an `aria-label`. */
export interface FieldProps {
  label?: ReactNode
  description?: ReactNode
  error?: string | null
  className?: string
}

/** The label above a control, and the help or the error below it. */
export function FieldParts({
  label,
  description,
  error,
  children,
}: FieldProps & { children: ReactNode }): ReactElement {
  return (
    <>
      {label && <Aria.Label className={styles.label}>{label}</Aria.Label>}
      {children}
      {description && (
        <Aria.Text slot="description" className={styles.description}>
          {description}
        </Aria.Text>
      )}
      <Aria.FieldError className={styles.error}>{error}</Aria.FieldError>
    </>
  )
}

type TextProps = FieldProps &
  Omit<Aria.TextFieldProps, 'className' | 'children'> & { placeholder?: string; mono?: boolean }

function TextFrame({
  label,
  description,
  error,
  className,
  children,
  ...props
}: TextProps & { children: ReactNode }): ReactElement {
  return (
    <Aria.TextField
      validationBehavior="aria"
      {...props}
      isInvalid={Boolean(error)}
      className={clsx(styles.field, className)}
    >
      <FieldParts label={label} description={description} error={error}>
        {children}
      </FieldParts>
    </Aria.TextField>
  )
}

export function TextField({
  placeholder,
  mono,
  icon: Icon,
  unit,
  inputRef,
  ...props
}: TextProps & { icon?: LucideIcon; unit?: string; inputRef?: Ref<HTMLInputElement> }): ReactElement {
  return (
    <TextFrame {...props}>
      <div className={styles.box}>
        {Icon && <Icon size={15} aria-hidden />}
        <Aria.Input
          ref={inputRef}
          placeholder={placeholder}
          spellCheck={!mono}
          className={clsx(styles.input, mono && styles.mono)}
        />
        {unit}
      </div>
    </TextFrame>
  )
}

/** Grows with its lines from `rows` up to `maxRows`. */
export function TextArea({
  placeholder,
  mono,
  rows = 3,
  maxRows = 12,
  ...props
}: TextProps & { rows?: number; maxRows?: number }): ReactElement {
  const lines = props.value?.split('\n').length ?? 0
  return (
    <TextFrame {...props}>
      <Aria.TextArea
        placeholder={placeholder}
        spellCheck={!mono}
        rows={Math.max(rows, Math.min(lines, maxRows))}
        className={clsx(styles.box, styles.area, mono && styles.mono)}
      />
    </TextFrame>
  )
}
