import { createContext } from 'react'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import type { Finding } from '@shared/model/iteration'
import type { LineComment } from '@shared/model/review'

interface Preferences {
  layout: 'unified' | 'split'
  tree: boolean
}

export const useDiffPreferences = create<Preferences>()(
  persist((): Preferences => ({ layout: 'unified', tree: true }), { name: 'nightloop.diff' }),
)

/** Where to scroll to. A new object scrolls again, even to the same place. */
export type Jump = Pick<Finding, 'line'> & { file: string }

export interface Annotations {
  findings: Finding[]
  comments: LineComment[]
  /** Absent where lines cannot be commented on. */
  setComments?: (comments: LineComment[]) => void
}

export const AnnotationsContext = createContext<Annotations>({ findings: [], comments: [] })
