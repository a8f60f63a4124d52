import { clsx } from 'clsx'
import { Check, ChevronsUpDown } from 'lucide-react'
import type { ReactElement } from 'react'
import * as Aria from 'react-aria-components'
import { FieldParts, type FieldProps } from './field'
import field from './field.module.css'
import overlay from './overlay.module.css'

export interface Option<T extends string> {
  value: T
  label: string
  description?: string
}

/** Turns a table of labels into options. */
export function optionsOf<T extends string>(labels: Record<T, string>): Option<T>[] {
  return (Object.keys(labels) as T[]).map((value) => ({ value, label: labels[value] }))
}

interface SelectProps<T extends string>
  extends FieldProps, Pick<Aria.SelectProps, 'aria-label' | 'placeholder' | 'isDisabled'> {
  options: Option<T>[]
  value: T | null
  onChange: (value: T) => void
}

export function Select<T extends string>({
  options,
  onChange,
  label,
  description,
  error,
  className,
  ...props
}: SelectProps<T>): ReactElement {
  return (
    <Aria.Select
      {...props}
      onChange={(key) => onChange(key as T)}
      isInvalid={Boolean(error)}
      className={clsx(field.field, className)}
    >
      <FieldParts label={label} description={description} error={error}>
        <Aria.Button className={clsx(field.box, field.select)}>
          <Aria.SelectValue className="truncate">
            {({ selectedText, defaultChildren }) => selectedText || defaultChildren}
          </Aria.SelectValue>
          <ChevronsUpDown size={14} aria-hidden />
        </Aria.Button>
      </FieldParts>
      <Aria.Popover offset={4} className={overlay.popover}>
        <Aria.ListBox className={overlay.list}>
          {options.map((option) => (
            <Aria.ListBoxItem key={option.value} id={option.value} textValue={option.label} className={overlay.item}>
              <span className={overlay.itemText}>
                {option.label}
                {option.description && <small>{option.description}</small>}
              </span>
              {option.value === props.value && <Check size={14} aria-hidden />}
            </Aria.ListBoxItem>
          ))}
        </Aria.ListBox>
      </Aria.Popover>
    </Aria.Select>
  )
}
