import { useVirtualizer } from '@tanstack/react-virtual'
import { useEffect, useRef, type ReactElement, type ReactNode } from 'react'
import styles from './list.module.css'

const ROW_PX = 56
const OVERSCAN_ROWS = 10

interface VirtualListProps<T extends { key: string }> {
  label: string
  items: T[]
  /** Kept in view; -1 for none. */
  current: number
  onNearEnd?: () => void
  children: (item: T) => ReactNode
}

export function VirtualList<T extends { key: string }>(props: VirtualListProps<T>): ReactElement {
  const { label, items, current, onNearEnd, children } = props
  const scroller = useRef<HTMLElement>(null)
  const list = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    getItemKey: (index) => items[index]?.key ?? index,
    estimateSize: () => ROW_PX,
    overscan: OVERSCAN_ROWS,
    scrollPaddingStart: ROW_PX,
    scrollPaddingEnd: ROW_PX,
  })
  const shown = list.getVirtualItems()
  const nearEnd = shown.at(-1)?.index === items.length - 1
  useEffect(() => {
    if (nearEnd) onNearEnd?.()
  }, [nearEnd, onNearEnd])
  useEffect(() => {
    if (current >= 0) list.scrollToIndex(current)
  }, [list, current])

  return (
    <nav ref={scroller} className={styles.scroller} aria-label={label} tabIndex={0}>
      <ul style={{ height: list.getTotalSize() }}>
        {shown.map(({ key, index, start }) => (
          <li key={key} ref={list.measureElement} data-index={index} style={{ top: start }}>
            {items[index] && children(items[index])}
          </li>
        ))}
      </ul>
    </nav>
  )
}
