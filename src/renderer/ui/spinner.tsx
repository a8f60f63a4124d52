import { LoaderCircle } from 'lucide-react'
import type { ReactElement } from 'react'
import styles from './spinner.module.css'

export function Spinner({ size = 15 }: { size?: number }): ReactElement {
  return <LoaderCircle size={size} className={styles.spinner} aria-hidden />
}
