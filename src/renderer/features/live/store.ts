import { create } from 'zustand'
import { persist } from 'zustand/middleware'

export type View = 'readable' | 'raw'

interface Live {
  view: View
  dockOpen: boolean
  dockHeightPx: number
}

export const useLive = create<Live>()(
  persist((): Live => ({ view: 'readable', dockOpen: true, dockHeightPx: 250 }), { name: 'nightloop.live' }),
)
