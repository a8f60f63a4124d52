import { useEffect, useRef, useState, type ReactElement, type ReactNode } from 'react'

const NEAR_PX = 700

interface NearScreenProps {
  /** A guess in pixels, used until it has been shown once. */
  height: number
  /** Renders it wherever it is. */
  forced?: boolean
  /** Keeps it once it has been shown. */
  stays?: boolean
  children?: ReactNode
}

/** Holds the place of its children while they are far from the visible part of the nearest `data-scroller`. */
export function NearScreen({ height, forced, stays, children }: NearScreenProps): ReactElement {
  const box = useRef<HTMLDivElement>(null)
  const [near, setNear] = useState(false)
  const [measured, setMeasured] = useState<number>()
  useEffect(() => {
    const element = box.current
    if (!element) return
    const observer = new IntersectionObserver(
      (entries) => {
        const arrived = entries.at(-1)?.isIntersecting ?? false
        if (!arrived && (stays || element.contains(document.activeElement))) return
        if (!arrived && element.firstChild) setMeasured(element.offsetHeight)
        setNear(arrived)
      },
      { root: element.closest('[data-scroller]'), rootMargin: `${NEAR_PX}px 0px` },
    )
    observer.observe(element)
    return () => observer.disconnect()
  }, [stays])
  const shown = near || forced
  return (
    <div ref={box} style={shown ? undefined : { height: measured ?? height }}>
      {shown && children}
    </div>
  )
}
