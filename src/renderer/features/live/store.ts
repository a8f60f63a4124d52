import { create } from 'zustand'
import { persist } from 'zustand/middleware'

interface Live {
  view: 'readable' | 'raw'
  dockOpen: boolean
  dockHeightPx: number
}

export const useLive = create<Live>()(
  persist((): Live => ({ view: 'readable', dockOpen: true, dockHeightPx: 250 }), { name: 'nightloop.live' }),
)
