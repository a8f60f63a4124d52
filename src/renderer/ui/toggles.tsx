import { Check, Minus } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import * as Aria from 'react-aria-components'
import type { Option } from './select'
import styles from './toggles.module.css'

interface Wording {
  children?: ReactNode
  description?: ReactNode
}

function Words({ children, description }: Wording): ReactNode {
  return (
    children && (
      <span className={styles.words}>
        {children}
        {description && <small>{description}</small>}
      </span>
    )
  )
}

export function Switch({
  children,
  description,
  ...props
}: Wording & Omit<Aria.SwitchFieldProps, 'children'>): ReactElement {
  return (
    <Aria.SwitchField {...props}>
      <Aria.SwitchButton className={styles.toggle}>
        <span className={styles.track} />
        <Words description={description}>{children}</Words>
      </Aria.SwitchButton>
    </Aria.SwitchField>
  )
}

export function Checkbox({
  children,
  description,
  ...props
}: Wording & Omit<Aria.CheckboxFieldProps, 'children'>): ReactElement {
  const Icon = props.isIndeterminate ? Minus : Check
  return (
    <Aria.CheckboxField {...props}>
      <Aria.CheckboxButton className={styles.toggle}>
        <span className={styles.tick}>
          <Icon size={12} strokeWidth={3.5} aria-hidden />
        </span>
        <Words description={description}>{children}</Words>
      </Aria.CheckboxButton>
    </Aria.CheckboxField>
  )
}

interface SegmentedControlProps<T extends string> {
  'aria-label': string
  options: Option<T>[]
  value: T
  onChange: (value: T) => void
}

export function SegmentedControl<T extends string>({
  options,
  value,
  onChange,
  ...props
}: SegmentedControlProps<T>): ReactElement {
  return (
    <Aria.ToggleButtonGroup
      {...props}
      disallowEmptySelection
      selectedKeys={[value]}
      onSelectionChange={([key]) => onChange(key as T)}
      className={styles.segments}
    >
      {options.map((option) => (
        <Aria.ToggleButton key={option.value} id={option.value} className={styles.segment}>
          {option.label}
        </Aria.ToggleButton>
      ))}
    </Aria.ToggleButtonGroup>
  )
}

interface ChipGroupProps<T extends string> {
  'aria-label': string
  options: Option<T>[]
  value: T[]
  onChange: (value: T[]) => void
}

/** Like a SegmentedControl, but any number of its options can be on. */
export function ChipGroup<T extends string>({ options, value, onChange, ...props }: ChipGroupProps<T>): ReactElement {
  return (
    <Aria.ToggleButtonGroup
      {...props}
      selectionMode="multiple"
      selectedKeys={value}
      onSelectionChange={(keys) => onChange([...keys] as T[])}
      className={styles.chips}
    >
      {options.map((option) => (
        <Aria.ToggleButton key={option.value} id={option.value} className={styles.chip}>
          {option.label}
        </Aria.ToggleButton>
      ))}
    </Aria.ToggleButtonGroup>
  )
}
