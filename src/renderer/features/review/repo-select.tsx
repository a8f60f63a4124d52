import type { ReactElement } from 'react'
import { useOverview } from '../../client'
import { Select } from '../../ui'
import styles from './review.module.css'

const ALL = '*'

/** One repository, or with undefined all of them. */
export function RepoSelect({ value, onChange }: { value?: string; onChange: (repoId?: string) => void }): ReactElement {
  const repos = useOverview().repos.map(({ id, name }) => ({ value: id, label: name }))
  return (
    <Select
      aria-label="Repository"
      className={styles.repoSelect}
      options={[{ value: ALL, label: 'All repositories' }, ...repos]}
      value={value ?? ALL}
      onChange={(chosen) => onChange(chosen === ALL ? undefined : chosen)}
    />
  )
}
